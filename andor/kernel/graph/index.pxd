cimport cython

from andor.kernel cimport buffers
from andor.kernel.graph.ids cimport Ids
from andor.kernel.graph.reader cimport attributes_of, detached

cdef int AND, EXACT, FLOAT, FLOAT_FACTOR, GOAL, NO_LINK, RULE, TIP, _OUTCOME
cdef double DOUBLE_LIMIT, INF
cdef object RuleNode
cdef dict NOTHING


@cython.final
cdef class Index:
    # Public, only for unpickling.
    cdef public Ids ids
    cdef public dict store, exact_costs, exact_weights
    cdef public list attributes, extras
    cdef public int size, link_count
    cdef public bint has_and, has_tips, has_costs, has_parents
    cdef public bint exact, floats, negative, shrinks, whole_runs
    cdef public double least_weight

    cdef readonly bint borrows
    cdef dict labelled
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

    cdef double number(self, value) except? -1
    cdef int add_node(self, node, int flags, cost, dict attributes) except -1
    cdef int add_link(self, int parent, int child, weight, factor, extra) except -1
    cdef int add_outcome(self, int parent, int child, weight, p) except -1
    cdef int set_link(self, int link, int parent, weight, factor, extra) except -1
    cdef close_links(self, int node, int first)
    cdef void enlist(self, int slot, int link, int parent) noexcept
    cpdef detach(self, int node, int first, int last)
    cpdef node_cost(self, int node)
    cpdef link_weight(self, int link)
    cpdef bint is_symmetric(self)
    cpdef bint has_zero_factor(self)
    cdef dict given_attributes(self, int node)
    cdef link_extra(self, int link)
    cpdef bint is_read(self, int node)
    cpdef links_of(self, int node)
    cpdef int child_of(self, int link)
    cpdef list links_into(self, int node)
    cpdef list having(self, int flags)

    @cython.locals(link=int)
    cpdef dict named_links(self, links)

    @cython.locals(store=dict)
    cdef resize(self, int nodes, int links)

    @cython.locals(given=dict)
    cdef condense(self, int node)

    @cython.locals(scratch=dict)
    cpdef link_parents(self)

    @cython.locals(alike=dict)
    cpdef freeze(self)

    @cython.locals(flags=int, attributes=dict)
    cpdef dict node_attributes(self, int node)

    @cython.locals(flags=int, attributes=dict)
    cpdef dict link_attributes(self, int link)
