"""The 8-puzzle, the 15-puzzle and their kin of any size. A board is a tuple, and 0 the blank.

>>> import andor
>>> from andor.domains import sliding_tiles
>>> andor.astar(sliding_tiles.puzzle("123/405/786")).actions
['right', 'down']
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from typing import Any, TypeAlias

import attrs

import andor

from ._parameters import whole

Board: TypeAlias = tuple[int, ...]
Pattern: TypeAlias = tuple[int, ...]  # the place of each tile of a group, and the blank's region
Move: TypeAlias = tuple[Board, int, str]

_STEPS = {"up": (-1, 0), "left": (0, -1), "right": (0, 1), "down": (1, 0)}
_REVERSED = dict(zip(_STEPS, reversed(_STEPS), strict=True))


@attrs.frozen(slots=False)
class Tiles:
    """The moves and the heuristic for boards of one ``width`` that are to become ``goal``."""

    goal: Board
    width: int

    def successors(self, board: Board) -> list[Move]:
        """Return the boards one move away. A move is named by the way that the blank goes."""
        blank = board.index(0)
        after = list(board)
        moves = []
        for place, way in self._neighbours[blank]:
            after[blank] = tile = board[place]
            after[place] = 0
            moves.append((tuple(after), 1, way))
            after[place] = tile
        return moves

    def predecessors(self, board: Board) -> list[Move]:
        """Return the moves that lead to a board."""
        return [(before, 1, _REVERSED[way]) for before, _, way in self.successors(board)]

    def manhattan(self, board: Board) -> int:
        """Return a consistent h: the rows and columns between each tile and its home, added up."""
        return sum(map(dict.__getitem__, self._distances, board))

    def solvable(self, board: Board) -> bool:
        """Say whether a board can reach the goal.

        A move swaps two places and takes the blank one step, so the number of swaps that sort
        the board must have the parity of the blank's distance from its home.
        """
        if self.width in (1, len(board)):  # in a single file, no tile can pass another
            return list(filter(None, board)) == list(filter(None, self.goal))
        homes = [self._homes[tile] for tile in board]
        swaps = 0
        for place in range(len(homes)):
            while (home := homes[place]) != place:
                homes[place], homes[home] = homes[home], home
                swaps += 1
        return swaps % 2 == self._between(board.index(0), self._homes[0]) % 2

    def text(self, board: Board) -> str:
        """Write a board in rows."""
        cells = [f"{tile or '_':>{len(str(len(board) - 1))}}" for tile in board]
        rows = (cells[i : i + self.width] for i in range(0, len(cells), self.width))
        return "\n".join(map(" ".join, rows))

    def _between(self, a: int, b: int) -> int:
        return abs(a // self.width - b // self.width) + abs(a % self.width - b % self.width)

    @cached_property
    def _homes(self) -> dict[int, int]:
        return {tile: place for place, tile in enumerate(self.goal)}

    @cached_property
    def _neighbours(self) -> list[list[tuple[int, str]]]:
        width, height = self.width, len(self.goal) // self.width
        return [
            [
                ((row + down) * width + column + across, way)
                for way, (down, across) in _STEPS.items()
                if 0 <= row + down < height and 0 <= column + across < width
            ]
            for row in range(height)
            for column in range(width)
        ]

    @cached_property
    def _distances(self) -> list["_Distances"]:
        return [_Distances(self, place) for place in range(len(self.goal))]


class _Distances(dict[int, int]):
    """How far each tile is from home when at one place. A full table would be quadratic."""

    def __init__(self, tiles: Tiles, place: int) -> None:
        self.tiles, self.place = tiles, place

    def __missing__(self, tile: int) -> int:
        self[tile] = self.tiles._between(self.place, self.tiles._homes[tile]) if tile else 0
        return self[tile]


def puzzle(
    board: str | Iterable[Any], goal: str | Iterable[Any] | None = None, width: int | None = None
) -> andor.Problem:
    """Return the problem of sliding ``board`` into ``goal``: by default 1, 2, ... and the blank.

    A board is its tiles row by row, a list of rows, or a text such as ``"123/405/786"`` or
    ``"1 2 3 0"``. It is square, unless its rows or ``width`` say otherwise. One that cannot reach
    the goal has no moves, so every search finds it unsolvable at once.
    """
    start, width = _read(board, width, "board")
    target = (*range(1, len(start)), 0) if goal is None else _read(goal, width, "goal")[0]
    if len(target) != len(start):
        raise andor.ProblemError(f"the board has {len(start)} places and the goal {len(target)}")
    is_jammed = not Tiles(target, width).solvable(start)
    tiles = (_Jammed if is_jammed else Tiles)(target, width)
    return andor.Problem(
        start,
        tiles.successors,
        {target},
        h=tiles.manhattan,
        predecessors=tiles.predecessors,
        fixed_goal=is_jammed,
    )


class _Jammed(Tiles):
    """The same, where a board that cannot reach the goal is a dead end."""

    def successors(self, board: Board) -> list[Move]:
        return super().successors(board) if self.solvable(board) else []


def pattern_databases(
    goal: str | Iterable[Any], groups: Iterable[Iterable[int]], width: int | None = None
) -> Callable[[Board], Any]:
    """Return a consistent h: the moves that each group's own tiles must make, added up.

    A move shifts one tile, so groups that share no tile count no move twice (Korf and Felner,
    2002). A tile that is in no group is a group by itself.

    >>> h = pattern_databases("123/456/780", [(1, 2, 3, 4), (5, 6, 7, 8)])
    >>> board = puzzle("867/254/301")
    >>> board.h(board.start), h(board.start), andor.astar(board, h=h).cost
    (21, 29, 31)
    """
    target, width = _read(goal, width, "goal")
    given = _read_groups(groups, len(target))
    given += [(tile,) for tile in sorted(set(range(1, len(target))).difference(*given))]
    relaxed, tables = _Relaxed(Tiles(target, width)), {}
    for tiles in given:
        home = relaxed.pattern(target, tiles)
        tables[tiles] = andor.costs(andor.Problem(home, relaxed.successors, {home}))
    return partial(_added_up, relaxed, tables)


def _added_up(relaxed: "_Relaxed", tables: dict[Board, Mapping[Pattern, Any]], board: Board) -> Any:
    total = 0
    for tiles, table in tables.items():
        total += table.get(relaxed.pattern(board, tiles), math.inf)
    return total


class _Relaxed:
    """The puzzle in which only a group's tiles cost a move.

    The blank then roams the region that they leave it for free, so the region is all that counts.
    """

    def __init__(self, tiles: Tiles) -> None:
        self.neighbours = [[place for place, _ in near] for near in tiles._neighbours]
        self.regions: dict[frozenset[int], list[int]] = {}

    def pattern(self, board: Board, tiles: Iterable[int]) -> Pattern:
        return self._with_blank(tuple(map(board.index, tiles)), board.index(0))

    def successors(self, pattern: Pattern) -> list[tuple[Pattern, int]]:
        places, blank = pattern[:-1], pattern[-1]
        regions = self._regions(frozenset(places))
        return [
            (self._with_blank((*places[:tile], free, *places[tile + 1 :]), place), 1)
            for tile, place in enumerate(places)
            for free in self.neighbours[place]
            if regions[free] == blank
        ]

    def _with_blank(self, places: tuple[int, ...], blank: int) -> Pattern:
        taken = frozenset(places)
        return (*places, (self.regions.get(taken) or self._regions(taken))[blank])

    def _regions(self, taken: frozenset[int]) -> list[int]:
        """Give each free place the first place of its region, and each other -1."""
        if taken not in self.regions:
            regions = self.regions[taken] = [-1] * len(self.neighbours)
            for first in range(len(regions)):
                stack = [first]
                while stack:
                    if (place := stack.pop()) not in taken and regions[place] < 0:
                        regions[place] = first
                        stack += self.neighbours[place]
        return self.regions[taken]


def _read_groups(groups: Iterable[Iterable[int]], size: int) -> list[tuple[int, ...]]:
    listed = list(groups) if isinstance(groups, Iterable) else [groups]
    if not all(isinstance(group, Iterable) for group in listed):
        raise andor.ProblemError(f"each group is a list of tiles, unlike those in {listed!r}")
    checked = [tuple(whole(tile, 1, "a tile of a group") for tile in group) for group in listed]
    for tile, times in Counter(tile for group in checked for tile in group).items():
        if tile >= size:
            raise andor.ProblemError(f"there is no tile {tile}; the last is {size - 1}")
        if times > 1:
            raise andor.ProblemError(f"tile {tile} is named twice, so its moves would count twice")
    return checked


def _read(given: str | Iterable[Any], width: int | None, role: str) -> tuple[Board, int]:
    if isinstance(given, str):
        words = [line.replace(",", " ").split() for line in re.split("[/\n]", given.strip())]
        if all(len(row) == 1 for row in words) and sum(len(row[0]) for row in words) <= 10:
            words = [list(row[0]) for row in words]  # single digits need no spaces
        given = [[int(w) if w.isdecimal() else 0 if w == "_" else w for w in row] for row in words]
    items = list(given) if isinstance(given, Iterable) else [given]
    rows = [list(row) for row in items] if all(isinstance(i, Iterable) for i in items) else [items]
    board = tuple(whole(tile, 0, f"a tile of the {role}") for row in rows for tile in row)
    if missing := set(range(len(board) or 1)).difference(board):
        raise andor.ProblemError(
            f"the {role} lacks tile {min(missing)}; it needs each number from 0, the blank, once"
        )
    if width is None:
        width = len(rows[0]) if len(rows) > 1 else math.isqrt(len(board))
        if len(rows) == 1 and width * width != len(board):
            raise andor.ProblemError(f"{len(board)} places make no square {role}; give its width")
    width = whole(width, 1, "width")
    if len(board) % width or (len(rows) > 1 and any(len(row) != width for row in rows)):
        raise andor.ProblemError(f"the rows of the {role} must each have {width} places")
    return board, width
