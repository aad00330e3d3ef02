"""Output, exit statuses, progress and Ctrl-C."""

import signal
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Self

from andor.support.limits import Stats
from andor.support.progress import ProgressLine
from andor.support.wording import printable

YES, NO, BAD_INPUT, STOPPED, CRASHED = range(5)
CLOSED_PIPE = 141  # as a shell reports SIGPIPE
STATUSES = {"solved": YES, "unsolvable": NO, "stopped": STOPPED}


def worst(statuses: Iterable[int]) -> int:
    """Sum up several exit statuses: one proved "no" outweighs any that are open."""
    return min(statuses, key=(NO, STOPPED, YES).index, default=YES)


def say(text: object) -> None:
    """Print a part of the answer."""
    print(text, flush=True)


def complain(message: object) -> None:
    """Print one line on the error stream."""
    with suppress(OSError):  # a full or closed stream must not change the exit status
        print(f"andor: {printable(message)}", file=sys.stderr)


class Watch(ProgressLine):
    """A search's ``progress``. It reports on a terminal, and ends the search after Ctrl-C.

    A second Ctrl-C interrupts at once.
    """

    interrupted = False
    _old_handler: Any = None

    def __call__(self, stats: Stats) -> bool:
        super().__call__(stats)
        return self.interrupted

    def _interrupt(self, *_: object) -> None:
        if self.interrupted:
            raise KeyboardInterrupt
        self.interrupted = True

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            self._old_handler = signal.signal(signal.SIGINT, self._interrupt)
        return self

    def __exit__(self, *_: object) -> None:
        self.show("")
        if self._old_handler is not None:
            signal.signal(signal.SIGINT, self._old_handler)
