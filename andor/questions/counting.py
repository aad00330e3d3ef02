"""How many solution graphs a problem has."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any

from andor.kernel.and_or.bottom_up import BottomUp
from andor.kernel.graph.index_view import indexed
from andor.model.attributes import Node
from andor.model.exploration import Exploration
from andor.model.graphs import graph_of
from andor.model.labeling import label_listing
from andor.model.listings import Listing, below_in, is_tip, usable_children
from andor.model.measures import MeasureLike
from andor.model.query import Goal, Query, Weight
from andor.model.views.forms import AnyProblem, view_of
from andor.model.views.view import View
from andor.questions.enumeration import cheapest_first
from andor.questions.partition import Part, split
from andor.reduction.bottom_up import new_values
from andor.results.run import Run, question
from andor.support.collector import collection_paused
from andor.support.errors import LimitError, ProblemError
from andor.support.limits import UNLIMITED, Budget
from andor.support.numbers import INF, check_whole
from andor.support.walks import components, is_acyclic
from andor.support.wording import quote


def count_solutions(
    graph: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    limit: int | None = 100_000,
    weight: Weight = "weight",
    without: Iterable[Node] = (),
    measure: MeasureLike | None = None,
    time_limit: float | None = None,
) -> int:
    """Return the number of solution graphs; under expected cost, of policies that are sure to end.

    A formula gives it, however large, where there is no cycle and no solution meets the same
    choice twice. Otherwise they are listed, and more than ``limit`` raises LimitError.

    >>> import andor, networkx as nx
    >>> andor.count_solutions(nx.complete_graph(5), 0, 4)
    16
    """
    most = INF if limit is None else check_whole(limit, 0, "limit")
    run = Run("count_solutions", graph, start, goal, question(weight, without, time_limit), measure)
    with run:
        skeleton = _skeleton(run.view)
        number = _count(run, skeleton, most) if skeleton else 0
    if run.reason is not None:
        raise run.limit_error()
    if number is None:
        raise LimitError(
            f"there are more than {limit:,} solution graphs, and as they share parts or lie on "
            "cycles they must be listed to be counted; raise the limit",
            "limit",
        )
    return number


def _count(run: Run, skeleton: Listing, most: Any) -> int | None:
    """Return the number, or None if it would take listing more than ``most``."""
    start, measure = run.view.start, run.view.measure
    has_chances = measure.may_loop and any(own["kind"] == "and" for own, _ in skeleton.values())
    if has_chances and not is_acyclic(start, below_in(skeleton)):
        chances = {
            node: (
                own,
                {child: {"p": 1 / len(links)} for child in links}
                if own["kind"] == "and"
                else links,
            )
            for node, (own, links) in skeleton.items()
        }
        view = view_of(graph_of(chances), Query(start, measure=measure), run.budget)
        number = sum(1 for _ in islice(cheapest_first(run, view), min(most + 1, UNLIMITED)))
        return number if number <= most else None
    bare = indexed(view_of(graph_of(skeleton), Query(start), run.budget))
    values = new_values(bare)
    values.take_settled()
    values.solve(False, whole=True)
    settled = {bare.index.ids.nodes[node]: at for at, node in enumerate(values.take_settled())}
    number, is_exact = _by_formula(skeleton, start, settled, run.budget)
    if not is_exact and number <= most:
        number = _by_listing(new_values(bare), most)
    return number if is_exact or number <= most else None


@collection_paused
def _skeleton(view: View) -> Listing:
    """List what can be part of a solution, without its costs; nothing if there is no solution."""
    listing = Exploration(view, [view.start]).expand_all()
    labels = label_listing(listing, view.measure.may_loop, view.budget.check)
    skeleton: Listing = {}
    todo = [] if labels[view.start] == "unsolvable" else [view.start]
    while todo:
        view.budget.check()
        node = todo.pop()
        attributes, links = listing[node]
        if is_tip(attributes):
            raise ProblemError(f"node {quote(node)} is unexpanded, so the number is not known")
        if node not in skeleton:
            kept = [c for c in usable_children(attributes, links) if labels[c] != "unsolvable"]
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


def _by_listing(values: BottomUp, most: Any) -> int:
    """Count the solutions one by one, up to one more than ``most``."""
    number = 0
    parts = [Part()]
    while parts and number <= most:
        banned = parts.pop().banned_links(values.index)
        values.solve(False, True, banned)
        if values.has_value(values.start):
            number += 1
            parts += split(banned, values.free_choices(values.base_nodes(values.start)))
    return number
