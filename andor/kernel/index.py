"""A problem as integer arrays: whole for a listed one, or growing as a search opens its nodes."""

from threading import Lock
from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import AND, DOUBLE_LIMIT, EXACT, FLOAT, FLOAT_FACTOR, GOAL, RULE, TIP
from andor.kernel.ids import Ids
from andor.kernel.pacer import Pacer
from andor.kernel.reader import Reader
from andor.model.attributes import read_node
from andor.model.rules import RuleNode
from andor.support.numbers import INF, to_float

_LINKING = Lock()  # a snapshot may be asked for its parents by several threads at once
_OBJECTS = ("ids", "store", "attributes", "data", "start", "measure", "h", "reach")
_FACTS = (
    *(
        "size",
        "link_count",
        "by_p",
        "has_and",
        "has_tips",
        "has_costs",
        "exact",
        "floats",
    ),
    *("negative", "shrinks", "has_parents", "least_weight"),
)


class Opener:
    """Reads nodes and their links into an index, from any view."""

    def __init__(self, view: Any) -> None:
        self.view = view
        self.reader = Reader()
        self.pacer = Pacer(view.budget, True)

    def id_of(self, index: "Index", node: Any) -> int:
        """Return a node's id, adding the node if it is new."""
        at = index.ids.add(node)
        if at == index.size:
            attributes = self.view.attributes(node)
            self.reader.read(attributes)
            index.add_node(node, self.reader.flags, self.reader.cost, attributes)
        return at

    def open(self, index: "Index", node: int) -> int:
        """Add a node's links."""
        if index.flags[node] & AND and index.flags[node] & (GOAL | TIP):
            return self.add_links(index, node, {})
        links = self.view.all_links(index.ids.nodes[node], index.node_attributes(node))
        return self.add_links(index, node, links)

    def add_links(self, index: "Index", node: int, links: dict[Any, Any]) -> int:
        """Give a node links that the model has checked, and return its id."""
        factor = "p" if index.by_p else "count"
        first = index.link_count
        for child, link in links.items():
            self.pacer.tick()
            index.add_link(
                node, self.id_of(index, child), link["weight"], link.get(factor, 1), link
            )
        index.close_links(node, first)
        return node


class Index:
    """Node ``n`` has the links ``first[n]`` up to ``last[n]``; ``first[n]`` is -1 until it is read.

    Once :meth:`link_parents` has run, the slots ``head[n]``, ``next[head[n]]``, ... down to -1 hold
    the ``inward`` links of n and each one's ``parent``. ``factor`` is a link's count, or its p
    under expected cost. ``attributes`` and ``data`` keep the dicts of nodes and links, which may be
    the user's own until :meth:`detach` copies them.
    """

    def __init__(self, opener: Any = None, nodes: int = 0) -> None:
        self.opener = opener
        self.borrows = False  # some dicts are the user's own
        self.reach: Any = None  # the nodes below the start, in order, once a snapshot knows them
        self.ids = Ids(nodes)
        self.store: dict[str, Any] = {}
        self.attributes: list[Any] = []
        self.data: list[Any] = []
        self.size = self.link_count = 0
        self.start = self.measure = self.h = None
        self.by_p = False
        self.has_and = self.has_tips = self.has_costs = self.has_parents = False
        self.exact = False  # some number needs more than a double
        self.floats = False
        self.negative = False
        self.shrinks = False  # some factor is below 1
        self.least_weight = INF
        self.resize(nodes, 2 * nodes)
        if opener is not None:
            view = opener.view
            self.start = view.start
            self.measure = view.measure if view.measure_stated else None
            self.by_p = view.measure == "expected"
            self.h = view.h

    def resize(self, nodes: int, links: int) -> int:
        store = self.store
        self.node_room = nodes
        self.link_room = links
        self.flags = buffers.octets(store, "flags", nodes)
        self.cost = buffers.doubles(store, "cost", nodes)
        self.first = buffers.ints(store, "first", nodes)
        self.last = buffers.ints(store, "last", nodes)
        self.child = buffers.ints(store, "child", links)
        self.weight = buffers.doubles(store, "weight", links)
        self.link_flags = buffers.octets(store, "link_flags", links)
        if self.has_and:
            self.factor = buffers.doubles(store, "factor", links)
        if self.has_parents:
            self.head = buffers.ints(store, "head", nodes)
            self.parent = buffers.ints(store, "parent", links)
            self.next = buffers.ints(store, "next", links)
            self.inward = buffers.ints(store, "inward", links)
        return 0

    def number(self, value: Any) -> float:
        """Return a checked number as a double, and leave FLOAT or EXACT in ``number_flags``."""
        number = buffers.plain(value)
        if number == INF:
            return number
        if not -DOUBLE_LIMIT < number < DOUBLE_LIMIT:
            self.exact = True
            self.number_flags |= EXACT
            self.negative = self.negative or value < 0
            return min(max(to_float(value), -1e300), 1e300)
        if type(value) is float:
            self.floats = True
            self.number_flags |= FLOAT
        if number < 0:
            self.negative = True
        return number

    def add_node(self, node: Any, flags: int, cost: Any, attributes: Any) -> int:
        """Fill in the next id, which ``ids`` has just given out. The cost is checked."""
        at = self.size
        if at == self.node_room:
            self.resize(at + at // 2 + 16, self.link_room)
        if flags & AND and not self.has_and:
            self.has_and = True
            self.resize(self.node_room, self.link_room)
        if flags & TIP:
            self.has_tips = True
        self.number_flags = RULE if type(node) is RuleNode else 0
        self.cost[at] = self.number(cost)
        if self.cost[at] or self.number_flags & (EXACT | FLOAT):
            self.has_costs = True
        self.flags[at] = flags | self.number_flags
        self.first[at] = self.last[at] = -1
        if self.has_parents:
            self.head[at] = -1
        self.attributes.append(attributes)
        self.size += 1
        return at

    def add_link(self, parent: int, child: int, weight: Any, factor: Any, data: Any) -> int:
        """Append a link, whose numbers are checked."""
        link = self.link_count
        if link == self.link_room:
            self.resize(self.node_room, link + link // 2 + 16)
        self.child[link] = child
        self.data.append(None)
        self.link_count += 1
        return self.set_link(link, parent, weight, factor, data)

    def set_link(self, link: int, parent: int, weight: Any, factor: Any, data: Any) -> int:
        self.number_flags = 0
        self.weight[link] = self.number(weight)
        if self.flags[parent] & AND:
            weight_flags = self.number_flags
            self.factor[link] = self.number(factor)
            if self.factor[link] < 1 or (self.number_flags & EXACT and factor < 1):
                self.shrinks = True
            self.number_flags = weight_flags | (FLOAT_FACTOR if type(factor) is float else 0)
        self.least_weight = min(self.least_weight, self.weight[link])
        self.link_flags[link] = self.number_flags
        self.data[link] = data
        return link

    def drop_links(self, first: int) -> int:
        """Take back the links that were appended since ``first``."""
        self.link_count = first
        del self.data[first:]
        return 0

    def close_links(self, node: int, first: int) -> int:
        """Give a node the links that were appended since ``first``."""
        self.first[node] = first
        self.last[node] = self.link_count
        if self.has_parents:
            for link in range(first, self.link_count):
                self.enlist(link, link, node)
        return 0

    def open(self, node: int) -> int:
        """Read a node's links from the source, unless they are known."""
        if self.first[node] >= 0:
            return 0
        self.opener.open(self, node)
        return 0

    def open_some(self, pacer: Pacer, node: int, most: int, past_goals: bool = False) -> int:
        """Open nodes from ``node`` on, with those that this adds; return the first one left."""
        while node < self.size and most != 0:
            pacer.tick()
            if past_goals or not self.flags[node] & GOAL:
                self.open(node)
            else:
                self.close_links(node, self.link_count)
            node += 1
            most -= 1
        return node

    def link_parents(self) -> int:
        """Build the lists of the links into each node, and keep them from now on."""
        if self.has_parents:
            return 0
        with _LINKING:
            if self.has_parents:
                return 0
            self.head = buffers.ints(self.store, "head", self.node_room)
            self.parent = buffers.ints(self.store, "parent", self.link_room)
            self.next = buffers.ints(self.store, "next", self.link_room)
            self.inward = buffers.ints(self.store, "inward", self.link_room)
            # Each node's slots lie side by side, so that following them reads memory in order.
            scratch: dict[str, Any] = {}
            free = buffers.ints(scratch, "free", self.size)
            for node in range(self.size):
                self.head[node] = -1
                free[node] = 0
            for link in range(self.link_count):
                free[self.child[link]] += 1
            for node in range(1, self.size):
                free[node] += free[node - 1]
            for node in range(self.size - 1, -1, -1):
                for link in range(self.first[node], self.last[node]):
                    free[self.child[link]] -= 1
                    self.enlist(free[self.child[link]], link, node)
            self.has_parents = True
        return 0

    def enlist(self, slot: int, link: int, parent: int) -> None:
        child = self.child[link]
        self.inward[slot] = link
        self.parent[slot] = parent
        self.next[slot] = self.head[child]
        self.head[child] = slot

    def detach(self, node: int, first: int, last: int) -> int:
        """Replace the dicts of a node and of some of its links by copies, or None if bare."""
        self.attributes[node] = dict(self.attributes[node]) if self.attributes[node] else None
        for link in range(first, last):
            data = self.data[link]
            if not data or (len(data) == 1 and "weight" in data and self.is_plain(link)):
                self.data[link] = None
            elif self.borrows:
                self.data[link] = dict(data)
        return 0

    def is_plain(self, link: int) -> bool:
        return not self.link_flags[link] & EXACT

    def freeze(self) -> None:
        """Become a compact snapshot that owes nothing to the source."""
        for node in range(self.size):
            self.detach(node, self.first[node], self.last[node])
            attributes = self.attributes[node]
            if attributes and not self.flags[node] & EXACT and _IN_ARRAYS.issuperset(attributes):
                self.attributes[node] = None
        alike: dict[Any, Any] = {}  # most links differ only by a label or a count
        for link in range(self.link_count):
            data = self.data[link]
            if data is not None and "weight" in data and len(data) == 2 and self.is_plain(link):
                del data["weight"]
                key, value = next(iter(data.items()))
                if type(value) is str or type(value) is int:
                    self.data[link] = alike.setdefault((key, value), data)
        if not any(self.attributes):
            self.attributes = []
        if not any(self.data):
            self.data = []
        self.opener, self.borrows = None, False
        self.ids.freeze()
        self.resize(self.size, self.link_count)

    def node_attributes(self, node: int) -> dict[str, Any]:
        """Return a checked copy of a node's attributes."""
        flags = self.flags[node]
        given = self.attributes[node] if self.attributes else None
        attributes = (
            read_node(self.ids.nodes[node], given or {}) if flags & EXACT else dict(given or ())
        )
        attributes["kind"] = "and" if flags & AND else "or"
        attributes["goal"] = flags & GOAL != 0
        if not flags & EXACT:
            attributes["cost"] = _typed(self.cost[node], flags)
        return attributes

    def node_cost(self, node: int) -> Any:
        """Return a node's cost in its own type."""
        flags = self.flags[node]
        return (
            self.node_attributes(node)["cost"] if flags & EXACT else _typed(self.cost[node], flags)
        )

    def link_weight(self, link: int) -> Any:
        """Return a link's weight in its own type."""
        flags = self.link_flags[link]
        return self.data[link]["weight"] if flags & EXACT else _typed(self.weight[link], flags)

    def link_attributes(self, link: int) -> dict[str, Any]:
        """Return a checked copy of a link's attributes."""
        given = self.data[link] if self.data else None
        attributes = {} if given is None else dict(given)
        attributes["weight"] = self.link_weight(link)
        return attributes

    def links_of(self, node: int) -> range:
        """Return the links out of a node."""
        return range(self.first[node], self.last[node])

    def child_of(self, link: int) -> int:
        """Return the node that a link leads to."""
        return self.child[link]

    def links_into(self, node: int) -> list[tuple[int, int]]:
        """Return (link, parent) for the links into a node."""
        self.link_parents()
        found = []
        slot = self.head[node]
        while slot >= 0:
            found.append((self.inward[slot], self.parent[slot]))
            slot = self.next[slot]
        return found

    def is_symmetric(self) -> bool:
        """Say whether it is quickly seen that every path costs the same backwards."""
        if self.has_costs or self.exact:
            return False
        for node in range(self.size):
            if self.last[node] - self.first[node] > 32:
                return False
            for link in range(self.first[node], self.last[node]):
                child = self.child[link]
                for back in range(self.first[child], self.last[child]):
                    if self.child[back] == node and self.weight[back] == self.weight[link]:
                        break
                else:
                    return False
        return True

    def having(self, flags: int) -> list[int]:
        """Return the nodes that have any of these flags."""
        return [node for node in range(self.size) if self.flags[node] & flags]

    def __reduce__(self) -> tuple[Any, ...]:
        return Index, (), {name: getattr(self, name) for name in _OBJECTS + _FACTS}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)
        self.resize(self.size, self.link_count)


_IN_ARRAYS = frozenset(("kind", "goal", "cost"))


def _typed(number: float, flags: int) -> Any:
    if flags & FLOAT or number == INF:
        return number
    return int(number)
