cimport cython

from andor.kernel.risk.diagram cimport Diagram
from andor.kernel.risk.table cimport Table

cdef int _LOW, _HIGH, _HIGH_AGAIN


@cython.final
cdef class Minimiser(Table):
    cdef Diagram function
    cdef bint is_monotone
    cdef int done
    cdef int[::1] minimal, needed

    @cython.locals(levels='int[::1]', lows='int[::1]', highs='int[::1]', variable=int, at=int)
    cdef int mark(self) except -1
    @cython.locals(levels='int[::1]', lows='int[::1]', highs='int[::1]', at=int)
    cpdef bint advance(self) except -1
    cdef int of(self, int edge) except -1
    @cython.locals(top=int, found=int)
    cdef int without(self, int a, int b) except -2
