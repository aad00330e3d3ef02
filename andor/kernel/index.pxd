cimport cython
from andor.kernel cimport buffers
from andor.kernel.ids cimport Ids
from andor.kernel.pacer cimport Pacer
from andor.kernel.reader cimport Reader

cdef int AND, EXACT, FLOAT, FLOAT_FACTOR, GOAL, RULE, TIP
cdef double DOUBLE_LIMIT, INF
cdef object RuleNode


@cython.final
cdef class Index:
    cdef public object source, start, measure, h
    cdef public Ids ids
    cdef public dict store
    cdef public list attributes, data
    cdef public int size, link_count
    cdef public bint by_p, has_and, has_tips, has_goals, has_parents
    cdef public bint exact, floats, negative, shrinks
    cdef public double least_weight
    cdef int node_room, link_room, number_flags
    cdef Reader reader
    cdef unsigned char* flags
    cdef double* cost
    cdef int* first
    cdef int* last
    cdef int* head
    cdef int* child
    cdef double* weight
    cdef double* factor
    cdef unsigned char* link_flags
    cdef int* parent
    cdef int* next

    @cython.locals(store=dict)
    cdef int resize(self, int nodes, int links) except -1

    @cython.locals(number=double)
    cdef double number(self, value) except? -1

    @cython.locals(at=int, flags=int)
    cdef int describe(self, node, attributes) except -1

    @cython.locals(at=int)
    cpdef int add_node(self, node) except -1

    @cython.locals(link=int, weight_flags=int)
    cdef int add_link(self, int parent, int child, weight, factor, data) except -1

    cdef int close_links(self, int node, int first) except -1

    @cython.locals(first=int, links=dict, children=list)
    cpdef int open(self, int node) except -1

    cpdef int open_some(self, Pacer pacer, int node, long long most, bint past_goals=*) except -1

    @cython.locals(
        nodes=dict, adjacency=dict, directed=bint, reader=Reader, parts=list, usual=bint,
        states=list, at=int,
    )
    cpdef int read_graph(self, Pacer pacer) except -1

    @cython.locals(first=int, under_and=bint, data=dict)
    cdef bint read_links(self, int node, dict children, name) except -1

    @cython.locals(node=int)
    cpdef int link_parents(self) except -1

    @cython.locals(link=int, child=int)
    cdef void enlist(self, int node) noexcept

    @cython.locals(link=int, bare=bint)
    cpdef int detach(self, int node, int first, int last) except -1

    @cython.locals(node=int)
    cpdef freeze(self)

    @cython.locals(flags=int, attributes=dict)
    cpdef dict node_attributes(self, int node)

    @cython.locals(flags=int)
    cpdef link_weight(self, int link)

    @cython.locals(attributes=dict)
    cpdef dict link_attributes(self, int link)

    cpdef links_of(self, int node)
    cpdef int child_of(self, int link)

    @cython.locals(link=int)
    cpdef list links_into(self, int node)

    @cython.locals(node=int)
    cpdef list having(self, int flags)


cdef bint _may_have_lost_parts(parts, Py_ssize_t links) except -1
cdef _typed(double number, int flags)
