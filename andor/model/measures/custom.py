"""Measures of the user's, whose values may be anything ordered."""

from collections.abc import Callable
from typing import Any

import attrs

from andor.model.attributes import Attributes
from andor.model.measures.base import CostMeasure, Valued
from andor.support.errors import ProblemError
from andor.support.wording import quote


@attrs.frozen
class Measure:
    """A recursive cost of your own: every node costs ``combine(attributes, children)``.

    ``children`` lists (link attributes, value) for the node's links in the solution: one under an
    OR node, all under an AND node, none under a goal. The values may be anything ordered, and
    ``combine`` must not fall when one of them rises.

    >>> import andor
    >>> height = andor.Measure(lambda node, children: max((v + 1 for _, v in children), default=0))
    >>> graph = andor.AndOrGraph(start="s")
    >>> graph.add_and("s", ["t"])
    >>> graph.add_goal("t")
    >>> andor.solve(graph, measure=height).cost
    1
    """

    combine: Callable[[Attributes, Valued], Any]


class _Lowest:
    """Lies below every value: the only safe estimate of a tip under a measure of the user's."""

    def __lt__(self, other: object) -> bool:
        return other is not self

    def __le__(self, other: object) -> bool:
        return True

    def __gt__(self, other: object) -> bool:
        return False

    def __ge__(self, other: object) -> bool:
        return other is self

    def __repr__(self) -> str:
        return "unknown"

    def __reduce__(self) -> str:
        return "LOWEST"


LOWEST = _Lowest()


class Custom(CostMeasure):
    """A :class:`Measure`, as the searches use it."""

    name = "custom"
    is_numeric = False

    def __init__(self, given: Measure) -> None:
        self._given = given

    @property
    def public(self) -> Measure:
        return self._given

    @property
    def unknown(self) -> Any:
        return LOWEST

    def value(self, attributes: Attributes, children: Valued) -> Any:
        if any(value is LOWEST for _, value in children):
            return LOWEST
        value = self._given.combine(attributes, children)
        if value is None or value != value:
            raise ProblemError(f"the measure gave {value} for a node with {quote(attributes)}")
        return value
