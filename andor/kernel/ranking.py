"""Strategies for the best-first loop, and OPEN for values that doubles cannot rank."""

from heapq import heappop, heappush
from typing import Any

from andor.kernel.flags import GOAL
from andor.kernel.route import g_plus_h, plus
from andor.support.numbers import EPSILON, INF, multiply, to_float

WHOLE_PATH = 2**31 - 1  # as a number of ancestors


class Strategy:
    """What makes the loop one search or another: f = by_g·g + by_h·h + by_depth·depth.

    ``ancestors`` is how many nodes above a child it may not repeat, or -1 to keep one path to each
    node. A ``bounded`` search promises a cost, so it cannot pass over an unexpanded tip.
    ``ranking`` makes a :class:`Ranking` of another kind from the search; with ``ranks_paths``,
    its f need not be a number, and it copies out routes itself.
    """

    def __init__(
        self,
        by_g: int = 1,
        by_h: Any = 1,
        by_depth: int = 0,
        *,
        reopens: bool = True,
        delayed: bool = True,
        bounded: bool = True,
        ancestors: int = -1,
        ranking: Any = None,
        ranks_paths: bool = False,
    ) -> None:
        self.by_g = by_g
        self.by_h = to_float(by_h)
        self.inflation = by_h
        self.by_depth = by_depth
        self.reopens = reopens
        self.delayed = delayed
        self.bounded = bounded
        self.ancestors = ancestors
        self.ranking = ranking
        self.ranks_paths = ranks_paths


class Ranking:
    """Keeps each node's true g, h and f, and of two paths to a node the cheaper."""

    def __init__(self, search: Any) -> None:
        self.search = search
        self.strategy: Strategy = search.strategy
        self.is_capped = search.max_cost is not None
        self.g: list[Any] = []
        self.h: list[Any] = []
        self.f: list[Any] = []
        self.cost: list[Any] = []
        self.ticket: list[int] = []  # the serial of a node's live entry on OPEN, or 0
        self.heap: list[tuple[Any, ...]] = []
        self.serial = 0

    def meet(self, cost: Any, h: Any, g: Any) -> None:
        """Take in the next node."""
        self.cost.append(cost)
        self.h.append(h)
        self.g.append(g)
        self.f.append(None)
        self.ticket.append(0)
        if type(g) is not float or g != INF:
            self.f[-1] = self.priority(len(self.f) - 1)

    def estimate(self, node: int) -> Any:
        """Return g + h."""
        return g_plus_h(self.g[node], self.h[node])

    def priority(self, node: int) -> Any:
        """Return f."""
        strategy = self.strategy
        if strategy.by_depth:
            return self.search.depth_of(node)
        if not strategy.by_g:
            return self.h[node]
        if strategy.by_h == 1:
            return self.estimate(node)
        return plus(self.g[node], multiply(strategy.inflation, self.h[node]))

    def extended(self, parent: int, weight: Any) -> Any:
        """Return the g of a child of ``parent``."""
        if parent < 0:
            return 0
        cost = self.cost[parent]
        return plus(plus(self.g[parent], cost) if cost else self.g[parent], weight)

    def offer(self, parent: int, child: int, weight: Any, has_path: bool) -> bool:
        """Say whether the path through ``parent`` becomes the child's, and if so keep its g."""
        search = self.search
        g = self.extended(parent, weight)
        if has_path:
            old = self.g[child]
            if not g < old:
                return False
            if type(g) is float or type(old) is float:
                additions = search.depth_of(parent) + search.depth_of(child) + 1
                if to_float(g) >= to_float(old) * (1 - additions * EPSILON):
                    return False
            if not search.may_redirect(child):
                return search.give_up(g_plus_h(g, self.h[child]), None)
        if self.is_capped and search.too_costly(g_plus_h(g, self.h[child])):
            return False
        self.g[child] = g
        return True

    def entry(self, node: int) -> tuple[Any, ...]:
        """Rank a node's new path, and make the entry that stands for it on OPEN."""
        f = self.f[node] = self.priority(node)
        self.serial += 1
        self.ticket[node] = self.serial
        level_tie = self.strategy.by_depth and not self.search.flags_of(node) & GOAL
        # A double settles most comparisons far sooner than a Fraction would.
        rough = 0 if self.strategy.ranks_paths else f if type(f) is float else to_float(f)
        return (rough, f, INF if level_tie else self.h[node], self.serial, node)

    def is_live(self, entry: tuple[Any, ...]) -> bool:
        """Say whether an entry still stands for its node."""
        return self.ticket[entry[-1]] == entry[-2]

    def push(self, node: int) -> None:
        """Put a node on OPEN."""
        heappush(self.heap, self.entry(node))

    def select(self) -> int:
        """Take the best node from OPEN, or return -1."""
        while self.heap:
            entry = heappop(self.heap)
            if self.is_live(entry):
                return entry[-1]
        return -1
