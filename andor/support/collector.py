"""Python's cycle collector, which walks all objects again and again while many are being made.

Its settings belong to the process, so the calls that hold it off are counted over all threads.
"""

import gc
from contextlib import ContextDecorator
from threading import RLock

FULL = 2  # the oldest generation
_NEVER = 2**30
_LOCK = RLock()  # a signal handler or a finaliser may run a search too
_holders = [0, 0, 0]  # of each generation
_usual = gc.get_threshold()


def hold(generation: int, step: int) -> None:
    """Keep the collector from a generation and the older ones (1), or let it go again (-1)."""
    global _usual
    with _LOCK:
        if not (_holders[0] or _holders[FULL]):
            _usual = gc.get_threshold()
        _holders[generation] += step
        young, middle, old = _usual
        gc.set_threshold(0 if _holders[0] else young, middle, _NEVER if _holders[FULL] else old)


class _Hold(ContextDecorator):
    def __init__(self, generation: int) -> None:
        self._generation = generation

    def __enter__(self) -> None:
        hold(self._generation, 1)

    def __exit__(self, *_: object) -> None:
        hold(self._generation, -1)


collection_paused = _Hold(0)  # where no callback runs: collecting takes half the time
without_full_collections = _Hold(FULL)  # a walk over all objects ignores time limits
