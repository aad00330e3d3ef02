"""A problem as recipes in fractions, for checking a plan. It shares nothing with the planner."""

from collections import Counter
from fractions import Fraction
from typing import Any

import attrs

from andor.model.attributes import Attributes, Node
from andor.model.coupling import is_plain_price, read_coupling
from andor.model.rules import RuleNode
from andor.model.views.view import View
from andor.results.plans import Request
from andor.support.numbers import INF


def fraction(number: Any) -> Any:
    """Return the decimal that a float prints as, and any other finite number as it is."""
    if number == INF or type(number) is int:
        return number
    return Fraction(repr(number) if isinstance(number, float) else number)


@attrs.frozen(eq=False)
class Recipe:
    """One run of the rule at ``node``. A price is ``divisible``."""

    item: Node
    node: Node
    cost: Any
    takes: dict[Node, Any]
    gives: dict[Node, Any]
    divisible: bool
    tools: tuple[Node, ...] = ()
    least: Any = 0
    most: Any = INF

    def at_hand(self) -> dict[Node, Any]:
        """Return what a run cannot begin without."""
        return dict(Counter(self.takes) + Counter(self.tools))


class Cookbook:
    """The recipes that bear on a request, by item. ``has_tips`` if there may be others."""

    def __init__(self, view: View, request: Request) -> None:
        self._view, self._prices, self.budget = view, request.prices, view.budget
        self.want = {item: fraction(amount) for item, amount in request.want.items()}
        self.stock = {item: fraction(amount) for item, amount in request.stock.items()}
        self.recipes: dict[Node, list[Recipe]] = {}
        self.has_tips = False
        # A by-product may come from anywhere.
        others = view.nodes() if view.listed else [view.start]
        queue = [*request.want, *(node for node in others if not isinstance(node, RuleNode))]
        for item in queue:
            view.budget.check()
            if item not in self.recipes:
                found = [] if item in view.without else self._recipes(item)
                self.recipes[item] = [each for each in found if each.cost != INF]
                queue += [n for each in found for n in (*each.at_hand(), *each.gives)]

    def always_holds(self, item: Node) -> bool:
        """Say whether an item is nothing to buy."""
        return item in self._view and bool(self._view.attributes(item).get("always_holds"))

    def _read(self, node: Node) -> Attributes:
        attributes = self._view.attributes(node)
        self.has_tips |= bool(attributes.get("unexpanded")) and not attributes["goal"]
        return attributes

    def _recipes(self, item: Node) -> list[Recipe]:
        view, price, found = self._view, self._prices.get(item), []
        attributes = self._read(item) if item in view else {"goal": True, "cost": INF}
        own = 0
        if attributes["goal"]:
            price = attributes["cost"] if price is None else price
        elif attributes["kind"] == "and":
            found += self._rule(item, item, attributes, 0)
        elif (own := fraction(attributes["cost"])) != INF:
            for child, link in view.links(item, attributes).items():
                below, each = self._read(child), own + fraction(link["weight"])
                if below["kind"] == "or" or "parts" not in below:
                    found.append(Recipe(item, item, each, {child: 1}, {item: 1}, False))
                elif price is None or not is_plain_price(below):
                    found += self._rule(item, child, below, each)
        if price is not None:
            found.append(Recipe(item, item, own + fraction(price), {}, {item: 1}, True))
        return found

    def _rule(self, item: Node, node: Node, attributes: Attributes, each: Any) -> list[Recipe]:
        links = self._view.links(node, attributes)
        if attributes["cost"] == INF or not (links or attributes["goal"]):
            return []
        makes = fraction(attributes.get("makes", 1) if "parts" in attributes else 1)

        def whole_run(share: Any) -> Any:
            if makes != 1 and isinstance(share, float):  # dividing it blurred the last digit
                given = float(Fraction(share) * Fraction(attributes["makes"]))
                short = float(f"{given:.15g}")
                return fraction(short if short / float(makes) == share else given)
            return fraction(share) * makes

        takes = {n: whole_run(x.get("count", 1)) for n, x in links.items() if not x.get("tool")}
        cost = whole_run(attributes["cost"]) + each * makes
        cost += sum(takes.get(n, 1) * fraction(link["weight"]) for n, link in links.items())
        more = read_coupling(item, attributes)
        gives = {
            n: fraction(x) for n, x in more.get("also", {}).items() if n not in self._view.without
        }
        gives[item] = gives.get(item, 0) + makes
        divisible = not (links or "also" in more) and makes == 1
        limits = fraction(more.get("min_runs", 0)), fraction(more.get("max_runs", INF))
        return [Recipe(item, node, cost, takes, gives, divisible, more.get("tools", ()), *limits)]
