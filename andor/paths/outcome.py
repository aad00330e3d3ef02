"""The arguments that all path searches read alike, and the results that they build alike."""

from collections.abc import Iterable
from typing import Any

from andor.kernel.route import Route
from andor.model.attributes import Attributes, Links, Node
from andor.model.graphs import Listing
from andor.model.query import Goal, Options, no_estimate, read_options
from andor.model.views.forms import AnyProblem, view_of
from andor.model.views.view import View
from andor.paths.recorder import Recorder
from andor.results.bases import Base
from andor.results.result import Findings, Result
from andor.support.numbers import INF


def path_view(
    problem: AnyProblem, start: Node, goal: Goal, options: Options, informed: bool = True
) -> View:
    """Read a path search's arguments."""
    query, budget = read_options(start, goal, options, "sum")
    if not informed:
        query.h = no_estimate
    return view_of(problem, query, budget)


def path_result(
    algorithm: str,
    view: View,
    route: Route | None,
    proved: bool,
    lower_bound: Any,
    reason: str | None,
    value: Any,
    reopened: int,
    findings: Findings,
    recorder: Recorder | None,
) -> Result:
    """Judge a run. ``proved`` says that its route is cheapest, given an admissible h."""
    status: Any = "unsolvable" if reason is None else "stopped"
    cost = INF
    if route is not None:
        status, cost = "solved", route.cost()
        findings.solution, findings.path = route.listing, route.nodes
        if route.refutes_h():
            proved, lower_bound = False, 0
        elif proved or cost < lower_bound:
            lower_bound = cost
    elif reason is None:
        lower_bound = INF
    return Result(
        status,
        view.start,
        cost,
        proved and route is not None,
        0 if lower_bound < 0 else lower_bound,
        reason,
        value,
        "sum",
        algorithm,
        view.budget.stats(reopened),
        view.query,
        findings,
        None if recorder is None else recorder.wanted,
    )


def explored_listing(view: View, expanded: Iterable[Node], route: Route | None) -> Listing:
    """List the expanded nodes, their children and the solution, by reading the problem again.

    Keeping every link as the search ran would take several times its memory.
    """
    view.lift_limits()
    listing: Listing = {}

    def entry(node: Node) -> tuple[Attributes, Links]:
        if node not in listing:
            listing[node] = (view.attributes(node), {})
        return listing[node]

    done = {node: None for node in expanded if node in view}  # the user may have removed some
    if view.start in view:
        entry(view.start)
    for node in done:
        attributes, links = entry(node)
        links.update(view.links(node, attributes))
        for child in links:
            entry(child)
    for node, (attributes, _) in listing.items():
        if node not in done and not attributes["goal"]:
            attributes["unexpanded"] = True
    for node, (attributes, links) in ({} if route is None else route.listing()).items():
        listing[node] = (attributes, listing[node][1] | links if node in listing else links)
    return listing


def base_of(view: View, route: Route, is_goal: bool, value: Any) -> Base:
    """Return a path as a solution base."""
    tip, _, _, h, _, _ = route.steps[0]
    return Base(view.start, route.listing(is_goal), {} if is_goal else {tip: h}, "sum", value)
