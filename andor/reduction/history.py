"""The steps of an AO* run. Only changes of choice are kept; bases are rebuilt when read."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from andor.kernel.and_or.departures import Departures
from andor.kernel.and_or.top_down import TopDown
from andor.kernel.flags import AND, BARRED, GOAL, NO_LINK, NO_NODE
from andor.model.listings import Listing, below_in
from andor.reduction.descent import Descent, Parents
from andor.results.bases import Base
from andor.results.run import Run
from andor.results.trace import Trace
from andor.support.limits import Stop
from andor.support.walks import is_acyclic

MOST_RIVALS = 4
_MOST_DEPARTURES = 2 * MOST_RIVALS  # some lead into a cycle, and so to no rival
_SHORT_REVISION = 64  # nodes; one no longer than this is not worth putting off


class Expansions:
    """Notes at which step each node of an explored graph got its links."""

    def __init__(self, graph: TopDown, trace: Trace) -> None:
        self.graph, self.trace = graph, trace
        self._expanded_at: dict[int, int] = {}

    def expanded(self, nodes: list[int]) -> None:
        """Record what the latest step expanded."""
        self._expanded_at.update(dict.fromkeys(nodes, len(self.trace) - 1))
        self.trace[-1].expanded += [self.graph.index.ids.nodes[node] for node in nodes]

    def links_at(self, now: int, node: int) -> Sequence[int] | None:
        """Return the links that a node had at a step, or None if it was an open tip."""
        if self._expanded_at.get(node, now) < now:
            return self.graph.index.links_of(node)
        return () if self.graph.state_of(node) & (GOAL | BARRED) else None


class History(Expansions):
    """Observes a run on behalf of ``trace=True`` and ``on_step``."""

    def __init__(self, run: Run, graph: TopDown, settings: dict[str, Any]) -> None:
        settings = {"selects_by": "f1", "delayed": True} | settings
        super().__init__(graph, run.begin_trace(self._explored, **settings))
        self._run = run
        self._choices: dict[int, tuple[list[int], list[int]]] = {}  # from which step, which link
        self._assumed: list[Any] = []  # at each step, the value of a tip without an h
        self._parents: Parents = {graph.start: (NO_NODE, NO_LINK)}
        self._revalued: list[int] = []  # since the last step
        self._children: list[int] = []  # of what it expanded
        self._departures: list[tuple[int, int]] = []  # from the best base to its rivals
        graph.observe(self)

    def choose_tips(self) -> Iterator[int]:
        """Yield the best base's next tip, and more for as long as no revision would alter it."""
        graph, most = self.graph, 1
        self._revalued += graph.take_settled()
        if len(self._revalued) > _SHORT_REVISION and graph.measure.in_doubles:
            # The estimate goes stale meanwhile, and a limit must find it fresh.
            budget = self._run.budget
            if budget.max_cost is None:
                most = max(min(len(self._revalued), budget.max_expansions - len(self.trace)), 1)
        self._departures = first = Departures(graph).cheapest(_MOST_DEPARTURES)
        descent = Descent(graph, self._parents, _MOST_DEPARTURES)
        for number, tip in enumerate(graph.choose_tips(most)):
            if number == 0:
                is_line = most > 1 and descent.reach(tip)
            elif is_line and descent.keeps_choices(self._children) and descent.reach(tip):
                self._departures = list(dict.fromkeys(descent.departures() + first))
            else:
                return
            yield tip

    def select(self, tip: int) -> None:
        """Record that ``tip`` is selected, or with NO_NODE, that the best base is a solution."""
        graph, now, solved = self.graph, len(self.trace), tip == NO_NODE
        if solved:
            self._departures = Departures(graph).cheapest(_MOST_DEPARTURES)
        for node in self._revalued + graph.take_settled():
            steps, links = self._choices.setdefault(node, ([], []))
            if links[-1:] != [graph.choice_of(node)]:
                steps.append(now)
                links.append(graph.choice_of(node))
        self._assumed.append(graph.assumed)
        name = graph.index.ids.nodes[graph.start if solved else tip]
        base, rivals = partial(self._base, now), partial(self._rivals, now, self._departures)
        try:
            self._run.record_base(name, solved, base, rivals)
        except Stop:
            graph.revise()  # which may have been put off
            raise

    def expanded(self, nodes: list[int]) -> None:
        super().expanded(nodes)
        index = self.graph.index
        self._revalued, self._children = list(nodes), []
        for node in nodes:
            for link in index.links_of(node):
                child = index.child_of(link)
                self._parents[child] = None if child in self._parents else (node, link)
                self._children.append(child)

    def _explored(self) -> Listing:
        """List what was generated, with only those h that the run went by."""
        graph, listing = self.graph, self.graph.explored()
        used = {graph.index.ids.nodes[node] for node in graph.estimates}
        for node in listing.keys() - used:
            listing[node][0].pop("h", None)
        return listing

    def _base(self, now: int, departure: tuple[int, int] = (NO_NODE, NO_LINK)) -> Any:
        """Rebuild the best base of a step, or the one that departs from it by one link.

        The departure may lead back above itself, and then there is no such base.
        """
        graph = self.graph

        def chosen(node: int) -> Sequence[int] | None:
            links = self.links_at(now, node)
            if not links or graph.state_of(node) & AND:
                return links
            steps, choices = self._choices[node]
            return [departure[1] if node == departure[0] else choices[bisect_right(steps, now) - 1]]

        base = graph.view.base(chosen, lambda tip: graph.estimates.get(tip, self._assumed[now]))
        if departure[0] != NO_NODE and not is_acyclic(base.start, below_in(base.listing)):
            return None
        base.value = base.estimate
        return base

    def _rivals(self, now: int, departures: list[tuple[int, int]]) -> list[Base]:
        bases = filter(None, (self._base(now, departure) for departure in departures))
        # A node labelled solved keeps its choice, however low an inconsistent h puts another.
        least = self.trace[now].f
        rivals = [base for base in bases if not base.value < least]
        return sorted(rivals, key=lambda base: base.value)[:MOST_RIVALS]
