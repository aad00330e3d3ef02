"""What the theorems ask of a graph, of an f and of a measure."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby, islice, pairwise, product
from math import prod
from numbers import Number
from operator import itemgetter
from typing import Any, Unpack

from andor.model.attributes import Attributes, Links, Node
from andor.model.graphs import Listing
from andor.model.measures import MeasureLike, node_value
from andor.model.problems import Heuristic
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.model.views.view import View
from andor.results.bases import Path
from andor.results.verdicts import Counterexample, Verdict
from andor.support.errors import ProblemError
from andor.support.limits import Stop
from andor.support.numbers import INF, add, check_whole, number_text
from andor.support.wording import link_name, quote
from andor.verify.brute_force import BruteForce
from andor.verify.options import Options, Reading, most_nodes, open_view
from andor.verify.reports import counted, names, shown_by, undecided, violated, within_limits
from andor.verify.space import Space, above, part_of_the_time, whole_space
from andor.verify.walks import components

_MOST_VALUES = 200  # kept for one node
_MOST_COMBINATIONS = 10_000  # of its children's values, tried for one node
_PROBES = 8


@within_limits
def prop_g(problem: AnyProblem, **options: Unpack[Options]) -> Verdict:
    """Check Prop(G): finitely many successors for each node, and weights of at least some δ > 0.

    A finite graph needs only that no weight or cost is negative.
    """
    view = open_view(problem, options)
    return positivity(whole_space(view, most_nodes(view, options)))


def positivity(space: Space) -> Verdict:
    """Judge Prop(G) on a listed space."""
    size = f"{counted(len(space.nodes), 'node')} and {counted(len(space.child), 'link')}"
    weight, cost = min(space.weight, default=INF), min(space.cost, default=INF)
    if not space.negative:
        if space.doubt:
            return undecided(space.doubt, f"in {size} the least weight is {number_text(weight)}")
        return Verdict(True, f"Prop(G) holds: the graph has {size}, and no negative weight")
    count = sum(number < 0 for column in (space.weight, space.cost) for number in column)
    if weight <= cost:
        link = space.weight.index(weight)
        parent, end = space.parent[link], space.child[link]
        node, child = space.nodes[parent], space.nodes[end]
        fault = f"{link_name(node, child)} weighs {number_text(weight)}"
        listing = space.listing({end: (), parent: (link,)})
    else:
        parent = space.cost.index(cost)
        node, child = space.nodes[parent], None
        fault = f"node {quote(node)} costs {number_text(cost)}"
        listing = space.listing({parent: ()})
    evidence = shown_by(listing, node, space.measure)
    example = Counterexample(node, child, cost=min(weight, cost), **evidence)
    among = f", the lowest of {count:,} negative numbers" if count > 1 else ""
    return violated(f"Prop(G) fails: {fault}{among}", example, count)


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
    continued: dict[tuple[Node, Node], list[tuple[Any, Any, Path]]] = {}
    most, doubt = check_whole(max_paths, 0, "max_paths"), None
    try:
        with part_of_the_time(view.budget):
            for count, entry in enumerate(_continuations(view, f, most_nodes(view, options))):
                if count >= most:
                    raise Stop("max_paths")
                continued.setdefault(entry[0], []).append(entry[1:])
    except Stop as stop:
        doubt = stop.reason
    faults = []
    for rivals in continued.values():
        view.budget.check()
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
        message = f"f is order preserving on all {size}"
        return undecided(doubt, message + " seen") if doubt else Verdict(True, message)
    pair = min(faults, key=lambda pair: pair[0][2].depth + pair[1][2].depth)
    node, child = pair[0][2].nodes[-2:]
    message = (
        f"f is not order preserving: {counted(len(faults), 'violation')} in {size}\n  of two paths "
        f"to {quote(node)}, the first is no worse, until both go on to {quote(child)}"
    )
    listing: Listing = {}
    for before, after, path in pair:
        route = names(path.nodes[:-1], " -> ")
        message += f"\n  {route}: f = {number_text(before)}, then {number_text(after)}"
        for step in path.steps():
            listing.setdefault(step.node, (view.attributes(step.node), {}))
            if step.parent is not None:
                listing[step.parent.node][1][step.node] = {"weight": step.weight}
    evidence = shown_by(listing, view.start, "sum")
    evidence["path"] = pair[0][2].nodes
    example = Counterexample(node, child, cost=pair[0][1], true_cost=pair[1][1], **evidence)
    return violated(message, example, len(faults))


def _continuations(
    view: View, f: Callable[[Path], Any], max_nodes: int
) -> Iterator[tuple[tuple[Node, Node], Any, Any, Path]]:
    """Yield, shortest first, each path's last link, its f before and after that, and the path."""

    @cache
    def read(node: Node) -> tuple[Attributes, Any]:
        if read.cache_info().currsize >= max_nodes:
            raise Stop("max_nodes")
        attributes = view.attributes(node)
        if attributes["kind"] == "and" and not attributes["goal"]:
            raise ProblemError(f"node {quote(node)} is an AND node, and f ranks only paths")
        goal = attributes["goal"]
        return attributes, attributes["cost"] if goal else view.estimate(node, attributes)

    @cache
    def links(node: Node) -> Links:
        view.budget.count_expansion()
        return view.links(node, read(node)[0])

    root = Path(view.start, 0, read(view.start)[1])
    queue, seen = [(root, f(root))], {view.start}
    for path, value in queue:
        for child, link in links(path.node).items():
            view.budget.check()
            g = add(add(path.g, read(path.node)[0]["cost"]), link["weight"])
            if g == INF or read(child)[0]["cost"] == INF:
                continue
            longer = Path(child, g, read(child)[1], path.depth + 1, link["weight"], path)
            after = f(longer)
            yield (path.node, child), value, after, longer
            earlier = path if child in seen else None
            while earlier is not None and earlier.node != child:
                earlier = earlier.parent
            if earlier is None:
                seen.add(child)
                queue.append((longer, after))
    if any(read(node)[0].get("unexpanded") for node in seen):
        raise Stop("unexpanded")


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
    if view.measure == "shared":
        return Verdict(None, "not applicable: 'shared' is no recursive measure", applicable=False)
    if isinstance(view.measure, str):
        return Verdict(True, f"the measure {view.measure!r} is monotone by construction")
    return monotonicity(whole_space(view, most_nodes(view, options)))


def monotonicity(space: Space) -> Verdict:
    """Judge a measure of the user's on a listed space."""
    attainable, doubt = _attainable(space)
    everywhere = _distinct([value for values in attainable for value in values[:_PROBES]])
    probes = everywhere[:: len(everywhere) // _PROBES + 1]
    if len(probes) == 1 and isinstance(probes[0], Number):  # else nothing would ever rise
        probes.append(add(everywhere[0], 1))
    faults = [
        (node, links, *fall)
        for node in range(len(space.nodes))
        for links in space.options(node)
        for fall in islice(_falls(space, node, links, attainable, probes), 1)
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
    listing = space.listing({space.child[each]: () for each in links} | {parent: links})
    evidence = shown_by(listing, node, space.measure)
    example = Counterexample(node, child, cost=before, true_cost=after, **evidence)
    return violated(message, example, len(faults))


def _distinct(values: list[Any]) -> list[Any]:
    return [value for value, _ in groupby(sorted(values))]  # they need not be hashable


def _combine(space: Space, node: int, links: Sequence[int], values: Sequence[Any]) -> Any:
    space.budget.check()
    below = [(space.link(link), value) for link, value in zip(links, values, strict=True)]
    return node_value(space.measure, space.attributes[node], below)


def _attainable(space: Space) -> tuple[list[list[Any]], str | None]:
    """Return the values that each node can take, in order, and what kept that from being all."""
    attainable: list[list[Any]] = [[] for _ in space.nodes]
    doubt, brute_force = space.doubt, None
    for component, cyclic in components(space):
        for node in component:
            found = []
            if cyclic:
                brute_force = brute_force or BruteForce(space)
                try:
                    with part_of_the_time(space.budget):
                        for cost, _ in brute_force.solutions(node):
                            found.append(cost)
                except Stop as stop:
                    doubt = stop.reason
            for links in [] if cyclic else space.options(node):
                axes = [attainable[space.child[link]] for link in links]
                grid = islice(product(*axes), _MOST_COMBINATIONS)
                found.extend(_combine(space, node, links, values) for values in grid)
            found = _distinct([value for value in found if value != INF])
            attainable[node] = found[:_MOST_VALUES]
            if len(found) > _MOST_VALUES:
                doubt = doubt or "values"
    for node in space.ands:
        if prod(len(attainable[child]) for child in space.children(node)) > _MOST_COMBINATIONS:
            doubt = doubt or "values"
    return attainable, doubt


def _falls(
    space: Space, node: int, links: Sequence[int], attainable: list[list[Any]], probes: list[Any]
) -> Iterator[tuple[int, Any, Any, Any, Any]]:
    """Yield a link, a lower and a higher value below it, and the node's falling values."""
    axes = [attainable[space.child[link]] for link in links]
    if not links or not all(axes):
        return
    grid = islice(product(*axes), _MOST_COMBINATIONS)
    values = [_combine(space, node, links, each) for each in grid]
    stride = 1  # how far apart in the grid two values lie that differ by one step on this axis
    for link, axis in zip(reversed(links), reversed(axes), strict=True):
        for index in range(len(values) - stride if len(axis) > 1 else 0):
            step = index // stride % len(axis)
            if step + 1 < len(axis) and above(values[index], values[index + stride]):
                yield link, axis[step], axis[step + 1], values[index], values[index + stride]
        stride = min(stride * len(axis), len(values))
    lowest = [axis[0] for axis in axes]
    for position, link in enumerate(links[:_PROBES]):
        varied = ([*lowest[:position], probe, *lowest[position + 1 :]] for probe in probes)
        results = [_combine(space, node, links, each) for each in varied]
        for (low, before), (high, after) in pairwise(zip(probes, results, strict=True)):
            if above(before, after):
                yield link, low, high, before, after
