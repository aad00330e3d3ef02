"""A plan as a spreadsheet."""

import csv
import io
from collections.abc import Sequence
from typing import Any

from andor.formats.files import PathLike, at, check_extension, write_bytes
from andor.formats.registry import TABLES
from andor.results.plans import Plan
from andor.support.numbers import INF, as_number, number_text, to_float
from andor.support.wording import printable

_COLUMNS = ["step", "action", "item", "quantity", "label", "runs", "takes", "also", "tools", "cost"]


def write_plan(plan: Plan, path: PathLike) -> None:
    """Write the steps, and then what is left over or short. A workbook has a shopping list too."""
    with at(path):
        extension = check_extension(path, TABLES)
    records = plan.table()
    for action, amounts in ("left over", plan.leftovers), ("short", plan.short):
        records += [{"action": action, "item": item, "quantity": n} for item, n in amounts.items()]
    rows = [_COLUMNS, *([_cell(record.get(name)) for name in _COLUMNS] for record in records)]
    if extension == ".xlsx":
        places = [_COLUMNS.index(name) for name in ("item", "quantity", "label", "runs", "cost")]
        bought = [[row[at] for at in places] for row in rows if row[1] in ("action", "buy")]
        write_bytes(path, _workbook_of({"Plan": rows, "Buy": bought}))
        return
    writer = csv.writer(text := io.StringIO(), delimiter="\t" if extension == ".tsv" else ",")
    writer.writerows(map(_inert, row) for row in rows)
    content = text.getvalue()
    write_bytes(path, content.encode("ascii" if content.isascii() else "utf-8-sig"))  # for Excel


def _cell(value: Any) -> Any:
    if as_number(value) is None:
        return None if value is None else printable(value) or None
    if to_float(value) == INF or (isinstance(value, int) and abs(value) >= 10**15):
        return number_text(value)  # a spreadsheet would round it
    return value if isinstance(value, int) else float(value)


def _inert(cell: Any) -> Any:
    """Keep a spreadsheet program from taking a text for a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell


def _workbook_of(sheets: dict[str, Sequence[Sequence[Any]]]) -> bytes:
    """Return a workbook whose texts stay texts, even if they begin with "="."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                cell = sheet.cell(number, column, value)
                if isinstance(value, str):
                    cell.data_type = "s"
                if number == 1:
                    cell.font = Font(bold=True)
        for column, cells in enumerate(zip(*rows, strict=True), 1):
            width = max(len(str(cell)) for cell in cells) + 2
            sheet.column_dimensions[get_column_letter(column)].width = min(width, 60)
    book.save(data := io.BytesIO())
    return data.getvalue()
