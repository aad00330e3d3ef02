"""Choosing tips where a solution may loop, which no solution base does."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from andor.improving.greed import Greed, trusted
from andor.model.attributes import Node
from andor.model.exploration import Exploration
from andor.model.graphs import graph_of
from andor.model.listings import has_negative
from andor.model.rules import RuleNode
from andor.model.views.view import View
from andor.reduction.solve import solve
from andor.results.result import Result
from andor.results.run import Found, Grounds
from andor.support.lazy import given
from andor.support.numbers import INF, multiply

_NODES_PER_EXPANSION = 256  # in a larger graph, several expansions share the cost of solving it


class Policies:
    """As :class:`Bases`, by solving the explored graph with its tips as goals."""

    def __init__(self, view: View, is_admissible: bool) -> None:
        self._view, self._is_admissible = view, is_admissible
        self._greed = Greed(view, is_admissible)
        self._graph = Exploration(view, [view.start], informed=view.has_h())
        self._is_solved = False
        self._last: Node = None  # of the tips that were chosen together

    def batches(self, size: int) -> Iterator[list[Node]]:
        """Yield the tips to expand next, until the best solution is proved to be so."""
        graph, greed = self._graph, self._greed
        while True:
            greed.rescale()
            tips = [tip for tip in graph.tips if tip not in graph.closed_off]
            best = self._solve(tips, greed.weight, greed.guess)
            chosen = [tip for tip in tips if best.solution is not None and tip in best.solution]
            if not chosen and greed.lower():
                continue
            if not chosen and not (tips and self._floor() == -INF):
                return
            most = max(size, len(graph.listing) // _NODES_PER_EXPANSION, 1)
            chosen = list(islice(dict.fromkeys(chosen + tips), most))
            self._last = chosen[-1]
            yield from (chosen[at : at + size] for at in range(0, len(chosen), size))

    def _solve(self, tips: list[Node], weight: Any = 0, guess: float = 0) -> Result:
        """Solve with these tips as goals, and the others as dead ends."""
        graph, listing = self._graph, dict(self._graph.listing)
        for tip in graph.tips:
            listing[tip] = ({}, {})
        for tip in tips:
            cost = guess or (weight and multiply(weight, graph.estimates.get(tip, 0)))
            listing[tip] = ({"goal": True, "cost": cost}, {})
        return solve(graph_of(listing), self._view.start, measure=self._view.measure.public)

    def _floor(self) -> Any:
        if self._is_admissible and self._graph.estimates:
            return 0
        listing = self._graph.listing
        if self._view.listed:
            listing = Exploration(self._view, [self._view.start]).expand_all()
        return -INF if has_negative(listing) else 0

    def read_below(self, tip: Node) -> list[Node]:
        """Return the nodes whose h the expansion of a tip will ask for."""
        view, nodes, found = self._view, [tip], list[Node]()
        for node in nodes:
            for child in view.links(node, view.attributes(node)):
                if not view.attributes(child)["goal"]:
                    (nodes if type(child) is RuleNode and node is tip else found).append(child)
        return found

    def expand(self, tip: Node) -> Found | None:
        """Expand a chosen tip. After the last of a round, return the best solution."""
        self._graph.expand(tip)
        self._greed.observe(tip, self._is_solved)
        return self.solution() if tip == self._last else None

    def solution(self) -> Found | None:
        """Return the best solution."""
        best = self._solve([])
        self._is_solved = best.solved
        return Found(best.cost, given(best.findings.solution() or {}), best.cost) if best else None

    def bound(self, is_over: bool) -> tuple[Any, Grounds]:
        """Return the least that any solution costs, and on what grounds."""
        graph, floor = self._graph, self._floor()
        unseen = bool(graph.closed_off or (graph.tips and not self._view.listed))
        best = self._solve(list(graph.tips), int(self._is_admissible))
        is_void = floor == -INF and bool(graph.tips) and best.solved
        estimates = trusted(graph.estimates, best.cost) if self._is_admissible else ()
        return floor if is_void else best.cost, Grounds(floor, unseen, estimates)

    def size(self) -> int:
        """Return how many nodes were generated."""
        return len(self._graph.listing)
