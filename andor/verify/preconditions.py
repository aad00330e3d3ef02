"""What the theorems ask of a graph, of an f and of a measure."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice, pairwise, product
from math import prod
from numbers import Number
from operator import itemgetter
from typing import Any, Unpack

from andor.model.attributes import Node
from andor.model.graphs import graph_of
from andor.model.listings import Listing
from andor.model.measures import MeasureLike
from andor.model.problems import Heuristic
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.results.bases import Path
from andor.results.verdicts import Verdict
from andor.support.errors import ProblemError
from andor.support.limits import Stop
from andor.support.numbers import INF, add, check_whole, number_text
from andor.support.wording import link_name, quote
from andor.verify.attempts import Attempt
from andor.verify.brute_force import BruteForce
from andor.verify.counterexamples import route, shown_in_time
from andor.verify.estimates import h_note
from andor.verify.measures import costing_of
from andor.verify.options import Options, Reading, open_view
from andor.verify.reports import counted, undecided, unrefuted, violated, within_limits
from andor.verify.space import Space, whole_space
from andor.verify.tolerance import above
from andor.verify.walks import in_time

_MOST_VALUES = 200  # kept for one node
_MOST_COMBINATIONS = 10_000  # of its children's values, tried for one node
_MOST_BORROWED = 8  # values from elsewhere in the problem


@within_limits
def prop_g(problem: AnyProblem, **options: Unpack[Options]) -> Verdict:
    """Check Prop(G): finitely many successors for each node, and weights of at least some δ > 0.

    A finite graph needs only that no weight or cost is negative.
    """
    return positivity(whole_space(open_view(problem, options)))


def positivity(space: Space) -> Verdict:
    """Judge Prop(G) on a listed space."""
    size = f"{counted(len(space.nodes), 'node')} and {counted(len(space.child), 'link')}"
    weights = space.weight
    if INF in space.cost:  # a link to an unavailable node is gone with it
        weights = [INF if space.cost[n] == INF else weights[x] for x, n in enumerate(space.child)]
    weight, cost = min(weights, default=INF), min(space.cost, default=INF)
    if min(weight, cost) >= 0:
        if space.doubt:
            return undecided(space.doubt, f"in {size} the least weight is {number_text(weight)}")
        return Verdict(True, f"Prop(G) holds: the graph has {size}, and no negative weight")
    count = sum(number < 0 for column in (weights, space.cost) for number in column)
    if weight <= cost:
        link = weights.index(weight)
        parent, end = space.parent[link], space.child[link]
        node, child = space.nodes[parent], space.nodes[end]
        message = f"Prop(G) fails: {link_name(node, child)} weighs {number_text(weight)}"
        chosen = {end: (), parent: (link,)}
    else:
        node, child = space.nodes[parent := space.cost.index(cost)], None
        message = f"Prop(G) fails: node {quote(node)} costs {number_text(cost)}"
        chosen = {parent: ()}
    shown = shown_in_time(space.view, node, lambda: space.listing(chosen))
    message += f", the lowest of {count:,} negative numbers" * (count > 1)
    return violated(message, count, node, child, cost=min(weight, cost), **shown)


@within_limits
def order_preserving(
    problem: AnyProblem,
    f: Callable[[Path], Any],
    *,
    h: Heuristic | None = None,
    max_paths: int = 200_000,
    **options: Unpack[Options],
) -> Verdict:
    """Check that of two paths to a node, one that f finds no worse stays so when both go on.

    It tries every path from the start that repeats no node, continued by every link. The
    counterexample's ``path`` is the better path, continued to ``child``, where it is the worse.
    """
    view = open_view(problem, options, h, needs_start=True)
    if not callable(f):
        raise ProblemError(f"f must be a function of the path, not {quote(f)}")
    most = check_whole(max_paths, 0, "max_paths")
    # Each path brings at most one node, so the paths run out before this many nodes do.
    view.budget.max_nodes = min(view.budget.max_nodes, most + 2)
    space = Space(view, [view.start], estimates=True)
    if space.ands:
        name = quote(space.nodes[min(space.ands)])
        raise ProblemError(f"node {name} is an AND node, and f ranks only paths")
    note = "" if h is None else h_note(space)
    continued: dict[int, list[tuple[Any, Any, Path]]] = {}
    with Attempt(space.doubt, view.budget) as attempt:
        for count, (link, rival) in enumerate(_continuations(space, f)):
            if count >= most:
                raise Stop("max_paths")
            continued.setdefault(link, []).append(rival)
    faults = []
    for rivals in in_time(continued.values(), view.budget):
        # Of paths that tie, either may be kept, so the one that ends worst comes first.
        rivals.sort(key=itemgetter(1), reverse=True)
        rivals.sort(key=itemgetter(0))
        better = rivals[0]
        for other in rivals:
            if above(better[1], other[1]):
                faults.append((better, other))
            elif better[1] < other[1]:
                better = other
    size = counted(sum(map(len, continued.values())), "path")
    if not faults:
        return unrefuted(attempt.doubt, f"f is order preserving on all {size}", note)
    pair = min(faults, key=lambda pair: pair[0][2].depth + pair[1][2].depth)
    node, child = pair[0][2].nodes[-2:]
    message = (
        f"f is not order preserving: {counted(len(faults), 'violation')} in {size}\n  of two paths "
        f"to {quote(node)}, the first is no worse, until both go on to {quote(child)}"
    )
    listing: Listing = {}
    for before, after, path in pair:
        values = f"f = {number_text(before)}, then {number_text(after)}"
        message += f"\n  {route(path.nodes[:-1])}: {values}"
        for step in path.steps():
            listing.setdefault(step.node, (view.attributes(step.node), {}))
            if step.parent is not None:
                listing[step.parent.node][1][step.node] = {"weight": step.weight}
    shown = {"graph": graph_of(listing, start=view.start, measure="sum"), "path": pair[0][2].nodes}
    shown |= {"cost": pair[0][1], "true_cost": pair[1][1]}
    return violated(message + note, len(faults), node, child, **shown)


def _continuations(space: Space, f: Callable[[Path], Any]) -> Iterator[tuple[int, Any]]:
    """Yield, shortest first, each path's last link, its f before and after that, and the path."""
    roots = [Path(start, 0, space.h_used(0)) for start in space.nodes[:1]]
    queue, seen = [(0, root, f(root)) for root in roots], {0}
    for node, path, value in queue:
        for link in in_time(space.links(node), space.budget):
            end, weight = space.child[link], space.weight[link]
            g = add(add(path.g, space.cost[node]), weight)
            if g != INF and space.cost[end] != INF:
                longer = Path(space.nodes[end], g, space.h_used(end), path.depth + 1, weight, path)
                yield link, (value, after := f(longer), longer)
                if end not in seen or longer.node not in path.nodes:
                    seen.add(end)
                    queue.append((end, longer, after))


@within_limits
def monotone(
    problem: AnyProblem,
    measure: MeasureLike | None = None,
    *,
    start: Node = None,
    goal: Goal = None,
    **reading: Unpack[Reading],
) -> Verdict:
    """Check that a node's cost never falls when a child's rises.

    The built-in recursive measures are monotone by construction. A :class:`Measure` is tried on
    all the values that each node's children can take, and on some from elsewhere in the problem.
    """
    options: Options = {"start": start, "goal": goal, "measure": measure, **reading}
    view = open_view(problem, options)
    costing = costing_of(view)
    name = quote(costing.public)
    if not costing.recursive:
        return Verdict(None, f"not applicable: {name} is no recursive measure", applicable=False)
    if costing.numeric:
        return Verdict(True, f"the measure {name} is monotone by construction")
    return monotonicity(whole_space(view))


def monotonicity(space: Space) -> Verdict:
    """Judge a measure of the user's on a listed space."""
    attainable, doubt = _attainable(space)
    everywhere = _distinct([value for values in attainable for value in values[:_MOST_BORROWED]])
    borrowed = everywhere[:: len(everywhere) // _MOST_BORROWED + 1]
    if len(borrowed) == 1 and isinstance(borrowed[0], Number):  # else nothing would ever rise
        borrowed.append(add(everywhere[0], 1))
    faults = [
        (node, links, *fall)
        for node in range(len(space.nodes))
        for links in space.options(node)
        for fall in islice(_falls(space, node, links, attainable, borrowed), 1)
    ]
    if not faults:
        message = f"the measure is monotone on the values of all {counted(len(attainable), 'node')}"
        return undecided(doubt, "the measure fell nowhere") if doubt else Verdict(True, message)
    parent, links, link, low, high, before, after = faults[0]
    node, child = space.nodes[parent], space.nodes[space.child[link]]
    message = (
        f"the measure is not monotone: {counted(len(faults), 'violation')}\n  when {quote(child)} "
        f"rises from {number_text(low)} to {number_text(high)}, {quote(node)} falls from "
        f"{number_text(before)} to {number_text(after)}"
    )
    chosen = dict.fromkeys(space.ends(links), ()) | {parent: links}
    shown = shown_in_time(space.view, node, lambda: space.listing(chosen))
    return violated(message, len(faults), node, child, cost=before, true_cost=after, **shown)


def _distinct(values: list[Any]) -> list[Any]:
    return [value for value, _ in groupby(sorted(values))]  # they need not be hashable


def _combined(space: Space, node: int, links: Sequence[int], axes: list[list[Any]]) -> list[Any]:
    """Return a node's value for each combination of the values below its links."""
    own, below = space.attributes[node], [space.link(link) for link in links]
    grid = in_time(islice(product(*axes), _MOST_COMBINATIONS), space.budget)
    return [space.costing.value(own, list(zip(below, values, strict=True))) for values in grid]


def _attainable(space: Space) -> tuple[list[list[Any]], str | None]:
    """Return the values that each node can take, in order, and what kept that from being all."""
    attainable: list[list[Any]] = [[] for _ in space.nodes]
    doubt, brute_force = space.doubt, None
    for component, cyclic in space.components():
        for node in component:
            found: list[Any] = []
            if cyclic:
                brute_force = brute_force or BruteForce(space)
                with Attempt(doubt, space.budget) as attempt:
                    found.extend(cost for cost, _ in brute_force.solutions(node))
                doubt = attempt.doubt
            for links in [] if cyclic else space.options(node):
                found += _combined(space, node, links, [attainable[n] for n in space.ends(links)])
            found = _distinct([value for value in found if value != INF])
            attainable[node] = found[:_MOST_VALUES]
            if len(found) > _MOST_VALUES:
                doubt = doubt or "values"
    grids = (prod(len(attainable[n]) for n in space.children(node)) for node in space.ands)
    return attainable, doubt or ("values" if max(grids, default=0) > _MOST_COMBINATIONS else None)


def _falls(
    space: Space, node: int, links: Sequence[int], attainable: list[list[Any]], borrowed: list[Any]
) -> Iterator[tuple[int, Any, Any, Any, Any]]:
    """Yield a link, a lower and a higher value below it, and the node's falling values."""
    axes = [attainable[child] for child in space.ends(links)]
    if not links or not all(axes):
        return
    values = _combined(space, node, links, axes)
    stride = 1  # how far apart in the grid two values lie that differ by one step on this axis
    for link, axis in zip(reversed(links), reversed(axes), strict=True):
        for index in range(len(values) - stride if len(axis) > 1 else 0):
            step = index // stride % len(axis)
            if step + 1 < len(axis) and above(values[index], values[index + stride]):
                yield link, axis[step], axis[step + 1], values[index], values[index + stride]
        stride = min(stride * len(axis), len(values))
    lowest = [axis[:1] for axis in axes]
    for place, link in enumerate(links[:_MOST_BORROWED]):
        results = _combined(space, node, links, [*lowest[:place], borrowed, *lowest[place + 1 :]])
        for (low, before), (high, after) in pairwise(zip(borrowed, results, strict=True)):
            if above(before, after):
                yield link, low, high, before, after
