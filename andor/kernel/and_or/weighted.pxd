cimport cython

from andor.kernel cimport buffers
from andor.kernel.and_or.top_down cimport TopDown

cdef int GOAL, RULE, TIP, _LONG_REVISION
cdef double DOUBLE_LIMIT, INF


cdef class Weighted(TopDown):
    cdef readonly object weight

    cpdef tip_value(self, int node)


cdef class Inflated(Weighted):
    cpdef revise(self)


cdef class Guide(Weighted):
    cdef readonly set held
    cdef double guess, penalty
    cdef dict ease

    cpdef tip_value(self, int node)
    cpdef list expand(self, int tip)
    cpdef hold(self, int tip)
    cdef begin_walk(self)
    cdef enrol_ancestors(self)

    @cython.locals(node=int, child=int, goals=int)
    cpdef list read_below(self, int tip)
