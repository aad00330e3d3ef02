"""What the depth-first searches for a proof share: labels, the current path, and cycles.

A node that waits for one on the current path is set aside, not failed. Nodes that wait only for
each other are lost; they are found as Tarjan finds components.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from andor.kernel import buffers
from andor.kernel.and_or.bottom_up import BottomUp
from andor.kernel.buffers import Store
from andor.kernel.flags import AND, BARRED, EXPANDED, GOAL, MET, NO_LINK, NO_NODE, SOLVED, TIP
from andor.kernel.proofs.generated import Generated

LOST = BARRED
SETTLED = SOLVED | LOST

Trail: TypeAlias = "tuple[int, Trail] | None"  # a node of a path, and the path above it
# Is told of a tip before it is expanded, and returns the list for the nodes that get their links.
Observer: TypeAlias = Callable[["Proof", Trail], list[Any]]


class Visit:
    """A node on the current path, which :meth:`Proof.push` fills in."""

    node: int
    is_and: bool
    place: int  # in the waiting list
    waits_for: int  # the earliest place there that it depends on
    trail: Trail


class Proof:
    """One attempt at a proof. If ``hopeful``, tips that cannot be expanded count as solved."""

    def __init__(self, graph: Generated, hopeful: bool, observer: Observer | None) -> None:
        self.graph = graph
        self.index, self.pacer = self.graph.index, self.graph.pacer
        self.hopeful, self.observer = hopeful, observer
        self.store: Store = {}
        self.room = self.settled = self.waiting_size = 0
        self.path: list[Any] = []
        self.on_cycle = NO_NODE
        self.halted: str | None = None  # the limit past which it only used what it had expanded
        self.is_lazy = False  # the index lacks the links that are in no proof

    def run(self) -> bool:
        """Say whether the start is solved."""
        raise NotImplementedError

    def resize(self, room: int) -> None:
        self.state = buffers.shorts(self.store, "state", room)
        self.choice = buffers.ints(self.store, "choice", room)  # the child that solved an OR node
        self.serial = buffers.ints(self.store, "serial", room)  # how many were settled before it
        self.place = buffers.ints(self.store, "place", room)  # in the waiting list, or -1
        self.waiting = buffers.ints(self.store, "waiting", room)  # the path, and what is set aside
        for node in range(self.room, room):
            self.state[node] = 0
        self.room = room

    def meet(self, node: int) -> bool:
        """Take a node in and label it if it is terminal; or say False if it is known."""
        if node >= self.room:
            self.resize(node + node // 4 + 64)
        if self.state[node]:
            return False
        flags = self.index.flags[node]
        self.state[node], self.place[node] = MET | (flags & AND), -1
        if self.graph.is_hopeless(node):
            self.label(node, False, NO_NODE)
        elif flags & (GOAL | TIP):
            self.label(node, flags & GOAL != 0 or self.hopeful, NO_NODE)
        return True

    def label(self, node: int, solved: bool, child: int) -> None:
        self.state[node] |= SOLVED if solved else BARRED
        self.choice[node], self.serial[node] = child, self.settled
        self.settled += 1

    def push(self, visit: Visit, node: int) -> None:
        """Make a node the end of the current path."""
        visit.node, visit.is_and = node, self.state[node] & AND != 0
        visit.place = visit.waits_for = self.place[node] = self.waiting_size
        if self.observer is not None:
            visit.trail = (node, self.path[-1].trail if self.path else None)
        self.waiting[self.waiting_size] = node
        self.waiting_size += 1
        self.path.append(visit)

    def expand(self, visit: Visit) -> None:
        """Read the links of a visit's node, unless they are known."""
        if self.index.first[visit.node] != NO_LINK:
            return
        self.pacer.allow_expansion()
        names = None if self.observer is None else self.observer(self, visit.trail)
        self.pacer.expanded += 1
        opened = self.graph.expand(visit.node)
        if names is not None:
            names += [self.index.ids.nodes[node] for node in opened]

    def wait(self, visit: Visit, child: int) -> None:
        """Note that a visit depends on a child that is waiting."""
        visit.waits_for = min(visit.waits_for, self.place[child])
        if self.on_cycle == NO_NODE:
            self.on_cycle = child

    def hand_up(self, visit: Visit) -> None:
        """Leave a visit that has ended waiting, and let the one above depend on what it does."""
        above: Visit = self.path[-1]
        above.waits_for = min(above.waits_for, visit.waits_for)

    def release(self, place: int) -> None:
        """Take the nodes from a place on off the waiting list, so that they can be tried again."""
        for later in range(place, self.waiting_size):
            self.place[self.waiting[later]] = -1
        self.waiting_size = place

    def proof_of(self, node: int, settled: int) -> list[int] | None:
        """Return the children that solve a node, if it was among the first so many ``settled``."""
        index = self.index
        if node >= self.room or not self.state[node] & SOLVED or self.serial[node] >= settled:
            return None
        if index.flags[node] & (GOAL | TIP):
            return [] if index.flags[node] & GOAL else None
        if not self.state[node] & AND:
            return [self.choice[node]]
        return [index.child[link] for link in range(index.first[node], index.last[node])]

    def proof_nodes(self) -> list[int]:
        """Return the nodes that solve the start, children first."""
        by_serial: list[Any] = [None] * self.settled
        stack = [0]
        while stack:
            node: int = stack.pop()
            if by_serial[self.serial[node]] is None:
                by_serial[self.serial[node]] = node
                stack += self.proof_of(node, self.settled) or ()
        return [each for each in by_serial if each is not None]

    def dead_ends(self) -> list[Any]:
        """Return the problem's nodes that were expanded, and have no links."""
        index = self.index
        leaves = [n for n in range(index.size) if index.first[n] == index.last[n] != NO_LINK]
        return [index.ids.nodes[leaf] for leaf in leaves]

    def expanded_nodes(self) -> set[Any]:
        """Return the problem's nodes whose successors a lazy search asked for."""
        names = self.index.ids.nodes
        return {names[node] for node in range(self.room) if self.state[node] & EXPANDED}


class Strategy(BottomUp):
    """The choices of a proof, and what its nodes cost with them."""

    def follow(self, proof: Proof, nodes: list[int]) -> None:
        """Value the nodes of a proof, children first."""
        index, is_recursive = self.index, self.measure.is_recursive
        for node in nodes:
            state = self.meet(node)
            if state & (AND | GOAL) == AND and is_recursive:
                self.combine(node)
            elif not state & (AND | GOAL):
                link = index.first[node]
                while index.child[link] != proof.choice[node]:
                    link += 1
                if is_recursive:
                    self.offer(node, link, False)
                self.choice[node] = link
        if self.overflowed and self.exact is None:
            self.widen()
            self.follow(proof, nodes)
