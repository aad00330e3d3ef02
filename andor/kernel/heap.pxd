cimport cython
from andor.kernel cimport buffers


@cython.final
@cython.no_gc
cdef class Heap:
    cdef Py_ssize_t size, capacity
    cdef double serial, popped
    cdef dict store
    cdef list tuples
    cdef double* cells

    @cython.locals(hole=Py_ssize_t, above=Py_ssize_t, at=Py_ssize_t, cells=cython.p_double)
    cdef int push(self, double key, double tie, int node) except -1

    cdef clear(self)

    @cython.locals(
        node=int, last=Py_ssize_t, hole=Py_ssize_t, best=Py_ssize_t,
        at=Py_ssize_t, first=Py_ssize_t, cells=cython.p_double,
    )
    cdef int pop(self) except -1


@cython.locals(a=double, b=double, c=double, d=double, left=double, right=double, least=double)
cdef Py_ssize_t _clear_first(double* cells, Py_ssize_t at) noexcept

@cython.locals(tie=double, other=double)
cdef bint _before(double* cells, Py_ssize_t a, Py_ssize_t b) noexcept

@cython.locals(offset=Py_ssize_t)
cdef void _move(double* cells, Py_ssize_t source, Py_ssize_t target) noexcept
