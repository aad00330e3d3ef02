"""Cost measures: how a node's cost follows from its children's."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import attrs

from andor.model.attributes import Attributes, Node
from andor.model.graphs import Listing
from andor.support.errors import ProblemError
from andor.support.numbers import add, multiply
from andor.support.wording import quote, suggest

Valued: TypeAlias = Sequence[tuple[Attributes, Any]]  # (link attributes, the child's value)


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


MeasureLike: TypeAlias = str | Measure

MEASURES = ("sum", "max", "expected", "shared")
# The link attribute that multiplies a child's cost under an AND node.
FACTORS: dict[MeasureLike, str] = {"sum": "count", "expected": "p"}


def check_measure(measure: object) -> MeasureLike:
    """Return a :class:`Measure` or the name of a built-in one."""
    if isinstance(measure, Measure) and callable(measure.combine):
        return measure
    if isinstance(measure, str) and measure.strip().lower() in MEASURES:
        return measure.strip().lower()
    raise ProblemError(
        f"measure must be one of {', '.join(MEASURES)} or Measure(function), not {quote(measure)}"
        + suggest(measure, MEASURES)
    )


def measure_name(measure: MeasureLike) -> str:
    """Name a measure for people."""
    return measure if isinstance(measure, str) else "custom"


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


def node_value(measure: MeasureLike, attributes: Attributes, children: Valued) -> Any:
    """Return a node's cost under a recursive measure, from its links in the solution."""
    if not isinstance(measure, str):
        if any(value is LOWEST for _, value in children):
            return LOWEST
        value = measure.combine(attributes, children)
        if value is None or value != value:
            raise ProblemError(f"the measure gave {value} for a node with {quote(attributes)}")
        return value
    if not children:
        return attributes["cost"]
    if attributes["kind"] == "or" or measure == "max":
        return add(attributes["cost"], max([add(link["weight"], v) for link, v in children]))
    factor = FACTORS[measure]
    total = 0
    for link, value in children:
        term = add(link["weight"], value)
        total = add(total, multiply(link[factor], term) if factor in link else term)
    return add(attributes["cost"], total)


def children_first(listing: Listing, start: Node) -> Iterator[Node]:
    """Yield the nodes below ``start``, each after its children, save across a cycle."""
    seen = {start}
    stack = [(start, iter(listing[start][1]))]
    while stack:
        for child in stack[-1][1]:
            if child not in seen:
                seen.add(child)
                stack.append((child, iter(listing[child][1])))
                break
        else:
            yield stack.pop()[0]


def evaluate(
    listing: Listing, start: Node, measure: MeasureLike, tips: Mapping[Node, Any] | None = None
) -> dict[Node, Any]:
    """Return each node's cost in an acyclic solution graph, or in a base with valued ``tips``."""
    values = dict(tips or {})
    for node in children_first(listing, start):
        if node not in values:
            attributes, links = listing[node]
            children = [(link, values[child]) for child, link in links.items()]
            values[node] = node_value(measure, attributes, children)
    return values


def shared_cost(listing: Listing) -> Any:
    """Return a solution graph's cost when each node and link is paid once."""
    total = 0
    for attributes, links in listing.values():
        total = add(total, attributes["cost"])
        for link in links.values():
            total = add(total, link["weight"])
    return total


def quantities(listing: Listing, start: Node, measure: MeasureLike) -> dict[Node, Any]:
    """Return how many of each node an acyclic solution uses, parents first."""
    order = list(children_first(listing, start))[::-1]
    if measure == "shared":
        return dict.fromkeys(order, 1)
    factor = "p" if measure == "expected" else "count"
    used: dict[Node, Any] = dict.fromkeys(order, 0)
    used[start] = 1
    for node in order:
        attributes, links = listing[node]
        for child, link in links.items():
            each = link.get(factor, 1) if attributes["kind"] == "and" else 1
            used[child] = add(used[child], multiply(each, used[node]))
    return used
