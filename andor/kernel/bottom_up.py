"""The bottom-up loop: give each node the cost of the cheapest solution graph below it.

A node is settled as soon as all its children are, which is all that an acyclic graph needs. Where
cycles block that, the OR node with the cheapest offer is settled (Knuth, 1977). That is final if no
parent is cheaper than its child; otherwise later improvements are passed on until none is left.
The loop works on a region, so AO* can run it on just the ancestors of a tip.

Values are doubles while those are exact, and else Python objects in ``exact``, where ``value`` only
tells whether a node has one (0) or not (inf).
"""

from array import array
from collections import deque
from heapq import heappop, heappush
from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import (
    AND,
    AWAITED,
    BARRED,
    DOUBLE_LIMIT,
    FLOAT,
    FLOAT_FACTOR,
    GOAL,
    MET,
    QUEUED,
    RULE,
    SOLVED,
    TIP,
)
from andor.kernel.heap import Heap
from andor.kernel.index import Index
from andor.kernel.pacer import Pacer
from andor.model.errors import ProblemError, cycle_name
from andor.model.measures import LOWEST, node_value
from andor.model.numbers import INF, exceeds, to_float

LEAF = GOAL | TIP | BARRED


class BottomUp:
    """The values and choices of one run on an IndexView."""

    def __init__(self, view: Any, pacer: Pacer) -> None:
        self.view = view
        self.index: Index = view.index
        self.index.link_parents()
        self.pacer = pacer
        self.measure = view.measure
        self.custom = not isinstance(self.measure, str)
        self.by_max = self.measure == "max"
        self.has_query = view.is_goal is not None or bool(view.without)
        self.exact: Any = [] if self.custom or self.index.exact else None
        self.overflowed = False
        self.met_cycle = False
        self.counts_expansions = False
        self.settles_all = False  # go on after the start is settled
        self.banned: Any = None  # links that may not be chosen
        self.revised: Any = None  # a list, to note every node that is settled
        self.store: dict[str, Any] = {}
        self.capacity = self.region_size = self.ready_size = self.offered_size = 0
        self.stamp = 0
        self.work = 0
        self.heap = Heap()
        self.exact_heap: list[Any] = []
        self.improved: Any = deque()
        self.conflicts: dict[int, list[int]] = {}  # better links, and the cycles they close
        self.doubtful = -1  # a node with tips that make a cycle seem to pay
        self.make_room()

    def make_room(self) -> int:
        """Give every node of the index, which may have grown, its columns."""
        old = self.capacity
        if self.index.size > old:
            store = self.store
            size = self.capacity = max(self.index.size, old + old // 2)
            self.value = buffers.doubles(store, "value", size)
            self.rest = buffers.doubles(store, "rest", size)  # the part of the value that is h
            self.choice = buffers.ints(store, "choice", size)
            self.pending = buffers.ints(store, "pending", size)
            self.mark = buffers.ints(store, "mark", size)
            self.region = buffers.ints(store, "region", size)
            self.ready = buffers.ints(store, "ready", size)
            self.offered = buffers.ints(store, "offered", size)
            self.state = state = buffers.octets(store, "state", size)
            for node in range(old, size):
                state[node] = 0
        if self.exact is None and self.index.exact:
            self.widen()
        if self.exact is not None:
            self.exact.extend([None] * (self.capacity - len(self.exact)))
        return 0

    def is_superior(self) -> bool:
        """Say whether no parent can be cheaper than its child."""
        index = self.index
        return not (
            self.custom or index.negative or index.by_p or (index.shrinks and not self.by_max)
        )

    def lowest(self) -> Any:
        """Return a value that no solution graph can undercut."""
        return LOWEST if self.custom else -INF if self.index.negative else 0

    def meet(self, node: int) -> int:
        """Take a node in, and return its state. Goals get their value."""
        index = self.index
        state = (index.flags[node] & (AND | GOAL | TIP)) | MET
        if index.first[node] < 0:
            state |= TIP
        if self.has_query:
            self.pacer.tick()
            view, name = self.view, index.ids.nodes[node]
            if view.is_goal is not None:
                state = state | GOAL if view.is_goal(name) else state & ~GOAL
            if name in view.without:
                state |= BARRED
        self.value[node] = INF
        self.rest[node] = 0
        self.choice[node] = -1
        self.mark[node] = 0
        if state & BARRED or index.cost[node] == INF:
            state = (state & AND) | MET | BARRED
        elif state & GOAL:
            state = (state & ~TIP) | SOLVED
            self.value[node] = index.cost[node]
            if self.exact is not None:
                self.set_exact(node, node_value(self.measure, self.attributes(node, state), []))
        self.state[node] = state
        return state  # type: ignore[no-any-return]

    def set_exact(self, node: int, value: Any) -> int:
        self.exact[node] = value
        self.value[node] = INF if type(value) is float and value == INF else 0
        return 0

    def set_tip(self, node: int, h: Any) -> int:
        """Give an open tip its estimate."""
        number = buffers.plain(h)
        if self.exact is None and not (-DOUBLE_LIMIT < number < DOUBLE_LIMIT or h in (INF, -INF)):
            self.widen()
        if self.exact is None:
            self.value[node] = self.rest[node] = h
        else:
            self.set_exact(node, h)
            self.rest[node] = 1 if self.custom else to_float(h)
        return 0

    def widen(self) -> int:
        """Go over to true values. Those of inner nodes must then be worked out afresh."""
        self.exact = [None] * self.capacity
        self.overflowed = True
        for node in range(self.capacity):
            if self.state[node] & GOAL:
                self.set_exact(node, self.index.node_attributes(node)["cost"])
            elif self.state[node]:
                value = self.value[node]
                whole = -DOUBLE_LIMIT < value < DOUBLE_LIMIT and value == int(value)
                self.set_exact(node, self.typed(value, not whole))
        return 0

    def solve(self, start: int, trust_tips: bool) -> int:
        """Value the start. Unexpanded tips cost the least that they could, or are dead ends."""
        index = self.index
        self.make_room()
        for at in range(self.region_size):
            self.state[self.region[at]] = 0
        self.ready_size = 0
        self.conflicts = {}
        self.met_cycle = False
        self.gather(start)
        for at in range(self.region_size):
            node = self.region[at]
            state = self.state[node] or self.meet(node)
            self.state[node] = state | AWAITED
            if state & TIP and trust_tips:
                lowest = self.lowest()
                self.set_tip(node, index.node_attributes(node)["cost"] if lowest == 0 else lowest)
            self.pending[node] = 0 if state & LEAF else index.last[node] - index.first[node]
            if self.pending[node] == 0:
                self.make_ready(node)
        self.pacer.generated = self.region_size
        self.overflowed = False
        self.settle(start if self.is_superior() and not self.settles_all else -1)
        if self.overflowed:
            self.pacer.expanded = 0
            self.widen()
            return self.solve(start, trust_tips)
        return 0

    def gather(self, start: int) -> int:
        """Make the region all that lies below the start."""
        index = self.index
        if index.reach is not None and not self.has_query and start == index.ids.find(index.start):
            self.region_size = len(index.reach)
            reach = buffers.ints({"reach": index.reach}, "reach", self.region_size)
            for at in range(self.region_size):
                self.region[at] = reach[at]
            return 0
        self.region[0] = start
        self.region_size = 1
        self.meet(start)
        at = 0
        while at < self.region_size:
            node = self.region[at]
            at += 1
            if self.state[node] & LEAF:
                continue
            for link in range(index.first[node], index.last[node]):
                child = index.child[link]
                if not self.state[child]:
                    self.meet(child)
                    self.region[self.region_size] = child
                    self.region_size += 1
        return 0

    def remember_reach(self, start: int) -> None:
        """Let later runs from the index's own start skip the walk, and read memory in order."""
        self.gather(start)
        self.index.reach = array("i", [n for n in range(self.index.size) if self.state[n]])

    def enrol(self, node: int) -> None:
        """Add an inner node to the region that :meth:`revise` works on."""
        if not self.state[node] & AWAITED:
            self.state[node] |= AWAITED
            self.region[self.region_size] = node
            self.region_size += 1

    def enrol_all(self) -> None:
        """Have the next revision start from nothing."""
        self.region_size = self.ready_size = self.offered_size = 0
        self.improved.clear()
        self.conflicts = {}
        for node in range(self.capacity):
            if self.state[node] and not self.state[node] & LEAF:
                self.state[node] &= ~(SOLVED | AWAITED | QUEUED)
                self.enrol(node)

    def revise(self) -> int:
        """Value the enrolled nodes afresh, with the ancestors whose best base holds them."""
        index = self.index
        if self.overflowed:
            self.overflowed = False
            self.enrol_all()
        at = 0
        while at < self.region_size:
            node = self.region[at]
            at += 1
            self.value[node] = INF
            self.choice[node] = -1
            slot = index.head[node]
            while slot >= 0:
                self.work += 1
                link, parent = index.inward[slot], index.parent[slot]
                state = self.state[parent]
                if state and not state & (LEAF | SOLVED) and self.value[parent] < INF:
                    if state & AND or self.choice[parent] == link:
                        self.enrol(parent)
                slot = index.next[slot]
        for at in range(self.region_size):
            node = self.region[at]
            pending = 0
            for link in range(index.first[node], index.last[node]):
                self.work += 1
                if self.state[index.child[link]] & AWAITED:
                    pending += 1
                elif not self.state[node] & AND and self.offer(node, link, False):
                    self.make_offered(node)
            self.pending[node] = pending
            if pending == 0:
                self.make_ready(node)
        self.settle(-1)
        self.region_size = 0
        if self.overflowed:
            self.widen()
            return self.revise()
        return 0

    def make_ready(self, node: int) -> None:
        self.ready[self.ready_size] = node
        self.ready_size += 1

    def make_offered(self, node: int) -> None:
        # Most such nodes become ready before a cycle needs the heap, and so never enter it.
        if not self.state[node] & QUEUED:
            self.state[node] |= QUEUED
            self.offered[self.offered_size] = node
            self.offered_size += 1

    def settle(self, last: int) -> int:
        """Settle awaited nodes until ``last`` is settled, or nothing is left to do."""
        index = self.index
        final = last >= 0
        self.doubtful = -1
        turns = 0
        while not self.overflowed:
            awaited = True
            if self.ready_size:
                self.ready_size -= 1
                node = self.ready[self.ready_size]
                if self.state[node] & (AND | LEAF) == AND:
                    self.combine(node)
            else:
                node = self.cheapest_offer()
                if node < 0:
                    if not self.improved and not (self.conflicts and self.retry_conflicts()):
                        break
                    node = self.improved.popleft()
                    self.state[node] &= ~QUEUED
                    awaited = False
            if self.counts_expansions and not self.state[node] & LEAF:
                if awaited and not index.flags[node] & RULE:
                    self.pacer.allow_expansion()
                    self.pacer.expanded += 1
            turns += 1
            if not turns & 15:
                self.pacer.tick()
            self.state[node] &= ~AWAITED
            if self.revised is not None:
                self.revised.append(node)
            if node == last:
                break
            slot = index.head[node]
            while slot >= 0:
                link, parent = index.inward[slot], index.parent[slot]
                state = self.state[parent]
                if state & (AWAITED | LEAF) == AWAITED:
                    if not state & AND and self.offer(parent, link, False):
                        self.make_offered(parent)
                    if awaited:
                        self.pending[parent] -= 1
                        if self.pending[parent] == 0:
                            self.make_ready(parent)
                elif not final and state and not state & (LEAF | SOLVED):
                    self.improve(parent, link)
                slot = index.next[slot]
        self.heap.clear()
        self.exact_heap.clear()
        self.improved.clear()
        self.ready_size = self.offered_size = 0
        if not final and not self.overflowed:
            for at in range(self.region_size):
                if self.state[self.region[at]] & AWAITED:  # only a cycle could solve it
                    self.state[self.region[at]] &= ~AWAITED
                    self.met_cycle = True
        if self.conflicts:
            self.check_conflicts()
        return 0

    def cheapest_offer(self) -> int:
        """Return the awaited OR node with the least value so far, or -1."""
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
                return node  # type: ignore[no-any-return]
        return -1

    def offer(self, node: int, link: int, settled: bool) -> bool:
        """Let an OR node choose a link if that is better, and say whether its value fell."""
        index = self.index
        child = index.child[link]
        value = index.cost[node] + (index.weight[link] + self.value[child])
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
        if settled and link != self.choice[node] and not self.is_superior():
            cycle = self.chain(child, node)
            if cycle is not None:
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

    def exact_value(self, node: int, first: int, last: int) -> Any:
        index = self.index
        self.pacer.tick()
        children = [
            (index.link_attributes(link), self.exact[index.child[link]])
            for link in range(first, last)
        ]
        return node_value(self.measure, self.attributes(node, self.state[node]), children)

    def improve(self, node: int, link: int) -> int:
        """Pass a child's fall on to a parent that was settled."""
        fell = self.combine(node) if self.state[node] & AND else self.offer(node, link, True)
        if fell and not self.state[node] & QUEUED:
            self.state[node] |= QUEUED
            self.improved.append(node)
        return 0

    def chain(self, top: int, bottom: int) -> Any:
        """Return the nodes from ``top`` down to ``bottom`` along the choices, or None."""
        index = self.index
        above = {top: -1}
        stack = [top]
        while stack and bottom not in above:
            self.pacer.tick()
            node = stack.pop()
            for link in range(self.first_chosen(node), self.last_chosen(node)):
                if index.child[link] not in above:
                    above[index.child[link]] = node
                    stack.append(index.child[link])
        if bottom not in above:
            return None
        nodes = [bottom]
        while nodes[-1] != top:
            nodes.append(above[nodes[-1]])
        return nodes[::-1]

    def retry_conflicts(self) -> bool:
        """Offer the links that closed a cycle again, and say whether one could now be chosen."""
        conflicts, self.conflicts = self.conflicts, {}
        for link, cycle in conflicts.items():
            self.improve(cycle[-1], link)
        return bool(self.improved)

    def check_conflicts(self) -> int:
        """Refuse a cycle that still pays, since the best acyclic solution is then hard to find."""
        index = self.index
        self.met_cycle = True
        if self.overflowed or index.by_p:  # a policy may loop, which is for the caller to handle
            return 0
        for link, cycle in self.conflicts.items():
            node, child = cycle[-1], cycle[0]
            if self.exact is None:
                value = index.cost[node] + (index.weight[link] + self.value[child])
                pays = exceeds(self.value[node], value, 1e-12 if index.floats else 0)
            else:
                pays = exceeds(self.exact[node], self.exact_value(node, link, link + 1), 1e-12)
            if pays and not self.may_prove_harmless(child):
                names = [index.ids.nodes[each] for each in cycle[-1:] + cycle[:-1]]
                raise ProblemError(
                    f"each turn round the cycle {cycle_name(names)} lowers the cost, as negative "
                    "costs or counts below 1 can; remove a link of it, or pass without=[...]"
                )
        return 0

    def may_prove_harmless(self, node: int) -> bool:
        """Say whether the gain of a cycle rests on an estimate, and if so note where to look."""
        self.base_nodes(node)
        if self.base_has_tips:
            self.doubtful = node
        return self.base_has_tips

    # Reading the outcome.

    def first_chosen(self, node: int) -> int:
        """Return the first of a node's links in its best base. They are always consecutive."""
        if self.state[node] & AND:
            return self.index.first[node]  # type: ignore[no-any-return]
        return self.choice[node]  # type: ignore[no-any-return]

    def last_chosen(self, node: int) -> int:
        if self.state[node] & LEAF:
            return -1
        if self.state[node] & AND:
            return self.index.last[node]  # type: ignore[no-any-return]
        return self.choice[node] + 1 if self.choice[node] >= 0 else -1  # type: ignore[no-any-return]

    def base_nodes(self, start: int) -> list[int]:
        """Return the nodes of the best base, each after one of its parents."""
        index = self.index
        self.stamp += 1
        self.mark[start] = self.stamp
        self.base_has_floats = self.base_has_tips = False
        nodes = [start]
        for node in nodes:
            if index.flags[node] & FLOAT:
                self.base_has_floats = True
            if self.state[node] & TIP:
                self.base_has_tips = True
            for link in range(self.first_chosen(node), self.last_chosen(node)):
                if index.link_flags[link] & (FLOAT | FLOAT_FACTOR):
                    self.base_has_floats = True
                child = index.child[link]
                if self.mark[child] != self.stamp:
                    self.mark[child] = self.stamp
                    nodes.append(child)
        return nodes

    def next_best(self, node: int) -> Any:
        """Return the least value that an OR node could have by another link, or None."""
        index = self.index
        best = None
        for link in range(index.first[node], index.last[node]):
            value = index.cost[node] + (index.weight[link] + self.value[index.child[link]])
            if link == self.choice[node] or not value < INF or self.is_banned(link):
                continue
            offer = value if self.exact is None else self.exact_value(node, link, link + 1)
            if best is None or offer < best:
                best = offer
        return best

    def free_choices(self, nodes: list[int]) -> list[tuple[int, int]]:
        """Return (node, chosen link) for those OR nodes of a base that could choose otherwise."""
        return [
            (node, self.choice[node])
            for node in nodes
            if self.choice[node] >= 0 and self.next_best(node) is not None
        ]

    def is_banned(self, link: int) -> bool:
        return self.banned is not None and link in self.banned

    def typed(self, value: float, is_float: bool) -> Any:
        if is_float or not -DOUBLE_LIMIT < value < DOUBLE_LIMIT or value != int(value):
            return value
        return int(value)

    def value_of(self, node: int, is_float: bool) -> Any:
        """Return a node's value, which is inf if it has none."""
        if self.exact is not None and self.value[node] < INF:
            return self.exact[node]
        return self.typed(self.value[node], is_float)

    def has_value(self, node: int) -> bool:
        return self.value[node] < INF  # type: ignore[no-any-return]

    def is_inner(self, node: int) -> bool:
        return not self.state[node] & LEAF

    def state_of(self, node: int) -> int:
        return self.state[node]  # type: ignore[no-any-return]

    def choice_of(self, node: int) -> int:
        return self.choice[node]  # type: ignore[no-any-return]

    def attributes(self, node: int, state: int) -> dict[str, Any]:
        """Return a node's attributes, with the query applied."""
        attributes = self.index.node_attributes(node)
        attributes["goal"] = state & GOAL != 0
        if state & BARRED:
            attributes["cost"] = INF
        return attributes

    def detach(self, nodes: list[int]) -> None:
        """Make the index's record of a base independent of the user's graph."""
        for node in nodes:
            self.index.detach(node, self.first_chosen(node), self.last_chosen(node))

    def listing(self, nodes: list[int]) -> dict[Any, Any]:
        """List a base."""
        index = self.index
        names = index.ids.nodes
        listing = {}
        for node in nodes:
            links = {}
            for link in range(self.first_chosen(node), self.last_chosen(node)):
                links[names[index.child[link]]] = index.link_attributes(link)
            listing[names[node]] = (self.attributes(node, self.state[node]), links)
        return listing

    def dead_ends(self) -> list[Any]:
        """Return the leaves that were met and are no goals."""
        index = self.index
        return [
            index.ids.nodes[node]
            for node in range(min(index.size, self.capacity))
            if self.state[node] & (MET | LEAF) == MET and index.first[node] == index.last[node]
        ]
