"""Expected cost on cycles: policy iteration, with each policy's equations solved outright."""

from collections.abc import Callable, Mapping
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from heapq import heappop, heappush
from typing import Any, TypeAlias

from andor.model.attributes import Attributes, Links, Node
from andor.model.listings import Listing
from andor.support.limits import Budget, Stop
from andor.support.numbers import INF
from andor.verify.walks import in_time

# What a node pays at once, its chance of leaving, and its chances of going on to each position.
Equation: TypeAlias = tuple[Any, Any, dict[int, Any]]

# In a run of 1e18 steps, a gain per step that no float can hold decides which policy is cheapest.
# So floats are worked as decimals, with this many digits after the point.
_PLACES = 50


def cheapest_policy(
    listing: Listing, known: Mapping[Node, Any], budget: Budget
) -> tuple[dict[Node, Any], list[int]]:
    """Return each node's least expected cost, and in order, the place of the link that each takes.

    Links stay in the listing or lead to ``known`` nodes. Taking each OR node's first link must be
    sure to leave it.
    """
    exact = not any(
        isinstance(number, float)
        for attributes, links in listing.values()
        for child, link in links.items()
        for number in (attributes["cost"], link["weight"], link.get("p"), known.get(child))
    )
    with localcontext(Context(prec=_PLACES + 25, Emax=MAX_EMAX, Emin=MIN_EMIN)) as context:
        options = _equations(listing, known, Fraction if exact else _decimal, budget)
        policy, improved = [0] * len(options), True
        while improved:
            values = _solve([each[i] for each, i in zip(options, policy, strict=True)], budget)
            noise, improved = Decimal(0), False
            if not exact:
                digits = max(map(abs, values), default=noise).adjusted()
                if context.prec < digits + _PLACES + 10:
                    context.prec, improved = digits + _PLACES + 25, True
                    continue
                noise = Decimal(1).scaleb(digits + 10 - context.prec)
            for node, equations in enumerate(in_time(options, budget)):
                offers = [
                    (paid + sum(p * values[n] for n, p in row.items())) / (out + sum(row.values()))
                    for paid, out, row in equations
                ]
                if offers[policy[node]] - min(offers) > noise:
                    policy[node], improved = offers.index(min(offers)), True
    if not exact:
        values = [float(v) if abs(float(v)) < INF else Fraction(v) for v in values]
    return dict(zip(listing, values, strict=True)), policy


def _decimal(number: Any) -> Decimal:
    if isinstance(number, Fraction):
        return Decimal(number.numerator) / number.denominator
    return Decimal(repr(number) if isinstance(number, float) else number)


def _equations(
    listing: Listing, known: Mapping[Node, Any], convert: Callable[[Any], Any], budget: Budget
) -> list[list[Equation]]:
    """Return an equation for each AND node, and one for each link of each OR node."""
    position = {node: index for index, node in enumerate(listing)}

    def equation(attributes: Attributes, links: Links) -> Equation:
        budget.check()
        paid, leaves, row = convert(attributes["cost"]), convert(0), {}
        for child, link in links.items():
            p = convert(link["p"] if attributes["kind"] == "and" else 1)
            paid += p * convert(link["weight"])
            if child in position:
                row[position[child]] = p
            else:
                paid += p * convert(known[child])
                leaves += p
        return paid, leaves, row

    return [
        [equation(own, links)]
        if own["kind"] == "and"
        else [equation(own, {child: link}) for child, link in links.items()]
        for own, links in listing.values()
    ]


def _solve(equations: list[Equation], budget: Budget) -> list[Any]:
    """Solve one policy's equations by Gaussian elimination, sparsest node first.

    Each row keeps its chance of leaving, so that a pivot is a sum and never a difference: it stays
    accurate, and zero means a closed loop.
    """
    paid, leaves = [each[0] for each in equations], [each[1] for each in equations]
    rows = [dict(each[2]) for each in equations]
    users: list[dict[int, None]] = [{} for _ in rows]
    for node, row in enumerate(rows):
        for child in row:
            users[child][node] = None
    order = []
    waiting = [(0, node) for node in range(len(rows))]
    while waiting:
        budget.check()
        rank, node = heappop(waiting)
        row = rows[node]
        if (fill := len(row) * len(users[node])) > rank:
            heappush(waiting, (fill, node))
            continue
        row.pop(node, None)
        users[node].pop(node, None)
        pivot = leaves[node] + sum(row.values())
        if not pivot:
            raise Stop("endless")
        paid[node] /= pivot
        leaves[node] /= pivot
        for child in row:
            row[child] /= pivot
            del users[child][node]
        for user in in_time(users[node], budget):
            target = rows[user]
            share = target.pop(node)
            paid[user] += share * paid[node]
            leaves[user] += share * leaves[node]
            for child, p in row.items():
                target[child] = target.get(child, 0) + share * p
                users[child][user] = None
        order.append(node)
    for node in in_time(reversed(order), budget):
        paid[node] += sum(p * paid[child] for child, p in rows[node].items())
    return paid
