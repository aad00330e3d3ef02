"""The theorems about GBF* and AO*."""

from collections.abc import Container
from functools import cached_property, partial
from typing import Any

from andor.model.attributes import Links, Node
from andor.model.listings import Listing
from andor.model.measures.custom import LOWEST
from andor.results.bases import Base
from andor.support.numbers import INF, number_text as text
from andor.support.wording import quote
from andor.verify.counterexamples import Flaw
from andor.verify.evidence import Breaches, Evidence, Theorem, require
from andor.verify.solutions import read_base
from andor.verify.tolerance import differ
from andor.verify.walks import reached


def _require_best_first(run: Evidence) -> None:
    require(run.selects_by == "f1", "the search is neither GBF* nor AO*")


def solution_bases(run: Evidence) -> Breaches:
    """Each chosen base is a solution base of the graph explored so far, and holds the tip."""
    _require_best_first(run)
    expanded: set[Node] = set()
    for step in run.steps():
        try:
            listing, tips = read_base(run.view, step.base.listing)
        except Flaw as flaw:
            yield step, flaw.node, f"its base is no solution base: {flaw.message}"
            return
        for node, (_, links) in listing.items():
            if links and node not in expanded:
                yield step, node, f"its base goes through {quote(node)}, which is not yet expanded"
        for tip in tips:
            if tip in expanded:
                yield step, tip, f"its base ends at {quote(tip)}, which is already expanded"
        if step.solved and tips:
            yield step, tips[0], f"it is taken for a solution, with the open tip {quote(tips[0])}"
        # Among negative costs, a tip that a cycle keeps out of the best base may matter too.
        if not step.solved and step.node not in tips and not run.space.negative:
            yield step, step.node, f"{quote(step.node)} is no tip of its base"
        if "f1" not in run.settings:
            yield from _misestimated(run, step, listing, tips)
        expanded.update(step.expanded)
    if run.result.solved and run.result.reason is None and not (run.trace and run.trace[-1].solved):
        yield None, run.start, "the trace does not end by selecting a solution"


def _misestimated(run: Evidence, step: Any, listing: Listing, tips: list[Node]) -> Breaches:
    estimates = {}
    for tip in tips:
        number, assumed = run.space.number.get(tip), step.base.estimates.get(tip, 0)
        h = run.view.estimate(tip, listing[tip][0], None) if number is None else run.space.h[number]
        # A search may distrust h, and assume the worst.
        estimates[tip] = assumed if h is None or assumed in (-INF, LOWEST) else h
    if LOWEST not in estimates.values():
        values = run.space.costing.values(listing, run.start, run.budget, estimates)
        if differ(value := values[run.start], step.f, run.space.dust):
            yield step, step.node, f"its base gets f1 = {text(step.f)}, not {text(value)}"


def c_star_bounded_base(run: Evidence) -> Breaches:
    """Where f1 is optimistic, each chosen base has f1 <= C*."""
    _require_best_first(run)
    custom, f1 = "f1" in run.settings, run.f1
    require("inflate" not in run.settings, "h is inflated")
    require(f1 or not custom, "f1 is your own; pass it as f1= to see if it is optimistic")
    if not custom:
        run.require_admissible()
    require(run.c_star is not INF, "there is no solution")
    best = run.costs.solution(0)
    expanded: set[Node] = set()
    for step in run.steps():
        if custom and f1 is not None:
            # All that the proof needs is that f1 is optimistic about a cheapest solution's base.
            value = f1(_ReachedBase(run, best, expanded))
            comparable = isinstance(value, tuple) == isinstance(run.c_star, tuple)
            require(comparable and not run.above(value, run.c_star), "f1 is not optimistic")
        early = step.solved and (run.result.reason or not run.delayed)
        if not early and run.above(step.f, run.c_star):
            yield step, step.node, f"its base has f1 = {text(step.f)} > C* = {text(run.c_star)}"
        expanded.update(step.expanded)


class _ReachedBase(Base):
    """The base of a solution that a run has reached, valued by the rules of this package."""

    def __init__(self, run: Evidence, solution: Listing, expanded: Container[Node]) -> None:
        def below(node: Node) -> Links:
            return solution[node][1] if node in expanded else {}

        space, nodes = run.space, list(reached([run.start], below, run.budget))
        tips = [node for node in nodes if solution[node][1] and not below(node)]
        estimates = {tip: space.filled([space.h[space.number[tip]]])[0] for tip in tips}
        listing = {node: (solution[node][0], below(node)) for node in nodes}
        super().__init__(nodes[0], listing, estimates, space.costing.public)
        self._costing = space.costing
        self._valued = partial(space.costing.values, listing, nodes[0], run.budget)

    @cached_property
    def values(self) -> dict[Node, Any]:
        return self._valued(self.estimates)

    @cached_property
    def cost(self) -> Any:
        as_goal, numeric = self._costing.value, self._costing.numeric
        tips = {tip: 0 if numeric else as_goal(self.listing[tip][0], []) for tip in self.tips}
        return self._valued(tips)[self.start]


BASE_THEOREMS: dict[str, Theorem] = {
    "solution bases": solution_bases,
    "C*-bounded base": c_star_bounded_base,
}
