cimport cython

from andor.kernel cimport buffers
from andor.kernel.graph.reader cimport attributes_of, detached
from andor.kernel.paths.route cimport Route, g_plus_h, plus
from andor.kernel.paths.search cimport PathSearch

cdef int CLOSED, GOAL, TIP, WHOLE_PATH
cdef dict NOTHING
cdef double INF


@cython.final
@cython.no_gc
@cython.freelist(64)
cdef class Visit:
    cdef readonly object state, weight, extra, parent_place, place, cost, g, h, f
    cdef readonly int depth, flags
    cdef bint looped


cdef class DepthFirst(PathSearch):
    cdef readonly object selected, next_bound
    cdef readonly bint cut_off
    cdef object bound, selected_cost, generated
    cdef int max_depth
    cdef long long serial
    cdef bint skips_parent, skips_path, by_cost, improving
    cdef dict seen, on_path, children
    cdef list stack, path

    cpdef bint run(self, int max_depth=*, bound=*) except -1
    cdef inline begin(self, int max_depth, bound)
    cdef inline expand(self, Visit visit)
    cdef inline cut_by(self, Visit visit)
    cdef inline bint is_news(self, Visit visit, Visit old) except -1
    cpdef arrival(self, Visit visit)

    @cython.locals(visit=Visit)
    cdef inline Visit select(self)

    @cython.locals(visit=Visit)
    cdef inline back_up(self, int depth)

    @cython.locals(parent=Visit, repeated=int, visit=Visit, twin=Visit, ancestor=Visit)
    cdef link(self, child, weight, extra)

    @cython.locals(parent=Visit, visit=Visit)
    cdef inline list read_children(self)

    @cython.locals(visit=Visit)
    cpdef Route route(self, Visit last)


cdef bint _above(a, b) except -1
