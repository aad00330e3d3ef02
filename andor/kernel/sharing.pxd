cimport cython
from andor.kernel cimport buffers
from andor.kernel.bottom_up cimport BottomUp
from andor.kernel.index cimport Index
from andor.kernel.pacer cimport Pacer

cdef int AND, BARRED, EXACT, FLOAT, GOAL, RULE, TERMINAL, TIP
cdef double INF


@cython.final
cdef class Sharing(BottomUp):
    cdef readonly set amounts, kinds
    cdef readonly bint has_tips
    cdef readonly int start
    cdef int done
    cdef int* parents
    cdef dict whole

    @cython.locals(index=Index, node=int, link=int)
    cpdef bint read(self, long long most) except -1

    cdef int reach(self, int node) except -1
    cdef own_cost(self, int node)
    cdef int note(self, amount, int flags) except -1

    @cython.locals(index=Index, inside=set, at=int, node=int, link=int, child=int, needs=set)
    cpdef dict options(self, dict whole, tip, build)

    @cython.locals(index=Index, link=int)
    cdef way(self, int node, tip, set needs)

    cdef link_cost(self, int link)
    cpdef bint is_waiting(self, int node)

    @cython.locals(item=int)
    cpdef list choose(self, plan)

    @cython.locals(index=Index, at=int, node=int)
    cpdef list expanded_in_vain(self)

    @cython.locals(at=int)
    cpdef list met(self)
