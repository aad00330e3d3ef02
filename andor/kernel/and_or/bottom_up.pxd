cimport cython

from andor.kernel cimport buffers
from andor.kernel.and_or.values cimport Values
from andor.kernel.heap cimport Heap
from andor.kernel.pacer cimport Pacer

cdef int AND, AWAITED, MET, NO_LINK, NO_NODE, QUEUED, RULE, SOLVED, TERMINAL, TIP
cdef double DOUBLE_LIMIT, INF


cdef class BottomUp(Values):
    cdef set banned
    cdef list settled
    cdef readonly bint met_cycle
    cdef readonly int doubtful, region_size
    cdef readonly long long inner_settled
    cdef bint by_max, avoids_negative
    cdef Heap heap
    cdef list exact_heap
    cdef object improved
    cdef dict conflicts
    cdef int ready_size, offered_size

    cdef inline settle(self, int last)
    cdef inline clear_queues(self)
    cpdef bint is_superior(self) except -1
    cpdef solve(self, bint trust_tips, bint whole=*, set banned=*)
    cdef inline gather(self)
    cdef inline improve(self, int node, int link)
    cdef inline bint may_prove_harmless(self, int node) except -1
    cdef inline int next_ready(self) except -2
    cdef inline mark_settled(self, int node)
    cdef inline tell_parents(self, int node, bint may_improve)
    cdef inline void make_ready(self, int node) noexcept
    cdef inline void make_offered(self, int node) noexcept
    cdef inline bint combine(self, int node) except -1
    cdef inline void set_double(self, int node, double value) noexcept
    cdef inline void check_range(self, double value) noexcept
    cdef inline bint is_banned(self, int link) except -1

    @cython.locals(node=int)
    cdef inline pass_on_improvements(self)

    @cython.locals(node=int)
    cdef inline int cheapest_offer(self) except -2

    @cython.locals(cheaper=bint, tied=bint, is_switch=bint)
    cdef inline bint offer(self, int node, int link, bint settled) except -1

    @cython.locals(link=int, node=int, child=int)
    cdef inline check_conflicts(self)

    @cython.locals(link=int)
    cdef inline bint retry_conflicts(self) except -1
