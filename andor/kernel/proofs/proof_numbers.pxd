cimport cython

from andor.kernel cimport buffers
from andor.kernel.proofs.generated cimport Generated
from andor.kernel.proofs.proof cimport Proof, Visit

cdef int AND, EXPANDED, LOST, NO_LINK, NO_NODE, SETTLED, SOLVED, _NO_PLACE, _VISITS_PER_EXPANSION
cdef double INF, _MOST, _TIP


@cython.final
cdef class Line(Visit):
    cdef double own_limit, other_limit, total
    cdef list options


cdef class ProofNumbers(Proof):
    cdef long long visits, expansions
    cdef int unwind_to
    cdef double* numbers
    cdef int* unsettled

    cdef resize(self, int room)
    cdef inline double number(self, int node, bint of_disproof) noexcept
    cdef inline set_aside(self, Line line)

    @cython.locals(line=Line)
    cpdef bint run(self) except -1

    @cython.locals(best=double, best_other=double, link=int, second=double, may_leave=bint, rank=int)
    cdef inline move(self, Line line)

    @cython.locals(line=Line, own=double)
    cdef inline enter(self, int node, double own_limit, double other_limit)

    @cython.locals(old_own=double, old_other=double, link=int, is_open=bint)
    cdef inline bint refresh(self, Line line) except -1

    @cython.locals(above=Line)
    cdef inline leave(self, Line line)

    @cython.locals(is_and=int)
    cdef inline void set_numbers(self, int node, double own, double other) noexcept

    @cython.locals(node=int)
    cdef inline weigh_below(self, int tip)

    @cython.locals(is_and=bint, unsettled=int, state=int, own=double, other=double)
    cdef inline weigh(self, int node)

    @cython.locals(is_usable=bint, state=int)
    cdef inline settle(self, int node, bint solved, int cause)
