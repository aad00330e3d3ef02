cimport cython

cdef class Sweeper:
    cdef readonly object states, action_ends, outcome_ends, costs, targets, chances

    @cython.locals(states="long long[::1]", action_ends="long long[::1]", outcome_ends="long long[::1]", targets="long long[::1]", costs="double[::1]", chances="double[::1]")
    cpdef bint sweep(self, double[::1] values, double tolerance)
