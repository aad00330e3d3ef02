"""The steps of an AO* run. Only changes of choice are kept; bases are rebuilt when read."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from typing import Any

from andor.kernel.and_or.top_down import TopDown
from andor.kernel.flags import AND, GOAL, NO_LINK, NO_NODE
from andor.model.listings import Listing, below_in
from andor.reduction.descent import Descent, Parents
from andor.results.bases import Base
from andor.results.run import Run
from andor.results.trace import BaseStep
from andor.support.limits import Stop
from andor.support.walks import is_acyclic

MOST_RIVALS = 4
_MOST_DEPARTURES = 2 * MOST_RIVALS  # some lead into a cycle, and so to no rival
_SHORT_REVISION = 64  # nodes; one no longer than this is not worth putting off


class History:
    """Observes a run on behalf of ``trace=True`` and ``on_step``."""

    def __init__(self, run: Run, search: TopDown, settings: dict[str, Any]) -> None:
        self._run = run
        settings = {"selects_by": "f1", "delayed": True} | settings
        self.trace = run.begin_trace(self._explored, **settings)
        self._search = search
        self._choices: dict[int, tuple[list[int], list[int]]] = {}  # from which step, which link
        self._expanded_at: dict[int, int] = {}
        self._assumed: list[Any] = []  # at each step, the value of a tip without an h
        self._parents: Parents = {search.start: (NO_NODE, NO_LINK)}
        self._revalued: list[int] = []  # since the last step
        self._children: list[int] = []  # of what it expanded
        self._departures: list[tuple[int, int]] = []  # from the best base to its rivals
        search.observe(self)

    def choose_tips(self) -> Iterator[int]:
        """Yield the best base's next tip, and more for as long as no revision would alter it."""
        search, most = self._search, 1
        self._revalued += search.take_settled()
        if len(self._revalued) > _SHORT_REVISION and search.measure.in_doubles:
            # The estimate goes stale meanwhile, and a limit must find it fresh.
            budget = self._run.budget
            if budget.max_cost is None:
                most = max(min(len(self._revalued), budget.max_expansions - len(self.trace)), 1)
        self._departures = first = search.alternatives(_MOST_DEPARTURES)
        descent = Descent(search, self._parents, _MOST_DEPARTURES)
        for number, tip in enumerate(search.choose_tips(most)):
            if number == 0:
                is_line = most > 1 and descent.reach(tip)
            elif is_line and descent.keeps_choices(self._children) and descent.reach(tip):
                self._departures = list(dict.fromkeys(descent.departures() + first))
            else:
                return
            yield tip

    def select(self, tip: int) -> None:
        """Record that ``tip`` is selected, or with NO_NODE, that the best base is a solution."""
        search, now, solved = self._search, len(self.trace), tip == NO_NODE
        if solved:
            self._departures = search.alternatives(_MOST_DEPARTURES)
        for node in self._revalued + search.take_settled():
            steps, links = self._choices.setdefault(node, ([], []))
            if links[-1:] != [search.choice_of(node)]:
                steps.append(now)
                links.append(search.choice_of(node))
        self._assumed.append(search.assumed)
        name = search.index.ids.nodes[search.start if solved else tip]
        base, rivals = partial(self._base, now), partial(self._rivals, now, self._departures)
        try:
            self._run.record(BaseStep(self.trace, now, name, solved, base, rivals))
        except Stop:
            search.revise()  # which may have been put off
            raise

    def expanded(self, nodes: list[int]) -> None:
        """Record what the latest step expanded."""
        self._expanded_at.update(dict.fromkeys(nodes, len(self.trace) - 1))
        index = self._search.index
        self.trace[-1].expanded += [index.ids.nodes[node] for node in nodes]
        self._revalued, self._children = list(nodes), []
        for node in nodes:
            for link in index.links_of(node):
                child = index.child_of(link)
                self._parents[child] = None if child in self._parents else (node, link)
                self._children.append(child)

    def _explored(self) -> Listing:
        """List what was generated, with only those h that the run went by."""
        search, listing = self._search, self._search.explored()
        used = {search.index.ids.nodes[node] for node in search.estimates}
        for node in listing.keys() - used:
            listing[node][0].pop("h", None)
        return listing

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
