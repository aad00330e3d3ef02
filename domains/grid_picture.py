"""The picture of a search on a grid: its walls, the cells expanded and left open, and the path.

Cells are not nodes, which would take Graphviz minutes on a large map. They are painted on the
background of an empty graph, in xdot's drawing operations.
"""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import graphviz

import andor

if TYPE_CHECKING:
    from .grid import Cell, Grid

Point: TypeAlias = tuple[float, float]

# Their lightness tells these apart in grey print too.
_WALL, _OPEN, _EXPANDED, _FREE = "#30343b", "#e69f00", "#c6dff2", "#ffffff"
_PATH, _INK, _RULING = "#b2182b", "#000000", "#9aa0a6"
_CODES = {"wall": 0, "open": 2, "dropped": 2, "closed": 3}  # a free cell is 1, as in Grid.rows

_LARGEST_CELL, _ROOMY_CELL = 36, 10  # points
_SIDE, _LEAST_WIDTH, _FOOTER, _MARGIN = 768, 380, 48, 12


class _Canvas:
    """Collects xdot operations. The origin is the bottom left."""

    def __init__(self) -> None:
        self.operations: list[str] = []

    def _pen(self, colour: str, width: float = 1) -> None:
        self.operations.append(f"c {_word(colour)} S {_word(f'setlinewidth({width:g})')}")

    def _shape(self, code: str, points: Sequence[Point]) -> None:
        self.operations.append(f"{code} {len(points)}")
        self.operations.extend(f"{x:g} {y:g}" for x, y in points)

    def fill(self, points: Sequence[Point], colour: str, outline: str = "transparent") -> None:
        self._pen(outline)
        self.operations.append(f"C {_word(colour)}")
        self._shape("P", points)

    def line(self, points: Sequence[Point], colour: str, width: float) -> None:
        self._pen(colour, width)
        self._shape("L", points)

    def disc(self, x: float, y: float, radius: float) -> None:
        self._pen(_PATH, 2)
        self.operations.append(f"C {_word(_FREE)} E {x:g} {y:g} {radius:g} {radius:g}")

    def text(self, x: float, y: float, text: str, centred: bool = False) -> None:
        self._pen(_INK)
        self.operations.append(
            f"F 12 {_word('Helvetica')} T {x:g} {y - 4:g} {0 if centred else -1} 0 {_word(text)}"
        )


def _word(text: str) -> str:
    return f"{len(text.encode())} -{text}"


def _box(left: float, bottom: float, right: float, top: float) -> list[Point]:
    return [(left, bottom), (left, top), (right, top), (right, bottom), (left, bottom)]


def picture(grid: "Grid", result: andor.Result | None) -> graphviz.Digraph:
    """Return the picture of a grid and, if there is one, of a search on it."""
    size = max(1, min(_LARGEST_CELL, -(-_SIDE // max(grid.width, grid.height))))
    right, top = _MARGIN + size * grid.width, _FOOTER + _MARGIN + size * grid.height
    bottom = _FOOTER + _MARGIN

    def centre(cell: "Cell") -> Point:
        return _MARGIN + size * (cell[0] + 0.5), top - size * (cell[1] + 0.5)

    canvas = _Canvas()
    rows = _coded_rows(grid, result)
    for status, colour in (("closed", _EXPANDED), ("open", _OPEN), ("wall", _WALL)):
        if outline := _outline(rows, _CODES[status], size, top):
            canvas.fill(outline, colour)
    step_x, step_y = (size, size) if size >= _ROOMY_CELL else (right - _MARGIN, top - bottom)
    for x in range(_MARGIN, right + 1, step_x):
        canvas.line([(x, bottom), (x, top)], _RULING, 0.5)
    for y in range(bottom, top + 1, step_y):
        canvas.line([(_MARGIN, y), (right, y)], _RULING, 0.5)

    start, goal = grid.start, grid.goal
    if result is not None:
        start, goal = result.start, result.path[-1] if result.path else None
        if result.path and len(result.path) > 1:
            canvas.line([centre(cell) for cell in result.path], _PATH, max(2.5, size / 9))
        _footer(canvas, result)
    for cell, letter in ((goal, "T"), (start, "S")):
        if cell is not None:
            canvas.disc(*centre(cell), max(9, size / 3))
            canvas.text(*centre(cell), letter, centred=True)

    width, height = max(right + _MARGIN, _LEAST_WIDTH), top + _MARGIN
    # Graphviz reads a long string only in pieces; a backslash at the end of a line joins them.
    background = " \\\n".join(canvas.operations)
    sheet = graphviz.Digraph(graph_attr={"_background": background, "pad": "0"})
    sheet.node("grid", "", shape="none", width=f"{width / 72}", height=f"{height / 72}")
    return sheet


def _coded_rows(grid: "Grid", result: andor.Result | None) -> list[bytearray]:
    rows = [bytearray(row) for row in grid.rows]
    if result is None:
        return rows
    places = [] if result.tree is None else result.tree.nodes.values()
    marks = [(place["node"], _CODES[place["status"]]) for place in places]
    for cell, code in [*marks, *((cell, 1) for cell in result.path or [result.start])]:
        match cell:
            case (x, y) if 0 <= x < grid.width and 0 <= y < grid.height and rows[y][x]:
                rows[y][x] = max(rows[y][x], code)  # of a cell's occurrences, one expanded wins
            case _:
                raise andor.ProblemError(f"the result holds {cell!r}, no free cell of this grid")
    return rows


def _outline(rows: Iterable[bytearray], code: int, size: int, top: int) -> list[Point]:
    """Trace the cells with one code as a single polygon, so that no seams show between them.

    Each run of cells is a box. The lines that join the boxes are retraced, and enclose nothing.
    """
    runs = re.compile(re.escape(bytes([code])) + b"+")
    points: list[Point] = []
    for y, row in enumerate(rows):
        edge = top - size * (y + 1)
        boxes = [
            corner
            for run in runs.finditer(row)
            for corner in _box(
                _MARGIN + size * run.start(), edge, _MARGIN + size * run.end(), edge + size
            )[:4]
        ]
        if boxes:
            points += [(_MARGIN, edge), *boxes, (_MARGIN, edge)]
    return points


def _footer(canvas: _Canvas, result: andor.Result) -> None:
    outcome = f"cost {float(result.cost):.6g}" if result else result.status
    caption = f"{result.algorithm}: {outcome}, {result.stats.expanded:,} expanded"
    canvas.text(_MARGIN, 42, caption)
    canvas.line([(_MARGIN, 18), (_MARGIN + 18, 18)], _PATH, 3)
    canvas.text(_MARGIN + 24, 18, "path")
    if result.tree is None:
        canvas.text(_MARGIN + 66, 18, "(the expanded cells need trace=True)")
        return
    for x, colour, name in (
        (78, _EXPANDED, "expanded"),
        (168, _OPEN, "only generated"),
        (288, _WALL, "wall"),
    ):
        canvas.fill(_box(x, 12, x + 12, 24), colour, _RULING)
        canvas.text(x + 18, 18, name)
