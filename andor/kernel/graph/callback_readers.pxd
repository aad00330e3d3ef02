cimport cython

from andor.kernel cimport buffers
from andor.kernel.graph.reader cimport Reader, Sink, is_one, usual_chance

cdef int AND, GOAL
cdef double INF
cdef object Link, RuleNode, GeneratorType
cdef dict NOTHING


cdef class CallbackReader(Reader):
    cdef object callback_view, successors
    cdef bint bare, may_loop

    cdef int read(self, node) except -1
    cdef snapshot(self, node)

    @cython.locals(chances=dict, count=int, size=Py_ssize_t)
    cdef int expand(self, node, int flags, dict attributes, Sink sink) except -1

    cdef int follow_outcomes(self, node, Sink sink) except -1


cdef bint _are_usual_outcomes(list outcomes) except -1

@cython.locals(data=dict)
cdef list _usual_outcomes(dict parts)


cdef class ReductionReader(Reader):
    cdef object is_solved
    cdef dict outcomes
    cdef object reduction_view, name, rule
    cdef bint may_loop, is_guarded

    cdef int expand(self, node, int flags, dict attributes, Sink sink) except -1
    cdef snapshot(self, node)

    @cython.locals(is_list=bint, is_single=bint)
    cdef int read(self, node) except -1
