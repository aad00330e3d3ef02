"""What a table says of buying and having things: prices, packs, least orders and stock."""

import math
from collections.abc import Mapping, Set
from fractions import Fraction
from typing import Any

from andor.formats.files import at
from andor.formats.tables.rows import OF_A_RECIPE, Row
from andor.model.attributes import Node
from andor.model.graphs import AndOrGraph
from andor.support.errors import ProblemError
from andor.support.numbers import INF, Number, check_at_least, check_number, check_positive
from andor.support.wording import quote

_BARE = {"item", "quantity", "recipe", "makes", "unit", "currency"}


class Offers:
    """Gathers rows, each of which speaks of its part, or of its item if it has no part."""

    def __init__(self, table: Mapping[str, Row]) -> None:
        self._has_money = any("cost" in row or "price" in row for row in table.values())
        self._own_rows: dict[str, Row] = {}
        self._on_lines: dict[tuple[Node, Number, Number], tuple[Any, str]] = {}
        self._stock: dict[Node, tuple[Number, str]] = {}

    def take(self, row: Row, place: str) -> None:
        """Note what a row offers."""
        thing = row.get("part", row["item"])
        if "stock" in row:
            stock = check_at_least(row["stock"], 0, "stock")
            _agree(self._stock, thing, stock, place, "stock", thing)
        if "part" not in row:
            if "stock" not in row or row.keys() - {"item", "stock", "unit", "currency", "level"}:
                self._own_rows[place] = row
            return
        pack, least = _terms(row)
        if "price" in row or (not self._has_money and (pack != 1 or least)):
            price = check_number(row.get("price", 0), "price")
            _agree(self._on_lines, (thing, pack, least), price, place, "price", thing)
        elif pack != 1 or least > 1:
            raise ProblemError(f"put the pack and the min order of {quote(thing)} beside its price")

    def add_to(self, graph: AndOrGraph, recipes: Set[tuple[Node, Any]]) -> None:
        """Add the offers and the stock to a graph of the ``recipes``: items with their labels."""
        made = {item for item, _ in recipes}
        plain: dict[Node, Number] = {}

        def offer(item: Node, least: Number, cost: Any = 0, makes: Any = 1, **more: Any) -> None:
            cost, pack = check_number(cost, "cost"), check_positive(makes, "makes")
            if least:  # of the item, where the rule counts packs
                runs = least if pack == 1 else math.ceil(Fraction(str(least)) / Fraction(str(pack)))
                more["min_runs"] = max(runs, more.get("min_runs", 0))
            if more or pack != 1:
                graph.add_rule(item, (), cost, makes=pack, **more)
            else:
                plain[item] = min(cost, plain.get(item, INF))

        for (part, pack, least), (price, place) in self._on_lines.items():
            if part in made and price == 0 and self._has_money:
                raise ProblemError(
                    f"{place}: {quote(part)} has parts, and a price of 0, at which it would be "
                    "bought; leave the price blank, or if it is free, give it a row of its own"
                )
            if part in graph and (self._has_money or part not in made):
                offer(part, least, price, pack)
        for place, row in self._own_rows.items():
            with at(place):
                more = self._options(row, made, recipes)
                offer(row["item"], _terms(row)[1], **more)
        # Without prices, the leaves are free; unless bare rows say which are.
        if not self._has_money and all(row.keys() - _BARE for row in self._own_rows.values()):
            for node, attributes in graph._node.items():
                if not graph._succ[node] and attributes.keys().isdisjoint(("goal", "by_product")):
                    plain[node] = 0
        for item, cost in plain.items():
            graph.add_goal(item, cost)  # once, as it looks through the item's rules
        for item, (stock, _) in self._stock.items():
            if stock:
                graph.add_node(item, stock=stock)

    def _options(self, row: Row, made: Set[Node], recipes: Set[tuple[Node, Any]]) -> Row:
        """Return add_rule's arguments for a row without a part."""
        item = row["item"]
        if "recipe" in row and (item, row["recipe"]) in recipes:
            raise ProblemError(
                f"a row without a part is a price, but {quote(row['recipe'])} is a recipe with "
                "parts; put its cost on one of their rows, or leave the recipe blank"
            )
        if row.get("quantity", 1) not in (0, 1):
            raise ProblemError(
                f"{quote(item)} has a quantity but no part; for the price of several, use makes"
            )
        for column, same in ("cost", "price"), ("makes", "pack"):
            if same in row and row.setdefault(column, row[same]) != row[same]:
                raise ProblemError(f"the {column} and the {same} differ; give one of them")
        if row.keys().isdisjoint(("cost", "tools")) and (self._has_money or item in made):
            raise ProblemError(
                f"{quote(item)} has neither a part nor a cost; if it is free, write 0"
            )
        names = OF_A_RECIPE | {"recipe": "label"}
        return {name: row[column] for column, name in names.items() if column in row}


def _terms(row: Row) -> tuple[Number, Number]:
    """Return a row's pack, and its least order where that is more than a pack."""
    pack = check_positive(row["pack"], "pack") if "pack" in row else 1
    least = check_at_least(row["min order"], 0, "min order") if "min order" in row else 0
    if least == INF:
        raise ProblemError("min order must be finite")
    return pack, 0 if pack != 1 and least <= pack else least


def _agree(known: dict[Any, Any], key: Any, value: Any, place: str, what: str, thing: Node) -> None:
    first, there = known.setdefault(key, (value, place))
    if first != value:
        raise ProblemError(
            f"{quote(thing)} has {what} {value} here and {first} on {there}; give it once, or "
            "tell two things apart by name"
        )
