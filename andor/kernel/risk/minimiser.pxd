cimport cython

from andor.kernel.risk.diagram cimport Diagram
from andor.kernel.risk.families cimport Families


@cython.final
cdef class Minimiser(Families):
    cdef Diagram function
    cdef bint is_monotone
    cdef int done
    cdef int[::1] minimal, needed

    @cython.locals(levels='int[::1]', lows='int[::1]', highs='int[::1]', variable=int, at=int)
    cdef mark(self)
    @cython.locals(levels='int[::1]', lows='int[::1]', highs='int[::1]', at=int)
    cpdef bint advance(self) except -1
    cdef int of(self, int edge) except -1
