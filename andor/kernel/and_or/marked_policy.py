"""The steps of LAO*: walk the marked policy, expand its tips, and revise its estimates.

They work in doubles and only guide. What the search reports comes from solving the explored graph.
"""

from andor.kernel import buffers
from andor.kernel.and_or.process import Process
from andor.kernel.and_or.top_down import TopDown
from andor.kernel.buffers import Store
from andor.kernel.flags import AND, GOAL, NO_LINK, NO_NODE, TERMINAL, TIP
from andor.kernel.heap import Heap
from andor.support.numbers import INF, to_float


class MarkedPolicy:
    """A ``guess`` at the value of each node of an explored graph, and its ``marked`` link."""

    def __init__(self, graph: TopDown, banned: set[int]) -> None:
        self.graph, self.index, self.pacer, self.banned = graph, graph.index, graph.pacer, banned
        self.store: Store = {}
        self.size = self.capacity = self.stamp = self.inner_size = 0
        self.heap = Heap()
        self.changes: list[tuple[int, int]] | None = None
        self.make_room()
        self.take_in(graph.start)

    def watch(self) -> list[tuple[int, int]]:
        """Return a list to which each (node, link) is added from now on, as it is marked."""
        self.changes = []
        return self.changes

    def make_room(self) -> None:
        old, size, store = self.capacity, self.graph.capacity, self.store
        if size > old:
            self.capacity = size
            self.guess = buffers.doubles(store, "guess", size)
            self.marked = buffers.ints(store, "marked", size)
            self.inner = buffers.ints(store, "inner", size)  # of the latest walk, children first
            self.path = buffers.ints(store, "path", size)
            self.cursor = buffers.ints(store, "cursor", size)
            self.excess = buffers.doubles(store, "excess", size)
            self.above = buffers.ints(store, "above", size)  # on the way to a tip to expand
            self.seen = buffers.ints(store, "seen", size)  # a stamp; 0 until it is taken in
            for node in range(old, size):
                self.seen[node] = 0

    def take_in(self, node: int) -> None:
        if self.seen[node] == 0:
            self.size += 1
            self.seen[node], self.marked[node] = -1, NO_LINK
            state = self.graph.state[node]
            self.guess[node] = self.index.cost[node] if state & GOAL else INF
            if state & TIP:
                self.guess[node] = to_float(self.graph.estimates.get(node, 0))

    def guess_of(self, node: int) -> float:
        return self.guess[node]

    def is_open(self, node: int) -> bool:
        """Say whether a node is a tip that can be expanded."""
        return self.graph.state[node] & TIP != 0 and not self.index.flags[node] & TIP

    def walk(self) -> list[int]:
        """Note the marked policy's inner nodes, and return its tips."""
        index = self.index
        self.stamp += 2
        self.inner_size = depth = 0
        tips, child = [], self.graph.start
        while True:
            state = self.graph.state[child]
            if self.seen[child] != self.stamp and self.guess[child] < INF:
                self.seen[child] = self.stamp
                self.pacer.tick()
                if self.is_open(child):
                    tips.append(child)
                elif not state & TERMINAL:
                    self.cursor[child] = index.first[child] if state & AND else self.marked[child]
                    self.path[depth] = child
                    depth += 1
            while depth and self.is_walked(self.path[depth - 1]):
                depth -= 1
                self.inner[self.inner_size] = self.path[depth]
                self.inner_size += 1
            if not depth:
                return tips
            child = index.child[self.cursor[self.path[depth - 1]]]
            self.cursor[self.path[depth - 1]] += 1

    def is_walked(self, node: int) -> bool:
        if self.graph.state[node] & AND:
            return self.cursor[node] == self.index.last[node]
        return self.cursor[node] != self.marked[node] or self.marked[node] == NO_LINK

    def revise(self) -> bool:
        """Revise the nodes of the latest walk, and say whether anything changed."""
        changed = False
        for at in range(self.inner_size):
            self.pacer.tick()
            changed |= self.back_up(self.inner[at])
        return changed

    def price(self, link: int) -> float:
        if self.banned and link in self.banned:
            return INF
        return self.index.weight[link] + self.guess[self.index.child[link]]

    def back_up(self, node: int) -> bool:
        """Give a node the value of its chances or of its best link, and say if that is news."""
        index = self.index
        first, last, marked = index.first[node], index.last[node], self.marked[node]
        value, best = INF, marked
        if self.graph.state[node] & AND and first < last:
            value = 0.0
            for link in range(first, last):
                price = self.price(link)
                value += index.factor[link] * price if price < INF else INF
        else:
            for link in range(first, last):
                price = self.price(link)
                if price < value or (price == value and link == marked):
                    value, best = price, link
            self.mark(node, best)
        value += index.cost[node]
        changed = best != marked or abs(value - self.guess[node]) > 1e-6 * abs(value)
        self.guess[node] = value
        return changed

    def mark(self, node: int, link: int) -> None:
        if self.changes is not None and link != self.marked[node]:
            self.changes.append((node, link))
        self.marked[node] = link

    def expand(self, roots: list[int], most: int, reach: float) -> None:
        """Expand up to ``most`` tips, from ``roots`` down, by how little they add to the estimate.

        Those that add more than ``reach`` are left, though it grows as estimates rise. Unless it
        is infinite, only new ground is crossed.
        """
        self.stamp += 2  # of the nodes in the heap, and with one more, of those that left it
        self.heap.clear()
        spare, fresh, newest = most, [], set()
        for node in roots:
            self.queue(node, NO_NODE, 0)
            spare -= self.is_open(node)
        while self.heap.size and most > 0:
            self.pacer.tick()
            node = self.heap.pop()
            excess = self.excess[node]
            if self.seen[node] != self.stamp:
                continue
            if excess > reach:
                break
            self.seen[node] += 1
            if self.is_open(node):
                most -= 1
                estimate = self.guess[node]
                opened = self.open(node)
                fresh += opened
                newest.update(opened)
                excess += max(self.guess[node] - estimate, 0)
                reach = max(reach, excess)
            if spare > 0 and (reach == INF or node in newest):
                self.queue_children(node, excess)
        for node in reversed(fresh):
            self.back_up(node)

    def open(self, tip: int) -> list[int]:
        """Expand a tip and its rules, value them, and return them."""
        index = self.index
        opened = self.graph.expand(tip)
        self.make_room()
        for node in opened:
            for link in range(index.first[node], index.last[node]):
                self.take_in(index.child[link])
        for node in reversed(opened):
            self.back_up(node)
        return opened

    def queue(self, node: int, parent: int, excess: float) -> None:
        if self.seen[node] < self.stamp or (
            self.seen[node] == self.stamp and excess < self.excess[node]
        ):
            self.seen[node], self.above[node], self.excess[node] = self.stamp, parent, excess
            self.heap.push(excess, 0, node)

    def queue_children(self, node: int, excess: float) -> None:
        index, state = self.index, self.graph.state[node]
        if not state & TERMINAL:
            for link in range(index.first[node], index.last[node]):
                price = self.price(link)
                regret = 0 if state & AND else price + index.cost[node] - self.guess[node]
                if price < INF:
                    self.queue(index.child[link], node, excess + (regret if regret > 0 else 0))

    def route(self, tip: int) -> dict[int, int]:
        """Return the child of each node on the way by which :meth:`expand` came to a tip."""
        route = {}
        while self.above[tip] != NO_NODE:
            route[self.above[tip]] = tip
            tip = self.above[tip]
        return route

    def follow(self, process: Process) -> None:
        """Go on from the values and the policy of the solved graph."""
        for node in range(self.capacity):
            if self.seen[node] and process.has(node):
                self.guess[node] = process.value_of(node)
                if process.link_of(node) != NO_LINK:
                    self.mark(node, process.link_of(node))
