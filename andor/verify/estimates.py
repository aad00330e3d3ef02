"""Admissibility, consistency and dominance on the nodes that a space holds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import gt
from typing import Any

from andor.model.listings import Listing
from andor.model.measures.custom import LOWEST
from andor.model.views.view import View
from andor.results.verdicts import Verdict
from andor.support.errors import ProblemError
from andor.support.numbers import INF, number_text
from andor.support.wording import link_name, quote, some
from andor.verify.attempts import Attempt
from andor.verify.costs import Costs
from andor.verify.counterexamples import shown_in_time, solution_text
from andor.verify.reports import counted, unrefuted, violated
from andor.verify.space import Space
from andor.verify.tolerance import excess
from andor.verify.walks import in_time


def admissibility(space: Space, costs: Costs | None = None) -> Verdict:
    """Judge a listed space's estimates against its true costs."""
    size, note, h = counted(len(space.nodes), "node"), h_note(space), space.filled(space.h)
    least = 0 if space.costing.numeric and not space.negative else LOWEST  # no h* is below it
    high = [node for node, each in enumerate(h) if least < each]
    suspects = [node for node in high if space.h[node] is not None or space.needs_h(node)]

    def faults(true: list[Any]) -> Iterator[tuple[Any, int]]:
        for node in suspects:
            if true[node] is not INF and h[node] > true[node]:
                space.budget.check()
                if space.above(h[node], true[node]):
                    yield excess(h[node], true[node]), node

    count, doubt = 0, space.doubt
    if suspects and space.goals and (costs is not None or not _is_certified(space)):
        costs = costs or Costs(space, suspects)
        attempt = Attempt(costs.doubt, space.budget)  # the rest is for the counterexample
        count, fault = attempt.worst(faults(costs.values))
        doubt = attempt.doubt
    if not count or costs is None:
        if doubt:
            return unrefuted(doubt, f"h overestimates at none of the {size}", note)
        why = ", but only because there is no goal; pass goal=..."
        why = space.costing.proviso if space.goals else why
        return Verdict(True, f"h is admissible at all {size}{why}{note}")

    (worst,), which = fault, "worst "
    if space.doubt and not space.view.listed:  # the worst of a chance few says little
        with Attempt(budget=space.budget):
            wrong = [node for _, node in faults(costs.values)]
            worst = costs.briefest([n for n in wrong if n not in space.unreached] or wrong)
            which = ""
    node, cost = space.nodes[worst], costs.values[worst]
    share = f"{count:,} or more of {size} seen" if doubt else f"{count:,} of {size}"
    message = (
        f"h is not admissible: it overestimates at {share}\n"
        f"  {which * (count > 1)}at {quote(node)}, "
        f"h = {number_text(h[worst])} but h* {'<=' if doubt else '='} {number_text(cost)}"
    )
    shown = shown_in_time(space.view, node, lambda: costs.solution(worst))
    if shown:
        shown["graph"].nodes[node]["h"] = h[worst]
    message += solution_text(**shown) + _reach_note(space, worst) + note
    shown["true_cost_words"] = "true cost ≤" if doubt else None
    return violated(message, count, node, h=h[worst], true_cost=cost, **shown)


def inconsistent_nodes(space: Space) -> dict[int, Any]:
    """Return each node whose h is more than one of its options allows, with what that allows."""
    faults = _inconsistencies(space, _looking_through_rules(space), space.above)
    return {node: limit for node, _, limit in faults}


def _is_certified(space: Space) -> bool:
    """Say whether h is consistent to the last digit and right at the goals, and so admissible."""
    # Round a loop, an infinite h bears itself out, and rounding adds up without end.
    may_loop = space.costing.loops and space.ands
    if may_loop or not space.costing.numeric or not space.recursive or _too_high_goals(space):
        return False
    return next(_inconsistencies(space, _looking_through_rules(space), gt), None) is None


def _too_high_goals(space: Space) -> list[int]:
    given = [goal for goal in space.goals if space.h[goal] is not None]
    return [goal for goal in given if space.above(space.h[goal], space.value(goal, (), ()))]


def _looking_through_rules(space: Space) -> list[Any]:
    """Return h for each node: a goal's is at least its cost, and a rule's comes from its parts."""
    h = space.filled(space.h)
    if INF in space.cost:
        h = [INF if cost == INF else each for cost, each in zip(space.cost, h, strict=True)]
    for goal in space.goals:
        cost = space.value(goal, (), ())
        if space.h[goal] is None or not space.above(h[goal], cost):
            h[goal] = cost
    for node in in_time(sorted(space.ands, reverse=True), space.budget):
        if space.h[node] is None and space.is_rule(node):
            h[node] = next((space.value(node, links, h) for links in space.options(node)), INF)
    return h


def _inconsistencies(
    space: Space, h: list[Any], above: Callable[[Any, Any], bool]
) -> Iterator[tuple[int, Sequence[int], Any]]:
    """Yield each node, with links of its own, by which it is worth less than its h."""
    ands, check = space.ands, space.budget.check
    if space.costing.numeric:
        plus, cost = space.adder(h), space.cost
        columns = zip(space.parent, space.weight, space.child, strict=True)
        for link, (node, weight, child) in enumerate(columns):
            if not link & 255:
                check()
            limit = plus(cost[node], plus(weight, h[child]))
            if h[node] > limit and node not in ands and above(h[node], limit):
                yield node, (link,), limit
    for node in sorted(ands) if space.costing.numeric else range(len(h)):
        for links in in_time(space.options(node), space.budget):
            limit = space.value(node, links, h)
            # Through a child of which nothing is known, a measure of the user's sets no limit.
            if links and limit is not INF and limit is not LOWEST and above(h[node], limit):
                yield node, links, limit


def consistency(space: Space) -> Verdict:
    """Judge a listed space's estimates against one another."""
    if not space.recursive:
        name = quote(space.costing.public)
        raise ProblemError(f"consistency needs a recursive measure, and {name} is none")
    size = f"{counted(len(space.child), 'link')} of {counted(len(space.nodes), 'node')}"
    note, h, attempt = h_note(space), _looking_through_rules(space), Attempt(space.doubt)
    faults = _inconsistencies(space, h, space.above)
    count, worst = attempt.worst(
        ((node not in space.unreached, excess(h[node], limit)), node, links, limit)
        for node, links, limit in faults
    )
    doubt = attempt.doubt
    if not count:
        if doubt:
            return unrefuted(doubt, f"no inconsistency was found on the {size}", note)
        message = f"h is consistent on all {size}"
        for goal in _too_high_goals(space)[:1]:
            message += f", yet not admissible: it overestimates at goal {quote(space.nodes[goal])}"
        return Verdict(True, message + note)

    parent, links, limit = worst
    node = space.nodes[parent]
    child = None if parent in space.ands else space.nodes[space.child[links[0]]]
    listing = _around(space, parent, links, h)
    below = [(name, each["h"]) for name, (each, _) in listing.items() if "h" in each]
    place = f"at AND node {quote(node)}" if child is None else f"on {link_name(node, child)}"
    message = (
        f"h is not consistent: {'at least ' * bool(doubt)}{counted(count, 'violation')} on "
        f"{size}{' seen' * bool(doubt)}\n  {'worst ' * (count > 1)}{place}, "
        f"h({quote(node)}) = {number_text(h[parent])} but may be at most {number_text(limit)}"
    )
    if child is not None:
        message += f"\n  the link weighs {number_text(space.weight[links[0]])}"
    if space.cost[parent]:
        message += f"\n  {quote(node)} itself costs {number_text(space.cost[parent])}"
    message += "".join(f"\n  h({quote(n)}) = {number_text(value)}" for n, value in below[1:11])
    message += _reach_note(space, parent)
    shown = shown_in_time(space.view, node, lambda: listing) | {"true_cost_words": "allowed ="}
    return violated(message + note, count, node, child, h=h[parent], true_cost=limit, **shown)


def _around(space: Space, parent: int, links: Sequence[int], h: list[Any]) -> Listing:
    """Return a node with some of its links, down to the next nodes that have an estimate."""
    listing: Listing = {}
    queue = [parent]
    for node in queue:
        if (name := space.nodes[node]) not in listing:
            derived = space.h[node] is None and space.is_rule(node)
            own = links if node == parent else space.links(node) if derived else ()
            attributes = space.attributes[node] | ({} if derived else {"h": h[node]})
            if not own and not attributes["goal"]:
                attributes["unexpanded"] = True
            listing[name] = (attributes, {space.nodes[space.child[x]]: space.link(x) for x in own})
            queue += space.ends(own)
    return listing


def dominance(space: Space, weaker: View, strict: bool) -> Verdict:
    """Judge a space's estimates against those of a second view."""
    given = {}
    with Attempt(space.doubt) as attempt:
        for n in in_time(filter(space.needs_h, range(len(space.nodes))), space.budget):
            # Neither heuristic need be defined where no search would ask it.
            try:
                if space.h[n] is not None or n not in space.unreached:
                    h1 = weaker.estimate(space.nodes[n], space.attributes[n], None)
                    given[n] = space.h[n], h1
            except Exception:
                if n not in space.unreached:
                    raise
    note = _missing(space, space.view, sum(a is None for a, _ in given.values()), "h2")
    note += _missing(space, weaker, sum(b is None for _, b in given.values()), "h1")
    pairs = ((n, *space.filled(pair)) for n, pair in given.items())
    count, worst = attempt.worst(
        ((n not in space.unreached, excess(b, a) if a != b else (0, 0)), n, a, b)
        for n, a, b in pairs
        if (not space.above(a, b) if strict else space.above(b, a))
    )
    size = counted(len(given), "non-goal node")
    if not count:
        return unrefuted(attempt.doubt, f"h2 {'>' if strict else '>='} h1 at all {size}", note)
    node, high, low = space.nodes[worst[0]], worst[1], worst[2]
    fault = "strictly dominate h1: it is no higher" if strict else "dominate h1: it is lower"
    message = (
        f"h2 does not {fault} at {count:,} of {size}"
        f"{' seen' * bool(attempt.doubt)}\n  {'worst ' * (count > 1)}at {quote(node)}, "
        f"h2 = {number_text(high)} and h1 = {number_text(low)}{_reach_note(space, worst[0])}{note}"
    )
    alone: Listing = {node: (space.attributes[worst[0]] | {"h": high, "unexpanded": True}, {})}
    shown = shown_in_time(space.view, node, lambda: alone) | {"true_cost_words": "h1 ="}
    return violated(message, count, node, h=high, true_cost=low, **shown)


def h_note(space: Space) -> str:
    """Return the line of a verdict on the nodes without h. Goals and rules need none."""
    missing = sum(space.needs_h(node) for node, h in enumerate(space.h) if h is None)
    return _missing(space, space.view, missing, "h")


def _missing(space: Space, view: View, missing: int, name: str) -> str:
    """Return a line on the nodes that had no estimate. Refuse a mapping that fits none."""
    line = f"\n  {counted(missing, 'node')} had no {name}" if missing else ""
    table = view.h if isinstance(view.h, Mapping) and not view.listed else {}
    if not table or any(map(table.__contains__, space.nodes)):
        return line
    if space.doubt:
        return f"{line}\n  no key of {name} is among the nodes seen"
    raise ProblemError(
        f"no key of {name} is a node that the start reaches: it has {some(table, 3, quote)}, "
        f"and the problem has {some(space.nodes, 3, quote)}"
    )


def _reach_note(space: Space, node: int) -> str:
    note = "\n  this node was found from the goals; the start was not shown to reach it"
    return note * (node in space.unreached)
