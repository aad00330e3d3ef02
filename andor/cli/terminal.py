"""Output, exit statuses, progress and Ctrl-C."""

import signal
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Self

from andor.support.limits import Stats
from andor.support.wording import printable

YES, NO, BAD_INPUT, STOPPED, CRASHED = range(5)
CLOSED_PIPE = 141  # as a shell reports SIGPIPE
STATUSES = {"solved": YES, "unsolvable": NO, "stopped": STOPPED}
_QUIET_SECONDS = 0.25  # a quicker run shows no progress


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


class Watch:
    """A search's ``progress``. It reports on a terminal, and ends the search after Ctrl-C.

    A second Ctrl-C interrupts at once.
    """

    interrupted = False
    _width = 0  # of the line that is showing
    _old_handler: Any = None

    def __call__(self, stats: Stats) -> bool:
        if stats.seconds > _QUIET_SECONDS:
            self.show(f"{stats.expanded:,} expanded, {stats.seconds:.1f} s")
        return self.interrupted

    def show(self, text: str) -> None:
        """Replace the line of progress."""
        if sys.stderr.isatty() and (text or self._width):
            print(f"\r{text.ljust(self._width)}\r", end="", file=sys.stderr, flush=True)
            self._width = len(text)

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
