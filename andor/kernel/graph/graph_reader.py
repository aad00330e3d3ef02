"""The quick reader of a networkx graph."""

from operator import itemgetter
from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import AND, DOUBLE_LIMIT, GOAL, TIP
from andor.kernel.graph.reader import NOTHING, Reader, Sink, is_one, usual_chance
from andor.model.attributes import KIND_LOOKALIKES, Attributes, Links, Node, check_parts
from andor.model.coupling import COUPLING
from andor.model.views.graph import GraphView
from andor.support.numbers import INF

_KIND, _GOAL, _COST, _UNEXPANDED, _PARTS, _MAKES, _LOOKALIKE, _UNUSUAL = range(8)
_ROLES = {"kind": _KIND, "goal": _GOAL, "cost": _COST, "unexpanded": _UNEXPANDED, "makes": _MAKES}
_ROLES |= {"parts": _PARTS} | dict.fromkeys(KIND_LOOKALIKES, _LOOKALIKE)
_ROLES |= dict.fromkeys([*COUPLING, "connective"], _UNUSUAL)
_WEIGHT = itemgetter("weight")


class GraphReader(Reader):
    """A networkx graph that is made of plain dicts."""

    def __init__(self, view: GraphView, backward: bool = False) -> None:
        Reader.__init__(self, view, backward)
        self.graph_view = view
        graph = view.graph
        self.nodes: dict[Node, Attributes] = graph._node
        self.adjacency: dict[Node, Links] = graph._adj
        self.directed, self.parallel = graph.is_directed(), graph.is_multigraph()
        if backward and self.directed:
            self.adjacency = graph._pred
        self.weight: Any = view.weight
        self.weighs, self.usual_name = callable(self.weight), self.weight == "weight"
        self.without = view.without or None
        measure = view.measure
        self.whole_runs, self.may_loop = measure.pays_whole_runs, measure.may_loop
        self.reads_and = not self.parallel and (self.usual_name or not self.may_loop)
        self.reads_left = len(self.nodes) // 32 + 1  # until a look at all is cheap beside them
        self.large = buffers.compiled() and len(self.nodes) > 1000  # for the processor's cache
        self.parts: Any = None  # of the node read last
        self.bare = False  # no node has any attribute

    def read(self, node: Node) -> None:
        self.reads_left -= 1
        if self.reads_left == 0:
            self.bare = not any(self.nodes.values())
        self.read_given(node, NOTHING if self.bare else self.nodes.get(node))

    def read_given(self, node: Node, attributes: Any) -> None:
        self.flags, self.cost, self.parts = 0, 0, None
        is_barred = self.without is not None and node in self.without
        if type(attributes) is not dict or is_barred or not self.read_usual(attributes):
            Reader.read(self, node)
            self.parts = self.attributes.get("parts")
            return
        self.attributes = attributes
        if self.is_goal is not None:
            self.flags = (self.flags & ~GOAL) | self.goal_flag(node)

    def read_usual(self, attributes: Attributes) -> bool:
        """Read a node's attributes, and say whether they were all in their usual form."""
        for key, value in attributes.items():
            known = _ROLES.get(key)
            if known is None:
                continue
            role: int = known
            if role == _KIND:
                if type(value) is str and value == "and" and self.directed:
                    self.flags |= AND
                elif type(value) is not str or value != "or":
                    return False
            elif role == _COST:
                self.cost = value
                if not buffers.plain(value) <= INF:
                    return False
            elif role == _PARTS:
                self.parts = value
            elif role == _MAKES:
                if self.whole_runs:
                    return False
            elif role == _UNUSUAL:
                return False
            elif role == _LOOKALIKE:
                if isinstance(value, str) and "and" in value.lower():
                    return False
            elif value is True:
                self.flags |= GOAL if role == _GOAL else TIP
            elif value is not False:
                return False
        return True

    def expand(self, node: Node, flags: int, attributes: Attributes, sink: Sink) -> int:
        given = self.adjacency.get(node)
        if self.large and type(given) is dict:
            for depth in range(2):
                buffers.prefetch_entries(given, 0, 16, depth)
        parts = attributes.get("parts") if flags & AND else None
        return self.expand_given(node, flags, parts, given, sink)

    def expand_given(self, node: Node, flags: int, parts: Any, given: Any, sink: Sink) -> int:
        is_and = flags & AND != 0
        if type(given) is not dict or (is_and and not self.reads_and):
            return Reader.expand(self, node, flags, {"parts": parts}, sink)
        children: Links = given
        if is_and and not flags & GOAL and _may_lack_parts(parts, len(children)):
            check_parts(node, parts, children)
        if is_and and self.may_loop:
            return self.follow_outcomes(node, flags, children, sink)
        has_chances = False
        for child, data in children.items():
            if not self.follow_usual(node, child, data, is_and, sink):
                parent, below = (child, node) if self.backward else (node, child)
                links = self.graph_view.read_links(parent, below, data, is_and)
                link = min(links, key=_WEIGHT)
                has_chances = has_chances or "p" in link
                sink.link(child, link["weight"], link)
        if has_chances:
            self.checked_links(node, flags, NOTHING)
        return len(children)

    def follow_outcomes(self, node: Node, flags: int, children: Links, sink: Sink) -> int:
        """Give the sink the links of a chance. From the first unusual one on, the view reads."""
        total, checked = 0.0, None
        for child, given in children.items():
            if checked is None and type(given) is dict:
                data: Attributes = given
                p, weight = data.get("p"), data.get("weight")
                if usual_chance(p) > 0 and len(data) == 1 + (weight is not None):
                    if weight is None:
                        weight = self.graph_view.weight_of(node, child, data)
                    sink.link(child, self.checked_weight(node, child, weight), p)
                    total += usual_chance(p)
                    continue
            if checked is None:
                checked = self.checked_links(node, flags, NOTHING)
            if child in checked:
                sink.link(child, checked[child]["weight"], checked[child])
        if checked is None and not is_one(total):
            self.checked_links(node, flags, NOTHING)
        return len(children)

    def follow_usual(self, node: Node, child: Node, given: Any, is_and: bool, sink: Sink) -> bool:
        """Give the sink a link, or say that it is not in its usual form."""
        extra = found = given
        if self.parallel:
            if len(given) != 1:
                return False
            [extra] = given.items()
            found = extra[1]
        if type(found) is not dict:
            return False
        data: Attributes = found
        weight = None if self.weighs else data.get(self.weight)
        others = len(data) - (weight is not None)
        if others and is_and:
            if others > 1 or not 0 < buffers.plain(data.get("count")) < DOUBLE_LIMIT:
                return False
        elif others and "p" in data:
            return False
        if self.weighs:
            ends = (child, node) if self.backward else (node, child)
            weight = self.weight(*ends, given)
            weight = INF if weight is None else weight
        elif weight is None:
            ends = (child, node) if self.backward else (node, child)
            weight = self.graph_view.weight_of(*ends, data) if others or not self.usual_name else 1
        if self.usual_name and not others and not self.parallel:
            extra = None
        if type(weight) is not int:
            weight = self.checked_weight(node, child, weight)
        sink.link(child, weight, extra)
        return True

    def is_plainly_positive(self, most: int) -> bool:
        if self.weighs or self.parallel or len(self.nodes) > most:
            return False
        for children in self.adjacency.values():
            if type(children) is not dict or not _none_negative(children, self.weight):
                return False
        if not any(self.nodes.values()):
            self.bare, self.reads_left = True, 0
            return True
        for attributes in self.nodes.values():
            if "unexpanded" in attributes:
                return False
        return _none_negative(self.nodes, "cost")

    def snapshot(self, node: Node) -> Attributes | None:
        attributes = NOTHING if self.bare else self.nodes.get(node)
        return dict(attributes) if attributes else None


def _none_negative(records: dict[Node, Attributes], name: Any) -> bool:
    for given in records.values():
        if type(given) is not dict:
            return False
        record: Attributes = given
        if not buffers.plain(record.get(name, 0)) >= 0:
            return False
    return True


def _may_lack_parts(parts: Any, links: int) -> bool:
    if type(parts) is not tuple:
        return parts is not None
    try:
        return len(parts) > links and len(set(parts)) > links
    except TypeError:
        return True
