cimport cython

from andor.kernel.risk.table cimport Table


@cython.final
cdef class Functions(Table):
    cpdef int variable(self, int level) except -1
    cdef int decide(self, int level, int low, int high) except -1
    @cython.locals(top=int, found=int, level=int)
    cpdef int conjoin(self, int a, int b) except -2
