cimport cython
from andor.kernel cimport buffers
from andor.kernel.heap cimport Heap
from andor.kernel.index cimport Index
from andor.kernel.pacer cimport Pacer

cdef int AND, AWAITED, BARRED, FLOAT, FLOAT_FACTOR, GOAL, LEAF, MET, QUEUED, RULE, SOLVED, TIP
cdef double DOUBLE_LIMIT, INF


cdef class BottomUp:
    cdef readonly object view, measure
    cdef readonly Index index
    cdef public Pacer pacer
    cdef public set banned
    cdef public list revised
    cdef public bint counts_expansions, settles_all
    cdef readonly bint met_cycle, base_has_floats, base_has_tips
    cdef bint custom, by_max, has_query, overflowed
    cdef list exact, exact_heap
    cdef dict store, conflicts
    cdef readonly int doubtful
    cdef object improved
    cdef Heap heap
    cdef int capacity, region_size, ready_size, offered_size, stamp
    cdef long long work
    cdef double* value
    cdef double* rest
    cdef int* choice
    cdef int* pending
    cdef int* mark
    cdef int* region
    cdef int* ready
    cdef int* offered
    cdef unsigned char* state

    @cython.locals(old=int, size=int, node=int, store=dict, state=cython.p_uchar)
    cdef int make_room(self) except -1

    @cython.locals(index=Index)
    cpdef bint is_superior(self) except -1
    cpdef lowest(self)

    @cython.final
    @cython.locals(index=Index, state=int)
    cdef int meet(self, int node) except -1

    cdef int set_exact(self, int node, value) except -1

    @cython.locals(number=double)
    cdef int set_tip(self, int node, h) except -1

    @cython.locals(node=int, value=double, whole=bint)
    cdef int widen(self) except -1

    @cython.locals(index=Index, at=int, node=int, state=int)
    cpdef int solve(self, int start, bint trust_tips) except -1

    @cython.locals(index=Index, reach=cython.p_int, at=int, node=int, link=int, child=int)
    cdef int gather(self, int start) except -1

    @cython.locals(n=int)
    cpdef remember_reach(self, int start)

    @cython.final
    cdef void enrol(self, int node) noexcept

    @cython.locals(node=int)
    cpdef enrol_all(self)

    @cython.locals(index=Index, at=int, node=int, link=int, slot=int, parent=int, state=int, pending=int)
    cpdef int revise(self) except -1

    @cython.final
    cdef void make_ready(self, int node) noexcept

    @cython.final
    cdef void make_offered(self, int node) noexcept

    @cython.locals(index=Index, final=bint, awaited=bint, node=int, link=int, slot=int, parent=int, state=int, at=int, turns=size_t)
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

    @cython.locals(index=Index, link=int)
    cdef exact_value(self, int node, int first, int last)

    @cython.locals(fell=bint)
    cdef int improve(self, int node, int link) except -1

    @cython.locals(index=Index, above=dict, stack=list, node=int, link=int)
    cdef chain(self, int top, int bottom)

    @cython.locals(index=Index, link=int, node=int, child=int, value=double)
    cdef int check_conflicts(self) except -1

    @cython.locals(link=int)
    cdef bint retry_conflicts(self) except -1

    cdef bint may_prove_harmless(self, int node) except -1

    @cython.final
    cdef int first_chosen(self, int node) noexcept

    @cython.final
    cdef int last_chosen(self, int node) noexcept

    @cython.locals(index=Index, nodes=list, node=int, link=int, child=int)
    cpdef list base_nodes(self, int start)

    @cython.locals(index=Index, link=int, value=double)
    cpdef next_best(self, int node)

    @cython.locals(node=int)
    cpdef list free_choices(self, list nodes)

    @cython.final
    cdef bint is_banned(self, int link) except -1

    cdef typed(self, double value, bint is_float)
    cpdef value_of(self, int node, bint is_float)
    cpdef bint has_value(self, int node)
    cpdef bint is_inner(self, int node)
    cpdef int state_of(self, int node)
    cpdef int choice_of(self, int node)

    @cython.locals(attributes=dict)
    cpdef dict attributes(self, int node, int state)

    @cython.locals(node=int)
    cpdef detach(self, list nodes)

    @cython.locals(index=Index, names=list, listing=dict, links=dict, node=int, link=int)
    cpdef dict listing(self, list nodes)

    @cython.locals(index=Index, node=int)
    cpdef list dead_ends(self)
