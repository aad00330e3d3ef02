cimport cython
from andor.kernel cimport buffers
from andor.kernel.best_first cimport BestFirst
from andor.kernel.index cimport Index
from andor.kernel.landmarks cimport Landmarks
from andor.kernel.spaces cimport QuickSpace, Space

cdef int AND, CLOSED, FLOAT, FLOAT_COST, GOAL, TIP
cdef int _LAST_ID
cdef double INF


cdef class ArraySearch(BestFirst):
    cdef Index index
    cdef Landmarks landmarks
    cdef list spares
    cdef dict scratch
    cdef object is_goal
    cdef int goal, offset
    cdef bint asks_view, asks_h, all_alike
    cdef int* local
    cdef int* origin
    cdef int* via

    @cython.locals(space=Space, origin=int)
    cdef int prepare_tables(self) except -1

    cpdef release(self)
    cdef int grow(self, int capacity) except -1
    cpdef add_start(self, state)

    @cython.locals(index=Index, origin=int, link=int, slot=int)
    cdef int expand(self, int node) except -1

    @cython.final
    @cython.locals(node=int, is_float=bint)
    cdef int follow(self, int link, int origin, double weight) except -1

    @cython.final
    @cython.locals(index=Index, space=QuickSpace, flags=int, typed=int, cost=double, h=double)
    cdef int read(self, int origin) except -1

    cpdef state(self, int node)

    @cython.locals(origin=int)
    cpdef int find(self, state) except -2

    cpdef pointer_weight(self, int node)
    cpdef pointer_extra(self, int node)

    @cython.locals(index=object)
    cpdef link_reader(self)

    @cython.locals(index=Index, origin=int)
    cpdef node_snapshot(self, int node)

    @cython.locals(
        store=dict, cells=cython.p_double, node=int, row=Py_ssize_t, longest=double, distance=double
    )
    cpdef double write_distances(
        self, table, Py_ssize_t column, Py_ssize_t width, int sign
    ) except -1

    cdef double distance(self, int node) except -1

    @cython.locals(index=Index, origin=int, target=int, each=int)
    cpdef graft(self, state, child, link)
