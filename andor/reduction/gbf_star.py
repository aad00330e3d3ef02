"""GBF*: best-first search over solution bases, ranked by any f1."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush, nsmallest
from itertools import count
from typing import Any, TypeAlias, Unpack

from andor.model.attributes import Links, Node, is_available
from andor.model.graphs import Listing
from andor.model.measures import LOWEST, MeasureLike
from andor.model.query import Goal, Options, read_options
from andor.model.views.forms import AnyProblem, view_of
from andor.reduction.ao_star import ExpectedCostOnCycle, check_recursive, pick_tip, run_ao_star
from andor.reduction.frontier import Frontier
from andor.reduction.history import MOST_RIVALS, is_acyclic
from andor.results.bases import Base
from andor.results.result import Findings, Result
from andor.support.collector import without_full_collections
from andor.support.errors import ProblemError
from andor.support.lazy import Lazy, given
from andor.support.limits import Stop
from andor.support.numbers import INF, exceeds, subtract
from andor.support.wording import quote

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
    with budget, without_full_collections:
        graph = Frontier(view, "gbf_star", options)
        graph.trace.settings = {"f1": "custom", "delayed": delayed}
        if f2 is not None:
            graph.trace.settings["f2"] = "custom"
        return _search(graph, _Bases(graph, f1), f2, delayed)


def _search(
    graph: Frontier, bases: "_Bases", f2: Callable[[Base], Node] | None, delayed: bool
) -> Result:
    base = None
    try:
        bases.extend({})
        while (base := bases.best(delayed)) is not None and base.tips:
            open_tips = (tip for tip in base.tips if tip not in graph.closed_off)
            tip = next(open_tips, base.tips[0]) if f2 is None else pick_tip(f2, base)
            if tip in graph.closed_off:
                raise Stop("unexpanded")
            graph.expand(tip, given(base), bases.rivals(base))
            bases.replace_holders(tip)
        if base is None and bases.too_costly:
            raise Stop("max_cost")
    except Stop as stop:
        return graph.result("stopped", Findings(base=given(base)), reason=stop.reason)
    if base is None:
        return graph.result("unsolvable", lower_bound=INF)
    graph.step(base.start, given(base), True, bases.rivals(base))
    findings = Findings(solution=given(base.listing), base=given(base))
    return graph.result("solved", findings, cost=base.estimate, value=base.value)


class _Bases:
    """Every solution base of the explored graph, ranked by f1."""

    def __init__(self, graph: Frontier, f1: Callable[[Base], Any]) -> None:
        self.too_costly = False
        self._graph = graph
        self._f1 = f1
        self._built_in = isinstance(graph.view.measure, str)
        self._ranked: list[_Ranked] = []
        self._serials = count()
        self._replaced: set[int] = set()
        self._holders: dict[Node, list[_Ranked]] = {}  # the bases that have each tip
        self._solutions: list[_Ranked] = []

    def best(self, delayed: bool) -> Base | None:
        if self._solutions and not delayed:
            return min(self._solutions)[-1]
        while self._ranked and self._ranked[0][2] in self._replaced:
            heappop(self._ranked)
        return self._ranked[0][-1] if self._ranked else None

    def rivals(self, base: Base) -> Lazy[list[Base]]:
        if not self._graph.observed:
            return list
        others = (e for e in self._ranked if e[2] not in self._replaced and e[-1] is not base)
        return given([entry[-1] for entry in nsmallest(MOST_RIVALS, others)])

    def replace_holders(self, tip: Node) -> None:
        """Replace each base that has a tip, which was just expanded, by its extensions."""
        for *_, serial, base in self._holders.pop(tip):
            if serial not in self._replaced:
                self._replaced.add(serial)
                self.extend({node: links for node, (_, links) in base.listing.items() if links})

    def extend(self, chosen: dict[Node, Links]) -> None:
        """Rank every base that keeps the ``chosen`` links."""
        graph, view = self._graph, self._graph.view
        missing = 0 if self._built_in else LOWEST
        max_cost = view.budget.max_cost
        for listing in self._extensions(chosen):
            tips = {n: graph.estimates.get(n, missing) for n in listing if n in graph.tips}
            base = Base(view.start, listing, tips, view.measure)
            if max_cost is not None and exceeds(base.estimate, max_cost, 1e-12):
                self.too_costly = True
                continue
            value = base.value = self._f1(base)
            if value is None or value != value:
                raise ProblemError(f"f1 gave {value} for the base with tips {quote(base.tips)}")
            h = subtract(base.estimate, base.cost) if self._built_in and tips else 0
            entry = (value, h, next(self._serials), base)
            heappush(self._ranked, entry)
            for tip in tips:
                self._holders.setdefault(tip, []).append(entry)
            if not tips:
                self._solutions.append(entry)

    def _extensions(self, chosen: dict[Node, Links]) -> Iterator[Listing]:
        view = self._graph.view
        unfinished: list[tuple[Listing, list[Node]]] = [({}, [view.start])]
        while unfinished:
            view.budget.check()
            listing, todo = unfinished.pop()
            while todo:
                node = todo.pop()
                if node in listing:
                    continue
                options = [chosen[node]] if node in chosen else self._options(node)
                if not options:
                    break
                attributes = self._graph.listing[node][0]
                for links in reversed(options[1:]):
                    unfinished.append((listing | {node: (attributes, links)}, [*todo, *links]))
                listing[node] = (attributes, options[0])
                todo.extend(reversed(options[0]))
            else:
                if is_acyclic(listing, view.start):
                    yield listing
                elif view.measure == "expected":
                    raise ExpectedCostOnCycle

    def _options(self, node: Node) -> list[Links]:
        """Return each set of links that a node can have in a base."""
        attributes, links = self._graph.listing[node]
        if not is_available(attributes) or self._graph.tips.get(node) == INF:
            return []
        if attributes["goal"] or node in self._graph.tips:
            return [{}]
        usable = {child: link for child, link in links.items() if link["weight"] != INF}
        if attributes["kind"] == "or":
            return [{child: link} for child, link in usable.items()]
        return [links] if links and len(usable) == len(links) else []
