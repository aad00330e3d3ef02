"""The minimal sets of goals, or of supplies, that solve the start."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from math import prod
from typing import Self

from andor.kernel.risk.tallies import up_to
from andor.model.attributes import Node
from andor.model.measures import MeasureLike
from andor.model.query import Goal, Weight
from andor.model.views.forms import AnyProblem
from andor.results.explanations import Sets
from andor.results.run import Run, question
from andor.risk.diagrams import Diagrams
from andor.risk.enumeration import count_by_size, count_sets, sets_by_probability
from andor.risk.events import Events, Probabilities, whole_or_error
from andor.support.errors import limit_error
from andor.support.limits import UNLIMITED, Budget
from andor.support.numbers import Number, check_whole

_CALL = "minimal_sets"


class MinimalSets:
    """An iterator over minimal sets, smallest first.

    Its methods speak of all the sets, however many have been read, and list none but those that
    they return. The call's limits hold afresh for each.
    """

    def __init__(
        self, events: Events | str, most: int, budget: Budget, new_budget: Callable[[], Budget]
    ) -> None:
        """``events`` is the name of a limit if that left the problem unread."""
        self._events, self._most, self._new_budget = events, most, new_budget
        self._sets = (
            failing(events)
            if isinstance(events, str)
            else smallest_first(events.diagrams, budget, most)
        )

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> frozenset[Node]:
        return next(self._sets)

    def __repr__(self) -> str:
        return "<MinimalSets, found as they are read>"

    def count(self) -> int:
        """Return the number of sets."""
        if self._most < UNLIMITED:
            return sum(self.by_size().values())
        with self._working() as (events, budget):
            return count_sets(events.diagrams.sets(self._most, budget), budget)

    def by_size(self) -> dict[int, int]:
        """Return the number of sets of each size that occurs, smallest first."""
        with self._working() as (events, budget):
            return count_by_size(events.diagrams.sets(self._most, budget), self._most, budget)

    def most_probable(self, k: int) -> list[tuple[frozenset[Node], Number]]:
        """Return the ``k`` likeliest sets, each with the product of its goals' probabilities."""
        k = min(check_whole(k, 0, "k"), UNLIMITED)
        with self._working() as (events, budget):
            chances = events.chances(budget)
            sets = events.diagrams.sets(self._most, budget)
            if sets.root > 1 and self._most < len(chances):
                sets = up_to(sets, self._most, budget)
            found = [
                (frozenset([events.goals[e] for e in each]), prod(sorted(chances[e] for e in each)))
                for each in islice(sets_by_probability(sets, chances, budget), k)
            ]
        return sorted(found, key=lambda pair: (-pair[1], len(pair[0])))

    @contextmanager
    def _working(self) -> Iterator[tuple[Events, Budget]]:
        if isinstance(self._events, str):
            raise limit_error(_CALL, self._events)
        budget = self._new_budget().reserve()
        with whole_or_error(_CALL), budget:
            yield self._events, budget


def smallest_first(
    diagrams: Diagrams, budget: Budget, most: int = UNLIMITED, patience: int = UNLIMITED
) -> Sets:
    """Yield the minimal sets. A limit raises LimitError, as does the end of its ``patience``."""
    element = diagrams.circuit.elements.__getitem__
    sets = diagrams.members(most, budget, patience)
    with whole_or_error(_CALL):
        while True:
            with budget:  # which must not last while the caller runs
                members = next(sets, None)
            if members is None:
                return
            yield frozenset(map(element, members))


def failing(reason: str) -> Sets:
    """Stand in for the sets of a problem that a limit left unread."""
    yield from ()
    raise limit_error(_CALL, reason)


def minimal_sets(
    graph: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    max_size: int | None = None,
    probabilities: Probabilities = None,
    without: Iterable[Node] = (),
    weight: Weight = "weight",
    measure: MeasureLike | None = None,
    time_limit: float | None = None,
    max_memory: int | None = None,
) -> MinimalSets:
    """Yield the minimal sets of goals that suffice to solve the start, smallest first, lazily.

    In a fault tree these are the minimal cut sets. A rule without parts counts as its problem.
    ``max_size`` leaves out the larger sets. If a limit ends the listing, reading on raises
    LimitError.

    >>> import andor
    >>> tree = andor.AndOrGraph(start="dark")
    >>> tree.add_or("dark", ["fuse", "both bulbs"])
    >>> tree.add_and("both bulbs", ["left", "right"])
    >>> for event in ["fuse", "left", "right"]:
    ...     tree.add_goal(event)
    >>> [sorted(events) for events in andor.minimal_sets(tree)]
    [['fuse'], ['left', 'right']]
    >>> andor.minimal_sets(tree).by_size()
    {1: 1, 2: 1}
    """
    most = UNLIMITED if max_size is None else min(check_whole(max_size, 0, "max_size"), UNLIMITED)
    run = Run(_CALL, graph, start, goal, question(weight, without, time_limit, max_memory), measure)
    new_budget = partial(Budget, time_limit, max_memory=max_memory)
    run.budget.reserve()
    with run:
        return MinimalSets(Events(graph, run.view, probabilities), most, run.budget, new_budget)
    return MinimalSets(run.limit_error().reason, most, run.budget, new_budget)
