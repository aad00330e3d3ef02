"""Which nodes of a large graph to show: what is marked, then its surroundings."""

from collections import deque
from collections.abc import Collection, Iterator, Mapping
from itertools import islice

import attrs

from andor.drawing.reading import Derived, Entries
from andor.drawing.subjects import Subject
from andor.model.attributes import Node
from andor.model.rules import RuleNode
from andor.support.numbers import INF

_ROOMY_FAN = 8
_WIDEST_FAN = 12
_OPTIONS_A_ROUND = 5
_FRAMING_ROUNDS = 2
_OPTIONS_LOOKED_AT = 40


@attrs.frozen
class Room:
    """How much a picture may hold. Layout time depends on links more than on nodes.

    ``around`` limits the unmarked nodes of a graph that does not fit whole, and ``tangle`` is
    how many links a graph may have beyond those of a roomy tree, and still be read whole.
    """

    nodes: float = 120
    links: float = 200
    around: float = 50
    tangle: float = 85

    def halved(self) -> "Room":
        """Return half the room."""
        return Room(*(limit // 2 for limit in attrs.astuple(self)))

    @classmethod
    def for_nodes(cls, most: int | None) -> "Room":
        """Return the room that the user's ``max_nodes`` asks for."""
        return cls(INF, INF, INF, INF) if most is None else cls(most, 4 * most, most, INF)


@attrs.define(eq=False)
class Excerpt:
    """The nodes to show, each with the children to show of it.

    ``leap`` is the last node before, and the first after, the middle of a long path, with the
    number of problems between them. ``leapt`` holds that middle.
    """

    entries: Entries
    room: float
    link_room: float
    kept: dict[Node, dict[Node, None]] = attrs.Factory(dict)
    leap: tuple[Node, Node, int] | None = None
    leapt: frozenset[Node] = frozenset()

    def size_of(self, node: Node) -> int:
        """Return how many boxes a node would add. A rule with parts folds into its links."""
        if node in self.kept:
            return 0
        return 0 if isinstance(node, RuleNode) and self.entries[node][1] else 1

    def add(self, node: Node) -> None:
        """Show a node."""
        self.room -= self.size_of(node)
        self.kept.setdefault(node, {})

    def link(self, parent: Node, child: Node) -> bool:
        """Show a link, and with a rule its first few parts, if there is room."""
        if child in self.kept[parent]:
            return True
        parts = []
        if isinstance(child, RuleNode) and child not in self.kept:
            parts = list(islice(self.entries[child][1], _WIDEST_FAN))
        lines = len(parts) or parent not in self.kept.get(child, ())  # mirror images share one
        boxes = sum(map(self.size_of, [child, *parts]))
        if boxes > max(self.room, 0) or lines > max(self.link_room, 0) or child in self.leapt:
            return False
        self.link_room -= lines
        for node in [child, *parts]:
            self.add(node)
        self.kept[parent][child] = None
        self.kept[child].update(dict.fromkeys(parts))
        return True


def excerpt_of(subject: Subject, room: Room) -> Excerpt:
    """Choose what to show."""
    entries, marked = subject.entries, subject.marked
    if _fits(Derived(entries, lambda node: entries[node][1]), room):
        return Excerpt(entries, 0, 0, _everything(entries, subject.start))
    excerpt = Excerpt(entries, room.nodes, room.links)
    roots = [next(iter(marked or entries)) if subject.start is None else subject.start]
    if subject.expansions is not None:
        return _as_it_grew(excerpt, roots[0], marked, subject.expansions)
    whole = _fits(marked, room)
    path = None if whole else _as_path(marked, roots[0])
    if path is not None and room.nodes >= _WIDEST_FAN:
        marked, roots = _shorten(excerpt, path, marked, int(room.around) // 6 + 1)
    elif not whole:
        excerpt.room, excerpt.link_room = room.around, room.around * room.links / room.nodes
    _follow(excerpt, roots, marked, None if whole else _WIDEST_FAN)
    # Surroundings should frame what is marked, not bury it.
    framing = bool(marked) and room.around < room.nodes
    excerpt.room = min(excerpt.room, room.around - framing * len(excerpt.kept) // 3)
    excerpt.link_room = min(excerpt.link_room, excerpt.room * room.links / room.nodes)
    if framing and not subject.pointers:
        _frame(excerpt, marked)
    else:
        _surround(excerpt)
    for node in entries if subject.start is None else ():
        if excerpt.room < 1 or excerpt.link_room < 1:
            break
        if node not in excerpt.kept and not isinstance(node, RuleNode):
            excerpt.add(node)
            _surround(excerpt)
    for node, children in excerpt.kept.items():  # a link's mirror image shares its line
        for child in list(children):
            if node in entries[child][1] and not isinstance(node, RuleNode):
                excerpt.kept[child][node] = None
    return excerpt


def _as_it_grew(
    excerpt: Excerpt, start: Node, marked: Mapping[Node, Collection[Node]], expansions: list[Node]
) -> Excerpt:
    """Show the top of the solution in up to half the room, and the first steps in the rest."""
    saved = excerpt.room // 2
    excerpt.room -= saved
    _follow(excerpt, [start], marked, _WIDEST_FAN)
    excerpt.room += saved
    for node in expansions:
        for child in _hidden(excerpt, node) if node in excerpt.kept else ():
            excerpt.link(node, child)
    return excerpt


def _fits(children: Mapping[Node, Collection[Node]], room: Room) -> bool:
    if len(children) > room.nodes + room.links:
        return False
    folded = sum(isinstance(node, RuleNode) and bool(children[node]) for node in children)
    if len(children) - folded > room.nodes:
        return False
    lines = {frozenset((node, child)) for node in children for child in children[node]}
    crowding = sum(max(len(each) - _ROOMY_FAN, 0) for each in children.values())
    tangle = len(lines) + folded - len(children) + crowding
    return len(lines) - folded <= room.links and tangle <= room.tangle


def _everything(entries: Entries, start: Node) -> dict[Node, dict[Node, None]]:
    """List all nodes breadth first, which keeps the start on top and levels together."""
    children = {child for _, links in entries.values() for child in links}
    sources = [node for node in entries if node not in children]
    kept: dict[Node, dict[Node, None]] = {}
    for root in [*([] if start is None else [start]), *sources, *entries]:
        queue = deque([root])
        while queue:
            node = queue.popleft()
            if node not in kept:
                kept[node] = dict.fromkeys(entries[node][1])
                queue.extend(kept[node])
    return kept


def _as_path(marked: Mapping[Node, Collection[Node]], start: Node) -> list[Node] | None:
    path = [start]
    while len(path) <= len(marked) and len(children := marked.get(path[-1], ())) <= 1:
        if not children:
            return path
        path.extend(children)
    return None


def _shorten(
    excerpt: Excerpt, path: list[Node], marked: Mapping[Node, Collection[Node]], each_end: int
) -> tuple[Mapping[Node, Collection[Node]], list[Node]]:
    """Keep the two ends of a long path."""
    problems = [node for node in path if not isinstance(node, RuleNode)]
    if len(problems) <= 2 * each_end:
        return marked, path[:1]
    last, first = problems[each_end - 1], problems[-each_end]
    excerpt.leap = (last, first, len(problems) - 2 * each_end)
    before, after = path.index(last), path.index(first)
    ends, excerpt.leapt = path[:before] + path[after:], frozenset(path[before + 1 : after])
    return {node: marked[node] for node in ends}, [path[0], first]


def _follow(
    excerpt: Excerpt, roots: list[Node], marked: Mapping[Node, Collection[Node]], widest: int | None
) -> None:
    for root in roots:
        excerpt.add(root)
        queue, seen = deque([root]), {root}
        while queue:
            node = queue.popleft()
            for child in islice(marked.get(node, ()), widest):
                if excerpt.link(node, child) and child not in seen:
                    seen.add(child)
                    (queue.appendleft if isinstance(child, RuleNode) else queue.append)(child)


def _hidden(excerpt: Excerpt, node: Node) -> Iterator[Node]:
    """Yield the children that a node might show besides those that it does."""
    attributes, links = excerpt.entries[node]
    shown = excerpt.kept[node]
    for child in () if attributes["goal"] else links:
        if len(shown) >= _WIDEST_FAN:
            return
        if child not in shown and child not in excerpt.leapt:
            yield child


def _surround(excerpt: Excerpt) -> None:
    """Let the nodes take turns to show more of their links, until the picture is full."""
    grew = True
    while grew:
        grew = False
        for node in list(excerpt.kept):
            wanted = _WIDEST_FAN if excerpt.entries[node][0]["kind"] == "and" else _OPTIONS_A_ROUND
            for child in islice(_hidden(excerpt, node), wanted):
                grew |= excerpt.link(node, child)


def _frame(excerpt: Excerpt, marked: Mapping[Node, Collection[Node]]) -> None:
    """Show an option or two that each marked node passed over, among those that tangle nothing."""
    for node in [node for node in excerpt.kept if node in marked] * _FRAMING_ROUNDS:
        for child in islice(_hidden(excerpt, node), _OPTIONS_LOOKED_AT):
            attributes, links = excerpt.entries[child]
            parts = list(islice(links, _WIDEST_FAN)) if attributes["kind"] == "and" else []
            if not any(each in excerpt.kept for each in [child, *parts]):
                if excerpt.link(node, child):
                    for part in parts:
                        excerpt.link(child, part)
                break
