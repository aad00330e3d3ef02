"""The explored part of a problem, as a listing that grows one expansion at a time."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, TypeAlias

from andor.kernel.index_view import indexed
from andor.model.attributes import Attributes, Node
from andor.model.graphs import Listing
from andor.model.query import Options, is_observed
from andor.model.rules import RuleNode
from andor.model.views.view import View
from andor.reduction.solvability import is_tip
from andor.results.bases import Base
from andor.results.result import Findings, Result, Status
from andor.results.trace import BaseStep, Trace
from andor.support.lazy import Lazy
from andor.support.limits import Stop
from andor.support.numbers import INF

Chosen: TypeAlias = Callable[[Node], Iterable[Node] | None]  # a node's children, or None at a tip


class Frontier:
    """What a run has generated, and the steps that it took.

    ``tips`` maps each open tip to its h, or to None where there is none. ``closed_off`` holds the
    tips that the problem itself left unexpanded.
    """

    def __init__(self, view: View, algorithm: str, options: Options, informed: bool = True) -> None:
        self.view = view
        self.algorithm = algorithm
        self.informed = informed
        self.tips: dict[Node, Any] = {}
        self.estimates: dict[Node, Any] = {}  # also of the nodes that are tips no longer
        self.closed_off: set[Node] = set()
        self.listing: Listing = {}
        self._negative = False
        self._keeps_trace = bool(options.get("trace"))
        self._on_step = options.get("on_step")
        self.observed = is_observed(options)
        # Unobserved, the frontier is in no reference cycle, and is freed with its result.
        self.trace = Trace(algorithm, explored=self.explored if self.observed else dict)
        self._add({view.start: (self._read(view.start), {})})

    def _read(self, node: Node) -> Attributes:
        attributes = self.view.attributes(node)
        if attributes["goal"] or attributes["cost"] == INF:
            return attributes
        if attributes.get("unexpanded"):
            self.closed_off.add(node)
        attributes["unexpanded"] = True
        if self.informed:
            h = self.view.estimate(node, attributes, missing=None)
            if h is not None:
                self.estimates[node] = attributes["h"] = h
        return attributes

    def _add(self, entries: Listing) -> None:
        self.listing.update(entries)
        for node, (attributes, links) in entries.items():
            if attributes["cost"] < 0 or any(link["weight"] < 0 for link in links.values()):
                self._negative = True
            if is_tip(attributes):
                self.tips[node] = self.estimates.get(node)
            else:
                self.tips.pop(node, None)
        self.view.budget.generated = len(self.listing)

    def has_negative_cost(self) -> bool:
        """Say whether the run has met a negative cost, or a listed problem has one anywhere."""
        return self._negative or self._listed_negative

    @cached_property
    def _listed_negative(self) -> bool:
        return self.view.listed and indexed(self.view).index.negative

    def expand(
        self, tip: Node, base: Lazy[Base] | None = None, rivals: Lazy[list[Base]] = list
    ) -> Listing:
        """Give a tip and its rules their links, and return those and the new nodes, tip first.

        ``base`` builds the base that the tip was chosen from. A limit leaves the graph as it was.
        """
        view, budget = self.view, self.view.budget
        if budget.expanded >= budget.max_expansions:
            raise Stop("max_expansions")
        expanded = [] if base is None else self.step(tip, base, rivals=rivals).expanded
        budget.count_expansion()
        entries: Listing = {tip: (dict(self.listing[tip][0]), {})}
        queue = [tip]
        for node in queue:
            attributes = entries[node][0]
            del attributes["unexpanded"]
            links = view.links(node, attributes)
            entries[node] = (attributes, links)
            for child in links:
                if child not in self.listing and child not in entries:
                    budget.check()
                    entries[child] = (below := self._read(child), {})
                    if type(child) is RuleNode and is_tip(below) and child not in self.closed_off:
                        queue.append(child)
        self._add(entries)
        expanded += queue
        return entries

    def step(
        self, node: Node, base: Lazy[Base], solved: bool = False, rivals: Lazy[list[Base]] = list
    ) -> BaseStep:
        """Record a selection. ``on_step`` may end the run, unless it is over."""
        step = BaseStep(self.trace, len(self.trace), node, solved, base, rivals)
        self.trace.steps.append(step)
        if self._on_step is not None and self._on_step(step) and not solved:
            raise Stop("on_step")
        return step

    def explored(self) -> Listing:
        """Return a copy of all that was generated."""
        return self.part(lambda node: self.listing[node][1])[0]

    def part(self, chosen: Chosen) -> tuple[Listing, list[Node]]:
        """Return a copy of what the start reaches through the chosen children, and its tips."""
        part: Listing = {}
        tips = []
        queue, seen = [self.view.start], {self.view.start}
        for node in queue:
            attributes, links = self.listing[node]
            children = chosen(node)
            if children is None:
                tips.append(node)
            part[node] = (dict(attributes), {child: dict(links[child]) for child in children or ()})
            queue += [child for child in part[node][1] if child not in seen]
            seen.update(part[node][1])
        return part, tips

    def result(self, status: Status, findings: Findings | None = None, **fields: Any) -> Result:
        """Wrap up the run."""
        findings = findings or Findings()
        findings.explored = self.explored
        return Result(
            status,
            self.view.start,
            measure=self.view.measure,
            algorithm=self.algorithm,
            stats=self.view.budget.stats(),
            query=self.view.query,
            findings=findings,
            trace=self.trace if self._keeps_trace else None,
            **fields,
        )
