cimport cython

from andor.kernel cimport buffers

cdef double EPSILON, INF
cdef object Decimal, Fraction


@cython.final
cdef class Route:
    cdef readonly list steps
    cdef readonly object value
    cdef readonly bint ends_at_goal

    cpdef list nodes(self)
    cpdef cost(self)
    cpdef list overestimates(self)


cpdef bint only_rounds(double new, double old, long long additions) noexcept
cpdef plus(a, b)
cpdef g_plus_h(g, h)
