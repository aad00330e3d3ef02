"""AO*'s graph with a multiple of h at its tips."""

from collections.abc import Iterator
from typing import Any

from andor.kernel import buffers
from andor.kernel.and_or.top_down import TopDown
from andor.kernel.flags import DOUBLE_LIMIT, GOAL, RULE, TIP
from andor.kernel.graph.index_view import IndexView
from andor.kernel.pacer import Pacer
from andor.support.numbers import INF, divide, multiply

_RIVAL_TIPS = 8  # of a base, among which the oldest goes first
_LONG_REVISION = 1024  # links


class Weighted(TopDown):
    """A tip is valued at ``weight`` times its h.

    With a weight of 0, h is not used. With an infinite one every tip is a dead end, so that the
    best base is the cheapest solution in the explored graph.
    """

    def __init__(self, view: IndexView, pacer: Pacer, weight: Any) -> None:
        TopDown.__init__(self, view, pacer)
        self.weight = weight
        if weight == 0 or weight == INF:
            self.reader = None
        if weight == INF:
            self.assumed = INF

    def tip_value(self, node: int) -> Any:
        h = TopDown.tip_value(self, node)
        if self.reader is None or self.weight == 1 or h == 0:
            return h
        is_plain = type(self.weight) is float and -DOUBLE_LIMIT < buffers.plain(h) < DOUBLE_LIMIT
        return self.weight * h if is_plain else multiply(self.weight, h)


class Inflated(Weighted):
    """Weighted AO*. Its best base is valued at no more than ``weight`` times the least cost."""

    def revise(self) -> None:
        Weighted.revise(self)
        if self.has_value(self.start):
            inflated = self.value_of(self.start, True)
            self.estimate = -INF if self.index.negative else divide(inflated, self.weight)
            self.bound = self.bound if self.passes_closed_tips else self.estimate


class Guide(Weighted):
    """The graph that chooses the tips of an anytime search. Its weight changes as that goes on.

    With a ``guess``, h is no help, and a tip is valued at that guess instead; at less where it was
    generated among goals, since easy problems come together.
    """

    def __init__(self, view: IndexView, pacer: Pacer) -> None:
        Weighted.__init__(self, view, pacer, 1)
        self.passes_closed_tips = True
        self.guess = 0.0
        self.ease: dict[int, float] = {}  # from 0 to 1
        self.held: set[int] = set()  # tips that were chosen, and await their expansion
        self.penalty = INF  # their value

    def reweigh(self, weight: Any, guess: float, penalty: float) -> None:
        """Value the whole graph afresh."""
        self.weight, self.guess, self.penalty = weight, guess, penalty
        if weight == 0 and not guess:
            self.reader, self.estimates = None, {}
        self.revalue_tips(False)
        self.revise()

    def tip_value(self, node: int) -> Any:
        if self.held and node in self.held:
            return self.penalty
        h = Weighted.tip_value(self, node)
        return self.guess * (1 - self.ease.get(node, 0)) if self.guess and h != INF else h

    def next_tips(self) -> Iterator[int]:
        """Yield the oldest of the best base's first tips; after a long revision, as AO* would."""
        if self.work >= _LONG_REVISION:
            return self.choose_tips()
        return iter(sorted(self.choose_tips(_RIVAL_TIPS))[:1])

    def hold(self, tip: int) -> None:
        """Make the bases avoid a tip until it is expanded, so that others can be chosen."""
        self.held.add(tip)
        self.enrol(tip)

    def expand(self, tip: int) -> list[int]:
        self.held.discard(tip)
        return Weighted.expand(self, tip)

    def begin_walk(self) -> None:
        Weighted.begin_walk(self)
        self.met_tip = self.met_tip or bool(self.held)  # which may yet better a solved node

    def enrol_ancestors(self) -> None:
        Weighted.enrol_ancestors(self)
        for tip in self.held:
            self.set_tip(tip, self.penalty)

    def read_below(self, tip: int) -> list[int]:
        """Read a tip and its rules, and return the nodes whose h its expansion will ask for."""
        index, found, nodes = self.index, [], [tip]
        goals = 0
        for node in nodes:
            if self.indexer is not None:
                self.indexer.open(node)
            for link in range(index.first[node], index.last[node]):
                child = index.child[link]
                if index.flags[child] & GOAL:
                    goals += 1
                elif index.flags[child] & (RULE | TIP) == RULE and node == tip:
                    nodes.append(child)
                elif index.cost[child] < INF:
                    found.append(child)
        if goals:
            for child in found:
                self.ease.setdefault(child, min(2.0 * goals / (goals + len(found)), 1.0))
        return found
