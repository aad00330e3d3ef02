"""A line of progress on a terminal."""

import sys

from andor.support.limits import Stats
from andor.support.numbers import number_text

_QUIET_SECONDS = 0.25  # a quicker run shows none


class ProgressLine:
    """A search's ``progress``, which rewrites one line of the error stream."""

    _width = 0  # of the line that is showing

    def __call__(self, stats: Stats) -> bool:
        if stats.seconds > _QUIET_SECONDS:
            best = "" if stats.best_cost is None else f", best cost {number_text(stats.best_cost)}"
            self.show(f"{stats.expanded:,} expanded, {stats.seconds:.1f} s{best}")
        return False

    def show(self, text: str) -> None:
        """Replace the line; with no text, clear it."""
        if (text or self._width) and sys.stderr.isatty():
            print(f"\r{text.ljust(self._width)}\r", end="", file=sys.stderr, flush=True)
            self._width = len(text)
