from andor.kernel cimport buffers
from andor.kernel.graph.reader cimport Reader, Sink
from andor.kernel.pacer cimport Pacer

cdef int AND, GOAL, TIP, _MOST_DEAD_ENDS
cdef double INF


cdef class PathSearch(Sink):
    cdef readonly Reader reader
    cdef readonly object observer, trusted_h
    cdef readonly bint is_capped, may_hide_costs
    cdef readonly dict lost
    cdef dict dead_ends
    cdef object budget, met_cost, met_h, winner
    cdef int met_flags
    cdef bint informed

    cdef inline refuse_link(self, parent, child, weight)
    cdef inline note_dead_end(self, state)
    cpdef bint has_open(self) except -1
    cpdef bint too_costly(self, total) except -1
    cpdef bint give_up(self, total, reason) except -1
    cdef inline read(self, state)
    cdef inline estimate_at(self, state, dict attributes)


cdef refuse_cost(node, cost)
cdef refuse_weight(parent, child, weight)


cdef class NegativeCheck(Sink):
    cdef readonly bint met_tip
    cdef list queue
    cdef set seen
    cdef object parent

    cdef inline walk(self, Reader reader)
    cdef link(self, child, weight, extra)
