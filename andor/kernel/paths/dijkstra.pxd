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
    cdef inline make_room(self, int node)
    cdef inline double number(self, value) except -1
    cdef link(self, child, weight, extra)

    @cython.locals(node=int)
    cdef inline begin(self)

    @cython.locals(node=int, heap=Heap, reached=int, leaving=double)
    cdef inline settle(self)

    @cython.locals(fell=bint, node=int, best=double)
    cdef inline bint sweep(self) except -1

    @cython.locals(store=dict, total=int)
    cdef inline reverse(self)

    @cython.locals(node=int, past_goals=bint)
    cpdef bint read(self, Reader reader, long long most) except -1

    @cython.locals(node=int, store=dict)
    cpdef run(self)
