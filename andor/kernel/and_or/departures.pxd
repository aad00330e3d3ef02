cimport cython

from andor.kernel.and_or.bottom_up cimport BottomUp
from andor.kernel.graph.index cimport Index

cdef int AND, NO_LINK, QUEUED, TERMINAL, _MOST_STEPS
cdef double INF


@cython.final
cdef class Departures:
    cdef BottomUp values
    cdef Index index
    cdef readonly list nodes
    cdef int steps_left
    cdef int* above
    cdef int* size
    cdef int* number

    cdef bint is_rival(self, int node, int link) except -1
    cdef next_best(self, int node)

    @cython.locals(node=int, link=int, extra=double)
    cpdef list cheapest(self, int most)

    @cython.locals(node=int)
    cpdef list free_choices(self)

    @cython.locals(node=int)
    cdef number_tree(self)

    @cython.locals(state=int, is_barred=bint)
    cdef bint leads_back(self, int child, int node) except -1
