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

    @cython.locals(
        hole=Py_ssize_t, above=Py_ssize_t, at=Py_ssize_t, spare=Py_ssize_t, cells=cython.p_double
    )
    cdef int push(self, double key, double tie, int node) except -1

    cdef clear(self)

    @cython.locals(node=int)
    cdef int pop(self) except -1

    @cython.locals(
        hole=Py_ssize_t, best=Py_ssize_t, at=Py_ssize_t, first=Py_ssize_t, cells=cython.p_double
    )
    cdef void sift_down(self, Py_ssize_t entry, Py_ssize_t end) noexcept


@cython.locals(a=double, b=double, c=double, d=double, left=double, right=double, least=double)
cdef Py_ssize_t _clear_first(double* cells, Py_ssize_t at) noexcept

@cython.locals(tie=double, other=double)
cdef bint _before(double* cells, Py_ssize_t a, Py_ssize_t b) noexcept

@cython.locals(offset=Py_ssize_t)
cdef void _move(double* cells, Py_ssize_t source, Py_ssize_t target) noexcept
