"""The steps of a run of LAO*. Only changes of mark are kept; bases are rebuilt when read."""

from collections.abc import Iterable
from functools import partial
from typing import Self, cast

from andor.expected.explored import Policies
from andor.kernel.and_or.marked_policy import MarkedPolicy
from andor.kernel.flags import AND, BARRED, GOAL
from andor.results.bases import Base
from andor.results.result import Result
from andor.results.trace import BaseStep


class Steps:
    """Observes a run on behalf of ``trace=True`` and ``on_step``."""

    def __init__(self, policies: Policies) -> None:
        self._policies = policies
        self._names = policies.graph.index.ids.nodes
        self._trace = policies.run.begin_trace(policies.explored)
        self._changes: list[tuple[int, int]] = []
        self._expanded_at: dict[int, int] = {}

    def watching(self, marked: MarkedPolicy) -> Self:
        """Have a policy report its changes from now on."""
        self._marked, marked.changes = marked, self._changes
        return self

    def select(self, tip: int) -> None:
        """Record that a tip is selected."""
        now = len(self._trace)
        base = partial(self._base, now, len(self._changes), self._marked.route(tip))
        self._policies.run.record(BaseStep(self._trace, now, self._names[tip], False, base, list))

    def expanded(self, nodes: list[int]) -> None:
        """Record what the latest step expanded."""
        self._expanded_at.update(dict.fromkeys(nodes, len(self._trace) - 1))
        self._trace[-1].expanded += [self._names[node] for node in nodes]

    def end(self, result: Result) -> None:
        """Record that the solution is selected."""
        trace = self._trace
        self._policies.run.record(
            BaseStep(trace, len(trace), result.start, True, lambda: cast(Base, result.base), list)
        )

    def _base(self, now: int, changes: int, route: dict[int, int]) -> Base:
        """Return the policy that was marked after so many changes, turned to follow a route."""
        graph, marks = self._policies.graph, dict(self._changes[:changes])

        def chosen(node: int) -> Iterable[int] | None:
            state, links = graph.state_of(node), graph.index.links_of(node)
            if self._expanded_at.get(node, now) >= now:
                return () if state & (GOAL | BARRED) else None
            if node in route and not state & AND:
                return [link for link in links if graph.index.child_of(link) == route[node]]
            return links if state & AND else [link for link in links if link == marks.get(node)]

        return self._policies.base(chosen)
