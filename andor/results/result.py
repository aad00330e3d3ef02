"""What every search returns."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, TypeAlias

import attrs

from andor.model.attributes import Node
from andor.model.graphs import AndOrGraph, graph_of
from andor.model.listings import Listing, dead_ends
from andor.model.measures import MeasureLike, measure_of
from andor.model.notebook import Pictured
from andor.model.query import Query, picklable
from andor.model.rules import RuleNode
from andor.results.bases import Base
from andor.results.outline import describe
from andor.results.trace import Trace
from andor.results.trees import TraversalTree
from andor.support.collector import collection_paused
from andor.support.errors import ProblemError
from andor.support.lazy import Lazy, forced, nothing
from andor.support.limits import Stats
from andor.support.numbers import INF, add, number_text, snapped

Status: TypeAlias = Literal["solved", "unsolvable", "stopped"]


@attrs.define(eq=False)
class Findings:
    """How to build the large parts of a result, should they be read.

    ``solution`` must not depend on the user's graph, which may change. Those after ``tree`` have
    defaults that follow from the first two.
    """

    solution: Lazy[Listing | None] = nothing
    explored: Lazy[Listing] = dict
    tree: Lazy[TraversalTree | None] = nothing
    base: Lazy[Base | None] = nothing
    dead_ends: Lazy[list[Node] | None] = nothing
    values: Lazy[dict[Node, Any] | None] = nothing
    quantities: Lazy[dict[Node, Any] | None] = nothing
    path: Lazy[list[Node] | None] = nothing
    unused_weights: Lazy[list[str] | None] = nothing

    def __reduce__(self) -> tuple[Any, ...]:
        return Findings, tuple(map(forced, attrs.astuple(self, recurse=False)))


@attrs.define(eq=False, slots=False, repr=False)
class Result(Pictured):
    """The outcome of a search. It is truthy when it holds a solution.

    ``status`` is "solved" if it holds a solution, even when a limit ended the run; "unsolvable" if
    that is proved; and else "stopped". ``reason`` names the limit. ``optimal`` and ``lower_bound``
    say what the run guarantees, and ``assumes`` what these claims rest on that it could not check.
    ``value`` is the winner's f or f1.
    Graphs are built when first read.
    """

    status: Status
    start: Node
    cost: Any = INF
    optimal: bool = False
    lower_bound: Any = -INF
    reason: str | None = None
    value: Any = None
    measure: MeasureLike = "sum"
    algorithm: str = "solve"
    stats: Stats = attrs.Factory(Stats)
    query: Query = attrs.Factory(Query)
    findings: Findings = attrs.Factory(Findings)
    trace: Trace | None = None
    assumes: tuple[str, ...] = ()
    presentation: Mapping[str, Any] = attrs.Factory(dict)  # the problem's notation

    @property
    def solved(self) -> bool:
        """Whether the result holds a solution."""
        return self.status == "solved"

    @property
    def proviso(self) -> str:
        """The words that end a claim, such as " if h is admissible"; none if it holds outright."""
        return f" if {' and '.join(self.assumes)}" if self.assumes else ""

    def __bool__(self) -> bool:
        return self.status == "solved"

    @cached_property
    @collection_paused
    def solution(self) -> AndOrGraph | None:
        """The solution graph."""
        listing = self.findings.solution()
        if listing is None:
            return None
        return graph_of(listing, start=self.start, measure=self.measure, **self.presentation)

    @cached_property
    @collection_paused
    def _listing(self) -> Listing:
        return self.findings.solution() or {}

    @cached_property
    def choices(self) -> dict[Node, Node]:
        """The child chosen at each OR node of the solution."""
        return {
            node: next(iter(links))
            for node, (attributes, links) in self._listing.items()
            if links and attributes["kind"] == "or"
        }

    @cached_property
    @collection_paused
    def quantities(self) -> dict[Node, Any]:
        """How many of each node the solution uses; under expected cost, on average."""
        if not self.solved:
            return {}
        measure = measure_of(self.measure)
        return self.findings.quantities() or measure.quantities(self._listing, self.start)

    @cached_property
    def shopping_list(self) -> dict[Node, Any]:
        """How many of each goal the solution uses. A rule without parts counts as its problem."""
        wanted: dict[Node, Any] = {}
        for node, quantity in reversed(self.quantities.items()):  # as the outline has them
            attributes = self._listing[node][0]
            if attributes["goal"] and not attributes.get("always_holds"):
                item = node.problem if isinstance(node, RuleNode) else node
                wanted[item] = snapped(add(wanted.get(item, 0), quantity))
        return wanted

    @cached_property
    @collection_paused
    def values(self) -> dict[Node, Any]:
        """What one of each node costs in the solution. Shared cost has no such figure."""
        measure = measure_of(self.measure)
        if not self.solved or not measure.is_recursive:
            return {}
        return self.findings.values() or measure.values(self._listing, self.start)

    @cached_property
    def path(self) -> list[Node] | None:
        """The nodes from the start to the goal, where the solution is a path."""
        listing = self._listing
        path = [self.start]
        while len(path) <= len(listing):
            links = listing[path[-1]][1]
            if len(links) != 1:
                return None if links else path
            path.extend(links)
        return None

    @cached_property
    def actions(self) -> list[Any] | None:
        """The label of each link of :attr:`path`, or of the rule that it leads to."""
        if self.path is None:
            return None
        actions = []
        for parent, child in zip(self.path, self.path[1:], strict=False):
            link = self._listing[parent][1][child]
            labelled = self._listing[child][0] if isinstance(child, RuleNode) else link
            actions.append(labelled.get("label"))
        return actions

    @cached_property
    @collection_paused
    def explored(self) -> AndOrGraph:
        """The graph generated so far, with its open tips ``unexpanded``."""
        listing = self.findings.explored()
        return graph_of(listing, start=self.start, measure=self.measure, **self.presentation)

    @cached_property
    def base(self) -> Base | None:
        """The best solution base at the end: the solution, if there is one."""
        base = self.findings.base()
        if base is None and self.solved:
            base = Base(self.start, self._listing, {}, self.measure, self.value)
            return base.valued(self.values | {self.start: self.cost}, self.cost)
        return base

    @cached_property
    def dead_ends(self) -> list[Node]:
        """The leaves that are no goals, among those that the run met. They are often typos."""
        found = self.findings.dead_ends()
        return dead_ends(self.findings.explored()) if found is None else found

    @cached_property
    @collection_paused
    def tree(self) -> TraversalTree | None:
        """The traversal tree of a path search. One that keeps no record needs ``trace=True``."""
        return self.findings.tree()

    def pointer_path(self, node: Node) -> list[Node]:
        """Return the nodes from the start to ``node`` along the back-pointers."""
        if self.tree is None:
            raise ProblemError(
                f"this run of {self.algorithm} has no traversal tree; path searches do, "
                "and those that keep repeats or little memory need trace=True"
            )
        return self.tree.pointer_path(node)

    @collection_paused
    def __str__(self) -> str:
        return describe(self, self._listing)

    def __repr__(self) -> str:
        facts = [self.status, measure_of(self.measure).name]
        if self.solved:
            facts.append(f"cost {number_text(self.cost)}" + (", optimal" if self.optimal else ""))
        if self.optimal or self.status == "unsolvable":
            facts[-1] += self.proviso
        if self.reason is not None:
            facts.append(self.reason)
        return f"<Result {', '.join(facts)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        fields = attrs.asdict(self, recurse=False) | {"measure": picklable(self.measure)}
        return Result, tuple(fields.values()), {"values": self.values}
