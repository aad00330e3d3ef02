cimport cython
from andor.kernel cimport buffers
from andor.kernel.best_first cimport BestFirst
from andor.kernel.ids cimport Ids
from andor.kernel.spaces cimport Space

cdef double DOUBLE_LIMIT, INF


cdef class HashSearch(BestFirst):
    cdef Ids ids
    cdef list weights, extras

    cdef int prepare_tables(self) except -1
    cpdef add_start(self, state)
    cdef int expand(self, int node) except -1

    @cython.locals(number=double, node=int, space=Space)
    cdef int link(self, child, weight, extra) except -1

    cpdef graft(self, state, child, link)
    cpdef state(self, int node)

    @cython.locals(node=int)
    cpdef int find(self, state) except -2

    cpdef pointer_weight(self, int node)
    cpdef pointer_extra(self, int node)
    cpdef link_reader(self)
    cpdef node_snapshot(self, int node)
