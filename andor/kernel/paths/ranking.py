"""The evaluation function f of a best-first search, and OPEN in its order."""

from heapq import heappop, heappush
from typing import TYPE_CHECKING, Any

from andor.kernel.flags import GOAL, NO_NODE
from andor.kernel.paths.route import Route, g_plus_h, only_rounds, plus
from andor.support.numbers import INF, Number, multiply, to_float

if TYPE_CHECKING:
    from andor.kernel.paths.best_first import BestFirst


class Ranking:
    """f = by_g·g + by_h·h + by_depth·depth. A subclass has another f, or another OPEN.

    The loop works this sum out itself while doubles are exact. From then on, and always for a
    subclass, the ranking keeps each node's true g, h and f, and of two paths the cheaper.
    """

    sees_paths = False  # its f is not a number that follows from g and h

    def __init__(self, by_g: int = 1, by_h: Number = 1, by_depth: int = 0) -> None:
        self.by_g, self.by_depth = by_g, by_depth
        self.by_h = 1.0 if by_h == 1 else to_float(by_h)
        self.inflation = by_h

    def take_over(self, search: "BestFirst") -> None:
        """Begin to keep the values of a search."""
        self.search = search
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
        if self.by_depth:
            return self.search.depth_of(node)
        if not self.by_g:
            return self.h[node]
        if self.by_h == 1:
            return self.estimate(node)
        return plus(self.g[node], multiply(self.inflation, self.h[node]))

    def extended(self, parent: int, weight: Any) -> Any:
        """Return the g of a child of ``parent``."""
        if parent == NO_NODE:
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
                if only_rounds(to_float(g), to_float(old), additions):
                    return False
            if not search.may_redirect(child):
                return search.give_up(g_plus_h(g, self.h[child]), None)
        if search.is_capped and search.too_costly(g_plus_h(g, self.h[child])):
            return False
        self.g[child] = g
        return True

    def entry(self, node: int) -> tuple[Any, ...]:
        """Rank a node's new path, and make the entry that stands for it on OPEN."""
        f = self.f[node] = self.priority(node)
        self.serial += 1
        self.ticket[node] = self.serial
        level_tie = self.by_depth and not self.search.flags_of(node) & GOAL
        # A double settles most comparisons far sooner than a Fraction would.
        rough = 0 if self.sees_paths else f if type(f) is float else to_float(f)
        return (rough, f, INF if level_tie else self.h[node], self.serial, node)

    def is_live(self, entry: tuple[Any, ...]) -> bool:
        """Say whether an entry still stands for its node."""
        return bool(self.ticket[entry[-1]] == entry[-2])

    def push(self, node: int) -> None:
        """Put a node on OPEN."""
        heappush(self.heap, self.entry(node))

    def select(self) -> int:
        """Take the best node from OPEN, or return NO_NODE."""
        while self.heap:
            entry = heappop(self.heap)
            if self.is_live(entry):
                return int(entry[-1])
        return NO_NODE

    def route(self, node: int) -> Route:
        """Copy out the path that a node was ranked by."""
        return self.search.pointer_route(node)
