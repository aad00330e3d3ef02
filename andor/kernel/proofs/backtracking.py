"""Backtracking: try each node's children in order, and remember what is solved and what is lost."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import AWAITED, EXPANDED, NO_LINK, NO_NODE, SOLVED
from andor.kernel.proofs.generated import Generated
from andor.kernel.proofs.proof import LOST, SETTLED, Observer, Proof, Visit
from andor.support.limits import UNLIMITED, Stop
from andor.support.numbers import INF

_END = object()


class Attempt(Visit):
    """A node's way through its children: its links in the index, or else a game's successors."""

    tried: int  # links or successors so far
    child: int  # the latest
    seen: list[Any]
    rest: Iterator[Any]


class Backtracking(Proof):
    """A game's successors are drawn one at a time, as a recursion would, and most never are."""

    def __init__(self, graph: Generated, hopeful: bool, observer: Observer | None) -> None:
        Proof.__init__(self, graph, hopeful, observer)
        self.game: Any = self.graph.game
        # Probabilities, a trace and the best solution at a limit all take every link.
        budget = self.pacer.budget
        is_plain = (
            observer is None and budget.max_cost is None and budget.max_expansions == UNLIMITED
        )
        self.is_lazy = is_plain and self.game is not None and not self.game.may_loop
        self.set_aside: dict[int, Attempt] = {}  # so that no successors are asked for twice

    def run(self) -> bool:
        self.meet(0)
        if not self.state[0] & SETTLED:
            self.enter(0)
        while self.path:
            attempt: Attempt = self.path[-1]
            if attempt.child != NO_NODE and self.is_solved(attempt) != attempt.is_and:
                self.leave(not attempt.is_and)  # one child decides it
                continue
            child = attempt.child = self.next_child(attempt)
            if child == NO_NODE:
                self.leave(attempt.is_and and attempt.tried > 0)
            elif not self.state[child] & SETTLED and self.place[child] < 0:
                self.enter(child)
        self.set_aside.clear()
        return self.state[0] & SOLVED != 0

    def is_solved(self, attempt: Attempt) -> bool:
        """Say whether the latest child is solved, and note it if that has yet to be seen."""
        if not self.state[attempt.child] & SETTLED:
            self.state[attempt.child] |= AWAITED
            self.wait(attempt, attempt.child)
        return self.state[attempt.child] & SOLVED != 0

    def enter(self, node: int) -> None:
        was_entered = self.state[node] & EXPANDED != 0
        attempt: Attempt = self.set_aside.pop(node) if was_entered else Attempt.__new__(Attempt)
        attempt.tried, attempt.child = 0, NO_NODE
        self.state[node] &= ~AWAITED
        self.push(attempt, node)
        if not self.is_lazy:
            self.expand_or_leave(attempt)
        elif not was_entered:
            self.ask(attempt)

    def expand_or_leave(self, attempt: Attempt) -> None:
        if self.halted is None:
            try:
                self.expand(attempt)
            except Stop as stop:
                if stop.reason not in ("max_expansions", "on_step"):
                    raise
                self.halted = stop.reason  # but children that were not yet tried may still win
        if self.index.first[attempt.node] == NO_LINK:
            self.leave(False)

    def ask(self, attempt: Attempt) -> None:
        self.pacer.allow_expansion()
        self.pacer.expanded += 1
        self.state[attempt.node] |= EXPANDED
        given = self.game.ask(self.index.ids.nodes[attempt.node])
        attempt.seen = []
        attempt.rest = iter(given[:] if type(given) is list else given)  # it may reuse its list

    def next_child(self, attempt: Attempt) -> int:
        """Return the next child that a link of finite weight leads to, or NO_NODE."""
        index, node = self.index, attempt.node
        self.pacer.tick()
        if index.first[node] == NO_LINK:
            return self.next_successor(attempt)
        for link in range(index.first[node] + attempt.tried, index.last[node]):
            attempt.tried += 1
            if index.weight[link] < INF:
                self.meet(index.child[link])
                return index.child[link]
            if attempt.is_and:
                attempt.tried = 0  # as if it had no part, which fails it
                break
        return NO_NODE

    def next_successor(self, attempt: Attempt) -> int:
        if not self.draw(attempt):
            if not attempt.seen:  # so that the index shows a dead end
                self.index.close_links(attempt.node, self.index.link_count)
            return NO_NODE
        child = self.game.usual_child(attempt.seen[attempt.tried])
        if child is None:
            self.open_whole(attempt)
            return self.next_child(attempt)
        attempt.tried += 1
        node = self.graph.id_of(child)
        self.meet(node)
        return node

    def draw(self, attempt: Attempt) -> bool:
        """Make sure that the next successor to be tried is among those seen, if there is one."""
        if attempt.tried == len(attempt.seen):
            successor = next(attempt.rest, _END)
            if successor is _END:
                return False
            attempt.seen.append(successor)
        return True

    def leave(self, solved: bool) -> None:
        """Step back from a node that is solved, or that is not unless one above it is."""
        attempt: Attempt = self.path.pop()
        node, is_alone = attempt.node, attempt.waits_for == attempt.place
        if solved:
            if self.index.first[node] == NO_LINK:
                self.keep_links(attempt)
            self.label(node, True, attempt.child)
        elif is_alone:
            for place in range(attempt.place, self.waiting_size):
                other = self.waiting[place]
                if not self.state[other] & SOLVED:
                    self.state[other] |= LOST
        if self.is_lazy and not self.state[node] & SETTLED:
            self.set_aside[node] = attempt
        # What was set aside below is worth another try only if it waited for this node.
        if is_alone or (solved and self.state[node] & AWAITED):
            self.release(attempt.place)
        else:
            self.hand_up(attempt)

    def keep_links(self, attempt: Attempt) -> None:
        """Put the successors that solved a node in the index."""
        index, game, node = self.index, self.game, attempt.node
        if attempt.is_and:
            self.graph.open_given(node, attempt.seen)
            return
        chosen = game.usual_child(attempt.seen[attempt.tried - 1])
        index.close_links(node, index.add_link(node, attempt.child, game.weight, 1, game.extra))
        while self.draw(attempt):  # a later link to the same child may be cheaper
            self.pacer.tick()
            child = game.usual_child(attempt.seen[attempt.tried])
            if child is None or buffers.same(child, chosen):
                self.open_whole(attempt)
                return
            attempt.tried += 1

    def open_whole(self, attempt: Attempt) -> None:
        """Give the view all of a node's successors, as it alone can tell what some mean."""
        attempt.tried = 0
        self.graph.open_given(attempt.node, chain(attempt.seen, attempt.rest))
