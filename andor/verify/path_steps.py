"""Whether each step of a path search is one that the problem and the algorithm allow."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Any

from andor.model.attributes import Node
from andor.results.trace import Lists, PathStep
from andor.results.trees import Arrival, Occurrence
from andor.support.numbers import INF, add, multiply, number_text as text
from andor.support.wording import link_name, quote
from andor.verify.evidence import Breaches, Evidence
from andor.verify.tolerance import above, differ
from andor.verify.walks import in_time


def replay(run: Evidence) -> Iterator[tuple[PathStep, Lists]]:
    """Yield each step with OPEN and CLOSED as they stand before its selection."""
    lists = Lists()
    for step in run.steps():
        lists.begin(step)
        yield step, lists
        lists.apply(step)


def _was_cut_short(run: Evidence, step: PathStep) -> bool:
    """Say whether the run may have ended in the middle of this step's expansion."""
    return step is run.trace[-1] and (run.result.reason is not None or run.result.solved)


def legal_path_steps(run: Evidence) -> Breaches:
    """Each step selects from OPEN, by the least f if it is best-first, and follows real links."""
    ranked: list[tuple[Any, int, Arrival]] = []
    serial, earlier = count(), None
    for step, lists in replay(run):
        chosen = step.selected
        if step.root is not None:
            if step.root.node != run.start or step.root.g != 0:
                yield step, step.root.node, "the search does not begin at the start, with g = 0"
            yield from _misvalued(run, step, step.root)
        if step.node != chosen.node:
            yield step, step.node, f"it names {quote(step.node)} and selects {quote(chosen.node)}"
        if run.settings.get("two_way") and (step.solved or _is_backward(chosen)):
            continue  # the path that joins the two halves is judged as the solution
        if lists.open.get(chosen.place) != chosen:
            yield step, step.node, f"{quote(step.node)} is not on OPEN with g = {text(chosen.g)}"
        if run.selects_by and (run.delayed or not step.solved):
            for each in [step.root] if step.root else earlier.generated if earlier else []:
                heappush(ranked, (each.f, next(serial), each))
            while lists.open.get(ranked[0][2].place) is not ranked[0][2]:
                heappop(ranked)
            if run.above(chosen.f, (least := ranked[0][2]).f):
                rival = f"{quote(least.node)} is OPEN with f = {text(least.f)}"
                yield step, step.node, f"it selects f = {text(chosen.f)}, while {rival}"
        yield from _illegal_expansion(run, step, lists)
        earlier = step
    if run.is_astar and run.result.solved and run.result.reason is None:
        last = run.trace[-1] if run.trace else None
        if last is None or not last.solved or differ(last.f, run.result.cost):
            yield last, run.start, "the trace does not end by selecting the result's goal"


def _is_backward(arrival: Arrival) -> bool:
    return isinstance(arrival.place, Occurrence) and arrival.place.index == -1


def _illegal_expansion(run: Evidence, step: PathStep, lists: Lists) -> Breaches:
    node, view = step.node, run.view
    attributes = view.attributes(node)
    if step.solved and not attributes["goal"]:
        yield step, node, f"{quote(node)} is taken for a goal"
    links = view.links(node, attributes)
    paid = add(step.g, run.space.costing.own_cost(attributes))
    offers = {child: add(paid, link["weight"]) for child, link in links.items()}
    best: dict[Node, Any] = {}
    for arrival in in_time(step.generated, run.budget):
        if _is_backward(arrival) or arrival.parent != step.selected.place:
            if not run.settings.get("two_way"):
                yield step, arrival.node, f"{quote(arrival.node)} does not point to {quote(node)}"
        elif arrival.node not in links:
            yield step, node, f"{link_name(node, arrival.node)} is not in the problem"
        else:
            best[arrival.node] = min(arrival.g, best.get(arrival.node, INF))
            yield from _misvalued(run, step, arrival)
    for child, g in best.items():
        # Of parallel links a dearer one may come first, and be all that a step cut short shows.
        if above(offers[child], g) or (above(g, offers[child]) and not _was_cut_short(run, step)):
            yield step, child, f"{quote(child)} gets g = {text(g)}, not {text(offers[child])}"
    if run.is_astar and not _was_cut_short(run, step):
        for child, g in offers.items():
            known = lists.arrivals[child].g if child in lists.arrivals else INF
            if child not in best and above(known, g):
                f = add(g, _h(run, child))
                if f != INF and not above(f, run.settings.get("max_cost", INF)):
                    fault = f"{quote(child)} is not put on OPEN with its better g = {text(g)}"
                    yield step, child, fault


def _h(run: Evidence, node: Node) -> Any:
    run.budget.check()
    if (number := run.space.number.get(node)) is not None:
        return INF if run.space.cost[number] == INF else run.h(number)
    cost = run.space.costing.own_cost(attributes := run.view.attributes(node))
    return cost if attributes["goal"] or cost == INF else run.view.estimate(node, attributes)


def _misvalued(run: Evidence, step: PathStep, arrival: Arrival) -> Breaches:
    if run.selects_by != "g + h":
        return
    w, node = run.inflation, arrival.node
    if differ(arrival.h, h := _h(run, node)):
        yield step, node, f"{quote(node)} gets h = {text(arrival.h)}, not {text(h)}"
    if differ(arrival.f, f := add(arrival.g, multiply(w, h)), run.space.dust) and (
        w == 1 or not run.view.attributes(node)["goal"]  # a goal's cost need not be inflated
    ):
        yield step, node, f"{quote(node)} gets f = {text(arrival.f)}, not {text(f)}"
