cimport cython
from andor.kernel cimport buffers
from andor.kernel.pacer cimport Pacer
from andor.kernel.route cimport Route
from andor.kernel.spaces cimport Sink, Space

cdef int CLOSED, GOAL, TIP, _MOST_DEAD_ENDS
cdef double INF
cdef object g_plus_h, plus


@cython.final
@cython.no_gc
@cython.freelist(64)
cdef class Visit:
    cdef readonly object state, weight, extra, parent_place, place, cost, g, h, f
    cdef readonly int depth, flags
    cdef bint looped


cdef class DepthFirst(Sink):
    cdef readonly Space space
    cdef readonly Pacer pacer
    cdef public object observer, bound, best
    cdef public int max_depth
    cdef public bint improving
    cdef readonly object max_cost, best_cost, next_bound, lost, reason
    cdef readonly bint cut_off
    cdef bint skips_parent, skips_path, by_cost
    cdef readonly dict seen, dead_ends
    cdef dict on_path, children
    cdef readonly list stack, path

    @cython.locals(stack=list, visit=Visit, children=list)
    cpdef bint run(self, start) except -1

    @cython.locals(visit=Visit)
    cdef int back_up(self, int depth) except -1

    cdef bint is_cut_off(self, Visit visit) except -1
    cdef bint give_up(self, Visit visit, reason) except -1

    @cython.locals(depth=int, parent=Visit, repeated=int, visit=Visit, twin=Visit, ancestor=Visit)
    cdef int link(self, child, weight, extra) except -1

    @cython.locals(space=Space, parent=Visit, kept=list, visit=Visit)
    cdef list read_children(self)

    @cython.locals(old=Visit)
    cdef bint is_news(self, Visit visit) except -1

    cpdef arrival(self, Visit visit)

    @cython.locals(route=Route, visit=Visit)
    cpdef Route route(self, Visit last)


cdef bint _above(a, b) except -1
