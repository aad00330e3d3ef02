"""The best-first loop: select from OPEN, expand, redirect the pointers.

While every number fits a double and f is a weighted sum of g, h and depth, the loop ranks paths
itself. Otherwise a :class:`Ranking` keeps the true values and OPEN, from the start or from the
moment that such a number turns up.
"""

from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import (
    CLOSED,
    DOUBLE_LIMIT,
    EXPANDED,
    FLOAT_COST,
    FLOAT_G,
    GOAL,
    LEAF,
    OPEN,
    TIP,
)
from andor.kernel.heap import Heap
from andor.kernel.pacer import Pacer
from andor.kernel.path_table import PathTable
from andor.kernel.ranking import Ranking, Strategy
from andor.kernel.spaces import Space
from andor.support.limits import Stop
from andor.support.numbers import EPSILON, INF, exceeds


class BestFirst(PathTable):
    """One run. :class:`HashSearch` and :class:`ArraySearch` bring it the nodes and links."""

    def __init__(self, space: Space, strategy: Strategy, pacer: Pacer) -> None:
        PathTable.__init__(self, space, strategy)
        self.pacer = pacer
        self.observer: Any = None
        self.max_cost = space.view.budget.max_cost
        self.open = Heap()
        self.leaving = 0.0  # the current node's g and its own cost
        self.leaves_as_float = False
        self.reopened = 0
        self.goal_generated = False
        self.least_weight = INF
        self.lost: Any = INF  # the least g + h of a path that was given up
        self.reason: Any = None  # the limit that gave one up
        self.prepare_tables()
        if strategy.ranking is not None:
            self.widen()

    def run(self, most: int = -1) -> int:
        """Search until a goal is selected and return it; -1 if OPEN runs out, -2 after ``most``."""
        pacer = self.pacer
        while most != 0:
            node = self.current = self.select()
            if node < 0:
                return -1
            flags = self.flags[node]
            if flags & GOAL:
                if self.observer is not None:
                    self.observer.select(self.arrival(node), True)
                return node
            if self.goal_generated and not self.strategy.delayed:
                continue
            if flags & TIP:
                if self.strategy.bounded:
                    raise Stop("unexpanded")
                self.drop(node, "unexpanded")
                continue
            pacer.allow_expansion()
            if self.observer is not None:
                self.observer.select(self.arrival(node), False)
            pacer.expanded += 1
            self.stand_at(node)
            leaf = 0 if self.expand(node) else LEAF
            self.flags[node] = (self.flags[node] & ~OPEN) | CLOSED | EXPANDED | leaf
            if most > 0:
                most -= 1
        return -2

    def run_towards(self, other: "BestFirst") -> int:
        """Take turns with a backward search. Return as :meth:`run`, with -2 once they have met."""
        side, waiting = self, other
        while True:
            found = side.run(1)
            if found != -2:
                return found if side is self else -2
            twin = waiting.find(side.state(side.current))
            if twin >= 0 and waiting.flags[twin] & CLOSED:
                return -2
            side, waiting = waiting, side

    def shared_with(self, other: "BestFirst") -> list[tuple[int, int]]:
        """Return the ids, here and there, of the nodes to which both searches have a path."""
        shared = []
        for node in range(self.size):
            twin = other.find(self.state(node)) if self.flags[node] & (OPEN | CLOSED) else -1
            if twin >= 0 and other.flags[twin] & (OPEN | CLOSED):
                shared.append((node, twin))
        return shared

    def stand_at(self, node: int) -> None:
        self.current = node
        self.leaving = self.g[node] + self.cost[node]
        self.leaves_as_float = self.flags[node] & (FLOAT_G | FLOAT_COST) != 0

    def select(self) -> int:
        if self.ranking is not None:
            return self.ranking.select()
        heap = self.open
        while heap.size:
            node = heap.pop()
            if self.ticket[node] == heap.popped:  # else a better path has replaced this entry
                return node
        return -1

    def relax(self, child: int, weight: float, is_float: bool, given: Any) -> bool:
        """Offer ``child`` the path through the current node, and say whether it took it.

        ``given`` is the true weight. It is needed only once there is a ranking.
        """
        flags = self.flags[child]
        if not flags & (OPEN | CLOSED) and self.h[child] == INF:
            return False
        is_float = is_float or self.leaves_as_float
        parent = self.current
        depth = self.depth[parent] + 1 if parent >= 0 else 0
        g = self.leaving + weight
        if self.ranking is not None:
            if not self.ranking.offer(parent, child, given, flags & (OPEN | CLOSED) != 0):
                return False
        else:
            if flags & (OPEN | CLOSED):
                old = self.g[child]
                if g >= old:
                    return False
                # Each addition along either path may have been rounded.
                if is_float or flags & FLOAT_G:
                    if old - g <= (depth + self.depth[child]) * EPSILON * old:
                        return False
                if not self.may_redirect(child):
                    return self.give_up(self.total(g, is_float, child), None)
            if self.max_cost is not None and self.too_costly(self.total(g, is_float, child)):
                return False
            self.g[child] = g
        self.parent[child] = parent
        self.depth[child] = depth
        if flags & CLOSED:
            self.reopened += 1
        if flags & GOAL:
            self.goal_generated = True
        self.flags[child] = (flags & ~(CLOSED | FLOAT_G)) | OPEN | (FLOAT_G if is_float else 0)
        self.pacer.generated += 1
        if self.ranking is not None:
            self.ranking.push(child)
            return True
        key = self.key(child)
        if is_float and self.float_h:
            # Shedding the last eight bits lets sums that differ by rounding alone tie.
            spread = key * 257.0
            key = spread - (spread - key)
        self.open.push(key, self.tie(child), child)
        self.ticket[child] = self.open.serial
        if g + self.cost[child] >= DOUBLE_LIMIT:
            self.widen()
        return True

    def tie(self, node: int) -> float:
        if self.strategy.by_depth and not self.flags[node] & GOAL:
            return INF  # goals come first in their level
        return self.h[node]

    def may_redirect(self, child: int) -> bool:
        """Say whether the strategy lets a cheaper path replace the one that a node has."""
        if self.flags[child] & CLOSED:
            return self.strategy.reopens
        return not self.strategy.by_depth or self.parent[child] == self.current

    def too_costly(self, total: Any) -> bool:
        """Give a path up if its g + h is past ``max_cost``."""
        if self.max_cost is None or not exceeds(total, self.max_cost, 1e-12):
            return False
        self.give_up(total, "max_cost")
        return True

    def give_up(self, total: Any, reason: Any) -> bool:
        """Note a path that will not be followed, which bounds what the run can claim."""
        if total < self.lost:
            self.lost = total
        self.reason = self.reason or reason
        return False

    def drop(self, node: int, reason: str) -> None:
        """Cut a node from OPEN."""
        self.give_up(self.estimate(node), reason)
        self.flags[node] &= ~OPEN
        if self.observer is not None:
            self.observer.drop(self.place(node))

    def meet_given(self, flags: int, cost: Any, h: Any) -> int:
        """As :meth:`meet`, from checked numbers of any type."""
        cost_double = buffers.plain(cost)
        h_double = buffers.plain(h)
        if self.ranking is None:
            if cost_double == INF or h_double == INF:
                return self.meet(flags, INF, INF)
            if cost_double < DOUBLE_LIMIT and -DOUBLE_LIMIT < h_double < DOUBLE_LIMIT:
                flags |= FLOAT_COST if type(cost) is float else 0
                self.float_h = self.float_h or (type(h) is float and h is not cost)
                return self.meet(flags, cost_double, h_double)
            self.widen()
        self.ranking.meet(cost, h, INF)
        return self.meet(flags, INF if cost_double == INF or h_double == INF else 0, 0)

    def widen(self) -> int:
        """Hand the values and OPEN over to a ranking."""
        ranking = (self.strategy.ranking or Ranking)(self)
        waiting = []
        for node in range(self.size):
            ranking.meet(self.own_cost(node), self.h_of(node), self.g_of(node))
            if self.flags[node] & OPEN and node != self.current:
                waiting.append((self.ticket[node], node))
        self.ranking = ranking
        for _, node in sorted(waiting):
            ranking.push(node)
        return 0

    def prepare_tables(self) -> int:
        """Set up whatever numbers the nodes."""
        raise NotImplementedError

    def add_start(self, state: Any) -> None:
        """Put a node on OPEN, with g = 0."""
        raise NotImplementedError

    def expand(self, node: int) -> int:
        """Offer each child the path through a node, and return the number of links."""
        raise NotImplementedError

    def graft(self, state: Any, child: Any, link: dict[str, Any]) -> None:
        """Follow just one link out of a node that has a path."""
        raise NotImplementedError

    def release(self) -> None:
        """End the run."""
        self.pacer.finish()
