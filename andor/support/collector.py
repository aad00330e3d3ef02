"""Python's cycle collector, which walks all objects again and again while many are being made.

Its settings belong to the process, so the calls that hold it off are counted over all threads.
"""

import gc
from contextlib import ContextDecorator
from threading import RLock

_NEVER = 2**30
_LOCK = RLock()  # a signal handler or a finaliser may run a search too
_holders = [0, 0, 0]  # of each generation
_usual = [*gc.get_threshold()]


class _Hold(ContextDecorator):
    """Keeps the collector from a generation and the older ones."""

    def __init__(self, generation: int) -> None:
        self._generation = generation

    def __enter__(self) -> None:
        self._count(1)

    def __exit__(self, *_: object) -> None:
        self._count(-1)

    def _count(self, step: int) -> None:
        with _LOCK:
            if not (_holders[0] or _holders[2]):
                _usual[:] = gc.get_threshold()
            _holders[self._generation] += step
            young, middle, old = _usual
            gc.set_threshold(0 if _holders[0] else young, middle, _NEVER if _holders[2] else old)


collection_paused = _Hold(0)  # where no callback runs: collecting takes half the time
without_full_collections = _Hold(2)  # a walk over all objects ignores time limits
