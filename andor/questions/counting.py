"""How many solution graphs a problem has."""

from collections import Counter, deque
from collections.abc import Iterable
from itertools import islice
from typing import Any

from andor.kernel import COMPILED
from andor.kernel.and_or.census import Census
from andor.kernel.and_or.departures import Departures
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
from andor.support.walks import children_first, is_acyclic
from andor.support.wording import quote

_USUAL_LIMIT = 100_000
_STEPS_A_SOLUTION = 2000  # of backtracking take about as long as listing one


def count_solutions(
    graph: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    limit: int | None = _USUAL_LIMIT,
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
    start, budget = run.view.start, run.budget
    has_and = any(own["kind"] == "and" and links for own, links in skeleton.values())
    loops = run.view.measure.may_loop and has_and and not is_acyclic(start, below_in(skeleton))
    place = _solving_order(skeleton, loops, budget)
    # Any order will do for paths, and depth first leaves the most of them.
    order = place if has_and else budget.paced(children_first(start, below_in(skeleton)))
    number, is_exact = (0, False) if loops else _by_formula(skeleton, start, order, budget)
    if is_exact:
        return number
    if number <= most:
        number, is_exact = _by_backtracking(skeleton, start, place, loops, most, budget)
    if number <= most and not is_exact:
        number = (_policies if loops else _by_listing)(run, skeleton, most)
    return number if number <= most else None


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


def _solving_order(skeleton: Listing, loops: bool, budget: Budget) -> dict[Node, int]:
    """Number the nodes so that each can be solved through earlier ones; if it ``loops``, by luck.

    A node comes after all its children, unless a cycle prevents that.
    """
    parents: dict[Node, list[Node]] = {node: [] for node in skeleton}
    missing = {}
    for node, (_, links) in budget.paced(skeleton.items()):
        missing[node] = len(links)
        for child in links:
            parents[child].append(node)
    place: dict[Node, int] = {}
    ready = deque([node for node in skeleton if not missing[node]])
    while ready:
        budget.check()
        if (node := ready.popleft()) not in place:
            place[node] = len(place)
            for parent in parents[node]:
                missing[parent] -= 1
                if not missing[parent]:
                    ready.appendleft(parent)
                elif loops or skeleton[parent][0]["kind"] == "or":
                    ready.append(parent)
    return place


def _by_formula(
    skeleton: Listing, start: Node, order: Iterable[Node], budget: Budget
) -> tuple[int, bool]:
    """Add at OR nodes and multiply at AND nodes; return a lower bound, and whether it is exact.

    A product counts too many if two parts hold the same choice, so such a part is left out. So is
    a link to a node that is later in the ``order``, which could close a cycle.
    """
    parents = Counter(child for _, links in skeleton.values() for child in links)
    multiplies = any(own["kind"] == "and" and len(links) > 1 for own, links in skeleton.values())
    number: dict[Node, int] = {}
    shared_choices: dict[Node, int] = {}  # a bit for each such node below
    is_exact, next_bit = True, 0
    for node in order:
        budget.check()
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


def _by_backtracking(
    skeleton: Listing, start: Node, place: dict[Node, int], loops: bool, most: Any, budget: Budget
) -> tuple[int, bool]:
    """Return a lower bound that took little time, and whether it is exact."""
    children, is_and = [], []
    for node, at in budget.paced(place.items()):
        own, links = skeleton[node]
        is_and.append(own["kind"] == "and" or not links)
        below = sorted(map(place.__getitem__, links))
        # A policy is sure to end if each of its choices has a chance to get nearer to a goal.
        children.append([c for c in below if c < at] if loops and not is_and[-1] else below)
    steps = _STEPS_A_SOLUTION * (min(most, _USUAL_LIMIT) + len(place))
    census = Census(children, is_and, loops, steps if COMPILED else steps // 10, budget)
    return census.count(place[start], min(most, UNLIMITED)), census.is_complete and not loops


def _by_listing(run: Run, skeleton: Listing, most: Any) -> int:
    """Count the solutions, with a short wait for each, up to one more than ``most``."""
    values = new_values(indexed(view_of(graph_of(skeleton), Query(run.view.start), run.budget)))
    number = 0
    parts = [Part()]
    while parts and number <= most:
        banned = parts.pop().banned_links(values.index)
        values.solve(False, True, banned)
        if values.has_value(values.start):
            number += 1
            parts += split(banned, Departures(values).free_choices())
    return number


def _policies(run: Run, skeleton: Listing, most: Any) -> int:
    """Count the policies that are sure to end, up to one more than ``most``."""
    chances = {
        node: (own, {c: {"p": 1 / len(links)} for c in links} if own["kind"] == "and" else links)
        for node, (own, links) in skeleton.items()
    }
    view = view_of(graph_of(chances), Query(run.view.start, measure=run.view.measure), run.budget)
    return sum(1 for _ in islice(cheapest_first(run, view), min(most + 1, UNLIMITED)))
