cimport cython

from andor.kernel cimport buffers
from andor.kernel.graph.index cimport Index
from andor.kernel.pacer cimport Pacer

cdef int AND, BARRED, FLOAT, FLOAT_FACTOR, GOAL, MET, NO_LINK, SOLVED, TERMINAL, TIP
cdef double DOUBLE_LIMIT, INF


cdef class Values:
    cdef readonly object view, measure
    cdef readonly Index index
    cdef readonly Pacer pacer
    cdef readonly int start
    cdef readonly bint base_has_floats, base_has_tips
    cdef bint custom, has_query, overflowed
    cdef list exact
    cdef dict store
    cdef int capacity, stamp
    cdef long long work
    cdef double* value
    cdef double* rest
    cdef int* choice
    cdef int* pending
    cdef int* mark
    cdef int* region
    cdef int* ready
    cdef int* offered
    cdef int* met
    cdef int* met_from
    cdef unsigned short* state

    cdef int set_exact(self, int node, value) except -1
    cdef int set_tip(self, int node, h) except -1
    cdef int widen(self) except -1
    cdef exact_value(self, int node, int first, int last)
    cpdef value_of(self, int node, bint is_float)
    cpdef bint has_value(self, int node)
    cpdef int choice_of(self, int node) except? -1
    cpdef int state_of(self, int node)
    cpdef list having(self, int flags)
    cpdef list dead_ends(self)

    @cython.locals(store=dict)
    cdef int make_room(self) except -1

    @cython.final
    cdef int meet(self, int node) except -1

    @cython.final
    cdef int first_chosen(self, int node) noexcept

    @cython.final
    cdef int last_chosen(self, int node) noexcept

    @cython.locals(node=int)
    cpdef list base_nodes(self, int start)

    @cython.locals(done=int, size=int)
    cdef chain(self, int top, int bottom)

    @cython.locals(node=int)
    cdef bint reaches_negative(self) except -1

    @cython.locals(attributes=dict)
    cpdef dict attributes(self, int node, int state)

    @cython.locals(node=int)
    cpdef lazy_listing(self, list nodes)

    @cython.locals(listing=dict, links=dict, node=int)
    cpdef dict listing(self, list nodes)
