"""BF*, the one best-first loop. A* is BF* with f = g + h.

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
    FLOAT,
    FLOAT_G,
    GOAL,
    NO_NODE,
    OPEN,
    TIP,
)
from andor.kernel.graph.reader import Extra, Reader
from andor.kernel.heap import Heap
from andor.kernel.pacer import Pacer
from andor.kernel.paths.path_table import KEEP_CLOSED, PathTable
from andor.kernel.paths.ranking import Ranking
from andor.kernel.paths.route import only_rounds
from andor.model.attributes import Node
from andor.results.recorder import Recorder
from andor.support.numbers import INF, Number


class BestFirst(PathTable):
    """One run. :class:`HashSearch` and :class:`ArraySearch` bring it the nodes and links.

    If termination is not ``delayed``, it is BF, which stops once a goal is generated.
    """

    def __init__(
        self,
        reader: Reader,
        pacer: Pacer,
        observer: Recorder | None,
        f: Ranking,
        repeats: int,
        delayed: bool,
    ) -> None:
        PathTable.__init__(self, reader, pacer, observer, f, repeats)
        self.delayed = delayed
        self.open = Heap()
        self.leaving = 0.0  # the current node's g and its own cost
        self.leaves_as_float = False
        self.goal_generated = False
        self.least_weight = INF
        self.prepare_tables()
        if type(f) is not Ranking:
            self.widen()

    def run(self) -> int:
        """Search from the nodes on OPEN. Return the goal that is selected, or else NO_NODE."""
        while True:
            node = self.select()
            if node == NO_NODE or self.flags[node] & GOAL:
                return node
            self.expand(node)

    def select(self) -> int:
        """Return the node of OPEN with the least f, or NO_NODE if OPEN is empty."""
        while True:
            node = self.current = self.pop()
            if node == NO_NODE:
                return NO_NODE
            is_goal = self.flags[node] & GOAL != 0
            if not is_goal:
                if self.goal_generated and not self.delayed:
                    continue
                if self.flags[node] & TIP:
                    self.drop(node, "unexpanded")
                    continue
                self.pacer.allow_expansion()
            if self.observer is not None:
                self.observer.select(self.arrival(node), is_goal)
            return node

    def expand(self, node: int) -> None:
        """Generate a node's successors, each of which is passed to :meth:`relax`, and close it."""
        self.pacer.expanded += 1
        self.stand_at(node)
        if not self.generate_successors(node):
            self.note_dead_end(self.state(node))
        self.flags[node] = (self.flags[node] & ~OPEN) | CLOSED | EXPANDED
        if self.observer is not None:
            self.observer.finish()

    def relax(self, child: int, weight: float, is_float: bool, given: Any) -> bool:
        """Direct a child's pointer to the current node, unless its old path is as good.

        It then goes on OPEN, even from CLOSED. ``given`` is the true weight, for a ranking.
        """
        has_path = self.flags[child] & (OPEN | CLOSED) != 0
        if not has_path and self.h[child] == INF:
            return False
        parent, g = self.current, self.leaving + weight
        depth = self.depth[parent] + 1 if parent != NO_NODE else 0
        is_float = is_float or self.leaves_as_float
        if self.ranking is not None:
            if not self.ranking.offer(parent, child, given, has_path):
                return False
        elif (has_path and not self.is_better(child, g, depth, is_float)) or (
            self.is_capped and self.too_costly(self.total(g, is_float, child))
        ):
            return False
        self.g[child], self.parent[child], self.depth[child] = g, parent, depth
        self.put_on_open(child, is_float)
        return True

    def is_better(self, child: int, g: float, depth: int, is_float: bool) -> bool:
        old = self.g[child]
        if g >= old:
            return False
        if is_float or self.flags[child] & FLOAT_G:
            if only_rounds(g, old, depth + self.depth[child]):
                return False
        return self.may_redirect(child) or self.give_up(self.total(g, is_float, child), None)

    def put_on_open(self, node: int, is_float: bool) -> None:
        flags = self.flags[node]
        self.flags[node] = (flags & ~(CLOSED | FLOAT_G)) | OPEN | (FLOAT_G if is_float else 0)
        self.pacer.generated += 1
        if flags & CLOSED:
            self.pacer.reopened += 1
        if flags & GOAL:
            self.goal_generated = True
        if self.ranking is not None:
            self.ranking.push(node)
            return
        key = self.key(node)
        if is_float and self.float_h:
            # Shedding the last eight bits lets sums that differ by rounding alone tie.
            spread = key * 257.0
            key = spread - (spread - key)
        self.open.push(key, self.tie(node), node)
        self.ticket[node] = self.open.serial
        if self.g[node] + self.cost[node] >= DOUBLE_LIMIT:
            self.widen()

    def pop(self) -> int:
        if self.ranking is not None:
            return self.ranking.select()
        heap = self.open
        while heap.size:
            node = heap.pop()
            if self.ticket[node] == heap.popped:  # else a better path has replaced this entry
                return node
        return NO_NODE

    def stand_at(self, node: int) -> None:
        self.current = node
        self.leaving = self.g[node] + self.cost[node]
        self.leaves_as_float = self.flags[node] & (FLOAT_G | FLOAT) != 0

    def run_towards(self, other: "BestFirst") -> int:
        """Take turns with a backward search until they meet. Return as :meth:`run`."""
        side, waiting = self, other
        while True:
            node = side.select()
            if node == NO_NODE or side.flags[node] & GOAL:
                return node
            side.expand(node)
            twin = waiting.find(side.state(node))
            if twin != NO_NODE and waiting.flags[twin] & CLOSED:
                return NO_NODE
            side, waiting = waiting, side

    def shared_with(self, other: "BestFirst") -> list[tuple[int, int]]:
        """Return the ids, here and there, of the nodes to which both searches have a path."""
        shared = []
        for node in range(self.size):
            twin = other.find(self.state(node)) if self.flags[node] & (OPEN | CLOSED) else NO_NODE
            if twin != NO_NODE and other.flags[twin] & (OPEN | CLOSED):
                shared.append((node, twin))
        return shared

    def tie(self, node: int) -> float:
        if self.f.by_depth and not self.flags[node] & GOAL:
            return INF  # goals come first in their level
        return self.h[node]

    def may_redirect(self, child: int) -> bool:
        """Say whether a cheaper path may replace the one that a node has."""
        if self.flags[child] & CLOSED:
            return self.repeats != KEEP_CLOSED
        return not self.f.by_depth or self.parent[child] == self.current

    def drop(self, node: int, reason: str) -> None:
        """Cut a node from OPEN."""
        self.give_up(self.estimate(node), reason)
        self.flags[node] &= ~OPEN
        if self.observer is not None:
            self.observer.drop(self.place(node), reason)

    def meet_read(self) -> int:
        """As :meth:`meet`, for the state that was read last, whose numbers are of any type."""
        flags, cost, h = self.met_flags, self.met_cost, self.met_h
        cost_double = buffers.plain(cost)
        h_double = buffers.plain(h)
        if self.ranking is None:
            if cost_double == INF or h_double == INF:
                return self.meet(flags, INF, INF)
            if cost_double < DOUBLE_LIMIT and -DOUBLE_LIMIT < h_double < DOUBLE_LIMIT:
                flags |= FLOAT if type(cost) is float else 0
                self.float_h = self.float_h or (type(h) is float and h is not cost)
                return self.meet(flags, cost_double, h_double)
            self.widen()
        self.f.meet(cost, h, INF)
        return self.meet(flags, INF if cost_double == INF or h_double == INF else 0, 0)

    def widen(self) -> None:
        """Hand the values and OPEN over to the ranking."""
        ranking = self.f
        ranking.take_over(self)
        waiting = []
        for node in range(self.size):
            ranking.meet(self.own_cost(node), self.h_of(node), self.g_of(node))
            if self.flags[node] & OPEN and node != self.current:
                waiting.append((self.ticket[node], node))
        self.ranking = ranking
        for _, node in sorted(waiting):
            ranking.push(node)

    def prepare_tables(self) -> None:
        """Set up whatever numbers the nodes."""
        raise NotImplementedError

    def add_start(self, state: Node) -> None:
        """Put a node on OPEN, with g = 0."""
        raise NotImplementedError

    def generate_successors(self, node: int) -> int:
        """Offer each child the path through a node, and return the number of links."""
        raise NotImplementedError

    def graft(self, state: Node, child: Node, weight: Number, extra: Extra) -> None:
        """Follow just one link out of a node that has a path."""
        raise NotImplementedError

    def release(self) -> None:
        """End the run."""
        self.pacer.report()
