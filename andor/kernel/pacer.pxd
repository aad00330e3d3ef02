cimport cython

cdef double INF
cdef int _TURNS, _QUIET_TURNS
cdef object perf_counter


@cython.final
cdef class Pacer:
    cdef readonly object budget
    cdef long long expanded, generated, reopened, allowed
    cdef double deadline
    cdef bint calls_back
    cdef int interval, turns_left

    cpdef tick(self)
    cdef allow_expansion(self)
    cpdef report(self)
