cimport cython

from andor.kernel.pacer cimport Pacer
from andor.kernel.risk.diagram cimport Diagram

cdef int _NEVER

@cython.locals(levels='int[::1]', lows='int[::1]', highs='int[::1]', least='int[::1]', variable=int, at=int, own=int)
cpdef least_sizes(Diagram sets, budget)

@cython.locals(levels='int[::1]', lows='int[::1]', highs='int[::1]', variable=int, at=int, size=int, packed=list)
cpdef counts(Diagram sets, int[::1] least, long long bits, budget)

@cython.locals(levels='int[::1]', lows='int[::1]', highs='int[::1]', variable=int, at=int, size=int, masks=list)
cpdef list size_masks(Diagram sets, int[::1] least, int width, budget)

@cython.locals(levels='int[::1]', lows='int[::1]', highs='int[::1]', variable=int, at=int, best=list)
cpdef list best_products(Diagram sets, list given, budget)

@cython.locals(own=dict, rest=dict, edges=dict, own_size=int, rest_size=int, part=int, others=int)
cpdef Diagram up_to(Diagram sets, int most, budget)
