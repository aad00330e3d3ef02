"""Proof-number search (Allis, 1994), depth first with thresholds (Nagai, 2002).

A node's proof and disproof numbers estimate how many tips would settle it either way. They only
guide the search: a node counts as solved or lost once its children prove it.
"""

from heapq import heapify, heappop, heapreplace

from andor.kernel import buffers
from andor.kernel.flags import AND, EXPANDED, NO_LINK, NO_NODE, SOLVED
from andor.kernel.proofs.generated import Generated
from andor.kernel.proofs.proof import LOST, SETTLED, Observer, Proof, Visit
from andor.support.numbers import INF

# A tip counts 16 and each level 1, so that no endless line of forced moves starves the others.
_TIP = 16.0
_MOST = 2.0**44  # so that the sums of many stay exact
_VISITS_PER_EXPANSION = 8
_NO_PLACE = 2**31 - 1


class Line(Visit):
    """A node on the current path, until one of its numbers reaches its limit.

    It takes the least of its children's numbers on its own side (proof at OR, disproof at AND),
    and their ``total`` on the other.
    """

    own_limit: float
    other_limit: float
    total: float
    options: list[tuple[float, float, int]]  # a heap of (own, other, link)


class ProofNumbers(Proof):
    """``numbers`` has each node's proof number, and then its disproof number."""

    def __init__(self, graph: Generated, hopeful: bool, observer: Observer | None) -> None:
        Proof.__init__(self, graph, hopeful, observer)
        self.index.link_parents()
        self.visits = self.expansions = 0
        self.unwind_to = _NO_PLACE  # the earliest place on the path that has been settled

    def resize(self, room: int) -> None:
        self.numbers = buffers.doubles(self.store, "numbers", 2 * room)
        self.unsettled = buffers.ints(self.store, "unsettled", room)  # children
        for at in range(2 * self.room, 2 * room):
            self.numbers[at] = _TIP
        Proof.resize(self, room)

    def run(self) -> bool:
        self.meet(0)
        while not self.state[0] & SETTLED:
            self.pacer.tick()
            if not self.path:
                self.enter(0, INF, INF)
                continue
            line: Line = self.path[-1]
            if line.place >= self.unwind_to:
                self.leave(line)
            elif self.refresh(line):
                self.move(line)
            else:
                self.set_aside(line)
        return self.state[0] & SOLVED != 0

    def move(self, line: Line) -> None:
        """Go down to the most proving child, or back up if another line is now easier."""
        best, best_other, link = line.options[0]
        own, other = best + 1, min(line.total, _MOST)
        self.set_numbers(line.node, own, other)
        # Numbers go stale where lines cross, and could keep the search wandering. So while it has
        # made too many visits for its expansions, it stays on its line.
        may_leave = self.visits < _VISITS_PER_EXPANSION * self.expansions
        if may_leave and (own >= line.own_limit or other >= line.other_limit):
            self.leave(line)
            return
        own_limit = line.own_limit - 1
        for rank in range(1, min(len(line.options), 3)):
            second: float = line.options[rank][0]
            # Staying an eighth longer saves going to and fro between two lines.
            own_limit = min(own_limit, second + second // 8 + 1)
        other_limit = line.other_limit - other + best_other
        child = self.index.child[link]
        if (self.state[child] & AND != 0) != line.is_and:
            own_limit, other_limit = other_limit, own_limit
        self.enter(child, own_limit, other_limit)

    def enter(self, node: int, own_limit: float, other_limit: float) -> None:
        index, line = self.index, Line.__new__(Line)
        line.own_limit, line.other_limit, line.total, line.options = own_limit, other_limit, 0, []
        self.push(line, node)
        self.visits += 1
        if not self.state[node] & EXPANDED:
            self.expand(line)
            self.weigh_below(node)
        if self.state[node] & SETTLED:
            return
        for link in range(index.first[node], index.last[node]):
            child = index.child[link]
            if not self.state[child] & SETTLED and index.weight[link] < INF:
                # What is waiting goes first, to be noticed at once.
                own = self.number(child, line.is_and) if self.place[child] < 0 else 0
                other = self.number(child, not line.is_and)
                line.options.append((own, other, link))
                line.total += other
        heapify(line.options)

    def refresh(self, line: Line) -> bool:
        """Bring the best option up to date, and say whether the line has one to follow."""
        while line.options:
            old_own, old_other, link = line.options[0]
            child = self.index.child[link]
            is_open = not self.state[child] & SETTLED
            if is_open and self.place[child] < 0:
                own, other = self.number(child, line.is_and), self.number(child, not line.is_and)
                if own == old_own and other == old_other:
                    return True
                line.total += other - old_other
                heapreplace(line.options, (own, other, link))
                continue
            heappop(line.options)
            line.total -= old_other
            if is_open:
                self.wait(line, child)
                if line.is_and:
                    break
        return False

    def leave(self, line: Line) -> None:
        """Step back, and take up again whatever was set aside below."""
        self.path.pop()
        above: Line = self.path[-1] if self.path else line
        if above is line or above.place < self.unwind_to:
            self.unwind_to = _NO_PLACE
        self.release(line.place)

    def set_aside(self, line: Line) -> None:
        if line.waits_for < line.place:
            self.path.pop()
            self.hand_up(line)
        else:
            for place in range(line.place, self.waiting_size):
                self.settle(self.waiting[place], False, NO_NODE)

    def number(self, node: int, of_disproof: bool) -> float:
        return self.numbers[2 * node + of_disproof]

    def set_numbers(self, node: int, own: float, other: float) -> None:
        is_and = self.state[node] & AND != 0
        self.numbers[2 * node + is_and], self.numbers[2 * node + 1 - is_and] = own, other

    def weigh_below(self, tip: int) -> None:
        """Take in the children of a newly expanded node, and those of its rules."""
        index, known = self.index, [tip]
        self.expansions += 1
        for node in known:
            for link in range(index.first[node], index.last[node]):
                child = index.child[link]
                if self.meet(child) and index.first[child] != NO_LINK:
                    if not self.state[child] & SETTLED:
                        known.append(child)
        for node in reversed(known):
            self.weigh(node)

    def weigh(self, node: int) -> None:
        """Give a newly expanded node its numbers, or settle it by what is known."""
        index, is_and = self.index, self.state[node] & AND != 0
        own, other, unsettled = INF, 0.0, 0
        for link in range(index.first[node], index.last[node]):
            child = index.child[link]
            state = self.state[child] if index.weight[link] < INF else LOST
            if state & (LOST if is_and else SOLVED):
                self.settle(node, not is_and, child)
                return
            if not state & SETTLED:
                own = min(own, self.number(child, is_and))
                other += self.number(child, not is_and)
                unsettled += 1
        if not unsettled:
            self.settle(node, is_and and index.first[node] < index.last[node], NO_NODE)
            return
        self.state[node] |= EXPANDED  # from now on its children tell it when they are settled
        self.unsettled[node] = unsettled
        self.set_numbers(node, own + 1, min(other, _MOST))

    def settle(self, node: int, solved: bool, cause: int) -> None:
        """Label a node, and every ancestor that it decides."""
        index, stack = self.index, [(node, cause)]
        while stack:
            self.pacer.tick()
            node, cause = stack.pop()
            if self.state[node] & SETTLED:
                continue
            self.label(node, solved, cause)
            if self.place[node] >= 0:
                self.unwind_to = min(self.unwind_to, self.place[node])
            slot = index.head[node]
            while slot != NO_LINK:
                parent, is_usable = index.parent[slot], index.weight[index.inward[slot]] < INF
                slot = index.next[slot]
                state = self.state[parent] if parent < self.room else 0
                if not is_usable or state & (EXPANDED | SETTLED) != EXPANDED:
                    continue
                if (state & AND != 0) == solved:  # it needs all its children to agree
                    self.unsettled[parent] -= 1
                    if self.unsettled[parent]:
                        continue
                stack.append((parent, node))
