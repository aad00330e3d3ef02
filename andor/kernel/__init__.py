"""The few hot loops, on integer ids.

Each module is plain Python. Cython compiles it with the C types in the .pxd file beside it.
"""

from andor.kernel.heap import is_compiled

COMPILED: bool = is_compiled()
