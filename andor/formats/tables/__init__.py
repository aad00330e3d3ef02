"""Bills of materials from spreadsheets and lists of dicts.

``sheets`` and ``workbook`` find the cells, ``headings`` and ``columns`` say what each column is,
``rows`` reads the numbers, ``lists`` finds the parents that a list leaves out, and ``bill`` and
``offers`` build the graph.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import zip_longest
from typing import Any

from andor.formats.files import Source, at, extension_of, stem_of
from andor.formats.tables.bill import bill_of
from andor.formats.tables.columns import Columns, Roles, check_renamings, headings_of, renamings
from andor.formats.tables.headings import check_notes, check_spelling
from andor.formats.tables.lists import with_parents
from andor.formats.tables.rows import rows_of
from andor.formats.tables.sheets import Sheet, read_text
from andor.formats.tables.workbook import read_workbook
from andor.model.graphs import AndOrGraph
from andor.support.collector import collection_paused
from andor.support.errors import ProblemError
from andor.support.wording import quote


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
    with collection_paused:
        return _bill(Sheet.of("the header", keys, cells), renamings(columns), on_skip)


def _as_dict(record: Any) -> Any:
    """Take the records of a DataFrame's ``itertuples`` and ``to_records`` too."""
    names = getattr(record, "_fields", None) or getattr(getattr(record, "dtype", 0), "names", None)
    return dict(zip(names, record, strict=True)) if names else record


def read(source: Source) -> tuple[AndOrGraph, bool]:
    """Build a bill of materials from a file."""
    return _bill(sheet_in(source), source.renamed, source.on_skip, stem_of(source.path)), False


def sheet_in(source: Source) -> Sheet:
    """Return the cells of a file."""
    return read_workbook(source) if extension_of(source.path) == ".xlsx" else read_text(source)


def _bill(
    sheet: Sheet,
    renamed: Mapping[str, str | None],
    on_skip: Callable[[str], object] | None,
    file: str | None = None,
) -> AndOrGraph:
    headings = headings_of(sheet.header, renamed)
    by_column = [column[1:] for column in zip_longest(headings, *sheet.records.values())]
    filled = [any(cell is not None for cell in cells) for cells in by_column]
    if not any(filled):
        raise ProblemError("the table has no rows")
    with at(sheet.place):
        check_renamings(headings, renamed)
        headings = Roles(headings, by_column).headings
        check_spelling(headings)
        check_notes(headings)
        columns = {heading.column for heading in headings}
        # A dict may leave out what is blank, but a file's header is all there.
        for name in ("part", "quantity") if file else () if "item" in columns else ("part",):
            if name not in columns:
                message = f"the header has no column {name!r}; rename one, or say which it is"
                raise ProblemError(message, advice=("columns", {name: "..."}))
    table = rows_of(sheet, headings)
    for heading, is_filled in zip(headings, filled, strict=False):
        if on_skip and is_filled and not (heading.column or heading.is_decided):
            on_skip(heading.text)
    return bill_of(table if "item" in columns else with_parents(table, file or "assembly"))
