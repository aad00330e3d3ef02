cimport cython

from andor.kernel cimport buffers
from andor.kernel.pacer cimport Pacer

cdef int _MOST_NODES, _MOST_CACHED


cdef class Table:
    cdef dict store
    cdef Pacer pacer
    cdef readonly int count
    cdef readonly long long work
    cdef public long long allowed
    cdef int paused, room, cached
    cdef int* nodes
    cdef int* buckets
    cdef int* cache
    cdef int* stack

    cdef int node(self, int level, int low, int high) except -1
    @cython.locals(at=int)
    cdef int grow(self, int room) except -1
    cdef int grow_cache(self) except -1
    cdef int recall(self, int a, int b, int c) noexcept
    cdef int remember(self, int a, int b, int c, int answer) except -1
    cdef int pause(self, int top, int a, int b, int c) noexcept
    cpdef int level(self, int edge) noexcept


cdef int _mixed(long long a, long long b, long long c) noexcept
