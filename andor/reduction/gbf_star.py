"""GBF*: best-first search over solution bases, ranked by any f1."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush, nsmallest
from itertools import count
from typing import Any, TypeAlias, Unpack

from andor.model.attributes import Node, is_available
from andor.model.bases import Base
from andor.model.errors import ProblemError, quote
from andor.model.graphs import Listing
from andor.model.lazy import given
from andor.model.limits import Stop
from andor.model.measures import LOWEST, MeasureLike
from andor.model.numbers import INF, exceeds, subtract
from andor.model.query import Goal, Options, read_options
from andor.model.results import Result
from andor.model.rules import RuleNode
from andor.model.trace import BaseStep, Trace
from andor.model.views import AnyProblem, View, view_of
from andor.reduction.ao_star import ExpectedCostOnCycle, check_recursive, pick_tip, run_ao_star
from andor.reduction.history import MOST_RIVALS, is_acyclic
from andor.reduction.outcome import empty_result

_Ranked: TypeAlias = tuple[Any, Any, int, Base]  # f1, h, the order of generation, the base


def gbf_star(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    f1: Callable[[Base], Any] | None = None,
    f2: Callable[[Base], Node] | None = None,
    delayed: bool = True,
    measure: MeasureLike | None = None,
    **options: Unpack[Options],
) -> Result:
    """Expand the tip that ``f2(base)`` picks in the base that ``f1(base)`` ranks lowest.

    It stops when that base is a solution; ``delayed=False`` gives GBF, which stops as soon as the
    start is solved. The default f1 is ``base.estimate``, which makes it AO*. Any other f1 has to
    list the bases, of which there can be exponentially many. The default f2 takes the first tip.

    >>> import andor
    >>> graph = andor.AndOrGraph(start="s")
    >>> graph.add_or("s", {"buy": 10, "make": 1})
    >>> graph.add_and("make", ["part"])
    >>> graph.add_goal("buy")
    >>> graph.add_goal("part")
    >>> andor.gbf_star(graph, f1=lambda base: len(base.graph)).choices
    {'s': 'buy'}
    """
    for name, function in (("f1", f1), ("f2", f2)):
        if function is not None and not callable(function):
            raise ProblemError(f"{name} must be a function of the base, not {quote(function)}")
    query, budget = read_options(start, goal, options, measure)
    view = view_of(problem, query, budget)
    if f1 is None:
        return run_ao_star("gbf_star", view, options, f2, delayed)
    check_recursive(view.measure, "gbf_star")
    with budget:
        return _BaseSearch(view, f1, f2, delayed, options).run()


class _BaseSearch:
    """Holds every solution base of the explored graph."""

    def __init__(
        self,
        view: View,
        f1: Callable[[Base], Any],
        f2: Callable[[Base], Node] | None,
        delayed: bool,
        options: Options,
    ) -> None:
        self.view, self.f1, self.f2, self.delayed, self.options = view, f1, f2, delayed, options
        settings = {"f1": "custom", "delayed": delayed} | ({"f2": "custom"} if f2 else {})
        self.explored: Listing = {}
        self.trace = Trace("gbf_star", settings, explored=given(self.explored))
        self.tips: dict[Node, Any] = {}  # the unexpanded nodes, with their h
        self.ranked: list[_Ranked] = []
        self.serials = count()
        self.stale: set[int] = set()
        self.holders: dict[Node, list[_Ranked]] = {}  # the bases that have each tip
        self.solutions: list[_Ranked] = []
        self.too_costly = False
        self.missing_h = 0 if isinstance(view.measure, str) else LOWEST

    def run(self) -> Result:
        view, base, reason = self.view, None, None
        try:
            self.generate(view.start)
            self.rank_extensions({}, view.start)
            while (base := self.best()) is not None and base.tips:
                self.select(base)
            if base is not None:
                self.record(base, view.start)
            elif self.too_costly:
                reason = "max_cost"
        except Stop as stop:
            reason = stop.reason
        result = empty_result("gbf_star", view, reason, -INF)
        result.findings.explored = given(self.explored)
        result.findings.base = given(base)
        result.trace = self.trace if self.options.get("trace") else None
        if base is not None and reason is None:
            result.status, result.cost, result.value = "solved", base.estimate, base.value
            result.lower_bound = -INF
            result.findings.solution = given(base.listing)
        return result

    def best(self) -> Base | None:
        if self.solutions and not self.delayed:
            return min(self.solutions)[-1]
        while self.ranked and self.ranked[0][2] in self.stale:
            heappop(self.ranked)
        return self.ranked[0][-1] if self.ranked else None

    def select(self, base: Base) -> None:
        view = self.view
        open_tips = (tip for tip in base.tips if not view.attributes(tip).get("unexpanded"))
        tip = pick_tip(self.f2, base) if self.f2 else next(open_tips, base.tips[0])
        if view.attributes(tip).get("unexpanded"):
            raise Stop("unexpanded")
        view.budget.count_expansion()
        step = self.record(base, tip)
        expanded = [tip, *self.expand(tip)]
        if step is not None:
            step.expanded += expanded
        for entry in self.holders.pop(tip):
            if entry[2] not in self.stale:
                self.stale.add(entry[2])
                chosen = {n: links for n, (_, links) in entry[-1].listing.items() if links}
                self.rank_extensions(chosen, view.start)

    def record(self, base: Base, node: Node) -> BaseStep | None:
        on_step = self.options.get("on_step")
        if on_step is None and not self.options.get("trace"):
            return None
        others = (e for e in self.ranked if e[2] not in self.stale and e[-1] is not base)
        rivals = [entry[-1] for entry in nsmallest(MOST_RIVALS, others)]
        step = BaseStep(
            self.trace, len(self.trace), node, not base.tips, given(base), given(rivals)
        )
        self.trace.steps.append(step)
        if on_step is not None and on_step(step) and base.tips:
            self.view.budget.expanded -= 1
            raise Stop("on_step")
        return step

    def generate(self, node: Node) -> None:
        if node not in self.explored:
            self.view.budget.check()
            self.view.budget.generated += 1
            attributes = self.view.attributes(node)
            if not attributes["goal"] and is_available(attributes):
                h = self.view.estimate(node, attributes, None)
                self.tips[node] = self.missing_h if h is None else h
                attributes.update({} if h is None else {"h": h}, unexpanded=True)
            self.explored[node] = (attributes, {})

    def expand(self, node: Node) -> list[Node]:
        """Expand a node and its rules, and return the rules."""
        attributes = {k: v for k, v in self.explored[node][0].items() if k != "unexpanded"}
        links = self.view.links(node, attributes)
        for child in links:
            self.generate(child)
        self.explored[node] = (attributes, links)
        del self.tips[node]
        rules = [
            child
            for child in links
            if isinstance(child, RuleNode)
            and child in self.tips
            and not self.view.attributes(child).get("unexpanded")
        ]
        for rule in rules:
            self.expand(rule)
        return rules

    def rank_extensions(self, chosen: dict[Node, Any], start: Node) -> None:
        max_cost = self.view.budget.max_cost
        for listing in self.extensions(chosen, start):
            tips = {node: self.tips[node] for node in listing if node in self.tips}
            base = Base(start, listing, tips, self.view.measure)
            if max_cost is not None and exceeds(base.estimate, max_cost, 1e-12):
                self.too_costly = True
                continue
            base.value = self.f1(base)
            if base.value is None or base.value != base.value:
                raise ProblemError(
                    f"f1 gave {base.value} for the base with tips {quote(base.tips)}"
                )
            built_in = isinstance(self.view.measure, str)
            h = subtract(base.estimate, base.cost) if built_in and tips else 0
            entry = (base.value, h, next(self.serials), base)
            heappush(self.ranked, entry)
            for tip in tips:
                self.holders.setdefault(tip, []).append(entry)
            if not tips:
                self.solutions.append(entry)

    def extensions(self, chosen: dict[Node, Any], start: Node) -> Iterator[Listing]:
        """Yield every base of the explored graph that keeps the links in ``chosen``."""
        partial: list[tuple[Listing, list[Node]]] = [({}, [start])]
        while partial:
            self.view.budget.check()
            listing, todo = partial.pop()
            while todo:
                node = todo.pop()
                if node in listing:
                    continue
                first, *others = self.options_at(node, chosen) or [None]
                if first is None:
                    break
                attributes = self.explored[node][0]
                for links in reversed(others):
                    partial.append((listing | {node: (attributes, links)}, [*todo, *links]))
                listing[node] = (attributes, first)
                todo.extend(reversed(first))
            else:
                if is_acyclic(listing, start):
                    yield listing
                elif self.view.measure == "expected":
                    raise ExpectedCostOnCycle

    def options_at(self, node: Node, chosen: dict[Node, Any]) -> list[Any]:
        """Return each set of links that a node can have in a base."""
        if node in chosen:
            return [chosen[node]]
        attributes, links = self.explored[node]
        if not is_available(attributes) or self.tips.get(node) == INF:
            return []
        if attributes["goal"] or node in self.tips:
            return [{}]
        usable = {child: link for child, link in links.items() if link["weight"] != INF}
        if attributes["kind"] == "or":
            return [{child: link} for child, link in usable.items()]
        return [links] if links and len(usable) == len(links) else []
