"""Can a player force a win at tic-tac-toe? A position is its rows, as in ``"X../.O./..."``.

The player's turns are OR nodes and the opponent's are AND nodes, so a solution graph is a winning
strategy. Its cost is the number of moves, by both sides, against the longest defence.

>>> import andor
>>> from andor.domains import tic_tac_toe
>>> andor.solve(tic_tac_toe.game()).status
'unsolvable'
>>> andor.solve(tic_tac_toe.game("XO./.../...")).cost
5
"""

import math
from collections.abc import Iterator

import attrs

import andor

from ._parameters import whole


@attrs.frozen
class _Game:
    player: str
    opponent: str
    or_draw: bool
    width: int
    lines: tuple[slice, ...]
    length: int

    def has_won(self, mark: str, position: str) -> bool:
        return mark * self.length in map(position.__getitem__, self.lines)

    def moves(self, position: str) -> Iterator[tuple[str, int, str]]:
        if self.has_won("X", position) or self.has_won("O", position):
            return
        mark = _turn(position)
        for i, square in enumerate(position):
            if square == ".":
                row, column = divmod(i, self.width + 1)
                yield position[:i] + mark + position[i + 1 :], 1, f"{mark} {row + 1},{column + 1}"

    def kind(self, position: str) -> str:
        return "or" if _turn(position) == self.player else "and"

    def is_goal(self, position: str) -> bool:
        if self.or_draw and "." not in position:
            return not self.has_won(self.opponent, position)
        return self.has_won(self.player, position)

    def moves_left(self, position: str) -> float:
        """Return the moves needed to fill the best line, were the opponent never to block it."""
        lines = [position[line] for line in self.lines]
        gaps = min(
            (line.count(".") for line in lines if self.opponent not in line), default=math.inf
        )
        to_win = max(0, 2 * gaps - (_turn(position) == self.player))
        return min(to_win, position.count(".")) if self.or_draw else to_win


def _turn(position: str) -> str:
    return "X" if position.count("X") == position.count("O") else "O"


def game(
    position: str = ".../.../...", player: str = "X", or_draw: bool = False, in_a_row: int = 3
) -> andor.Problem:
    """Return the problem of forcing a win for ``player``, or with ``or_draw`` at least a draw.

    X moves first. The board may have any size, and ``in_a_row`` marks in a line win.
    """
    rows = position.upper().replace("/", " ").split()
    start = "/".join(rows)
    if len(set(map(len, rows))) != 1 or not set(start) <= set("XO./"):
        raise andor.ProblemError(f"a position is equal rows of X, O and '.', not {position!r}")
    if player not in ("X", "O"):
        raise andor.ProblemError(f"player must be 'X' or 'O', not {player!r}")
    width, length = len(rows[0]), whole(in_a_row, 1, "in_a_row")
    lines = tuple(
        line
        for first in range(len(start))
        for step in (1, width, width + 1, width + 2)  # across, and down in three directions
        # The "/" after each row keeps a line from wrapping round.
        if len(squares := start[line := slice(first, first + step * length, step)]) == length
        and "/" not in squares
    )
    model = _Game(player, "O" if player == "X" else "X", or_draw, width, lines, length)
    if start.count("X") - start.count("O") not in (0, 1) or model.has_won(_turn(start), start):
        raise andor.ProblemError(f"{position!r} cannot arise in a game where X moves first")
    return andor.Problem(
        start, model.moves, model.is_goal, h=model.moves_left, kind=model.kind, measure="max"
    )
