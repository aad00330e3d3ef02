"""An order in exact numbers, with the ways that may serve it."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import attrs

from andor.model.attributes import Node
from andor.support.limits import Budget
from andor.support.numbers import INF
from andor.support.walks import components

Exact: TypeAlias = int | Fraction
Amounts: TypeAlias = dict[Node, Exact]


@attrs.define(eq=False)
class Way:
    """One run of a rule, or the purchase of one unit. Unless ``whole``, it may run by fractions."""

    item: Node
    cost: Exact
    takes: Amounts
    gives: Amounts
    whole: bool = False
    tools: tuple[Node, ...] = ()
    least: Exact = 0
    most: Any = INF
    node: Node = None
    label: Any = None

    @property
    def needs(self) -> Amounts:
        """What must be at hand for a run."""
        if not self.tools:
            return self.takes
        return self.takes | {tool: self.takes.get(tool, 0) + 1 for tool in self.tools}

    def gain(self, item: Node) -> Exact:
        """Return by how much a run changes the amount of an item."""
        return self.gives.get(item, 0) - self.takes.get(item, 0)

    def runs_for(self, amount: Exact, each: Exact) -> Exact:
        """Return the fewest runs that give an amount, at ``each`` a run."""
        if self.whole:
            return -(-amount // each)
        return amount if each == 1 else Fraction(amount, each)

    def run(self, runs: Exact, held: Amounts) -> None:
        """Change what is held as some runs do."""
        for item, amount in self.takes.items():
            held[item] = held.get(item, 0) - amount * runs
        for item, amount in self.gives.items():
            held[item] = held.get(item, 0) + amount * runs


Work: TypeAlias = list[tuple[Way, Exact]]  # ways in their order, each with its runs
Runs: TypeAlias = dict[Way, Exact]


def simplest(number: Exact) -> Exact:
    """Return a whole number as an integer, which is far quicker than a fraction."""
    return number.numerator if number.denominator == 1 else number


def runs_of(work: Work) -> Runs:
    """Return how often each way runs in all."""
    totals: Runs = {}
    for way, runs in work:
        totals[way] = totals.get(way, 0) + runs
    return totals


def cost_of(work: Work) -> Exact:
    """Return what some work costs."""
    return sum(way.cost * runs for way, runs in work)


@attrs.frozen(eq=False)
class Stage:
    """Ways that may have to take turns. They pass on the items of ``loop``, if there are several
    or one feeds itself."""

    ways: list[Way]
    loop: list[Node]


@attrs.frozen(eq=False, slots=False)
class Order:
    """What is wanted, what is there, and the ways. Unless ``whole``, it is a steady state."""

    want: Amounts
    stock: Amounts
    ways: list[Way]
    whole: bool

    @cached_property
    def makers(self) -> dict[Node, list[Way]]:
        """Each item that is wanted or needed, with the ways that give it."""
        makers: dict[Node, list[Way]] = {item: [] for item in self.want}
        makers |= {item: [] for way in self.ways for item in way.needs}
        for way in self.ways:
            for item in way.gives:
                if item in makers:
                    makers[item].append(way)
        return makers

    @cached_property
    def users(self) -> dict[Node, list[Way]]:
        """The same items, with the ways that need each."""
        users: dict[Node, list[Way]] = {item: [] for item in self.makers}
        for way in self.ways:
            for item in way.needs:
                users[item].append(way)
        return users

    @cached_property
    def tools(self) -> dict[Node, list[Way]]:
        """Each tool, with the ways that it serves."""
        tools: dict[Node, list[Way]] = {}
        for way in self.ways:
            for tool in way.tools:
                tools.setdefault(tool, []).append(way)
        return tools

    @cached_property
    def spent_tools(self) -> set[Node]:
        """The tools that some way uses up, so that it matters who comes first."""
        return {tool for tool in self.tools if any(tool in way.takes for way in self.users[tool])}

    def lack(self, item: Node) -> Exact:
        """Return how much more of an item is wanted than is in stock."""
        return self.want.get(item, 0) - self.stock.get(item, 0)

    def having(self, ways: Iterable[Way]) -> "Order":
        """Return the same order with other ways."""
        return attrs.evolve(self, ways=list(ways))

    def stages(self, budget: Budget) -> Iterator[Stage]:
        """Yield the ways in groups, such that no plan gains by going back to an earlier one."""

        def before(node: Any) -> Iterable[Any]:
            if type(node) is Way:
                return node.needs
            return self.makers[node] + (self.tools[node] if node in self.spent_tools else [])

        for found in components(self.ways, before, budget.check):
            if ways := [node for node in reversed(found) if type(node) is Way]:
                yield Stage(ways, [node for node in found if type(node) is not Way])
