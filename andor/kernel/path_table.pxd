cimport cython
from andor.kernel cimport buffers
from andor.kernel.ranking cimport Ranking, Strategy
from andor.kernel.route cimport Route
from andor.kernel.spaces cimport Sink, Space

cdef int FLOAT_COST, FLOAT_G, GOAL, OPEN
cdef double INF


cdef class PathTable(Sink):
    cdef readonly Space space
    cdef readonly Strategy strategy
    cdef readonly Ranking ranking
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
    cdef unsigned char* flags

    cpdef state(self, int node)
    cpdef int find(self, state) except -2

    @cython.locals(node=int)
    cpdef int known(self, state) except -1

    cpdef pointer_weight(self, int node)
    cpdef pointer_extra(self, int node)
    cpdef link_reader(self)
    cpdef node_snapshot(self, int node)

    @cython.final
    @cython.locals(node=int)
    cdef int meet(self, int flags, double cost, double h) except -1

    @cython.locals(store=dict)
    cdef int grow(self, int capacity) except -1

    @cython.final
    @cython.locals(strategy=Strategy)
    cdef double key(self, int node) noexcept

    cdef typed(self, double value, bint is_float)
    cdef bint has_float_g(self, int node) noexcept
    cdef bint has_float_h(self, int node) noexcept
    cdef total(self, double g, bint is_float, int node)
    cpdef g_of(self, int node)

    cpdef h_of(self, int node)

    @cython.locals(key=double)
    cpdef f_of(self, int node)

    cpdef own_cost(self, int node)
    cpdef estimate(self, int node)
    cpdef int flags_of(self, int node)
    cpdef int parent_of(self, int node)
    cpdef int depth_of(self, int node)

    @cython.locals(node=int)
    cpdef list having(self, int flags)

    @cython.locals(node=int, best=int)
    cpdef int most_promising(self) except -2

    @cython.locals(node=int)
    cpdef bint is_ancestor(self, state, int generations) except -1

    cpdef place(self, int node)

    @cython.locals(parent=int)
    cpdef arrival(self, int node)

    cpdef pointer_link(self, int node)

    @cython.locals(is_start=bint)
    cpdef tuple route_step(self, int node)

    @cython.locals(route=Route)
    cpdef Route route(self, int node)
