"""An index read as shared cost sees it: items, and options that cost something and need more."""

from collections.abc import Callable, Mapping
from typing import Any

from andor.kernel import buffers
from andor.kernel.and_or.values import Values
from andor.kernel.flags import AND, BARRED, EXACT, FLOAT, GOAL, MET, RULE, TERMINAL, TIP
from andor.kernel.graph.index_view import IndexView
from andor.kernel.pacer import Pacer
from andor.model.attributes import Node
from andor.support.numbers import INF


class SharedItems(Values):
    """What the start reaches, in ``region``; the first ``done`` of those nodes are expanded.

    A node is an item under its own id, unless it is an AND node or a leaf whose only parent is an
    OR node: then it is part of that node's option. Options are numbered by their links.
    """

    def __init__(self, view: IndexView) -> None:
        super().__init__(view, Pacer(view.budget, True))
        self.region_size = 0
        self.amounts: set[Any] = {0}  # every cost and weight that was met
        self.kinds: set[type] = set()  # their types, int aside
        self.has_tips = False
        self.done = 0
        self.parents = buffers.ints(self.store, "parents", self.capacity)
        self.reach(self.start)
        self.parents[self.start] = 2

    def read(self, most: int) -> bool:
        """Expand nodes until more than ``most`` are met, and say whether none is left."""
        index = self.index
        while self.done < self.region_size <= most:
            node = self.region[self.done]
            if not self.state[node] & TERMINAL:
                if not index.flags[node] & RULE:
                    self.pacer.allow_expansion()
                    self.pacer.expanded += 1
                if self.view.indexer is not None:
                    self.view.indexer.open(node)
                    self.make_room()
                    self.parents = buffers.ints(self.store, "parents", self.capacity)
                for link in range(index.first[node], index.last[node]):
                    self.pacer.tick()
                    if index.weight[link] != 0 or index.link_flags[link]:
                        self.note(index.link_weight(link), index.link_flags[link])
                    if not self.state[index.child[link]]:
                        self.reach(index.child[link])
                    self.parents[index.child[link]] += 1
            self.mark[node] = -1
            self.done += 1
        return self.done == self.region_size

    def stop_reading(self) -> None:
        """Go on with no more callbacks, and so with fewer looks at the clock."""
        self.pacer.report()
        self.pacer = Pacer(self.view.budget, False)

    def reach(self, node: int) -> None:
        self.meet(node)
        if not self.index.flags[node] & TIP:
            self.state[node] &= ~TIP  # it is only unread, and will be read
        elif self.state[node] & TIP:
            self.has_tips = True
        self.note(self.index.node_cost(node), self.index.flags[node])
        self.parents[node] = 0
        self.region[self.region_size] = node
        self.region_size += 1
        self.pacer.generated += 1

    def note(self, amount: Any, flags: int) -> None:
        self.amounts.add(amount)
        if flags & (FLOAT | EXACT):
            self.kinds.add(float if flags & FLOAT else type(amount))

    def options(
        self,
        whole: dict[Any, int],
        tip: int | None,
        build: Callable[[int, int, int, set[int]], Any],
    ) -> dict[int, list[Any]]:
        """Return each item's options, as ``build(number, item, cost, needs)``.

        ``whole`` turns amounts into costs. Open tips need the item ``tip``, or have no option.
        """
        index = self.index
        self.whole = whole
        items: dict[int, list[Any]] = {}
        inside: set[int] = set()
        for at in range(self.region_size):
            self.pacer.tick()
            node = self.region[at]
            if node in inside:
                continue
            options: list[Any] = []
            items[node] = options
            if self.state[node] & (AND | TERMINAL) or at >= self.done:
                needs: set[int] = set()
                cost = self.way(node, tip, needs)
                if cost is not None:
                    options.append(build(index.link_count + node, node, cost, needs))
                continue
            own = whole[self.index.node_cost(node)]
            for link in range(index.first[node], index.last[node]):
                self.pacer.tick()
                child = index.child[link]
                if self.parents[child] == 1 and self.state[child] & (AND | TERMINAL):
                    inside.add(child)
                    needs = set()
                    cost = self.way(child, tip, needs)
                else:
                    cost, needs = 0, {child}
                if cost is not None and index.weight[link] < INF and node not in needs:
                    options.append(build(link, node, own + self.link_cost(link) + cost, needs))
        return items

    def way(self, node: int, tip: int | None, needs: set[int]) -> Any:
        """Return the cost of a node without a choice and add its needs; None if it is no use."""
        index = self.index
        if self.state[node] & BARRED:
            return None
        cost = self.whole[self.index.node_cost(node)]
        if self.state[node] & GOAL:
            return cost
        if self.state[node] & TIP:
            if tip is None:
                return None
            needs.add(tip)
            return cost
        if self.is_waiting(node) or index.first[node] == index.last[node]:
            return None
        for link in range(index.first[node], index.last[node]):
            if index.weight[link] == INF:
                return None
            cost += self.link_cost(link)
            needs.add(index.child[link])
        return cost

    def link_cost(self, link: int) -> Any:
        if self.index.weight[link] == 0 and not self.index.link_flags[link] & EXACT:
            return 0
        return self.whole[self.index.link_weight(link)]

    def is_waiting(self, node: int) -> bool:
        """Say whether a node that was met is still to be expanded."""
        return self.mark[node] == 0 and not self.state[node] & TERMINAL

    def choose(self, plan: Mapping[int, Any]) -> list[int]:
        """Take over the choices of a plan, and return the nodes of its base."""
        for item, option in plan.items():
            if item >= 0:
                self.choice[item] = option.number
        return self.base_nodes(self.start)

    def inner_nodes(self) -> set[Node]:
        names = self.index.ids.nodes
        return Values.inner_nodes(self) - {names[n] for n in self.having(MET) if self.is_waiting(n)}
