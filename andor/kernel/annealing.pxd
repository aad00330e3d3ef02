cimport cython

cdef long long _WORK_PER_CHECK, _MODULUS


@cython.final
cdef class Annealer:
    cdef int[::1] first, starts, needs, ring, choice, best, uses, stack
    cdef long long[::1] seen
    cdef double[::1] costs
    cdef int items
    cdef long long random, work, next_check
    cdef double cost, least
    cdef object check

    @cython.locals(start=cython.longlong, heat=double)
    cpdef run(self, long long work, double hot, double cold)

    @cython.locals(item=int, count=int, old=int, other=int, used=bint, rise=double)
    cdef void _move(self, double heat) except *

    cdef double _added(self, int option) except? -1

    @cython.locals(total=double, size=int, place=int, need=int)
    cdef double _count(self, int option, int step) except? -1

    @cython.locals(visit=cython.longlong, size=int, place=int, need=int)
    cdef bint _loops(self, int item, int option) except -1

    cdef int _tick(self) except -1

    cdef int _draw(self) except -1
