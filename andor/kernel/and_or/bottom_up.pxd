cimport cython

from andor.kernel cimport buffers
from andor.kernel.and_or.values cimport Values
from andor.kernel.heap cimport Heap
from andor.kernel.pacer cimport Pacer

cdef int AND, AWAITED, MET, NO_LINK, NO_NODE, QUEUED, RULE, SOLVED, TERMINAL, TIP
cdef int _MOST_STEPS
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
    cdef int ready_size, offered_size, steps_left

    cdef int settle(self, int last) except -1
    cdef int clear_queues(self) except -1
    cpdef bint is_superior(self) except -1
    cpdef int solve(self, bint trust_tips, bint whole=*, set banned=*) except -1
    cdef int gather(self) except -1
    cdef int improve(self, int node, int link) except -1
    cdef bint may_prove_harmless(self, int node) except -1
    cpdef next_best(self, int node)

    @cython.final
    cdef int next_ready(self) except -2

    @cython.final
    cdef int mark_settled(self, int node) except -1

    @cython.final
    cdef int tell_parents(self, int node, bint may_improve) except -1

    @cython.locals(node=int)
    cdef int pass_on_improvements(self) except -1

    @cython.final
    cdef void make_ready(self, int node) noexcept

    @cython.final
    cdef void make_offered(self, int node) noexcept

    @cython.final
    @cython.locals(node=int)
    cdef int cheapest_offer(self) except -2

    @cython.final
    @cython.locals(cheaper=bint, tied=bint)
    cdef bint offer(self, int node, int link, bint settled) except -1

    @cython.final
    cdef bint combine(self, int node) except -1

    @cython.final
    cdef void set_double(self, int node, double value) noexcept

    @cython.final
    cdef void check_range(self, double value) noexcept

    @cython.locals(link=int, node=int, child=int, value=double)
    cdef int check_conflicts(self) except -1

    @cython.locals(link=int)
    cdef bint retry_conflicts(self) except -1

    @cython.locals(node=int)
    cpdef list free_choices(self, list nodes)

    @cython.locals(node=int)
    cdef int number_tree(self, list nodes) except -1

    @cython.final
    @cython.locals(state=int, is_barred=bint)
    cdef bint leads_back(self, int child, int node) except -1

    @cython.final
    cdef bint is_banned(self, int link) except -1
