cimport cython

from andor.kernel cimport buffers
from andor.kernel.and_or.value_iteration cimport Sweeper, finite
from andor.kernel.heap cimport Heap

cdef int NO_LINK, NO_NODE, _EVALUATIONS, _FIRST_BATCH
cdef double INF, _ACCURACY, _PLACED, _SETTLED


cdef class WaysOut(Sweeper):
    cdef bint has_free
    cdef Heap heap
    cdef dict scratch
    cdef double* tally
    cdef double* key
    cdef int* witness
    cdef int* source
    cdef double* source_chance
    cdef int* first_source

    cpdef double keep_to_ways_out(self) except -1
    cdef inline bint settle(self, int sweeps) except -1
    cdef inline search(self, bint by_regret)
    cdef inline double least_value(self) noexcept
    cdef inline void lift(self, double least, double times) noexcept
    cdef inline shake(self, int state, bint is_lost, list shaken)
    cdef inline int placed_outcome(self, int action) noexcept
    cdef inline bint is_inner(self, int state) noexcept
    cdef inline offer(self, int state, int action, int witness, double key)

    @cython.locals(placed=int)
    cdef inline int spread(self, bint by_regret) except -1

    @cython.locals(batch=int, regret=double, is_settled=bint, is_lifted=bint)
    cpdef bint iterate(self, int sweeps) except -1

    @cython.locals(side=double, scale=double, slack=double, turn=int)
    cpdef bint is_proved(self, int wanted, int sweeps) except -1

    @cython.locals(scratch=dict)
    cdef inline link_sources(self)

    @cython.locals(state=int, at=int, action=int, shaken=list)
    cdef inline bint rule_out_lost(self) except -1
