"""A table of items and amounts, such as a stock list."""

from typing import Any

import attrs

from andor.formats.files import PathLike, Source, at
from andor.formats.tables import sheet_in
from andor.formats.tables.columns import headings_of
from andor.formats.tables.headings import Heading, check_notes
from andor.formats.tables.rows import is_note, rows_of
from andor.support.errors import ProblemError
from andor.support.numbers import add, check_at_least, snapped


def read_amounts(path: PathLike, encoding: str | None = None) -> dict[Any, Any]:
    """Return each item's amount. The rows of one item add up, as from several shelves."""
    amounts: dict[Any, Any] = {}
    with at(path):
        try:
            sheet = sheet_in(Source(path, encoding))
        except ProblemError as error:
            error.advice = None  # columns and sheet are options of a bill only
            raise
        given = headings_of(sheet.header, {})
        chosen = {_best(given, "part", "item"): "part", _best(given, "stock", "quantity"): "stock"}
        headings = [
            attrs.evolve(each, column=chosen.get(place), bears=False)
            for place, each in enumerate(given)
        ]
        check_notes(headings)
        for place, row in rows_of(sheet, headings).items():
            if "stock" in row and not ("part" in row and is_note(row)):
                if "part" not in row:
                    raise ProblemError(f"{place}: the item is blank; name it, or label it Total")
                amount = check_at_least(row["stock"], 0, f"{place}: the amount")
                amounts[row["part"]] = snapped(add(amounts.get(row["part"], 0), amount))
    return amounts


def _best(headings: list[Heading], first: str, second: str) -> int:
    """Return the place of a column by either of two names, or else of a stand-in for one."""
    columns = [heading.column for heading in headings]
    if first in columns or second in columns:
        return columns.index(first if first in columns else second)
    ranks = [
        (rank, place)
        for place, heading in enumerate(headings)
        for column in (first, second)
        if (rank := heading.rank_as(column)) is not None
    ]
    if not ranks:
        raise ProblemError(f"the header has no column {first!r} or {second!r}")
    return min(ranks)[1]
