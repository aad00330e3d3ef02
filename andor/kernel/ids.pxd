cimport cython
from andor.kernel cimport buffers


@cython.final
cdef class Ids:
    cdef readonly list nodes
    cdef readonly int size
    cdef int mask, room
    cdef dict store, lookup
    cdef int* slots
    cdef int* codes

    @cython.locals(slot=int, found=int)
    cpdef int find(self, node) except -2

    @cython.locals(found=int, code=int, slot=int)
    cpdef int add(self, node) except -1

    cdef int append(self, node) except -1

    @cython.locals(slot=int, found=int)
    cdef int _slot(self, node, int code) except -1

    @cython.locals(slot=int, found=int, slots=cython.p_int)
    cdef int _rebuild(self) except -1
