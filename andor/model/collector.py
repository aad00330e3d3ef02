"""Python's cycle collector, which walks all objects again and again while many are being made."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEVER = 2**30


@contextmanager
def collection_paused() -> Iterator[None]:
    """Hold off the collector: it takes half the time on a large graph, and ignores time limits."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@contextmanager
def without_full_collections() -> Iterator[None]:
    """Keep the cycle collector to recent garbage: a walk over all objects ignores time limits."""
    young, middle, full = gc.get_threshold()
    gc.set_threshold(young, middle, _NEVER)
    try:
        yield
    finally:
        if full != _NEVER:  # else the call that set it, perhaps in another thread, puts it back
            gc.set_threshold(young, middle, full)
