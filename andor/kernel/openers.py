"""Quick ways to fill an index from a live graph, from callbacks and from rules.

Each takes only what is in its usual form, and leaves the rest to the plain :class:`Opener`.
"""

from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import AND, DOUBLE_LIMIT, GOAL, TIP
from andor.kernel.index import Index, Opener
from andor.kernel.pacer import Pacer
from andor.model.attributes import check_parts
from andor.model.problems import check_iterable
from andor.model.rules import RuleNode, rule_entry
from andor.model.views.callbacks import refuse_rule_nodes
from andor.support.numbers import as_number


def read_graph(index: Index, opener: Opener, pacer: Pacer) -> int:
    """Index a networkx graph of plain dicts."""
    view = opener.view
    nodes: dict[Any, Any] = view.graph._node
    adjacency: dict[Any, Any] = view.graph._adj
    parallel = view.graph.is_multigraph()
    directed = view.graph.is_directed()
    reader = opener.reader
    index.borrows = True
    parts: list[Any] = []
    for node, attributes in nodes.items():
        pacer.tick()
        for depth in range(3):
            buffers.prefetch_entries(nodes, index.size + 9 - 3 * depth, 1, depth)
        index.ids.add(node)
        usual = type(attributes) is dict and reader.read(attributes)
        if not usual or (reader.flags & AND and not directed):
            attributes = view.attributes(node)
            reader.read(attributes)
        index.add_node(node, reader.flags, reader.cost, attributes)
        parts.append(reader.parts)
    names = index.ids.nodes
    at = -1
    for node, children in adjacency.items():
        pacer.tick()
        for depth in range(4):
            buffers.prefetch_entries(adjacency, at + 9 - 2 * depth, 1, depth)
        in_step = at + 1 < len(names) and names[at + 1] is node
        at = at + 1 if in_step else opener.id_of(index, node)
        if type(children) is not dict or not _read_links(
            index, opener, at, children, view.weight, parallel
        ):
            opener.open(index, at)
        elif index.flags[at] & (AND | GOAL | TIP) == AND:
            if _may_have_lost_parts(parts[at], len(children)):
                check_parts(node, parts[at], children)
    return 0


def _read_links(
    index: Index, opener: Opener, node: int, children: dict[Any, Any], name: Any, parallel: bool
) -> bool:
    first = index.link_count
    usual_name = name == "weight"
    under_and = index.flags[node] & AND
    for child, given in children.items():
        if parallel and len(given) == 1:
            [given] = given.values()
        elif parallel:
            break
        if type(given) is not dict or (under_and and index.by_p):
            break
        data: dict[Any, Any] = given
        weight = data.get(name)
        count: Any = 1
        has_more = len(data) > (weight is not None)
        kept = data if has_more or not usual_name else None
        if has_more:
            count = data.get("count", 1) if under_and else 1
            if "p" in data or not 0 < buffers.plain(count) < DOUBLE_LIMIT:
                break
        if weight is None:
            weight = opener.view.weight_of(index.ids.nodes[node], child, data) if data else 1
            if not data and not usual_name:
                break
        if not _is_plain(weight):
            weight = float(weight) if isinstance(weight, float) else as_number(weight)
            if not _is_plain(weight):
                break
        index.add_link(node, opener.id_of(index, child), weight, count, kept)
    else:
        index.close_links(node, first)
        return True
    index.drop_links(first)
    return False


def _is_plain(value: Any) -> bool:
    return -DOUBLE_LIMIT < buffers.plain(value) < DOUBLE_LIMIT


def _may_have_lost_parts(parts: Any, links: int) -> bool:
    if type(parts) is not tuple:
        return parts is not None
    try:
        return len(parts) > links and len(set(parts)) > links
    except TypeError:
        return True


class _MergingOpener(Opener):
    """Finds the link that a node already has to a child."""

    def __init__(self, view: Any) -> None:
        Opener.__init__(self, view)
        self.store: dict[str, Any] = {}
        self.room = 0

    def earlier_link(self, index: Index, child: int, first: int) -> int:
        """Return the link to ``child`` since ``first``; or -1, and expect it to be the next."""
        if child >= self.room:
            self.room = 2 * index.size
            self.latest = buffers.ints(self.store, "latest", self.room)
        link: int = self.latest[child]
        if first <= link < index.link_count and index.child[link] == child:
            return link
        self.latest[child] = index.link_count
        return -1


class CallbackOpener(_MergingOpener):
    """A state space with no ``cost``, ``weight`` or ``without`` to apply."""

    def __init__(self, view: Any) -> None:
        _MergingOpener.__init__(self, view)
        self.labelled: dict[str, Any] = {}  # links with the same label share their attributes

    def id_of(self, index: Index, node: Any) -> int:
        at = index.ids.add(node)
        if at == index.size:
            is_goal = self.view.is_goal
            index.add_node(node, GOAL if is_goal is not None and is_goal(node) else 0, 0, None)
        return at

    def open(self, index: Index, node: int) -> int:
        state = index.ids.nodes[node]
        first = index.link_count
        for successor in check_iterable("successors", state, self.view.problem.successors(state)):
            self.pacer.tick()
            size = len(successor) if type(successor) is tuple else 0
            if size == 2 and _is_plain(successor[1]):
                child, weight, data = successor[0], successor[1], None
            elif size == 3 and _is_plain(successor[1]) and type(successor[2]) is str:
                child, weight, label = successor
                data = self.labelled.get(label)
                if data is None:
                    data = self.labelled[label] = {"label": label}
            else:
                child, data = self.view.read_successor(state, successor, False)
                weight = data["weight"]
            at = self.id_of(index, child)
            link = self.earlier_link(index, at, first)
            if link < 0:
                index.add_link(node, at, weight, 1, data)
            elif weight < index.link_weight(link):
                index.set_link(link, node, weight, 1, data)
        return index.close_links(node, first)


class RuleOpener(_MergingOpener):
    """A reduction with no ``goal`` or ``without`` to apply. Rules are opened with their problem."""

    def id_of(self, index: Index, node: Any) -> int:
        if type(node) is RuleNode:
            return Opener.id_of(self, index, node)
        at = index.ids.add(node)
        if at == index.size:
            index.add_node(node, 0, 0, None)
        return at

    def open(self, index: Index, node: int) -> int:
        problem = index.ids.nodes[node]
        if type(problem) is RuleNode:
            return Opener.open(self, index, node)
        rules = [
            self.add_rule(index, RuleNode(problem, number), rule)
            for number, rule in enumerate(self.view.rules(problem))
        ]
        first = index.link_count
        for rule in rules:
            index.add_link(node, rule, 0, 1, None)
        return index.close_links(node, first)

    def add_rule(self, index: Index, name: Any, rule: Any) -> int:
        at = index.ids.add(name)
        if at < index.size:
            return at
        given, cost, links = rule.parts, rule.cost, None
        is_list = type(given) is list or type(given) is tuple
        if (
            is_list
            and type(rule.makes) is int
            and rule.makes == 1
            and not index.by_p
            and _is_plain(cost)
        ):
            attributes = {"parts": tuple(given)}
            if rule.label is not None:
                attributes["label"] = rule.label
        else:
            attributes, links = rule_entry(name.problem, rule)
            cost = attributes["cost"]
        parts: tuple[Any, ...] = attributes["parts"]
        for part in parts:
            if type(part) is RuleNode:
                refuse_rule_nodes(name.problem, parts)
        index.add_node(name, AND if parts else AND | GOAL, cost, attributes)
        if links is not None:
            return self.add_links(index, at, self.view.checked_links(name, attributes, links))
        first = index.link_count
        for part in parts:
            self.pacer.tick()
            child = self.id_of(index, part)
            link = self.earlier_link(index, child, first)
            if link < 0:
                index.add_link(at, child, 0, 1, None)
            else:
                count = int(index.factor[link]) + 1
                index.set_link(link, at, 0, count, {"count": count})
        index.close_links(at, first)
        return at
