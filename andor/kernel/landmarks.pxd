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

    @cython.locals(row=Py_ssize_t, column=Py_ssize_t, entry=double, towards=double, away=double)
    cpdef double estimate(self, Py_ssize_t node) noexcept


@cython.locals(
    store=dict, cells=cython.p_double, best=Py_ssize_t, best_distance=double, node=Py_ssize_t,
    distance=double, column=Py_ssize_t,
)
cpdef Py_ssize_t farthest(table, Py_ssize_t width, list columns) except -1
