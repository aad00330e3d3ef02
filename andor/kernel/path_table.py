"""The paths of a best-first search, as back-pointers, and all that is read from them."""

from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import FLOAT_COST, FLOAT_G, GOAL, OPEN
from andor.kernel.ranking import Strategy
from andor.kernel.route import Route
from andor.kernel.spaces import Sink, Space
from andor.model.views.graph import graph_changed
from andor.results.trees import Arrival, Occurrence
from andor.support.numbers import INF


class PathTable(Sink):
    """One path to each node. Nodes are numbered in the order in which they are met.

    g and h are doubles, unless there is a ``ranking``, which then has the true values.
    """

    def __init__(self, space: Space, strategy: Strategy) -> None:
        self.space = space
        self.strategy = strategy
        self.ranking: Any = None
        self.store: dict[str, Any] = {}
        self.size = self.capacity = 0
        self.current = -1  # the node selected last
        self.float_h = False

    def state(self, node: int) -> Any:
        """Return the problem's node for an id."""
        raise NotImplementedError

    def find(self, state: Any) -> int:
        """Return the id of a node that was met, or -1."""
        raise NotImplementedError

    def pointer_weight(self, node: int) -> Any:
        """Return the weight of the link by which a node is reached."""
        raise NotImplementedError

    def pointer_extra(self, node: int) -> Any:
        """Return the rest of that link, for :meth:`link_reader` to read at any later time."""
        raise NotImplementedError

    def link_reader(self) -> Any:
        """Return the function that makes a link's attributes from that rest."""
        raise NotImplementedError

    def node_snapshot(self, node: int) -> Any:
        """Return a copy of a node's attributes, or None."""
        raise NotImplementedError

    def known(self, state: Any) -> int:
        """Return the id of a node that must have been met."""
        node = self.find(state)
        if node < 0:
            raise graph_changed(state)
        return node

    def meet(self, flags: int, cost: float, h: float) -> int:
        """Give the next id to a node with these facts."""
        node = self.size
        if node == self.capacity:
            self.grow(node + node // 2 + 16)
        self.size += 1
        self.flags[node] = flags
        self.cost[node] = cost
        self.h[node] = h if cost < INF else INF  # hopeless
        self.g[node] = INF
        self.parent[node] = self.depth[node] = -1
        return node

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

    def key(self, node: int) -> float:
        strategy = self.strategy
        return (
            strategy.by_g * self.g[node]
            + strategy.by_h * self.h[node]
            + strategy.by_depth * self.depth[node]
        )

    def typed(self, value: float, is_float: bool) -> Any:
        if is_float or value == INF:
            return value
        return int(value)

    def has_float_g(self, node: int) -> bool:
        return self.flags[node] & FLOAT_G != 0

    def has_float_h(self, node: int) -> bool:
        if self.flags[node] & GOAL or self.space.backward:  # there h is the node's own cost
            return self.flags[node] & FLOAT_COST != 0
        return self.float_h

    def total(self, g: float, is_float: bool, node: int) -> Any:
        return self.typed(g + self.h[node], is_float or self.has_float_h(node))

    def g_of(self, node: int) -> Any:
        if self.ranking is not None:
            return self.ranking.g[node]
        return self.typed(self.g[node], self.has_float_g(node))

    def h_of(self, node: int) -> Any:
        if self.ranking is not None:
            return self.ranking.h[node]
        return self.typed(self.h[node], self.has_float_h(node))

    def f_of(self, node: int) -> Any:
        if self.ranking is not None:
            return self.ranking.f[node]
        key = self.key(node)
        return self.typed(key, self.has_float_g(node) or self.has_float_h(node) or key % 1 != 0)

    def own_cost(self, node: int) -> Any:
        if self.ranking is not None:
            return self.ranking.cost[node]
        return self.typed(self.cost[node], self.flags[node] & FLOAT_COST != 0)

    def estimate(self, node: int) -> Any:
        """Return g + h."""
        if self.ranking is not None:
            return self.ranking.estimate(node)
        return self.total(self.g[node], self.has_float_g(node), node)

    def flags_of(self, node: int) -> int:
        return self.flags[node]

    def parent_of(self, node: int) -> int:
        return self.parent[node]

    def depth_of(self, node: int) -> int:
        """Return the number of links on a node's path, or -1 if it never had one."""
        return self.depth[node]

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

    def is_ancestor(self, state: Any, generations: int) -> bool:
        """Say whether ``state`` is the current node or one of the nearest above it."""
        node = self.current
        while node >= 0 and generations > 0:
            if buffers.same(self.state(node), state):
                return True
            node = self.parent[node]
            generations -= 1
        return False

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

    def route(self, node: int) -> Route:
        """Copy out the path that leads to a node."""
        if self.strategy.ranks_paths:
            return self.ranking.route(node)
        route = Route(self.link_reader())
        while node >= 0:
            route.steps.append(self.route_step(node))
            node = self.parent[node]
        return route
