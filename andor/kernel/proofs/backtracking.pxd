cimport cython

from andor.kernel cimport buffers
from andor.kernel.proofs.generated cimport GameReader, Generated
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
    cdef GameReader game
    cdef dict set_aside

    @cython.locals(attempt=Attempt)
    cpdef bint run(self) except -1

    @cython.final
    cdef bint is_solved(self, Attempt attempt) noexcept

    @cython.final
    @cython.locals(attempt=Attempt, was_entered=bint)
    cdef int enter(self, int node) except -1

    @cython.final
    cdef int ask(self, Attempt attempt) except -1

    @cython.final
    cdef int next_child(self, Attempt attempt) except -2

    @cython.final
    cdef int next_successor(self, Attempt attempt) except -2

    @cython.final
    cdef bint draw(self, Attempt attempt) except -1

    @cython.final
    @cython.locals(attempt=Attempt, is_alone=bint)
    cdef int leave(self, bint solved) except -1

    @cython.final
    cdef int keep_links(self, Attempt attempt) except -1

    @cython.final
    cdef int open_whole(self, Attempt attempt) except -1
