cimport cython

from andor.kernel cimport buffers
from andor.kernel.graph.graph_reader cimport GraphReader
from andor.kernel.graph.index cimport Index
from andor.kernel.graph.reader cimport Reader, Sink
from andor.kernel.pacer cimport Pacer

cdef int AND, BARRED, GOAL, NO_LINK, NO_NODE, RULE, TIP
cdef double INF


cdef class Indexer(Sink):
    cdef readonly Index index
    cdef Reader reader
    cdef object factor
    cdef dict store
    cdef int parent, first, listed, next_rule, room
    cdef int* latest

    cdef inline int id_of(self, node) except -1
    cpdef open(self, int node)
    cpdef bint open_all(self, int passed, long long most=*) except -1
    cdef inline read_graph(self, GraphReader reader)
    cdef inline int earlier_link(self, int child) except -2

    @cython.locals(is_and=bint)
    cdef link(self, child, weight, extra)
