"""The cells of an Excel workbook, by openpyxl."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

from andor.formats.files import Source
from andor.formats.tables.sheets import (
    MOST_TITLE_LINES,
    UNCALCULATED,
    Percentage,
    Records,
    Sheet,
    find_header,
    header_score,
)
from andor.support.errors import ProblemError
from andor.support.wording import printable, quote, some, suggest

_MOST_ROWS = 2**20  # Excel's own limits
_MOST_COLUMNS = 2**14


def read_workbook(source: Source) -> Sheet:
    """Return the sheet that was named, or else the only one that has a header."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            return _sheet_in(source.data(), source)
    except (ProblemError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise ProblemError(
            f"this is no .xlsx workbook, or it is damaged or has a password: {printable(error)}"
        ) from None


def _sheet_in(data: bytes, source: Source) -> Sheet:
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        if sum(member.file_size for member in packed.infolist()) > source.max_bytes:
            raise ProblemError(f"it unpacks to more than {source.max_bytes:,} bytes (max_bytes)")
    values, formulas = (
        load_workbook(io.BytesIO(data), read_only=True, data_only=each, keep_links=False)
        for each in (True, False)
    )
    names = [sheet.title for sheet in values.worksheets]
    if source.sheet is not None:
        if source.sheet not in names:
            hint = suggest(source.sheet, names) or f"; there are {some(names, 10, quote)}"
            raise ProblemError(f"there is no sheet {quote(source.sheet)}{hint}")
        names = [source.sheet]
    elif len(names) > 1:
        tables = [n for n in names if _has_header(_records(values[n], formulas[n]), source)]
        names = [n for n in tables if values[n].sheet_state == "visible"] or tables or names[:1]
    if len(names) != 1:
        raise ProblemError(
            f"the sheets {some(names, 10, quote)} each have a table", advice=("sheet", names[0])
        )
    records = list(_records(values[names[0]], formulas[names[0]]))
    first = find_header([cells for _, cells in records[:MOST_TITLE_LINES]], source.renamed)
    return Sheet.of(*records[first], records[first + 1 :])


def _has_header(records: Records, source: Source) -> bool:
    top = islice(records, MOST_TITLE_LINES)
    return any(header_score(cells, source.renamed) > 1 for _, cells in top)


def _records(values: Any, formulas: Any) -> Iterator[tuple[str, list[Any]]]:
    for sheet in values, formulas:
        sheet.reset_dimensions()  # some programs state them wrongly
    typed, ahead = formulas.iter_rows(), 0
    for number, cells in enumerate(values.iter_rows(), 1):
        if number > _MOST_ROWS or len(cells) > _MOST_COLUMNS:
            raise ProblemError("the sheet is larger than Excel allows")
        row = list(map(_value, cells))
        # A cell that is there and has no value may be a formula that nothing has worked out.
        empty = [n for n, c in enumerate(cells) if row[n] is None and _is_stored(c)]
        while empty and ahead < number:
            twins, ahead = next(typed), ahead + 1
        for at in empty:
            row[at] = UNCALCULATED if twins[at].data_type == "f" else None
        yield f"row {number}", row


def _is_stored(cell: Any) -> bool:
    return hasattr(cell, "coordinate") and cell.data_type == "n"


def _value(cell: Any) -> Any:
    value = cell.value
    if type(value) is float:
        value = float(f"{value:.15g}")  # all that Excel shows of 0.1 + 0.2
    if type(value) not in (int, float):
        return None if value is None else str(value)
    shown = cell.number_format or ""
    if "%" in shown and '"%' not in shown and "\\%" not in shown:
        return Percentage(float(Decimal(repr(value)) * 100))
    return value
