cimport cython

from andor.kernel.pacer cimport Pacer

cdef int NO_LINK


@cython.final
cdef class Census:
    cdef int[::1] first, child, is_and, link, base, is_held, stack, is_seen, size, detours, climbs
    cdef bint may_loop
    cdef readonly bint is_complete
    cdef long long steps_left
    cdef Pacer pacer

    cdef int last_link(self, int node) except? -1

    @cython.locals(number=Py_ssize_t, node=int, at=int, size=int, link=int, climbs=int)
    @cython.locals(is_complete=bint, is_detour=bint, is_spent=bint)
    cdef Py_ssize_t count_within(self, int start, int allowed, Py_ssize_t most) except -1

    @cython.locals(done=int, size=int)
    cdef bint is_on_cycle(self, int node) except -1
