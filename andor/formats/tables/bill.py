"""A bill of materials from its rows: one for each part of each recipe, or for a price."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Set
from typing import Any

import attrs

from andor.formats.files import at
from andor.formats.numerals import number_in
from andor.formats.tables.offers import Offers
from andor.formats.tables.rows import OF_A_RECIPE, Row, is_remark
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
    snapped,
)
from andor.support.wording import quote

_PIECES = ("ea", "each", "pc", "pcs", "piece", "pieces", "unit", "units")


def bill_of(table: dict[str, Row]) -> AndOrGraph:
    """Build the graph of some rows, which are given by their places."""
    recipes: dict[tuple[Node, Any], _Recipe] = {}
    uses: Counter[Node] = Counter()
    units: dict[Node, tuple[str, str]] = {}
    rows = dict(_without_remarks(table))
    offers = Offers(rows)
    for place, row in rows.items():
        with at(place):
            _check_row(row)
            _take_unit(units, row, place)
            offers.take(row, place)
            if "part" in row:
                label = row.get("recipe")
                key = row["item"], label.casefold() if isinstance(label, str) else label
                if key not in recipes:
                    recipes[key] = _Recipe(row["item"], label)
                recipes[key].take(row, place, uses)
    graph = AndOrGraph()
    for recipe in recipes.values():
        parts, given = recipe.parts(uses[recipe.item]), recipe.given
        with at(recipe.place):
            options = {OF_A_RECIPE[column]: value for column, (value, _) in given.items()}
            graph.add_rule(recipe.item, parts, label=recipe.label, **options)
    named = {row["part"] for row in rows.values() if "part" in row}
    tops = [item for item in _tops(graph) if item not in named]
    _check_alternatives(rows)
    offers.add_to(graph, {(recipe.item, recipe.label) for recipe in recipes.values()})
    if not graph:
        raise ProblemError("the table has no rows")
    _check_spellings(graph, rows, named)
    if len(tops := tops or _tops(graph)) == 1:
        graph.graph["start"] = tops[0]
    return graph


def _tops(graph: AndOrGraph) -> list[Node]:
    tops = (item for item, parents in graph._pred.items() if not parents)
    return [item for item in tops if "by_product" not in graph._node[item]]


def _without_remarks(table: dict[str, Row]) -> Iterator[tuple[str, Row]]:
    """Leave out empty rows, and notes and totals that name nothing in a recipe."""
    rows = [row for row in table.values() if "part" in row]
    named = {str(row.get(column)) for row in rows for column in ("item", "part")}
    for place, row in table.items():
        item = str(row.get("item", ""))
        if item in named or not is_remark(item, row.keys() - {"item"}):
            yield place, row


def _check_row(row: Row) -> None:
    """Refuse the cells that cannot be applied, and put the others in one form each."""
    if "item" not in row:
        raise ProblemError("the item is blank; name it on every row")
    for column in row.keys() & {"item", "part", "recipe", "alternative"}:
        check_hashable(row[column], column)
    if "part" not in row and row.get("scrap", 0) != 0:
        raise ProblemError(f"put the scrap on the rows that have {quote(row['item'])} as a part")
    if "alternative" in row and row.setdefault("recipe", row["alternative"]) != row["alternative"]:
        raise ProblemError("the recipe and the alternative differ; give one of them")
    if "tools" in row and not isinstance(row["tools"], (list, tuple, set)):
        row["tools"] = _listed(row["tools"])
    if "also" in row and not isinstance(row["also"], (list, tuple, dict)):
        row["also"] = _by_products(row["also"])


def _by_products(cell: Any) -> dict[Node, Number]:
    amounts: dict[Node, Number] = {}
    for entry in _listed(cell):
        name, colon, amount = str(entry).rpartition(":")
        item = name.strip() if colon else entry
        if not colon and re.match(r"[\d.,/]+ ", amount):
            raise ProblemError(f"write the by-product {quote(entry)} as 'name: amount'")
        more = number_in(amount, f"the amount of {quote(item)}", None) if colon else 1
        amounts[item] = add(amounts.get(item, 0), more)
    return amounts


def _listed(cell: Any) -> list[Node]:
    return list(filter(None, map(str.strip, cell.split(";")))) if isinstance(cell, str) else [cell]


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
    place: str = ""  # of its last row
    given: dict[str, tuple[Any, str]] = attrs.Factory(dict)  # its own columns, with their places
    # The parts, quantities and places of its rows, by how many uses of the item came before them.
    listings: dict[int, list[tuple[Node, Number, str]]] = attrs.Factory(dict)

    def take(self, row: Row, place: str, uses: Counter[Node]) -> None:
        if row.get("recipe") != self.label:  # split in two, it would become two cheaper recipes
            raise ProblemError(
                f"{quote(self.item)} has the recipes {quote(self.label)} and "
                f"{quote(row['recipe'])}; spell them alike, or tell them apart by more than case"
            )
        self.place, quantity = place, row.get("quantity", 1)
        if quantity != 0:
            quantity = check_positive(quantity, "quantity")
            if scrap := check_at_least(row.get("scrap", 0), 0, "scrap"):
                quantity = snapped(divide(multiply(quantity, add(100, scrap)), 100))
            self.listings.setdefault(uses[self.item], []).append((row["part"], quantity, place))
            uses[row["part"]] += 1
        for column in filter(row.__contains__, OF_A_RECIPE):
            if check := {"cost": check_number, "makes": check_positive}.get(column):
                row[column] = check(row[column], column)
            value, first = self.given.setdefault(column, (row[column], place))
            if value != row[column]:
                raise ProblemError(
                    f"this recipe for {quote(self.item)} has {column} {row[column]} here "
                    f"and {value} on {first}; give it once, and a part's price under 'price'"
                )

    def parts(self, uses: int) -> dict[Node, Number]:
        """Add up the rows. Those that are listed again under each use of the item count once."""
        listings = list(self.listings.values()) or [[]]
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
                parts[part] = snapped(add(parts[part], quantity)) if part in parts else quantity
        return parts


def _check_alternatives(table: dict[str, Row]) -> None:
    """Refuse a table whose alternatives mean something other than ours."""
    rows = {place: row for place, row in table.items() if "part" in row}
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


def _check_spellings(graph: AndOrGraph, table: dict[str, Row], parts: Set[Node]) -> None:
    """Refuse two spellings of a name if one is unused or has no rows: those would be lost."""
    items = {row["item"] for row in table.values()}
    items |= {row["part"] for row in table.values() if "part" in row and "price" in row}
    spellings: dict[str, list[Node]] = {}
    for node in graph:
        if isinstance(node, (str, int)):
            words = unicodedata.normalize("NFKC", str(node)).casefold().rstrip(".").split()
            spellings.setdefault(" ".join(words), []).append(node)
    for names in spellings.values():
        for name in reversed(names) if len(names) > 1 and items.intersection(names) else ():
            if not (graph.pred[name] or name in parts) or name not in items:
                column, fault = ("item", "uses") if name in items else ("part", "makes or prices")
                places = (place for place, row in table.items() if row.get(column) == name)
                place = next(places, "among the tools and by-products")
                other = next(other for other in names if other != name)
                raise ProblemError(
                    f"{place}: nothing {fault} {quote(name)}; did you mean {quote(other)}?"
                )
