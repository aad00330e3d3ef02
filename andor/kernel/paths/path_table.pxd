cimport cython

from andor.kernel cimport buffers
from andor.kernel.graph.reader cimport attributes_of, detached
from andor.kernel.paths.ranking cimport Ranking
from andor.kernel.paths.route cimport Route
from andor.kernel.paths.search cimport PathSearch

cdef int CLOSED, EXPANDED, FLOAT, FLOAT_G, GOAL, NO_NODE, OPEN
cdef double INF


cdef class PathTable(PathSearch):
    cdef readonly Ranking f, ranking
    cdef int repeats
    cdef readonly int size, current
    cdef dict store
    cdef int capacity
    cdef bint float_h
    cdef double* g
    cdef double* h
    cdef double* cost
    cdef double* ticket
    cdef int* parent
    cdef int* depth
    cdef unsigned short* flags

    cpdef state(self, int node)
    cpdef int find(self, state) except -2
    cpdef int known(self, state) except -1
    cpdef pointer_weight(self, int node)
    cpdef pointer_extra(self, int node)
    cpdef node_snapshot(self, int node)
    cdef inline bint has_float_g(self, int node) noexcept
    cdef inline bint has_float_h(self, int node) noexcept
    cdef inline total(self, double g, bint is_float, int node)
    cpdef g_of(self, int node)
    cpdef h_of(self, int node)
    cpdef f_of(self, int node)
    cpdef own_cost(self, int node)
    cpdef estimate(self, int node)
    cpdef int flags_of(self, int node)
    cpdef int parent_of(self, int node)
    cpdef int depth_of(self, int node)
    cpdef list having(self, int flags)
    cpdef int most_promising(self, int flags) except -2
    cpdef bint is_ancestor(self, state, int generations) except -1
    cpdef place(self, int node)
    cpdef Route pointer_route(self, int node)
    cpdef bint has_open(self) except -1
    cdef inline int meet(self, int flags, double cost, double h) except -1
    cdef inline double key(self, int node) noexcept

    @cython.locals(store=dict)
    cdef grow(self, int capacity)

    @cython.locals(is_start=bint)
    cpdef arrival(self, int node)

    @cython.locals(is_start=bint)
    cpdef tuple route_step(self, int node)
