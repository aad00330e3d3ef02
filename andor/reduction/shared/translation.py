"""From the user's nodes and numbers to a core, and from a plan back to a solution graph."""

from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from math import lcm
from typing import Any

from andor.model.attributes import Node
from andor.model.graphs import Listing
from andor.model.limits import Budget
from andor.model.numbers import INF, Number, divide, to_float
from andor.reduction.shared.core import ROOT, Core, Option

_TIP = -2  # an item that every open tip needs, so that a plan shows whether it rests on one


class Translation:
    """A listing as a core. A node is an item, unless it is an AND node or a leaf that has one OR
    node as its only parent: then it is one of that node's options.

    With ``hopeful``, open tips can be had at their own cost, and otherwise not at all.
    """

    def __init__(self, listing: Listing, start: Node, budget: Budget, hopeful: bool) -> None:
        self.listing = listing
        self.start = start
        self.budget = budget
        self.has_tips = False
        self._items: dict[Node, int] = {start: 0}
        self._children: list[Node] = []  # for each option, the child that it picks
        self._parents = Counter({start: 2})
        self._kinds: set[type] = set()
        self._whole = self._survey()
        self._negative = min(self._whole.values()) < 0
        self._hopeful = hopeful and self.has_tips
        self.core: Core = {ROOT: [self._option(ROOT, None, 0, {0})]}
        self._translate()

    @property
    def inexact(self) -> bool:
        """Whether a float is among the costs."""
        return float in self._kinds

    def bound(self, whole: Any) -> Number:
        """Turn a lower bound on the core's plans into one in the user's numbers."""
        if whole == -INF or (self._hopeful and self._negative):
            return -INF
        whole -= whole % 2  # what a tip adds
        if self.inexact:
            return to_float(Fraction(whole, self.scale))
        for kind in (Fraction, Decimal):
            if kind in self._kinds:
                return divide(kind(whole), self.scale)
        return divide(whole, self.scale)

    def solution(self, plan: Mapping[int, Option], budget: Budget) -> Listing | None:
        """Return a plan's solution graph, or None if it has an open tip."""
        solution: Listing = {}
        stack = [self.start]
        while stack:
            node = stack.pop()
            if node in solution:
                continue
            budget.check()
            attributes, links = self.listing[node]
            if links and attributes["kind"] == "or":
                child = self._children[plan[self._items[node]].number]
                links = {child: links[child]}
            elif not links and not attributes["goal"]:
                return None
            solution[node] = dict(attributes), {child: dict(link) for child, link in links.items()}
            stack.extend(reversed(links))
        return solution

    def _survey(self) -> dict[Number, Any]:
        """Count parents, and return every cost as a whole number of one small unit."""
        amounts: set[Number] = {0}
        for attributes, links in self.listing.values():
            self.budget.check()
            amounts.add(attributes["cost"])
            self._kinds.add(type(attributes["cost"]) if attributes["cost"] != INF else int)
            if links:
                self._parents.update(links.keys())
                for link in links.values():
                    amounts.add(link["weight"])
                    self._kinds.add(type(link["weight"]) if link["weight"] != INF else int)
            elif not attributes["goal"] and attributes.get("unexpanded"):
                self.has_tips = True
        ratios = {}
        denominator = 1
        for amount in amounts - {INF}:
            self.budget.check()
            # A float counts as the decimal that it prints as, so that 0.1 + 0.2 ties with 0.3.
            exact = Decimal(repr(amount)) if type(amount) is float and amount % 1 else amount
            ratios[amount] = exact.as_integer_ratio()
            denominator = lcm(denominator, ratios[amount][1])
        self.scale = 2 * denominator  # odd costs are left for tips
        whole: dict[Number, Any] = {}
        for amount, (above, below) in ratios.items():
            self.budget.check()
            whole[amount] = above * (self.scale // below)
        return whole

    def _translate(self) -> None:
        for node, (attributes, links) in self.listing.items():
            self.budget.check()
            if node not in self._items:
                continue  # a parent, which comes earlier, has it as an option
            item = self._items[node]
            self.core[item] = options = []
            if attributes["kind"] == "and" or not links:
                if way := self._way(node):
                    options.append(self._option(item, None, *way))
                continue
            for child, link in links.items():
                self.budget.check()
                below, grandchildren = self.listing[child]
                if self._parents[child] == 1 and (below["kind"] == "and" or not grandchildren):
                    way = self._way(child)
                else:
                    way = 0, {self._item(child)}
                if way and attributes["cost"] != INF and link["weight"] != INF:
                    cost = self._whole[attributes["cost"]] + self._whole[link["weight"]] + way[0]
                    options.append(self._option(item, child, cost, way[1]))
        if self._hopeful:
            # A tip loses ties. Among negative costs it wins outright: anything may lie below.
            reward = 2 * sum(abs(option.cost) for each in self.core.values() for option in each)
            self.core[_TIP] = [
                self._option(_TIP, None, -1 - reward if self._negative else 1, set())
            ]

    def _way(self, node: Node) -> tuple[int, set[int]] | None:
        """Return the cost and the needs of an AND node or a leaf, if it is available."""
        attributes, links = self.listing[node]
        needs = {self._item(child) for child in links}
        if not links and not attributes["goal"]:
            if not (self._hopeful and attributes.get("unexpanded")):
                return None
            needs = {_TIP}
        amounts = [attributes["cost"], *[link["weight"] for link in links.values()]]
        return None if INF in amounts else (sum(map(self._whole.__getitem__, amounts)), needs)

    def _item(self, node: Node) -> int:
        return self._items.setdefault(node, len(self._items))

    def _option(self, item: int, child: Node, cost: int, needs: set[int]) -> Option:
        self._children.append(child)
        return Option(len(self._children) - 1, item, cost, needs)
