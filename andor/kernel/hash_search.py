"""The best-first loop over a space, whose nodes are hashed as they are met."""

from typing import Any

from andor.kernel import buffers
from andor.kernel.best_first import BestFirst
from andor.kernel.flags import DOUBLE_LIMIT
from andor.kernel.ids import Ids
from andor.support.numbers import INF


class HashSearch(BestFirst):
    """A run on a live graph, on callbacks, or on any other view."""

    def prepare_tables(self) -> int:
        self.ids = Ids()
        self.weights: list[Any] = []
        self.extras: list[Any] = []
        return 0

    def add_start(self, state: Any) -> None:
        self.link(state, 0, None)
        self.least_weight = INF

    def expand(self, node: int) -> int:
        return self.space.expand(self.ids.nodes[node], self)

    def link(self, child: Any, weight: Any, extra: Any) -> int:
        self.pacer.tick()
        number = buffers.plain(weight)
        if not 0 <= number < DOUBLE_LIMIT:
            weight = self.space.checked_weight(self.state(self.current), child, weight)
            number = buffers.plain(weight)
            if number == INF:
                return 0
            if not number < DOUBLE_LIMIT:
                number = 0
                if self.ranking is None:
                    self.widen()
        if number < self.least_weight:
            self.least_weight = number
        if self.strategy.ancestors < 0:
            node = self.ids.add(child)
        elif self.is_ancestor(child, self.strategy.ancestors):
            return 0
        else:
            node = self.ids.append(child)
        if node == self.size:
            space = self.space
            space.read(child)
            self.meet_given(space.flags, space.cost, space.h)
            self.weights.append(None)
            self.extras.append(None)
        elif self.leaving + number >= self.g[node] and self.ranking is None:
            return 0  # as most links end, so spare them the call
        if self.relax(node, number, type(weight) is float, weight):
            self.weights[node] = weight
            self.extras[node] = extra
            if self.observer is not None:
                self.observer.arrive(self.arrival(node))
        return 0

    def graft(self, state: Any, child: Any, link: dict[str, Any]) -> None:
        self.stand_at(self.known(state))
        self.link(child, link["weight"], self.space.extra_of(link))

    def state(self, node: int) -> Any:
        return self.ids.nodes[node]

    def find(self, state: Any) -> int:
        node = self.ids.find(state)
        return node if node < self.size else -1

    def pointer_weight(self, node: int) -> Any:
        return self.weights[node]

    def pointer_extra(self, node: int) -> Any:
        return self.space.keep(self.extras[node])

    def link_reader(self) -> Any:
        return self.space.link_snapshot

    def node_snapshot(self, node: int) -> Any:
        return self.space.node_snapshot(self.state(node))
