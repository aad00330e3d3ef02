"""When a traced AO* may put off its revision, and still take the textbook's steps.

Revising all of a tip's ancestors after each expansion is quadratic on a deep graph. But where they
form a single line, they all keep their choices until the start's estimate has risen by enough for
one of their other links to take over, and until then the walk through the base can just go on.
"""

from heapq import nsmallest
from typing import NamedTuple, TypeAlias

from andor.kernel.and_or.top_down import TopDown
from andor.kernel.flags import AND, NO_LINK, NO_NODE
from andor.support.numbers import to_float

Parents: TypeAlias = dict[int, tuple[int, int] | None]  # the node and link above; None if several
_Departure: TypeAlias = tuple[float, int, int]  # the rise at which it takes over, link, node

_ROUNDING = 1e-9


class _Level(NamedTuple):
    uses: float  # how many times the start pays for the node
    own: list[_Departure]
    nearest: list[_Departure]  # of its own and of those above it


class Descent:
    """The expansions since the last revision. It keeps the ``most`` nearest departures."""

    def __init__(self, search: TopDown, parents: Parents, most: int) -> None:
        self._search, self._parents, self._most = search, parents, most
        self._line = {NO_NODE: _Level(1.0, [], [])}  # from above the start down to the tip
        self._stale: set[int] = set()  # all that were on the line
        self._passed: list[_Departure] = []  # at nodes that have left it, by what they add
        self._rise = self._tip_value = 0.0

    def reach(self, tip: int) -> bool:
        """Move the line to a tip, and say whether there is only the one way up from it."""
        line, node, below = self._line, tip, []
        while node not in line:
            if (above := self._parents[node]) is None:
                return False
            below.append((node, *above))
            node = above[0]
        while next(reversed(line)) != node:
            self._passed = self._least(line.popitem()[1].own)
        for node, parent, link in reversed(below):
            uses = line[parent].uses * self._factor(parent, link)
            line[node] = _Level(uses, [], line[parent].nearest)
            if node != tip:
                self._weigh(node)
            self._stale.add(node)
        self._tip_value = self._value(tip)
        return True

    def departures(self) -> list[tuple[int, int]]:
        """Return the (node, link) departures that cost the least more, among the nodes met."""
        nearest = next(reversed(self._line.values())).nearest
        return [(node, link) for _, link, node in self._least(nearest)]

    def keeps_choices(self, children: list[int]) -> bool:
        """Say whether a revision would change no choice, now that the tip has its ``children``."""
        if not self._stale.isdisjoint(children):
            return False
        tip, (uses, _, nearest) = next(reversed(self._line.items()))
        rise = self._value(tip) - self._tip_value
        self._rise += uses * (rise if self._search.measure.factor else max(rise, 0))
        self._weigh(tip)
        scale = abs(to_float(self._search.estimate)) + abs(self._rise)
        return not nearest or self._rise + _ROUNDING * scale < nearest[0][0]

    def _least(self, on_line: list[_Departure]) -> list[_Departure]:
        extras = [(rise - self._rise, link, node) for rise, link, node in on_line]
        return nsmallest(self._most, self._passed + extras)

    def _weigh(self, node: int) -> None:
        """Work out the departures at an expanded node."""
        search, index = self._search, self._search.index
        if search.state_of(node) & AND:
            return
        prices = {
            link: to_float(index.link_attributes(link)["weight"]) + self._value(child)
            for link in index.links_of(node)
            if search.has_value(child := index.child_of(link))
        }
        least = prices.pop(search.choice_of(node))
        uses, _, above = self._line[node]
        own = [(self._rise + uses * (price - least), link, node) for link, price in prices.items()]
        self._line[node] = _Level(uses, own, nsmallest(self._most, above + own))

    def _factor(self, parent: int, link: int) -> float:
        search, name = self._search, self._search.measure.factor
        if link == NO_LINK or name is None or not search.state_of(parent) & AND:
            return 1.0
        return to_float(search.index.link_attributes(link).get(name, 1))

    def _value(self, node: int) -> float:
        return to_float(self._search.value_of(node, True))
