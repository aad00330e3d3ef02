"""What each measure means, written apart from the solvers' own arithmetic."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from typing import Any, TypeAlias

import attrs

from andor.model.attributes import Attributes, Node
from andor.model.listings import Listing
from andor.model.measures.custom import LOWEST
from andor.model.views.view import View
from andor.support.errors import ProblemError
from andor.support.limits import Budget
from andor.support.numbers import add, check_positive, multiply
from andor.support.wording import quote
from andor.verify.policies import cheapest_policy
from andor.verify.walks import components

Valued: TypeAlias = Sequence[tuple[Attributes, Any]]  # links, each with its child's value


@attrs.frozen
class Costing:
    """One measure's rule. If it is ``numeric``, an OR node costs its own cost + weight + child."""

    public: Any  # the name, or the user's Measure
    gather: Callable[[Valued], Any] | None = None  # what an AND node's links add to its own cost
    covers: Callable[[Attributes], bool] = lambda _: False  # is all below this link paid in full?
    whole_runs: bool = False  # a rule that makes several is paid whole
    loops: bool = False  # a solution may have cycles that it leaves by chance
    recursive: bool = True  # else each node and link of a solution is paid once
    slack: float = 0  # by how much a float solution may be dearer and still count as optimal
    proviso: str = ""  # what a proof of a least cost rests on

    @property
    def numeric(self) -> bool:
        """Whether values are numbers that add up, as under no measure of the user's."""
        return self.gather is not None

    def own_cost(self, attributes: Attributes) -> Any:
        """Return what a node itself costs. A rule stores the share of one thing that it makes."""
        if self.whole_runs and "makes" in attributes and "parts" in attributes:
            return multiply(check_positive(attributes["makes"], "makes"), attributes["cost"])
        return attributes["cost"]

    def value(self, attributes: Attributes, below: Valued) -> Any:
        """Return a node's cost by some of its links."""
        if self.gather is not None:
            cost = self.own_cost(attributes)
            gather = self.gather if attributes["kind"] == "and" else _largest
            return add(cost, gather(below)) if below else cost
        if any(value is LOWEST for _, value in below):
            return LOWEST
        value = self.public.combine(attributes, below)
        if value is None or value != value:
            raise ProblemError(f"the measure gave {value} for a node with {quote(attributes)}")
        return value

    def values(
        self, listing: Listing, start: Node, budget: Budget, tips: Mapping[Node, Any]
    ) -> dict[Node, Any]:
        """Return each node's cost in a valid solution graph, policy, or base with valued tips."""
        values = dict(tips)
        for component, cyclic in components([start], lambda node: listing[node][1], budget):
            if cyclic:
                values |= cheapest_policy({n: listing[n] for n in component}, values, budget)[0]
            elif (node := component[0]) not in values:
                attributes, links = listing[node]
                values[node] = self.value(attributes, [(x, values[c]) for c, x in links.items()])
        return values

    def total(self, listing: Listing, start: Node, budget: Budget) -> Any:
        """Return the cost of a valid solution graph or policy."""
        if self.recursive:
            return self.values(listing, start, budget, {})[start]
        return reduce(add, self.amounts(listing))

    def amounts(self, listing: Listing) -> list[Any]:
        """Return each own cost and weight in a listing."""
        weights = [link["weight"] for _, links in listing.values() for link in links.values()]
        return [self.own_cost(attributes) for attributes, _ in listing.values()] + weights


def _largest(below: Valued) -> Any:
    return max([add(link["weight"], value) for link, value in below])


def _weighted(factor: str, below: Valued) -> Any:
    total = 0
    for link, value in below:
        term = add(link["weight"], value)
        total = add(total, multiply(link[factor], term) if factor in link else term)
    return total


_COSTINGS = (
    Costing("sum", partial(_weighted, "count"), lambda link: link.get("count", 1) >= 1),
    Costing("max", _largest, lambda _: True, whole_runs=True),
    Costing("expected", partial(_weighted, "p"), loops=True),
    # Its nodes have a recursive value only where there is no AND node to gather.
    Costing("shared", _largest, whole_runs=True, recursive=False, slack=1e-6),
)


def costing_of(view: View) -> Costing:
    """Return the rule for a view's measure."""
    public = view.measure.public
    if isinstance(public, str):
        return {each.public: each for each in _COSTINGS}[public]
    return Costing(public, proviso=", if the measure is monotone")
