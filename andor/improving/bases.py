"""Choosing tips by AO*'s steps, under a multiple of h that falls."""

from collections.abc import Iterator
from typing import Any

from andor.improving.greed import Greed, trusted
from andor.kernel.and_or.weighted import Guide, Weighted
from andor.kernel.flags import TIP
from andor.kernel.graph.index_view import growing
from andor.kernel.pacer import Pacer
from andor.model.attributes import Node
from andor.model.views.view import View
from andor.reduction.bottom_up import best_base, refuse_loops
from andor.results.run import Found, Grounds
from andor.support.limits import UNLIMITED, Budget
from andor.support.numbers import INF


class Bases:
    """Three valuations of one explored graph: to choose, to find solutions, and to bound them."""

    def __init__(self, source: View, is_admissible: bool) -> None:
        self._view = view = growing(source)
        self._greed = Greed(view, is_admissible)
        self._guide = Guide(view, Pacer(view.budget, True))
        self._sure = Weighted(view, Pacer(Budget(max_memory=UNLIMITED), True), INF)
        self._hopeful = Weighted(view, Pacer(view.budget, True), int(is_admissible))
        self._unbounded: list[int] = []  # the expansions that the last has not seen
        self._cost: Any = None  # of the solution that was handed out last
        self._chosen: dict[Node, int] = {}
        for graph in (self._guide, self._sure, self._hopeful):
            graph.begin()
        self._reweigh()

    def batches(self, size: int) -> Iterator[list[Node]]:
        """Yield the tips to expand next, until the best solution is proved to be so."""
        guide, names = self._guide, self._view.index.ids.nodes
        while True:
            guide.revise()
            if self._greed.rescale():
                self._reweigh()
            refuse_loops(guide)
            if guide.is_settled() and not self._lower():
                return
            if not guide.is_settled():
                for tips in [self._fill(size)] if size > 1 else zip(guide.next_tips()):
                    self._chosen = {names[tip]: tip for tip in tips}
                    yield list(self._chosen)

    def _fill(self, size: int) -> list[int]:
        """Take the best base's tips, then those of the best base that avoids them, and so on."""
        guide, tips = self._guide, list[int]()
        while len(tips) < size and guide.has_value(guide.start):
            offered = sorted(guide.choose_tips(2 * size))
            new = [tip for tip in offered if tip not in guide.held][: size - len(tips)]
            if not new and (offered or not self._lower()):
                break
            for tip in new:
                guide.hold(tip)
            tips += new
            guide.revise()
        return tips

    def _lower(self) -> bool:
        if fell := self._greed.lower():
            self._reweigh()
        return fell

    def _reweigh(self) -> None:
        self._guide.reweigh(self._greed.weight, self._greed.guess, self._greed.prohibitive)
        refuse_loops(self._guide)

    def read_below(self, tip: Node) -> list[Node]:
        """Read a chosen tip, and return the nodes whose h its expansion will ask for."""
        names, below = self._view.index.ids.nodes, self._guide.read_below(self._chosen[tip])
        return [names[node] for node in below] if self._guide.weight else []

    def expand(self, tip: Node) -> Found | None:
        """Expand a chosen tip, and return the best solution if that has changed."""
        at = self._chosen[tip]
        self._guide.expand(at)
        self._greed.observe(tip, self._cost is not None)
        self._unbounded.append(at)
        self._sure.expand(at)
        self._sure.revise()
        return self.solution()

    def solution(self) -> Found | None:
        """Return the best solution, unless it was returned before."""
        sure = self._sure
        if not sure.has_value(sure.start) or sure.estimate == self._cost:
            return None
        self._cost = sure.estimate
        return best_base(sure)

    def bound(self, is_over: bool) -> tuple[Any, Grounds]:
        """Return the least that any solution costs, and on what grounds."""
        hopeful = self._hopeful
        for tip in self._unbounded:
            hopeful.expand(tip)
        self._unbounded.clear()
        hopeful.revise()
        grounds = self._view.grounds(trusted(hopeful.estimates, hopeful.bound))
        grounds.unseen = grounds.unseen and (not is_over or bool(hopeful.having(TIP)))
        may_loop = hopeful.met_cycle and hopeful.measure.may_loop
        is_void = may_loop or (hopeful.assumed != grounds.floor and not self._view.listed)
        return -INF if is_void else hopeful.bound, grounds

    def size(self) -> int:
        """Return how many nodes were generated."""
        self._sure.pacer.report()
        return self._sure.pacer.budget.generated
