cimport cython
from andor.kernel cimport buffers
from andor.kernel.index cimport Index
from andor.kernel.pacer cimport Pacer

cdef int AND, BARRED, FLOAT, FLOAT_FACTOR, GOAL, MET, SOLVED, TERMINAL, TIP
cdef double DOUBLE_LIMIT, INF


cdef class Values:
    cdef readonly object view, measure
    cdef readonly Index index
    cdef public Pacer pacer
    cdef readonly bint base_has_floats, base_has_tips
    cdef bint custom, has_query, overflowed
    cdef list exact
    cdef dict store
    cdef int capacity, stamp
    cdef double* value
    cdef double* rest
    cdef int* choice
    cdef int* pending
    cdef int* mark
    cdef int* region
    cdef int* ready
    cdef int* offered
    cdef unsigned char* state

    @cython.locals(old=int, size=int, node=int, store=dict, state=cython.p_uchar)
    cdef int make_room(self) except -1

    cpdef lowest(self)

    @cython.final
    @cython.locals(index=Index, state=int)
    cdef int meet(self, int node) except -1

    cdef int set_exact(self, int node, value) except -1

    @cython.locals(number=double)
    cdef int set_tip(self, int node, h) except -1

    @cython.locals(node=int, value=double, whole=bint)
    cdef int widen(self) except -1

    @cython.locals(index=Index, link=int)
    cdef exact_value(self, int node, int first, int last)

    @cython.final
    cdef int first_chosen(self, int node) noexcept

    @cython.final
    cdef int last_chosen(self, int node) noexcept

    @cython.locals(index=Index, nodes=list, node=int, link=int, child=int)
    cpdef list base_nodes(self, int start)

    @cython.locals(index=Index, above=dict, stack=list, node=int, link=int)
    cdef chain(self, int top, int bottom)

    cdef typed(self, double value, bint is_float)
    cpdef value_of(self, int node, bint is_float)
    cpdef bint has_value(self, int node)
    cpdef bint is_inner(self, int node)
    cpdef int choice_of(self, int node) except? -1
    cpdef int state_of(self, int node)

    @cython.locals(attributes=dict)
    cpdef dict attributes(self, int node, int state)

    @cython.locals(node=int)
    cpdef detach(self, list nodes)

    @cython.locals(index=Index, names=list, listing=dict, links=dict, node=int, link=int)
    cpdef dict listing(self, list nodes)

    @cython.locals(index=Index, node=int)
    cpdef list dead_ends(self)
