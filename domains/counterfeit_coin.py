"""One coin is too heavy or too light. Name it, and say which, in the fewest weighings at worst.

A weighing is a rule, and its parts are the outcomes that leave more than one answer. So a solution
graph is a strategy.

>>> import andor
>>> from andor.domains import counterfeit_coin
>>> andor.solve(counterfeit_coin.coins(12)).cost
3
"""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

import andor

from ._parameters import whole


class Suspects(NamedTuple):
    """How many coins could be too heavy or too light, only too heavy, and only too light."""

    unknown: int = 0
    heavy: int = 0
    light: int = 0

    @property
    def answers(self) -> int:
        """The number of answers still possible."""
        return 2 * self.unknown + self.heavy + self.light

    def __str__(self) -> str:
        return _pan(self)


def coins(number: int = 12, genuine: int = 0) -> andor.Reduction:
    """Return the problem for that many suspect coins, with some ``genuine`` ones to borrow.

    In names, U is a coin of unknown weight, H one that may be heavy, L light, and G is genuine.
    """
    total = whole(number, 1, "number") + whole(genuine, 0, "genuine")
    rules = partial(_weighings, total)
    return andor.Reduction(Suspects(unknown=number), rules, h=_weighings_left, measure="max")


def _weighings(total: int, suspects: Suspects) -> Iterator[andor.Rule]:
    if suspects.answers == 1:
        yield andor.Rule()
        return
    # Each kind of suspect is split evenly between the pans. Other weighings do no better.
    for unknown, heavy, light in product(*(range(number + 1) for number in suspects)):
        left = Suspects(unknown - unknown // 2, heavy - heavy // 2, light // 2)
        right = Suspects(unknown // 2, heavy // 2, light - light // 2)
        shortfall = sum(left) - sum(right)
        if abs(shortfall) > total - sum(suspects):
            continue
        aside = Suspects(suspects.unknown - unknown, suspects.heavy - heavy, suspects.light - light)
        outcomes = {"left": _sinks(left, right), "level": aside, "right": _sinks(right, left)}
        if suspects in outcomes.values():
            continue  # it might teach nothing
        parts = {
            outcome: {"label": " or ".join(name for name in outcomes if outcomes[name] == outcome)}
            for outcome in outcomes.values()
            if outcome.answers > 1
        }
        yield andor.Rule(parts, 1, f"{_pan(left, -shortfall)} vs {_pan(right, shortfall)}")


def _sinks(low: Suspects, high: Suspects) -> Suspects:
    return Suspects(heavy=low.unknown + low.heavy, light=high.unknown + high.light)


def _pan(suspects: Suspects, genuine: int = 0) -> str:
    numbers = zip((*suspects, genuine), "UHLG", strict=True)
    return " ".join(f"{number}{kind}" for number, kind in numbers if number > 0)


def _weighings_left(suspects: Suspects) -> int:
    """A weighing has three outcomes, so k of them tell at most 3**k answers apart."""
    weighings = 0
    while 3**weighings < suspects.answers:
        weighings += 1
    return weighings
