"""The bottom-up loop: give each node the cost of the cheapest solution graph below it.

A node is settled as soon as all its children are, which is all that an acyclic graph needs. Where
cycles block that, the OR node with the cheapest offer is settled (Knuth, 1977). That is final if no
parent is cheaper than its child; otherwise later improvements are passed on until none is left.
The loop works on a region, so AO* can run it on just the ancestors of a tip.
"""

from array import array
from collections import deque
from heapq import heappop, heappush
from typing import Any

from andor.kernel import buffers
from andor.kernel.and_or.values import Values
from andor.kernel.flags import (
    AND,
    AWAITED,
    DOUBLE_LIMIT,
    MET,
    NO_LINK,
    NO_NODE,
    QUEUED,
    RULE,
    SOLVED,
    TERMINAL,
    TIP,
)
from andor.kernel.graph.index_view import IndexView
from andor.kernel.heap import Heap
from andor.kernel.pacer import Pacer
from andor.support.errors import ProblemError
from andor.support.numbers import INF, dearer, to_float
from andor.support.wording import cycle_name


class BottomUp(Values):
    """Settles the nodes of a region, whose other children keep their values."""

    def __init__(self, view: IndexView, pacer: Pacer, banned: set[int] | None = None) -> None:
        Values.__init__(self, view, pacer)
        self.index.link_parents()
        self.by_max = self.measure.in_doubles == "max"
        self.banned = banned  # links that may not be chosen
        self.met_cycle = False
        self.avoids_negative = False  # the index has a negative cost, but not in any region
        self.settled: list[int] | None = None  # each node as it is settled, once someone asks
        self.inner_settled = 0  # how many were neither leaves nor rules
        self.region_size = self.ready_size = self.offered_size = 0
        self.heap = Heap()
        self.exact_heap: list[tuple[float, Any, int]] = []
        self.improved: deque[int] = deque()
        self.conflicts: dict[int, list[int]] = {}  # better links, and the cycles they close
        self.doubtful = NO_NODE  # a node with tips that make a cycle seem to pay

    def settle(self, last: int) -> None:
        """Settle the awaited nodes: all, or where that is final, up to the ``last``."""
        self.doubtful = NO_NODE
        while not self.overflowed:
            node = self.next_ready()
            if node == NO_NODE:
                node = self.cheapest_offer()
            if node == NO_NODE:
                break
            self.mark_settled(node)
            if node == last:
                break
            self.tell_parents(node, last == NO_NODE)
        if last == NO_NODE:
            self.pass_on_improvements()
        self.clear_queues()

    def next_ready(self) -> int:
        """Return a node whose children are all settled, with its value, or NO_NODE."""
        if not self.ready_size:
            return NO_NODE
        self.ready_size -= 1
        node = self.ready[self.ready_size]
        if self.state[node] & (AND | TERMINAL) == AND:
            self.combine(node)
        return node

    def mark_settled(self, node: int) -> None:
        self.state[node] &= ~AWAITED
        if self.settled is not None:
            self.settled.append(node)
        if not (self.state[node] & TERMINAL or self.index.flags[node] & RULE):
            self.inner_settled += 1
            self.pacer.tick()

    def tell_parents(self, node: int, may_improve: bool) -> None:
        """Offer a node's value to the parents that await it, and maybe to the settled ones."""
        index = self.index
        slot = index.head[node]
        while slot != NO_LINK:
            link, parent = index.inward[slot], index.parent[slot]
            state = self.state[parent]
            if state & (AWAITED | TERMINAL) == AWAITED:
                if not state & AND and self.offer(parent, link, False):
                    self.make_offered(parent)
                self.pending[parent] -= 1
                if self.pending[parent] == 0:
                    self.make_ready(parent)
            elif may_improve and state and not state & (TERMINAL | SOLVED):
                self.improve(parent, link)
            slot = index.next[slot]

    def pass_on_improvements(self) -> None:
        """Where a parent may be cheaper than its child, let each fall reach all the ancestors."""
        for at in range(self.region_size):
            if self.state[self.region[at]] & AWAITED and not self.overflowed:
                self.state[self.region[at]] &= ~AWAITED  # only a cycle could solve it
                self.met_cycle = True
        while not self.overflowed and (self.improved or self.retry_conflicts()):
            node = self.improved.popleft()
            self.state[node] &= ~QUEUED
            if not self.state[node] & AND or self.combine(node):
                self.mark_settled(node)
                self.tell_parents(node, True)
        if self.conflicts:
            self.check_conflicts()

    def clear_queues(self) -> None:
        self.heap.clear()
        self.exact_heap.clear()
        self.improved.clear()
        self.ready_size = self.offered_size = 0

    def take_settled(self) -> list[int]:
        """Return the nodes that were settled since the last call, in order."""
        settled, self.settled = self.settled or [], []
        return settled

    def is_superior(self) -> bool:
        """Say whether no parent can be cheaper than its child."""
        shrinks = self.index.shrinks and self.measure.factor is not None
        negative = self.index.negative and not self.avoids_negative
        return self.measure.never_falls and not negative and not shrinks

    def solve(self, trust_tips: bool, whole: bool = False, banned: set[int] | None = None) -> None:
        """Value the start afresh, or the ``whole`` of what it reaches, without ``banned`` links.

        Unexpanded tips cost the least that they could, or else are dead ends.
        """
        index = self.index
        self.make_room()
        for at in range(self.region_size):
            self.state[self.region[at]] = 0
        self.clear_queues()
        self.banned, self.conflicts, self.met_cycle, self.inner_settled = banned, {}, False, 0
        self.gather()
        floor = self.view.floor()
        for at in range(self.region_size):
            node = self.region[at]
            state = self.state[node] or self.meet(node)
            self.state[node] = state | AWAITED
            if state & TIP and trust_tips:
                self.set_tip(node, index.node_cost(node) if floor == 0 else floor)
            self.pending[node] = 0 if state & TERMINAL else index.last[node] - index.first[node]
            if self.pending[node] == 0:
                self.make_ready(node)
        self.overflowed = False
        self.settle(self.start if self.is_superior() and not whole else NO_NODE)
        if self.overflowed:
            self.widen()
            self.solve(trust_tips, whole, banned)

    def gather(self) -> None:
        """Make the region all that lies below the start."""
        index, known = self.index, self.view.reach
        if known is not None:
            self.region_size = len(known)
            reach = buffers.ints({"reach": known}, "reach", self.region_size)
            for at in range(self.region_size):
                self.region[at] = reach[at]
            return
        self.region[0] = self.start
        self.region_size = 1
        self.meet(self.start)
        at = 0
        while at < self.region_size:
            node = self.region[at]
            at += 1
            if self.state[node] & TERMINAL:
                continue
            for link in range(index.first[node], index.last[node]):
                child = index.child[link]
                if not self.state[child]:
                    self.meet(child)
                    self.region[self.region_size] = child
                    self.region_size += 1

    def reach(self) -> "array[int]":
        """Return what the start reaches, for later runs to skip the walk and read in order."""
        self.gather()
        return array("i", self.having(MET))

    def make_ready(self, node: int) -> None:
        self.ready[self.ready_size] = node
        self.ready_size += 1

    def make_offered(self, node: int) -> None:
        # Most such nodes become ready before a cycle needs the heap, and so never enter it.
        if not self.state[node] & QUEUED:
            self.state[node] |= QUEUED
            self.offered[self.offered_size] = node
            self.offered_size += 1

    def cheapest_offer(self) -> int:
        """Return the awaited OR node with the least value so far, or NO_NODE."""
        for at in range(self.offered_size):
            node = self.offered[at]
            self.state[node] &= ~QUEUED
            if not self.state[node] & AWAITED:
                continue
            if self.exact is None:
                self.heap.push(self.value[node], self.rest[node], node)
            else:
                rough = 0 if self.custom else to_float(self.exact[node])
                heappush(self.exact_heap, (rough, self.exact[node], node))
        self.offered_size = 0
        while self.heap.size or self.exact_heap:
            node = self.heap.pop() if self.exact is None else heappop(self.exact_heap)[2]
            if self.state[node] & AWAITED:
                self.met_cycle = True
                return node
        return NO_NODE

    def offer(self, node: int, link: int, settled: bool) -> bool:
        """Let an OR node choose a link if that is better, and say whether its value fell."""
        child, value = self.index.child[link], self.price(node, link)
        if not value < INF or self.is_banned(link):
            return False
        if self.exact is None:
            cheaper = value < self.value[node]
            tied = value == self.value[node]
        else:
            exact = self.exact_value(node, link, link + 1)
            cheaper = self.value[node] == INF or exact < self.exact[node]
            tied = not cheaper and not self.exact[node] < exact
        if not cheaper:
            # Ties go to the lower h, then to the earlier link. Once a node is settled, a tie
            # could close a cycle of zero cost.
            if tied and not settled:
                rest = self.rest[child]
                if rest < self.rest[node] or (rest == self.rest[node] and link < self.choice[node]):
                    self.choice[node] = link
                    self.rest[node] = rest
            return False
        # Among exact values, adding a float 0.0 rounds, and can make even a loop look cheaper.
        is_switch = settled and link != self.choice[node]
        if is_switch and (self.exact is not None or not self.is_superior()):
            if (cycle := self.chain(child, node)) is not None:
                self.conflicts[link] = cycle
                return False
        self.choice[node] = link
        self.rest[node] = self.rest[child]
        if self.exact is None:
            self.set_double(node, value)
        else:
            self.set_exact(node, exact)
        return True

    def combine(self, node: int) -> bool:
        """Value an AND node from all its children, and say whether its value fell."""
        index = self.index
        first, last = index.first[node], index.last[node]
        if first == last:
            return False
        total = -INF if self.by_max else 0.0
        rest = 0.0
        for link in range(first, last):
            child = index.child[link]
            term = index.weight[link] + self.value[child]
            if not term < INF:
                return False
            rest += self.rest[child]
            if self.exact is not None:
                continue
            if self.by_max:
                total = max(total, term)
            else:
                total += index.factor[link] * term
                self.check_range(total)  # a later, negative term could hide the rounding
        self.rest[node] = rest
        if self.exact is not None:
            exact = self.exact_value(node, first, last)
            if self.value[node] < INF and not exact < self.exact[node]:
                return False
            self.set_exact(node, exact)
            return True
        total = index.cost[node] + total
        if not total < self.value[node]:
            return False
        self.set_double(node, total)
        return True

    def set_double(self, node: int, value: float) -> None:
        self.check_range(value)
        self.value[node] = value

    def check_range(self, value: float) -> None:
        if value >= DOUBLE_LIMIT or -INF < value <= -DOUBLE_LIMIT:
            self.overflowed = True

    def improve(self, node: int, link: int) -> None:
        """Pass a child's fall on to a parent that was settled."""
        # An AND node waits its turn, and is then added up once for all its children that fell.
        may_fall = self.state[node] & AND != 0 or self.offer(node, link, True)
        if may_fall and not self.state[node] & QUEUED:
            self.state[node] |= QUEUED
            self.improved.append(node)

    def retry_conflicts(self) -> bool:
        """Offer the links that closed a cycle again, and say whether one could now be chosen."""
        if not self.conflicts:
            return False
        conflicts, self.conflicts = self.conflicts, {}
        for link, cycle in conflicts.items():
            self.improve(cycle[-1], link)
        return bool(self.improved)

    def check_conflicts(self) -> None:
        """Refuse a cycle that still pays, since the best acyclic solution is then hard to find."""
        self.met_cycle = True
        if self.overflowed or self.measure.may_loop:  # a policy may loop: that is for the caller
            return
        for link, cycle in self.conflicts.items():
            node, child = cycle[-1], cycle[0]
            pays = dearer(self.value_of(node, self.index.floats), self.true_price(node, link))
            if pays and not self.may_prove_harmless(child):
                names = [self.index.ids.nodes[each] for each in cycle[-1:] + cycle[:-1]]
                raise ProblemError(
                    f"each turn round the cycle {cycle_name(names)} lowers the cost, as negative "
                    "costs or counts below 1 can; remove a link of it, pass without=[...], "
                    "or use plan, which runs a loop as often as an order needs"
                )

    def may_prove_harmless(self, node: int) -> bool:
        """Say whether the gain of a cycle rests on an estimate, and if so note where to look."""
        self.base_nodes(node)
        if self.base_has_tips:
            self.doubtful = node
        return self.base_has_tips

    def is_banned(self, link: int) -> bool:
        return self.banned is not None and link in self.banned
