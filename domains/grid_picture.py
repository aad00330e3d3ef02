"""The picture of a search on a grid: its walls, the cells expanded and left open, and the path.

Cells are not nodes, which would be slow on a large map. They are painted on the graph's
background, in xdot's drawing operations. Everything has a fixed place, so nothing is laid out.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, TypeAlias

import graphviz

import andor

if TYPE_CHECKING:
    from .grid import Cell, Grid

Point: TypeAlias = tuple[float, float]

# Their lightness tells these apart in grey print too.
_WALL, _OPEN, _EXPANDED = "#30343b", "#e69f00", "#c6dff2"
_PATH, _RULING, _WATER = "#b2182b", "#b4b9bf", "#3f8f8a"
# The first three are those of Grid.rows.
_CODES = {"wall": 0, "land": 1, "water": 2, "open": 3, "dropped": 3, "closed": 4}
_FILLS = {"closed": _EXPANDED, "open": _OPEN, "water": _WATER, "wall": _WALL}
_KEY = ((66, _EXPANDED, "expanded"), (156, _OPEN, "only generated"), (276, _WALL, "wall"))
_WATER_KEY = (336, _WATER, "water")

# In points.
_LARGEST_CELL, _SMALLEST_RULED_CELL = 48, 10
_SIDE, _CAPTION_HEIGHT = 768, 62
_LETTER = 7.2  # in the widest font that a viewer is likely to put in Helvetica's place
# Graphviz reads a long string only in pieces, which a backslash at the end of a line joins.
_BREAK = " \\\n"


class _Canvas:
    """A Graphviz graph to paint on. The origin is the bottom left."""

    def __init__(self) -> None:
        self._graph = graphviz.Digraph(
            graph_attr={"layout": "nop2", "pad": "0.17", "outputorder": "edgesfirst"},
            node_attr={"fontname": "Helvetica", "fontsize": "12", "margin": "0", "shape": "plain"},
        )
        self._background: list[str] = []

    def _paint(self, operation: str, points: Sequence[Point]) -> None:
        self._background.append(f"{operation} {len(points)}")
        self._background.extend(f"{x:g} {y:g}" for x, y in points)

    def _node(self, at: Point, label: str = "", **attributes: str) -> str:
        name = f"n{len(self._graph.body)}"
        self._graph.node(name, label, pos=f"{at[0]:g},{at[1]:g}", **attributes)
        return name

    def fill(self, points: Sequence[Point], colour: str) -> None:
        self._paint(f"c 11 -transparent C 7 -{colour} P", points)

    def rule(self, a: Point, b: Point) -> None:
        self._paint(f"c 7 -{_RULING} L", [a, b])

    def path(self, points: Sequence[Point], width: float) -> None:
        # A Bézier piece whose control points are its ends is straight.
        spline = [points[0], *(each for a, b in pairwise(points) for each in (a, b, b))]
        self._graph.edge(
            self._node(points[0]),
            self._node(points[-1]),
            pos=_BREAK.join(f"{x:g},{y:g}" for x, y in spline),
            color=_PATH,
            penwidth=f"{width:g}",
            dir="none",
        )

    def marker(self, at: Point, letter: str, diameter: float) -> None:
        ring = {"shape": "circle", "color": _PATH, "penwidth": "2", "width": f"{diameter / 72:g}"}
        self._node(at, letter, fixedsize="shape", style="filled", fillcolor="white", **ring)

    def text(self, left: float, y: float, text: str) -> None:
        # A node, since text on the background crashes some versions of Graphviz.
        width = _LETTER * len(text) + 6
        box = {"shape": "none", "fixedsize": "shape", "width": f"{width / 72:g}", "height": "0.2"}
        self._node((left + width / 2, y), graphviz.escape(text) + r"\l", **box)

    def finish(self) -> graphviz.Digraph:
        self._graph.graph_attr["_background"] = _BREAK.join(self._background)
        return self._graph


def picture(grid: "Grid", result: andor.Result | None) -> graphviz.Digraph:
    """Return the picture of a grid and, if there is one, of a search on it."""
    size = min(_LARGEST_CELL, -(-_SIDE // max(grid.width, grid.height)))
    bottom = _CAPTION_HEIGHT
    right, top = size * grid.width, bottom + size * grid.height
    canvas = _Canvas()

    def centre(cell: "Cell") -> Point:
        return size * (cell[0] + 0.5), top - size * (cell[1] + 0.5)

    reached = [] if result is None else _reached(result)
    rows = _coded_rows(grid, result, reached)
    for status, colour in _FILLS.items():
        if outline := _outline(rows, _CODES[status], size, top):
            canvas.fill(outline, colour)
    ruled = size >= _SMALLEST_RULED_CELL
    for x in range(0, right + 1, size if ruled else right):
        canvas.rule((x, bottom), (x, top))
    for y in range(bottom, top + 1, size if ruled else top - bottom):
        canvas.rule((0, y), (right, y))

    start, goal = grid.start, grid.goal
    if result is not None:
        start = result.start
        goal = result.path[-1] if result.path else goal
        if result.path and start != goal:
            canvas.path([centre(cell) for cell in result.path], max(2.5, size / 10))
        water = [_WATER_KEY] * any(_CODES["water"] in row for row in grid.rows)
        _caption(canvas, result, [*water, *_KEY] if reached else [])
    for cell, letter in ((goal, "T"), (start, "S")):
        if cell is not None:
            canvas.marker(centre(cell), letter, max(18, size / 2))
    return canvas.finish()


def _reached(result: andor.Result) -> list[tuple["Cell", str]]:
    """Return the cells that a run reached, each with its status; none if some are not known."""
    trees, trace = [result.tree], result.trace
    if trace:  # only this has a backward search's part
        trees.append(trace.lists_before(len(trace) - trace[-1].solved).tree())
    marks = [(n["node"], n["status"]) for tree in trees if tree for n in tree.nodes.values()]
    closed = sum(status == "closed" for _, status in marks)
    return marks if trace or closed + result.stats.reopened >= result.stats.expanded else []


def _coded_rows(
    grid: "Grid", result: andor.Result | None, reached: list[tuple["Cell", str]]
) -> list[bytearray]:
    rows = [bytearray(row) for row in grid.rows]
    if result is None:
        return rows
    width, height = grid.width, grid.height
    for cell, status in [(cell, "land") for cell in result.path or [result.start]] + reached:
        match cell:
            case (x, y) if 0 <= x < width and 0 <= y < height and rows[y][x]:
                rows[y][x] = max(rows[y][x], _CODES[status])  # one expanded occurrence is enough
            case _:
                raise andor.ProblemError(f"the result holds {cell!r}, no free cell of this grid")
    return rows


def _box(left: float, bottom: float, right: float, top: float) -> list[Point]:
    return [(left, bottom), (left, top), (right, top), (right, bottom)]


def _outline(rows: Iterable[bytearray], code: int, size: int, top: int) -> list[Point]:
    """Trace the cells with one code as a single polygon, so that no seams show between them.

    Each run of cells is a box. The lines that join the boxes are retraced, and enclose nothing.
    """
    runs = re.compile(re.escape(bytes([code])) + b"+")
    points: list[Point] = []
    for y, row in enumerate(rows):
        edge = top - size * (y + 1)
        corners = []
        for run in runs.finditer(row):
            left, right = size * run.start(), size * run.end()
            corners += _box(left, edge, right, edge + size)
        if corners:
            points += [(0, edge), *corners, (0, edge)]
    return points


def _caption(canvas: _Canvas, result: andor.Result, key: list[tuple[int, str, str]]) -> None:
    outcome = f"cost {float(result.cost):.6g}" if result else result.status
    canvas.text(0, 42, f"{result.algorithm}: {outcome}, {result.stats.expanded:,} expanded")
    canvas.path([(0, 18), (18, 18)], 3)
    canvas.text(24, 18, "path")
    if not key:
        canvas.text(66, 18, "(to see the expanded cells, pass trace=True)")
    for x, colour, name in key:
        canvas.fill(_box(x, 12, x + 12, 24), colour)
        canvas.text(x + 18, 18, name)
