from andor.kernel cimport buffers
from andor.kernel.pacer cimport Pacer

cdef int AND, GOAL, TIP
cdef double NAN
cdef object RuleNode


cpdef dict attributes_of(extra)
cpdef detached(extra)
cpdef double usual_chance(p) noexcept
cpdef bint is_one(double total) noexcept


cdef class Sink:
    cdef readonly Pacer pacer

    cdef link(self, child, weight, extra)


cdef class Reader:
    cdef readonly object view
    cdef readonly bint backward
    cdef bint repeats, h_name_applies
    cdef int flags
    cdef object cost, is_goal, only_goal, h_function, h_name
    cdef dict attributes, h_table

    cdef read(self, node)
    cdef int expand(self, node, int flags, dict attributes, Sink sink) except -1
    cdef inline int give(self, dict links, Sink sink) except -1
    cdef inline dict checked_links(self, node, int flags, dict attributes)
    cdef bint is_plainly_positive(self, Py_ssize_t most) except -1
    cdef snapshot(self, node)
    cdef inline checked_weight(self, node, child, weight)
    cdef inline int goal_flag(self, node) except -1
    cdef inline estimate(self, node, dict attributes, missing)
