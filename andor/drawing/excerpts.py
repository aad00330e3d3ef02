"""Which nodes of a large graph to show: what is marked, then its surroundings."""

from collections import deque
from collections.abc import Collection, Mapping
from itertools import islice

import attrs

from andor.drawing.reading import Entries
from andor.drawing.subjects import Subject
from andor.model.attributes import Node
from andor.model.rules import RuleNode

_LINKS_PER_NODE = 3  # layout time depends on links more than on nodes
_WIDEST_FAN = 12
_OPTIONS_A_ROUND = 5


@attrs.define(eq=False)
class Excerpt:
    """The nodes to show, each with the children to show of it.

    ``leap`` is the last node before, and the first after, the middle of a long path, with the
    number of nodes between them.
    """

    entries: Entries
    room: float
    link_room: float
    kept: dict[Node, dict[Node, None]] = attrs.Factory(dict)
    leap: tuple[Node, Node, int] | None = None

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
        if sum(map(self.size_of, [child, *parts])) > self.room or self.link_room < len(
            parts or "1"
        ):
            return False
        self.link_room -= len(parts) or 1
        for node in [child, *parts]:
            self.add(node)
        self.kept[parent][child] = None
        self.kept[child].update(dict.fromkeys(parts))
        return True


def excerpt_of(subject: Subject, most: int | None) -> Excerpt:
    """Choose at most ``most`` boxes."""
    entries, marked = subject.entries, subject.marked
    if most is None or _fits(entries, most):
        return Excerpt(entries, 0, 0, _everything(entries, subject.start))
    excerpt = Excerpt(entries, most, _LINKS_PER_NODE * most)
    roots = [_root(subject)]
    if marked:
        whole = (
            _fits({node: (entries[node][0], marked[node]) for node in marked}, most)
            if len(marked) <= 4 * most
            else False
        )  # type: ignore[misc]
        path = None if whole else _as_path(marked, roots[0])
        if path is not None and most >= _WIDEST_FAN:
            marked, roots = _shorten(excerpt, path, marked, most // 8 + 1)
        _follow(excerpt, roots, marked, None if whole else _WIDEST_FAN)
        # Surroundings should frame what is marked, not bury it.
        excerpt.room = min(excerpt.room, most // 3)
        excerpt.link_room = min(excerpt.link_room, 2 * excerpt.room)
    else:
        excerpt.add(roots[0])
    _surround(excerpt, 1 if marked else _OPTIONS_A_ROUND)
    if subject.start is None:
        for node in entries:
            if excerpt.room < 1:
                break
            if node not in excerpt.kept and not isinstance(node, RuleNode):
                excerpt.add(node)
                _surround(excerpt, _OPTIONS_A_ROUND)
    return excerpt


def _fits(entries: Entries, most: int) -> bool:
    if len(entries) > (1 + _LINKS_PER_NODE) * most:
        return False
    folded = sum(isinstance(node, RuleNode) and bool(entries[node][1]) for node in entries)
    links = sum(len(links) for _, links in entries.values())
    return len(entries) - folded <= most and links - folded <= _LINKS_PER_NODE * most


def _root(subject: Subject) -> Node:
    return next(iter(subject.marked or subject.entries)) if subject.start is None else subject.start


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
    ends = [*path[: path.index(last)], *path[path.index(first) :]]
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


def _surround(excerpt: Excerpt, at_a_time: int) -> None:
    """Let the nodes take turns to show more of their options, until the picture is full."""
    leaps_from = None if excerpt.leap is None else excerpt.leap[0]
    grew = True
    while grew:
        grew = False
        for node, shown in list(excerpt.kept.items()):
            attributes, links = excerpt.entries[node]
            if attributes["goal"] or len(shown) >= _WIDEST_FAN or node is leaps_from:
                continue
            wanted = _WIDEST_FAN - len(shown) if attributes["kind"] == "and" else at_a_time
            for child in list(islice((each for each in links if each not in shown), wanted)):
                grew |= excerpt.link(node, child)
