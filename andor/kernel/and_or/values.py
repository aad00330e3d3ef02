"""The value and the chosen link of each node of an index, and the solution base that they mark.

Values are doubles while those are exact, and else Python objects in ``exact``, where ``value`` only
tells whether a node has one (0) or not (inf).
"""

from functools import partial
from typing import Any

from andor.kernel import buffers
from andor.kernel.buffers import Store
from andor.kernel.flags import (
    AND,
    BARRED,
    DOUBLE_LIMIT,
    FLOAT,
    FLOAT_FACTOR,
    GOAL,
    MET,
    NO_LINK,
    SOLVED,
    TERMINAL,
    TIP,
)
from andor.kernel.graph.index_view import IndexView
from andor.kernel.pacer import Pacer
from andor.model.attributes import Attributes, Node
from andor.model.listings import Listing
from andor.support.lazy import Lazy
from andor.support.numbers import INF, to_float


class Values:
    """The state of one run on an IndexView."""

    def __init__(self, view: IndexView, pacer: Pacer) -> None:
        self.view = view
        self.index = view.index
        self.pacer = pacer
        self.start = view.id_of(view.start)
        self.measure = measure = view.measure
        self.custom = not measure.is_numeric
        self.has_query = view.is_goal is not None or bool(view.without)
        in_doubles = measure.in_doubles is not None or not measure.is_recursive
        self.exact: Any = None if in_doubles and not self.index.exact else []
        self.overflowed = False  # the values must be worked out afresh, as exact ones
        self.store: Store = {}
        self.capacity = self.stamp = 0
        self.work = 0  # links followed, since whoever asks set it to 0
        self.make_room()

    def make_room(self) -> None:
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
            self.met = buffers.ints(store, "met", size)
            self.met_from = buffers.ints(store, "met_from", size)
            self.state = state = buffers.shorts(store, "state", size)
            for node in range(old, size):
                state[node] = 0
        if self.exact is None and self.index.exact:
            self.widen()
        if self.exact is not None:
            self.exact.extend([None] * (self.capacity - len(self.exact)))

    def meet(self, node: int) -> int:
        """Take a node in, and return its state. Goals get their value."""
        index = self.index
        state = (index.flags[node] & (AND | GOAL | TIP)) | MET
        if index.first[node] == NO_LINK:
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
        self.choice[node] = NO_LINK
        self.mark[node] = 0
        if state & BARRED or index.cost[node] == INF:
            state = (state & AND) | MET | BARRED
        elif state & GOAL:
            state = (state & ~TIP) | SOLVED
            self.value[node] = index.cost[node]
            if self.exact is not None:
                self.set_exact(node, self.measure.value(self.attributes(node, state), []))
        self.state[node] = state
        return state

    def set_exact(self, node: int, value: Any) -> None:
        self.exact[node] = value
        self.value[node] = INF if type(value) is float and value == INF else 0

    def set_tip(self, node: int, h: Any) -> None:
        """Give an open tip its estimate."""
        number = buffers.plain(h)
        if self.exact is None and not (-DOUBLE_LIMIT < number < DOUBLE_LIMIT or h in (INF, -INF)):
            self.widen()
        if self.exact is None:
            self.value[node] = self.rest[node] = h
        else:
            self.set_exact(node, int(h) if type(h) is float and h.is_integer() else h)
            self.rest[node] = 1 if self.custom else to_float(h)

    def widen(self) -> None:
        """Go over to true values. Those of inner nodes must then be worked out afresh."""
        self.exact = [None] * self.capacity
        self.overflowed = True
        for node in range(self.capacity):
            if self.state[node] & GOAL:
                self.set_exact(node, self.index.node_cost(node))
            elif self.state[node]:
                self.set_exact(node, buffers.typed(self.value[node], False))

    def exact_value(self, node: int, first: int, last: int) -> Any:
        index = self.index
        self.pacer.tick()
        children = [
            (index.link_attributes(link), self.exact[index.child[link]])
            for link in range(first, last)
        ]
        return self.measure.value(self.attributes(node, self.state[node]), children)

    def price(self, node: int, link: int) -> float:
        """Return an OR node's value by one link, as far as doubles tell."""
        index = self.index
        return index.cost[node] + (index.weight[link] + self.value[index.child[link]])

    def true_price(self, node: int, link: int) -> Any:
        if self.exact is not None:
            return self.exact_value(node, link, link + 1)
        return buffers.typed(self.price(node, link), self.index.floats)

    def first_chosen(self, node: int) -> int:
        """Return the first of a node's links in its best base. They are always consecutive."""
        if self.state[node] & AND:
            return self.index.first[node]
        return self.choice[node]

    def last_chosen(self, node: int) -> int:
        if self.state[node] & TERMINAL:
            return NO_LINK
        if self.state[node] & AND:
            return self.index.last[node]
        return self.choice[node] + 1 if self.choice[node] != NO_LINK else NO_LINK

    def chosen_links(self, node: int) -> range | None:
        """Return a node's links in its best base, or None at a tip."""
        is_tip = self.state[node] & TIP
        return None if is_tip else range(self.first_chosen(node), self.last_chosen(node))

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

    def chain(self, top: int, bottom: int) -> list[int] | None:
        """Return the nodes from ``top`` down to ``bottom`` along the choices, or None."""
        index, met = self.index, self.met
        self.stamp += 1
        self.mark[top], met[0] = self.stamp, top
        done, size = 0, 1
        while done < size and self.mark[bottom] != self.stamp:
            self.pacer.tick()
            node = met[done]
            done += 1
            for link in range(self.first_chosen(node), self.last_chosen(node)):
                child = index.child[link]
                if self.mark[child] != self.stamp:
                    self.mark[child], self.met_from[child], met[size] = self.stamp, node, child
                    size += 1
        self.work += size
        if self.mark[bottom] != self.stamp:
            return None
        nodes = [bottom]
        while nodes[-1] != top:
            nodes.append(self.met_from[nodes[-1]])
        return nodes[::-1]

    def reaches_negative(self) -> bool:
        """Say whether any link leads from the start to a negative cost, whatever the query."""
        index = self.index
        queue, seen = [self.start], {self.start}
        for node in queue:
            self.pacer.tick()
            if index.node_cost(node) < 0:
                return True
            for link in range(index.first[node], index.last[node]):
                if index.link_weight(link) < 0:
                    return True
                if index.child[link] not in seen:
                    seen.add(index.child[link])
                    queue.append(index.child[link])
        return False

    def value_of(self, node: int, is_float: bool) -> Any:
        """Return a node's value, which is inf if it has none."""
        if self.exact is not None and self.value[node] < INF:
            return self.exact[node]
        return buffers.typed(self.value[node], is_float)

    def has_value(self, node: int) -> bool:
        return self.state[node] != 0 and self.value[node] < INF

    def state_of(self, node: int) -> int:
        return self.state[node]

    def choice_of(self, node: int) -> int:
        return self.choice[node]

    def attributes(self, node: int, state: int) -> Attributes:
        """Return a node's attributes, with the query applied."""
        attributes = self.index.node_attributes(node)
        attributes["goal"] = state & GOAL != 0
        if state & BARRED:
            attributes["cost"] = INF
        return attributes

    def lazy_listing(self, nodes: list[int]) -> Lazy[Listing]:
        """Return how to list a base, whatever becomes of the user's graph."""
        if self.index.borrows:
            for node in nodes:
                self.index.detach(node, self.first_chosen(node), self.last_chosen(node))
        return partial(self.listing, nodes)

    def listing(self, nodes: list[int]) -> Listing:
        """List a base."""
        names, listing = self.index.ids.nodes, {}
        for node in nodes:
            links = self.index.named_links(range(self.first_chosen(node), self.last_chosen(node)))
            listing[names[node]] = (self.attributes(node, self.state[node]), links)
        return listing

    def having(self, flags: int) -> list[int]:
        """Return the nodes that have any of these flags."""
        return [n for n in range(min(self.index.size, self.capacity)) if self.state[n] & flags]

    def inner_nodes(self) -> set[Node]:
        """Return the problem's nodes whose links the run has followed."""
        names = self.index.ids.nodes
        return {names[node] for node in self.having(MET) if not self.state[node] & TERMINAL}

    def dead_ends(self) -> list[Any]:
        """Return the leaves that were met and are no goals."""
        index = self.index
        return [
            index.ids.nodes[node]
            for node in self.having(MET)
            if not self.state[node] & TERMINAL and index.first[node] == index.last[node] != NO_LINK
        ]
