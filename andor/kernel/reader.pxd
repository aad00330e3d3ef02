cimport cython
from andor.kernel cimport buffers

cdef int AND, GOAL, TIP, _KIND, _GOAL, _COST, _UNEXPANDED, _PARTS, _LOOKALIKE
cdef dict _ROLES


@cython.final
@cython.no_gc
cdef class Reader:
    cdef int flags
    cdef object cost, parts

    @cython.locals(usual=bint, role=int, cost=double)
    cdef bint read(self, dict attributes) except -1
