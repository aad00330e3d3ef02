cimport cython

from andor.kernel cimport buffers
from andor.kernel.graph.ids cimport Ids
from andor.kernel.graph.index cimport Index
from andor.kernel.graph.reader cimport Reader, Sink
from andor.kernel.heap cimport Heap
from andor.kernel.pacer cimport Pacer

cdef int AND, GOAL, TIP, _SWEEPS
cdef double DOUBLE_LIMIT, INF, nan


cdef class Dijkstra(Sink):
    cdef Pacer pacer
    cdef Ids ids
    cdef dict store, sources
    cdef list barred
    cdef bint backward, floats, has_costs, keeps_links
    cdef int link_count, link_room, node_room, stride
    cdef double own_cost
    cdef double* g
    cdef int* first
    cdef int* last
    cdef int* child
    cdef double* cost
    cdef double* weight

    cpdef borrow(self, Index index, int start, list barred)
    cdef int make_room(self, int node) except -1
    cdef double number(self, value) except -1
    cdef int link(self, child, weight, extra) except -1

    @cython.locals(node=int)
    cdef int begin(self) except -1

    @cython.locals(node=int, heap=Heap, reached=int, leaving=double)
    cdef int settle(self) except -1

    @cython.locals(fell=bint, node=int, best=double)
    cdef bint sweep(self) except -1

    @cython.locals(store=dict, total=int)
    cdef int reverse(self) except -1

    @cython.locals(node=int, past_goals=bint)
    cpdef bint read(self, Reader reader, long long most) except -1

    @cython.locals(node=int, store=dict)
    cpdef run(self)
