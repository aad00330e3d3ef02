cimport cython

from andor.kernel.pacer cimport Pacer

@cython.final
cdef class Horn:
    cdef int[::1] heads, missing, starts, watchers, derived, trail
    cdef int size, goal
    cdef Pacer pacer

    cpdef bint grant(self, int atom) except -1
    cpdef list cut(self, list facts)
    cdef _derive(self, int atom)
    cdef _undo(self, int mark, int done)
