cimport cython

from andor.kernel cimport buffers

cdef double INF


@cython.final
cdef class Landmarks:
    cdef dict store
    cdef double* table
    cdef double* highest
    cdef double* lowest
    cdef Py_ssize_t width
    cdef double slack

    cpdef double estimate(self, Py_ssize_t node) noexcept


@cython.locals(store=dict, best_distance=double, distance=double, column=Py_ssize_t)
cpdef Py_ssize_t farthest(table, Py_ssize_t width, list columns) except -1
