cdef int GOAL, NO_NODE
cdef object g_plus_h, heappop, heappush, plus


cdef class Ranking:
    cdef readonly object search
    cdef readonly double by_g, by_h, by_depth
    cdef object inflation
    cdef public list g, h, f, cost, ticket, heap
    cdef long long serial

    cpdef meet(self, cost, h, g)
    cpdef estimate(self, int node)
    cpdef priority(self, int node)
    cpdef extended(self, int parent, weight)
    cpdef bint offer(self, int parent, int child, weight, bint has_path) except -1
    cpdef tuple entry(self, int node)
    cpdef bint is_live(self, tuple entry) except -1
    cpdef push(self, int node)
    cpdef int select(self) except -2
