"""How far an anytime search trusts h, which may be on any scale."""

from itertools import islice
from statistics import median
from typing import Any

from andor.model.attributes import Node
from andor.model.rules import RuleNode
from andor.model.views.view import View
from andor.support.numbers import INF, to_float

_FIRST, _FALL, _LAST = 2.5, 0.8, 0.05
_RISE, _HIGHEST = 1.5, 10
_PATIENCE = 128  # expansions before the first rise
_SAMPLED_TIPS = _SAMPLED_OPTIONS = 32


class Greed:
    """A multiple of h that falls step by step: to 0, or to 1 where h is admissible.

    h is first scaled so that a typical option changes it by as much as a typical option costs.
    Until there is a solution the multiple rises, each time that the expansions have doubled.
    """

    def __init__(self, view: View, is_admissible: bool) -> None:
        self._view = view
        self._least = int(is_admissible)
        self._level = _FIRST
        self._costs: list[float] = []
        self._changes: list[float] = []
        self._expanded = self._applied = 0
        self._is_rising = True
        self._cost, self._change = 1.0, 0.0  # the typical ones

    @property
    def weight(self) -> Any:
        """What h is multiplied by."""
        if not self._level:
            return self._least
        return max(self._level * self._cost / self._change, self._least) if self._change else 1

    @property
    def guess(self) -> float:
        """What stands in for an h that tells no nodes apart, or else 0."""
        if self._change or not self._view.measure.is_numeric:
            return 0
        return self._level / _FIRST * self._cost

    @property
    def prohibitive(self) -> float:
        """A value that a base avoids if it can."""
        return 1e6 * self._cost if self._view.measure.is_numeric else INF

    def lower(self) -> bool:
        """Trust h less, or say that it is as low as it goes."""
        if not self._level:
            return False
        self._level, self._is_rising = self._level * _FALL, False
        # A measure of the user's has values that cannot be scaled.
        if self._level < _LAST or (
            not self.guess and (not self._change or self.weight == self._least)
        ):
            self._level = 0
        return True

    def observe(self, tip: Node, is_solved: bool) -> None:
        """Count an expansion, and learn from the options of the first ones."""
        view = self._view
        self._expanded += 1
        self._is_rising = self._is_rising and not is_solved
        if self._expanded > _SAMPLED_TIPS or not self._level or not view.measure.is_numeric:
            return
        attributes = view.attributes(tip)
        h = to_float(view.estimate(tip, attributes))
        links = view.all_links(tip, attributes)
        options = [links] if attributes["kind"] == "and" else ({c: links[c]} for c in links)
        for option in islice(options, _SAMPLED_OPTIONS):
            cost, total = (to_float(self._value(attributes, option, each)) for each in (0, 1))
            self._costs.append(abs(cost))
            if abs(total - cost - h) > 1e-9 * abs(total):
                self._changes.append(abs(total - cost - h))

    def rescale(self) -> bool:
        """Apply what was observed, each time that has doubled, and say whether that matters."""
        if self._expanded < max(2 * self._applied, 1):
            return False
        old, self._applied = (self.weight, self.guess), self._expanded
        self._cost, self._change = _typical(self._costs) or 1.0, _typical(self._changes)
        if self._is_rising and self._change and self._expanded >= _PATIENCE:
            self._level = min(self._level * _RISE, _HIGHEST)
        return (self.weight, self.guess) != old

    def _value(self, attributes: Any, links: Any, weight: int, is_rule: bool = False) -> Any:
        """Value a node by some of its links, through rules, with ``weight`` times h below."""
        view, children = self._view, []
        for child, link in links.items():
            below = view.attributes(child)
            if below["goal"] or below["cost"] == INF:
                value = view.measure.own_cost(below)
            elif type(child) is RuleNode and not is_rule:
                value = self._value(below, view.links(child, below), weight, True)
            else:
                value = weight and view.estimate(child, below)
            children.append((link, value))
        return view.measure.value(attributes, children)


def _typical(amounts: list[float]) -> float:
    return median([amount for amount in amounts if 0 < amount < INF] or [0.0])


def trusted(estimates: dict[Any, Any], bound: Any) -> tuple[Any, ...]:
    """Return what stands for the h values under a bound: any one, or one that rules a node out."""
    values = estimates.values()
    return (INF,) if bound == INF and INF in values else tuple(islice(values, 1))
