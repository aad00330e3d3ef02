cimport cython

cdef int CLOSED, GOAL, OPEN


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
    cdef object serial

    cpdef estimate(self, node)
    cpdef priority(self, node)
    cpdef extended(self, parent, weight)
    cpdef tuple entry(self, node)
    cpdef bint is_live(self, tuple entry) except -1
