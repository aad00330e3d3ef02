cimport cython

from andor.kernel cimport buffers
from andor.kernel.and_or.values cimport Values
from andor.kernel.pacer cimport Pacer

cdef int AND, BARRED, EXACT, FLOAT, GOAL, RULE, TERMINAL, TIP
cdef double INF


@cython.final
cdef class SharedItems(Values):
    cdef readonly set amounts, kinds
    cdef readonly bint has_tips
    cdef int done, region_size
    cdef int* parents
    cdef dict whole

    cpdef bint read(self, long long most) except -1
    cdef reach(self, int node)
    cdef note(self, amount, int flags)
    cpdef dict options(self, dict whole, tip, build)
    cdef way(self, int node, tip, set needs)
    cdef link_cost(self, int link)
    cpdef bint is_waiting(self, int node)

    @cython.locals(item=int)
    cpdef list choose(self, plan)
