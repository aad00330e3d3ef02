"""The best-first loop over an index: no hashing, and no Python objects until the end."""

from array import array
from typing import Any, cast

from andor.kernel import buffers
from andor.kernel.flags import AND, CLOSED, FLOAT, GOAL, NO_LINK, NO_NODE, TIP
from andor.kernel.graph.index_view import IndexView
from andor.kernel.graph.reader import Extra
from andor.kernel.paths.best_first import BestFirst
from andor.model.attributes import Attributes, Node
from andor.support.numbers import INF, Number, to_float

_LAST_ID = 2**31 - 2


class ArraySearch(BestFirst):
    """A run on an IndexView whose numbers all fit doubles.

    ``local`` maps the index's ids to the run's, plus ``offset``, and ``origin`` maps them back.
    Each run's offset lies above all that earlier ones wrote, so runs reuse that column without
    clearing it, and a short one costs nothing in the size of the graph.
    """

    def prepare_tables(self) -> None:
        view = self.view = cast(IndexView, self.reader.view)
        self.index = view.index
        self.spares = view.spares
        try:
            self.scratch, self.offset = self.spares.pop()
        except IndexError:
            self.scratch, self.offset = {}, _LAST_ID
        self.local = buffers.ints(self.scratch, "local", self.index.size)
        if self.offset > _LAST_ID - self.index.size:
            self.offset = 0
            for origin in range(self.index.size):
                self.local[origin] = -1
        self.landmarks = view.landmarks()
        self.float_h = self.landmarks is not None and self.index.floats
        goals = view.goals
        self.goal = NO_NODE  # the only goal, if the query names just one
        if goals is not None and len(goals) == 1:
            self.goal = self.index.ids.find(next(iter(goals)))
        self.is_goal = view.is_goal
        self.all_alike = goals is not None and not (
            self.index.has_and or self.index.has_tips or self.index.has_costs
        )
        self.asks_h = self.informed and self.landmarks is None
        self.asks_view = bool(view.without)
        self.backward = self.reader.backward
        if self.backward:
            self.index.link_parents()

    def release(self) -> None:
        """Let another run have the scratch column. This one can no longer go on or find nodes."""
        self.pacer.report()
        if self.scratch is not None:
            self.spares.append((self.scratch, self.offset + self.size))
            self.scratch = None

    def grow(self, capacity: int) -> None:
        capacity = max(min(2 * capacity, self.index.size), capacity)  # fewer copies
        BestFirst.grow(self, capacity)
        self.origin = buffers.ints(self.store, "origin", capacity)
        self.via = buffers.ints(self.store, "via", capacity)

    def add_start(self, state: Node) -> None:
        self.follow(NO_LINK, self.view.id_of(state), 0)

    def generate_successors(self, node: int) -> int:
        index = self.index
        origin = self.origin[node]
        if self.backward:
            slot = index.head[origin]
            while slot != NO_LINK:
                link = index.inward[slot]
                self.follow(link, index.parent[slot], index.weight[link])
                slot = index.next[slot]
            return 1
        for link in range(index.first[origin], index.last[origin]):
            self.follow(link, index.child[link], index.weight[link])
        return index.last[origin] - index.first[origin]

    def follow(self, link: int, origin: int, weight: float) -> None:
        if weight < 0:
            self.refuse_link(
                self.state(self.current), self.index.ids.nodes[origin], self.index.link_weight(link)
            )
        if weight == INF:
            return
        if weight < self.least_weight and link != NO_LINK:
            self.least_weight = weight
        node = self.local[origin] - self.offset
        if node < 0:
            node = self.meet_indexed(origin)
            self.local[origin] = node + self.offset
            self.origin[node] = origin
            buffers.prefetch_links(self.index.child, self.index.weight, self.index.first[origin])
        elif self.leaving + weight >= self.g[node] and self.ranking is None:
            return  # as most links end, so spare them the call
        given = None
        if self.ranking is not None:
            given = self.index.link_weight(link) if link != NO_LINK else 0
        is_float = (
            self.index.floats and link != NO_LINK and self.index.link_flags[link] & FLOAT != 0
        )
        if self.relax(node, weight, is_float, given):
            self.via[node] = link
            if self.observer is not None:
                self.observer.arrive(self.arrival(node))

    def meet_indexed(self, origin: int) -> int:
        index = self.index
        flags = 0 if self.all_alike else index.flags[origin]
        cost = 0.0 if self.all_alike else index.cost[origin]
        if self.asks_view or self.ranking is not None or flags & AND or cost < 0:
            self.pacer.tick()
            self.read(index.ids.nodes[origin])
            return self.meet_read()
        if self.goal != NO_NODE:
            flags = (flags & ~GOAL) | (GOAL if origin == self.goal else 0)
        elif self.is_goal is not None:
            self.pacer.tick()
            flags = (flags & ~GOAL) | self.reader.goal_flag(index.ids.nodes[origin])
        if self.backward:
            return self.meet(flags & FLOAT, cost, cost)
        if flags & GOAL:
            return self.meet(flags & (GOAL | FLOAT), cost, cost)
        if self.asks_h and cost < INF:
            self.pacer.tick()
            self.met_flags, self.met_cost = flags & TIP, index.node_cost(origin)
            self.met_h = self.estimate_at(index.ids.nodes[origin], index.given_attributes(origin))
            return self.meet_read()
        h = 0.0 if self.landmarks is None else self.landmarks.estimate(origin)
        return self.meet(flags & (TIP | FLOAT), cost, h)

    def graft(self, state: Node, child: Node, weight: Number, extra: Extra) -> None:
        index = self.index
        self.stand_at(self.known(state))
        origin, target = self.origin[self.current], index.ids.find(child)
        for each in range(index.first[origin], index.last[origin]):
            if index.child[each] == target:
                self.follow(each, target, index.weight[each])

    def state(self, node: int) -> Node:
        return self.index.ids.nodes[self.origin[node]]

    def find(self, state: Node) -> int:
        origin = self.index.ids.find(state)
        return max(self.local[origin] - self.offset, NO_NODE) if origin != NO_NODE else NO_NODE

    def pointer_weight(self, node: int) -> Any:
        return self.index.link_weight(self.via[node])

    def pointer_extra(self, node: int) -> Extra:
        return self.index.link_extra(self.via[node])

    def node_snapshot(self, node: int) -> Attributes | None:
        index, origin = self.index, self.origin[node]
        return index.node_attributes(origin) if index.given_attributes(origin) else None

    def write_distances(self, table: "array[float]", column: int, width: int, sign: int) -> float:
        """Fill a column of a landmark table from a finished run; return its longest distance."""
        longest = 0.0
        store = {"table": table}
        cells = buffers.doubles(store, "table", len(table))
        for node in range(self.size):
            if self.flags[node] & CLOSED:
                row = self.origin[node]
                distance = self.distance(node)
                cells[row * width + column] = sign * distance
                longest = max(longest, distance)
        return longest

    def distance(self, node: int) -> float:
        if self.ranking is not None:
            return to_float(self.estimate(node))
        return self.g[node] + self.h[node]
