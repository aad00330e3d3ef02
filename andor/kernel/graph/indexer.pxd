cimport cython

from andor.kernel cimport buffers
from andor.kernel.graph.graph_reader cimport GraphReader
from andor.kernel.graph.index cimport Index
from andor.kernel.graph.reader cimport Reader, Sink
from andor.kernel.pacer cimport Pacer

cdef int AND, GOAL, NO_LINK, NO_NODE, RULE, TIP


cdef class Indexer(Sink):
    cdef readonly Index index
    cdef Reader reader
    cdef Pacer pacer
    cdef object factor
    cdef dict store
    cdef int parent, first, listed, next_rule, room
    cdef int* latest

    cdef int id_of(self, node) except -1
    cpdef int open(self, int node) except -1
    cpdef bint open_all(self, bint past_goals=*, long long most=*) except -1
    cdef int read_graph(self, GraphReader reader) except -1

    @cython.locals(is_and=bint)
    cdef int link(self, child, weight, extra) except -1

    @cython.final
    cdef int earlier_link(self, int child) except -2
