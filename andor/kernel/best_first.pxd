cimport cython
from andor.kernel cimport buffers
from andor.kernel.heap cimport Heap
from andor.kernel.pacer cimport Pacer
from andor.kernel.path_table cimport PathTable
from andor.kernel.ranking cimport Strategy
from andor.kernel.spaces cimport Space

cdef int CLOSED, EXPANDED, FLOAT_COST, FLOAT_G, GOAL, LEAF, OPEN, TIP
cdef double DOUBLE_LIMIT, EPSILON, INF


cdef class BestFirst(PathTable):
    cdef readonly Pacer pacer
    cdef public object observer
    cdef readonly object max_cost, lost, reason
    cdef readonly long long reopened
    cdef readonly double least_weight
    cdef Heap open
    cdef bint goal_generated, leaves_as_float
    cdef double leaving

    cdef int prepare_tables(self) except -1
    cpdef add_start(self, state)
    cdef int expand(self, int node) except -1
    cpdef graft(self, state, child, link)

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
    @cython.locals(
        flags=int, parent=int, depth=int, g=double, old=double, key=double, spread=double
    )
    cdef bint relax(self, int child, double weight, bint is_float, given) except -1

    @cython.final
    cdef double tie(self, int node) noexcept

    cpdef bint may_redirect(self, int child) except -1
    cpdef bint too_costly(self, total) except -1
    cpdef bint give_up(self, total, reason) except -1

    @cython.final
    @cython.locals(cost_double=double, h_double=double)
    cdef int meet_given(self, int flags, cost, h) except -1

    @cython.locals(node=int)
    cdef int widen(self) except -1

    cpdef release(self)

    cpdef drop(self, int node, reason)
