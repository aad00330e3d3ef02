cimport cython

cdef long long _WORK_PER_CHECK, _MODULUS, _LEVELS


@cython.final
cdef class Annealer:
    cdef int[::1] first, starts, needs, ring, choice, best, uses, stack
    cdef int[::1] owner, user_starts, users, replaced
    cdef long long[::1] seen
    cdef double[::1] costs, chances
    cdef int items, changes
    cdef long long random, work, next_check, compound_work
    cdef double cost, least
    cdef object check

    @cython.locals(start=cython.longlong, heat=double)
    cpdef run(self, long long work, double hot, double cold)

    @cython.locals(
        item=int, count=int, old=int, other=int, before=double, allowed=double,
        started=cython.longlong
    )
    cdef void _move(self, double heat) except *

    @cython.locals(place=int, old=int, user=int, best=int, other=int, least=double, added=double)
    cdef void _evict(self, int item) except *

    @cython.locals(
        place=int, option=int, user=int, old=int, mark=int, present=int, below=int, inner=int,
        before=double, cost=double,
    )
    cdef void _adopt(self, int item) except *

    cdef int _change(self, int option) except -1

    cdef int _undo(self, int mark) except -1

    @cython.locals(item=int)
    cdef int _pick(self, int option) except -1

    @cython.locals(place=int)
    cdef bint _needs(self, int option, int item) except -1

    cdef double _added(self, int option) except? -1

    @cython.locals(total=double, size=int, place=int, need=int)
    cdef double _count(self, int option, int step) except? -1

    @cython.locals(visit=cython.longlong, size=int, place=int, need=int)
    cdef bint _loops(self, int item, int option) except -1

    cdef int _tick(self) except -1

    cdef int _draw(self) except -1
