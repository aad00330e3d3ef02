cimport cython
from andor.kernel cimport buffers
from andor.kernel.heap cimport Heap
from andor.kernel.ids cimport Ids
from andor.kernel.pacer cimport Pacer
from andor.kernel.ranking cimport Strategy
from andor.kernel.route cimport Route
from andor.kernel.spaces cimport Sink, Space

cdef int CLOSED, EXPANDED, GOAL, HOPELESS, LEAF, OPEN, TIP
cdef double DOUBLE_LIMIT, EPSILON, INF


cdef class BestFirst(Sink):
    cdef readonly Space space
    cdef readonly Strategy strategy
    cdef readonly Pacer pacer
    cdef public object observer
    cdef readonly object max_cost, ranking, lost, reason
    cdef Heap open
    cdef dict store
    cdef readonly int size, current
    cdef int capacity
    cdef readonly long long reopened
    cdef bint goal_generated, float_g, float_h
    cdef double leaving
    cdef readonly double least_weight
    cdef double* g
    cdef double* h
    cdef double* cost
    cdef double* ticket
    cdef int* parent
    cdef int* depth
    cdef unsigned char* flags
    cdef Ids ids
    cdef list weights, extras

    @cython.locals(pacer=Pacer, node=int, flags=int, leaf=int)
    cpdef int run(self, long long most=*) except -3

    @cython.locals(side=BestFirst, waiting=BestFirst, found=int, twin=int)
    cpdef int run_towards(self, BestFirst other) except -3

    @cython.locals(shared=list, node=int, twin=int)
    cpdef list shared_with(self, BestFirst other)

    @cython.final
    cdef void stand_at(self, int node) noexcept

    @cython.final
    @cython.locals(heap=Heap, node=int)
    cdef int select(self) except -2

    @cython.final
    @cython.locals(flags=int, parent=int, depth=int, g=double, old=double, key=double, spread=double)
    cdef bint relax(self, int child, double weight, given) except -1

    @cython.final
    @cython.locals(strategy=Strategy)
    cdef double key(self, int node) noexcept

    @cython.final
    cdef double tie(self, int node) noexcept

    cpdef bint may_redirect(self, int child) except -1
    cpdef bint too_costly(self, total) except -1
    cpdef bint give_up(self, total, reason) except -1

    @cython.final
    @cython.locals(node=int)
    cdef int meet(self, int flags, double cost, double h) except -1

    @cython.final
    @cython.locals(cost_double=double, h_double=double)
    cdef int meet_given(self, int flags, cost, h) except -1

    @cython.locals(store=dict)
    cdef int grow(self, int capacity) except -1

    @cython.locals(node=int)
    cdef int widen(self) except -1

    cdef int prepare_tables(self) except -1
    cpdef add_start(self, state)
    cdef int expand(self, int node) except -1

    @cython.locals(number=double, node=int, space=Space)
    cdef int link(self, child, weight, extra) except -1

    cpdef graft(self, state, child, link)
    cpdef state(self, int node)

    @cython.locals(node=int)
    cpdef int find(self, state) except -2

    cpdef pointer_weight(self, int node)
    cpdef pointer_extra(self, int node)
    cpdef link_reader(self)
    cpdef pointer_link(self, int node)

    @cython.locals(is_start=bint)
    cpdef tuple route_step(self, int node)

    cpdef node_snapshot(self, int node)
    cpdef release(self)

    @cython.locals(node=int)
    cpdef bint is_ancestor(self, state, int generations) except -1

    cdef typed(self, double value, bint is_float)
    cdef total(self, double g, int node)
    cpdef g_of(self, int node)

    @cython.locals(h=double)
    cpdef h_of(self, int node)

    @cython.locals(key=double)
    cpdef f_of(self, int node)

    cpdef own_cost(self, int node)
    cpdef estimate(self, int node)
    cpdef int flags_of(self, int node)
    cpdef int parent_of(self, int node)
    cpdef int depth_of(self, int node)

    @cython.locals(node=int)
    cpdef list having(self, int flags)

    @cython.locals(node=int, best=int)
    cpdef int most_promising(self) except -2

    cpdef drop(self, int node, reason)
    cpdef place(self, int node)

    @cython.locals(parent=int)
    cpdef arrival(self, int node)

    @cython.locals(route=Route)
    cpdef Route route(self, int node)
