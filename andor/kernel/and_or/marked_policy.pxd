cimport cython

from andor.kernel cimport buffers
from andor.kernel.and_or.process cimport Process
from andor.kernel.and_or.top_down cimport TopDown
from andor.kernel.graph.index cimport Index
from andor.kernel.heap cimport Heap
from andor.kernel.pacer cimport Pacer

cdef int AND, GOAL, NO_LINK, NO_NODE, TERMINAL, TIP
cdef double INF


@cython.final
cdef class MarkedPolicy:
    cdef readonly TopDown graph
    cdef Index index
    cdef Pacer pacer
    cdef Heap heap
    cdef set banned
    cdef dict store
    cdef list changes
    cdef readonly int size, inner_size
    cdef int capacity, stamp
    cdef double* guess
    cdef double* excess
    cdef int* marked
    cdef int* inner
    cdef int* path
    cdef int* cursor
    cdef int* above
    cdef int* seen

    cdef take_in(self, int node)
    cpdef double guess_of(self, int node) noexcept
    cpdef bint is_open(self, int node) noexcept
    cdef bint is_walked(self, int node) noexcept
    cdef double price(self, int link) except? -1
    cdef mark(self, int node, int link)
    cdef queue(self, int node, int parent, double excess)
    cpdef dict route(self, int tip)
    cpdef follow(self, Process process)

    @cython.locals(store=dict)
    cdef make_room(self)

    @cython.locals(depth=int, child=int)
    cpdef list walk(self)

    @cython.locals(changed=bint)
    cpdef bint revise(self) except -1

    @cython.locals(changed=bint, best=int, link=int)
    cdef bint back_up(self, int node) except -1

    @cython.locals(node=int, fresh=list, newest=set)
    cpdef expand(self, list roots, int most, double reach)

    @cython.locals(node=int, opened=list)
    cdef list open(self, int tip)

    @cython.locals(regret=double)
    cdef queue_children(self, int node, double excess)
