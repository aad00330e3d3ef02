cimport cython

from andor.kernel cimport buffers

cdef double EPSILON, INF, _STRIDE


cpdef double finite(double value) noexcept


cdef class Sweeper:
    cdef object check
    cdef dict store
    cdef readonly int size, outcome_count
    cdef int action_count, ordered
    cdef double* value
    cdef double* bound
    cdef int* choice
    cdef int* order
    cdef int* first_action
    cdef double* cost
    cdef int* first_outcome
    cdef int* target
    cdef double* chance

    cdef bint is_bounded(self, double side, double slack, double base, int sweeps) except -1

    @cython.final
    cdef void add_outcome(self, int target, double chance) noexcept

    @cython.final
    cdef void end_action(self, double cost) noexcept

    @cython.final
    cdef double price(self, int action) noexcept

    @cython.locals(changed=bint, best=double, choice=int, action=int)
    cpdef bint sweep(self, bint chooses, double tolerance) except -1

    @cython.final
    @cython.locals(moved=bint, first=int, last=int)
    cdef bint widen(self, double side) except -1

    @cython.final
    cdef bint cover(self, int state, int action, double cost) noexcept
