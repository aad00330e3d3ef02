"""Missionaries and cannibals cross a river. Nowhere, the boat included, may cannibals outnumber
the missionaries who are there.

>>> import andor
>>> from andor.domains import missionaries
>>> andor.astar(missionaries.crossing(pairs=3, boat=2)).cost
11
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import attrs

import andor

from ._parameters import whole


class Bank(NamedTuple):
    """Who is still on the near bank, and whether the boat is."""

    missionaries: int
    cannibals: int
    boat: bool

    def __str__(self) -> str:
        return f"{self.missionaries}M {self.cannibals}C{' boat' if self.boat else ''}"


def _safe(missionaries: int, cannibals: int) -> bool:
    return cannibals >= 0 and (missionaries == 0 or missionaries >= cannibals)


@attrs.frozen
class _River:
    pairs: int
    seats: int

    def crossings(self, bank: Bank) -> Iterator[tuple[Bank, int, str]]:
        sign = -1 if bank.boat else 1
        for m in range(min(self.seats, self.pairs) + 1):
            for c in range(min(self.seats - m, self.pairs) + 1):
                near_m, near_c = bank.missionaries + sign * m, bank.cannibals + sign * c
                groups = (m, c), (near_m, near_c), (self.pairs - near_m, self.pairs - near_c)
                if m + c and all(_safe(*group) for group in groups):
                    yield Bank(near_m, near_c, not bank.boat), 1, "M" * m + "C" * c

    def crossings_left(self, bank: Bank) -> float:
        """Return the crossings needed if nobody could be eaten."""
        people = bank.missionaries + bank.cannibals
        if people == 0:
            return 0
        fetch = 0 if bank.boat else 1  # someone rows back first
        left_behind = people + fetch - self.seats
        if left_behind <= 0:
            return fetch + 1
        if self.seats == 1:
            return math.inf
        round_trips = -(-left_behind // (self.seats - 1))
        return fetch + 2 * round_trips + 1


def crossing(pairs: int = 3, boat: int = 2) -> andor.Problem:
    """Return the problem of ferrying that many of each across, in a boat of that many seats."""
    river = _River(whole(pairs, 1, "pairs"), whole(boat, 1, "boat"))
    return andor.Problem(
        Bank(river.pairs, river.pairs, True),
        river.crossings,
        {Bank(0, 0, False)},
        h=river.crossings_left,
        predecessors=river.crossings,  # the same people can always row back
    )
