cimport cython
from andor.kernel cimport buffers


@cython.final
cdef class Route:
    cdef readonly list steps
    cdef object read_link

    cpdef list nodes(self)
    cpdef cost(self)

    @cython.locals(rounded=bint)
    cpdef bint refutes_h(self) except -1


@cython.locals(quick=double)
cpdef plus(a, b)
cpdef g_plus_h(g, h)
