cimport cython
from andor.kernel cimport buffers

cdef double INF
cdef object Decimal, Fraction


@cython.final
cdef class Route:
    cdef readonly list steps
    cdef object read_link

    cpdef list nodes(self)
    cpdef cost(self)

    @cython.locals(rounded=bint)
    cpdef bint refutes_h(self) except -1


cpdef plus(a, b)
cpdef g_plus_h(g, h)
