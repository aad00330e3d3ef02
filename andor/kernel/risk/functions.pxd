cimport cython

from andor.kernel cimport buffers
from andor.kernel.risk.table cimport Table

cdef int _NEVER


@cython.final
cdef class Functions(Table):
    cdef readonly int size
    cdef readonly bint is_exact
    cdef int measured, spans_room
    cdef int* spans

    cpdef int variable(self, int level) except -1
    cdef int decide(self, int level, int low, int high) except -1
    cdef int measure(self, int low_node, int high) except -1
    cpdef int within(self, int edge, int size) noexcept
    @cython.locals(top=int, found=int, level=int)
    cpdef int conjoin(self, int a, int b) except -2
