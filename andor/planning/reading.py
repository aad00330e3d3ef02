"""From any form of problem to an order."""

import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from andor.model.attributes import Attributes, Node
from andor.model.coupling import COUPLING, is_plain_price, read_coupling
from andor.model.rules import RuleNode
from andor.model.views.view import View
from andor.planning.orders import Amounts, Exact, Order, Way, simplest
from andor.support.errors import ProblemError, check_hashable
from andor.support.numbers import INF, check_at_least, check_positive, divide
from andor.support.wording import quote

_NOT_BY_LINKS = frozenset({"also", "stock"})


class Reading:
    """Reads the rules that an order reaches. ``doubt`` says why it may have missed some."""

    def __init__(self, view: View, whole: bool) -> None:
        if view.measure.name != "sum":
            raise ProblemError(
                f"plan adds up what is used, but the problem states the measure "
                f"{quote(view.measure.public)}; state 'sum' in its place, or use solve"
            )
        self.view, self.whole = view, whole
        self.doubt: str | None = None
        self.cost_types: set[type] = set()
        self.amount_types: set[type] = set()
        self.given: set[Node] = set()  # the goals that are nothing to buy
        self.prices: dict[Node, Any] = {}
        self._stock: dict[Node, Any] = {}
        self._givers: dict[Node, list[Node]] = {}  # by-product -> the items whose rules give it
        for node in view.nodes_with(_NOT_BY_LINKS):
            attributes = view.attributes(node)
            if attributes.get("stock") is not None:
                self._stock[node] = attributes["stock"]
            if attributes["kind"] == "and":
                for item in read_coupling(node, attributes).get("also", ()):
                    self._givers.setdefault(item, []).extend(self._owners(node, attributes))

    def _owners(self, node: Node, attributes: Attributes) -> Iterable[Node]:
        if "parts" not in attributes:
            return [node]
        if isinstance(node, RuleNode) and node.problem in self.view:
            return [node.problem]
        return self.view.predecessors(node)

    def question(self, want: Any, stock: Any, prices: Any) -> Order:
        """Check a call's arguments, and return its order, as yet without ways."""
        if want is None and self.view.start is None:
            raise ProblemError("the problem has no start; say what you want, as in {'cart': 5}")
        want = self._table([self.view.start] if want is None else want, "want")
        stock = self._stock | self._table(stock, "stock")
        if not isinstance(prices, Mapping) and prices is not None:
            raise ProblemError(f"prices must map items to their prices, not {quote(prices)}")
        for item, price in self._table(prices, "prices").items():
            self.prices[item] = check_at_least(price, 0, f"the price of {quote(item)}")
        held = {
            i: n for i, n in self._amounts(stock, "stock").items() if i not in self.view.without
        }
        return Order(self._amounts(want, "want"), held, [], self.whole)

    def _table(self, given: Any, name: str) -> dict[Node, Any]:
        if isinstance(given, (str, bytes)) or not isinstance(given, Iterable | None):
            raise ProblemError(f"{name} must map items to amounts, not {quote(given)}")
        table: dict[Node, Any] = {}
        for item in sorted(given, key=repr) if isinstance(given, (set, frozenset)) else given or ():
            check_hashable(item, f"{name}: an item")
            if item not in self._givers:
                self.view.require(item, f"{name}: the item")
            table[item] = given[item] if isinstance(given, Mapping) else table.get(item, 0) + 1
        return table

    def _amounts(self, table: dict[Node, Any], name: str) -> Amounts:
        amounts = {}
        for item, given in table.items():
            amount = check_at_least(given, 0, f"{name}: the amount of {quote(item)}")
            if amount == INF:
                raise ProblemError(f"{name}: {quote(item)} needs a finite amount, or a price of 0")
            if amount:
                amounts[item] = _exact(amount, self.amount_types)
        return amounts

    def ways(self, wanted: Iterable[Node]) -> list[Way]:
        """Return the ways to some items, and to all that those need."""
        view, ways = self.view, []
        queue = list(dict.fromkeys([*wanted, *([] if view.listed else [view.start])]))
        seen = set(queue)
        # Callbacks may have no end, so half of the time is kept for planning with what was read.
        kept = 0 if view.listed or view.budget.deadline == INF else view.budget.remaining() / 2
        for item in queue:
            view.budget.check()
            if kept and view.budget.remaining() < kept:
                self.doubt = "time_limit"
                break
            ways += (found := [] if item in view.without else self._ways_of(item))
            more = self._givers.get(item, []) + [part for way in found for part in way.needs]
            if not view.listed:  # only by asking can other rules with by-products be found
                more += [each for way in found for each in way.gives]
            for other in more:
                if other not in seen:
                    seen.add(other)
                    queue.append(other)
        return ways

    def _ways_of(self, item: Node) -> list[Way]:
        view, price = self.view, self.prices.get(item)
        attributes = view.attributes(item) if item in view else {"kind": "or", "goal": True}
        ways: list[Way | None] = []
        own = 0 if attributes["goal"] or attributes["kind"] == "and" else attributes["cost"]
        if attributes.get("always_holds"):
            self.given.add(item)
        if attributes["kind"] == "and" and not (attributes["goal"] and price is not None):
            ways.append(self._rule(item, item, attributes, ()))
        elif attributes["goal"]:
            price = attributes.get("cost", INF) if price is None else price
        elif own != INF:
            self._note_tip(attributes)
            for child, link in view.links(item, attributes).items():
                below, extras = view.attributes(child), (own, link["weight"])
                if below["kind"] != "and" or "parts" not in below:
                    ways.append(self._single(item, extras, child, link.get("label")))
                elif price is None or not is_plain_price(below):
                    ways.append(self._rule(item, child, below, extras))
        if price is not None:
            ways.append(self._single(item, (own, price)))
        return [way for way in ways if way is not None]

    def _note_tip(self, attributes: Attributes) -> bool:
        is_tip = bool(attributes.get("unexpanded")) and not attributes["goal"]
        if is_tip:
            self.doubt = self.doubt or "unexpanded"
        return is_tip

    def _single(
        self, item: Node, costs: tuple[Any, ...], child: Node = None, label: Any = None
    ) -> Way | None:
        """Return the way to buy an item, or to get it from one child."""
        if INF in costs:
            return None
        cost = _not_negative(item, sum(_exact(each, self.cost_types) for each in costs))
        takes: Amounts = {} if child is None else {child: 1}
        return Way(item, cost, takes, {item: 1}, self.whole and bool(takes), node=item, label=label)

    def _rule(
        self, item: Node, node: Node, attributes: Attributes, extras: tuple[Any, ...]
    ) -> Way | None:
        """Return the way of an AND node. Each unit of its item costs the ``extras`` too."""
        if attributes["cost"] == INF or INF in extras or self._note_tip(attributes):
            return None
        links = self.view.links(node, attributes)
        if not links and not attributes["goal"]:
            return None
        costs, amounts = self.cost_types, self.amount_types
        makes = attributes.get("makes", 1) if "parts" in attributes else 1
        if makes != 1:
            makes = check_positive(makes, f"{quote(node)}: makes")
        way = Way(item, 0, {}, {item: _exact(makes, amounts)}, node=node)
        cost = _exact(_of_a_run(attributes["cost"], makes), costs)
        cost += way.gives[item] * sum(_exact(extra, costs) for extra in extras if extra)
        for part, link in links.items():
            if link["weight"] == INF:
                return None
            count: Exact = 1
            if link.get("tool") is not True or "tools" not in attributes:
                count = way.takes[part] = _exact(_of_a_run(link.get("count", 1), makes), amounts)
            if link["weight"]:
                cost += count * _exact(link["weight"], costs)
        way.cost, way.label = _not_negative(node, cost), attributes.get("label")
        coupling = {} if COUPLING.isdisjoint(attributes) else read_coupling(item, attributes)
        is_price = not links and makes == 1 and not coupling.keys() & {"also", "tools"}
        way.whole = self.whole and not is_price
        return self._coupled(way, coupling) if coupling else way

    def _coupled(self, way: Way, coupling: Attributes) -> Way | None:
        for item, amount in coupling.get("also", {}).items():
            if item not in self.view.without:
                way.gives[item] = way.gives.get(item, 0) + _exact(amount, self.amount_types)
        role = f"rule {quote(way.node)}: its tool"
        way.tools = tuple(self.view.require(tool, role) for tool in coupling.get("tools", ()))
        least = _exact(coupling.get("min_runs", 0), self.amount_types)
        way.least = math.ceil(least) if way.whole else least
        if "max_runs" in coupling:
            most = _exact(coupling["max_runs"], self.amount_types)
            way.most = math.floor(most) if way.whole else most
        return way if way.most and way.least <= way.most else None


def _exact(number: Any, types: set[type]) -> Exact:
    """Return a number as the decimal that it prints as, and note its type."""
    if type(number) is int:
        return number
    types.add(type(number))
    return simplest(Fraction(Decimal(repr(number)) if type(number) is float else number))


def _of_a_run(share: Any, makes: Any) -> Any:
    """Return the number that was given for a rule, which holds it divided by its ``makes``."""
    if makes == 1:
        return share
    product = Fraction(share) * Fraction(makes)
    if type(share) is float:
        short = float(f"{float(product):.15g}")
        return short if divide(short, makes) == share else float(product)
    if type(share) is Decimal:
        return divide(Decimal(product.numerator), product.denominator)
    return simplest(product)


def _not_negative(node: Node, cost: Exact) -> Exact:
    if cost < 0:
        raise ProblemError(
            f"{quote(node)} has a negative cost, so a plan would gain by needless runs; take it "
            "off the cost of its parts, or use solve"
        )
    return cost
