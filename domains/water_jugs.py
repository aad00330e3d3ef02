"""Measuring out water with unmarked jugs. A state is the tuple of their levels.

>>> import andor
>>> from andor.domains import water_jugs
>>> andor.breadth_first(water_jugs.jugs((4, 3), target=2)).cost
6
"""

import math
from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import TypeAlias

import attrs

import andor

from ._parameters import whole

Levels: TypeAlias = tuple[int, ...]


@attrs.frozen
class _Jugs:
    capacities: Levels
    target: int
    jug: int | None

    def successors(self, levels: Levels) -> Iterator[tuple[Levels, int, str]]:
        def changed(changes: dict[int, int]) -> Levels:
            return tuple(level + changes.get(i, 0) for i, level in enumerate(levels))

        room = [full - level for full, level in zip(self.capacities, levels, strict=True)]
        for i, level in enumerate(levels):
            if room[i]:
                yield changed({i: room[i]}), 1, f"fill {_name(i)}"
            if level:
                yield changed({i: -level}), 1, f"empty {_name(i)}"
        for i, j in permutations(range(len(levels)), 2):
            if amount := min(levels[i], room[j]):
                yield changed({i: -amount, j: amount}), 1, f"pour {_name(i)} into {_name(j)}"

    def is_goal(self, levels: Levels) -> bool:
        return self.target in levels if self.jug is None else levels[self.jug] == self.target

    def steps_left(self, levels: Levels) -> float:
        if self.is_goal(levels):
            return 0
        # Every level to come is a multiple of what divides the capacities and the levels now.
        largest = max(self.capacities) if self.jug is None else self.capacities[self.jug]
        hopeless = self.target > largest or self.target % math.gcd(*self.capacities, *levels)
        return math.inf if hopeless else 1


def _name(jug: int) -> str:
    return chr(ord("A") + jug) if jug < 26 else f"jug {jug}"


def jugs(capacities: Iterable[int] = (4, 3), target: int = 2, jug: int | None = 0) -> andor.Problem:
    """Return the problem of getting ``target`` into the jug of that index; with None, into any.

    The jugs start empty, and are called A, B, ... A step fills one, empties one, or pours one into
    another as far as it goes.
    """
    sizes = tuple(whole(capacity, 1, "a capacity") for capacity in capacities)
    if not sizes or (jug is not None and whole(jug, 0, "jug") >= len(sizes)):
        raise andor.ProblemError(f"there is no jug {jug or 0} among {len(sizes)}, counted from 0")
    model = _Jugs(sizes, whole(target, 0, "target"), jug)
    return andor.Problem((0,) * len(sizes), model.successors, model.is_goal, h=model.steps_left)
