"""Solved-labeling on an index, where a solution may not loop."""

from andor.kernel.and_or.values import Values
from andor.kernel.flags import AND, AWAITED, NO_LINK, SOLVED, TERMINAL, TIP
from andor.kernel.graph.index_view import IndexView
from andor.kernel.pacer import Pacer
from andor.model.attributes import Node
from andor.model.labeling import Label
from andor.model.listings import Listing
from andor.support.numbers import INF


class Labels(Values):
    """Marks each node SOLVED, or AWAITED if it would be solved were every open tip."""

    def __init__(self, view: IndexView) -> None:
        Values.__init__(self, view, Pacer(view.budget, view.is_goal is not None))
        self.exact = None  # no value matters
        index = self.index
        index.link_parents()
        for node in range(index.size):
            is_and = self.meet(node) & AND
            self.pending[node] = index.last[node] - index.first[node] if is_and else 1
        self.supply(self.having(SOLVED), SOLVED)
        self.supply(self.having(TIP), AWAITED)

    def supply(self, nodes: list[int], flag: int) -> None:
        """Flag some nodes, and all that follows from them."""
        index = self.index
        for node in nodes:
            self.pacer.tick()
            self.state[node] |= flag
            slot = index.head[node]
            while slot != NO_LINK:
                parent = index.parent[slot]
                if index.weight[index.inward[slot]] < INF and not self.state[parent] & TERMINAL:
                    self.pending[parent] -= 1
                    if self.pending[parent] == 0:
                        nodes.append(parent)
                slot = index.next[slot]

    def label(self, node: int) -> Label:
        """Return a node's label."""
        state = self.state[node]
        return "solved" if state & SOLVED else "open" if state & AWAITED else "unsolvable"

    def by_node(self) -> dict[Node, Label]:
        """Return every node's label."""
        names = self.index.ids.nodes
        return {names[node]: self.label(node) for node in range(self.index.size)}

    def unsolved_part(self) -> tuple[Listing, set[Node]]:
        """List what the start reaches, down to solved nodes, which stand as goals; and those."""
        index, names = self.index, self.index.ids.nodes
        listing: Listing = {}
        solved = set()
        queue = [self.start]
        self.mark[self.start] = 1
        for node in queue:
            self.pacer.tick()
            attributes, links = self.attributes(node, self.state[node]), {}
            if self.state[node] & SOLVED:
                attributes["goal"] = True
                solved.add(names[node])
            else:
                links = index.named_links(index.links_of(node))
                for link in range(index.first[node], index.last[node]):
                    child = index.child[link]
                    if not self.mark[child]:
                        self.mark[child] = 1
                        queue.append(child)
            listing[names[node]] = (attributes, links)
        return listing, solved
