"""A bill of materials from its rows: one for each part of each recipe, or for a price."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, TypeAlias

import attrs

from andor.formats.files import at
from andor.model.attributes import Node
from andor.model.graphs import AndOrGraph
from andor.support.errors import ProblemError, check_hashable
from andor.support.numbers import (
    Number,
    add,
    check_at_least,
    check_number,
    check_positive,
    divide,
    multiply,
)
from andor.support.wording import quote

Row: TypeAlias = dict[str, Any]  # the cells that are not blank, by column

_TOTALS = ("total", "totals", "subtotal", "grand total", "sum")
_PIECES = ("ea", "each", "pc", "pcs", "piece", "pieces", "unit", "units")


def bill_of(table: dict[str, Row]) -> AndOrGraph:
    """Build the graph of some rows, which are given by their places."""
    recipes: dict[tuple[Node, Any], _Recipe] = {}
    uses: Counter[Node] = Counter()
    units: dict[Node, tuple[str, str]] = {}
    prices = []
    for place, row in _without_remarks(table):
        with at(place):
            _check_row(row)
            _take_unit(units, row, place)
            if "part" in row:
                label = row.get("recipe")
                key = row["item"], label.casefold() if isinstance(label, str) else label
                recipes.setdefault(key, _Recipe(row["item"], label)).take(row, place, uses)
                uses[row["part"]] += 1
            else:
                prices.append((place, row))
    graph = AndOrGraph()
    for recipe in recipes.values():
        cost, makes = recipe.number("cost", 0), recipe.number("makes", 1)
        graph.add_rule(recipe.item, recipe.parts(uses[recipe.item]), cost, recipe.label, makes)
    tops = [item for item in graph if not graph.pred[item]]
    _check_shape(table, tops)
    has_costs = any("cost" in row for row in table.values())
    labelled = {(recipe.item, recipe.label) for recipe in recipes.values()}
    offers: dict[Node, list[Number]] = {}
    for place, row in prices:
        with at(place):
            if "recipe" in row and (row["item"], row["recipe"]) in labelled:
                raise ProblemError(
                    f"a row without a part is a price, but {quote(row['recipe'])} is a recipe with "
                    "parts; put its cost on one of their rows, or leave the recipe blank"
                )
            cost, makes = _price(graph, row, has_costs)
            if "recipe" in row:
                graph.add_rule(row["item"], (), cost, row["recipe"], makes)
            else:
                offers.setdefault(row["item"], []).append(divide(cost, makes))
    for item, each in offers.items():
        graph.add_goal(item, min(each))  # once, as it looks through the item's rules
    if not graph:
        raise ProblemError("the table has no rows")
    _check_spellings(graph, table)
    if len(tops := tops or [item for item in graph if not graph.pred[item]]) == 1:
        graph.graph["start"] = tops[0]
    return graph


def _without_remarks(table: dict[str, Row]) -> Iterator[tuple[str, Row]]:
    """Leave out empty rows, and notes and totals that name nothing in a recipe."""
    rows = [row for row in table.values() if "part" in row]
    named = {str(row.get(column)) for row in rows for column in ("item", "part")}
    for place, row in table.items():
        item = str(row.get("item", ""))
        bare = row.keys() <= {"item", "unit", "currency"}  # the last two may be filled down
        if item in named or not (bare or item.lower().rstrip(":") in _TOTALS):
            yield place, row


def _check_row(row: Row) -> None:
    """Refuse the cells that cannot be applied, and put the others under one name each."""
    if "item" not in row:
        raise ProblemError("the item is blank; name it on every row")
    for column in row.keys() & {"item", "part", "recipe", "alternative"}:
        check_hashable(row[column], column)
    if row.get("stock", 0) != 0:
        raise ProblemError("stock is not applied; remove the column, to price from scratch")
    least = check_number(row.get("min order", 0), "min order")
    if least > max(1, check_positive(row.get("pack", 1), "pack")):
        raise ProblemError(
            f"a min order of {least} is not applied; clear it, if you will order as many anyway"
        )
    if "part" in row and ("price" in row or row.pop("pack", 1) != 1):
        raise ProblemError(
            f"put the price and the pack of {quote(row['part'])} on a row of their own, with it as "
            "the item and no part; or, for the recipe's own, did you mean 'cost' or 'makes'?"
        )
    if "part" not in row and row.get("scrap", 0) != 0:
        raise ProblemError(f"put the scrap on the rows that have {quote(row['item'])} as a part")
    for column, same in ("recipe", "alternative"), ("cost", "price"), ("makes", "pack"):
        if same in row and row.setdefault(column, row[same]) != row[same]:
            raise ProblemError(f"the {column} and the {same} differ; give one of them")


def _take_unit(units: dict[Node, tuple[str, str]], row: Row, place: str) -> None:
    if "unit" not in row:
        return
    thing, unit = row.get("part", row["item"]), str(row["unit"]).lower().rstrip(".")
    if re.search(r"\b(?<!\^)\d", unit):
        raise ProblemError(f"the unit {quote(unit)} has a number; put that in 'pack' or 'quantity'")
    first, there = units.setdefault(thing, (unit, place))
    if first != unit and not (first in _PIECES and unit in _PIECES):
        raise ProblemError(
            f"{quote(thing)} is in {quote(unit)} here and in {quote(first)} on {there}; "
            "convert to one unit"
        )


@attrs.define
class _Recipe:
    item: Node
    label: Any
    given: dict[str, tuple[Number, str]] = attrs.Factory(dict)  # cost and makes, with their places
    # The parts, quantities and places of its rows, by how many uses of the item came before them.
    listings: dict[int, list[tuple[Node, Number, str]]] = attrs.Factory(dict)

    def take(self, row: Row, place: str, uses: Counter[Node]) -> None:
        if row.get("recipe") != self.label:  # split in two, it would become two cheaper recipes
            raise ProblemError(
                f"{quote(self.item)} has the recipes {quote(self.label)} and "
                f"{quote(row['recipe'])}; spell them alike, or tell them apart by more than case"
            )
        quantity = check_positive(row.get("quantity", 1), "quantity")
        if scrap := check_at_least(row.get("scrap", 0), 0, "scrap"):
            quantity = divide(multiply(quantity, add(100, scrap)), 100)
        self.listings.setdefault(uses[self.item], []).append((row["part"], quantity, place))
        for column, check in ("cost", check_number), ("makes", check_positive):
            if column in row:
                value, first = self.given.setdefault(column, (check(row[column], column), place))
                if value != row[column]:
                    raise ProblemError(
                        f"this recipe for {quote(self.item)} has {column} {row[column]} here "
                        f"and {value} on {first}; give it once, and a part's price on its own row"
                    )

    def number(self, column: str, missing: int) -> Number:
        return self.given[column][0] if column in self.given else missing

    def parts(self, uses: int) -> dict[Node, Number]:
        """Add up the rows. Those that are listed again under each use of the item count once."""
        listings = list(self.listings.values())
        first, *others = [Counter(row[:2] for row in rows) for rows in listings]
        again = 0 < len(others) < uses and all(other == first for other in others)
        # Sorted by item, the rows under each use look like parts that are listed several times.
        sorted_copies = not others and uses > 1 and math.gcd(*first.values()) > 1
        parts: dict[Node, Number] = {}
        for rows in listings[:1] if again else listings:
            earlier = set(parts)
            for part, quantity, place in rows:
                if part in earlier or (sorted_copies and part in parts):
                    raise ProblemError(
                        f"{place}: {quote(self.item)} lists {quote(part)} again, which may be "
                        "more of it or the same under another use; list it once, with its quantity"
                    )
                parts[part] = add(parts.get(part, 0), quantity)
        return parts


def _check_shape(table: dict[str, Row], tops: list[Node]) -> None:
    """Refuse a table whose items or alternatives mean something other than ours."""
    rows = {place: row for place, row in table.items() if "part" in row}
    if 1 < len(tops) == len(rows) and all(str(top) == str(n) for n, top in enumerate(tops, 1)):
        raise ProblemError(
            "the column 'item' numbers the rows; name in it what each part goes into"
        )
    varied = {row["item"] for row in rows.values() if "alternative" in row}
    names = {row["item"] for row in table.values() if isinstance(row.get("item"), str)}
    own = {(row["item"], row.get("recipe"), row["part"]) for row in rows.values()}
    for place, row in rows.items():
        label = row.get("recipe")
        # A blank may mean "in every alternative", and an item's name "or else this part".
        stand_in = label in names and (row["item"], label, label) not in own
        if row["item"] in varied and (label is None or stand_in):
            raise ProblemError(
                f"{place}: an alternative is a whole recipe for {quote(row['item'])}; list all the "
                "parts of each, and name it on every row, by a name that no item has"
            )


def _check_spellings(graph: AndOrGraph, table: dict[str, Row]) -> None:
    """Refuse two spellings of a name if one is unused or has no rows: those would be lost."""
    items = {row["item"] for row in table.values() if "item" in row}
    spellings: dict[str, list[Node]] = {}
    for node in graph:
        if isinstance(node, (str, int)):
            spellings.setdefault(" ".join(str(node).casefold().split()), []).append(node)
    for names in spellings.values():
        for name in reversed(names) if len(names) > 1 and items.intersection(names) else ():
            if not graph.pred[name] or name not in items:
                column, fault = ("item", "uses") if name in items else ("part", "makes or prices")
                place = next(place for place, row in table.items() if row.get(column) == name)
                other = next(other for other in names if other != name)
                raise ProblemError(
                    f"{place}: nothing {fault} {quote(name)}; did you mean {quote(other)}?"
                )


def _price(graph: AndOrGraph, row: Row, has_costs: bool) -> tuple[Number, Number]:
    """Return the cost of a row without a part, and how many it buys."""
    item = row["item"]
    if row.get("quantity", 1) not in (0, 1):
        raise ProblemError(
            f"{quote(item)} has a quantity but no part; for the price of several, use makes"
        )
    if "cost" not in row and (has_costs or graph.succ.get(item)):
        raise ProblemError(f"{quote(item)} has neither a part nor a cost; if it is free, write 0")
    return check_number(row.get("cost", 0), "cost"), check_positive(row.get("makes", 1), "makes")
