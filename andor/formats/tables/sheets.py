"""A table as cells: its header, found below any titles, and its rows."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, TypeAlias

import attrs

from andor.formats.files import Source
from andor.formats.tables.columns import headings_of
from andor.support.errors import ProblemError
from andor.support.wording import quote

Records: TypeAlias = Iterable[tuple[str, Sequence[Any]]]  # each row's place and cells

UNCALCULATED = object()  # a formula whose value the file does not hold

_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 100
_SURE = 3  # a score that no later line need beat


class Percentage(float):
    """A number that a workbook shows with a percent sign."""


@attrs.frozen
class Sheet:
    """A header at its ``place``, and the rows. ``mark`` is the decimal mark to expect."""

    place: str
    header: Sequence[Any]
    records: Records
    mark: str = "."


def sheet_in(source: Source) -> Sheet:
    """Read a spreadsheet's text."""
    lines = list(io.StringIO(source.text(), newline=None))
    starts = [(n, each) for n in range(min(len(lines), _MOST_TITLE_LINES)) for each in _DELIMITERS]
    rows = (_first_record(lines, *start) for start in starts)
    first, delimiter = starts[header_of(rows, source.renamed, len(starts))[0]]
    (place, header), *records = _records(lines, first, delimiter)
    for there, cells in records:
        if "".join(cells[len(header) :]).strip():
            raise ProblemError(
                f"{there} has more cells than the header; put quotes around one that has "
                f"{quote(delimiter)} in it"
            )
    return Sheet(place, header, records, "," if delimiter == ";" else ".")


def header_of(
    rows: Iterable[Sequence[Any]], renamed: Mapping[str, str | None], most: int = _MOST_TITLE_LINES
) -> tuple[int, int]:
    """Return the first of some rows that is most like a header, and how much it is."""
    best, top = 0, 0
    for number, cells in enumerate(islice(rows, most)):
        headings = headings_of(cells, renamed)
        columns = {each.column for each in headings}
        score = sum(any(each.may_be(c) for each in headings) for c in ("item", "part", "quantity"))
        score = min(score + any(each.is_decided for each in headings), sum(map(bool, cells)))
        score += 0 < score < 2 and not columns.isdisjoint(("stock", "price", "cost"))
        if score > top:
            best, top = number, score
        if top >= _SURE:
            break
    if not top:
        raise ProblemError(
            f"none of the first {_MOST_TITLE_LINES} lines is a header that names a part and a "
            "quantity; rename them, or say which they are",
            advice=("columns", {"part": "...", "quantity": "..."}),
        )
    return best, top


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
