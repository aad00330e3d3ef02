"""The theorems about A*."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from operator import attrgetter
from typing import Any

from andor.model.attributes import Node
from andor.support.numbers import INF, add, exceeds, number_text as text
from andor.support.wording import quote
from andor.verify.distances import reach
from andor.verify.evidence import Breaches, Evidence, NotApplicable, Theorem, require
from andor.verify.path_steps import legal_path_steps, replay
from andor.verify.tolerance import differ
from andor.verify.walks import in_time


def _require_astar(run: Evidence) -> None:
    require(run.is_astar, "the search is not A*")
    run.require_no_negative_weight()
    require("max_cost" not in run.settings, "max_cost prunes the search")
    require(not run.space.ands, "the problem has AND nodes")


def bounded_expansion(run: Evidence) -> Breaches:
    """No expansion has f above M, the largest g + h along any one solution path."""
    _require_astar(run)
    run.require_no_negative_h()
    require(run.space.goals or run.space.doubt, "there is no solution path")
    highest = max(run.expansions(), key=lambda step: step.f, default=None)
    if highest is not None and run.space.nodes:
        below = reach(run.space, lambda f: run.above(highest.f, f))
        if any(run.space.nodes[goal] in below for goal in run.space.goals):
            fault = f"f = {text(highest.f)} is above the largest g + h along a solution path"
            yield highest, highest.node, fault
    run.require_whole()


def shallowest_open(run: Evidence) -> Breaches:
    """Before each selection, the shallowest OPEN node of a cheapest path has g = g*."""
    _require_astar(run)
    space, g_star = run.space, run.g_star

    def next_on_cheapest_paths(node: Node) -> list[Node]:
        parent = space.number[node]
        paid = add(g_star[node], space.cost[parent])
        return [
            child
            for link in space.links(parent)
            if g_star[child := space.nodes[space.child[link]]] != INF
            and run.h(space.child[link]) != INF
            and not exceeds(add(paid, space.weight[link]), g_star[child], 1e-14)
        ]

    # The nodes to which a cheapest path leads with no OPEN node before them. Those that are CLOSED
    # have been looked through, so each step need only look at what it changed.
    exposed, passed = {run.start}, set()
    changed = [run.start]
    for step, lists in replay(run):
        for node in changed:
            if node in lists.open:
                if differ(g := lists.open[node].g, g_star[node]):
                    place = f"{quote(node)} is the shallowest OPEN node of a cheapest path"
                    yield step, node, f"{place}, with g = {text(g)} but g* = {text(g_star[node])}"
            elif node not in lists.arrivals:
                yield step, node, f"a cheapest path to {quote(node)} has no node on OPEN"
            elif node in lists.closed and node not in passed:
                passed.add(node)
                changed.extend(following := next_on_cheapest_paths(node))
                exposed.update(following)
        touched = [step.node, *(arrival.node for arrival in step.generated)]
        changed = [node for node in touched if node in exposed]


def c_star_bounded_open(run: Evidence) -> Breaches:
    """Before each selection, some node of an optimal solution path is OPEN with f <= C*."""
    _require_astar(run)
    run.require_admissible()
    require(run.c_star != INF, "there is no solution path")
    path = run.costs.solution(0)
    bounded: set[Node] = set()
    changed = [run.start]
    for step, lists in replay(run):
        for node in changed:
            bounded.discard(node)
            arrival = lists.open.get(node) if node in path else None
            if arrival is not None and not run.above(arrival.f, run.c_star):
                bounded.add(node)
        if not bounded:
            fault = f"no node of an optimal path is OPEN with f <= C* = {text(run.c_star)}"
            yield step, step.node, fault
        changed = [step.node, *step.dropped, *(arrival.node for arrival in step.generated)]


def expansions_within_c_star(run: Evidence) -> Breaches:
    """Every expansion has f <= C*, and at the end no OPEN node has f < C*."""
    _require_astar(run)
    run.require_admissible()
    c_star = run.c_star
    for step in run.expansions():
        if run.above(step.f, c_star):
            yield step, step.node, f"it expands f = {text(step.f)}, above C* = {text(c_star)}"
    if run.trace and run.result.reason is None:
        *_, (last, lists) = replay(run)
        for node, arrival in lists.open.items():
            if run.above(c_star, arrival.f):
                fault = f"f = {text(arrival.f)} < C* = {text(c_star)}"
                yield last, node, f"{quote(node)} is left OPEN with {fault}"


def expanded_set(run: Evidence) -> Breaches:
    """A* expands each node with B < C*, and none with B > C*."""
    _require_astar(run)
    run.require_admissible()
    yield from _expanded_between(run, "B", partial(reach, run.space))


def _expanded_between(run: Evidence, name: str, nodes: Callable[..., Any]) -> Breaches:
    """A* expands each node whose figure is below C*, and none above: ``nodes(admits)`` has them."""
    c_star, allowed = run.c_star, nodes(lambda f: not run.above(f, run.c_star))
    expanded = set()
    for step in run.expansions():
        expanded.add(step.node)
        if step.node not in allowed:
            fault = f"{quote(step.node)} is expanded, with {name} above C* = {text(c_star)}"
            yield step, step.node, fault
    for node in nodes(lambda f: run.above(c_star, f)) if run.result.reason is None else ():
        if node not in expanded:
            fault = f"{quote(node)} is not expanded, with {name} below C* = {text(c_star)}"
            yield None, node, fault


def no_reopening(run: Evidence) -> Breaches:
    """g = g* at each expansion, nothing is reopened, and the selected f never falls."""
    _require_astar(run)
    run.require_consistent()
    for step, lists in replay(run):
        if differ(step.g, g_star := run.g_star.get(step.node, INF)):
            fault = f"g = {text(step.g)}, but g* = {text(g_star)}"
            yield step, step.node, f"{quote(step.node)} is selected with {fault}"
        for arrival in step.generated:
            if arrival.place in lists.closed:
                yield step, arrival.node, f"{quote(arrival.node)} is reopened"
    for earlier, step in pairwise(run.steps()):
        if run.above(earlier.f, step.f):
            yield step, step.node, f"f falls from {text(earlier.f)} to {text(step.f)}"


def consistent_expanded_set(run: Evidence) -> Breaches:
    """A* expands each node with g* + h < C*, and none with g* + h > C*."""
    _require_astar(run)
    run.require_consistent()
    f = {node: add(g, run.h(n)) for n, (node, g) in enumerate(run.g_star.items())}
    yield from _expanded_between(run, "g* + h", lambda admits: {n: 0 for n in f if admits(f[n])})


def dominance(run: Evidence) -> Breaches:
    """What A* expands under h2 > h1, it also expands under h1."""
    _require_astar(run)
    if (weaker := run.less_informed) is None:
        raise NotApplicable("no run with a weaker h was given as less_informed")
    _require_astar(weaker)
    weaker.require_ended()
    for each in (run, weaker):
        each.require_admissible()
        each.require_whole()
    require(run.c_star != INF, "there is no solution path")
    question = attrgetter("nodes", "goals", "cost", "child", "weight")
    require(question(run.space) == question(weaker.space), "the runs answer different questions")
    inner = in_time(filter(run.space.needs_h, range(len(run.space.nodes))), run.budget)
    stronger = all(run.above(run.h(node), weaker.h(node)) for node in inner)
    require(stronger, "h is not above the weaker h at every non-goal")
    expanded = {step.node for step in weaker.expansions()}
    for step in run.expansions():
        if step.node not in expanded:
            yield step, step.node, f"{quote(step.node)} is not expanded under the weaker h"


PATH_THEOREMS: dict[str, Theorem] = {
    "legal steps": legal_path_steps,
    "bounded expansion": bounded_expansion,
    "shallowest OPEN node": shallowest_open,
    "C*-bounded OPEN node": c_star_bounded_open,
    "expansions within C*": expansions_within_c_star,
    "expanded set": expanded_set,
    "no reopening": no_reopening,
    "expanded set, consistent h": consistent_expanded_set,
    "dominance": dominance,
}
