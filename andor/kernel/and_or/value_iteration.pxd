cimport cython

from andor.kernel cimport buffers

cdef double EPSILON, INF, _STRIDE


cpdef double finite(double value) noexcept


cdef class Sweeper:
    cdef object check
    cdef dict store, actions
    cdef readonly int size, outcome_count
    cdef int action_count, ordered, settled
    cdef double* value
    cdef double* bound
    cdef int* choice
    cdef int* order
    cdef int* first_action
    cdef int* last_action
    cdef int* link
    cdef double* cost
    cdef int* first_outcome
    cdef int* target
    cdef double* chance

    cdef inline make_actions(self, int actions, int outcomes)
    cdef inline arrange(self)
    cdef inline bint is_bounded(self, double side, double slack, double base, int sweeps) except -1
    cdef inline void add_outcome(self, int target, double chance) noexcept
    cdef inline void end_action(self, int link, double cost) noexcept
    cdef inline double price(self, int action) noexcept

    @cython.locals(first_change=int, best=double, choice=int, action=int)
    cpdef bint sweep(self, bint chooses, double tolerance) except -1

    @cython.locals(moved=bint, first=int, last=int)
    cdef inline bint widen(self, double side) except -1

    @cython.locals(total=double, size=double, top=double)
    cdef inline bint cover(self, int state, int action, double cost) noexcept
