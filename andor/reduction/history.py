"""The steps of an AO* run. Only changes of choice are kept; bases are rebuilt when read."""

from bisect import bisect_right
from functools import partial
from typing import Any

from andor.kernel.and_or.top_down import TopDown
from andor.kernel.flags import AND, GOAL, NO_LINK, NO_NODE
from andor.model.listings import Listing, below_in
from andor.results.bases import Base
from andor.results.run import Run
from andor.results.trace import BaseStep
from andor.support.walks import is_acyclic

MOST_RIVALS = 4


class History:
    """Observes a run on behalf of ``trace=True`` and ``on_step``."""

    def __init__(self, run: Run, search: TopDown, settings: dict[str, Any]) -> None:
        self._run = run
        self.trace = run.begin_trace(
            search.explored, selects_by="f1", **{"delayed": True} | settings
        )
        self._search = search
        self._choices: dict[int, tuple[list[int], list[int]]] = {}  # from which step, which link
        self._expanded_at: dict[int, int] = {}
        self._assumed: list[Any] = []  # at each step, the value of a tip without an h
        search.observe(self)

    def select(self, tip: int) -> None:
        """Record that ``tip`` is selected, or with NO_NODE, that the best base is a solution."""
        search, now, solved = self._search, len(self.trace), tip == NO_NODE
        for node in search.take_settled():
            steps, links = self._choices.setdefault(node, ([], []))
            if links[-1:] != [search.choice_of(node)]:
                steps.append(now)
                links.append(search.choice_of(node))
        self._assumed.append(search.assumed)
        name = search.index.ids.nodes[search.start if solved else tip]
        rivals = partial(self._rivals, now, search.alternatives(2 * MOST_RIVALS))
        self._run.record(BaseStep(self.trace, now, name, solved, partial(self._base, now), rivals))

    def expanded(self, nodes: list[int]) -> None:
        """Record what the latest step expanded."""
        self._expanded_at.update(dict.fromkeys(nodes, len(self.trace) - 1))
        self.trace[-1].expanded += [self._search.index.ids.nodes[node] for node in nodes]

    def _base(self, now: int, departure: tuple[int, int] = (NO_NODE, NO_LINK)) -> Any:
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
        if departure[0] != NO_NODE and not is_acyclic(start, below_in(listing)):
            return None
        base = Base(start, listing, tips, search.measure.public)
        base.value = base.estimate
        return base

    def _rivals(self, now: int, departures: list[tuple[int, int]]) -> list[Base]:
        bases = filter(None, (self._base(now, departure) for departure in departures))
        # A node labelled solved keeps its choice, however low an inconsistent h puts another.
        least = self.trace[now].f
        rivals = [base for base in bases if not base.value < least]
        return sorted(rivals, key=lambda base: base.value)[:MOST_RIVALS]
