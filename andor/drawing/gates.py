"""A subject as a fault tree's events and gates, less the nodes that only spell a gate out."""

from collections import Counter, deque

from andor.drawing.names import name_of
from andor.drawing.places import place_of
from andor.drawing.scene import Box, Branch, Scene, Style
from andor.drawing.subjects import Subject
from andor.drawing.text import count_text, figure, plural
from andor.model.attributes import Attributes, Links, Node
from andor.model.rules import RuleNode
from andor.support.naming import name_text
from andor.support.numbers import INF, as_number

_TEXT_WIDTH = 17
_MANY = 12  # events, before a probability that they all share is said only once
_LEGEND = (
    "A gate with a flat base needs all its inputs, one with a curved base any, and k/n at least "
    "k. A circle is a basic event. A triangle with a number leads to its twin."
)
_STATUS = {"solved": "", "unsolvable": "cannot occur"}
_NEGATING = ("not", "nand", "nor", "xor", "iff")  # the symbols with a circle or a doubled base
_LEGEND_OF_NEGATION = " A small circle on top negates; a doubled base is exclusive."


def gate_scene(subject: Subject, style: Style, room: float) -> Scene:
    """Show about ``room`` events, counting each repeat: those that are marked, then the top."""
    return _Gates(subject, style, room).scene


def with_words(scene: Scene) -> Scene:
    """Say in each gate's box what its symbol would, for a layout that has no symbols."""
    for box in scene.boxes:
        if box.symbol == "cut":
            box.notes.append("…")
        elif box.symbol and box.symbol not in ("basic", "house", "undeveloped"):
            box.notes.append(box.symbol_text.replace("/", " of ") or box.symbol.upper())
    scene.legend = "A gate's box says which of its inputs it needs."
    scene.find_levels()
    return scene


class _Gates:
    def __init__(self, subject: Subject, style: Style, room: float) -> None:
        self.subject, self.entries, self.style = subject, subject.entries, style
        self.scene = subject.empty_scene(style, _LEGEND)
        self.boxes = self.scene.boxes_by_node
        own = [
            node
            for node, (attributes, _) in self.entries.items()
            if not (attributes.get("auxiliary") or isinstance(node, RuleNode))
        ]
        goals = [self.entries[node][0] for node in own if self.entries[node][0]["goal"]]
        events = [each for each in goals if not each.get("always_holds")]
        # A cost of 1 on every event only serves to count them.
        self.priced = any(each["cost"] not in (1, INF) for each in events)
        chances = {as_number(each.get("probability")) for each in events}
        self.all_alike = len(goals) >= _MANY and len(chances) == 1 and None not in chances
        if self.all_alike:
            self.scene.remarks.append(f"Every basic event has {_chance(*chances)}")
        tops = self._tops(own)
        below = self._below(tops)
        self._grow(tops, below, room)
        if apart := len(set(own) - below):
            self.scene.remarks.append(f"Not shown: {plural(apart, 'node')} not below the top")
        self.scene.left_out = subject.not_shown(set(own) & below, self.boxes, "gates and events")
        if any(box.symbol in _NEGATING for box in self.scene.boxes):
            self.scene.legend = _LEGEND + _LEGEND_OF_NEGATION
        hours = subject.presentation.get("mission_time")
        if hours is not None and any("probability" in each for each in goals):
            self.scene.remarks.append(f"Probabilities are for a mission time of {figure(hours)} h")

    def _tops(self, own: list[Node]) -> list[Node]:
        if self.subject.start is not None:
            return [self.subject.start]
        used = {child for _, links in self.entries.values() for child in links}
        return [node for node in own if node not in used] or own[:1]

    def _grow(self, tops: list[Node], below: set[Node], room: float) -> None:
        whole = len(tops) + sum(len(self._inputs(node)[1]) for node in below) <= room
        widest = INF if whole else max(room // 6, 3)
        tops = tops[: int(min(len(tops), widest))]
        room -= len(tops)
        marked, others = deque(map(self._box, tops)), deque[Box]()
        while marked or others:
            box = (marked or others).popleft()
            inputs = self._inputs(box.node)[1]
            known = [node for node in inputs if node in self.entries]
            if len(known) > widest:
                first = sorted(known, key=lambda node: node not in self.subject.marked)
                known = [node for node in known if node in first[: int(widest)]]
            if inputs and (not known or len(known) > room):
                box.symbol, box.symbol_text = "cut", ""
                continue
            room -= len(known)
            for node in known:
                if node not in self.boxes:
                    (marked if node in self.subject.marked else others).append(self._box(node))
                self._link(box, self.boxes[node], inputs[node])
            if hidden := len(inputs) - len(known):
                more = self.scene.add_box(None, [f"… {plural(hidden, 'more input')}"], "gap")
                self._link(box, more, {})

    def _below(self, tops: list[Node]) -> set[Node]:
        queue, seen = list(tops), set(tops)
        for node in queue:
            new = [n for n in self._inputs(node)[1] if n not in seen and n in self.entries]
            seen.update(new)
            queue += new
        return seen

    def _inputs(self, node: Node) -> tuple[str, Links]:
        """Return a node's symbol, and the links to its inputs."""
        attributes, links = self.entries[node]
        if attributes["goal"]:
            return "house" if attributes.get("always_holds") else "basic", {}
        if attributes.get("unexpanded"):
            return "undeveloped", {}
        if (connective := attributes.get("connective")) is not None:
            inputs = attributes.get("inputs", tuple(links))
            given: Links = {each: {"count": times} for each, times in Counter(inputs).items()}
            if connective == "imply":
                for each, role in zip(given, ("if", "then"), strict=False):
                    given[each] = {"label": role}
            return str(connective), given
        only = next(iter(links)) if len(links) == 1 else None
        if isinstance(only, RuleNode) and attributes["kind"] == "or":
            rule, parts = self.entries[only]
            if parts and not (rule["cost"] or rule.get("label") or links[only]["weight"]):
                return "and", parts
        if links:
            return attributes["kind"], links
        return "undeveloped" if self.subject.partial else "house", {}

    def _box(self, node: Node) -> Box:
        attributes, lines = self.entries[node][0], self.scene.lettering.lines
        name, label = name_of(node, attributes, self.style), attributes.get("label")
        box = self.boxes[node] = self.scene.add_box(node, [], marked=self.subject.is_bold(node))
        box.goal = attributes["goal"]
        if isinstance(name, RuleNode):
            name = f"option {name.index + 1}" if label is None else label
        if not label or name_text(label) == name_text(name):
            box.name = lines(name, _TEXT_WIDTH)
        elif self.style.get("labels") is None:  # the description leads, and the id follows
            box.name, box.notes = lines(label, _TEXT_WIDTH), lines(name, _TEXT_WIDTH)
        else:
            box.name, box.notes = lines(name, _TEXT_WIDTH), lines(label, _TEXT_WIDTH)
        box.symbol, inputs = self._inputs(node)
        least, most = attributes.get("at_least"), attributes.get("at_most")
        if box.symbol in ("atleast", "cardinality"):
            inputs_in_all = len(attributes.get("inputs", inputs))
            needed = f"{least}/" if box.symbol == "atleast" else f"{least}\N{EN DASH}{most} of "
            box.symbol_text = f"{needed}{inputs_in_all}"
        box.notes += self._facts(box.symbol, attributes)
        box.notes += filter(None, (_STATUS.get(n, n) for n in self.subject.notes.get(node, ())))
        box.look = self.subject.looks.get(node, "dead" if attributes["cost"] == INF else "plain")
        box.place = place_of(node, attributes, self.style)
        return box

    def _facts(self, symbol: str, attributes: Attributes) -> list[str]:
        cost, chance = attributes["cost"], attributes.get("probability")
        if cost == INF:
            return ["ruled out"]
        if symbol == "house":
            return ["true" if attributes["goal"] else "false"]
        if chance is not None:
            return [] if self.all_alike else [_chance(chance)]
        return [f"cost {figure(cost)}"] if cost and (self.priced or symbol != "basic") else []

    def _link(self, gate: Box, head: Box, link: Attributes) -> None:
        label = [] if link.get("label") is None else self.scene.lettering.lines(link["label"])
        if link.get("weight", 0) not in (0, 1):
            label.append(f"link cost {figure(link['weight'])}")
        branch = Branch(head, label, count_text(link.get("count", 1)))
        self.scene.add_way(gate, [branch], gate.marked and head.marked)


def _chance(p: object) -> str:
    return f"p = {p:.4g}" if isinstance(p, float) else f"p = {figure(p)}"
