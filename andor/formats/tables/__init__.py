"""Spreadsheets and lists of dicts, as rows of names and numbers for a bill of materials."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from andor.formats.files import Source, at
from andor.formats.names import tidy
from andor.formats.numerals import number_in, readings
from andor.formats.tables.bill import bill_of
from andor.formats.tables.columns import Columns, Roles, check_renamings, headings_of, renamings
from andor.formats.tables.headings import MONEY, NUMBERS, Heading, check_headings
from andor.formats.tables.lists import with_parents
from andor.formats.tables.offers import Row
from andor.formats.tables.sheets import UNCALCULATED, Percentage, Sheet, sheet_in
from andor.model.graphs import AndOrGraph
from andor.support.collector import collection_paused
from andor.support.errors import ProblemError
from andor.support.numbers import check_number
from andor.support.wording import quote

_PANDAS_BLANKS = ("nan", "<NA>", "NaT")
_GAPS = re.compile("[ \u00a0]{2,}|\u00a0")  # in a cell, these look like one space
_CURRENCY_CODES = {"€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}


def from_table(
    rows: Iterable[Mapping[Any, Any]],
    *,
    columns: Columns | None = None,
    on_skip: Callable[[str], object] | None = None,
) -> AndOrGraph:
    """Build a bill of materials from dicts, a DataFrame or its records.

    The main columns are item, part, quantity and price. The rows of one item and recipe form one
    rule. A row without a part is a price. The start is the item that is part of nothing, if there
    is just one. ``columns`` maps our names to the table's, and "ignore" to those to pass over.
    ``on_skip`` is told each other heading that is not read.

    >>> import andor
    >>> rows = [{"item": "cart", "part": "wheel", "quantity": 4}, {"item": "wheel", "cost": 6}]
    >>> andor.solve(andor.from_table(rows)).shopping_list
    {'wheel': 4}
    """
    if hasattr(rows, "columns") and hasattr(rows, "to_dict"):
        rows = rows.to_dict("records")
    if isinstance(rows, (str, bytes, Mapping)) or not isinstance(rows, Iterable):
        raise ProblemError(f"a table is a list of dicts or a DataFrame, not {quote(rows)}")
    records = list(map(_as_dict, rows))
    for number, record in enumerate(records, 1):
        if not isinstance(record, Mapping):
            raise ProblemError(f"row {number} must be a dict of cells, not {quote(record)}")
    keys = list(dict.fromkeys(key for record in records for key in record))
    cells = [(f"row {n}", tuple(map(record.get, keys))) for n, record in enumerate(records, 1)]
    source = Source(b"", None, None, renamed=renamings(columns), on_skip=on_skip)
    return bill_from(Sheet("the header", keys, cells), source, is_file=False)


def _as_dict(record: Any) -> Any:
    """Take the records of a DataFrame's ``itertuples`` and ``to_records`` too."""
    names = getattr(record, "_fields", None) or getattr(getattr(record, "dtype", 0), "names", None)
    return dict(zip(names, record, strict=True)) if names else record


def read(source: Source) -> tuple[AndOrGraph, bool]:
    """Build a bill of materials from a spreadsheet's text."""
    return bill_from(sheet_in(source), source), False


@collection_paused
def bill_from(sheet: Sheet, source: Source, is_file: bool = True) -> AndOrGraph:
    """Build a bill of materials from a table's cells."""
    headings = headings_of(sheet.header, source.renamed)
    records = {
        place: list(map(cleaned, cells))
        for place, cells in sheet.records
        if cells != sheet.header  # repeated on each page of a report
    }
    if not any(cell is not None for cells in records.values() for cell in cells):
        raise ProblemError("the table has no rows")
    by_column = [column[1:] for column in zip_longest(headings, *records.values())]
    with at(sheet.place):
        check_renamings(headings, source.renamed)
        headings = Roles(headings, by_column).headings
        check_headings(headings)
        columns = {heading.column for heading in headings}
        for name in ("part", "quantity") if is_file else () if "item" in columns else ("part",):
            if name not in columns:
                message = f"the header has no column {name!r}; rename one, or say which it is"
                raise ProblemError(message, advice=("columns", {name: "..."}))
    table = rows_of(records, headings, sheet.mark)
    for heading, cells in zip(headings, by_column, strict=False):
        if source.on_skip and not (heading.column or heading.is_decided):
            if any(cell is not None for cell in cells):
                source.on_skip(heading.text)
    return bill_of(table if "item" in columns else with_parents(table, source.name))


def rows_of(
    records: Mapping[str, Sequence[Any]], headings: Sequence[Heading], mark: str
) -> dict[str, Row]:
    """Return rows of cleaned cells under our names, with their numbers read."""
    table = {
        place: _row(place, zip(headings, cells, strict=False)) for place, cells in records.items()
    }
    _read_numbers(table, headings, mark)
    return table


def cleaned(cell: Any) -> Any:
    """Return a cell without its stray spaces; None if it is blank."""
    if isinstance(cell, str):
        return _GAPS.sub(" ", tidy(cell)) or None
    return None if cell is None or (type(cell) is not int and str(cell) in _PANDAS_BLANKS) else cell


def _row(place: str, cells: Iterable[tuple[Heading, Any]]) -> Row:
    row: Row = {}
    unit = None
    for heading, cell in cells:
        if cell is None:
            continue
        if (column := heading.column) is not None:
            if cell is UNCALCULATED:
                raise ProblemError(
                    f"{place}: the {column} is a formula whose value is not in the file; "
                    "open the workbook in a spreadsheet program, and save it"
                )
            if type(cell) is Percentage and column != "scrap":
                cell = f"{cell:g}%"
            cell = cell if type(cell) is Percentage else _whole(cell)
            if row.setdefault(column, cell) is not cell:
                raise ProblemError(f"{place} has the column {column!r} twice")
            if column == "quantity" and heading.note.isalpha() and len(heading.note) <= 3:
                unit = heading.note  # as in "Quantity (mm)"
        elif heading.bears:
            raise ProblemError(
                f"{place}: the column {quote(heading.text)} may change the answer, and is not "
                "read; work it into the other columns, or ignore it",
                advice=("columns", {"ignore": heading.text}),
            )
    return {"unit": unit} | row if unit and "part" in row else row


def _whole(cell: Any) -> Any:
    # pandas turns a column of integers with blanks into floats, and writes them so.
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _read_numbers(table: dict[str, Row], headings: Collection[Heading], usual_mark: str) -> None:
    """Turn the text in the number columns into numbers, by the decimal mark that the table uses."""
    _take_currency(table, headings)
    bare_scraps = set()
    for place, row in table.items():
        if type(scrap := row.get("scrap")) is Percentage:
            row["scrap"] = _whole(float(scrap))
        elif isinstance(scrap, str) and scrap.endswith("%"):
            row["scrap"] = scrap.removesuffix("%")
        elif scrap is not None:
            bare_scraps.add(place)
    texts = [
        (place, row, column)
        for place, row in table.items()
        for column in NUMBERS
        if isinstance(row.get(column), str)
    ]
    found = {text: readings(text) for text in {row[column] for _, row, column in texts}}
    proved = {mark for each in found.values() if len(each) == 1 for mark in each}
    for place, row, column in texts:
        text = row[column]
        if len(proved) == 1 and proved <= found[text].keys():
            number = found[text][min(proved)]
        else:
            number = number_in(text, f"{place}: {column}", None if proved else usual_mark)
        row[column] = _whole(number)
    if not any(each.column == "scrap" and (each.note or "%" in each.text) for each in headings):
        for place, row in table.items():
            if place in bare_scraps and 0 < check_number(row["scrap"], f"{place}: scrap") < 1:
                raise ProblemError(
                    f"{place}: scrap {row['scrap']} may be a share or a percentage; "
                    "write percentages, under the heading 'scrap %'"
                )


def _take_currency(table: dict[str, Row], headings: Collection[Heading]) -> None:
    """Take the signs off the costs, and refuse a second currency, wherever it is named."""
    named: dict[str, str] = {}  # each with its first place
    for heading in headings:
        for word in re.findall(r"\b[A-Z]{3}\b|\W", heading.text if heading.column in MONEY else ""):
            if _is_sign(word[0]) or (word.isalpha() and word in heading.note.split("/")):
                named.setdefault(
                    _CURRENCY_CODES.get(word, word), f"the heading {quote(heading.text)}"
                )
    for place, row in table.items():
        for column in row.keys() & MONEY:
            words = [str(row["currency"]).upper()] if "currency" in row else []
            if isinstance(text := row[column], str):
                words += filter(_is_sign, (text[0], text[-1]))
                row[column] = text.strip("".join(filter(_is_sign, words)))
            for word in words:
                named.setdefault(_CURRENCY_CODES.get(word, word), place)
    if any(word.endswith("D") for word in named):  # USD, CAD and their like
        named.pop("$", None)
    if len(named) > 1:
        (one, there), (other, here), *_ = named.items()
        raise ProblemError(
            f"{here}: the costs mix {quote(other)} with the {quote(one)} of {there}; "
            "convert them to one currency"
        )


def _is_sign(word: str) -> bool:
    return len(word) == 1 and unicodedata.category(word) == "Sc"
