"""What one given solution graph, solution base or policy costs."""

from collections.abc import Mapping
from fractions import Fraction
from heapq import heappop, heappush
from typing import Any

from andor.model.attributes import Node
from andor.model.graphs import Listing
from andor.model.measures import MeasureLike, node_value, shared_cost
from andor.support.limits import Budget, Stop
from andor.verify.walks import postorder


def price(
    listing: Listing,
    start: Node,
    measure: MeasureLike,
    budget: Budget,
    tips: Mapping[Node, Any] | None = None,
) -> Any:
    """Return the cost of a valid solution graph or policy, or of a base with valued ``tips``."""
    if measure == "shared":
        return shared_cost(listing)
    values = dict(tips or {})
    for node in postorder([start], lambda node: listing[node][1], budget):
        attributes, links = listing[node]
        if not all(child in values for child in links):
            loops = {node: entry for node, entry in listing.items() if node not in values}
            return policy_costs(loops, values, budget)[start]
        if node not in values:
            below = [(link, values[child]) for child, link in links.items()]
            values[node] = node_value(measure, attributes, below)
    return values[start]


def policy_costs(policy: Listing, known: Mapping[Node, Any], budget: Budget) -> dict[Node, Any]:
    """Solve the linear equations of a policy, whose links stay in it or lead to ``known`` nodes.

    Gaussian elimination, sparsest node first. Each row keeps its chance of leaving, so that a
    pivot is a sum and never a difference: floats stay accurate, and zero means a closed loop.
    """
    paid, leaves, rows = _equations(policy, known, budget)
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
        for user in users[node]:
            budget.check()
            target = rows[user]
            share = target.pop(node)
            paid[user] += share * paid[node]
            leaves[user] += share * leaves[node]
            for child, p in row.items():
                target[child] = target.get(child, 0) + share * p
                users[child][user] = None
        order.append(node)
    for node in reversed(order):
        budget.check()
        paid[node] += sum(p * paid[child] for child, p in rows[node].items())
    return dict(zip(policy, paid, strict=True))


def _equations(
    policy: Listing, known: Mapping[Node, Any], budget: Budget
) -> tuple[list[Any], list[Any], list[dict[int, Any]]]:
    """Return, by position, what each node pays at once, its chance of leaving, and its row."""
    position = {node: index for index, node in enumerate(policy)}
    exact = not any(
        isinstance(number, float)
        for attributes, links in policy.values()
        for child, link in links.items()
        for number in (attributes["cost"], link["weight"], link.get("p"), known.get(child))
    )
    convert: Any = Fraction if exact else float
    paid, leaves, rows = [], [], []
    for attributes, links in policy.values():
        budget.check()
        cost, leaving, row = convert(attributes["cost"]), convert(not links), {}
        for child, link in links.items():
            p = convert(link["p"] if attributes["kind"] == "and" else 1)
            cost += p * convert(link["weight"])
            if child in position:
                row[position[child]] = p
            else:
                cost += p * convert(known[child])
                leaving += p
        paid.append(cost)
        leaves.append(leaving)
        rows.append(row)
    return paid, leaves, rows
