"""Can the first player force a win at Nim? A move takes any number of stones from one heap.

Our turns are OR nodes and theirs are AND nodes, so a solution graph is a winning strategy. Its
cost is the number of moves, by both sides, against the longest defence.

>>> import andor
>>> from andor.domains import nim
>>> andor.solve(nim.game([3, 4, 5])).solved, andor.solve(nim.game([1, 2, 3])).solved
(True, False)
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import andor

from ._parameters import whole


class Position(NamedTuple):
    """The heaps that are not empty, smallest first, and whose turn it is."""

    heaps: tuple[int, ...]
    our_turn: bool

    def __str__(self) -> str:
        heaps = " ".join(map(str, self.heaps)) or "none"
        return f"{'us' if self.our_turn else 'them'}: {heaps}"


def game(heaps: Iterable[int] = (3, 4, 5), misere: bool = False) -> andor.Problem:
    """Return the problem of taking the last stone, or in ``misere`` play of avoiding it."""
    start = _position([whole(heap, 0, "a heap") for heap in heaps], our_turn=True)
    won = Position((), our_turn=misere)
    return andor.Problem(start, _moves, {won}, h=_one_move_a_heap, kind=_kind, measure="max")


def _position(heaps: Iterable[int], our_turn: bool) -> Position:
    return Position(tuple(sorted(filter(None, heaps))), our_turn)


def _moves(position: Position) -> Iterator[tuple[Position, int, str]]:
    for heap in dict.fromkeys(position.heaps):  # equal heaps offer the same moves
        others = list(position.heaps)
        others.remove(heap)
        for left in range(heap):
            yield (
                _position([*others, left], not position.our_turn),
                1,
                f"take {heap - left} of {heap}",
            )


def _kind(position: Position) -> str:
    return "or" if position.our_turn else "and"


def _one_move_a_heap(position: Position) -> int:
    return len(position.heaps)
