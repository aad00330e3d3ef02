"""A table's rows under our names for the columns, with their numbers read."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence, Set
from typing import Any, TypeAlias

from andor.formats.numerals import number_in, readings
from andor.formats.tables.columns import is_total
from andor.formats.tables.headings import MONEY, NUMBERS, Heading
from andor.formats.tables.sheets import UNCALCULATED, Percentage, Sheet
from andor.model.attributes import Node
from andor.support.errors import ProblemError
from andor.support.numbers import check_number
from andor.support.wording import quote

Row: TypeAlias = dict[str, Any]  # the cells that are not blank, by column

# The columns that belong to a recipe as a whole, with add_rule's names for them.
OF_A_RECIPE = {name: name for name in ("cost", "makes", "also", "tools")}
OF_A_RECIPE |= {"min runs": "min_runs", "max runs": "max_runs"}

_TOTAL = re.compile(r"(grand |sub[ -]?)?totals?\b", re.IGNORECASE)
_CURRENCY_CODES = {"€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}


def rows_of(sheet: Sheet, headings: Sequence[Heading]) -> dict[str, Row]:
    """Return a sheet's rows, by their places."""
    table = {
        place: _row(place, zip(headings, cells, strict=False))
        for place, cells in sheet.records.items()
    }
    _take_currency(table, headings)
    bare_scraps = _take_percent_signs(table)
    _read_numbers(table, sheet.mark)
    if not any(each.column == "scrap" and (each.note or "%" in each.text) for each in headings):
        for place in bare_scraps:
            if 0 < check_number(scrap := table[place]["scrap"], f"{place}: scrap") < 1:
                raise ProblemError(
                    f"{place}: scrap {scrap} may be a share or a percentage; "
                    "write percentages, under the heading 'scrap %'"
                )
    return table


def is_remark(name: Node, columns: Set[str]) -> bool:
    """Say whether a row with a name and some other columns is a total, or a mere note."""
    is_bare = columns <= {"unit", "currency"}  # these may be filled down
    return is_bare or is_total(str(name))


def is_note(row: Row) -> bool:
    """Say whether a row of a list of parts is a total, a heading within the list or a note."""
    if "part" not in row:
        is_labelled = bool(_TOTAL.match(str(row.get("level", ""))))
        return is_labelled or "quantity" not in row or row.keys() <= {"quantity", "currency"}
    if _TOTAL.match(str(row["part"])) and row.keys().isdisjoint(("quantity", "level")):
        return True
    return is_remark(row["part"], row.keys() - {"part"})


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


def _take_percent_signs(table: dict[str, Row]) -> list[str]:
    """Take the signs off the scrap, and return the places where it had none."""
    bare = []
    for place, row in table.items():
        if type(scrap := row.get("scrap")) is Percentage:
            row["scrap"] = _whole(float(scrap))
        elif isinstance(scrap, str) and scrap.endswith("%"):
            row["scrap"] = scrap.removesuffix("%")
        elif scrap is not None:
            bare.append(place)
    return bare


def _read_numbers(table: dict[str, Row], usual_mark: str) -> None:
    """Turn the text in the number columns into numbers, by the decimal mark that the table uses."""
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
