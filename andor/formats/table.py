"""Spreadsheets and lists of dicts, as rows of names and numbers for a bill of materials."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from andor.formats.bill import Row, bill_of
from andor.formats.files import Source, at
from andor.formats.headings import MONEY, NUMBERS, REQUIRED, Heading, check_headings, heading_of
from andor.formats.names import tidy
from andor.formats.numerals import number_in, readings
from andor.model.graphs import AndOrGraph
from andor.support.errors import ProblemError
from andor.support.numbers import check_number
from andor.support.wording import quote, some

_PANDAS_BLANKS = ("nan", "<NA>", "NaT")
_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 100
_GAPS = re.compile("[ \u00a0]{2,}|\u00a0")  # in a cell, these look like one space
_CURRENCY_CODES = {"€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}


def from_table(rows: Iterable[Mapping[Any, Any]]) -> AndOrGraph:
    """Build a bill of materials from dicts, a DataFrame or its records.

    The columns are item, part and quantity, and optionally recipe, cost, makes, pack, scrap, unit
    and currency. The rows of one item and recipe form one rule, whose cost is given once. A row
    without a part is a price. The start is the item that is part of nothing, if there is just one.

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
    keys = dict.fromkeys(key for record in records for key in record)
    headings = {key: heading_of(key) for key in keys}
    check_headings(list(headings.values()))
    table = {
        f"row {number}": _row(f"row {number}", ((headings[k], cell) for k, cell in record.items()))
        for number, record in enumerate(records, 1)
    }
    _read_numbers(table, headings.values(), ".")
    return bill_of(table)


def _as_dict(record: Any) -> Any:
    """Take the records of a DataFrame's ``itertuples`` and ``to_records`` too."""
    names = getattr(record, "_fields", None) or getattr(getattr(record, "dtype", 0), "names", None)
    return dict(zip(names, record, strict=True)) if names else record


def read(source: Source) -> tuple[AndOrGraph, bool]:
    """Build a bill of materials from a spreadsheet's text."""
    lines = list(io.StringIO(source.text(), newline=None))
    first, delimiter = _find_header(lines)
    records = _records(lines, first, delimiter)
    place, header = next(records)
    headings = list(map(heading_of, header))
    with at(place):
        check_headings(headings)
        columns = [heading.column for heading in headings]
        if missing := [name for name in REQUIRED if name not in columns]:
            raise ProblemError(f"the header has no column {missing[0]!r}")
    table = {}
    for place, cells in records:
        if "".join(cells[len(header) :]).strip():
            raise ProblemError(
                f"{place} has more cells than the header; put quotes around one that has "
                f"{quote(delimiter)} in it"
            )
        if cells != header:  # repeated on each page of a report
            table[place] = _row(place, zip(headings, cells, strict=False))
    _read_numbers(table, headings, "," if delimiter == ";" else ".")
    return bill_of(table), False


def _records(lines: list[str], skipped: int, delimiter: str) -> Iterator[tuple[str, list[str]]]:
    # The reader is lenient about spaces around quotes, and so about a quote left open, which
    # would swallow the rest of the file. An added last row shows whether one did.
    rest = chain(islice(lines, skipped, None), ["\n", ""])
    reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True)
    line = skipped + 1
    try:
        for cells in reader:
            if cells and skipped + reader.line_num > len(lines):
                raise ProblemError(f"line {line} opens a quote that is never closed")
            yield f"line {line}", cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise ProblemError(f"line {line}: {error}; is a quote left open?") from None


def _find_header(lines: list[str]) -> tuple[int, str]:
    """Return the first line that is most like a header, and its delimiter."""
    best, most = None, 0
    for number, line in enumerate(lines[:_MOST_TITLE_LINES]):
        for delimiter in _DELIMITERS:
            try:
                _, cells = next(_records(lines, number, delimiter))
            except ProblemError:  # a title may leave a quote open
                cells = line.split(delimiter)
            named = len({heading_of(cell).words for cell in cells}.intersection(REQUIRED))
            if named == len(REQUIRED):
                return number, delimiter
            if named > most:
                best, most = (number, delimiter), named
    if best is None:
        raise ProblemError(
            f"none of the first {_MOST_TITLE_LINES} lines is a header that names the columns "
            + some(REQUIRED, 3, quote)
        )
    return best


def _row(place: str, cells: Iterable[tuple[Heading, Any]]) -> Row:
    row: Row = {}
    unit = None
    for heading, cell in cells:
        if isinstance(cell, str):
            cell = _GAPS.sub(" ", tidy(cell)) or None
        if cell is None or (not isinstance(cell, str) and str(cell) in _PANDAS_BLANKS):
            continue
        if (column := heading.column) is not None:
            if row.setdefault(column, cell := _whole(cell)) is not cell:
                raise ProblemError(f"{place} has the column {column!r} twice")
            if column == "quantity" and heading.note.isalpha() and len(heading.note) <= 3:
                unit = heading.note  # as in "Quantity (mm)"
        elif heading.bears:
            raise ProblemError(
                f"{place}: the column {quote(heading.text)} may change the answer, and is not "
                "read; work it into the other columns, or remove it"
            )
    return {"unit": unit} | row if unit and "part" in row else row


def _whole(cell: Any) -> Any:
    # pandas turns a column of integers with blanks into floats, and writes them so.
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _read_numbers(table: dict[str, Row], headings: Collection[Heading], usual_mark: str) -> None:
    """Turn the text in the number columns into numbers, by the decimal mark that the table uses."""
    _take_currency(table, headings)
    bare_scraps = {place for place, row in table.items() if "%" not in str(row.get("scrap", "%"))}
    for row in table.values():
        if isinstance(row.get("scrap"), str):
            row["scrap"] = row["scrap"].removesuffix("%")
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
