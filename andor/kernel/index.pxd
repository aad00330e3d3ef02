cimport cython
from andor.kernel cimport buffers
from andor.kernel.ids cimport Ids
from andor.kernel.pacer cimport Pacer
from andor.kernel.reader cimport Reader

cdef int AND, EXACT, FLOAT, FLOAT_FACTOR, GOAL, RULE, TIP
cdef double DOUBLE_LIMIT, INF
cdef object RuleNode


cdef class Opener:
    cdef readonly object view
    cdef Reader reader
    cdef Pacer pacer

    @cython.locals(at=int)
    cpdef int id_of(self, Index index, node) except -1

    cdef int open(self, Index index, int node) except -1

    @cython.locals(first=int)
    cdef int add_links(self, Index index, int node, dict links) except -1


@cython.final
cdef class Index:
    cdef public object start, measure, h, reach
    cdef Opener opener
    cdef readonly bint borrows
    cdef public Ids ids
    cdef public dict store
    cdef public list attributes, data
    cdef public int size, link_count
    cdef public bint by_p, has_and, has_tips, has_costs, has_parents
    cdef public bint exact, floats, negative, shrinks
    cdef public double least_weight
    cdef int node_room, link_room, number_flags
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
    cdef int* inward

    @cython.locals(store=dict)
    cdef int resize(self, int nodes, int links) except -1

    @cython.locals(number=double)
    cdef double number(self, value) except? -1

    @cython.locals(at=int)
    cdef int add_node(self, node, int flags, cost, attributes) except -1

    @cython.locals(link=int)
    cdef int add_link(self, int parent, int child, weight, factor, data) except -1

    @cython.locals(weight_flags=int)
    cdef int set_link(self, int link, int parent, weight, factor, data) except -1

    cdef int drop_links(self, int first) except -1
    cdef bint is_plain(self, int link) noexcept

    @cython.locals(link=int)
    cdef int close_links(self, int node, int first) except -1

    cpdef int open(self, int node) except -1

    cpdef int open_some(self, Pacer pacer, int node, long long most, bint past_goals=*) except -1

    @cython.locals(node=int, link=int, free=cython.p_int, scratch=dict)
    cpdef int link_parents(self) except -1

    @cython.locals(child=int)
    cdef void enlist(self, int slot, int link, int parent) noexcept

    @cython.locals(link=int)
    cpdef int detach(self, int node, int first, int last) except -1

    @cython.locals(node=int, link=int, alike=dict)
    cpdef freeze(self)

    @cython.locals(flags=int, attributes=dict)
    cpdef dict node_attributes(self, int node)

    @cython.locals(flags=int)
    cpdef node_cost(self, int node)

    @cython.locals(flags=int)
    cpdef link_weight(self, int link)

    @cython.locals(attributes=dict)
    cpdef dict link_attributes(self, int link)

    @cython.locals(node=int, link=int, child=int, back=int)
    cpdef bint is_symmetric(self)

    cpdef links_of(self, int node)
    cpdef int child_of(self, int link)

    @cython.locals(slot=int)
    cpdef list links_into(self, int node)

    @cython.locals(node=int)
    cpdef list having(self, int flags)


cdef _typed(double number, int flags)
