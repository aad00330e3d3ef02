"""The steps of a run of LAO*. Only changes of mark are kept; bases are rebuilt when read."""

from collections.abc import Sequence
from functools import partial

from andor.expected.explored import Policies
from andor.kernel.and_or.marked_policy import MarkedPolicy
from andor.kernel.flags import AND
from andor.reduction.history import Expansions
from andor.results.bases import Base
from andor.results.trace import Trace


class Steps(Expansions):
    """Observes a run on behalf of ``trace=True`` and ``on_step``."""

    def __init__(self, policies: Policies, marked: MarkedPolicy, trace: Trace) -> None:
        super().__init__(marked.graph, trace)
        self._policies, self._marked = policies, marked
        self._changes = marked.watch()

    def select(self, tip: int) -> None:
        """Record that a tip is selected."""
        base = partial(self._base, len(self.trace), len(self._changes), self._marked.route(tip))
        self._policies.run.record_base(self.graph.index.ids.nodes[tip], False, base)

    def _base(self, now: int, changes: int, route: dict[int, int]) -> Base:
        """Return the policy that was marked after so many changes, turned to follow a route."""
        graph, marks = self.graph, dict(self._changes[:changes])

        def chosen(node: int) -> Sequence[int] | None:
            links = self.links_at(now, node)
            if not links or graph.state_of(node) & AND:
                return links
            if node in route:
                return [link for link in links if graph.index.child_of(link) == route[node]]
            return [link for link in links if link == marks.get(node)]

        return self._policies.base(chosen)
