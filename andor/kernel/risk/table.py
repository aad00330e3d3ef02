"""The nodes of a decision diagram, each stored once, and a cache of operations on them.

A node splits on the variable of its *level* into a *low* edge, without the variable, and a *high*
one, with it. An edge is twice a node's number, plus 1 if it negates. Node 0 is the constant, so
the edges 0 and 1 are false and true. A node's children have lower numbers and higher levels.
"""

from andor.kernel import buffers
from andor.kernel.buffers import Store
from andor.kernel.pacer import Pacer
from andor.support.limits import UNLIMITED, Budget, Stop

_MOST_NODES = 2**28  # so that every index fits 32 bits
_MOST_CACHED = 2**22
_NEVER = 2**30


class Table:
    """Four numbers for each node: its level, its low and high edges, and the next in its bucket.

    Operations need be right only where at most ``size`` variables hold; for -1, everywhere. Under a
    size, a node's ``spans`` are the fewest variables that make it true, and the most on a path.
    """

    def __init__(self, levels: int, size: int, budget: Budget) -> None:
        self.size = size
        self.is_exact = True  # nothing was left out for its size
        self.store: Store = {}
        self.pacer = Pacer(budget, False)
        self.count = 1
        self.work = 0  # steps that the cache did not save
        self.allowed = UNLIMITED  # the work at which an operation pauses, until it is called again
        self.paused = 0  # how much of the stack it has filled
        self.room = self.cached = 0
        self.nodes = buffers.ints(self.store, "nodes", 4)
        self.nodes[0] = levels
        self.nodes[1] = self.nodes[2] = 0
        self.stack = buffers.ints(self.store, "stack", 7 * (levels + 2))
        self.grow(32)
        self.spans[0], self.spans[1] = _NEVER, 0

    def allow(self, steps: int) -> None:
        """Let operations pause once they have taken so many more steps."""
        self.allowed = self.work + steps

    def node(self, level: int, low: int, high: int) -> int:
        """Return the edge to a node, which is made if it is new."""
        nodes = self.nodes
        bucket = _mixed(level, low, high) & (self.room - 1)
        at = self.buckets[bucket]
        while at:
            if nodes[4 * at + 1] == low and nodes[4 * at + 2] == high and nodes[4 * at] == level:
                return 2 * at
            at = nodes[4 * at + 3]
        at = self.count
        nodes[4 * at], nodes[4 * at + 1], nodes[4 * at + 2] = level, low, high
        nodes[4 * at + 3] = self.buckets[bucket]
        self.buckets[bucket] = at
        if self.size >= 0:
            spans = self.spans
            spans[2 * at] = min(spans[low], 1 if high & 1 else spans[high] + 1)
            spans[2 * at + 1] = max(spans[low + 1], spans[high | 1] + 1)
        self.count += 1
        if self.count == self.room:
            self.grow(2 * self.room)
        return 2 * at

    def within(self, edge: int, size: int) -> int:
        """Return a constant for an edge that so few variables cannot change."""
        if size >= 0 and edge > 1 and self.spans[edge & ~1] > size:
            self.is_exact = False
            return edge & 1
        return edge

    def grow(self, room: int) -> None:
        if room > _MOST_NODES:
            raise Stop("max_memory")
        self.room = room
        nodes = self.nodes = buffers.ints(self.store, "nodes", 4 * room)
        self.spans = buffers.ints(self.store, "spans", 2 * room if self.size >= 0 else 2)
        buckets = self.buckets = buffers.ints(self.store, "buckets", room)
        for at in range(room):
            buckets[at] = 0
        for at in range(1, self.count):
            if not at & 4095:
                self.pacer.budget.check()
            bucket = _mixed(nodes[4 * at], nodes[4 * at + 1], nodes[4 * at + 2]) & (room - 1)
            nodes[4 * at + 3] = buckets[bucket]
            buckets[bucket] = at
        if self.cached < room:
            self.grow_cache()

    def grow_cache(self) -> None:
        """Double the cache. Each answer goes to both places where it may now be sought."""
        old = self.cached
        if old < _MOST_CACHED:
            self.cached = 2 * old if old else self.room
            cache = self.cache = buffers.ints(self.store, "cache", 4 * self.cached)
            for at in range(4 * old, 4 * self.cached):
                cache[at] = cache[at - 4 * old] if old else 0

    def recall(self, a: int, b: int, c: int) -> int:
        """Return what was remembered for three operands, of which ``a`` is not 0; or -1."""
        cache = self.cache
        at = 4 * (_mixed(a, b, c) & (self.cached - 1))
        if cache[at] == a and cache[at + 1] == b and cache[at + 2] == c:
            return cache[at + 3]
        return -1

    def remember(self, a: int, b: int, c: int, answer: int) -> None:
        """Count a step, and keep its answer until another takes its place."""
        cache = self.cache
        at = 4 * (_mixed(a, b, c) & (self.cached - 1))
        cache[at], cache[at + 1], cache[at + 2], cache[at + 3] = a, b, c, answer
        self.work += 1
        if self.work >> 1 > self.cached:  # much work on few nodes
            self.grow_cache()
        if not self.work & 4095:  # a tick would take a fifth of the step
            self.pacer.budget.check()

    def pause(self, top: int, a: int, b: int, c: int) -> int:
        """Put an operation's next operands on its stack, and return -1."""
        self.stack[top], self.stack[top + 1], self.stack[top + 2] = a, b, c
        self.paused = top
        return -1

    def level(self, edge: int) -> int:
        """Return the level of an edge's node."""
        return self.nodes[4 * (edge >> 1)]


def _mixed(a: int, b: int, c: int) -> int:
    return (a * 1327217885 + b * 1013904243 + c * 1572540853) >> 20 & 0x7FFFFFFF
