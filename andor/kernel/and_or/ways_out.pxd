cimport cython

from andor.kernel cimport buffers
from andor.kernel.and_or.value_iteration cimport Sweeper, finite
from andor.kernel.heap cimport Heap

cdef int NO_LINK, NO_NODE, _EVALUATIONS
cdef double INF, _ACCURACY, _SETTLED


cdef class WaysOut(Sweeper):
    cdef bint has_free
    cdef Heap heap
    cdef int* owner
    cdef double* mass
    cdef double* paid
    cdef double* key
    cdef int* witness
    cdef int* source
    cdef int* source_outcome
    cdef int* first_source

    cpdef bint iterate(self, int sweeps) except -1
    cpdef int search(self, bint by_regret) except -1
    cdef double least_value(self) noexcept
    cdef void lift(self) noexcept
    cdef int spread(self, bint by_regret) except -1
    cdef int shake(self, int state, bint is_lost, list shaken) except -1
    cdef int placed_outcome(self, int action) noexcept

    @cython.locals(side=double, scale=double, slack=double, turn=int)
    cpdef bint is_proved(self, int wanted, int sweeps) except -1

    @cython.locals(store=dict)
    cdef int link_sources(self) except -1

    @cython.locals(state=int, at=int, action=int, shaken=list)
    cdef bint rule_out_lost(self) except -1

    @cython.final
    cdef bint is_inner(self, int state) noexcept

    @cython.final
    cdef int offer(self, int action, int witness, double key) except -1
