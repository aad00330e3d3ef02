cimport cython

from andor.kernel cimport buffers
from andor.kernel.pacer cimport Pacer

cdef int _MOST_NODES, _MOST_CACHED, _NEVER


cdef class Table:
    cdef dict store
    cdef Pacer pacer
    cdef readonly int count, size
    cdef readonly bint is_exact
    cdef readonly long long work
    cdef long long allowed
    cdef int paused, room, cached
    cdef int* nodes
    cdef int* buckets
    cdef int* cache
    cdef int* stack
    cdef int* spans

    cdef inline int node(self, int level, int low, int high) except -1
    cpdef int within(self, int edge, int size) noexcept
    @cython.locals(at=int)
    cdef inline grow(self, int room)
    cdef inline grow_cache(self)
    cdef inline int recall(self, int a, int b, int c) noexcept
    cdef inline remember(self, int a, int b, int c, int answer)
    cdef inline int pause(self, int top, int a, int b, int c) noexcept
    cpdef int level(self, int edge) noexcept


cdef int _mixed(long long a, long long b, long long c) noexcept
