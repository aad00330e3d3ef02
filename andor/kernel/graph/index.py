"""A problem as integer arrays: whole for a listed one, or growing as a search opens its nodes."""

from collections.abc import Iterable
from threading import Lock
from typing import Any

from andor.kernel import buffers
from andor.kernel.buffers import Store
from andor.kernel.flags import (
    AND,
    DOUBLE_LIMIT,
    EXACT,
    FLOAT,
    FLOAT_FACTOR,
    GOAL,
    NO_LINK,
    RULE,
    TIP,
)
from andor.kernel.graph.ids import Ids
from andor.kernel.graph.reader import NOTHING, Extra, attributes_of, detached
from andor.model.attributes import Attributes, Links, Node
from andor.model.rules import RuleNode
from andor.support.numbers import INF, Number, to_float

_LINKING = Lock()  # a snapshot may be asked for its parents by several threads at once
_PICKLED = (
    "ids store attributes extras exact_costs exact_weights size link_count has_and has_tips "
    "has_costs has_parents exact floats negative shrinks least_weight whole_runs"
)
_IN_COLUMNS = frozenset(("kind", "goal", "cost"))
_OF_A_RULE = _IN_COLUMNS | {"parts", "label"}
_OUTCOME = AND  # as a link's flag: its factor is its p, which ``extras`` does not repeat


class Index:
    """Node ``n`` has the links ``first[n]`` up to ``last[n]``; ``first[n]`` is NO_LINK until read.

    Once :meth:`link_parents` has run, the slots ``head[n]``, ``next[head[n]]``, ... hold
    the ``inward`` links of n and each one's ``parent``. ``factor`` is a link's count, or its p
    under expected cost. ``attributes`` and ``extras`` keep the rest of the nodes and links, which
    is the user's own while the index ``borrows`` it. With ``whole_runs``, the cost of a rule that
    makes several is that of them all.
    """

    def __init__(self, nodes: int = 0, borrows: bool = False, whole_runs: bool = False) -> None:
        self.borrows = borrows
        self.whole_runs = whole_runs
        self.ids = Ids(nodes)
        self.store: Store = {}
        self.attributes: list[Attributes] = []
        self.extras: list[Extra] = []
        self.labelled: dict[str | None, Attributes] = {}  # what condensed rules share
        self.exact_costs: dict[int, Number] = {}
        self.exact_weights: dict[int, Number] = {}
        self.size = self.link_count = 0
        self.has_and = self.has_tips = self.has_costs = self.has_parents = False
        self.exact = False  # some number needs more than a double
        self.floats = False
        self.negative = False
        self.shrinks = False  # some factor is below 1
        self.least_weight = INF
        self.resize(nodes, 2 * nodes)

    def resize(self, nodes: int, links: int) -> None:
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

    def add_node(self, node: Node, flags: int, cost: Number, attributes: Attributes) -> int:
        """Fill in the next id, which ``ids`` has just given out. The cost is checked."""
        at = self.size
        if at == self.node_room:
            self.resize(at + at // 2 + 16, self.link_room)
        if flags & AND and not self.has_and:
            self.has_and = True
            self.resize(self.node_room, self.link_room)
        self.number_flags = RULE if type(node) is RuleNode else 0
        self.cost[at] = self.number(cost)
        if self.cost[at] or self.number_flags & (EXACT | FLOAT):
            self.has_costs = True
        if flags & TIP and self.cost[at] < INF:
            self.has_tips = True
        if self.number_flags & EXACT:
            self.exact_costs[at] = cost
        self.flags[at] = flags | self.number_flags
        self.first[at] = self.last[at] = NO_LINK
        if self.has_parents:
            self.head[at] = NO_LINK
        self.attributes.append(attributes)
        self.size += 1
        return at

    def add_link(
        self, parent: int, child: int, weight: Number, factor: Number, extra: Extra
    ) -> int:
        """Append a link, whose numbers are checked."""
        link = self.link_count
        if link == self.link_room:
            self.resize(self.node_room, link + link // 2 + 16)
        self.child[link] = child
        self.extras.append(None)
        self.link_count += 1
        return self.set_link(link, parent, weight, factor, extra)

    def add_outcome(self, parent: int, child: int, weight: Number, p: float) -> int:
        """Append a link that has only a weight and a p, which a double holds."""
        link = self.add_link(parent, child, weight, p, None)
        self.link_flags[link] |= _OUTCOME
        return link

    def set_link(self, link: int, parent: int, weight: Number, factor: Number, extra: Extra) -> int:
        self.number_flags = 0
        self.weight[link] = self.number(weight)
        if self.number_flags & EXACT:
            self.exact_weights[link] = weight
        if self.flags[parent] & AND:
            weight_flags = self.number_flags
            self.factor[link] = self.number(factor)
            if self.factor[link] < 1 or (self.number_flags & EXACT and factor < 1):
                self.shrinks = True
            self.number_flags = weight_flags | (FLOAT_FACTOR if type(factor) is float else 0)
        self.least_weight = min(self.least_weight, self.weight[link])
        self.link_flags[link] = self.number_flags
        self.extras[link] = extra
        return link

    def close_links(self, node: int, first: int) -> None:
        """Give a node the links that were appended since ``first``."""
        self.first[node] = first
        self.last[node] = self.link_count
        if self.has_parents:
            for link in range(first, self.link_count):
                self.enlist(link, link, node)

    def condense(self, node: int) -> None:
        """Let a rule whose parts are just its outcomes share its attributes with others like it."""
        first, last = self.first[node], self.last[node]
        if first >= last or not self.link_flags[first] & _OUTCOME:
            return
        given = self.attributes[node]
        parts, label = given.get("parts"), given.get("label")
        if type(parts) is not tuple or len(parts) != last - first:
            return
        if not _OF_A_RULE.issuperset(given) or ("label" in given and type(label) is not str):
            return
        for link in range(first, last):
            if not buffers.same(parts[link - first], self.ids.nodes[self.child[link]]):
                return
        if label not in self.labelled:
            self.labelled[label] = {"parts": ...} | ({} if label is None else {"label": label})
        self.attributes[node] = self.labelled[label]

    def link_parents(self) -> None:
        """Build the lists of the links into each node, and keep them from now on."""
        if self.has_parents:
            return
        with _LINKING:
            if self.has_parents:
                return
            self.head = buffers.ints(self.store, "head", self.node_room)
            self.parent = buffers.ints(self.store, "parent", self.link_room)
            self.next = buffers.ints(self.store, "next", self.link_room)
            self.inward = buffers.ints(self.store, "inward", self.link_room)
            # Each node's slots lie side by side, so that following them reads memory in order.
            scratch: Store = {}
            free = buffers.ints(scratch, "free", self.size)
            for node in range(self.size):
                self.head[node] = NO_LINK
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

    def enlist(self, slot: int, link: int, parent: int) -> None:
        child = self.child[link]
        self.inward[slot] = link
        self.parent[slot] = parent
        self.next[slot] = self.head[child]
        self.head[child] = slot

    def detach(self, node: int, first: int, last: int) -> None:
        """Make the record of a node and of some of its links independent of the user's graph."""
        if self.borrows:
            self.attributes[node] = dict(self.attributes[node])
            for link in range(first, last):
                self.extras[link] = detached(self.extras[link])

    def freeze(self) -> None:
        """Become a compact snapshot that owes nothing to the source."""
        for node in range(self.size):
            self.condense(node)
            given = self.attributes[node]
            if given.get("parts") is not ...:
                self.attributes[node] = NOTHING if _IN_COLUMNS.issuperset(given) else dict(given)
        alike: dict[Any, Attributes] = {}  # most links differ only by a label or a count
        for link in range(self.link_count):
            if self.extras[link] is not None and type(self.extras[link]) is not str:
                data = attributes_of(self.extras[link])
                data.pop("weight", None)
                if len(data) == 1 and type(next(iter(data.values()))) in (str, int):
                    data = alike.setdefault(next(iter(data.items())), data)
                self.extras[link] = data or None
        if not any(self.attributes):
            self.attributes = []
        if self.extras.count(None) == self.link_count:
            self.extras = []
        self.borrows = False
        self.ids.freeze()
        self.resize(self.size, self.link_count)

    def given_attributes(self, node: int) -> Attributes:
        return self.attributes[node] if self.attributes else NOTHING

    def node_attributes(self, node: int) -> Attributes:
        """Return a checked copy of a node's attributes."""
        flags = self.flags[node]
        attributes = dict(self.given_attributes(node))
        attributes["kind"] = "and" if flags & AND else "or"
        attributes["goal"] = flags & GOAL != 0
        if attributes.get("parts") is ...:
            names = self.ids.nodes
            attributes["parts"] = tuple([names[self.child_of(at)] for at in self.links_of(node)])
        if not (self.whole_runs and "makes" in attributes):
            attributes["cost"] = self.node_cost(node)
        return attributes

    def node_cost(self, node: int) -> Any:
        """Return a node's cost in its own type."""
        if self.flags[node] & EXACT:
            return self.exact_costs[node]
        return buffers.typed(self.cost[node], self.flags[node] & FLOAT != 0)

    def link_weight(self, link: int) -> Any:
        """Return a link's weight in its own type."""
        if self.link_flags[link] & EXACT:
            return self.exact_weights[link]
        return buffers.typed(self.weight[link], self.link_flags[link] & FLOAT != 0)

    def link_extra(self, link: int) -> Extra:
        return self.extras[link] if self.extras else None

    def link_attributes(self, link: int) -> Attributes:
        """Return a checked copy of a link's attributes."""
        attributes = attributes_of(self.link_extra(link))
        flags = self.link_flags[link]
        if flags & _OUTCOME:
            attributes["p"] = buffers.typed(self.factor[link], flags & FLOAT_FACTOR != 0)
        attributes["weight"] = self.link_weight(link)
        return attributes

    def named_links(self, links: Iterable[int]) -> Links:
        """Return some of a node's links as a listing has them."""
        named = {}
        for link in links:
            named[self.ids.nodes[self.child[link]]] = self.link_attributes(link)
        return named

    def is_read(self, node: int) -> bool:
        """Say whether the links of a node are known, or it is a goal."""
        return self.first[node] != NO_LINK or self.flags[node] & GOAL != 0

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
        while slot != NO_LINK:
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

    def has_zero_factor(self) -> bool:
        """Say whether some link out of an AND node has the factor 0, as far as a double tells."""
        for node in range(self.size):
            if self.flags[node] & AND:
                for link in range(self.first[node], self.last[node]):
                    if self.factor[link] == 0:
                        return True
        return False

    def having(self, flags: int) -> list[int]:
        """Return the nodes that have any of these flags."""
        return [node for node in range(self.size) if self.flags[node] & flags]

    def __reduce__(self) -> tuple[Any, ...]:
        return Index, (), {name: getattr(self, name) for name in _PICKLED.split()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)
        self.resize(self.size, self.link_count)
