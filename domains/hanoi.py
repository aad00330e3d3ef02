"""Towers of Hanoi, by problem reduction. Equal subproblems are one node, so the graph is linear.

>>> import andor
>>> from andor.domains import hanoi
>>> andor.solve(hanoi.towers(64)).cost == 2**64 - 1
True
"""

from collections.abc import Iterator
from typing import NamedTuple

import andor

from ._parameters import whole


class Tower(NamedTuple):
    """The problem of moving a tower of discs from one peg to another."""

    discs: int
    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.discs} disc{'' if self.discs == 1 else 's'} {self.source}→{self.target}"


def towers(discs: int = 3) -> andor.Reduction:
    """Return the problem of moving ``discs`` discs from peg A to peg C, by way of B."""
    return andor.Reduction(Tower(whole(discs, 0, "discs"), "A", "C"), _rules, h=_one_move_each)


def _rules(tower: Tower) -> Iterator[andor.Rule]:
    discs, source, target = tower
    if discs <= 1:
        yield andor.Rule(cost=discs)
        return
    (spare,) = {"A", "B", "C"} - {source, target}
    yield andor.Rule(
        [Tower(discs - 1, source, spare), Tower(1, source, target), Tower(discs - 1, spare, target)]
    )


def _one_move_each(tower: Tower) -> int:
    return tower.discs


def moves(result: andor.Result) -> Iterator[tuple[str, str]]:
    """Yield a solution's moves in order, lazily, each as its source and target peg."""
    solution = result.solution
    pending = [result.start]
    while solution is not None and pending:
        tower = pending.pop()
        if tower.discs == 1:
            yield tower.source, tower.target
        pending.extend(reversed(solution.nodes[result.choices[tower]]["parts"]))
