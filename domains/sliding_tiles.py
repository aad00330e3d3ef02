"""The 8-puzzle, the 15-puzzle and their kin of any size. A board is a tuple, and 0 the blank.

>>> import andor
>>> from andor.domains import sliding_tiles
>>> andor.astar(sliding_tiles.puzzle("123/405/786")).actions
['right', 'down']
"""

import math
import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypeAlias

import attrs

import andor

from ._parameters import whole

Board: TypeAlias = tuple[int, ...]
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
