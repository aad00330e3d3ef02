cimport cython

from andor.kernel cimport buffers

cdef int NO_NODE


@cython.final
cdef class Ids:
    cdef readonly list nodes
    cdef readonly int size
    cdef int mask, room
    cdef dict store, lookup
    cdef int* slots
    cdef int* codes

    cpdef int find(self, node) except -2
    cdef int append(self, node) except -1
    cdef int _slot(self, node, int code) except -1
    cdef _rebuild(self)

    @cython.locals(found=int)
    cpdef int add(self, node) except -1
