"""A subject as an e-graph: each class is a dashed box of operators, which point at classes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import attrs
import graphviz

from andor.drawing import looks
from andor.drawing.coordinates import read_point
from andor.drawing.dot import Figure, add_caption, blank_dot, users_box, users_link
from andor.drawing.excerpts import Room, excerpt_of
from andor.drawing.looks import Ink, as_strings
from andor.drawing.names import name_of
from andor.drawing.renderer import graphviz_json
from andor.drawing.routes import routes_in
from andor.drawing.scene import Box, Style, rankdir
from andor.drawing.subjects import Subject
from andor.drawing.text import extent, figure, markup, plural
from andor.model.attributes import Node
from andor.model.rules import RuleNode
from andor.support.limits import Budget
from andor.support.numbers import INF

_ROOM = Room(nodes=45, links=90, around=24, tangle=60)
_MOST_ARGUMENTS, _MOST_EQUALS, _FEW_LINES = 12, 3, 16
_SPACED = 'BORDER="0" CELLSPACING="6" CELLPADDING="0"'
_LEGEND = (
    "A dashed box is a class of equal operators. An operator's arguments leave it in their order."
)


@attrs.frozen
class _Operator:
    name: object
    cost: Any
    arguments: Sequence[Node]
    marked: bool
    notes: list[str] = attrs.Factory(list)


class EGraph:
    """The nodes and edges of the picture."""

    def __init__(self, subject: Subject, style: Style) -> None:
        self.subject, self.entries, self.style = subject, subject.entries, style
        self.scene = subject.empty_scene(style, _LEGEND)
        room = Room.for_nodes(style["max_nodes"]) if "max_nodes" in style else _ROOM
        self.kept = excerpt_of(subject, room).kept
        if "max_nodes" not in style:
            self._add_equals()
        self.upright = rankdir(style) in ("TB", "BT")
        self._nodes: dict[str, Ink] = {}
        self._edges: list[tuple[str, str, Ink]] = []

        start = subject.start
        # The reader puts an AND node over the roots, which is no class.
        self.top = start if start in self.kept and self._is_list_of_roots(start) else None
        classes = [n for n in self.kept if not isinstance(n, RuleNode) and n != self.top]
        self.boxes = {node: self.scene.add_box(node, []) for node in classes}
        operators = {node: self._operators(node) for node in classes}
        self.priced = any(each.cost != 1 for found in operators.values() for each in found)
        for node in classes:
            self._add_class(node, operators[node])
        self._add_roots([start] if self.top is None else list(self.kept[start]))
        for node in classes:
            for number, operator in enumerate(operators[node]):
                self._add_arguments(self.boxes[node], number, operator)
        every = [n for n in self.entries if not isinstance(n, RuleNode) and n != self.top]
        self.scene.left_out = subject.not_shown(every, self.boxes, "classes")

    def dot(self, places: Mapping[str, str] | None = None) -> graphviz.Digraph:
        """Return the picture for Graphviz to lay out, or with the ``places`` of its parts by id."""
        ranksep = min(0.5 + len(self._edges) / 100, 1)
        graph = {"rankdir": rankdir(self.style), "ranksep": f"{ranksep:.2f}", "nodesep": 0.32}
        dot = blank_dot(self.style, graph)
        add_caption(dot, self.scene)

        def placed(id: str, ink: Ink) -> dict[str, str]:
            return as_strings(ink | ({"pos": places[id]} if places and id in places else {}))

        for id, ink in self._nodes.items():
            dot.node(id, **placed(id, ink))
        for number, (tail, head, ink) in enumerate(self._edges):
            dot.edge(tail, head, **placed(f"e{number}", ink | {"id": f"e{number}"}))
        return dot

    def laid_out(self, budget: Budget) -> Figure:
        """Return the finished picture."""
        dot = self.dot()
        found = graphviz_json(dot.source, "json0", dot.engine, budget)
        places = {node["name"]: node["pos"] for node in found.get("objects", ())}
        places |= {edge["id"]: edge["pos"] for edge in found.get("edges", ()) if "pos" in edge}
        if dot.engine == "dot":
            places |= routes_in(found, rankdir(self.style))
        return Figure(self.dot(places), read_point(found.get("bb", "0,0")), self.scene)

    def _add_equals(self) -> None:
        """Show a few more operators of each class, among those that need no further class."""
        lines = sum(len(self.kept[node]) for node in self.kept if isinstance(node, RuleNode))
        for node in [node for node in self.kept if not isinstance(node, RuleNode)] * _MOST_EQUALS:
            shown = self.kept[node]
            for rule in islice(self.entries[node][1], 0 if len(shown) >= _MOST_EQUALS else 50):
                parts = self.entries[rule][1]
                is_new = isinstance(rule, RuleNode) and rule not in shown
                if is_new and parts.keys() <= self.kept.keys() and lines + len(parts) <= _FEW_LINES:
                    shown[rule], self.kept[rule] = None, dict.fromkeys(parts)
                    lines += len(parts)
                    break

    def _is_list_of_roots(self, node: Node) -> bool:
        attributes = self.entries[node][0]
        return attributes["kind"] == "and" and "parts" in attributes and not attributes["cost"]

    def _operators(self, node: Node) -> list[_Operator]:
        attributes, links = self.entries[node]
        chosen = self.subject.marked.get(node) if self.subject.bold else None
        if attributes["goal"] or attributes["kind"] == "and":
            return [self._operator(node, node, chosen is not None)]
        found = []
        # Where the picture ends, a class still names its chosen or only operator.
        for child in self.kept[node] or chosen or (links if len(links) == 1 else ()):
            marked, link = child in (chosen or ()), links[child]
            if isinstance(child, RuleNode):
                found.append(self._operator(child, node, marked))
            else:
                found.append(_Operator(link.get("label", "="), link["weight"], [child], marked))
        return found

    def _operator(self, node: Node, eclass: Node, marked: bool) -> _Operator:
        attributes, links = self.entries[node]
        name, parts = attributes.get("label", attributes.get("id", eclass)), self._parts(node)
        shown = parts[: None if "max_nodes" in self.style else _MOST_ARGUMENTS]
        shown = shown if node in self.kept else []
        notes = []
        if hidden := len(parts) - sum(each in self.boxes for each in shown):
            notes.append(f"+{plural(hidden, 'argument')}")
        counts, written = [links[part].get("count", 1) for part in parts], Counter(parts)
        if self.subject.counts and counts != [written[part] for part in parts]:
            notes.append("counts " + ", ".join(map(figure, counts[:_MOST_ARGUMENTS])))
        return _Operator(name, attributes["cost"], shown, marked, notes)

    def _parts(self, node: Node) -> list[Node]:
        attributes, links = self.entries[node]
        parts = list(attributes.get("parts") or links)
        return parts if links.keys() == set(parts) else list(links)  # as after a relabelling

    def _add_class(self, node: Node, operators: list[_Operator]) -> None:
        attributes, links = self.entries[node]
        cells = [self._cell(number, operator) for number, operator in enumerate(operators)]
        notes = self.subject.notes.get(node, []) + ["unavailable"] * (attributes["cost"] == INF)
        if self.style.get("labels") is not None:
            if (name := name_of(node, attributes, self.style)) is not node:
                notes = self.scene.lettering.lines(name) + notes
        hidden = len(links) - len(operators) if attributes["kind"] == "or" else 0
        if hidden > 0:
            notes.append(f"+{hidden:,} more" if operators else plural(hidden, "operator"))
        elif not operators:
            notes.append("…" if attributes.get("unexpanded") or self.subject.partial else "empty")
        if notes:
            width = extent(notes, looks.NOTE_SIZE).real
            cells.append(f'<TD WIDTH="{width:.0f}">{looks.small(*notes)}</TD>')
        rows = ["".join(cells)] if self.upright else cells
        ink = {
            "label": f"<{looks.table(rows, _SPACED)}>",
            "style": "rounded,dashed",
            "color": looks.GREY,
            "fontcolor": looks.TEXT,
            "margin": 0,
            "class": self.boxes[node].id,
        }
        self._nodes[self.boxes[node].id] = ink | users_box(self.style, self.boxes[node])

    def _cell(self, number: int, operator: _Operator) -> str:
        """Return an operator, with a port along its edge for each argument."""
        name = self.scene.lettering.lines(operator.name)
        notes = [f"cost {figure(operator.cost)}"] * self.priced + operator.notes
        shown = operator.arguments
        text = looks.column([*map(markup, name), *map(looks.small, notes)])
        width = max(extent(name, looks.NAME_SIZE).real, extent(notes, looks.NOTE_SIZE).real, 14)
        span = f'{"COLSPAN" if self.upright else "ROWSPAN"}="{max(len(shown), 1)}"'
        body = f'<TD {span} WIDTH="{width + 8:.0f}" CELLPADDING="3">{text}</TD>'
        room = 'WIDTH="12" HEIGHT="1"' if self.upright else 'WIDTH="1" HEIGHT="12"'
        ports = [f'<TD PORT="p{number}_{at}" {room}></TD>' for at in range(len(shown))]
        order = -1 if rankdir(self.style) in ("BT", "RL") else 1
        if self.upright:
            rows = [body, "".join(ports)][::order]
        else:
            rows = ["".join([body, *ports[:1]][::order]), *ports[1:]]
        pen = looks.pen_of("plain", operator.marked, is_line=False)
        frame = f'BORDER="{1 + operator.marked}" COLOR="{pen.colour}" BGCOLOR="{pen.fill}"'
        frame += ' CELLBORDER="0" CELLSPACING="0" CELLPADDING="0"'
        return f"<TD>{looks.table(filter(None, rows), frame)}</TD>"

    def _add_arguments(self, box: Box, number: int, operator: _Operator) -> None:
        side = {"TB": "s", "BT": "n", "LR": "e", "RL": "w"}[rankdir(self.style)]
        for at, argument in enumerate(operator.arguments):
            if (head := self.boxes.get(argument)) is not None:
                ink = _line(operator.marked) | {"tailport": f"p{number}_{at}:{side}"}
                self._edges.append((box.id, head.id, ink | users_link(self.style, box, head)))

    def _add_roots(self, roots: list[Node]) -> None:
        ink = {"shape": "plaintext", "height": 0.2, "margin": 0, "fontsize": looks.LABEL_SIZE}
        for box in (self.boxes[root] for root in roots if root in self.boxes):
            self._nodes[f"root_{box.id}"] = ink | {"label": "root", "fontcolor": looks.TEXT}
            marked = self.subject.is_bold(box.node)
            self._edges.append((f"root_{box.id}", box.id, _line(marked) | {"weight": 8}))


def _line(marked: bool) -> Ink:
    pen = looks.pen_of("plain", marked, is_line=True)
    return {"color": pen.colour, "penwidth": min(pen.width, 1.8), "weight": 1 + 3 * marked}
