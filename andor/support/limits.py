"""The limits of one run, and the statistics that every search keeps."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from time import perf_counter
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar

import attrs

from andor.support.collector import FULL, hold
from andor.support.numbers import INF, Number, check_at_least, check_whole, dearer, to_float

if TYPE_CHECKING:
    from andor.support.memory import MemoryWatch

_LOOK_INTERVAL = 0.05  # seconds between looks at memory and between progress reports
_BATCH = 256
GRACE_SECONDS = 0.05  # past a time limit, for handing back a result
UNLIMITED = 2**62

T = TypeVar("T")
Check: TypeAlias = Callable[[], object]


@attrs.define
class Stats:
    """What a run did.

    ``expanded`` counts expansions, which goals and rule nodes never have. ``generated`` counts the
    start and each successor that was not dropped as a repeat. ``reopened`` counts moves from
    CLOSED back to OPEN. ``best_cost`` is for progress reports, from a search that has one so far.
    """

    expanded: int = 0
    generated: int = 0
    reopened: int = 0
    seconds: float = attrs.field(default=0.0, eq=False)
    best_cost: Any = attrs.field(default=None, eq=False, repr=False)


class Stop(Exception):
    """A limit ends the run, which catches this and reports ``reason``."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Budget:
    """The limits of one run. It watches the clock and the memory, and reports progress.

    Loops call :meth:`check` often. It is plain Python on purpose: running it is what lets the
    interpreter deliver Ctrl-C to a compiled loop and switch threads.
    """

    def __init__(
        self,
        time_limit: float | None = None,
        max_expansions: int | None = None,
        max_cost: Any = None,
        max_memory: Number | None = None,
        progress: Callable[[Stats], object] | None = None,
        max_nodes: int = UNLIMITED,
    ) -> None:
        self.started = now = perf_counter()
        self._next_look = now + _LOOK_INTERVAL
        self.deadline, self.max_expansions = INF, UNLIMITED
        if time_limit is not None:
            self.deadline = now + to_float(check_at_least(time_limit, 0, "time_limit"))
        if max_expansions is not None and max_expansions != INF:
            self.max_expansions = min(check_whole(max_expansions, 0, "max_expansions"), UNLIMITED)
        if max_memory is not None:
            max_memory = check_at_least(max_memory, 0, "max_memory")
        self.max_cost, self.max_memory, self.max_nodes = max_cost, max_memory, max_nodes
        self._progress = progress
        self.expanded = self.generated = self.reopened = 0
        self.best_cost: Any = None
        self._memory: MemoryWatch | None = None  # from the first look on
        self._depth = 0  # of `with` blocks
        self._holds_collector = False

    def __enter__(self) -> None:
        """Hold off full collections, which ignore the clock: under a deadline, or in a long run."""
        self._depth += 1
        if self.deadline < INF or self._memory is not None:
            self._hold_collector()

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if self._holds_collector and not self._depth:
            self._holds_collector = False
            hold(FULL, -1)

    def _hold_collector(self) -> None:
        if self._depth and not self._holds_collector:
            hold(FULL, 1)
            self._holds_collector = True

    def remaining(self) -> float:
        """Return the time that the run has left."""
        return max(self.deadline - perf_counter(), 0.0)

    def stats(self) -> Stats:
        """Return the run's statistics so far."""
        return Stats(self.expanded, self.generated, self.reopened, perf_counter() - self.started)

    def allow_expansion(self) -> None:
        """Raise :class:`Stop` if no more nodes may be expanded."""
        if self.expanded >= self.max_expansions:
            raise Stop("max_expansions")
        self.check()

    def count_expansion(self) -> None:
        """Count an expansion that is about to be made, or raise :class:`Stop` in its place."""
        self.allow_expansion()
        self.expanded += 1

    def affords(self, cost: Any) -> bool:
        """Say whether a cost is within ``max_cost``, rounding aside."""
        return self.max_cost is None or not dearer(cost, self.max_cost)

    def check_cost(self, bound: Any) -> None:
        """Raise :class:`Stop` if a lower bound on the solutions is past ``max_cost``."""
        if self.max_cost is not None and not self.affords(bound):
            raise Stop("max_cost")

    def check(self) -> None:
        """Raise :class:`Stop` if time or memory has run out."""
        now = perf_counter()
        if now >= self.deadline:
            raise Stop("time_limit")
        if now >= self._next_look:
            self._next_look = now + _LOOK_INTERVAL
            self._look()

    def paced(self, things: Iterable[T]) -> Iterator[T]:
        """Iterate, and check the limits now and then."""
        rest = iter(things)

        def batch() -> list[T]:
            self.check()
            return list(islice(rest, _BATCH))

        return chain.from_iterable(iter(batch, []))

    def _look(self) -> None:
        self._hold_collector()
        if self._memory is None:
            from andor.support.memory import MemoryWatch

            self._memory = MemoryWatch(self.max_memory)
        if self._memory.exhausted():
            raise Stop("max_memory")
        if self._progress is not None:
            if self._progress(attrs.evolve(self.stats(), best_cost=self.best_cost)):
                raise Stop("progress")

    def reserve(self, seconds: float | None = None) -> Self:
        """End early enough to free what was built; by default, by a fifth of the time."""
        if self.deadline < INF:
            seconds = self.remaining() / 5 if seconds is None else seconds
            self.deadline -= max(seconds - GRACE_SECONDS, 0)
        return self

    def lift(self) -> None:
        """Remove the limits, once the search is over and its result is being built."""
        self.deadline = self._next_look = INF
