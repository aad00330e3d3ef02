cimport cython

from andor.kernel cimport buffers
from andor.kernel.graph.reader cimport Reader, Sink, is_one, usual_chance

cdef int AND, GOAL
cdef double INF
cdef object Link, RuleNode, GeneratorType
cdef dict NOTHING


cdef class CallbackReader(Reader):
    cdef object callback_view, successors, kind_of, cost_of, weight, extra
    cdef bint asks_view, may_loop
    cdef dict labelled

    cdef read(self, node)
    cdef int expand(self, node, int flags, dict attributes, Sink sink) except -1
    cdef snapshot(self, node)
    cdef inline ask(self, node)
    cdef inline int follow_parts(self, node, successors, Sink sink) except -1
    cdef inline bint are_usual_parts(self, list successors) except -1
    cdef inline usual_child(self, successor)

    @cython.locals(chances=dict, count=int)
    cdef inline int follow(self, node, bint is_and, successors, Sink sink) except -1

    @cython.locals(size=Py_ssize_t)
    cdef inline unpack(self, successor)


@cython.locals(data=dict)
cdef list _usual_outcomes(dict parts)


cdef class ReductionReader(Reader):
    cdef object is_solved
    cdef dict outcomes
    cdef object reduction_view, name, rule
    cdef bint may_loop, is_guarded

    cdef read(self, node)
    cdef int expand(self, node, int flags, dict attributes, Sink sink) except -1
    cdef snapshot(self, node)

    @cython.locals(is_list=bint, is_single=bint)
    cdef inline bint read_usual(self, node, rule) except -1
