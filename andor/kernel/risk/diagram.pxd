cimport cython

from andor.kernel.pacer cimport Pacer
from andor.kernel.risk.table cimport Table


@cython.final
cdef class Diagram:
    cdef readonly list variables
    cdef readonly object levels, lows, highs
    cdef public int root

    cpdef int add(self, int variable, int low, int high) except -1
    @cython.locals(moved='int[::1]', levels='int[::1]', lows='int[::1]', highs='int[::1]', edge=int, at=int, count=int, new=int, low=int, high=int)
    cpdef list take(self, Table table, list roots, int first_level)
    @cython.locals(levels='int[::1]', lows='int[::1]', highs='int[::1]', variable=int, at=int, chances=list, against=list)
    cpdef list chances(self, list given, object budget)
    @cython.locals(levels='int[::1]', lows='int[::1]', highs='int[::1]', variable=int, at=int, low=int, high=int, slopes=list, pulls=list)
    cpdef list slopes(self, list given, list chances, object budget)
