"""GBF*: best-first search over solution bases, ranked by any f1."""

from collections.abc import Callable, Iterator
from functools import partial
from heapq import heappop, heappush, nsmallest
from itertools import count
from typing import Any, TypeAlias, Unpack

from andor.kernel.and_or.top_down import TopDown
from andor.kernel.flags import NO_NODE
from andor.kernel.graph.index_view import IndexView
from andor.kernel.pacer import Pacer
from andor.model.attributes import Links, Node
from andor.model.labeling import Labeling
from andor.model.listings import Listing, below_in, is_available, usable_children
from andor.model.measures import MeasureLike
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.reduction.ao_star import check_recursive, run_ao_star
from andor.reduction.bottom_up import MayLoop
from andor.reduction.history import MOST_RIVALS
from andor.results.bases import Base
from andor.results.frontier import Frontier
from andor.results.result import Findings, Result
from andor.results.run import Found, Grounds, Options, Run
from andor.support.errors import ProblemError
from andor.support.lazy import Lazy, given
from andor.support.numbers import INF, subtract
from andor.support.walks import is_acyclic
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
    run = Run("gbf_star", problem, start, goal, options, measure)
    settings = {"delayed": delayed} | ({} if f2 is None else {"f2": "custom"})
    if f1 is None:
        return run_ao_star(run, run.view, partial(_ByEstimate, f2=f2, delayed=delayed), **settings)
    check_recursive(run)
    graph = Frontier(run, run.view, selects_by="f1", f1="custom", **settings)
    bases = _Bases(graph, f1)
    with run:
        _search(graph, bases, f2, delayed)
    base = bases.best(delayed and run.reason is None)
    findings = Findings(explored=graph.explored, base=given(base))
    reason = "unexpanded" if bases.left_open else "max_cost" if bases.too_costly else None
    if base is None or base.tips:
        return run.result(
            None, -INF, Grounds(estimates=graph.estimates.values()), findings, reason=reason
        )
    if run.reason is None:
        graph.step(base.start, given(base), True, bases.rivals(base))
    found = Found(base.estimate, given(base.listing), base.value)
    return run.result(found, findings=findings, reason="unexpanded" if bases.left_open else None)


def _search(
    graph: Frontier, bases: "_Bases", f2: Callable[[Base], Node] | None, delayed: bool
) -> None:
    """GBF*: expand a tip of the best base, until that base is a solution or there is none."""
    bases.extend({})
    while (base := bases.best(delayed)) is not None and base.tips:
        open_tips = (tip for tip in base.tips if tip not in graph.closed_off)
        tip = next(open_tips, base.tips[0]) if f2 is None else _pick_tip(f2, base)
        if tip in graph.closed_off:
            bases.drop_holders(tip)
        else:
            graph.grow(tip, given(base), bases.rivals(base))
            bases.replace_holders(tip)


def _pick_tip(f2: Callable[[Base], Node], base: Base) -> Node:
    tip = f2(base)
    if tip not in base.tips:
        raise ProblemError(f"f2 must return one of the base's tips, not {quote(tip)}")
    return tip


class _ByEstimate(TopDown):
    """AO*'s graph, which stands for all the bases when f1 is their estimate."""

    def __init__(
        self, view: IndexView, pacer: Pacer, f2: Callable[[Base], Node] | None, delayed: bool
    ) -> None:
        super().__init__(view, pacer)
        self._f2 = f2
        self._labeling = None if delayed else Labeling()

    def choose_tips(self, most: int = 0) -> Iterator[int]:
        for tip in super().choose_tips(int(self._f2 is not None or self._labeling is not None)):
            if self._f2 is not None and self.doubtful == NO_NODE:
                tip = self.view.id_of(_pick_tip(self._f2, self.base()))
            yield tip

    def expand(self, tip: int) -> list[int]:
        opened, view = super().expand(tip), self.view
        if self._labeling is not None:
            listing: Listing = {}
            for node in (view.index.ids.nodes[each] for each in opened):
                attributes = view.attributes(node)
                listing[node] = (attributes, view.links(node, attributes))
                for child in listing[node][1].keys() - self._labeling.solved:
                    if (below := view.attributes(child))["goal"]:
                        listing[child] = (below, {})
            self._labeling.add(listing)
        return opened

    def is_settled(self) -> bool:
        if self._labeling is not None and self.view.start in self._labeling.solved:
            self._labeling = None
            if self.keep_solutions_only() and self.view.budget.affords(self.estimate):
                return True
            self.restore_tips()
        return super().is_settled()


class _Bases:
    """Every solution base of the explored graph, ranked by f1."""

    def __init__(self, graph: Frontier, f1: Callable[[Base], Any]) -> None:
        self.too_costly = self.left_open = False  # why some were given up
        self._graph = graph
        self._f1 = f1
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
        if not self._graph.run.is_observed:
            return list
        others = (e for e in self._ranked if e[2] not in self._replaced and e[-1] is not base)
        return given([entry[-1] for entry in nsmallest(MOST_RIVALS, others)])

    def drop_holders(self, tip: Node) -> None:
        """Give up each base that has a tip which the problem itself leaves unexpanded."""
        self.left_open = True
        self._replaced.update(serial for _, _, serial, _ in self._holders.pop(tip))

    def replace_holders(self, tip: Node) -> None:
        """Replace each base that has a tip, which was just expanded, by its extensions."""
        for *_, serial, base in self._holders.pop(tip):
            if serial not in self._replaced:
                self._replaced.add(serial)
                self.extend({node: links for node, (_, links) in base.listing.items() if links})

    def extend(self, chosen: dict[Node, Links]) -> None:
        """Rank every base that keeps the ``chosen`` links."""
        graph, view = self._graph, self._graph.view
        measure = view.measure
        for listing in self._extensions(chosen):
            tips = {n: graph.estimates.get(n, measure.unknown) for n in listing if n in graph.tips}
            base = Base(view.start, listing, tips, measure.public)
            if view.budget.max_cost is not None and not view.budget.affords(base.estimate):
                self.too_costly = True
                continue
            value = base.value = self._f1(base)
            if value is None or value != value:
                raise ProblemError(f"f1 gave {value} for the base with tips {quote(base.tips)}")
            h = subtract(base.estimate, base.cost) if measure.is_numeric and tips else 0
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
                if is_acyclic(view.start, below_in(listing)):
                    yield listing
                elif view.measure.may_loop:
                    raise MayLoop

    def _options(self, node: Node) -> list[Links]:
        """Return each set of links that a node can have in a base."""
        attributes, links = self._graph.listing[node]
        if node in self._graph.tips:
            return [] if self._graph.estimates.get(node) == INF else [{}]
        if attributes["goal"] and is_available(attributes):
            return [{}]
        children = usable_children(attributes, links)
        if attributes["kind"] == "or":
            return [{child: links[child]} for child in children]
        return [links] if children else []
