cimport cython

from andor.kernel cimport buffers
from andor.kernel.graph.callback_readers cimport CallbackReader
from andor.kernel.graph.indexer cimport Indexer
from andor.kernel.graph.reader cimport Reader, Sink
from andor.kernel.pacer cimport Pacer

cdef int AND, GOAL, RULE, TIP
cdef double INF
cdef object GeneratorType, Link
cdef dict NOTHING


cdef class GameReader(CallbackReader):
    cdef Pacer pacer
    cdef object kind_of, cost_of, weight, extra
    cdef dict labelled
    cdef bint asks_view, has_chances

    cdef int read(self, node) except -1
    cdef int expand(self, node, int flags, dict attributes, Sink sink) except -1
    cdef ask(self, node)
    cdef dict checked(self, node, bint is_and, list successors)

    @cython.final
    @cython.locals(items=tuple)
    cdef usual_child(self, successor)

    @cython.locals(is_usual=bint)
    cdef int follow(self, node, bint is_and, successors, Sink sink) except -1


cdef class Generated(Indexer):
    cdef GameReader game
    cdef readonly list estimates

    cdef list expand(self, int tip)
    cdef int open_given(self, int node, successors) except -1

    @cython.final
    @cython.locals(at=int)
    cdef bint is_hopeless(self, int node) except -1
