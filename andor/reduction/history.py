"""The steps of an AO* run. Only changes of choice are kept; bases are rebuilt when read."""

from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from typing import Any

from andor.kernel.flags import AND, GOAL
from andor.kernel.top_down import TopDown
from andor.model.graphs import Listing
from andor.model.measures import children_first
from andor.results.bases import Base
from andor.results.trace import BaseStep, Step, Trace
from andor.support.limits import Stop

MOST_RIVALS = 4


class History:
    """Observes a run on behalf of ``trace=True``, ``on_step`` and ``f2``."""

    def __init__(
        self,
        search: TopDown,
        algorithm: str,
        settings: dict[str, Any],
        on_step: Callable[[Step], object] | None,
    ) -> None:
        self.trace = Trace(algorithm, settings)
        self._search = search
        self._on_step = on_step
        self._latest: dict[int, int] = {}
        self._choices: dict[int, tuple[list[int], list[int]]] = {}  # from which step, which link
        self._expanded_at: dict[int, int] = {}
        self._assumed: list[Any] = []  # at each step, the value of a tip without an h
        search.revised = []

    def current_base(self) -> Base:
        """Return the best base as it stands."""
        self._note_choices()
        return self._base(len(self.trace))  # type: ignore[no-any-return]

    def _note_choices(self) -> None:
        now = len(self.trace)
        for node, link in self._search.changed_choices(self._latest):
            steps, links = self._choices.setdefault(node, ([], []))
            steps.append(now)
            links.append(link)
        self._assumed[now:] = [self._search.assumed]

    def step(self, tip: int) -> None:
        """Record that ``tip`` is selected, or with -1, that the best base is a solution."""
        search, now = self._search, len(self.trace)
        self._note_choices()
        step = BaseStep(
            self.trace,
            now,
            search.index.ids.nodes[search.start if tip < 0 else tip],
            tip < 0,
            partial(self._base, now),
            partial(self._rivals, now, search.alternatives(2 * MOST_RIVALS)),
        )
        self.trace.steps.append(step)
        if self._on_step is not None and self._on_step(step) and tip >= 0:
            raise Stop("on_step")

    def expanded(self, nodes: list[int]) -> None:
        """Record what the latest step expanded."""
        self._expanded_at.update(dict.fromkeys(nodes, len(self.trace) - 1))
        self.trace[-1].expanded += [self._search.index.ids.nodes[node] for node in nodes]

    def _base(self, now: int, departure: tuple[int, int] = (-1, -1)) -> Any:
        """Rebuild the best base of a step, or the one that departs from it by one link.

        The departure may lead back above itself, and then there is no such base.
        """
        search, index = self._search, self._search.index
        names = index.ids.nodes
        listing: Listing = {}
        tips = {}
        stack = [search.start]
        while stack:
            node = stack.pop()
            if names[node] in listing:
                continue
            state = search.state_of(node)
            links: Any = ()
            if self._expanded_at.get(node, now) < now:
                links = index.links_of(node)
                if not state & AND:
                    steps, chosen = self._choices[node]
                    departs = node == departure[0]
                    links = [departure[1] if departs else chosen[bisect_right(steps, now) - 1]]
            elif not state & GOAL:
                tips[names[node]] = search.estimates.get(node, self._assumed[now])
            below = {names[index.child_of(link)]: index.link_attributes(link) for link in links}
            listing[names[node]] = (search.attributes(node, state), below)
            stack.extend([index.child_of(link) for link in reversed(links)])
        start = names[search.start]
        if departure[0] >= 0 and not is_acyclic(listing, start):
            return None
        base = Base(start, listing, tips, search.measure)
        base.value = base.estimate
        return base

    def _rivals(self, now: int, departures: list[tuple[int, int]]) -> list[Base]:
        bases = filter(None, (self._base(now, departure) for departure in departures))
        # A node labelled solved keeps its choice, however low an inconsistent h puts another.
        least = self.trace[now].f
        rivals = [base for base in bases if not base.value < least]
        return sorted(rivals, key=lambda base: base.value)[:MOST_RIVALS]


def is_acyclic(listing: Listing, start: Any) -> bool:
    """Say whether the part of a listing below ``start`` has no cycle."""
    done: set[Any] = set()
    for node in children_first(listing, start):
        if not done.issuperset(listing[node][1]):
            return False
        done.add(node)
    return True
