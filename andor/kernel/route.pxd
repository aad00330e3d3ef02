cimport cython
from andor.kernel cimport buffers


@cython.final
cdef class Route:
    cdef readonly list steps

    cpdef int prepend(self, node, attributes, cost, h, link) except -1
    cpdef list nodes(self)
    cpdef cost(self)
    cpdef bint refutes_h(self) except -1


@cython.locals(quick=double)
cpdef plus(a, b)
