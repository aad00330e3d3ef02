"""Fills an index from a reader: all at once, or node by node as a search asks."""

from collections.abc import Iterable, Sized
from typing import cast

from andor.kernel import buffers
from andor.kernel.buffers import Store
from andor.kernel.flags import AND, BARRED, GOAL, NO_LINK, NO_NODE, RULE, TIP
from andor.kernel.graph.forms import reader_for
from andor.kernel.graph.graph_reader import GraphReader
from andor.kernel.graph.index import Index
from andor.kernel.graph.reader import Extra, Sink
from andor.kernel.pacer import Pacer
from andor.model.attributes import Node
from andor.model.views.view import View
from andor.support.limits import UNLIMITED
from andor.support.numbers import INF, Number


class Indexer(Sink):
    """The index of a view, with its query applied."""

    def __init__(self, view: View) -> None:
        self.reader = reader = reader_for(view)
        is_graph = isinstance(reader, GraphReader)
        size = len(cast(Sized, view.nodes())) if is_graph else 0
        self.index = Index(size, is_graph, view.measure.pays_whole_runs)
        calls_back = not is_graph or view.tests_goals() or callable(view.query.weight)
        self.pacer = Pacer(view.budget, calls_back)
        self.factor = view.measure.factor or "count"
        self.parent = NO_NODE  # the node that is being opened
        self.first = 0  # and its first link
        self.next_rule = 0  # rules mostly come in the order of their ids, and are slow to hash
        self.listed = 0  # the nodes before this one have been opened
        self.store: Store = {}
        self.room = 0
        if not view.listed:
            self.id_of(view.start)

    def id_of(self, node: Node) -> int:
        """Return a node's id, adding the node if it is new."""
        index, reader = self.index, self.reader
        at = index.ids.add(node)
        if at == index.size:
            reader.read(node)
            index.add_node(node, reader.flags, reader.cost, reader.attributes)
        return at

    def open(self, node: int) -> None:
        """Read a node's links, unless they are known."""
        index = self.index
        if index.first[node] == NO_LINK:
            self.parent, self.first = node, index.link_count
            if not index.flags[node] & TIP:
                name = index.ids.nodes[node]
                self.reader.expand(name, index.flags[node], index.attributes[node], self)
            index.close_links(node, self.first)
            index.condense(node)

    def open_all(self, passed: int, most: int = UNLIMITED) -> bool:
        """Open every node and those that this adds, or say False past ``most`` problems.

        Goals and unavailable nodes get links only if GOAL, or BARRED, is among the ``passed``.
        """
        index = self.index
        problems = counted = 0
        while self.listed < index.size:
            self.pacer.tick()
            while counted < index.size:
                problems += not index.flags[counted] & RULE
                counted += 1
            if problems > most:
                return False
            ends = BARRED if index.cost[self.listed] == INF else 0  # beyond it there may be no end
            if (ends | (index.flags[self.listed] & GOAL)) & ~passed:
                index.close_links(self.listed, index.link_count)
            else:
                self.open(self.listed)
            self.listed += 1
        return True

    def read_all(self, roots: Iterable[Node]) -> Index:
        """Index all that some nodes reach. A graph is read whole, in the order of its dicts."""
        if isinstance(self.reader, GraphReader):
            self.read_graph(self.reader)
        else:
            for node in roots:
                self.pacer.tick()
                self.id_of(node)
            self.open_all(GOAL | BARRED)
        return self.index

    def read_graph(self, reader: GraphReader) -> None:
        index, names, parts = self.index, self.index.ids.nodes, []
        for node, attributes in reader.nodes.items():
            self.pacer.tick()
            for depth in range(3):
                buffers.prefetch_entries(reader.nodes, index.size + 9 - 3 * depth, 1, depth)
            index.ids.add(node)
            reader.read_given(node, attributes)
            index.add_node(node, reader.flags, reader.cost, reader.attributes)
            parts.append(reader.parts)
        at = NO_NODE
        for node, children in reader.adjacency.items():
            self.pacer.tick()
            for depth in range(4):
                buffers.prefetch_entries(reader.adjacency, at + 9 - 2 * depth, 1, depth)
            at = at + 1 if at + 1 < len(names) and names[at + 1] is node else self.id_of(node)
            self.parent, self.first = at, index.link_count
            if not index.flags[at] & TIP:
                reader.expand_given(node, index.flags[at], parts[at], children, self)
            index.close_links(at, self.first)

    def link(self, child: Node, weight: Number, extra: Extra) -> None:
        self.pacer.tick()
        index, parent = self.index, self.parent
        is_and = index.flags[parent] & AND != 0
        at = self.next_rule
        if is_and or at >= index.size or index.ids.nodes[at] is not child:
            at = self.id_of(child)
        if index.flags[at] & RULE:
            self.next_rule = at + 1
        link = self.earlier_link(at) if self.reader.repeats else NO_LINK
        if link == NO_LINK:
            if type(extra) is float or type(extra) is int:
                index.add_outcome(parent, at, weight, extra)
                return
            factor = extra.get(self.factor, 1) if is_and and extra is not None else 1
            index.add_link(parent, at, weight, factor, extra)
        elif is_and:  # a part that its rule lists again
            count = int(index.factor[link]) + 1
            index.set_link(link, parent, weight, count, {"count": count})
        elif weight < index.link_weight(link):
            index.set_link(link, parent, weight, 1, extra)

    def earlier_link(self, child: int) -> int:
        """Return the parent's link to ``child``; or NO_LINK, and expect it to be the next."""
        index = self.index
        if child >= self.room:
            self.room = 2 * index.size
            self.latest = buffers.ints(self.store, "latest", self.room)
        link = self.latest[child]
        if self.first <= link < index.link_count and index.child[link] == child:
            return link
        self.latest[child] = index.link_count
        return NO_LINK
