cimport cython

from andor.kernel.and_or.values cimport Values
from andor.kernel.pacer cimport Pacer

cdef int AND, AWAITED, NO_LINK, SOLVED, TERMINAL, TIP
cdef double INF


@cython.final
cdef class Labels(Values):
    cpdef str label(self, int node)
    cpdef dict by_node(self)

    @cython.locals(node=int)
    cdef supply(self, list nodes, int flag)

    @cython.locals(node=int, listing=dict, links=dict)
    cpdef tuple unsolved_part(self)
