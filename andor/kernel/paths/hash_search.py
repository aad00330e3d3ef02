"""The best-first loop over any reader, whose nodes are hashed as they are met."""

from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import DOUBLE_LIMIT, NO_NODE
from andor.kernel.graph.ids import Ids
from andor.kernel.graph.reader import NOTHING, Extra
from andor.kernel.paths.best_first import BestFirst
from andor.model.attributes import Attributes, Node
from andor.support.numbers import INF, Number


class HashSearch(BestFirst):
    """A run on a live graph, on callbacks, or on any other view."""

    def prepare_tables(self) -> None:
        self.ids = Ids()
        self.weights: list[Any] = []
        self.extras: list[Extra] = []

    def add_start(self, state: Node) -> None:
        self.link(state, 0, None)
        self.least_weight = INF

    def generate_successors(self, node: int) -> int:
        return self.reader.expand(self.ids.nodes[node], 0, NOTHING, self)

    def link(self, child: Node, weight: Number, extra: Extra) -> None:
        self.pacer.tick()
        number = buffers.plain(weight)
        if not 0 <= number < DOUBLE_LIMIT:
            if number == INF:
                return
            self.refuse_link(self.state(self.current), child, weight)
            number = 0
            if self.ranking is None:
                self.widen()
        if number < self.least_weight:
            self.least_weight = number
        if self.repeats < 0:
            node = self.ids.add(child)
        elif self.is_ancestor(child, self.repeats):
            return
        else:
            node = self.ids.append(child)
        if node == self.size:
            self.read(child)
            self.meet_read()
            self.weights.append(None)
            self.extras.append(None)
        elif self.leaving + number >= self.g[node] and self.ranking is None:
            return  # as most links end, so spare them the call
        if self.relax(node, number, type(weight) is float, weight):
            self.weights[node] = weight
            self.extras[node] = extra
            if self.observer is not None:
                self.observer.arrive(self.arrival(node))

    def graft(self, state: Node, child: Node, weight: Number, extra: Extra) -> None:
        self.stand_at(self.known(state))
        self.link(child, weight, extra)

    def state(self, node: int) -> Node:
        return self.ids.nodes[node]

    def find(self, state: Node) -> int:
        node = self.ids.find(state)
        return node if node < self.size else NO_NODE

    def pointer_weight(self, node: int) -> Any:
        return self.weights[node]

    def pointer_extra(self, node: int) -> Extra:
        return self.extras[node]

    def node_snapshot(self, node: int) -> Attributes | None:
        return self.reader.snapshot(self.state(node))
