cimport cython

cdef int _WORK_PER_CHECK


@cython.final
cdef class Horn:
    cdef int[::1] heads, missing, starts, watchers, derived, trail
    cdef int size, goal, work
    cdef object check

    @cython.locals(mark=int, done=int, place=int, rule=int)
    cpdef bint grant(self, int atom) except -1

    @cython.locals(mark=int, vital=list)
    cpdef list landmark(self, list facts)

    cdef int _derive(self, int atom) except -1

    @cython.locals(step=int, atom=int, place=int)
    cdef int _undo(self, int mark, int done) except -1
