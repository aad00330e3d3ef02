cimport cython

from andor.kernel cimport buffers
from andor.kernel.graph.reader cimport Reader, Sink

cdef int AND, GOAL
cdef double INF
cdef object Link, RuleNode, GeneratorType
cdef dict NOTHING


cdef class CallbackReader(Reader):
    cdef object callback_view, successors
    cdef bint bare

    cdef int read(self, node) except -1
    cdef snapshot(self, node)

    @cython.locals(items=tuple, chances=dict)
    cdef int expand(self, node, int flags, dict attributes, Sink sink) except -1


cdef class ReductionReader(Reader):
    cdef object is_solved
    cdef object reduction_view, name, rule
    cdef bint may_loop

    cdef int expand(self, node, int flags, dict attributes, Sink sink) except -1
    cdef snapshot(self, node)

    @cython.locals(is_list=bint, is_single=bint)
    cdef int read(self, node) except -1
