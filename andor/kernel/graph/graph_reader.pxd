cimport cython

from andor.kernel cimport buffers
from andor.kernel.graph.reader cimport Reader, Sink, is_one, usual_chance

cdef int AND, GOAL, TIP, _KIND, _GOAL, _COST, _UNEXPANDED, _PARTS, _MAKES, _LOOKALIKE, _UNUSUAL
cdef double DOUBLE_LIMIT, INF
cdef dict NOTHING, _ROLES


cdef class GraphReader(Reader):
    cdef dict nodes, adjacency
    cdef bint directed, parallel, weighs, usual_name, whole_runs, may_loop, large, bare
    cdef Py_ssize_t reads_left
    cdef bint reads_and
    cdef object graph_view, weight, without, parts

    cdef int expand(self, node, int flags, dict attributes, Sink sink) except -1
    cdef int read(self, node) except -1
    cpdef bint is_plainly_positive(self) except -1
    cdef snapshot(self, node)

    @cython.final
    @cython.locals(is_barred=bint)
    cdef int read_given(self, node, attributes) except -1

    @cython.final
    @cython.locals(role=int)
    cdef bint read_usual(self, dict attributes) except -1

    @cython.final
    @cython.locals(children=dict, is_and=bint, has_chances=bint)
    cdef int expand_given(self, node, int flags, parts, given, Sink sink) except -1

    @cython.final
    @cython.locals(data=dict, checked=dict)
    cdef int follow_outcomes(self, node, int flags, dict children, Sink sink) except -1

    @cython.final
    @cython.locals(data=dict, others=Py_ssize_t)
    cdef bint follow_usual(self, node, child, given, bint is_and, Sink sink) except -1


@cython.locals(record=dict)
cdef bint _none_negative(dict records, name) except -1
cdef bint _may_lack_parts(parts, Py_ssize_t links) except -1
