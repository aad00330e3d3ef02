cimport cython

from andor.kernel cimport buffers
from andor.kernel.graph.callback_readers cimport CallbackReader
from andor.kernel.proofs.generated cimport Generated
from andor.kernel.proofs.proof cimport Proof, Visit

cdef int AWAITED, EXPANDED, LOST, NO_LINK, NO_NODE, SETTLED, SOLVED
cdef double INF
cdef object _END


@cython.final
cdef class Attempt(Visit):
    cdef int tried, child
    cdef list seen
    cdef object rest


cdef class Backtracking(Proof):
    cdef CallbackReader game
    cdef dict set_aside

    cdef inline bint is_solved(self, Attempt attempt) noexcept
    cdef inline expand_or_leave(self, Attempt attempt)
    cdef inline ask(self, Attempt attempt)
    cdef inline int next_child(self, Attempt attempt) except -2
    cdef inline int next_successor(self, Attempt attempt) except -2
    cdef inline bint draw(self, Attempt attempt) except -1
    cdef inline keep_links(self, Attempt attempt)
    cdef inline open_whole(self, Attempt attempt)

    @cython.locals(attempt=Attempt)
    cpdef bint run(self) except -1

    @cython.locals(attempt=Attempt, was_entered=bint)
    cdef inline enter(self, int node)

    @cython.locals(attempt=Attempt, is_alone=bint)
    cdef inline leave(self, bint solved)
