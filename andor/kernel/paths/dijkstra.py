"""Dijkstra's algorithm over a whole state space, with no paths and no ranking to keep.

It takes only the usual: OR nodes, and numbers from 0 that doubles hold exactly. Anything else
raises :class:`Unusual`, and is for the general loops to answer or refuse.
"""

from array import array
from math import nan

from andor.kernel import buffers
from andor.kernel.buffers import Store
from andor.kernel.column import Column
from andor.kernel.flags import AND, DOUBLE_LIMIT, GOAL, TIP
from andor.kernel.graph.ids import Ids
from andor.kernel.graph.index import Index
from andor.kernel.graph.reader import Extra, Reader, Sink
from andor.kernel.heap import Heap
from andor.kernel.pacer import Pacer
from andor.model.attributes import Node
from andor.support.numbers import INF, Number

_SWEEPS = 16  # together these take less time than reading the links did


class Unusual(Exception):
    """The problem needs a general loop."""


class Dijkstra(Sink):
    """The least cost from the start to each node or, ``backward``, from each node to a goal.

    Node ``n`` has the links ``first[n]`` up to ``last[n]``, as in an index. A link that is read
    here includes the cost of its parent, and while all weigh the same, ``stride`` is 0 and they
    share one cell of ``weight``.
    """

    def __init__(self, pacer: Pacer, backward: bool) -> None:
        self.pacer = pacer
        self.backward = backward
        self.store: Store = {}
        self.ids = Ids()
        self.sources: dict[int, float] = {}
        self.barred: list[int] = []
        self.floats = self.has_costs = False
        self.link_count = self.link_room = self.node_room = self.stride = 0
        self.child = buffers.ints(self.store, "child", 1)
        self.weight = buffers.doubles(self.store, "weight", 1)
        self.keeps_links = True  # of the node that is being read
        self.own_cost = 0.0

    def borrow(self, index: Index, start: int, barred: list[int]) -> None:
        """Search forward on an index's own columns."""
        if index.has_and or index.has_tips or index.negative or index.exact:
            raise Unusual
        self.ids, self.floats, self.has_costs = index.ids, index.floats, index.has_costs
        self.first, self.last, self.cost = index.first, index.last, index.cost
        self.child, self.weight, self.stride = index.child, index.weight, 1
        self.sources, self.barred = {start: 0}, barred

    def read(self, reader: Reader, most: int) -> bool:
        """List what the start reaches, or say False past ``most`` nodes.

        Goals end the listing, unless the start is one.
        """
        self.ids.add(reader.view.start)
        self.sources = {} if self.backward else {0: 0}
        past_goals = False
        for node, name in enumerate(self.ids.nodes):
            if node == most:
                return False
            self.pacer.tick()
            self.make_room(node)
            reader.read(name)
            flags, self.own_cost = reader.flags, self.number(reader.cost)
            if flags & (AND | TIP):
                raise Unusual
            self.keeps_links = not flags & GOAL
            if flags & GOAL:
                self.sources[node] = self.own_cost
                past_goals = past_goals or node == 0
            self.first[node] = self.link_count
            if self.own_cost == INF:
                self.barred.append(node)
            elif past_goals or self.keeps_links:
                reader.expand(name, flags, reader.attributes, self)
            self.last[node] = self.link_count
        self.ids.freeze()
        return True

    def make_room(self, node: int) -> None:
        if node == self.node_room:
            self.node_room = node + node // 16 + 64
            self.first = buffers.ints(self.store, "first", self.node_room)
            self.last = buffers.ints(self.store, "last", self.node_room)

    def number(self, value: Number) -> float:
        number = buffers.plain(value)
        if not (0 <= number < DOUBLE_LIMIT or number == INF):
            raise Unusual
        if type(value) is float and number < INF:
            self.floats = True
        return number

    def link(self, child: Node, weight: Number, extra: Extra) -> None:
        self.pacer.tick()
        number, link = self.own_cost + self.number(weight), self.link_count
        if number == INF and not self.backward:
            return
        node = self.ids.add(child)
        if not self.keeps_links:
            return
        if link and not self.stride and number != self.weight[0]:
            self.store["weight"] = array("d", [self.weight[0]]) * link
            self.stride, self.link_room = 1, link
        if link == self.link_room:
            room = self.link_room = link + link // 16 + 64
            self.child = buffers.ints(self.store, "child", room)
            self.weight = buffers.doubles(self.store, "weight", room if self.stride else 1)
        self.child[link], self.weight[link * self.stride] = node, number
        self.link_count += 1

    def run(self) -> Column:
        """Return g for each node that is reached, nearest first; backward, every node's cost."""
        size, store = self.ids.size, self.store
        self.g = g = buffers.doubles(store, "g", size)
        self.begin()
        if self.backward:
            if not self.sweep():
                self.begin()
                self.reverse()
                self.settle()
            return Column(self.ids, range(size), store["g"], self.floats)
        self.settle()
        for node in range(size):
            if g[node] == INF or (self.has_costs and self.cost[node] == INF):
                g[node] = nan
        for node in self.barred:
            g[node] = nan
        return Column(self.ids, store["order"], store["g"], self.floats)

    def begin(self) -> None:
        for node in range(self.ids.size):
            self.g[node] = INF
        for node, g in self.sources.items():
            self.g[node] = g

    def settle(self) -> None:
        """Close the nodes in the order of their g, and list them so."""
        size, heap, stride = self.ids.size, Heap(), self.stride
        g, first, last, child, weight = self.g, self.first, self.last, self.child, self.weight
        order = buffers.ints(self.store, "order", size)
        closed = buffers.octets(self.store, "closed", size)
        for node in range(size):
            closed[node] = self.has_costs and self.cost[node] == INF
        for node in self.barred:
            closed[node] = True
        for node in self.sources:
            heap.push(g[node], 0, node)
        reached = 0
        while heap.size:
            node = heap.pop()
            if closed[node]:
                continue
            self.pacer.tick()
            closed[node], order[reached] = True, node
            reached += 1
            leaving = g[node] + self.cost[node] if self.has_costs else g[node]
            if leaving >= DOUBLE_LIMIT:
                raise Unusual
            for link in range(first[node], last[node]):
                other, through = child[link], leaving + weight[link * stride]
                if through < g[other]:
                    g[other] = through
                    heap.push(through, 0, other)
        buffers.ints(self.store, "order", reached)

    def sweep(self) -> bool:
        """Give each node its best child's cost, to and fro, and say whether that came to rest.

        In a puzzle it soon does, which spares the room for the links turned round.
        """
        size, g = self.ids.size, self.g
        for turn in range(_SWEEPS):
            fell = False
            for at in range(size):
                self.pacer.tick()
                node = size - 1 - at if turn % 2 else at
                best = g[node]
                for link in range(self.first[node], self.last[node]):
                    best = min(best, self.weight[link * self.stride] + g[self.child[link]])
                if DOUBLE_LIMIT <= best < INF:
                    return False
                fell = fell or best < g[node]
                g[node] = best
            if not fell:
                return True
        return False

    def reverse(self) -> None:
        """Turn every link round."""
        size, store, stride = self.ids.size, self.store, self.stride
        first = buffers.ints(store, "first inward", size)
        last = buffers.ints(store, "last inward", size)
        parent = buffers.ints(store, "parent", self.link_count)
        weight = buffers.doubles(store, "weight inward", self.link_count if stride else 1)
        for node in range(size):
            last[node] = 0
        for link in range(self.link_count):
            last[self.child[link]] += 1
        total = 0
        for node in range(size):
            first[node] = total
            total += last[node]
            last[node] = first[node]
        for node in range(size):
            for link in range(self.first[node], self.last[node]):
                slot = last[self.child[link]]
                parent[slot], weight[slot * stride] = node, self.weight[link * stride]
                last[self.child[link]] += 1
        self.first, self.last, self.child, self.weight = first, last, parent, weight
