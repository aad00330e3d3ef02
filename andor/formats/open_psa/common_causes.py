"""Common-cause groups. A member fails by any of the events that strike a set of members with it."""

from collections.abc import Callable
from functools import partial
from itertools import combinations
from math import comb, fsum, isclose, prod
from typing import NoReturn

from andor.formats.markup import Element
from andor.formats.open_psa.definitions import Definition
from andor.formats.open_psa.expressions import Expressions, attributes_of
from andor.model.attributes import Attributes
from andor.support.wording import quote, suggest

MAX_CAUSES = 20_000  # of one group

_FIRST_LEVELS = {"beta-factor": 2, "mgl": 2, "alpha-factor": 1, "phi-factor": 1}


class Group:
    """A group's definition, checked. A *level* is the number of members that one event strikes."""

    def __init__(self, definition: Definition, expressions: Expressions) -> None:
        self._group, self._expressions = definition, expressions
        self._model = model = definition.element.require("model").strip().lower()
        self._size = size = len(definition.members)
        if model not in _FIRST_LEVELS:
            self._refuse(f"has the unknown model {quote(model)}{suggest(model, _FIRST_LEVELS)}")
        if size < 2:
            self._refuse("needs at least two members")
        parts = [
            e
            for part in definition.body
            for e in (part.children if part.tag == "factors" else [part])
        ]
        for part in parts:
            if part.tag not in ("members", "distribution", "factor"):
                self._refuse(f"has an unknown <{part.tag}>")
        self._totals = [part for part in parts if part.tag == "distribution"]
        factors = [part for part in parts if part.tag == "factor"]
        if len(self._totals) != 1 or not factors:
            self._refuse("needs one distribution, and its factors")
        self._factors = self._by_level(factors)
        self._levels = [1, size] if model == "beta-factor" else range(1, max(self._factors) + 1)
        if sum(comb(size, level) for level in self._levels) > MAX_CAUSES:
            self._refuse(f"needs over the limit of {MAX_CAUSES:,} events")

    def _refuse(self, fault: str) -> NoReturn:
        raise self._group.element.refusal(f"group {quote(self._group.name)} {fault}")

    def _by_level(self, factors: list[Element]) -> dict[int, Element]:
        first = _FIRST_LEVELS[self._model]
        levels = [first - 1]
        for factor in factors:
            text = factor.attributes.get("level", str(levels[-1] + 1)).strip()
            levels.append(int(text) if text.isdecimal() and len(text) < 10 else 0)
        del levels[0]
        if self._model == "beta-factor":
            if levels not in ([first], [self._size]):
                self._refuse(f"takes one factor, of level {self._size}")
        elif sorted(levels) != [*range(first, first + len(levels))] or max(levels) > self._size:
            self._refuse(
                f"needs one factor for each level from {first}, up to {self._size} at most"
            )
        return dict(sorted(zip(levels, factors, strict=True)))

    def causes(self, unused: Callable[[str], str]) -> dict[str, dict[str, Attributes]]:
        """Return the events that strike each member, named like ``[a b]``."""
        causes: dict[str, dict[str, Attributes]] = {member: {} for member in self._group.members}
        for level in self._levels:
            attributes = attributes_of(partial(self._probability, level))
            if level > 1:
                attributes["label"] = f"Common cause: {self._group.label or self._group.name}"
            for struck in combinations(causes, level):
                name = unused(f"[{' '.join(struck)}]")
                for member in struck:
                    causes[member][name] = attributes
        return causes

    def _probability(self, level: int) -> float:
        total, *factors = (
            self._expressions.chance(each, each.children, self._group.scope)
            for each in (*self._totals, *self._factors.values())
        )
        ways = comb(self._size - 1, level - 1)  # that one member is among so many
        if self._model == "beta-factor":
            return total * (factors[0] if level > 1 else 1 - factors[0])
        if self._model == "mgl":
            return total * prod(factors[: level - 1]) * (1 - [*factors, 0][level - 1]) / ways
        if self._model == "phi-factor":
            if not isclose(fsum(factors), 1, abs_tol=1e-4):
                self._refuse(f"has factors that add up to {fsum(factors):g}, not 1")
            return total * factors[level - 1]
        if not any(factors):
            self._refuse("needs a factor above 0")
        struck = fsum(size * factor for size, factor in enumerate(factors, 1))
        return total * level * factors[level - 1] / struck / ways
