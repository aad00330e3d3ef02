cimport cython

from andor.kernel cimport buffers
from andor.kernel.and_or.values cimport Values
from andor.kernel.graph.ids cimport Ids

cdef int NO_NODE
cdef double INF


cdef class Column:
    cdef readonly tuple fields
    cdef Ids _ids
    cdef object _order
    cdef list _exact
    cdef bint _floats
    cdef double* _cells

    cdef inline _find(self, node)


@cython.locals(node=int)
cpdef column_of(Values values, order)
