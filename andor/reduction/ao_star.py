"""AO*: best-first search of an AND-OR graph, ranking solution bases by a recursive cost."""

from collections.abc import Callable
from functools import partial
from typing import Any, Unpack

from andor.kernel.flags import TIP
from andor.kernel.index_view import growing
from andor.kernel.pacer import Pacer
from andor.kernel.top_down import TopDown
from andor.model.attributes import Node
from andor.model.graphs import Listing
from andor.model.labeling import Labeling
from andor.model.measures import MeasureLike
from andor.model.query import Goal, Options, is_observed, no_estimate, read_options
from andor.model.views.forms import AnyProblem, view_of
from andor.model.views.view import View
from andor.reduction.history import History
from andor.reduction.outcome import empty_result, solved_result
from andor.results.bases import Base
from andor.results.result import Result
from andor.support.collector import without_full_collections
from andor.support.errors import ProblemError
from andor.support.limits import Stop
from andor.support.numbers import exceeds
from andor.support.wording import quote


class ExpectedCostOnCycle(ProblemError):
    """The cheapest policy may loop, and a solution base may not."""

    def __init__(self, *_: object) -> None:
        super().__init__("expected cost on a graph with cycles needs lao_star or solve")


def ao_star(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    measure: MeasureLike | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find a cheapest solution graph, expanding only the tips of promising solution bases.

    The solution is cheapest if h never overestimates under the same measure. h need not be
    consistent, and the graph may have cycles.

    >>> import andor
    >>> graph = andor.AndOrGraph(start="s")
    >>> graph.add_or("s", {"buy": 10, "make": 1})
    >>> graph.add_and("make", ["part", "part"])
    >>> graph.add_goal("buy")
    >>> graph.add_goal("part", cost=1)
    >>> andor.ao_star(graph).choices
    {'s': 'make'}
    """
    query, budget = read_options(start, goal, options, measure)
    return run_ao_star("ao_star", view_of(problem, query, budget), options)


def run_ao_star(
    algorithm: str,
    source: View,
    options: Options,
    f2: Callable[[Base], Node] | None = None,
    delayed: bool = True,
) -> Result:
    """Run AO*, with ``f2`` to pick the tips. If not ``delayed``, stop once the start is solved."""
    check_recursive(source.measure, algorithm)
    observed = is_observed(options) or f2 is not None
    with source.budget, without_full_collections:
        try:
            view = growing(source)
        except Stop as stop:
            return empty_result(algorithm, source, stop.reason, float("-inf"))
        informed = source.query.h is not no_estimate
        search = TopDown(view, Pacer(view.budget, True), informed, strict=observed)
        settings = {"delayed": delayed} | ({} if f2 is None else {"f2": "custom"})
        history = History(search, algorithm, settings, options.get("on_step")) if observed else None
        if history is not None:
            history.trace.explored = partial(explored_listing, search)
        reason, cut_short = None, False
        try:
            cut_short = _search(search, history, f2, None if delayed else Labeling())
        except Stop as stop:
            reason = stop.reason
    search.pacer.report()
    view.budget.lift()
    if reason is None and search.met_cycle and search.index.by_p:
        raise ExpectedCostOnCycle
    if reason is None and search.has_value(search.start):
        result = _judge(algorithm, search, cut_short)
        if history is not None:
            history.step(-1)
    else:
        result = empty_result(algorithm, view, reason, search.bound)
        if reason is not None:
            result.findings.base = partial(_last_base, search)
    result.findings.explored = partial(explored_listing, search)
    result.findings.dead_ends = search.dead_ends
    if history is not None:
        result.trace = history.trace if options.get("trace") else None
    return result


def _search(
    search: TopDown,
    history: History | None,
    f2: Callable[[Base], Node] | None,
    labeling: Labeling | None,
) -> bool:
    """Search until the best base is a solution, and say whether the labeling ended it sooner."""
    search.begin()
    while (tip := search.next_tip()) >= 0:
        search.pacer.allow_expansion()
        if history is None:
            opened = search.expand(tip)
        else:
            if f2 is not None and search.doubtful < 0:
                tip = search.view.id_of(pick_tip(f2, history.current_base()))
            history.step(tip)
            opened = search.expand(tip)
            history.expanded(opened)
        if labeling is not None and _solves_start(search, labeling, opened):
            search.revalue_tips(True)
            search.revise()
            if search.has_value(search.start) and not _too_costly(search):
                return True
            labeling = None
            search.revalue_tips(False)
    return False


def _too_costly(search: TopDown) -> bool:
    max_cost = search.view.budget.max_cost
    return max_cost is not None and exceeds(search.value_of(search.start, False), max_cost, 1e-12)


def _solves_start(search: TopDown, labeling: Labeling, opened: list[int]) -> bool:
    view = search.view
    listing: Listing = {}
    for node in (view.index.ids.nodes[each] for each in opened):
        attributes = view.attributes(node)
        listing[node] = (attributes, view.links(node, attributes))
        for child in listing[node][1]:
            if (below := view.attributes(child))["goal"] and child not in labeling.solved:
                listing[child] = (below, {})
    labeling.add(listing)
    return view.start in labeling.solved


def _judge(algorithm: str, search: TopDown, cut_short: bool) -> Result:
    nodes = search.base_nodes(search.start)
    result = solved_result(algorithm, search, search.start, nodes)
    estimates = search.estimates
    if any(exceeds(estimates[n], search.value_of(n, False)) for n in nodes if n in estimates):
        result.optimal, result.lower_bound = False, search.lowest()  # the run refutes h
    elif cut_short:
        result.optimal, result.lower_bound = False, min(search.bound, result.cost)
    return result


def pick_tip(f2: Callable[[Base], Node], base: Base) -> Node:
    """Ask the user's f2 for a tip."""
    tip = f2(base)
    if tip not in base.tips:
        raise ProblemError(f"f2 must return one of the base's tips, not {quote(tip)}")
    return tip


def check_recursive(measure: MeasureLike, algorithm: str) -> None:
    """Refuse shared cost, for which the best base says nothing of the best solution."""
    if measure == "shared":
        raise ProblemError(f"{algorithm} needs a recursive measure; use solve for 'shared'")


def explored_listing(search: TopDown) -> Listing:
    """List all that a run generated."""
    index, names = search.index, search.index.ids.nodes
    listing: Listing = {}
    order = [search.start] if search.state_of(search.start) else []
    seen = set(order)
    for node in order:
        state = search.state_of(node)
        attributes = search.attributes(node, state)
        links: dict[Node, Any] = {}
        if node in search.estimates:
            attributes["h"] = search.estimates[node]
        if state & TIP:
            attributes["unexpanded"] = True
        elif search.is_inner(node):
            for link in index.links_of(node):
                child = index.child_of(link)
                links[names[child]] = index.link_attributes(link)
                if child not in seen:
                    seen.add(child)
                    order.append(child)
        listing[names[node]] = (attributes, links)
    return listing


def _last_base(search: TopDown) -> Base | None:
    """Finish the revision that a limit may have interrupted."""
    if not search.state_of(search.start):
        return None
    search.enrol_all()
    search.revise()
    if not search.has_value(search.start):
        return None
    names, nodes = search.index.ids.nodes, search.base_nodes(search.start)
    tips = {names[n]: search.tip_value(n) for n in nodes if search.state_of(n) & TIP}
    base = Base(search.view.start, search.listing(nodes), tips, search.measure)
    base.value = base.estimate
    return base
