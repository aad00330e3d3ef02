"""The definitions of solution graph and solution base, and optimality."""

from collections.abc import Sequence
from typing import Any, TypeAlias, Unpack

import networkx as nx

from andor.model.attributes import Attributes, Links, Node
from andor.model.graphs import Graph, listing_of
from andor.model.listings import Listing
from andor.model.views.forms import AnyProblem
from andor.model.views.view import View
from andor.results.bases import Base, Path
from andor.results.plans import Plan
from andor.results.result import Result
from andor.results.verdicts import Verdict
from andor.support.errors import ProblemError, check_hashable
from andor.support.numbers import INF, number_text
from andor.support.walks import shortest_cycle
from andor.support.wording import cycle_name, link_name, quote, some
from andor.verify.brute_force import solvable_nodes
from andor.verify.costs import Costs
from andor.verify.counterexamples import Flaw, path_of, shown_in_time, solution_text
from andor.verify.measures import costing_of
from andor.verify.options import Options, open_view
from andor.verify.plans import optimal_plan
from andor.verify.reports import counted, undecided, violated, within_limits
from andor.verify.space import Space
from andor.verify.tolerance import differ, dust_of
from andor.verify.walks import components, in_time

Candidate: TypeAlias = Result | Base | Path | Graph | Sequence[Node] | None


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
        listing, _ = read_base(view, given, whole=True)
    except Flaw as flaw:
        return _flawed("not a solution graph", flaw, given, view)
    size = counted(len(listing), "node")
    return Verdict(True, f"a solution graph for {quote(view.start)}, of {size}")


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
        known = [n for n in tips if not any(x[n][0].get("unexpanded") for x in (given, listing))]
        if view.listed and not costing_of(view).loops:
            below = Space(view, known)
            hopeful = solvable_nodes(below)
            hopeless = [n for n in known if n in below.number and below.number[n] not in hopeful]
            if not hopeless and below.doubt not in (None, "unexpanded"):
                return undecided(below.doubt, "no leaf was found to be unsolvable")
        else:
            hopeless = [n for n in in_time(known, view.budget) if not view.links(n, listing[n][0])]
        if hopeless:
            raise Flaw(f"its leaf {quote(hopeless[0])} is unsolvable", hopeless[0])
    except Flaw as flaw:
        return _flawed("not a solution base", flaw, given, view)
    size = f"{counted(len(listing), 'node')} with {counted(len(tips), 'open tip')}"
    return Verdict(True, f"a solution base for {quote(view.start)}, of {size}")


@within_limits
def optimal(problem: AnyProblem, result: Candidate | Plan, **options: Unpack[Options]) -> Verdict:
    """Check that a result holds a valid solution, at the stated cost, and that none is cheaper.

    A path or a solution graph will do for a result. An unsolvable result, or None, holds if there
    is no solution. The counterexample shows a cheapest one. A :class:`Plan` is replayed.
    """
    if isinstance(result, Plan):
        return optimal_plan(problem, result, options)
    view = _view_for(problem, result, options)
    verdict, cost = validity(view, result)
    if not verdict:
        return verdict
    space = Space(view, [view.start])
    costs = Costs(space, [0] if space.nodes else [])
    best = costs.values[0] if costs.values else INF
    slack = space.costing.slack if space.ands and isinstance(cost, float) else 0
    if best is not INF and space.above(cost, best) and not (slack and cost < best + slack):
        found = "no solution was given" if cost is INF else f"it costs {number_text(cost)}"
        message = f"not optimal: {found}, and there is one of cost {number_text(best)}"
        shown = shown_in_time(view, view.start, lambda: costs.solution(0))
        message += solution_text(**shown)
        return violated(message, 1, view.start, true_cost=best, cost=cost, **shown)
    claim = "no solution" if cost is INF else f"no solution cheaper than {number_text(cost)}"
    if costs.doubt:
        return undecided(costs.doubt, f"{claim} was found in {counted(len(space.nodes), 'node')}")
    word, proviso = ("unsolvable", "") if cost is INF else ("optimal", space.costing.proviso)
    return Verdict(True, f"{word}: there is {claim}{proviso}")


def validity(view: View, result: Candidate) -> tuple[Verdict, Any]:
    """Judge what a result holds, and return the real cost of that; INF for a claim of none."""
    stated = result if isinstance(result, Result) else None
    if result is None or (stated is not None and stated.status == "unsolvable"):
        return Verdict(True, "it claims no solution"), INF
    if stated is not None and not stated.solved:
        message = f"not optimal: the search stopped without a solution ({stated.reason})"
        return violated(message, 1, view.start, cost=INF), INF
    given, costing = _as_listing(view, result), costing_of(view)
    try:
        listing, _ = read_base(view, given, whole=True)
        cost = costing.total(listing, view.start, view.budget)
        if stated is not None:
            if cost != stated.cost and differ(cost, stated.cost, dust_of(costing.amounts(listing))):
                claim = f"it states cost {number_text(stated.cost)}"
                raise Flaw(f"{claim}, but its solution costs {number_text(cost)}", view.start)
            _compare_numbers(view, given, listing)
            path = vars(stated).get("path")  # once read, it may have been edited
            if path is not None and list(path) != path_of(listing, view.start):
                raise Flaw("its path is not its solution graph", view.start)
    except Flaw as flaw:
        return _flawed("not a valid solution", flaw, given, view), INF
    return Verdict(True, f"a solution graph of cost {number_text(cost)}"), cost


def read_base(view: View, given: Listing, whole: bool = False) -> tuple[Listing, list[Node]]:
    """Return a candidate with the problem's own attributes, and its leaves that are no goals.

    Raises :class:`Flaw` where it departs from the problem or the definition, or has such a leaf and
    should be ``whole``. The problem is asked only about nodes that its own links lead to.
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
        _check_links(node, attributes, taken, links)
        listing[node] = (attributes, {child: links[child] for child in taken})
        queue.extend(taken)
        if not taken and not attributes["goal"]:
            tips.append(node)
    for node in given:
        if node not in listing:
            raise Flaw(f"node {quote(node)} is extra: the start does not reach it", node)
    _check_cycles(view, listing)
    if whole and tips:
        raise Flaw(f"its leaf {quote(tips[0])} is not a goal", tips[0])
    return listing, tips


def _check_links(node: Node, attributes: Attributes, taken: Links, links: Links) -> None:
    for child in taken:
        if attributes["goal"]:
            raise Flaw(f"goal {quote(node)} must be a leaf, yet has a link", node, child)
        if child not in links:
            raise Flaw(f"{link_name(node, child)} is not in the problem", node, child)
        if links[child]["weight"] == INF:
            raise Flaw(f"{link_name(node, child)} is unavailable", node, child)
    if attributes["kind"] == "or" and len(taken) > 1:
        message = f"OR node {quote(node)} must take one link, and takes those to "
        raise Flaw(message + some(taken, 10, quote), node, list(taken)[1])
    if attributes["kind"] == "and" and len(taken) < len(links):
        child = next(child for child in links if child not in taken)
        message = f"AND node {quote(node)} needs every link, and lacks the one to {quote(child)}"
        raise Flaw(message, node, child)


def _check_cycles(view: View, listing: Listing) -> None:
    """Refuse a cycle; where solutions may loop, only one that cannot be left."""

    def below(node: Node) -> Links:
        return listing[node][1]

    loops = costing_of(view).loops
    for component, cyclic in components([view.start], below, view.budget):
        if cyclic and (not loops or set().union(*map(below, component)).issubset(component)):
            cycle = shortest_cycle(component[0], below, view.budget.check)
            verb = "never leaves" if loops else "has"
            raise Flaw(f"it {verb} the cycle {cycle_name(cycle)}", cycle[-1], cycle[0])


def _compare_numbers(view: View, given: Listing, real: Listing) -> None:
    for node, (attributes, links) in in_time(real.items(), view.budget):
        if differ(given[node][0].get("cost", attributes["cost"]), attributes["cost"]):
            raise Flaw(f"node {quote(node)} has another cost in the problem", node)
        for child, link in links.items():
            if differ(given[node][1][child].get("weight", link["weight"]), link["weight"]):
                message = f"{link_name(node, child)} has another weight in the problem"
                raise Flaw(message, node, child)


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
        edges = nx.edge_bfs(candidate, view.start) if view.start in candidate else ()
        candidate = nx.DiGraph(dict.fromkeys(candidate, ()))
        candidate.add_edges_from(edge[:2] for edge in edges)  # each leads away from the start
    if isinstance(candidate, nx.DiGraph):
        return listing_of(nx.DiGraph(candidate) if candidate.is_multigraph() else candidate)
    if not isinstance(candidate, (list, tuple)):
        raise ProblemError(
            "a candidate is a result, a solution base, a graph or a list of nodes, "
            f"not {quote(candidate)}"
        )
    listing: Listing = {}
    links: Links = {}
    for node in in_time(candidate, view.budget):
        check_hashable(node)
        links[node] = {}
        if node in listing:
            break  # the cycle is flaw enough
        links = {}
        listing[node] = ({}, links)
    return listing


def _flawed(headline: str, flaw: Flaw, given: Listing, view: View) -> Verdict:
    def copied() -> Listing:
        entries = in_time(given.items(), view.budget)
        return {n: (dict(own), {c: dict(to[c]) for c in to}) for n, (own, to) in entries}

    shown = shown_in_time(view, view.start, copied) if view.start in given else {}
    return violated(f"{headline}: {flaw.message}", 1, flaw.node, flaw.child, **shown)
