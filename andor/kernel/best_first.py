"""The best-first loop: select from OPEN, expand, redirect the pointers.

While every number fits a double and f is a weighted sum of g, h and depth, the loop ranks paths
itself. Otherwise a :class:`Ranking` keeps the true values and OPEN, from the start or from the
moment that such a number turns up.
"""

from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import CLOSED, DOUBLE_LIMIT, EXPANDED, GOAL, HOPELESS, LEAF, OPEN, TIP
from andor.kernel.heap import Heap
from andor.kernel.ids import Ids
from andor.kernel.pacer import Pacer
from andor.kernel.ranking import Ranking, Strategy
from andor.kernel.route import Route
from andor.kernel.spaces import Sink, Space
from andor.model.limits import Stop
from andor.model.numbers import EPSILON, INF, exceeds
from andor.model.trees import Arrival, Occurrence


class BestFirst(Sink):
    """One run. Nodes are numbered in the order in which they are met."""

    def __init__(self, space: Space, strategy: Strategy, pacer: Pacer) -> None:
        self.space = space
        self.strategy = strategy
        self.pacer = pacer
        self.observer: Any = None
        self.max_cost = space.view.budget.max_cost
        self.ranking: Any = None
        self.open = Heap()
        self.store: dict[str, Any] = {}
        self.size = self.capacity = 0
        self.current = -1  # the node selected last
        self.leaving = 0.0  # its g and its own cost
        self.reopened = 0
        self.goal_generated = False
        self.float_g = self.float_h = False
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

    def select(self) -> int:
        if self.ranking is not None:
            return self.ranking.select()  # type: ignore[no-any-return]
        heap = self.open
        while heap.size:
            node = heap.pop()
            if self.ticket[node] == heap.popped:  # else a better path has replaced this entry
                return node
        return -1

    def relax(self, child: int, weight: float, given: Any) -> bool:
        """Offer ``child`` the path through the current node, and say whether it took it.

        ``given`` is the true weight. It is needed only once there is a ranking.
        """
        flags = self.flags[child]
        if flags & HOPELESS:
            return False
        parent = self.current
        depth = self.depth[parent] + 1 if parent >= 0 else 0
        g = self.leaving + weight
        if self.ranking is not None:
            if not self.ranking.offer(parent, child, given):
                return False
        else:
            if flags & (OPEN | CLOSED):
                old = self.g[child]
                if g >= old:
                    return False
                # Each addition along either path may have been rounded.
                if self.float_g and old - g <= (depth + self.depth[child]) * EPSILON * old:
                    return False
                if not self.may_redirect(child):
                    return self.give_up(self.total(g, child), None)
            if self.max_cost is not None and self.too_costly(self.total(g, child)):
                return False
            self.g[child] = g
        self.parent[child] = parent
        self.depth[child] = depth
        if flags & CLOSED:
            self.reopened += 1
        if flags & GOAL:
            self.goal_generated = True
        self.flags[child] = (flags & ~CLOSED) | OPEN
        self.pacer.generated += 1
        if self.ranking is not None:
            self.ranking.push(child)
            return True
        key = self.key(child)
        if self.float_h:
            # Shedding the last eight bits lets sums that differ by rounding alone tie.
            spread = key * 257.0
            key = spread - (spread - key)
        self.open.push(key, self.tie(child), child)
        self.ticket[child] = self.open.serial
        if g + self.cost[child] >= DOUBLE_LIMIT:
            self.widen()
        return True

    def key(self, node: int) -> float:
        strategy = self.strategy
        return (  # type: ignore[no-any-return]
            strategy.by_g * self.g[node]
            + strategy.by_h * self.h[node]
            + strategy.by_depth * self.depth[node]
        )

    def tie(self, node: int) -> float:
        if self.strategy.by_depth and not self.flags[node] & GOAL:
            return INF  # goals come first in their level
        return self.h[node]  # type: ignore[no-any-return]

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

    def meet(self, flags: int, cost: float, h: float) -> int:
        """Give the next id to a node with these facts."""
        node = self.size
        if node == self.capacity:
            self.grow(node + node // 2 + 16)
        self.size += 1
        self.flags[node] = flags | (HOPELESS if cost == INF or h == INF else 0)
        self.cost[node] = cost
        self.h[node] = h
        self.g[node] = INF
        self.parent[node] = self.depth[node] = -1
        return node

    def meet_given(self, flags: int, cost: Any, h: Any) -> int:
        """As :meth:`meet`, from checked numbers of any type."""
        cost_double = buffers.plain(cost)
        h_double = buffers.plain(h)
        if self.ranking is None:
            if cost_double == INF or h_double == INF:
                return self.meet(flags, INF, INF)
            if cost_double < DOUBLE_LIMIT and -DOUBLE_LIMIT < h_double < DOUBLE_LIMIT:
                self.float_g = self.float_g or type(cost) is float
                self.float_h = self.float_h or (type(h) is float and not flags & GOAL)
                return self.meet(flags, cost_double, h_double)
            self.widen()
        self.ranking.meet(cost, h)
        return self.meet(flags, INF if cost_double == INF or h_double == INF else 0, 0)

    def grow(self, capacity: int) -> int:
        store = self.store
        self.g = buffers.doubles(store, "g", capacity)
        self.h = buffers.doubles(store, "h", capacity)
        self.cost = buffers.doubles(store, "cost", capacity)
        self.ticket = buffers.doubles(store, "ticket", capacity)
        self.parent = buffers.ints(store, "parent", capacity)
        self.depth = buffers.ints(store, "depth", capacity)
        self.flags = buffers.octets(store, "flags", capacity)
        self.capacity = capacity
        return 0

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

    # How nodes and links reach the loop. ArraySearch has its own versions.

    def prepare_tables(self) -> int:
        self.ids = Ids()
        self.weights: list[Any] = []
        self.extras: list[Any] = []
        return 0

    def add_start(self, state: Any) -> None:
        """Put a node on OPEN, with g = 0."""
        self.link(state, 0, None)
        self.least_weight = INF

    def expand(self, node: int) -> int:
        return self.space.expand(self.ids.nodes[node], self)

    def link(self, child: Any, weight: Any, extra: Any) -> int:
        self.pacer.tick()
        number = buffers.plain(weight)
        if not 0 <= number < DOUBLE_LIMIT:
            weight = self.space.checked_weight(self.state(self.current), child, weight)
            number = buffers.plain(weight)
            if number == INF:
                return 0
            if not number < DOUBLE_LIMIT:
                number = 0
                if self.ranking is None:
                    self.widen()
        if type(weight) is float:
            self.float_g = True
        if number < self.least_weight:
            self.least_weight = number
        if self.strategy.ancestors < 0:
            node = self.ids.add(child)
        elif self.is_ancestor(child, self.strategy.ancestors):
            return 0
        else:
            node = self.ids.append(child)
        if node == self.size:
            space = self.space
            space.read(child)
            self.meet_given(space.flags, space.cost, space.h)
            self.weights.append(None)
            self.extras.append(None)
        if self.relax(node, number, weight):
            self.weights[node] = weight
            self.extras[node] = extra
            if self.observer is not None:
                self.observer.arrive(self.arrival(node))
        return 0

    def graft(self, state: Any, child: Any, link: dict[str, Any]) -> None:
        """Follow just one link out of a node that has a path."""
        self.stand_at(self.find(state))
        self.link(child, link["weight"], self.space.extra_of(link))

    def state(self, node: int) -> Any:
        """Return the problem's node for an id."""
        return self.ids.nodes[node]

    def find(self, state: Any) -> int:
        """Return the id of a node that was met, or -1."""
        node = self.ids.find(state)
        return node if node < self.size else -1

    def pointer_weight(self, node: int) -> Any:
        """Return the weight of the link by which a node is reached."""
        return self.weights[node]

    def pointer_extra(self, node: int) -> Any:
        """Return the rest of that link, for :meth:`link_reader` to read at any later time."""
        return self.space.keep(self.extras[node])

    def link_reader(self) -> Any:
        return self.space.link_snapshot

    def node_snapshot(self, node: int) -> Any:
        """Return a copy of a node's attributes, or None."""
        return self.space.node_snapshot(self.state(node))

    def release(self) -> None:
        """End the run."""
        self.pacer.finish()

    # What rankings, observers and results read.

    def pointer_link(self, node: int) -> Any:
        """Return the attributes of the link by which a node is reached."""
        link = self.link_reader()(self.pointer_extra(node))
        link["weight"] = self.pointer_weight(node)
        return link

    def route_step(self, node: int) -> tuple[Any, ...]:
        """Copy out a node and the link by which it is reached, as a route has them."""
        is_start = self.parent[node] < 0
        return (
            self.state(node),
            self.node_snapshot(node),
            self.own_cost(node),
            self.h_of(node),
            0 if is_start else self.pointer_weight(node),
            None if is_start else self.pointer_extra(node),
        )

    def is_ancestor(self, state: Any, generations: int) -> bool:
        """Say whether ``state`` is the current node or one of the nearest above it."""
        node = self.current
        while node >= 0 and generations > 0:
            if buffers.same(self.state(node), state):
                return True
            node = self.parent[node]
            generations -= 1
        return False

    def typed(self, value: float, is_float: bool) -> Any:
        if is_float or value == INF:
            return value
        return int(value)

    def total(self, g: float, node: int) -> Any:
        return self.typed(g + self.h[node], self.float_g or self.float_h)

    def g_of(self, node: int) -> Any:
        if self.ranking is not None:
            return self.ranking.g[node]
        return self.typed(self.g[node], self.float_g)

    def h_of(self, node: int) -> Any:
        if self.ranking is not None:
            return self.ranking.h[node]
        h = self.h[node]
        return self.typed(h, (self.float_h or self.float_g) and (self.float_h or h % 1 != 0))

    def f_of(self, node: int) -> Any:
        if self.ranking is not None:
            return self.ranking.f[node]
        key = self.key(node)
        return self.typed(key, self.float_g or self.float_h or key % 1 != 0)

    def own_cost(self, node: int) -> Any:
        if self.ranking is not None:
            return self.ranking.cost[node]
        return self.typed(self.cost[node], self.float_g and self.cost[node] != 0)

    def estimate(self, node: int) -> Any:
        """Return g + h."""
        if self.ranking is not None:
            return self.ranking.estimate(node)
        return self.total(self.g[node], node)

    def flags_of(self, node: int) -> int:
        return self.flags[node]  # type: ignore[no-any-return]

    def parent_of(self, node: int) -> int:
        return self.parent[node]  # type: ignore[no-any-return]

    def depth_of(self, node: int) -> int:
        """Return the number of links on a node's path, or -1 if it never had one."""
        return self.depth[node]  # type: ignore[no-any-return]

    def having(self, flags: int) -> list[int]:
        """Return the nodes that have any of these flags."""
        return [node for node in range(self.size) if self.flags[node] & flags]

    def most_promising(self) -> int:
        """Return the OPEN node with the least g + h, or -1."""
        best = -1
        for node in range(self.size):
            if not self.flags[node] & OPEN:
                continue
            if best < 0:
                best = node
            elif self.ranking is not None:
                best = node if self.estimate(node) < self.estimate(best) else best
            elif self.g[node] + self.h[node] < self.g[best] + self.h[best]:
                best = node
        return best

    def place(self, node: int) -> Any:
        """Return the node of the traversal tree for an id."""
        if self.strategy.ancestors >= 0:
            return Occurrence(self.state(node), node)
        return Occurrence(self.state(node), -1) if self.space.backward else self.state(node)

    def arrival(self, node: int) -> Any:
        """Describe the path that a node has."""
        parent = self.parent[node]
        link = self.pointer_link(node) if parent >= 0 else {}
        return Arrival(
            self.place(node),
            self.place(parent) if parent >= 0 else None,
            link.get("weight", 0),
            link.get("label"),
            self.g_of(node),
            self.h_of(node),
            self.f_of(node),
        )

    def route(self, node: int) -> Route:
        """Copy out the path that leads to a node."""
        if self.strategy.ranks_paths:
            return self.ranking.route(node)  # type: ignore[no-any-return]
        route = Route(self.link_reader())
        while node >= 0:
            route.steps.append(self.route_step(node))
            node = self.parent[node]
        return route
