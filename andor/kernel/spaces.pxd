cimport cython
from andor.kernel cimport buffers
from andor.kernel.reader cimport Reader

cdef int AND, GOAL, TIP
cdef object Link, RuleNode, GeneratorType
cdef dict _NOTHING, _OR_NODE


cdef class Sink:
    cdef int link(self, child, weight, extra) except -1


cdef class Space:
    cdef readonly object view
    cdef readonly bint informed, backward
    cdef int flags
    cdef object cost, h

    cdef int read(self, node) except -1
    @cython.final
    cdef bint needs_estimate(self) except -1
    cdef int expand(self, node, Sink sink) except -1
    cpdef checked_weight(self, parent, child, weight)
    cpdef node_snapshot(self, node)
    cpdef keep(self, extra)


cdef class QuickSpace(Space):
    cdef object is_goal, without, only_goal, h_function, h_name
    cdef dict h_table
    cdef bint h_name_applies

    cdef bint test_goal(self, node) except -1

    @cython.locals(number=double)
    cdef int estimate(self, node, dict attributes) except -1


cdef class GraphSpace(QuickSpace):
    cdef dict nodes, adjacency
    cdef bint parallel, weighs, large, bare
    cdef Py_ssize_t reads_left
    cdef object weight
    cdef Reader reader

    @cython.locals(reader=Reader)
    cdef int read(self, node) except -1

    @cython.locals(children=dict, usual=bint)
    cdef int expand(self, node, Sink sink) except -1

    cdef int _link_cheapest(self, node, child, parallel, Sink sink) except -1
    cpdef node_snapshot(self, node)
    cpdef keep(self, extra)


cdef class CallbackSpace(QuickSpace):
    cdef object successors
    cdef bint has_costs

    cdef int read(self, node) except -1

    @cython.locals(count=int, items=tuple)
    cdef int expand(self, node, Sink sink) except -1


cpdef Space space_of(view, bint informed, bint backward=*)
