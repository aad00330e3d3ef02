"""A bill of materials as a table: one row for each part of each recipe, or for a price."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import attrs

from andor.formats.files import Source
from andor.formats.spelling import listed, misspelt, number_in, readings, tidy
from andor.model.attributes import Node
from andor.model.graphs import AndOrGraph
from andor.support.errors import ProblemError, check_hashable
from andor.support.numbers import Number, add, check_number, check_positive, divide
from andor.support.wording import quote

_REQUIRED = ("item", "part", "quantity")
_COLUMNS = (*_REQUIRED, "recipe", "cost", "makes")
_NUMBER_COLUMNS = ("quantity", "cost", "makes")
# Words that give a column away as one of ours under another name.
_SYNONYMS = {"qty": "quantity", "count": "quantity", "amount": "quantity", "price": "cost"}
_SYNONYMS |= {"yield": "makes", "cost": "cost", "quantity": "quantity"}
_PANDAS_BLANKS = ("nan", "<NA>", "NaT")
_TOTALS = ("total", "totals", "subtotal", "grand total", "sum")
_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 100
_GAPS = re.compile("[ \u00a0]{2,}|\u00a0")  # in a cell, these look like one space

Row: TypeAlias = dict[str, Any]  # the cells that are not blank, by column


def from_table(rows: Iterable[Mapping[Any, Any]]) -> AndOrGraph:
    """Build a bill of materials from dicts, a DataFrame or its records.

    The columns are item, part and quantity, and optionally recipe, cost and makes. The rows of
    one item and recipe form one rule, whose cost is given once. A row without a part is a price.
    The start is the item that is part of nothing, if there is just one.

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
    columns = dict(zip(keys, _columns(keys), strict=True))
    table = {
        f"row {number}": _row((columns[key], cell) for key, cell in record.items())
        for number, record in enumerate(records, 1)
    }
    return _bill(table, ".")


def _as_dict(record: Any) -> Any:
    """Take the records of a DataFrame's ``itertuples`` and ``to_records`` too."""
    names = getattr(record, "_fields", None) or getattr(getattr(record, "dtype", 0), "names", None)
    return dict(zip(names, record, strict=True)) if names else record


def read(source: Source) -> tuple[AndOrGraph, bool]:
    """Build a bill of materials from a spreadsheet's text."""
    lines = list(io.StringIO(source.text(), newline=None))
    first, delimiter, header = _find_header(lines)
    try:
        columns = _columns(header)
        if missing := [name for name in _REQUIRED if name not in columns]:
            raise ProblemError(f"the header has no column {listed(missing)}")
        if twice := [name for name in _COLUMNS if columns.count(name) > 1]:
            raise ProblemError(f"the header has the column {listed(twice)} twice")
    except ProblemError as error:
        raise ProblemError(f"line {first + 1}: {error}") from None
    table = {}
    for place, cells in _records(lines, first + 1, delimiter):
        if "".join(cells[len(header) :]).strip():
            raise ProblemError(
                f"{place} has more cells than the header; put quotes around one that has "
                f"{quote(delimiter)} in it"
            )
        if cells != header:  # repeated on each page of a report
            table[place] = _row(zip(columns, cells, strict=False))
    return _bill(table, "," if delimiter == ";" else "."), False


def _records(lines: list[str], skipped: int, delimiter: str) -> Iterator[tuple[str, list[str]]]:
    # The reader is lenient about spaces around quotes, and so about a quote left open, which
    # would swallow the rest of the file. An added last row shows whether one did.
    reader = csv.reader([*lines[skipped:], "\n", ""], delimiter=delimiter, skipinitialspace=True)
    line = skipped + 1
    try:
        for cells in reader:
            if cells and skipped + reader.line_num > len(lines):
                raise ProblemError(f"line {line} opens a quote that is never closed")
            yield f"line {line}", cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise ProblemError(f"line {line}: {error}; is a quote left open?") from None


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """Return the first line that is most like a header, with its delimiter and its cells."""
    best, most = None, 0
    for number, line in enumerate(lines[:_MOST_TITLE_LINES]):
        for delimiter in _DELIMITERS if len(line) < csv.field_size_limit() else ():
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            named = len({_word(cell) for cell in cells}.intersection(_REQUIRED))
            if named == len(_REQUIRED):
                return number, delimiter, cells
            if named > most:
                best, most = (number, delimiter, cells), named
    if best is None:
        raise ProblemError(
            f"none of the first {_MOST_TITLE_LINES} lines is a header that names the columns "
            + listed(_REQUIRED)
        )
    return best


def _word(heading: object) -> str:
    """Return a heading without its case, its stray spaces and a unit, as in "Cost (EUR)"."""
    return re.sub(r"[(\[][^(\[]*[)\]]$", "", str(heading).strip()).strip("\ufeff #*:").lower()


def _columns(headings: list[Any]) -> list[str | None]:
    """Return each heading's column, or None for a foreign one that does not look like ours."""
    words = [_word(heading) for heading in headings]
    absent = tuple(name for name in _COLUMNS if name not in words)
    for heading, word in zip(headings, words, strict=True):
        if word not in _COLUMNS:
            synonyms = [_SYNONYMS.get(each) for each in re.split(r"[\W_]+", word)]
            meant = misspelt(word, absent) or next((s for s in synonyms if s in absent), None)
            if meant is not None:
                raise ProblemError(f"unknown column {quote(heading)}; did you mean {meant!r}?")
    return [word if word in _COLUMNS else None for word in words]


def _row(cells: Iterable[tuple[str | None, Any]]) -> Row:
    row = {}
    for column, cell in cells:
        if isinstance(cell, str):
            cell = _GAPS.sub(" ", tidy(cell)) or None
        elif str(cell) in _PANDAS_BLANKS:
            cell = None
        if column is not None and cell is not None:
            row[column] = _whole(cell)
    return row


def _whole(cell: Any) -> Any:
    # pandas turns a column of integers with blanks into floats, and writes them so.
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _read_numbers(table: dict[str, Row], usual_mark: str) -> None:
    """Turn the text in the number columns into numbers, by the decimal mark that the table uses."""
    texts = [
        (place, row, column)
        for place, row in table.items()
        for column in _NUMBER_COLUMNS
        if isinstance(row.get(column), str)
    ]
    currencies: dict[str, str] = {}
    for place, row, _ in (text for text in texts if text[2] == "cost"):
        for sign in row["cost"][0], row["cost"][-1]:
            if unicodedata.category(sign) == "Sc":
                currencies.setdefault(sign, place)
                if len(currencies) > 1:
                    raise ProblemError(f"{place}: the costs mix {listed(currencies)}")
                row["cost"] = row["cost"].strip(sign)
    found = {text: readings(text) for text in {row[column] for _, row, column in texts}}
    proved = {mark for each in found.values() if len(each) == 1 for mark in each}
    for place, row, column in texts:
        text = row[column]
        if len(proved) == 1 and proved <= found[text].keys():
            number = found[text][min(proved)]
        else:
            number = number_in(text, f"{place}: {column}", None if proved else usual_mark)
        row[column] = _whole(number)


@attrs.define
class _Recipe:
    parts: dict[Node, Number] = attrs.Factory(dict)
    given: dict[str, tuple[Number, str]] = attrs.Factory(dict)  # cost and makes, with their places

    def take(self, row: Row, place: str) -> None:
        if "part" in row:
            quantity = check_positive(row.get("quantity", 1), "quantity")
            self.parts[row["part"]] = add(self.parts.get(row["part"], 0), quantity)
        for column, check in ("cost", check_number), ("makes", check_positive):
            if column in row:
                value, first = self.given.setdefault(column, (check(row[column], column), place))
                if value != row[column]:
                    raise ProblemError(
                        f"this recipe for {quote(row['item'])} has {column} {row[column]} here "
                        f"and {value} on {first}; give it once, and a part's price on its own row"
                    )

    def number(self, column: str, missing: int) -> Number:
        return self.given[column][0] if column in self.given else missing


def _bill(table: dict[str, Row], usual_mark: str) -> AndOrGraph:
    _read_numbers(table, usual_mark)
    recipes: dict[tuple[Node, Any], _Recipe] = {}
    labels: dict[tuple[Node, Any], Any] = {}
    prices = []
    for place, row in table.items():
        try:
            if row and "item" not in row:
                raise ProblemError("the item is blank; name it on every row")
            for column in row.keys() & {"item", "part", "recipe"}:
                check_hashable(row[column], column)
            if "part" in row:
                item, label = row["item"], row.get("recipe")
                # Split in two, a recipe would silently become two cheaper ones.
                word = label.casefold() if isinstance(label, str) else label
                if (first := labels.setdefault((item, word), label)) != label:
                    raise ProblemError(
                        f"{quote(item)} has the recipes {listed([first, label])}; "
                        "spell them alike, or tell them apart by more than their case"
                    )
                recipes.setdefault((item, label), _Recipe()).take(row, place)
            elif row:
                prices.append((place, row))
        except ProblemError as error:
            raise ProblemError(f"{place}: {error}") from None
    graph = AndOrGraph()
    for (item, label), recipe in recipes.items():
        graph.add_rule(
            item, recipe.parts, recipe.number("cost", 0), label, recipe.number("makes", 1)
        )
    tops = [item for item in graph if not graph.pred[item]]
    has_costs = any("cost" in row for row in table.values())
    offers: dict[Node, list[Number]] = {}
    for place, row in prices:
        try:
            if "recipe" in row and (row["item"], row["recipe"]) in recipes:
                raise ProblemError(
                    f"a row without a part is a price, but {quote(row['recipe'])} is a recipe with "
                    "parts; put its cost on one of their rows, or leave the recipe blank"
                )
            remark = len(row) == 1 or str(row["item"]).lower().rstrip(":") in _TOTALS
            if row["item"] in graph or not remark:
                cost, makes = _price(graph, row, has_costs)
                if "recipe" in row:
                    graph.add_rule(row["item"], (), cost, row["recipe"], makes)
                else:
                    offers.setdefault(row["item"], []).append(divide(cost, makes))
        except ProblemError as error:
            raise ProblemError(f"{place}: {error}") from None
    for item, each in offers.items():
        graph.add_goal(item, min(each))  # once, as it looks through the item's rules
    if not graph:
        raise ProblemError("the table has no rows")
    _check_spellings(graph, table)
    if len(tops := tops or [item for item in graph if not graph.pred[item]]) == 1:
        graph.graph["start"] = tops[0]
    return graph


def _check_spellings(graph: AndOrGraph, table: dict[str, Row]) -> None:
    """Refuse an item that nothing uses if it is another but for its case: rows would be lost."""
    spellings: dict[str, list[str]] = {}
    for node in graph:
        if isinstance(node, str):
            spellings.setdefault(node.casefold(), []).append(node)
    for names in spellings.values():
        for name in reversed(names) if len(names) > 1 else ():
            if not graph.pred[name]:
                place = next(place for place, row in table.items() if row.get("item") == name)
                other = next(other for other in names if other != name)
                raise ProblemError(
                    f"{place}: nothing uses {quote(name)}; did you mean {quote(other)}?"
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
