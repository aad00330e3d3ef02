cimport cython
from andor.kernel cimport buffers
from andor.kernel.heap cimport Heap
from andor.kernel.index cimport Index
from andor.kernel.pacer cimport Pacer
from andor.kernel.values cimport Values

cdef int AND, AWAITED, QUEUED, RULE, SOLVED, TERMINAL, TIP
cdef double DOUBLE_LIMIT, INF


cdef class BottomUp(Values):
    cdef public set banned
    cdef public list revised
    cdef public bint counts_expansions, settles_all
    cdef readonly bint met_cycle
    cdef readonly int doubtful
    cdef bint by_max
    cdef Heap heap
    cdef list exact_heap
    cdef object improved
    cdef dict conflicts
    cdef int region_size, ready_size, offered_size

    @cython.locals(index=Index)
    cpdef bint is_superior(self) except -1

    @cython.locals(index=Index, at=int, node=int, state=int)
    cpdef int solve(self, int start, bint trust_tips) except -1

    @cython.locals(index=Index, reach=cython.p_int, at=int, node=int, link=int, child=int)
    cdef int gather(self, int start) except -1

    @cython.locals(n=int)
    cpdef remember_reach(self, int start)

    @cython.final
    cdef void make_ready(self, int node) noexcept

    @cython.final
    cdef void make_offered(self, int node) noexcept

    @cython.locals(
        index=Index, final=bint, awaited=bint, node=int, link=int, slot=int, parent=int, state=int,
        at=int, turns=size_t,
    )
    cdef int settle(self, int last) except -1

    @cython.final
    @cython.locals(at=int, node=int)
    cdef int cheapest_offer(self) except -2

    @cython.final
    @cython.locals(index=Index, child=int, value=double, cheaper=bint, tied=bint, rest=double)
    cdef bint offer(self, int node, int link, bint settled) except -1

    @cython.final
    @cython.locals(
        index=Index, first=int, last=int, total=double, rest=double, link=int, child=int,
        term=double,
    )
    cdef bint combine(self, int node) except -1

    @cython.final
    cdef void set_double(self, int node, double value) noexcept

    @cython.final
    cdef void check_range(self, double value) noexcept

    @cython.locals(fell=bint)
    cdef int improve(self, int node, int link) except -1

    @cython.locals(index=Index, link=int, node=int, child=int, value=double)
    cdef int check_conflicts(self) except -1

    @cython.locals(link=int)
    cdef bint retry_conflicts(self) except -1

    cdef bint may_prove_harmless(self, int node) except -1

    @cython.locals(index=Index, link=int, child=int, value=double)
    cpdef next_best(self, int node)

    @cython.locals(node=int, position=int)
    cpdef list free_choices(self, list nodes)

    @cython.final
    cdef bint is_banned(self, int link) except -1
