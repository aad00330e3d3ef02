cimport cython

from andor.kernel.pacer cimport Pacer

cdef long long _WORK_PER_HEAT, _MODULUS, _LEVELS


@cython.final
cdef class Annealer:
    cdef int[::1] first, starts, needs, component, choice, best, uses, stack
    cdef int[::1] owner, user_starts, users, replaced
    cdef long long[::1] seen
    cdef double[::1] costs, chances
    cdef int items, changes
    cdef long long random, work, compound_work
    cdef double cost, least
    cdef Pacer pacer

    cdef void _evict(self, int item) except *
    cdef void _adopt(self, int item) except *
    cdef _change(self, int option)
    cdef _undo(self, int mark)
    cdef _pick(self, int option)
    cdef bint _needs(self, int option, int item) except -1
    cdef double _added(self, int option) except? -1
    cdef double _count(self, int option, int step) except? -1
    cdef bint _loops(self, int item, int option) except -1
    cdef _tick(self)
    cdef int _draw(self) except -1

    @cython.locals(heat=double)
    cpdef run(self, long long work, double hot, double cold)

    @cython.locals(other=int)
    cdef void _move(self, double heat) except *
