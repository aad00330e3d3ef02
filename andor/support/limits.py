"""The limits of one run, and the statistics that every search keeps."""

from collections.abc import Callable
from time import perf_counter
from typing import Any, Self

import attrs

from andor.support.numbers import INF, Number, check_at_least, check_whole, to_float

_LOOK_INTERVAL = 0.05  # seconds between looks at memory and between progress reports
UNLIMITED = 2**62


@attrs.define
class Stats:
    """What a run did.

    ``expanded`` counts expansions, which goals and rule nodes never have. ``generated`` counts the
    start and each successor that was not dropped as a repeat. ``reopened`` counts moves from
    CLOSED back to OPEN.
    """

    expanded: int = 0
    generated: int = 0
    reopened: int = 0
    seconds: float = attrs.field(default=0.0, eq=False)


class Stop(Exception):
    """A limit ends the run. The search that set the limit catches this and reports ``reason``."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Budget:
    """Watches the clock and the memory of one run, and reports its progress.

    Loops call :meth:`check` often. It is plain Python on purpose: running it is what lets the
    interpreter deliver Ctrl-C to a compiled loop and switch threads.
    """

    # Class-level defaults keep a run without limits cheap to set up.
    deadline = INF
    max_expansions = UNLIMITED
    max_cost: Any = None
    max_memory: Number | None = None
    progress: bool | Callable[[Stats], object] = False
    expanded = 0
    generated = 0
    _memory: Any = None
    _display: Any = None

    def __init__(
        self,
        time_limit: float | None = None,
        max_expansions: int | None = None,
        max_cost: Any = None,
        max_memory: int | None = None,
        progress: bool | Callable[[Stats], object] = False,
    ) -> None:
        self.started = now = perf_counter()
        self._next_look = now + _LOOK_INTERVAL
        if time_limit is not None:
            self.deadline = now + to_float(check_at_least(time_limit, 0, "time_limit"))
        if max_expansions is not None and max_expansions != INF:
            self.max_expansions = min(check_whole(max_expansions, 0, "max_expansions"), UNLIMITED)
        if max_cost is not None:
            self.max_cost = max_cost
        if max_memory is not None:
            self.max_memory = check_at_least(max_memory, 0, "max_memory")
        if progress:
            self.progress = progress

    def seconds(self) -> float:
        """Return the time that the run has taken."""
        return perf_counter() - self.started

    def remaining(self) -> float:
        """Return the time that the run has left."""
        return max(self.deadline - perf_counter(), 0.0)

    def stats(self, reopened: int = 0) -> Stats:
        """Return the run's statistics so far."""
        return Stats(self.expanded, self.generated, reopened, perf_counter() - self.started)

    def count_expansion(self) -> None:
        """Count an expansion that is about to be made, or raise :class:`Stop` in its place."""
        if self.expanded >= self.max_expansions:
            raise Stop("max_expansions")
        self.check()
        self.expanded += 1

    def check(self) -> None:
        """Raise :class:`Stop` if time or memory has run out."""
        now = perf_counter()
        if now >= self.deadline:
            raise Stop("time_limit")
        if now >= self._next_look:
            self._next_look = now + _LOOK_INTERVAL
            self._look()

    def _look(self) -> None:
        if self._memory is None:
            from andor.support.memory import MemoryWatch

            self._memory = MemoryWatch(self.max_memory)
        if self._memory.exhausted():
            raise Stop("max_memory")
        if callable(self.progress):
            if self.progress(self.stats()):
                raise Stop("progress")
        elif self.progress:
            self._show(f"{self.expanded:,} expanded, {self.seconds():.1f} s")

    def _show(self, text: str) -> None:
        if self._display is None:
            from rich.console import Console

            self._display = Console(stderr=True).status(text)
            self._display.start()
        self._display.update(text)

    def lift(self) -> None:
        """Remove the limits, once the search is over and its result is being built."""
        self.deadline, self.progress, self._next_look = INF, False, INF

    def hide_progress(self) -> None:
        """Clear the progress line. Leaving a ``with`` block does so too."""
        if self._display is not None:
            self._display.stop()
            self._display = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.hide_progress()
