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

    cdef make_room(self)
    cdef inline tuple tips_paid_for(self)
    cdef inline int nearest_tip(self) except -2
    cdef inline generate(self, int node)
    cdef inline generate_children(self, int node)
    cdef inline look_ahead(self, int node)
    cdef inline enrol_all(self)
    cdef enrol_ancestors(self)
    cdef inline count_awaited_children(self)
    cpdef revalue_tips(self, bint hopeless)
    cpdef bint is_settled(self) except -1
    cpdef revise(self)
    cpdef tip_value(self, int node)
    cdef begin_walk(self)
    cdef inline void enrol(self, int node) noexcept

    @cython.locals(node=int)
    cpdef list expand(self, int tip)

    @cython.locals(node=int, link=int, child=int)
    cdef inline int descend(self) except -2
