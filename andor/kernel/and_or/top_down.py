"""The three steps of AO*: choose tips of the best base, expand them, and revise their ancestors."""

from collections.abc import Iterator
from typing import Any, Protocol

from andor.kernel import buffers
from andor.kernel.and_or.bottom_up import BottomUp
from andor.kernel.flags import (
    AND,
    AWAITED,
    BARRED,
    GOAL,
    NO_LINK,
    NO_NODE,
    QUEUED,
    RULE,
    SOLVED,
    TERMINAL,
    TIP,
)
from andor.kernel.graph.index_view import IndexView
from andor.kernel.graph.reader import Reader
from andor.kernel.heap import Heap
from andor.kernel.pacer import Pacer
from andor.model.exploration import explored_listing
from andor.model.listings import Listing
from andor.support.limits import UNLIMITED, Stop
from andor.support.numbers import INF

# In a deep or wide graph an expansion changes the values of many ancestors, so revising after each
# takes quadratic time. A long revision therefore pays for more expansions before the next: of the
# same base's tips, and if very long, of the other tips with the least g + h. The answer is the
# same, since only a freshly revised base is ever taken as the solution.
_LINKS_PER_BASE_TIP = 1024
_LINKS_PER_OTHER_TIP = 4096
_LINKS_PER_FREE_TIP = 8  # one that A* would expand too, or that takes no callback

_OFFERED = -2  # as the cursor of a tip that was chosen


class Observer(Protocol):
    """Watches the expansions of a run."""

    def select(self, tip: int) -> None: ...

    def expanded(self, nodes: list[int]) -> None: ...


class TopDown(BottomUp):
    """The explored graph of one AO* run. Every node starts as a tip, valued at its h.

    A run that follows others on one index takes over their ``estimates``, and counts as expansions
    only the nodes that they left unread.
    """

    def __init__(
        self,
        view: IndexView,
        pacer: Pacer,
        banned: set[int] | None = None,
        estimates: dict[int, Any] | None = None,
    ) -> None:
        BottomUp.__init__(self, view, pacer, banned)
        self.reader = Reader(view) if view.has_h() else None
        self.indexer = view.indexer
        self.observer: Observer | None = None
        self.follows_others = estimates is not None
        self.estimates = {} if estimates is None else estimates  # each h that was given
        self.float_h = False
        if self.index.negative and view.listed and not self.index.has_tips:
            self.avoids_negative = not self.reaches_negative()
        # The value of a tip without an h.
        self.assumed = self.measure.unknown if self.avoids_negative else view.floor()
        self.estimate = self.bound = self.assumed  # of the best base; on all solutions
        self.passes_closed_tips = False  # those that the problem itself leaves unexpanded
        self.allowance = 0  # tips of the base until the next revision
        self.nearest = Heap()  # the tips and goals, by g + h
        self.is_past_goal = False  # A* would have stopped
        self.stack: list[int] = []
        self.cursors: list[int] = []
        self.met_tip = self.met_closed_tip = False  # on this walk through the base

    def make_room(self) -> None:
        old = self.capacity
        BottomUp.make_room(self)
        if self.capacity > old:
            self.g = buffers.doubles(self.store, "g", self.capacity)  # along a path from the start

    def observe(self, observer: Observer) -> None:
        """Report each expansion, and revise after every one, as in the textbook."""
        self.observer = observer
        self.take_settled()

    def begin(self) -> None:
        """Generate the start."""
        self.generate(self.start)
        self.revise()

    def is_settled(self) -> bool:
        """Say whether the start is labelled solved, or unsolvable."""
        return self.state[self.start] & SOLVED != 0 or not self.has_value(self.start)

    def choose_tips(self, most: int = 0) -> Iterator[int]:
        """Yield up to ``most`` tips of the best base; by default, what the last revision paid for.

        Nodes with no tip below them are labelled solved on the way. A tip that is expanded before
        the next is read lets the walk go on below it.
        """
        most = most or int(self.observer is not None)
        self.allowance, spare = (most, 0) if most else self.tips_paid_for()
        self.begin_walk()
        has_chosen = False
        while self.allowance > 0 and (tip := self.descend()) != NO_NODE:
            self.allowance -= 1
            has_chosen = True
            yield tip
        self.allowance = 0
        if self.met_closed_tip and not has_chosen:
            self.passes_closed_tips = True
            self.revalue_tips(False)
        while has_chosen and spare > 0 and (tip := self.nearest_tip()) != NO_NODE:
            spare -= 1
            yield tip

    def tips_paid_for(self) -> tuple[int, int]:
        """Return how many tips of the best base, and how many others, the last revision earned."""
        if self.index.has_and:
            is_counted = self.pacer.budget.max_expansions < UNLIMITED
            are_free = self.indexer is None and not self.estimates and not is_counted
        else:
            are_free = not self.is_past_goal
        if not are_free:
            return 1 + self.work // _LINKS_PER_BASE_TIP, self.work // _LINKS_PER_OTHER_TIP - 3
        free = max(self.work - _LINKS_PER_BASE_TIP, 0) // _LINKS_PER_FREE_TIP
        # In a state space the other tips come in A*'s order, which running ahead would upset.
        return 1 + (free if self.index.has_and else 0), free

    def nearest_tip(self) -> int:
        """Return the open tip with the least g + h; NO_NODE if none is left, or A* would stop."""
        while self.nearest.size:
            node = self.nearest.pop()
            if self.state[node] & TIP and self.value[node] < INF:
                return node
            if self.state[node] & GOAL and not self.index.has_and:
                self.is_past_goal = True
                break
        return NO_NODE

    def expand(self, tip: int) -> list[int]:
        """Expand a tip and its rules, and return those nodes."""
        index = self.index
        if index.flags[tip] & TIP:
            raise Stop("unexpanded")
        counts = not (self.follows_others and index.is_read(tip))
        if counts:
            self.pacer.allow_expansion()
        if self.observer is not None:
            self.pacer.report()
            self.observer.select(tip)
        self.pacer.expanded += counts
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
        if self.observer is not None:
            self.observer.expanded(opened)
        if self.assumed == 0 and index.negative and not self.avoids_negative:
            self.assumed = self.bound = -INF  # 0 is no longer a lower bound
            self.revalue_tips(False)
        if self.allowance > 0:
            for node in reversed(opened):
                self.look_ahead(node)
            if self.overflowed or self.value[tip] == INF:
                self.allowance = 0
        return opened

    def revise(self) -> None:
        """Value the expanded nodes afresh, with the ancestors whose best base holds them."""
        while self.region_size or self.overflowed:
            if self.overflowed:
                self.overflowed = False
                self.enrol_all()
            self.enrol_ancestors()
            self.count_awaited_children()
            self.settle(NO_NODE)
            self.region_size = 0
            if self.overflowed:
                self.widen()
        self.estimate = self.value_of(self.start, self.float_h or self.index.floats)
        if self.doubtful != NO_NODE:
            self.estimate = self.view.floor()
        if not self.passes_closed_tips:
            self.bound = self.estimate

    def generate(self, node: int) -> None:
        if self.state[node]:
            return
        index = self.index
        self.pacer.generated += 1
        self.g[node] = 0 if node == self.start else INF
        state = self.meet(node)
        if state & (GOAL | BARRED):
            return
        self.state[node] = state | TIP
        if self.reader is not None and index.flags[node] & (RULE | TIP) != RULE:
            h = self.estimates.get(node)
            if h is None:
                h = self.reader.estimate(index.ids.nodes[node], index.given_attributes(node), None)
            if h is not None:
                self.estimates[node] = h
                self.float_h = self.float_h or (type(h) is float and h != INF)
        self.set_tip(node, self.tip_value(node))
        self.pacer.tick()

    def begin_walk(self) -> None:
        root = self.start if self.doubtful == NO_NODE else self.doubtful
        self.met_tip, self.met_closed_tip = self.doubtful != NO_NODE, False
        self.stack, self.cursors, self.work = [root], [NO_LINK], 0
        self.stamp += 1
        self.mark[root] = self.stamp

    def descend(self) -> int:
        """Walk on through the base, depth first, to its next tip."""
        index = self.index
        stack, cursors = self.stack, self.cursors
        while stack:
            node = stack[-1]
            if self.state[node] & TIP:
                self.met_tip = True
                if index.flags[node] & TIP:
                    self.met_closed_tip = True
                elif cursors[-1] != _OFFERED:
                    cursors[-1] = _OFFERED
                    return node
            link = max(cursors[-1], self.first_chosen(node))
            last = self.last_chosen(node)
            while 0 <= link < last:
                self.work += 1
                child = index.child[link]
                link += 1
                if not self.state[child] & SOLVED and self.mark[child] != self.stamp:
                    if self.value[child] == INF:  # only a base that awaits revision can have one
                        return NO_NODE
                    self.mark[child] = self.stamp
                    cursors[-1] = link
                    stack.append(child)
                    cursors.append(NO_LINK)
                    break
            else:
                stack.pop()
                cursors.pop()
                if not self.met_tip:
                    self.state[node] |= SOLVED
        return NO_NODE

    def generate_children(self, node: int) -> None:
        index = self.index
        if self.indexer is not None:
            try:
                self.indexer.open(node)
            finally:  # a limit may strike after some nodes were added
                self.make_room()
        for link in range(index.first[node], index.last[node]):
            child = index.child[link]
            self.generate(child)
            g = self.g[node] + index.cost[node] + index.weight[link]
            if g < self.g[child] and not self.is_banned(link):
                self.g[child] = g
                if self.state[child] & (TIP | GOAL) and not index.flags[child] & (RULE | TIP):
                    h = index.cost[child] if self.state[child] & GOAL else self.rest[child]
                    self.nearest.push(g + h, h, child)

    def look_ahead(self, node: int) -> None:
        """Value a node from its children as they stand, for the descent to go on through it."""
        self.value[node] = INF
        if self.state[node] & AND:
            self.combine(node)
        else:
            for link in range(self.index.first[node], self.index.last[node]):
                self.offer(node, link, False)

    def enrol(self, node: int) -> None:
        """Add an inner node to the region that :meth:`revise` works on."""
        if not self.state[node] & AWAITED:
            self.state[node] |= AWAITED
            self.region[self.region_size] = node
            self.region_size += 1

    def enrol_all(self) -> None:
        """Have the next revision start from nothing."""
        self.clear_queues()
        self.region_size, self.conflicts = 0, {}
        for node in range(self.capacity):
            if self.state[node] and not self.state[node] & TERMINAL:
                self.state[node] &= ~(SOLVED | AWAITED | QUEUED)
                self.enrol(node)

    def enrol_ancestors(self) -> None:
        index = self.index
        at = 0
        while at < self.region_size:
            node = self.region[at]
            at += 1
            self.value[node] = INF
            self.choice[node] = NO_LINK
            slot = index.head[node]
            while slot != NO_LINK:
                self.work += 1
                link, parent = index.inward[slot], index.parent[slot]
                state = self.state[parent]
                if state and not state & (TERMINAL | SOLVED) and self.value[parent] < INF:
                    if state & AND or self.choice[parent] == link:
                        self.enrol(parent)
                slot = index.next[slot]

    def count_awaited_children(self) -> None:
        index = self.index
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

    def tip_value(self, node: int) -> Any:
        """Return a node's h, or what is assumed without one."""
        if self.passes_closed_tips and self.index.flags[node] & TIP:
            return INF
        return self.estimates.get(node, self.assumed)

    def keep_solutions_only(self) -> bool:
        """Take every tip for a dead end, and say whether the start is solved all the same."""
        if not self.having(GOAL):
            return False
        bound = self.bound
        self.revalue_tips(True)
        self.revise()
        self.bound = bound
        return self.has_value(self.start)

    def restore_tips(self) -> None:
        """Go back to the best base, with every tip at its h."""
        self.passes_closed_tips = False
        self.revalue_tips(False)
        self.revise()

    def explored(self) -> Listing:
        """List all that the run generated."""
        names = self.index.ids.nodes
        estimates = {names[node]: h for node, h in self.estimates.items()}
        return explored_listing(self.view, [self.view.start], self.inner_nodes(), estimates)

    def revalue_tips(self, hopeless: bool) -> None:
        """Have the next revision start afresh, from the tips' h or with each a dead end."""
        for node in range(self.capacity):
            if self.state[node] & TIP:
                self.set_tip(node, INF if hopeless else self.tip_value(node))
        self.enrol_all()
        self.allowance = 0
