"""How many solution graphs a problem has."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from andor.kernel.bottom_up import BottomUp
from andor.kernel.index_view import indexed
from andor.model.attributes import Node
from andor.model.exploration import list_nodes
from andor.model.graphs import Listing, graph_of
from andor.model.labeling import label_listing
from andor.model.query import Goal, Query, Weight
from andor.model.views.forms import AnyProblem, view_of
from andor.model.views.view import View
from andor.questions.partition import Part, split
from andor.reduction.exact import new_values
from andor.support.collector import collection_paused
from andor.support.errors import ProblemError
from andor.support.limits import Budget, Stop
from andor.support.numbers import INF, check_whole
from andor.support.walks import components
from andor.support.wording import quote


def count_solutions(
    graph: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    limit: int | None = 100_000,
    weight: Weight = "weight",
    without: Iterable[Node] = (),
    time_limit: float | None = None,
) -> int:
    """Return the number of solution graphs.

    A formula gives it, however large, where there is no cycle and no solution meets the same
    choice twice. Otherwise they are listed, and more than ``limit`` is an error.

    >>> import andor, networkx as nx
    >>> andor.count_solutions(nx.complete_graph(5), 0, 4)
    16
    """
    most = INF if limit is None else check_whole(limit, 0, "limit")
    budget = Budget(time_limit)
    view = view_of(graph, Query(start, goal, None, weight, without), budget)
    view.measure_stated = True  # the number does not depend on costs, so none is needed
    try:
        skeleton = _skeleton(view)
        if not skeleton:
            return 0
        bare = indexed(view_of(graph_of(skeleton), Query(view.start), budget))
        values, root = new_values(bare), bare.id_of(view.start)
        values.settles_all, values.revised = True, []
        values.solve(root, False)
        settled = {bare.index.ids.nodes[node]: at for at, node in enumerate(values.revised)}
        values.revised = None
        number, is_exact = _by_formula(skeleton, view.start, settled, budget)
        if is_exact:
            return number
        if number <= most and (number := _by_listing(values, root, most)) <= most:
            return number
    except Stop as stop:
        if stop.reason == "time_limit":
            raise TimeoutError("count_solutions reached its time_limit") from None
        raise ProblemError("the problem outgrew max_memory; counting needs a finite one") from None
    raise ProblemError(
        f"there are more than {limit:,} solution graphs, and as they share parts or lie on cycles "
        "they must be listed to be counted; raise the limit"
    )


@collection_paused
def _skeleton(view: View) -> Listing:
    """List what can be part of a solution, without its costs; nothing if there is no solution."""
    listing, reason = list_nodes(view, [view.start])
    if reason is not None:
        raise Stop(reason)
    labels = label_listing(listing)
    skeleton: Listing = {}
    todo = [] if labels[view.start] == "unsolvable" else [view.start]
    while todo:
        view.budget.check()
        node = todo.pop()
        attributes, links = listing[node]
        if attributes.get("unexpanded") and not attributes["goal"]:
            raise ProblemError(f"node {quote(node)} is unexpanded, so the number is not known")
        if node not in skeleton:
            kept = [
                c
                for c, link in links.items()
                if labels[c] != "unsolvable" and link["weight"] != INF
            ]
            own = {"kind": attributes["kind"], "goal": attributes["goal"]}
            skeleton[node] = (own, {child: {} for child in kept})
            todo += kept
    return skeleton


def _by_formula(
    skeleton: Listing, start: Node, settled: dict[Node, int], budget: Budget
) -> tuple[int, bool]:
    """Add at OR nodes and multiply at AND nodes; return a lower bound, and whether it is exact.

    A product counts too many if two parts hold the same choice, so such a part is left out. So is
    a link that could close a cycle.
    """
    parents = Counter(child for _, links in skeleton.values() for child in links)
    multiplies = any(own["kind"] == "and" and len(links) > 1 for own, links in skeleton.values())
    number: dict[Node, int] = {}
    shared_choices: dict[Node, int] = {}  # a bit for each such node below
    is_exact, next_bit = True, 0
    for component in components([start], lambda node: skeleton[node][1], budget.check):
        for node in sorted(component, key=settled.__getitem__):
            attributes, links = skeleton[node]
            is_and = attributes["kind"] == "and" or not links
            total, below = int(is_and), 0
            for child in links:
                if child not in number or (is_and and below & shared_choices[child]):
                    is_exact = False
                    continue
                total = total * number[child] if is_and else total + number[child]
                below |= shared_choices[child]
                parents[child] -= 1
                if not parents[child] and child != start:
                    del number[child], shared_choices[child]  # these can be huge
            if multiplies and total > 1 and parents[node] > 1:
                below |= 1 << next_bit
                next_bit += 1
            number[node], shared_choices[node] = total, below
    return number[start], is_exact


def _by_listing(values: BottomUp, start: int, most: Any) -> int:
    """Count the solutions one by one, up to one more than ``most``."""
    number = 0
    parts = [Part()]
    while parts and number <= most:
        values.banned = banned = parts.pop().banned_links(values.index)
        values.solve(start, False)
        if values.has_value(start):
            number += 1
            parts += split(banned, values.free_choices(values.base_nodes(start)))
    return number
