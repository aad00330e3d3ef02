"""From a graph to a scene: rule nodes fold into arcs, and attributes become short labels."""

from collections import Counter
from functools import cached_property

from andor.drawing.excerpts import Room, excerpt_of
from andor.drawing.labels import Labels
from andor.drawing.names import name_of, told_apart
from andor.drawing.places import place_of
from andor.drawing.reading import PARALLEL, TYPED
from andor.drawing.scene import Box, Branch, Look, Scene, Style, Way, users_node
from andor.drawing.subjects import Subject
from andor.drawing.text import is_board, one_line, plural
from andor.model.attributes import NEGATING, Attributes, Node
from andor.model.rules import RuleNode
from andor.support.errors import ProblemError
from andor.support.naming import name_text
from andor.support.numbers import INF
from andor.support.wording import quote

_MOST_PARALLEL = 3
_MOST_EFFORT = 800
_FEWEST_MIRRORED = 6  # links, before they read as the rule


def compose(subject: Subject, style: Style, room: Room | None = None) -> Scene:
    """Choose what to show of a subject, and word it."""
    if "max_nodes" in style:
        return _Folding(subject, style, Room.for_nodes(style["max_nodes"])).scene
    room = room or Room()
    while (scene := _Folding(subject, style, room).scene).effort > _MOST_EFFORT:
        room = room.halved()
    return scene


class _Folding:
    def __init__(self, subject: Subject, style: Style, room: Room) -> None:
        self.subject, self.entries = subject, subject.entries
        self.scene = subject.empty_scene(style)
        self.lines = self.scene.lettering.lines
        self.excerpt = excerpt_of(subject, room)
        self.kept = self.excerpt.kept
        self.boxes = self.scene.boxes_by_node
        self.rules = self._foldable_rules()

        self.labels = Labels(subject, self.kept, self.scene.lettering)
        self.has_goal = any(self.entries[node][0]["goal"] for node in self.kept)

        for node in self.kept:
            if node not in self.rules:
                self._add_problem(node)
        names = {users_node(node): box.name for node, box in self.boxes.items()}
        renamed = told_apart(names, self.lines, style)
        for node, box in self.boxes.items():
            box.name = renamed.get(users_node(node), box.name)
            if self.entries[node][0]["kind"] == "and":
                self._add_parts(box, node)
            else:
                self._add_options(box)
        self._note_what_is_left_out()
        self.scene.find_levels()

    def _foldable_rules(self) -> set[Node]:
        parents = Counter(child for children in self.kept.values() for child in children)
        return {
            child
            for node, children in self.kept.items()
            if not isinstance(node, RuleNode) and self.entries[node][0]["kind"] == "or"
            for child in children
            if isinstance(child, RuleNode)
            and parents[child] == 1
            and child != self.subject.start
            and self.subject.looks.get(child) != "focus"
            and (self.entries[child][0]["goal"] or self.kept[child])
            and self.entries[child][0]["kind"] == "and"
        }

    def _add_problem(self, node: Node) -> None:
        attributes, links = self.entries[node]
        if attributes.get("connective") in NEGATING:
            raise ProblemError(
                f"gate {quote(node)} uses {attributes['connective']!r}, a negation, which arcs "
                "cannot show; draw it with notation='gates'"
            )
        name = name_of(node, attributes, self.scene.style)
        box = self.boxes[node] = self.scene.add_box(node, self.lines(name), attributes["kind"])
        box.board, box.place = is_board(name), place_of(node, attributes, self.scene.style)
        box.marked = self.subject.is_bold(node)
        box.goal = attributes["goal"] or node == self.subject.end
        label = attributes.get("label")
        if label is not None and name_text(label) != name_text(name):
            box.notes += self.lines(label)
        box.notes += map(one_line, attributes.get(TYPED, ()))
        said = self.subject.notes.get(node, [])
        if self.subject.looks.get(node) != "focus" or not said:
            box.notes += self.labels.of_problem(node, attributes)
        is_leaf = not (links or box.goal or self.subject.partial)
        look: Look = "plain"
        if attributes["cost"] == INF:
            look = "dead"
        elif attributes.get("unexpanded") and not box.goal:
            look = "open"
        elif is_leaf and (self.has_goal or "unsolvable" in said):
            look = "dead"
            said = ["dead end" if note == "unsolvable" else note for note in said] or ["dead end"]
        box.notes += said
        box.look = look if node == self.subject.end else self.subject.looks.get(node, look)

    def _add_options(self, box: Box) -> None:
        node = box.node
        links = self.entries[node][1]
        for child in self.kept[node]:
            link = links[child]
            if child in self.rules:
                self._add_parts(box, child, link)
            elif not self._merge_with_reverse(node, child, link):
                for each in [link, *link.get(PARALLEL, ())[:_MOST_PARALLEL]]:
                    marked = each is link and self.subject.is_bold(node, child)
                    way = self._add_link(box, self.boxes[child], self.labels.of_link(each), marked)
                    self.scene.ways_by_link.setdefault((node, child), way)
        hidden = len(links) - len(self.kept[node])
        leap = self.excerpt.leap
        if leap is not None and leap[0] == node:
            gap = self.scene.add_box(None, [f"… {leap[2]:,} more …"], "gap", box.marked)
            self._add_link(box, gap, [], box.marked)
            self._add_link(gap, self.boxes[leap[1]], [], box.marked)
            hidden -= 1
        if hidden > 0 and not self.subject.growing:
            box.notes.append(f"+{plural(hidden, 'option' if self.labels.has_and else 'link')} …")

    def _add_link(self, tail: Box, head: Box, label: list[str], marked: bool) -> Way:
        way = self.scene.add_way(tail, [Branch(head, label)], marked)
        way.arrow = "back" if self.subject.pointers else "forward"
        return way

    @cached_property
    def _is_two_way(self) -> bool:
        """Whether it goes without saying that a link can be followed back, as on a road map."""
        mirrored = [
            node in back
            for node, children in self.kept.items()
            for child in children
            if (back := self.entries[child][1])
        ]
        return not self.subject.directed or (len(mirrored) >= _FEWEST_MIRRORED and all(mirrored))

    def _merge_with_reverse(self, node: Node, child: Node, link: Attributes) -> bool:
        """Let one line stand for a link and its mirror image."""
        way = self.scene.ways_by_link.get((child, node))
        if way is None or node == child or self.subject.growing or way.tail.kind == "and":
            return False
        reverse = self.entries[child][1][node]
        if self.subject.directed and (
            link.get(PARALLEL) or self.labels.of_link(reverse) != self.labels.of_link(link)
        ):
            return False
        if way.marked != self.subject.is_bold(node, child) and not self._is_two_way:
            return False  # a marked line has one head, which would hide the link back
        if self.subject.is_bold(node, child):
            way.arrow = "both" if way.marked else "back"
            way.marked = True
        elif not way.marked:
            way.arrow = "both" if self.subject.directed else "none"
        return True

    def _add_parts(self, box: Box, node: Node, into: Attributes | None = None) -> None:
        """Add the links of an AND node: the box itself, or its rule behind the link ``into``."""
        attributes, links = self.entries[node]
        marked = self.subject.is_bold(node) and bool(into is not None or self.subject.marked[node])
        label = [] if into is None else self.labels.of_rule(attributes, into)
        branches = [
            Branch(self.boxes[child], *self.labels.of_part(links[child]))
            for child in self.kept[node]
        ]
        hidden = len(links) - len(branches)
        if hidden and not branches:
            box.notes.append(f"+{plural(hidden, 'part')} …")
        elif hidden:
            branches.append(Branch(self.scene.add_box(None, [f"… {hidden:,} more"], "gap", marked)))
        if into is not None and not branches:
            if len(self.entries[box.node][1]) == 1 and not self.subject.growing:
                # The only way to solve it needs nothing else, so the problem is a goal.
                box.goal = True
                word = None if box.node in self.labels.valued else "cost"
                box.notes[:0] = self.labels.of_price(attributes, into, word)
                return
            word = "cost" if "label" in attributes else "price"
            name = self.labels.of_price(attributes, into, word) or ["price 0"]
            price = self.scene.add_box(node, name, "price", marked)
            price.goal, label = True, []
            branches = [Branch(price)]
        if len(branches) == 1:
            branches[0].label, label = self.labels.joined(label, branches[0].label), []
        if branches:
            way = self.scene.add_way(box, branches, marked)
            way.label = label
            for child in self.kept[node] if into is None else [node]:
                self.scene.ways_by_link[box.node, child] = way

    def _note_what_is_left_out(self) -> None:
        problems = [node for node in self.entries if type(node) is not RuleNode]
        cut = sum(len(self.entries[node][1]) - len(shown) for node, shown in self.kept.items())
        links = f"Not shown: {plural(cut, 'link')}" if cut else ""
        self.scene.left_out = self.subject.not_shown(problems, self.kept, "nodes") or links
