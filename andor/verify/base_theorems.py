"""The theorems about GBF* and AO*."""

from collections.abc import Callable, Container
from typing import Any

from andor.model.attributes import Node
from andor.model.graphs import Listing
from andor.model.measures import LOWEST
from andor.results.bases import Base
from andor.support.numbers import INF, number_text as text
from andor.support.wording import quote
from andor.verify.evidence import Breaches, Evidence, require
from andor.verify.prices import price
from andor.verify.solutions import Flaw, read_base
from andor.verify.space import differ

_BEST_FIRST = ("ao_star", "gbf_star")


def is_ao_star(run: Evidence) -> bool:
    """Say whether a run is AO*, by whatever name."""
    by_estimate = run.trace.algorithm in _BEST_FIRST and "f1" not in run.settings
    return by_estimate and bool(run.settings.get("delayed", True))


def solution_bases(run: Evidence) -> Breaches:
    """Each chosen base is a solution base of the graph explored so far, and holds the tip."""
    require(run.trace.algorithm in _BEST_FIRST, "the search is neither GBF* nor AO*")
    expanded: set[Node] = set()
    for step in run.steps():
        base = step.base
        try:
            listing, tips = read_base(run.view, base.listing)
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
        if not step.solved and step.node not in tips:
            yield step, step.node, f"{quote(step.node)} is no tip of its base"
        if "f1" not in run.settings:
            yield from _misestimated(run, step, listing, tips)
        expanded.update(step.expanded)
    if run.result.solved and not (run.trace and run.trace[-1].solved):
        yield None, run.view.start, "the trace does not end by selecting a solution"


def _misestimated(run: Evidence, step: Any, listing: Listing, tips: list[Node]) -> Breaches:
    estimates = {}
    for tip in tips:
        number, assumed = run.space.number.get(tip), step.base.estimates.get(tip, 0)
        h = run.view.estimate(tip, listing[tip][0], None) if number is None else run.space.h[number]
        # A search may distrust h, and assume the worst.
        estimates[tip] = assumed if h is None or assumed in (-INF, LOWEST) else h
    if LOWEST not in estimates.values():
        value = price(listing, run.view.start, run.view.measure, run.budget, estimates)
        if differ(value, step.f, run.space.dust):
            yield step, step.node, f"its base gets f1 = {text(step.f)}, not {text(value)}"


def c_star_bounded_base(run: Evidence, f1: Callable[[Base], Any] | None) -> Breaches:
    """Where f1 is optimistic, each chosen base has f1 <= C*."""
    require(run.trace.algorithm in _BEST_FIRST, "the search is neither GBF* nor AO*")
    custom = "f1" in run.settings
    require(
        f1 is not None or not custom, "f1 is your own; pass it as f1= to see if it is optimistic"
    )
    if not custom:
        run.require_admissible()
    require(run.c_star is not INF, "there is no solution")
    best = run.costs.solution(0)
    expanded: set[Node] = set()
    for step in run.steps():
        if custom and f1 is not None:
            # All that the proof needs is that f1 is optimistic about a cheapest solution's base.
            value = f1(_explored_part(run, best, expanded))
            comparable = isinstance(value, tuple) == isinstance(run.c_star, tuple)
            require(comparable and not run.space.above(value, run.c_star), "f1 is not optimistic")
        early = step.solved and not run.settings.get("delayed", True)
        if not early and run.space.above(step.f, run.c_star):
            yield step, step.node, f"its base has f1 = {text(step.f)} > C* = {text(run.c_star)}"
        expanded.update(step.expanded)


def _explored_part(run: Evidence, solution: Listing, expanded: Container[Node]) -> Base:
    listing: Listing = {}
    estimates, queue = {}, [run.view.start]
    for node in queue:
        if node not in listing:
            attributes, links = solution[node]
            listing[node] = (attributes, links if node in expanded else {})
            queue.extend(listing[node][1])
            if links and node not in expanded:
                h = run.space.h[run.space.number[node]]
                estimates[node] = run.space.unknown if h is None else h
    return Base(run.view.start, listing, estimates, run.view.measure)
