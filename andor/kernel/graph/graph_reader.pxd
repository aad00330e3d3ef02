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
    cdef read(self, node)
    cdef bint is_plainly_positive(self, Py_ssize_t most) except -1
    cdef snapshot(self, node)

    @cython.locals(is_barred=bint)
    cdef inline read_given(self, node, attributes)

    @cython.locals(role=int)
    cdef inline bint read_usual(self, dict attributes) except -1

    @cython.locals(children=dict, is_and=bint, has_chances=bint)
    cdef inline int expand_given(self, node, int flags, parts, given, Sink sink) except -1

    @cython.locals(data=dict, checked=dict)
    cdef inline int follow_outcomes(self, node, int flags, dict children, Sink sink) except -1

    @cython.locals(data=dict, others=Py_ssize_t)
    cdef inline bint follow_usual(self, node, child, given, bint is_and, Sink sink) except -1


@cython.locals(record=dict)
cdef bint _none_negative(dict records, name) except -1
cdef bint _may_lack_parts(parts, Py_ssize_t links) except -1
