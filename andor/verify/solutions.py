"""The definitions of solution graph and solution base, and optimality."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias, Unpack

import attrs
import networkx as nx

from andor.model.attributes import Attributes, Links, Node
from andor.model.graphs import Graph, Listing, listing_of
from andor.model.views.forms import AnyProblem
from andor.model.views.view import View
from andor.results.bases import Base, Path
from andor.results.result import Result
from andor.results.verdicts import Counterexample, Verdict
from andor.support.errors import ProblemError, check_hashable
from andor.support.numbers import INF, number_text
from andor.support.wording import cycle_name, link_name, quote
from andor.verify.brute_force import solvable_nodes
from andor.verify.costs import Costs
from andor.verify.options import Options, most_nodes, open_view
from andor.verify.prices import price
from andor.verify.reports import (
    counted,
    names,
    path_of,
    shown_in_time,
    solution_text,
    undecided,
    violated,
    within_limits,
)
from andor.verify.space import Space, differ, dust_of
from andor.verify.walks import find_cycle, postorder

Candidate: TypeAlias = Result | Base | Path | Graph | Sequence[Node] | None


@attrs.define
class Flaw(Exception):
    """A candidate breaks a condition of the definition."""

    message: str
    node: Node
    child: Node = None


@within_limits
def solution_graph(
    problem: AnyProblem, candidate: Candidate, **options: Unpack[Options]
) -> Verdict:
    """Check a graph, path or result against the definition of a solution graph.

    It holds the start, one link of each inner OR node, every link of each inner AND node, only
    goals as leaves, no cycle and nothing else. Under expected cost it may loop, if it can reach a
    goal from every node.

    >>> import andor
    >>> graph = andor.AndOrGraph(start="s")
    >>> graph.add_and("s", ["a", "b"])
    >>> graph.add_goal("a")
    >>> print(andor.verify.solution_graph(graph, ["s", "a"]))
    not a solution graph: AND node 's' needs every link, and lacks the one to 'b'
    """
    view = _view_for(problem, candidate, options)
    given = _as_listing(view, candidate)
    try:
        listing = read_solution(view, given)
    except Flaw as flaw:
        return _flawed("not a solution graph", flaw, given, view)
    return Verdict(True, f"a solution graph for {quote(view.start)}, of {_size(listing)}")


@within_limits
def solution_base(problem: AnyProblem, candidate: Candidate, **options: Unpack[Options]) -> Verdict:
    """Check a base, graph, path or result against the definition of a solution base.

    It is a solution graph that may also have open tips, but no leaf known to be unsolvable. Nothing
    is known of a tip that the candidate or the problem marks ``unexpanded``. Of any other, a graph
    shows its label, and callbacks show whether it is a dead end.
    """
    view = _view_for(problem, candidate, options)
    given = _as_listing(view, candidate.base if isinstance(candidate, Result) else candidate)
    try:
        listing, tips = read_base(view, given)
        known = [tip for tip in tips if not given[tip][0].get("unexpanded")]
        if view.listed and view.measure != "expected":
            below = Space(view).fill(known, most_nodes(view, options))
            hopeful = solvable_nodes(below)
            hopeless = [tip for tip in known if tip in below.number and tip not in hopeful]
            if not hopeless and below.doubt not in (None, "unexpanded"):
                return undecided(below.doubt or "", "no leaf was found to be unsolvable")
        else:
            hopeless = [tip for tip in known if _is_dead_end(view, tip, listing[tip][0])]
        if hopeless:
            raise Flaw(f"its leaf {quote(hopeless[0])} is unsolvable", hopeless[0])
    except Flaw as flaw:
        return _flawed("not a solution base", flaw, given, view)
    size = f"{_size(listing)} with {counted(len(tips), 'open tip')}"
    return Verdict(True, f"a solution base for {quote(view.start)}, of {size}")


@within_limits
def optimal(problem: AnyProblem, result: Candidate, **options: Unpack[Options]) -> Verdict:
    """Check that a result holds a valid solution, at the stated cost, and that none is cheaper.

    A path or a solution graph will do for a result. An unsolvable result, or None, holds if there
    is no solution. The counterexample shows a cheapest one.
    """
    view = _view_for(problem, result, options)
    verdict, cost = validity(view, result)
    if not verdict:
        return verdict
    space = Space(view).fill([view.start], most_nodes(view, options))
    return optimality(Costs(space, [0] if space.nodes else []), cost)


def validity(view: View, result: Candidate) -> tuple[Verdict, Any]:
    """Judge what a result holds, and return the real cost of that; INF for a claim of none."""
    stated = result if isinstance(result, Result) else None
    if result is None or (stated is not None and stated.status == "unsolvable"):
        return Verdict(True, "it claims no solution"), INF
    if stated is not None and not stated.solved:
        message = f"not optimal: the search stopped without a solution ({stated.reason})"
        return violated(message, Counterexample(view.start, cost=INF)), INF
    given = _as_listing(view, result)
    try:
        listing = read_solution(view, given)
        cost = price(listing, view.start, view.measure, view.budget)
        if stated is not None:
            if cost != stated.cost and differ(cost, stated.cost, dust_of(_numbers(listing))):
                claim = f"it states cost {number_text(stated.cost)}"
                raise Flaw(f"{claim}, but its solution costs {number_text(cost)}", view.start)
            _compare_numbers(view, given, listing)
            path = vars(stated).get("path")  # once read, it may have been edited
            if path is not None and list(path) != path_of(listing, view.start):
                raise Flaw("its path is not its solution graph", view.start)
    except Flaw as flaw:
        return _flawed("not a valid solution", flaw, given, view), INF
    return Verdict(True, f"a solution graph of cost {number_text(cost)}"), cost


def optimality(costs: Costs, cost: Any) -> Verdict:
    """Judge a cost against the true cost of the first node of a space."""
    space, start = costs.space, costs.space.view.start
    best = costs.values[0] if costs.values else INF
    if best is not INF and _is_dearer(space, cost, best):
        found = "no solution was given" if cost is INF else f"it costs {number_text(cost)}"
        message = f"not optimal: {found}, and there is one of cost {number_text(best)}"
        evidence = shown_in_time(space.view, start, lambda: costs.solution(0))
        example = Counterexample(start, true_cost=best, cost=cost, **evidence)
        return violated(message + solution_text(example), example)
    claim = "no solution" if cost is INF else f"no solution cheaper than {number_text(cost)}"
    if costs.doubt:
        return undecided(costs.doubt, f"{claim} was found in {counted(len(space.nodes), 'node')}")
    return Verdict(True, f"{'unsolvable' if cost is INF else 'optimal'}: there is {claim}")


def _is_dearer(space: Space, cost: Any, best: Any) -> bool:
    if space.measure == "shared" and space.ands and isinstance(cost, float) and cost < best + 1e-6:
        return False  # all that shared cost promises of floats
    return space.above(cost, best)


def read_base(view: View, given: Listing) -> tuple[Listing, list[Node]]:
    """Return a candidate with the problem's own attributes, and its leaves that are no goals.

    Raises :class:`Flaw` where it departs from the problem or the definition. The problem is asked
    only about nodes that its own links lead to.
    """
    if view.start not in given:
        raise Flaw(f"it lacks the start {quote(view.start)}", view.start)
    listing: Listing = {}
    tips, queue = [], [view.start]
    for node in queue:
        if node in listing:
            continue
        view.budget.check()
        attributes, taken = view.attributes(node), given[node][1]
        if attributes["cost"] == INF:
            raise Flaw(f"node {quote(node)} is unavailable", node)
        links = view.links(node, attributes) if taken else {}
        _check_links(node, attributes, list(taken), links)
        listing[node] = (attributes, {child: links[child] for child in taken})
        queue.extend(taken)
        if not taken and not attributes["goal"]:
            tips.append(node)
    for node in given:
        if node not in listing:
            raise Flaw(f"node {quote(node)} is extra: the start does not reach it", node)
    cycle = find_cycle([view.start], lambda node: listing[node][1], view.budget)
    if cycle and view.measure == "expected":
        _check_progress(view, listing)
    elif cycle:
        raise Flaw(f"it has the cycle {cycle_name(cycle)}", cycle[-1], cycle[0])
    return listing, tips


def read_solution(view: View, given: Listing) -> Listing:
    """Read a candidate as :func:`read_base` does, and allow only goals as leaves."""
    listing, tips = read_base(view, given)
    if tips:
        raise Flaw(f"its leaf {quote(tips[0])} is not a goal", tips[0])
    return listing


def _check_links(
    node: Node, attributes: Attributes, taken: list[Node], links: Mapping[Node, Attributes]
) -> None:
    for child in taken:
        if attributes["goal"]:
            raise Flaw(f"goal {quote(node)} must be a leaf, yet has a link", node, child)
        if child not in links:
            raise Flaw(f"{link_name(node, child)} is not in the problem", node, child)
        if links[child]["weight"] == INF:
            raise Flaw(f"{link_name(node, child)} is unavailable", node, child)
    if attributes["kind"] == "or" and len(taken) > 1:
        message = f"OR node {quote(node)} must take one link, and takes those to "
        raise Flaw(message + names(taken, " and "), node, taken[1])
    if attributes["kind"] == "and" and len(taken) < len(links):
        present = set(taken)
        child = next(child for child in links if child not in present)
        message = f"AND node {quote(node)} needs every link, and lacks the one to {quote(child)}"
        raise Flaw(message, node, child)


def _check_progress(view: View, policy: Listing) -> None:
    """Refuse a policy that can be caught in a loop for ever."""
    parents: dict[Node, list[Node]] = {node: [] for node in policy}
    for node, (_, links) in policy.items():
        for child in links:
            parents[child].append(node)
    leaves = [node for node, (_, links) in policy.items() if not links]
    free = set(postorder(leaves, parents.__getitem__, view.budget))
    caught = [node for node in policy if node not in free]
    if cycle := find_cycle(caught, lambda node: policy[node][1], view.budget):
        raise Flaw(f"it never leaves the cycle {cycle_name(cycle)}", cycle[-1], cycle[0])


def _compare_numbers(view: View, given: Listing, real: Listing) -> None:
    for node, (attributes, links) in real.items():
        view.budget.check()
        if differ(given[node][0].get("cost", attributes["cost"]), attributes["cost"]):
            raise Flaw(f"node {quote(node)} has another cost in the problem", node)
        for child, link in links.items():
            if differ(given[node][1][child].get("weight", link["weight"]), link["weight"]):
                message = f"{link_name(node, child)} has another weight in the problem"
                raise Flaw(message, node, child)


def _numbers(listing: Listing) -> Iterator[Any]:
    for attributes, links in listing.values():
        yield attributes["cost"]
        yield from (link["weight"] for link in links.values())


def _is_dead_end(view: View, node: Node, attributes: Attributes) -> bool:
    view.budget.check()
    return not attributes.get("unexpanded") and not view.links(node, attributes)


def _view_for(problem: AnyProblem, candidate: Candidate, options: Options) -> View:
    """Open a problem. If nothing else names a start, the candidate does."""
    view = open_view(problem, options, result=candidate)
    if view.start is None:
        start = next(iter(_as_listing(view, candidate)), None)
        if isinstance(candidate, nx.DiGraph):
            roots = (node for node, parents in candidate.in_degree if not parents)
            start = candidate.graph.get("start", next(roots, start))
        elif isinstance(candidate, Base):
            start = candidate.start
        if start is None:
            raise ProblemError("the problem has no start; pass start=...")
        view.start = view.require(start, "start")
    return view


def _as_listing(view: View, candidate: Candidate) -> Listing:
    """Return the nodes and links of a candidate, with whatever attributes it claims."""
    if isinstance(candidate, Result):
        view.budget.check()
        if "solution" in vars(candidate):  # once read, it may have been edited
            candidate = candidate.solution
        elif (path := candidate.findings.path()) is not None:
            candidate = path
        else:
            return candidate._listing
    elif isinstance(candidate, Base):
        candidate = candidate.graph
    elif isinstance(candidate, Path):
        candidate = candidate.nodes
    if candidate is None:
        return {}
    if isinstance(candidate, nx.Graph) and not candidate.is_directed():
        candidate = _away_from(view.start, candidate)
    if isinstance(candidate, nx.DiGraph):
        return listing_of(nx.DiGraph(candidate) if candidate.is_multigraph() else candidate)
    if not isinstance(candidate, (list, tuple)):
        raise ProblemError(
            "a candidate is a result, a solution base, a graph or a list of nodes, "
            f"not {quote(candidate)}"
        )
    listing: Listing = {}
    links: Links = {}
    for node in candidate:
        view.budget.check()
        check_hashable(node)
        links[node] = {}
        if node in listing:
            break  # the cycle is flaw enough
        links = {}
        listing[node] = ({}, links)
    return listing


def _away_from(start: Node, graph: Graph) -> Graph:
    """Direct each edge of an undirected graph away from the start."""
    directed: Graph = nx.DiGraph()
    directed.add_nodes_from(graph)
    if start in graph:
        directed.add_edges_from(edge[:2] for edge in nx.edge_bfs(graph, start))
    return directed


def _flawed(headline: str, flaw: Flaw, given: Listing, view: View) -> Verdict:
    def copied() -> Listing:
        copy: Listing = {}
        for node, (attributes, links) in given.items():
            view.budget.check()
            copy[node] = (dict(attributes), {child: dict(link) for child, link in links.items()})
        return copy

    evidence = shown_in_time(view, view.start, copied) if view.start in given else {}
    return violated(
        f"{headline}: {flaw.message}", Counterexample(flaw.node, flaw.child, **evidence)
    )


def _size(listing: Listing) -> str:
    return counted(len(listing), "node")
