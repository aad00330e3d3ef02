cimport cython

from andor.kernel.risk.table cimport Table

cdef int _LOW, _HIGH, _HIGH_AGAIN, _WITHOUT, _EITHER, _WORK_PER_STEP


cdef class Families(Table):
    cdef list waiting

    cdef inline int family(self, int level, int low, int high) except -1
    cpdef int conjoin(self, int a, int b) except -2
    cdef inline either(self, int a, int b)
    cdef inline both(self, int a, int b, int size)
    cdef inline int side(self, int edge, int level, int which) noexcept
    cdef inline int joined(self, int a, int b, int c, int level, int low, int high) except -1
    @cython.locals(top=int, found=int)
    cdef inline int without(self, int a, int b, bint only_equal) except -2
