"""Shortest paths on a grid: text mazes, two warehouses, and Moving AI maps and scenarios.

A cell is ``(x, y)``, counted from 0 at the top left, with ``x`` the column.

>>> import andor
>>> from andor.domains import grid
>>> andor.astar(grid.maze("S#./..T").problem()).actions
['S', 'E', 'E']
"""

import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeAlias

import attrs

import andor
from andor import ProblemError
from andor.formats.files import PathLike
from andor.formats.moving_ai import (
    BLOCKED,
    LAND,
    WATER,
    Scenario as Scenario,
    read_row,
    read_scenarios as read_scenarios,
    read_terrain,
)

if TYPE_CHECKING:
    import graphviz

Cell: TypeAlias = tuple[int, int]
Move: TypeAlias = tuple[Cell, float, str]

_MAZE = dict.fromkeys(".STG", LAND) | {"#": BLOCKED}
_DIAGONAL = math.sqrt(2)
_REVERSED = str.maketrans("NESW", "SWNE")
_WAREHOUSES = {
    1: "S..#.../##.#.#./.....#./.###.../.....#T",
    2: "S..#.../##.#.#./.....#./.###.#./.....#T",
}


@attrs.frozen
class Grid:
    """Free and blocked cells, as :func:`maze` and :func:`read_map` give them.

    ``rows[y][x]`` is 0 where the cell is blocked, 1 for land and 2 for water. No move crosses the
    shore. With four ``moves`` a step costs 1. With eight, a diagonal one costs √2 and needs both
    cells beside it passable.
    """

    rows: tuple[bytes, ...] = attrs.field(repr=False)
    moves: int = attrs.field(default=4)
    start: Cell | None = None
    goal: Cell | None = None
    _land: tuple[bytes, ...] = attrs.field(init=False, repr=False, eq=False)
    _water: tuple[bytes, ...] = attrs.field(init=False, repr=False, eq=False)

    @rows.validator
    def _check_rows(self, _: object, rows: tuple[bytes, ...]) -> None:
        if len(set(map(len, rows))) != 1:
            raise ProblemError("a grid needs rows, all of one length")
        if any(row.translate(None, bytes([BLOCKED, LAND, WATER])) for row in rows):
            raise ProblemError("a cell must be 0 (blocked), 1 (land) or 2 (water)")

    @moves.validator
    def _check_moves(self, _: object, moves: int) -> None:
        if moves not in (4, 8):
            raise ProblemError(f"moves must be 4 or 8, not {moves!r}")

    def __attrs_post_init__(self) -> None:
        # A wall after the last row and column, which index -1 also finds, saves testing the edge.
        walled = [*[row + b"\0" for row in self.rows], bytes(self.width + 1)]
        for name, other in ("_land", bytes([WATER])), ("_water", bytes([LAND])):
            object.__setattr__(self, name, tuple(row.replace(other, b"\0") for row in walled))

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.rows[0])

    @property
    def height(self) -> int:
        """The number of rows."""
        return len(self.rows)

    def cells(self) -> Iterator[Cell]:
        """Yield the free cells, row by row."""
        return ((x, y) for y, row in enumerate(self.rows) for x, free in enumerate(row) if free)

    def successors(self, cell: Cell) -> list[Move]:
        """Return the moves from a cell: N, E, S, W and then NE, SE, SW, NW."""
        # Written out, since a search spends most of its time here.
        rows = self._land
        try:
            x, y = cell
            west, east, north, south = x - 1, x + 1, y - 1, y + 1
            above, level, below = rows[north], rows[y], rows[south]
            if x < 0 or y < 0 or not level[x]:
                rows = self._water
                above, level, below = rows[north], rows[y], rows[south]
                if x < 0 or y < 0 or not level[x]:
                    raise IndexError
        except (IndexError, TypeError, ValueError):
            # Say what is wrong, or carry on if it is a free cell in another spelling.
            return self.successors(self.cell(cell))
        moves: list[Move] = []
        if up := above[x]:
            moves.append(((x, north), 1, "N"))
        if right := level[east]:
            moves.append(((east, y), 1, "E"))
        if down := below[x]:
            moves.append(((x, south), 1, "S"))
        if left := level[west]:
            moves.append(((west, y), 1, "W"))
        if self.moves == 8:
            if up and right and above[east]:
                moves.append(((east, north), _DIAGONAL, "NE"))
            if down and right and below[east]:
                moves.append(((east, south), _DIAGONAL, "SE"))
            if down and left and below[west]:
                moves.append(((west, south), _DIAGONAL, "SW"))
            if up and left and above[west]:
                moves.append(((west, north), _DIAGONAL, "NW"))
        return moves

    def predecessors(self, cell: Cell) -> list[Move]:
        """Return the moves into a cell."""
        return [
            (other, cost, way.translate(_REVERSED)) for other, cost, way in self.successors(cell)
        ]

    def distance_to(self, goal: Cell) -> Callable[[Cell], float]:
        """Return a consistent h: the distance if there were no walls, Manhattan or octile."""
        return partial(_manhattan if self.moves == 4 else _octile, *goal)

    def problem(
        self, start: Cell | str | None = None, goal: Cell | str | None = None
    ) -> andor.Problem:
        """Return the problem of going from ``start`` to ``goal``, by default the grid's own.

        A cell may also be written ``"X,Y"``.
        """
        source = self.cell(self.start if start is None else start, "start")
        target = self.cell(self.goal if goal is None else goal, "goal")
        return andor.Problem(
            source,
            self.successors,
            {target},
            h=self.distance_to(target),
            predecessors=self.predecessors,
        )

    def prepare(self, landmarks: int = 16) -> "andor.Prepared":
        """Index every free cell once, for many calls of ``andor.astar(prepared, start, goal)``."""
        first = self.start or next(self.cells(), None)
        if first is None:
            raise ProblemError("the grid has no free cell")
        everywhere = andor.Problem(first, self.successors)
        return andor.prepare(everywhere, landmarks=landmarks, starts=self.cells())

    def picture(self, result: andor.Result | None = None) -> "graphviz.Digraph":
        """Return a picture of the grid, with a search's path and the cells that it expanded."""
        from .grid_picture import picture

        return picture(self, result)

    def draw(self, result: andor.Result | None = None, path: PathLike | None = None) -> Any:
        """Write :meth:`picture` as :func:`andor.draw` does: to ``.svg``, ``.png`` or ``.pdf``."""
        return andor.draw(self.picture(result), path)

    def cell(self, cell: Any, role: str = "cell") -> Cell:
        """Return a pair of numbers, or the text ``"X,Y"``, as a free cell, or else refuse it."""
        if cell is None:
            raise ProblemError(f"the grid has no {role}; give one as X,Y")
        if isinstance(cell, str) and (match := _CELL.fullmatch(cell)):
            cell = int(match[1]), int(match[2])
        pair = isinstance(cell, (tuple, list)) and len(cell) == 2
        if not pair or not all(isinstance(number, Integral) for number in cell):
            raise ProblemError(f"{role} must be two whole numbers X,Y, not {cell!r}")
        x, y = map(int, cell)
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise ProblemError(
                f"{role} {x},{y} is outside the grid, "
                f"which runs from 0,0 to {self.width - 1},{self.height - 1}"
            )
        if not self.rows[y][x]:
            raise ProblemError(f"{role} {x},{y} is blocked; X is the column and Y the row, from 0")
        return x, y


_CELL = re.compile(r"[\s(]*(-?\d{1,18})\s*,\s*(-?\d{1,18})[\s)]*")


def _manhattan(goal_x: int, goal_y: int, cell: Cell) -> float:
    x, y = cell
    return abs(x - goal_x) + abs(y - goal_y)


def _octile(goal_x: int, goal_y: int, cell: Cell) -> float:
    x, y = cell
    across, down = abs(x - goal_x), abs(y - goal_y)
    if across > down:
        return across - down + _DIAGONAL * down
    return down - across + _DIAGONAL * across


def maze(text: str, moves: int = 4) -> Grid:
    """Read a maze: ``.`` is free, ``#`` a wall, ``S`` the start, and ``T`` or ``G`` the goal.

    Rows end at a new line or a ``/``.
    """
    lines = [line.strip() for line in text.strip().replace("/", "\n").splitlines()]
    if not lines:
        raise ProblemError("the maze is empty")
    rows = [
        read_row(line, len(lines[0]), _MAZE, f"maze, row {number}")
        for number, line in enumerate(lines, 1)
    ]
    return Grid(tuple(rows), moves, _mark(lines, "[S]", "start"), _mark(lines, "[TG]", "goal"))


def warehouse(number: int = 1, moves: int = 4) -> Grid:
    """Return warehouse 1, or 2, where one more shelf turns the aisle by the goal into a trap."""
    if number not in _WAREHOUSES:
        raise ProblemError(f"the warehouses are 1 and 2, not {number!r}")
    return maze(_WAREHOUSES[number], moves)


def _mark(lines: list[str], letters: str, role: str) -> Cell | None:
    cells = [(m.start(), y) for y, line in enumerate(lines) for m in re.finditer(letters, line)]
    if len(cells) > 1:
        raise ProblemError(f"maze, row {cells[1][1] + 1}: a second {role}; a maze has at most one")
    return cells[0] if cells else None


def read_map(path: PathLike, moves: int = 8, encoding: str | None = None) -> Grid:
    """Read a Moving AI ``.map``, which may be gzipped. ``.``, ``G`` and ``S`` are land."""
    return Grid(read_terrain(path, encoding), moves)
