cimport cython

cdef int GOAL
cdef object g_plus_h, heappop, heappush, plus


@cython.final
cdef class Strategy:
    cdef readonly double by_g, by_h, by_depth
    cdef readonly bint reopens, delayed, bounded, ranks_paths
    cdef readonly int ancestors
    cdef readonly object inflation, ranking


cdef class Ranking:
    cdef readonly object search
    cdef Strategy strategy
    cdef public list g, h, f, cost, ticket, heap
    cdef readonly bint is_capped
    cdef long long serial

    cpdef meet(self, cost, h, g)
    cpdef estimate(self, int node)

    @cython.locals(strategy=Strategy)
    cpdef priority(self, int node)

    cpdef extended(self, int parent, weight)
    cpdef bint offer(self, int parent, int child, weight, bint has_path) except -1
    cpdef tuple entry(self, int node)
    cpdef bint is_live(self, tuple entry) except -1
    cpdef push(self, int node)
    cpdef int select(self) except -2
