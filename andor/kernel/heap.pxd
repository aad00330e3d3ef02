cimport cython

from andor.kernel cimport buffers

@cython.final
@cython.no_gc
cdef class Heap:
    cdef Py_ssize_t size, capacity
    cdef double serial, popped
    cdef bint root_is_vacant
    cdef dict store
    cdef list tuples
    cdef double* cells

    cdef push(self, double key, double tie, int node)
    cdef clear(self)
    cdef void sift_down(self, Py_ssize_t entry, Py_ssize_t end) noexcept

    @cython.locals(node=int)
    cdef int pop(self) except -1


cdef Py_ssize_t _clear_first(double* cells, Py_ssize_t at) noexcept

cdef bint _before(double* cells, Py_ssize_t a, Py_ssize_t b) noexcept

cdef void _move(double* cells, Py_ssize_t source, Py_ssize_t target) noexcept
