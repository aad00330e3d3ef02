cimport cython

cdef double INF
cdef int _TURNS, _QUIET_TURNS
cdef object perf_counter


@cython.final
cdef class Pacer:
    cdef object budget
    cdef public long long expanded, generated
    cdef long long max_expansions, reported_expanded, reported_generated
    cdef double deadline
    cdef bint watches_clock
    cdef int interval, turns_left

    cpdef int tick(self) except -1
    cpdef int allow_expansion(self) except -1
    cpdef int finish(self) except -1
    cpdef int report(self) except -1
