from andor.kernel cimport buffers
from andor.kernel.graph.ids cimport Ids
from andor.kernel.paths.best_first cimport BestFirst

cdef int NO_NODE
cdef dict NOTHING
cdef double DOUBLE_LIMIT, INF


cdef class HashSearch(BestFirst):
    cdef Ids ids
    cdef list weights, extras

    cdef prepare_tables(self)
    cdef int generate_successors(self, int node) except -1
    cdef link(self, child, weight, extra)
    cpdef state(self, int node)
    cpdef int find(self, state) except -2
    cpdef pointer_weight(self, int node)
    cpdef pointer_extra(self, int node)
    cpdef node_snapshot(self, int node)
    cpdef graft(self, state, child, weight, extra)
