"""The paths of a best-first search, as back-pointers, and all that is read from them."""

from collections.abc import Iterable
from typing import Any

from andor.kernel import buffers
from andor.kernel.buffers import Store
from andor.kernel.flags import CLOSED, EXPANDED, FLOAT, FLOAT_G, GOAL, NO_NODE, OPEN
from andor.kernel.graph.reader import Extra, Reader, attributes_of, detached
from andor.kernel.pacer import Pacer
from andor.kernel.paths.ranking import Ranking
from andor.kernel.paths.route import Route, RouteStep
from andor.kernel.paths.search import PathSearch
from andor.model.attributes import Attributes, Node
from andor.model.views.graph import graph_changed
from andor.results.recorder import Recorder
from andor.results.trees import Arrival, Occurrence, TraversalTree, tree_of
from andor.support.numbers import INF

# What becomes of a path to a node that has one. A number from 0 keeps it apart, as a node of a
# tree, unless it repeats one of that many nodes above it.
REOPEN = -1  # the cheaper stays, even if the node is CLOSED
KEEP_CLOSED = -2  # the same, but a CLOSED node stays so
WHOLE_PATH = 2**31 - 1


class PathTable(PathSearch):
    """One path to each node. Nodes are numbered in the order in which they are met.

    g and h are doubles, until ``f`` takes over as the ``ranking``, which has the true values.
    """

    def __init__(
        self, reader: Reader, pacer: Pacer, observer: Recorder | None, f: Ranking, repeats: int
    ) -> None:
        PathSearch.__init__(self, reader, pacer, observer)
        self.f = f
        self.repeats = repeats
        self.ranking: Ranking | None = None
        self.store: Store = {}
        self.size = self.capacity = 0
        self.current = NO_NODE  # the node selected last
        self.float_h = False

    def state(self, node: int) -> Node:
        """Return the problem's node for an id."""
        raise NotImplementedError

    def find(self, state: Node) -> int:
        """Return the id of a node that was met, or NO_NODE."""
        raise NotImplementedError

    def pointer_weight(self, node: int) -> Any:
        """Return the weight of the link by which a node is reached."""
        raise NotImplementedError

    def pointer_extra(self, node: int) -> Extra:
        """Return the rest of that link."""
        raise NotImplementedError

    def node_snapshot(self, node: int) -> Attributes | None:
        """Return a copy of a node's attributes, or None."""
        raise NotImplementedError

    def known(self, state: Node) -> int:
        """Return the id of a node that must have been met."""
        node = self.find(state)
        if node == NO_NODE:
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
        self.parent[node], self.depth[node] = NO_NODE, -1
        return node

    def grow(self, capacity: int) -> None:
        store = self.store
        self.g = buffers.doubles(store, "g", capacity)
        self.h = buffers.doubles(store, "h", capacity)
        self.cost = buffers.doubles(store, "cost", capacity)
        self.ticket = buffers.doubles(store, "ticket", capacity)
        self.parent = buffers.ints(store, "parent", capacity)
        self.depth = buffers.ints(store, "depth", capacity)
        self.flags = buffers.shorts(store, "flags", capacity)
        self.capacity = capacity

    def key(self, node: int) -> float:
        f = self.f
        return f.by_g * self.g[node] + f.by_h * self.h[node] + f.by_depth * self.depth[node]

    def has_float_g(self, node: int) -> bool:
        return self.flags[node] & FLOAT_G != 0

    def has_float_h(self, node: int) -> bool:
        if self.flags[node] & GOAL or self.reader.backward:  # there h is the node's own cost
            return self.flags[node] & FLOAT != 0
        return self.float_h

    def total(self, g: float, is_float: bool, node: int) -> Any:
        return buffers.typed(g + self.h[node], is_float or self.has_float_h(node))

    def g_of(self, node: int) -> Any:
        if self.ranking is not None:
            return self.ranking.g[node]
        return buffers.typed(self.g[node], self.has_float_g(node))

    def h_of(self, node: int) -> Any:
        if self.ranking is not None:
            return self.ranking.h[node]
        return buffers.typed(self.h[node], self.has_float_h(node))

    def f_of(self, node: int) -> Any:
        if self.ranking is not None:
            return self.ranking.f[node]
        key = self.key(node)
        return buffers.typed(key, self.has_float_g(node) or self.has_float_h(node))

    def own_cost(self, node: int) -> Any:
        if self.ranking is not None:
            return self.ranking.cost[node]
        return buffers.typed(self.cost[node], self.flags[node] & FLOAT != 0)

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

    def most_promising(self, flags: int) -> int:
        """Return the node with the least g + h among those that have a path and these flags."""
        best = NO_NODE
        for node in range(self.size):
            if not self.flags[node] & flags or self.depth[node] < 0:
                continue
            if best == NO_NODE:
                best = node
            elif self.ranking is not None:
                best = node if self.estimate(node) < self.estimate(best) else best
            elif self.g[node] + self.h[node] < self.g[best] + self.h[best]:
                best = node
        return best

    def is_ancestor(self, state: Node, generations: int) -> bool:
        """Say whether ``state`` is the current node or one of the nearest above it."""
        node = self.current
        while node != NO_NODE and generations > 0:
            if buffers.same(self.state(node), state):
                return True
            node = self.parent[node]
            generations -= 1
        return False

    def place(self, node: int) -> Node:
        """Return the node of the traversal tree for an id."""
        if self.repeats >= 0:
            return Occurrence(self.state(node), node)
        return Occurrence(self.state(node), -1) if self.reader.backward else self.state(node)

    def arrival(self, node: int) -> Arrival:
        """Describe the path that a node has."""
        parent = self.parent[node]
        is_start = parent == NO_NODE
        return Arrival(
            self.place(node),
            None if is_start else self.place(parent),
            0 if is_start else self.pointer_weight(node),
            None if is_start else attributes_of(self.pointer_extra(node)).get("label"),
            self.g_of(node),
            self.h_of(node),
            self.f_of(node),
        )

    def route_step(self, node: int) -> RouteStep:
        """Copy out a node and the link by which it is reached, as a route has them."""
        is_start = self.parent[node] == NO_NODE
        return (
            self.state(node),
            self.node_snapshot(node),
            self.own_cost(node),
            self.h_of(node),
            0 if is_start else self.pointer_weight(node),
            None if is_start else detached(self.pointer_extra(node)),
        )

    def pointer_route(self, node: int) -> Route:
        """Copy out a node's pointer-path."""
        route = Route(self.f_of(node), self.flags[node] & GOAL != 0)
        while node != NO_NODE:
            route.steps.append(self.route_step(node))
            node = self.parent[node]
        return route

    def route(self, node: int) -> Route | None:
        """Copy out the path that a node was ranked by."""
        if node == NO_NODE:
            return None
        return self.pointer_route(node) if self.ranking is None else self.ranking.route(node)

    def least_open(self) -> Any:
        best = self.most_promising(OPEN)
        return (INF if self.size else 0) if best == NO_NODE else self.estimate(best)

    def has_open(self) -> bool:
        for node in range(self.size - 1, -1, -1):
            if self.flags[node] & (OPEN | GOAL) == OPEN:
                return True
        return False

    def cheapest_route(self) -> Route | None:
        return self.route(self.most_promising(GOAL))

    def open_route(self) -> Route | None:
        waiting = self.having(OPEN)
        if self.current in waiting:
            return self.route(self.current)
        return self.route(min(waiting, key=self.f_of, default=NO_NODE))

    def expanded_states(self) -> Iterable[Node]:
        return [self.state(node) for node in self.having(EXPANDED)]

    def tree(self) -> TraversalTree | None:
        end = None if self.winner is None else self.winner.steps[0][0]
        if end is not None and self.repeats >= 0:
            selected = self.current != NO_NODE and self.flags[self.current] & GOAL
            end = self.place(self.current if selected else self.most_promising(GOAL))
        return tree_of(
            [self.arrival(node) for node in range(self.size) if self.depth[node] >= 0],
            {self.place(node) for node in self.having(OPEN)},
            {self.place(node) for node in self.having(CLOSED)},
            end,
        )
