cimport cython

from andor.kernel cimport buffers
from andor.kernel.graph.callback_readers cimport CallbackReader
from andor.kernel.graph.indexer cimport Indexer
from andor.kernel.pacer cimport Pacer

cdef int AND, GOAL, RULE, TIP
cdef double INF


cdef class Generated(Indexer):
    cdef CallbackReader game
    cdef readonly list estimates

    cdef inline list expand(self, int tip)
    cdef inline open_given(self, int node, successors)

    @cython.locals(at=int)
    cdef inline bint is_hopeless(self, int node) except -1
