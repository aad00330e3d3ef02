cimport cython
from andor.kernel cimport buffers
from andor.kernel.index cimport Index, Opener
from andor.kernel.pacer cimport Pacer
from andor.kernel.reader cimport Reader

cdef int AND, GOAL, TIP
cdef double DOUBLE_LIMIT
cdef object RuleNode


@cython.locals(
    nodes=dict, adjacency=dict, directed=bint, reader=Reader, names=list, parts=list,
    parallel=bint, at=int, depth=int, usual=bint, in_step=bint,
)
cpdef int read_graph(Index index, Opener opener, Pacer pacer) except -1

@cython.locals(first=int, under_and=bint, usual_name=bint, has_more=bint, data=dict)
cdef bint _read_links(
    Index index, Opener opener, int node, dict children, name, bint parallel
) except -1

cdef bint _is_plain(value) noexcept
cdef bint _may_have_lost_parts(parts, Py_ssize_t links) except -1


cdef class _MergingOpener(Opener):
    cdef dict store
    cdef int room
    cdef int* latest

    @cython.locals(link=int)
    cdef int earlier_link(self, Index index, int child, int first) except -2


cdef class CallbackOpener(_MergingOpener):
    cdef dict labelled

    @cython.locals(at=int)
    cpdef int id_of(self, Index index, node) except -1

    @cython.locals(first=int, size=Py_ssize_t, at=int, link=int)
    cdef int open(self, Index index, int node) except -1


cdef class RuleOpener(_MergingOpener):
    @cython.locals(at=int)
    cpdef int id_of(self, Index index, node) except -1

    @cython.locals(first=int, rules=list)
    cdef int open(self, Index index, int node) except -1

    @cython.locals(
        at=int, is_list=bint, attributes=dict, parts=tuple, first=int, child=int, link=int
    )
    cdef int add_rule(self, Index index, name, rule) except -1
