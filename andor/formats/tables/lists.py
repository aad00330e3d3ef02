"""Lists of parts that name no parent: flat ones, and those that are indented by a level."""

import re
from collections import Counter
from typing import Any

import attrs

from andor.formats.files import at
from andor.formats.tables.rows import OF_A_RECIPE, Row, is_note
from andor.model.attributes import Node
from andor.support.errors import ProblemError, check_hashable
from andor.support.wording import quote

_DEPTH = re.compile(r"[.\s_-]*(\d{1,9})(?:[.,]0)?\.?")  # some systems indent it, as in "..2"
_OUTLINE = re.compile(r"\d+([.,]\d+)+\.?")


@attrs.define
class _Entry:
    place: str
    row: Row
    depth: int
    recipe: Row  # the cells that belong to its own sub-assembly
    below: list["_Entry"] = attrs.Factory(list)


def with_parents(table: dict[str, Row], name: str) -> dict[str, Row]:
    """Give each row its item. Several parts at the top go into one assembly, called ``name``."""
    entries = _entries(table)
    tops = _nest(entries)
    if len(tops) == 1 and tops[0].below and tops[0].row.get("quantity", 1) == 1:
        name = tops[0].row["part"]
    else:
        parts = {entry.row["part"] for entry in entries}
        while name in parts:
            name += " (all)"
    for top in tops:
        top.row["item"] = name
    listed: dict[Node, tuple[Counter[Any], str]] = {}
    for entry in entries:
        with at(entry.place):
            _hand_down(entry, listed)
    if tops and (product := tops[0].row)["part"] == name:  # its row can only price or stock it
        del product["part"]
        if "price" not in product:
            tops[0].row = {"item": name, "stock": product.get("stock", 0)}
    return {entry.place: entry.row for entry in entries}


def _entries(table: dict[str, Row]) -> list[_Entry]:
    rows = {place: row for place, row in table.items() if not is_note(row)}
    levels = [str(row.get("level", "")) for row in rows.values()]
    is_outline = any(_OUTLINE.fullmatch(each) and not _DEPTH.fullmatch(each) for each in levels)
    has_levels = any(levels)
    entries = []
    for (place, row), level in zip(rows.items(), levels, strict=True):
        with at(place):
            if "part" not in row:
                raise ProblemError("the part is blank; name it, or label the row Total")
            check_hashable(row["part"], "part")
            if row.keys() & {"recipe", "alternative"}:
                raise ProblemError(
                    "alternatives need a column 'item', for what each part goes into"
                )
            depth = _depth(level, is_outline) if has_levels else 0
        recipe = {column: row.pop(column) for column in OF_A_RECIPE if column in row}
        entries.append(_Entry(place, row, depth, recipe))
    return entries


def _depth(level: str, is_outline: bool) -> int:
    if found := _DEPTH.fullmatch(level):
        return min(int(found[1]), 1) if is_outline else int(found[1])
    if not _OUTLINE.fullmatch(level):
        raise ProblemError(f"the level must be like 2 or like 1.3, not {quote(level)}")
    return len(re.findall(r"\d+", level))


def _nest(entries: list[_Entry]) -> list[_Entry]:
    """Put each entry below its parent, and return those at the top."""
    tops: list[_Entry] = []
    path: list[_Entry] = []
    for entry in entries:
        while path and path[-1].depth >= entry.depth:
            path.pop()
        if entry.depth != (path[-1].depth + 1 if path else entries[0].depth):
            raise ProblemError(
                f"{entry.place}: no row above {quote(entry.row['part'])} is one level higher; "
                "list each assembly before its parts"
            )
        (path[-1].below if path else tops).append(entry)
        path.append(entry)
    return tops


def _hand_down(entry: _Entry, listed: dict[Node, tuple[Counter[Any], str]]) -> None:
    """Make the rows below an entry the recipe of its part, unless they only repeat that."""
    part, own = entry.row["part"], entry.recipe
    if not entry.below:
        if own and part not in listed:
            raise ProblemError(
                f"{quote(part)} has no parts below it, so its {min(own)} is not that of a recipe; "
                "the price of one goes under 'price', and how many it buys under 'pack'"
            )
        return
    rows = Counter(
        (each.row["part"], each.row.get("quantity", 1), each.row.get("scrap", 0))
        for each in entry.below
    )
    first, there = listed.setdefault(part, (rows, entry.place))
    if rows != first:
        raise ProblemError(
            f"{quote(part)} has other parts or quantities here than on {there}; "
            "give those for one of it, or tell the two apart by name"
        )
    for each in entry.below:
        each.row |= {"item": part} | own | ({} if first is rows else {"quantity": 0})
