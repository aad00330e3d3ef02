cimport cython

from andor.kernel cimport buffers
from andor.kernel.and_or.bottom_up cimport BottomUp
from andor.kernel.graph.indexer cimport Indexer
from andor.kernel.graph.reader cimport Reader
from andor.kernel.heap cimport Heap
from andor.kernel.pacer cimport Pacer

cdef int AND, AWAITED, BARRED, GOAL, NO_LINK, NO_NODE, QUEUED, RULE, SOLVED, TERMINAL, TIP
cdef int _LINKS_PER_BASE_TIP, _LINKS_PER_FREE_TIP, _LINKS_PER_OTHER_TIP, _OFFERED
cdef double INF


cdef class TopDown(BottomUp):
    cdef readonly dict estimates
    cdef readonly object assumed, estimate, bound
    cdef readonly bint passes_closed_tips
    cdef Reader reader
    cdef Indexer indexer
    cdef bint follows_others, float_h, is_past_goal, met_tip, met_closed_tip
    cdef long long allowance
    cdef object observer
    cdef Heap nearest
    cdef double* g
    cdef list stack, cursors

    cdef int make_room(self) except -1
    cdef tuple tips_paid_for(self)
    cdef int nearest_tip(self) except -2
    cdef int generate(self, int node) except -1
    cdef int generate_children(self, int node) except -1
    cdef int look_ahead(self, int node) except -1
    cdef enrol_all(self)
    cdef int enrol_ancestors(self) except -1
    cdef int count_awaited_children(self) except -1
    cpdef revalue_tips(self, bint hopeless)
    cpdef bint is_settled(self) except -1
    cpdef int revise(self) except -1
    cpdef tip_value(self, int node)
    cdef begin_walk(self)

    @cython.locals(node=int)
    cpdef list expand(self, int tip)

    @cython.locals(node=int, link=int, child=int)
    cdef int descend(self) except -2

    @cython.final
    cdef void enrol(self, int node) noexcept

    @cython.locals(node=int, link=int, value=double)
    cpdef list alternatives(self, int most)
