cimport cython
from andor.kernel.bottom_up cimport BottomUp
from andor.kernel.index cimport Index
from andor.kernel.pacer cimport Pacer

cdef int AND, AWAITED, BARRED, GOAL, QUEUED, RULE, SOLVED, TERMINAL, TIP
cdef int _LINKS_PER_BASE_TIP, _LINKS_PER_OTHER_TIP
cdef double INF


cdef class TopDown(BottomUp):
    cdef readonly int start
    cdef readonly dict estimates
    cdef readonly object assumed, bound
    cdef bint informed, strict, float_h, blocked
    cdef long long allowance, spare, work
    cdef object oldest
    cdef list stack, cursors

    @cython.locals(state=int)
    cdef int generate(self, int node) except -1

    @cython.locals(tip=int, root=int)
    cpdef int next_tip(self) except -2

    @cython.locals(index=Index, stack=list, cursors=list, node=int, link=int, last=int, child=int)
    cdef int descend(self) except -2

    @cython.locals(index=Index, opened=list, link=int, rule=int, node=int)
    cpdef list expand(self, int tip)

    @cython.locals(index=Index, link=int)
    cdef int generate_children(self, int node) except -1

    @cython.locals(link=int)
    cdef int look_ahead(self, int node) except -1

    @cython.locals(node=int)
    cpdef revalue_tips(self, bint hopeless)

    @cython.locals(node=int)
    cpdef list changed_choices(self, dict known)

    @cython.locals(index=Index, found=list, node=int, link=int, value=double)
    cpdef list alternatives(self, int most)

    @cython.final
    cdef void enrol(self, int node) noexcept

    @cython.locals(node=int)
    cpdef enrol_all(self)

    @cython.locals(
        index=Index, at=int, node=int, link=int, slot=int, parent=int, state=int, pending=int
    )
    cpdef int revise(self) except -1
