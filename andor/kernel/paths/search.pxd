cimport cython

from andor.kernel cimport buffers
from andor.kernel.graph.reader cimport Reader, Sink
from andor.kernel.pacer cimport Pacer

cdef int AND, GOAL, TIP, _MOST_DEAD_ENDS
cdef double INF


cdef class PathSearch(Sink):
    cdef readonly Reader reader
    cdef readonly Pacer pacer
    cdef readonly object observer, trusted_h
    cdef readonly bint is_capped
    cdef readonly dict lost, dead_ends
    cdef object budget, met_cost, met_h
    cdef int met_flags
    cdef bint informed

    cdef int refuse_link(self, parent, child, weight) except -1
    cdef int note_dead_end(self, state) except -1
    cpdef bint has_open(self) except -1
    cpdef bint too_costly(self, total) except -1
    cpdef bint give_up(self, total, reason) except -1

    @cython.final
    cdef int read(self, state) except -1

    @cython.final
    cdef estimate_at(self, state, dict attributes)


cdef int refuse_cost(node, cost) except -1
cdef int refuse_weight(parent, child, weight) except -1


cdef class NegativeCheck(Sink):
    cdef readonly bint met_tip
    cdef Pacer pacer
    cdef list queue
    cdef set seen
    cdef object parent

    cdef int walk(self, Reader reader) except -1
    cdef int link(self, child, weight, extra) except -1
