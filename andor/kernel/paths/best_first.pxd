cimport cython

from andor.kernel cimport buffers
from andor.kernel.heap cimport Heap
from andor.kernel.paths.path_table cimport PathTable
from andor.kernel.paths.ranking cimport Ranking
from andor.kernel.paths.route cimport only_rounds

cdef int CLOSED, EXPANDED, FLOAT, FLOAT_G, GOAL, KEEP_CLOSED, NO_NODE, OPEN, TIP
cdef double DOUBLE_LIMIT, INF


cdef class BestFirst(PathTable):
    cdef readonly double least_weight
    cdef Heap open
    cdef bint delayed, goal_generated, leaves_as_float
    cdef double leaving

    cpdef int run(self) except -2
    cpdef int run_towards(self, BestFirst other) except -2
    cpdef list shared_with(self, BestFirst other)
    cpdef graft(self, state, child, weight, extra)
    cpdef bint may_redirect(self, int child) except -1
    cdef prepare_tables(self)
    cdef int generate_successors(self, int node) except -1
    cdef inline expand(self, int node)
    cdef inline bint is_better(self, int child, double g, int depth, bint is_float) except -1
    cdef inline put_on_open(self, int node, bint is_float)
    cdef inline int pop(self) except -2
    cdef inline void stand_at(self, int node) noexcept
    cdef inline double tie(self, int node) noexcept
    cdef inline int meet_read(self) except -1

    @cython.locals(is_goal=bint)
    cdef inline int select(self) except -2

    @cython.locals(has_path=bint)
    cdef inline bint relax(self, int child, double weight, bint is_float, given) except -1

    @cython.locals(node=int)
    cdef inline widen(self)
