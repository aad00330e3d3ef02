"""Admissibility, consistency and dominance."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import gt
from typing import Any, Unpack

from andor.model.graphs import Listing
from andor.model.measures import LOWEST
from andor.model.problems import Heuristic
from andor.model.rules import RuleNode
from andor.model.views.forms import AnyProblem
from andor.results.verdicts import Counterexample, Verdict
from andor.support.errors import ProblemError
from andor.support.limits import Stop
from andor.support.numbers import INF, number_text
from andor.support.wording import link_name, quote
from andor.verify.costs import Costs
from andor.verify.options import Options, most_nodes, open_view
from andor.verify.reports import (
    counted,
    excess,
    shown_by,
    shown_in_time,
    solution_text,
    undecided,
    violated,
    within_limits,
)
from andor.verify.space import Space, part_of_the_time, whole_space


@within_limits
def admissible(
    problem: AnyProblem, h: Heuristic | None = None, **options: Unpack[Options]
) -> Verdict:
    """Check that h never exceeds the true cost h*, at goals too.

    The counterexample is the node where h is furthest too high, with its cheapest solution.

    >>> import andor
    >>> roads = andor.StateSpaceGraph(start="s")
    >>> roads.add_move("s", "t", 3)
    >>> roads.add_goal("t")
    >>> print(andor.verify.admissible(roads, {"s": 4}))
    h is not admissible: it overestimates at 1 of 2 nodes
      at 's', h = 4 but h* = 3
      path: 's' -> 't'
    """
    return admissibility(estimated_space(problem, h, options))


@within_limits
def consistent(
    problem: AnyProblem, h: Heuristic | None = None, **options: Unpack[Options]
) -> Verdict:
    """Check that h(n) is at most n's own cost + weight + h(n') on every link out of a non-goal.

    At an AND node, h may be at most what the measure makes of its children's. A rule without an
    estimate is looked through, from its problem to its parts.
    """
    return consistency(estimated_space(problem, h, options))


@within_limits
def dominates(
    problem: AnyProblem, h2: Heuristic, h1: Heuristic, **options: Unpack[Options]
) -> Verdict:
    """Check that h2 > h1, strictly, at every node that is no goal.

    In the counterexample, ``h`` is h2 and ``true_cost`` the h1 that it fails to exceed.
    """
    space = estimated_space(problem, h2, options)
    return dominance(space, open_view(problem, options | {"without": ()}, h1).estimate)


def estimated_space(problem: AnyProblem, h: Heuristic | None, options: Options) -> Space:
    """List a whole problem with its estimates."""
    view = open_view(problem, options, h)
    return whole_space(view, most_nodes(view, options), estimates=True)


def admissibility(space: Space, costs: Costs | None = None) -> Verdict:
    """Judge a listed space's estimates against its true costs."""
    size = counted(len(space.nodes), "node")
    h = [space.unknown if each is None else each for each in space.h]
    suspects = [
        node
        for node, given in enumerate(space.h)
        if (given is not None or not (node in space.ands and type(space.nodes[node]) is RuleNode))
        and (given is not None or not space.attributes[node]["goal"])
        and (not space.built_in or space.negative or h[node] > 0)
    ]
    faults, doubt = [], space.doubt
    if suspects and space.goals and (costs is not None or not _is_certified(space)):
        costs = costs or Costs(space, suspects)
        doubt, true = costs.doubt, costs.values
        try:
            with part_of_the_time(space.budget):  # the rest is for the counterexample
                for node in suspects:
                    if true[node] is not INF and h[node] > true[node]:
                        space.budget.check()
                        if space.above(h[node], true[node]):
                            faults.append((excess(h[node], true[node]), -node))
        except Stop as stop:
            doubt = stop.reason
    if not faults or costs is None:
        if doubt:
            return undecided(doubt, f"h overestimates at none of the {size} seen")
        note = "" if space.goals else ", but only because there is no goal; pass goal=..."
        return Verdict(True, f"h is admissible at all {size}{note}")

    worst = -max(faults)[1]
    node, cost = space.nodes[worst], costs.values[worst]
    share = f"{len(faults):,} or more of {size} seen" if doubt else f"{len(faults):,} of {size}"
    message = (
        f"h is not admissible: it overestimates at {share}\n"
        f"  {'worst ' * (len(faults) > 1)}at {quote(node)}, "
        f"h = {number_text(h[worst])} but h* {'<=' if doubt else '='} {number_text(cost)}"
    )
    evidence = shown_in_time(space.view, node, partial(costs.solution, worst))
    if evidence:
        evidence["graph"].nodes[node]["h"] = h[worst]
    example = Counterexample(node, h=h[worst], true_cost=cost, **evidence)
    return violated(message + solution_text(example), example, len(faults))


def _is_certified(space: Space) -> bool:
    """Say whether h is consistent to the last digit and right at the goals, and so admissible."""
    if not space.built_in or space.measure == "shared" or _too_high_goals(space):
        return False
    return next(_inconsistencies(space, _looking_through_rules(space), gt), None) is None


def _too_high_goals(space: Space) -> list[int]:
    return [
        goal
        for goal in space.goals
        if space.h[goal] is not None and space.above(space.h[goal], space.value(goal, (), ()))
    ]


def _looking_through_rules(space: Space) -> list[Any]:
    """Return h for each node: a goal's is at least its cost, and a rule's comes from its parts."""
    h = [space.unknown if each is None else each for each in space.h]
    if INF in space.cost:
        h = [INF if cost == INF else each for cost, each in zip(space.cost, h, strict=True)]
    for goal in space.goals:
        cost = space.value(goal, (), ())
        if space.h[goal] is None or not space.above(h[goal], cost):
            h[goal] = cost
    for node in sorted(space.ands, reverse=True):
        space.budget.check()
        if space.h[node] is None and type(space.nodes[node]) is RuleNode:
            h[node] = next((space.value(node, links, h) for links in space.options(node)), INF)
    return h


def _inconsistencies(
    space: Space, h: list[Any], above: Callable[[Any, Any], bool]
) -> Iterator[tuple[int, Sequence[int], Any]]:
    """Yield each node, with links of its own, by which it is worth less than its h."""
    ands, check = space.ands, space.budget.check
    if space.built_in:
        plus, cost = space.adder(h), space.cost
        columns = zip(space.parent, space.weight, space.child, strict=True)
        for link, (node, weight, child) in enumerate(columns):
            if not link & 255:
                check()
            limit = plus(cost[node], plus(weight, h[child]))
            if h[node] > limit and node not in ands and above(h[node], limit):
                yield node, (link,), limit
    for node in sorted(ands) if space.built_in else range(len(h)):
        for links in space.options(node):
            check()
            limit = space.value(node, links, h)
            # Through a child of which nothing is known, a measure of the user's sets no limit.
            if links and limit is not INF and limit is not LOWEST and above(h[node], limit):
                yield node, links, limit


def consistency(space: Space) -> Verdict:
    """Judge a listed space's estimates against one another."""
    if space.measure == "shared" and space.ands:
        raise ProblemError("consistency needs a recursive measure, and 'shared' is none")
    size = f"{counted(len(space.child), 'link')} of {counted(len(space.nodes), 'node')}"
    h = _looking_through_rules(space)
    violations, worst = 0, None
    try:
        for fault in _inconsistencies(space, h, space.above):
            violations += 1
            rank = excess(h[fault[0]], fault[2])
            if worst is None or rank > worst[0]:
                worst = (rank, *fault)
        doubt = space.doubt
    except Stop as stop:
        doubt = stop.reason
    if worst is None:
        if doubt:
            return undecided(doubt, f"no inconsistency was found on the {size} seen")
        message = f"h is consistent on all {size}"
        for goal in _too_high_goals(space)[:1]:
            message += f", yet not admissible: it overestimates at goal {quote(space.nodes[goal])}"
        return Verdict(True, message)

    _, parent, links, limit = worst
    node = space.nodes[parent]
    child = None if parent in space.ands else space.nodes[space.child[links[0]]]
    listing = _around(space, parent, links, h)
    below = [(name, each["h"]) for name, (each, _) in listing.items() if "h" in each]
    place = f"at AND node {quote(node)}" if child is None else f"on {link_name(node, child)}"
    message = (
        f"h is not consistent: {'at least ' * bool(doubt)}{counted(violations, 'violation')} on "
        f"{size}{' seen' * bool(doubt)}\n  {'worst ' * (violations > 1)}{place}, "
        f"h({quote(node)}) = {number_text(h[parent])} but may be at most {number_text(limit)}"
    )
    if child is not None:
        message += f"\n  the link weighs {number_text(space.weight[links[0]])}"
    if space.cost[parent]:
        message += f"\n  {quote(node)} itself costs {number_text(space.cost[parent])}"
    message += "".join(f"\n  h({quote(n)}) = {number_text(value)}" for n, value in below[1:11])
    example = Counterexample(
        node, child, h[parent], limit, **shown_by(listing, node, space.measure)
    )
    return violated(message, example, violations)


def _around(space: Space, parent: int, links: Sequence[int], h: list[Any]) -> Listing:
    """Return a node with some of its links, down to the next nodes that have an estimate."""
    listing: Listing = {}
    queue = [parent]
    for node in queue:
        name = space.nodes[node]
        if name in listing:
            continue
        derived = space.h[node] is None and type(name) is RuleNode
        own = links if node == parent else space.links(node) if derived else ()
        attributes = space.attributes[node] | ({} if derived else {"h": h[node]})
        if not own and not attributes["goal"]:
            attributes["unexpanded"] = True
        listing[name] = (attributes, {space.nodes[space.child[x]]: space.link(x) for x in own})
        queue.extend(space.child[link] for link in own)
    return listing


def dominance(space: Space, weaker: Callable[..., Any]) -> Verdict:
    """Judge a listed space's estimates against those that a view's ``estimate`` gives."""
    faults, seen, doubt = [], 0, space.doubt
    try:
        for number, (node, attributes) in enumerate(
            zip(space.nodes, space.attributes, strict=True)
        ):
            space.budget.check()
            if attributes["goal"] or attributes["cost"] == INF or type(node) is RuleNode:
                continue
            seen += 1
            h2 = space.unknown if space.h[number] is None else space.h[number]
            h1 = weaker(node, attributes, space.unknown)
            if not space.above(h2, h1):
                faults.append((excess(h1, h2) if h1 != h2 else (0, 0), -number, h2, h1))
    except Stop as stop:
        doubt = stop.reason
    size = counted(seen, "non-goal node")
    if not faults:
        message = f"h2 > h1 at all {size}"
        return undecided(doubt, message + " seen") if doubt else Verdict(True, message)
    _, number, h2, h1 = max(faults)
    node = space.nodes[-number]
    message = (
        f"h2 does not strictly dominate h1: it is no higher at {len(faults):,} of {size}"
        f"{' seen' * bool(doubt)}\n  {'worst ' * (len(faults) > 1)}at {quote(node)}, "
        f"h2 = {number_text(h2)} and h1 = {number_text(h1)}"
    )
    alone: Listing = {node: (space.attributes[-number] | {"h": h2, "unexpanded": True}, {})}
    example = Counterexample(node, None, h2, h1, **shown_by(alone, node, space.measure))
    return violated(message, example, len(faults))
