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

    cdef inline set_exact(self, int node, value)
    cdef inline set_tip(self, int node, h)
    cdef inline widen(self)
    cdef inline exact_value(self, int node, int first, int last)
    cdef inline double price(self, int node, int link) noexcept
    cdef inline true_price(self, int node, int link)
    cpdef chosen_links(self, int node)
    cpdef value_of(self, int node, bint is_float)
    cpdef bint has_value(self, int node)
    cpdef int choice_of(self, int node) except? -1
    cpdef int state_of(self, int node)
    cpdef list having(self, int flags)
    cpdef list dead_ends(self)
    cdef inline int meet(self, int node) except -1
    cdef inline int first_chosen(self, int node) noexcept
    cdef inline int last_chosen(self, int node) noexcept

    @cython.locals(store=dict)
    cdef make_room(self)

    @cython.locals(node=int)
    cpdef list base_nodes(self, int start)

    @cython.locals(done=int, size=int)
    cdef inline chain(self, int top, int bottom)

    @cython.locals(node=int)
    cdef inline bint reaches_negative(self) except -1

    @cython.locals(attributes=dict)
    cpdef dict attributes(self, int node, int state)

    @cython.locals(node=int)
    cpdef lazy_listing(self, list nodes)

    @cython.locals(listing=dict, node=int)
    cpdef dict listing(self, list nodes)
