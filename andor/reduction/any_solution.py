"""A run of a search for any solution: its trace, its open tips, and its result."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from andor.kernel.graph.index_view import Applied
from andor.kernel.pacer import Pacer
from andor.kernel.proofs.generated import Generated
from andor.kernel.proofs.proof import Proof, Strategy, Trail
from andor.model.exploration import explored_listing
from andor.model.graphs import graph_of
from andor.model.listings import Listing
from andor.model.measures.built_in import UNSTATED
from andor.model.views.view import View
from andor.reduction.bottom_up import best_base
from andor.reduction.solve import solve
from andor.results.bases import Base
from andor.results.result import Findings, Result
from andor.results.run import Found, Grounds, Run
from andor.support.errors import ProblemError
from andor.support.lazy import given
from andor.support.limits import Stop
from andor.support.numbers import INF
from andor.support.wording import quote


class _Seen(Applied):
    """What a search has generated, for its trace and its result to read at leisure."""

    def __init__(self, source: View, graph: Generated) -> None:
        super().__init__(source.unlimited(), graph.index)
        self._graph, self.listed = graph, False

    def explored(self, search: Proof | None = None) -> Listing:
        """List it all. What a lazy search has passed over is read from the problem again."""
        pairs = zip(self.nodes(), self._graph.estimates or (), strict=False)
        estimates = {node: h for node, h in pairs if h is not None}
        if search is not None and search.is_lazy:
            return explored_listing(self.source, [self.start], search.expanded_nodes(), estimates)
        return explored_listing(self, [self.start], None, estimates)

    def path_base(self, search: Proof, trail: Trail, settled: int) -> Base:
        """Return a path as a base, with the proofs among the first so many ``settled`` nodes."""
        index, path = self.index, []
        while trail is not None:
            path.append(trail[0])
            trail = trail[1]
        height = {node: at for at, node in enumerate(path)}

        def chosen(node: int) -> Sequence[int] | None:
            links, at = index.links_of(node), height.get(node)
            if at and index.node_attributes(node)["kind"] == "and":  # but make no cycle
                return [link for link in links if height.get(index.child_of(link), -1) < at]
            below = search.proof_of(node, settled) if at is None else path[at - 1 : at] or None
            if below is None or len(below) == len(links):
                return None if below is None else links
            return [link for link in links if index.child_of(link) in below]

        view = self if self.measure.is_recursive else self.under(UNSTATED, self.budget)
        base = view.base(chosen, lambda _: view.measure.unknown)
        base.value = base.estimate
        return base


def _record(run: Run, seen: _Seen, search: Proof, trail: Trail) -> list[Any]:
    """Record that the end of a path is to be expanded or, without one, that the start is solved."""
    node = seen.start if trail is None else seen.index.ids.nodes[trail[0]]
    base = partial(seen.path_base, search, trail, search.settled)
    return run.record_base(node, trail is None, base)


def _solution(seen: _Seen, search: Proof) -> Found:
    nodes = search.proof_nodes()
    strategy = Strategy(seen, Pacer(seen.budget, False))
    strategy.follow(search, nodes)
    found = best_base(strategy)
    if not seen.measure.is_recursive:
        found.cost = found.value = seen.measure.cost(found.listing(), seen.start)
    return found


def any_solution(run: Run, loop: type[Proof]) -> Result:
    """Prove or disprove the start, and then add up what the proof costs."""
    view, found = run.view, None
    graph = Generated(view)
    seen = _Seen(view, graph)
    observer = partial(_record, run, seen) if run.is_observed else None
    if run.is_observed:
        run.begin_trace(seen.explored)
    search = loop(graph, False, observer)
    with run:
        if search.run():
            solution = _solution(seen, search)
            run.budget.check_cost(solution.cost)
            found = solution
            _record(run, seen, search, None)
        elif search.halted is None and graph.index.has_tips:
            if (search := loop(graph, True, observer)).run():
                raise Stop("unexpanded")
        if search.halted is not None:
            raise Stop(search.halted)
        if found is None and view.measure.may_loop and search.on_cycle >= 0:
            raise ProblemError(
                f"node {quote(graph.index.ids.nodes[search.on_cycle])} is on a cycle, and under "
                f"expected cost a policy may loop, which {run.algorithm} never tries; use lao_star"
            )
    graph.report()
    findings = Findings()
    if run.reason == "max_cost" or (run.reason and (found or view.measure.may_loop)):
        # What it generated may hold a cheaper solution, or a policy that loops.
        held, seconds = graph_of(seen.explored()), run.overtime.remaining()
        with suppress(ProblemError):  # a cycle that gains, so that none is the best
            if best := solve(held, view.start, measure=view.measure.public, time_limit=seconds):
                findings = best.findings
                found = Found(best.cost, given(findings.solution() or {}), best.cost)
    findings.explored, findings.dead_ends = partial(seen.explored, search), search.dead_ends
    return run.result(found, -INF, Grounds(estimates=graph.estimates or ()), findings)
