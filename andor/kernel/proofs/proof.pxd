cimport cython

from andor.kernel cimport buffers
from andor.kernel.and_or.bottom_up cimport BottomUp
from andor.kernel.graph.index cimport Index
from andor.kernel.pacer cimport Pacer
from andor.kernel.proofs.generated cimport Generated

cdef int AND, BARRED, EXPANDED, GOAL, MET, NO_LINK, NO_NODE, SOLVED, TIP


cdef class Visit:
    cdef int node, place, waits_for
    cdef bint is_and
    cdef readonly object trail


cdef class Proof:
    cdef Generated graph
    cdef Index index
    cdef Pacer pacer
    cdef object observer
    cdef dict store
    cdef list path
    cdef bint hopeful
    cdef int room, waiting_size
    cdef readonly int settled, on_cycle
    cdef readonly object halted
    cdef readonly bint is_lazy
    cdef unsigned short* state
    cdef int* choice
    cdef int* serial
    cdef int* place
    cdef int* waiting

    cpdef bint run(self) except -1
    cdef resize(self, int room)
    cdef inline expand(self, Visit visit)
    cdef inline void wait(self, Visit visit, int child) noexcept
    cpdef list proof_of(self, int node, int settled)
    cpdef list dead_ends(self)
    cpdef set expanded_nodes(self)
    cdef inline bint meet(self, int node) except -1
    cdef inline void label(self, int node, bint solved, int child) noexcept
    cdef inline push(self, Visit visit, int node)
    cdef inline release(self, int place)

    @cython.locals(above=Visit)
    cdef inline hand_up(self, Visit visit)

    @cython.locals(node=int)
    cpdef list proof_nodes(self)


cdef class Strategy(BottomUp):
    @cython.locals(node=int, is_recursive=bint)
    cpdef follow(self, Proof proof, list nodes)
