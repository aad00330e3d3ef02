"""A table as cells: its header, found below any titles, and its rows."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, Self, TypeAlias

import attrs

from andor.formats.files import Source
from andor.formats.names import tidy
from andor.formats.tables.columns import headings_of
from andor.support.errors import ProblemError
from andor.support.wording import quote

Records: TypeAlias = Iterable[tuple[str, Sequence[Any]]]  # each row's place and cells

UNCALCULATED = object()  # a formula whose value the file does not hold

MOST_TITLE_LINES = 100

_DELIMITERS = ",;\t|"
_PANDAS_BLANKS = ("nan", "<NA>", "NaT")
_GAPS = re.compile("[ \u00a0]{2,}|\u00a0")  # in a cell, these look like one space
_SURE = 3  # a score that no later line need beat


class Percentage(float):
    """A number that a workbook shows with a percent sign."""


@attrs.frozen
class Sheet:
    """A header at its ``place``, and the rows. ``mark`` is the decimal mark to expect."""

    place: str
    header: Sequence[Any]
    records: dict[str, list[Any]]  # each row's cells, by its place
    mark: str

    @classmethod
    def of(cls, place: str, header: Sequence[Any], records: Records, mark: str = ".") -> Self:
        """Clean the cells, and leave out the header where each page of a report repeats it."""
        rows = {there: list(map(_cleaned, cells)) for there, cells in records if cells != header}
        return cls(place, header, rows, mark)


def _cleaned(cell: Any) -> Any:
    """Return a cell without its stray spaces; None if it is blank."""
    if isinstance(cell, str):
        return _GAPS.sub(" ", tidy(cell)) or None
    return None if cell is None or (type(cell) is not int and str(cell) in _PANDAS_BLANKS) else cell


def read_text(source: Source) -> Sheet:
    """Read a spreadsheet's text, with the delimiter that gives the best header."""
    lines = list(io.StringIO(source.text()))
    starts = [(n, each) for n in range(min(len(lines), MOST_TITLE_LINES)) for each in _DELIMITERS]
    rows = (_first_record(lines, *start) for start in starts)
    first, delimiter = starts[find_header(rows, source.renamed)]
    (place, header), *records = _records(lines, first, delimiter)
    for there, cells in records:
        if "".join(cells[len(header) :]).strip():
            raise ProblemError(
                f"{there} has more cells than the header; put quotes around one that has "
                f"{quote(delimiter)} in it"
            )
    return Sheet.of(place, header, records, "," if delimiter == ";" else ".")


def header_score(cells: Sequence[Any], renamed: Mapping[str, str | None]) -> int:
    """Say how much a row is like a header: 0 not at all, and 1 no more than a title may be."""
    headings = headings_of(cells, renamed)
    score = sum(any(each.may_be(c) for each in headings) for c in ("item", "part", "quantity"))
    score = min(score + any(each.is_decided for each in headings), sum(map(bool, cells)))
    has_amounts = any(each.column in ("stock", "price", "cost") for each in headings)
    return 2 if score == 1 and has_amounts else score


def find_header(rows: Iterable[Sequence[Any]], renamed: Mapping[str, str | None]) -> int:
    """Return the first of some rows that is most like a header."""
    best, top = 0, 0
    for number, cells in enumerate(rows):
        if (score := header_score(cells, renamed)) > top:
            best, top = number, score
        if top >= _SURE:
            break
    if not top:
        raise ProblemError(
            f"none of the first {MOST_TITLE_LINES} lines is a header "
            "that names a part and a quantity",
            advice=("columns", {"part": "...", "quantity": "..."}),
        )
    return best


def _first_record(lines: list[str], skipped: int, delimiter: str) -> Sequence[str]:
    try:
        return next(_records(lines, skipped, delimiter))[1]
    except ProblemError:  # a title may leave a quote open
        return lines[skipped].split(delimiter)


def _records(lines: list[str], skipped: int, delimiter: str) -> Iterator[tuple[str, Sequence[str]]]:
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
