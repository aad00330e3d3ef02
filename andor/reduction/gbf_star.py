"""GBF*: best-first search over solution bases, ranked by any f1."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Unpack

from andor.kernel.and_or.top_down import TopDown
from andor.kernel.flags import NO_NODE
from andor.kernel.graph.index_view import IndexView
from andor.kernel.pacer import Pacer
from andor.model.attributes import Node
from andor.model.labeling import Labeling
from andor.model.listings import Listing
from andor.model.measures import MeasureLike
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.reduction.ao_star import check_recursive, marked_base, run_ao_star
from andor.reduction.ranked_bases import RankedBases
from andor.results.bases import Base
from andor.results.result import Findings, Result
from andor.results.run import Found, Grounds, Options, Run
from andor.support.errors import ProblemError, check_function
from andor.support.lazy import given
from andor.support.numbers import INF
from andor.support.wording import quote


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
    check_function(f1, "f1", "the base")
    check_function(f2, "f2", "the base")
    run = Run("gbf_star", problem, start, goal, options, measure)
    settings = {"delayed": delayed} | ({} if f2 is None else {"f2": "custom"})
    if f1 is None:
        return run_ao_star(run, run.view, partial(_ByEstimate, f2=f2, delayed=delayed), **settings)
    check_recursive(run)
    bases = RankedBases(run, f1)
    if run.is_observed:
        run.begin_trace(bases.explored, selects_by="f1", f1="custom", **settings)
    with run:
        _search(bases, f2, delayed)
    base = bases.best(delayed and run.reason is None)
    findings = Findings(explored=bases.explored, base=given(base))
    reason = "unexpanded" if bases.left_open else None
    if base is None or base.tips:
        reason = reason or ("max_cost" if bases.too_costly else None)
        grounds = Grounds(estimates=bases.estimates.values())
        return run.result(None, -INF, grounds, findings, reason=reason)
    if run.reason is None:
        run.record_base(base.start, True, given(base), bases.rivals(base))
    found = Found(base.estimate, given(base.listing), base.value)
    return run.result(found, findings=findings, reason=reason)


def _search(bases: RankedBases, f2: Callable[[Base], Node] | None, delayed: bool) -> None:
    """GBF*: expand a tip of the best base, until that base is a solution or there is none."""
    bases.extend({})
    while (base := bases.best(delayed)) is not None and base.tips:
        open_tips = (tip for tip in base.tips if tip not in bases.closed_off)
        tip = next(open_tips, base.tips[0]) if f2 is None else _pick_tip(f2, base)
        if tip in bases.closed_off:
            bases.drop_holders(tip)
        else:
            bases.grow(base, tip)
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
                tip = self.view.id_of(_pick_tip(self._f2, marked_base(self)))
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
