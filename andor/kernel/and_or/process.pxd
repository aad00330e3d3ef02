cimport cython

from andor.kernel cimport buffers
from andor.kernel.and_or.value_iteration cimport finite
from andor.kernel.and_or.values cimport Values
from andor.kernel.and_or.ways_out cimport WaysOut
from andor.kernel.graph.index cimport Index

cdef int AND, GOAL, NO_LINK, NO_NODE, RULE, TERMINAL, TIP, _DONE, _INLINED
cdef double INF, _LEAST_CHANCE


@cython.final
cdef class Process(WaysOut):
    cdef Values graph
    cdef Index index
    cdef set banned
    cdef readonly int chances
    cdef readonly bint is_doubtful
    cdef int node_count
    cdef int* node
    cdef int* state_of

    cdef int state_for(self, int node) except -1
    cdef add_chance(self, int state, int link, double cost, int node)
    cdef add_action(self, int link, double cost, double moves)
    cpdef bint has(self, int node) noexcept
    cpdef double value_of(self, int node) noexcept
    cpdef int link_of(self, int node) noexcept
    cpdef adopt(self, int node, double value, int child)
    cpdef mark(self)
    cdef double regret(self, int state, double base) noexcept

    @cython.locals(state=int)
    cdef read(self, dict tips)

    @cython.locals(flags=int)
    cdef add_move(self, int state, int link, double cost)

    @cython.locals(state=int)
    cpdef list ends_within_reach(self)

    @cython.locals(count=int)
    cpdef int inner_count(self)

    @cython.locals(node=int, scratch=dict, arriving=double, chance=double)
    cpdef list departures(self, list nodes)


@cython.locals(scratch=dict, is_leaf=int, depth=int, child=int)
cpdef bint has_cycle(Values graph) except -1
