"""Why a problem has no solution: what is missing, what is circular, and what would mend it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import nullcontext
from functools import partial

from andor.kernel.and_or.labels import Labels
from andor.kernel.graph.index_view import indexed
from andor.model.attributes import Attributes, Links, Node
from andor.model.exploration import Exploration
from andor.model.labeling import solved_nodes
from andor.model.listings import Listing, is_available, is_tip, usable_children
from andor.model.measures import MeasureLike
from andor.model.query import Goal, Weight
from andor.model.rules import RuleNode
from andor.model.views.forms import AnyProblem
from andor.model.views.view import View
from andor.results.explanations import Explanation, Fixes, Sets
from andor.results.run import Run, question
from andor.risk.circuit import circuit_of
from andor.risk.diagrams import Diagrams
from andor.risk.minimal_sets import failing, smallest_first
from andor.support.collector import collection_paused
from andor.support.limits import UNLIMITED, Budget, Check
from andor.support.walks import components, shortest_cycle

_FIRST_LISTING = 1_000  # nodes of a problem that may be infinite
_MOST_CYCLES_IN_A_COMPONENT = 20
_CYCLE_SEARCH_LINKS = 100_000  # are followed at most, in the search for a component's other cycles
_PRINTING_PATIENCE = 1_000_000


def explain(
    graph: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    without: Iterable[Node] = (),
    weight: Weight = "weight",
    measure: MeasureLike | None = None,
    time_limit: float | None = None,
    max_memory: int | None = None,
) -> Explanation:
    """Say why the start is unsolvable: its dead ends, its cycles, and the fixes.

    A fix is a minimal set whose supply would solve the start, drawn from the dead ends and the OR
    nodes on a cycle of unsolvable nodes. The limits hold for this call, and afresh for each
    reading of the fixes, which raises LimitError if one ends it.

    >>> import andor
    >>> lamp = andor.AndOrGraph(start="lamp")
    >>> _ = lamp.add_rule("lamp", ["glass", "wick"]), lamp.add_rule("glass", ["sand"])
    >>> lamp.add_goal("wick")
    >>> print(andor.explain(lamp))
    lamp is unsolvable.
    Missing: lamp needs glass, which needs sand, which is neither a goal nor reducible.
    To solve it, supply sand.
    """
    options = question(weight, without, time_limit, max_memory)
    run = Run("explain", graph, start, goal, options, measure)
    run.budget.reserve()
    with run, collection_paused if run.view.listed else nullcontext():  # callbacks leave garbage
        return _explain(run.view, partial(Budget, time_limit, max_memory=max_memory))
    unknown = partial(failing, run.limit_error().reason)
    return Explanation(run.view.start, "stopped", Fixes(unknown), unknown, run.reason)


def _explain(view: View, new_budget: partial[Budget]) -> Explanation:
    check, retries = view.budget.check, view.measure.may_loop
    listing, solved = _listed(view)
    if view.start in solved:
        nothing_needed = partial(iter, [frozenset[Node]()])
        return Explanation(view.start, "solved", Fixes(nothing_needed), nothing_needed)

    needs, parents = _unsolved_part(listing, view.start, solved, check)
    budget = view.budget
    tips: list[Node] = []
    dead_ends: list[Node] = []
    part: Listing = {}
    nearness: dict[Node, int] = {}
    elements: dict[Node, Node] = {}
    wanted: dict[Node, Collection[Node]] = {}
    for node, children in budget.paced(needs.items()):
        part[node], nearness[node] = _trimmed(listing, node, needs), len(nearness)
        # A solved part matters only as the lucky outcome of a retry.
        wanted[node] = children if retries else part[node][1]
        if not children:
            (tips if is_tip(listing[node][0]) else dead_ends).append(node)
            elements[node] = node
    ordered = []
    cycles: list[list[Node]] = []
    for component in components([view.start], lambda node: part[node][1], check):
        ordered.append(component)
        if len(component) > 1 or component[0] in part[component[0]][1]:
            elements.update((n, n) for n in budget.paced(component) if part[n][0]["kind"] == "or")
            cycles.extend(_cycles(part, component, nearness, check))
    diagrams = Diagrams(circuit_of(listing, wanted, elements, ordered, retries, check))
    is_open = bool(tips) and view.start in solved_nodes(listing, retries, check, tips)
    return Explanation(
        view.start,
        "stopped" if is_open else "unsolvable",
        Fixes(partial(_fixes, diagrams, new_budget, UNLIMITED)),
        partial(_fixes, diagrams, new_budget, _PRINTING_PATIENCE),
        "unexpanded" if is_open else None,
        dead_ends,
        [node for node in dead_ends if listing[node][1] or not is_available(listing[node][0])],
        sorted(cycles, key=lambda cycle: nearness[cycle[0]]),
        part,
        parents,
    )


def _listed(view: View) -> tuple[Listing, set[Node]]:
    """List the problem, or enough to solve its start, and return that with the solved nodes."""
    if view.listed and not view.measure.may_loop:
        return Labels(indexed(view)).unsolved_part()
    # An infinite space may be solvable, so callbacks are listed a piece at a time.
    graph = Exploration(view, [view.start])
    max_nodes = UNLIMITED if view.listed else _FIRST_LISTING
    while True:
        listing = graph.expand_all(most=max_nodes)
        solved = solved_nodes(listing, view.measure.may_loop, view.budget.check)
        if view.start in solved or len(listing) < max_nodes:
            return listing, solved
        max_nodes *= 8


def _fixes(diagrams: Diagrams, new_budget: partial[Budget], patience: int) -> Sets:
    return smallest_first(diagrams, new_budget().reserve(), patience=patience)


def _unsolved_part(
    listing: Listing, start: Node, solved: set[Node], check: Check
) -> tuple[dict[Node, list[Node]], dict[Node, Node]]:
    """Walk the unsolved nodes breadth first, and return the children and the parent of each."""

    def is_option(node: Node) -> bool:
        # An unavailable rule is not something to supply; its problem is.
        attributes, links = listing[node]
        return bool(node in solved or is_tip(attributes) or usable_children(attributes, links))

    needs: dict[Node, list[Node]] = {}
    parents = {start: start}
    queue = [start]
    for node in queue:
        check()
        children = needs[node] = usable_children(*listing[node])
        if listing[node][0]["kind"] == "or":
            children[:] = [c for c in children if type(c) is not RuleNode or is_option(c)]
        for child in children:
            if child not in parents and child not in solved:
                parents[child] = node
                queue.append(child)
    return needs, parents


def _trimmed(
    listing: Listing, node: Node, needs: Mapping[Node, list[Node]]
) -> tuple[Attributes, Links]:
    """Return a node's attributes and links, less whatever is solved or unavailable."""
    attributes, links = listing[node]
    kept = [child for child in needs[node] if child in needs]
    if len(kept) == len(links):
        return listing[node]
    links = {child: links[child] for child in kept}
    if isinstance(attributes.get("parts"), tuple):
        attributes = attributes | {"parts": tuple(filter(links.__contains__, attributes["parts"]))}
    return attributes, links


def _cycles(
    part: Listing, component: list[Node], nearness: Mapping[Node, int], check: Check
) -> Iterator[list[Node]]:
    """Yield a shortest cycle through each problem of a component, or through the nearest."""
    members = set(component)
    covered: set[Node] = set()
    followed = count = 0

    def below(node: Node) -> Iterable[Node]:
        nonlocal followed
        followed += len(part[node][1])
        return filter(members.__contains__, part[node][1])

    for first in sorted(component, key=nearness.__getitem__):
        if first not in covered and not isinstance(first, RuleNode):
            cycle = shortest_cycle(first, below, check)
            covered.update(cycle)
            yield [node for node in cycle if not isinstance(node, RuleNode)]
            count += 1
            if count == _MOST_CYCLES_IN_A_COMPONENT or followed > _CYCLE_SEARCH_LINKS:
                return
