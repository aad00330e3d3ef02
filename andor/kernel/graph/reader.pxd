cimport cython

from andor.kernel cimport buffers

cdef int AND, GOAL, TIP
cdef double NAN
cdef object RuleNode


cpdef dict attributes_of(extra)
cpdef detached(extra)
cpdef double usual_chance(p) noexcept
cpdef bint is_one(double total) noexcept


cdef class Sink:
    cdef int link(self, child, weight, extra) except -1


cdef class Reader:
    cdef readonly object view
    cdef readonly bint backward
    cdef bint repeats, h_name_applies
    cdef int flags
    cdef object cost, is_goal, only_goal, h_function, h_name
    cdef dict attributes, h_table

    cdef int read(self, node) except -1
    cdef int expand(self, node, int flags, dict attributes, Sink sink) except -1
    cdef int give(self, dict links, Sink sink) except -1
    cdef dict checked_links(self, node, int flags, dict attributes)
    cpdef bint is_plainly_positive(self) except -1
    cdef snapshot(self, node)

    @cython.final
    cdef checked_weight(self, node, child, weight)

    @cython.final
    cdef int goal_flag(self, node) except -1

    @cython.final
    cdef estimate(self, node, dict attributes, missing)
