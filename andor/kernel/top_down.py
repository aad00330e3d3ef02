"""The steps of AO*: follow the marked links to a tip, expand it, and revise its ancestors."""

from collections import deque
from heapq import nsmallest
from typing import Any

from andor.kernel.bottom_up import BottomUp
from andor.kernel.flags import AND, AWAITED, BARRED, GOAL, QUEUED, RULE, SOLVED, TERMINAL, TIP
from andor.kernel.pacer import Pacer
from andor.support.limits import Stop
from andor.support.numbers import INF, exceeds, to_float

# In a deep or wide graph an expansion changes the values of many ancestors, so revising after each
# takes quadratic time. A long revision therefore pays for more expansions before the next: of the
# same base's tips, and if very long, of the oldest other tips. The answer is the same, since only a
# freshly revised base is ever taken as the solution.
_LINKS_PER_BASE_TIP = 1024
_LINKS_PER_OTHER_TIP = 4096


class TopDown(BottomUp):
    """The explored graph of one AO* run. Every node starts as a tip, valued at its h."""

    def __init__(self, view: Any, pacer: Pacer, informed: bool, strict: bool) -> None:
        BottomUp.__init__(self, view, pacer)
        self.informed = informed and view.has_estimates()
        self.strict = strict  # revise after every expansion
        self.start = view.id_of(view.start)
        self.estimates: dict[int, Any] = {}  # the h of each node that was a tip, if one was given
        self.float_h = False
        self.assumed = self.lowest()
        self.bound = self.assumed  # the start's value at the last revision
        self.allowance = 0  # expansions until the next revision
        self.spare = 0  # and after those, of tips outside the base
        self.oldest: Any = deque()
        self.work = 0  # links followed since the last
        self.blocked = False  # the base has a tip that the problem itself leaves unexpanded
        self.stack: list[int] = []
        self.cursors: list[int] = []

    def begin(self) -> None:
        """Generate the start."""
        self.generate(self.start)

    def generate(self, node: int) -> int:
        if self.state[node]:
            return 0
        self.pacer.generated += 1
        state = self.meet(node)
        if state & (GOAL | BARRED):
            return 0
        self.state[node] = state | TIP
        if not self.index.flags[node] & (RULE | TIP):
            self.oldest.append(node)
        h = None
        if self.informed and self.index.flags[node] & (RULE | TIP) != RULE:
            name = self.index.ids.nodes[node]
            h = self.view.estimate(name, self.index.node_attributes(node), None)
        if h is not None:
            self.estimates[node] = h
            self.float_h = self.float_h or (type(h) is float and h != INF)
        self.set_tip(node, self.assumed if h is None else h)
        return self.pacer.tick()

    def next_tip(self) -> int:
        """Return a tip of the best base, or -1 if that is a solution or there is none."""
        while True:
            if self.allowance > 0:
                tip = self.descend()
                if tip >= 0:
                    return tip
                if self.region_size == 0:
                    if self.blocked:
                        raise Stop("unexpanded")
                    return -1
                self.allowance = 0
            while self.spare > 0 and self.oldest:
                tip = self.oldest.popleft()
                if self.state[tip] & TIP and self.value[tip] < INF:
                    self.spare -= 1
                    return tip
            self.revise()
            root = self.start if self.doubtful < 0 else self.doubtful
            self.bound = self.value_of(self.start, self.float_h or self.index.floats)
            if self.doubtful >= 0:
                self.bound = self.lowest()
            if not self.has_value(self.start) or (self.met_cycle and self.index.by_p):
                return -1
            max_cost = self.view.budget.max_cost
            if max_cost is not None and exceeds(self.bound, max_cost, 1e-12):
                raise Stop("max_cost")
            if self.strict:
                self.work = 0
            self.allowance = 1 + self.work // _LINKS_PER_BASE_TIP
            self.spare = self.work // _LINKS_PER_OTHER_TIP - 3
            self.work = 0
            self.blocked = False
            self.stamp += 1
            self.stack = [root]
            self.cursors = [-1]
            self.mark[root] = self.stamp

    def descend(self) -> int:
        """Walk on through the base, depth first, to its next tip."""
        index = self.index
        stack, cursors = self.stack, self.cursors
        while stack:
            node: int = stack[-1]
            if self.state[node] & TIP:
                if not index.flags[node] & TIP:
                    return node
                self.blocked = True
            link: int = max(cursors[-1], self.first_chosen(node))
            last = self.last_chosen(node)
            while link < last:
                self.work += 1
                child = index.child[link]
                link += 1
                if not self.state[child] & SOLVED and self.mark[child] != self.stamp:
                    if self.value[child] == INF:  # only a base that awaits revision can have one
                        return -1
                    self.mark[child] = self.stamp
                    cursors[-1] = link
                    stack.append(child)
                    cursors.append(-1)
                    break
            else:
                stack.pop()
                cursors.pop()
                if self.region_size == 0 and not self.blocked and self.doubtful < 0:
                    self.state[node] |= SOLVED
        return -1

    def expand(self, tip: int) -> list[int]:
        """Expand a tip and its rules, and return those nodes."""
        index = self.index
        if index.flags[tip] & TIP:
            raise Stop("unexpanded")
        self.pacer.expanded += 1
        self.allowance -= 1
        self.generate_children(tip)
        opened = [tip]
        for link in range(index.first[tip], index.last[tip]):
            rule = index.child[link]
            if index.flags[rule] & (RULE | TIP) == RULE and self.state[rule] & TIP:
                self.generate_children(rule)
                opened.append(rule)
        for node in reversed(opened):
            self.state[node] &= ~TIP
            self.enrol(node)
            if self.allowance > 0:
                self.look_ahead(node)
        if self.assumed == 0 and index.negative:
            self.assumed = self.bound = -INF  # 0 is no longer a lower bound
            self.revalue_tips(False)
        if self.overflowed or self.value[tip] == INF:
            self.allowance = 0
        return opened

    def generate_children(self, node: int) -> int:
        index = self.index
        try:
            index.open(node)
        finally:  # a limit may strike after some nodes were added
            self.make_room()
        for link in range(index.first[node], index.last[node]):
            self.generate(index.child[link])
        return 0

    def look_ahead(self, node: int) -> int:
        """Value a node from its children as they stand, for the descent to go on through it."""
        self.value[node] = INF
        if self.state[node] & AND:
            self.combine(node)
            return 0
        for link in range(self.index.first[node], self.index.last[node]):
            self.offer(node, link, False)
        return 0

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
            if self.state[node] and not self.state[node] & TERMINAL:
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
                if state and not state & (TERMINAL | SOLVED) and self.value[parent] < INF:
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

    def tip_value(self, node: int) -> Any:
        """Return a node's h, or what is assumed without one."""
        return self.estimates.get(node, self.assumed)

    def revalue_tips(self, hopeless: bool) -> None:
        """Have the next revision start afresh, from the tips' h or with each a dead end."""
        for node in range(self.capacity):
            if self.state[node] & TIP:
                self.set_tip(node, INF if hopeless else self.tip_value(node))
        self.enrol_all()
        self.allowance = 0

    def changed_choices(self, known: dict[int, int]) -> list[tuple[int, int]]:
        """Return the OR nodes whose choice is no longer the known one, and update ``known``."""
        changed = []
        for node in self.revised:
            if not self.state[node] & AND and known.get(node) != self.choice[node]:
                known[node] = self.choice[node]
                changed.append((node, self.choice[node]))
        self.revised.clear()
        return changed

    def alternatives(self, most: int) -> list[tuple[int, int]]:
        """Return the (node, link) departures from the best base that cost the least more."""
        index = self.index
        found = []
        for node in self.base_nodes(self.start):
            if self.state[node] & (AND | GOAL | TIP):
                continue
            for link in range(index.first[node], index.last[node]):
                value = index.cost[node] + (index.weight[link] + self.value[index.child[link]])
                if link == self.choice[node] or not value < INF:
                    continue
                if self.exact is not None:
                    value = 0 if self.custom else to_float(self.exact_value(node, link, link + 1))
                    value -= 0 if self.custom else to_float(self.exact[node])
                else:
                    value -= self.value[node]
                found.append((value if value == value else 0, link, node))
        return [(node, link) for _, link, node in nsmallest(most, found)]
