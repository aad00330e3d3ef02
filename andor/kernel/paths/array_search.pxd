cimport cython

from andor.kernel cimport buffers
from andor.kernel.graph.index cimport Index
from andor.kernel.graph.landmarks cimport Landmarks
from andor.kernel.paths.best_first cimport BestFirst

cdef int AND, CLOSED, FLOAT, GOAL, NO_LINK, NO_NODE, TIP
cdef int _LAST_ID
cdef double INF


cdef class ArraySearch(BestFirst):
    cdef Index index
    cdef Landmarks landmarks
    cdef list spares
    cdef dict scratch
    cdef object view, is_goal
    cdef int goal, offset
    cdef bint asks_view, asks_h, all_alike, backward
    cdef int* local
    cdef int* origin
    cdef int* via

    cdef prepare_tables(self)
    cdef grow(self, int capacity)
    cdef int generate_successors(self, int node) except -1
    cpdef state(self, int node)
    cpdef int find(self, state) except -2
    cpdef pointer_weight(self, int node)
    cpdef pointer_extra(self, int node)
    cpdef node_snapshot(self, int node)
    cdef inline double distance(self, int node) except -1
    cpdef graft(self, state, child, weight, extra)
    cdef inline int meet_indexed(self, int origin) except -1

    @cython.locals(is_float=bint)
    cdef inline follow(self, int link, int origin, double weight)

    @cython.locals(store=dict)
    cpdef double write_distances(
        self, table, Py_ssize_t column, Py_ssize_t width, int sign
    ) except -1
