"""Lawler's partition: what remains of a set of solution graphs once one of them is taken out.

Take that solution's OR nodes in top-down order. Part i keeps its first i choices and forbids the
next. Each solution that keeps those choices holds the next node, so the parts are disjoint.
"""

from collections.abc import Sequence
from typing import Any

import attrs

from andor.kernel.and_or.bottom_up import BottomUp
from andor.kernel.and_or.departures import Choice
from andor.kernel.flags import AND
from andor.kernel.graph.index import Index
from andor.support.numbers import add, multiply, subtract

Choices = Sequence[Choice]  # top down


@attrs.frozen
class Part:
    """The solutions without ``banned`` links that first depart from ``choices`` at ``departure``.

    The parts of one solution share their fields, so each takes constant space.
    """

    banned: frozenset[int] = frozenset()
    choices: Choices = ()
    departure: int = -1
    is_far: bool = False  # its best solution was not found near those of the whole problem

    def banned_links(self, index: Index) -> set[int]:
        """Return all the links that the part's solutions avoid."""
        banned = set(self.banned)
        if self.departure >= 0:
            for node, chosen, _ in self.choices[: self.departure]:
                banned.update(index.links_of(node))
                banned.discard(chosen)
            banned.add(self.choices[self.departure][1])
        return banned


def split(banned: set[int], choices: Choices) -> list[Part]:
    """Partition the other solutions that avoid ``banned``."""
    shared = frozenset(banned)
    return [Part(shared, choices, departure) for departure in range(len(choices))]


def bounds_of(values: BottomUp, cost: Any, nodes: list[int], choices: Choices) -> list[Any]:
    """Bound the cost of each part from the next best offer at the node where it departs.

    Most parts then never have to be solved. ``nodes`` are those of the solution, top down.
    """
    is_sum = values.measure.in_doubles == "sum"
    if not (values.is_superior() or (is_sum and values.view.listed)):
        return [cost] * len(choices)
    shares = _shares(values, nodes) if is_sum and values.index.shrinks else None
    is_rounded = isinstance(cost, float) or values.index.floats
    bounds = []
    for node, _, bound in choices:
        if is_sum:
            extra = subtract(bound, values.value_of(node, False))
            bound = add(cost, extra if shares is None else multiply(shares[node], extra))
        if is_rounded:  # the part is added up in another order
            bound = multiply(1 - 1e-12 if bound > 0 else 1 + 1e-12, bound)
        bounds.append(max(cost, bound))
    return bounds


def _shares(values: BottomUp, nodes: list[int]) -> dict[int, Any]:
    """Return how much of each node, up to 1, is used on account of the choices before it."""
    index, factor = values.index, values.measure.factor or "count"
    shares: dict[int, Any] = {values.start: 1}
    for node in nodes:
        for link in values.chosen_links(node) or ():
            each = index.link_attributes(link).get(factor, 1) if values.state_of(node) & AND else 1
            shares.setdefault(index.child_of(link), min(multiply(each, shares[node]), 1))
    return shares
