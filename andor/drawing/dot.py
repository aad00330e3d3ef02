"""A scene as DOT: to be laid out, with every position fixed, or plain for any Graphviz."""

from collections import Counter
from collections.abc import Iterator, Mapping

import attrs
import graphviz

from andor.drawing import looks
from andor.drawing.geometry import Rectangle
from andor.drawing.looks import Ink, as_strings
from andor.drawing.scene import Box, Branch, Scene, Way, rankdir, users_node
from andor.drawing.text import extent, lines_of, markup, plain_label

_POINTS = 72  # to the inch
_CAPTION_WIDTH = 66
_STEP_CAPTION = complex(450, 90)


@attrs.frozen
class Plan:
    """What the layout is asked to make room for, by id.

    ``junctions`` are rules that get a small node of their own, ``worded`` are fans whose node says
    "AND", and ``reserved`` are links whose labels Graphviz places.
    """

    junctions: frozenset[str] = frozenset()
    worded: frozenset[str] = frozenset()
    reserved: frozenset[str] = frozenset()
    spacing: float = 1.0


@attrs.define
class Layout:
    """Where everything goes, by id. Lines are in Graphviz's spline notation."""

    plan: Plan
    boxes: dict[str, Rectangle] = attrs.Factory(dict)
    lines: dict[str, str] = attrs.Factory(dict)
    labels: dict[str, complex] = attrs.Factory(dict)
    over_lines: set[str] = attrs.Factory(set)  # the labels that need a white ground
    size: complex = 0j


def point_text(point: complex) -> str:
    """Write a point for Graphviz."""
    return f"{point.real:.2f},{point.imag:.2f}"


def cautious_plan(scene: Scene) -> Plan:
    """Return the plan that is clear without any arc."""
    fans = scene.fans()
    return Plan(
        frozenset(way.id for way in fans if way.tail.kind != "and"),
        frozenset(way.id for way in fans),
        frozenset(branch.id for _, branch in scene.branches() if branch.label),
    )


def plain_dot(scene: Scene) -> graphviz.Digraph:
    """Return a graph that any Graphviz lays out by itself. AND nodes are boxes that say so."""
    plan = cautious_plan(scene)
    dot = _start(scene, plan, _caption(scene, "AND"))
    round = looks.is_round(scene)
    for box in scene.boxes:
        ink = looks.box_shape(
            box, ["AND"] * (box.kind == "and" and not box.goal) + box.notes, round
        )
        if box.room is not None:  # the same size at every step, so that nodes keep their places
            name, notes = extent(box.name, looks.NAME_SIZE), extent(box.room, looks.NOTE_SIZE)
            grow = 1.45 if ink.get("shape") == "ellipse" else 1.1
            ink["width"] = f"{(max(name.real, notes.real, 24) * grow + 18) / _POINTS:.2f}"
            ink["height"] = f"{((name.imag + notes.imag + 12) * grow + 10) / _POINTS:.2f}"
        dot.node(box.id, **as_strings(ink | looks.box_paint(box) | _users_box(scene, box)))
    for way in scene.fans():
        if way.id in plan.junctions:
            dot.node(way.id, **as_strings(_junction(way, plan) | _junction_paint(way)))
    for way, branch, tail, head, ink in _edges(scene, plan):
        ink = {"dir": ink["dir"]} if ink["dir"] != "forward" else {}
        if branch is not None and branch.label:
            ink["label"] = _padded(branch.label)
        dot.edge(
            tail, head, **as_strings(ink | looks.way_paint(way) | _users_link(scene, way, branch))
        )
    if scene.style.get("legend"):
        with dot.subgraph(name="cluster_legend") as legend:
            legend.attr(label="Legend", color=looks.GREY, penwidth="0.5")
            for box in looks.legend_boxes(scene):
                legend.node(box.id, **as_strings(_sample(box)))
    return dot


def layout_dot(scene: Scene, plan: Plan) -> str:
    """Return what decides the positions, and nothing that changes from step to step."""
    dot = _start(scene, plan, [])
    round, worded = looks.is_round(scene), _worded_boxes(scene, plan)
    for box in scene.boxes:
        notes = ["AND"] * (box in worded) + (box.room or box.notes)
        dot.node(box.id, **as_strings(looks.box_shape(box, notes, round) | _users_box(scene, box)))
    for way in scene.fans():
        if way.id in plan.junctions:
            dot.node(way.id, **as_strings(_junction(way, plan)))
    for way, branch, tail, head, ink in _edges(scene, plan):
        if branch is not None and branch.id in plan.reserved:
            ink["label"] = _padded(branch.label)
        if branch is not None and branch.upward:
            tail, head = head, tail
            ink["dir"] = {"forward": "back", "back": "forward"}.get(ink["dir"], ink["dir"])
        dot.edge(tail, head, **as_strings(ink | _users_link(scene, way, branch)))
    return str(dot.source)


def fixed_dot(scene: Scene, layout: Layout) -> graphviz.Digraph:
    """Return the finished picture, for the engine that moves nothing."""
    dot = _start(scene, layout.plan, _caption(scene, "Arc"))
    arcless = frozenset(way.id for way in scene.fans() if arc_id(way) not in layout.lines)
    plan = attrs.evolve(layout.plan, worded=arcless)  # where the arc did fit, it says enough
    round, worded = looks.is_round(scene), _worded_boxes(scene, plan)

    def place(id: str, ink: Ink) -> None:
        if "peripheries" not in ink:  # the links end where the outline was laid out
            size = layout.boxes[id].size / _POINTS
            ink = ink | {"width": f"{size.real:.3f}", "height": f"{size.imag:.3f}"}
        dot.node(id, **as_strings(ink | {"pos": point_text(layout.boxes[id].centre), "class": id}))

    for box in scene.boxes:
        ink = looks.box_shape(box, ["AND"] * (box in worded) + box.notes, round)
        place(box.id, ink | looks.box_paint(box) | _users_box(scene, box))
    for way in scene.fans():
        if way.id in plan.junctions:
            place(way.id, _junction(way, plan) | _junction_paint(way))

    def line(way: Way, tail: str, head: str, ink: Ink, label: str) -> None:
        id = ink["id"]
        fixed = {"pos": layout.lines[id], "class": f"{way.id} {ink.get('class', '')}".strip()}
        if id in layout.labels:
            fixed |= {"label": label, "lp": point_text(layout.labels[id])}
        dot.edge(tail, head, **as_strings(looks.way_paint(way) | ink | fixed))

    for way, branch, tail, head, ink in _edges(scene, plan):
        write = looks.on_white if ink["id"] in layout.over_lines else plain_label
        label = write(branch.label if branch else [])
        line(way, tail, head, ink | _users_link(scene, way, branch), label)
    for way in scene.fans():
        if arc_id(way) in layout.lines:
            # An arc is a loop on the last box, since Graphviz draws that one's lines on top.
            last = scene.boxes[-1].id
            ink = {"id": arc_id(way), "dir": "none", "class": "arc"}
            line(
                way,
                last,
                last,
                ink | _users_link(scene, way, None),
                looks.on_white(way.label, italic=True),
            )
    if scene.style.get("legend"):
        _add_legend(dot, scene, layout)
    return dot


def arc_id(way: Way) -> str:
    """Name the arc of a fan."""
    return f"arc_{way.id}"


def hub_of(way: Way, plan: Plan) -> str:
    """Name the node that a way's branches leave."""
    return way.id if way.id in plan.junctions else way.tail.id


def _start(scene: Scene, plan: Plan, caption: list[str]) -> graphviz.Digraph:
    style = scene.style
    direction = rankdir(style)
    labelled = any(way.label or branch.label for way, branch in scene.branches())
    between_ranks = 0.72 if labelled else 0.66 if scene.fans() else 0.42
    # The more links leave one node, the longer they need to come apart.
    widest = max(Counter(hub_of(way, plan) for way, _ in scene.branches()).values(), default=0)
    between_ranks += 0.06 * min(max(widest - 3, 0), 16)
    between_ranks += 0.2 * (labelled and widest > 3)
    between_ranks *= (1.35 if direction in ("LR", "RL") else 1) * (0.7 if plan.junctions else 1)
    graph: Ink = {
        "rankdir": direction,
        "ranksep": f"{between_ranks * plan.spacing:.2f}",
        "nodesep": f"{(0.42 if labelled else 0.3) * plan.spacing:.2f}",
        "pad": 0.15,
        "margin": 0,
        "fontname": looks.FONT,
        "fontsize": looks.LABEL_SIZE + 1,
        "fontcolor": looks.TEXT,
        "nslimit": 20,
    }
    if style.get("engine", "dot") != "dot":
        graph |= {"overlap": "scale", "splines": "true", "sep": f"+{12 * plan.spacing:.0f}"}
    if caption and scene.is_step:
        lines = [markup(line) for line in caption]
        size = (
            f'FIXEDSIZE="TRUE" WIDTH="{_STEP_CAPTION.real:.0f}" HEIGHT="{_STEP_CAPTION.imag:.0f}"'
        )
        cell = f'<TD {size} VALIGN="TOP" CELLPADDING="8">{"<BR/>".join(lines)}</TD>'
        graph["label"] = f'<<TABLE BORDER="0"><TR>{cell}</TR></TABLE>>'
    elif caption:
        graph["label"] = plain_label([" "] * bool(scene.boxes) + caption)
    node = {"shape": "box", "fontname": looks.FONT, "fontsize": looks.NAME_SIZE}
    node |= {"width": 0.45, "height": 0.4, "margin": "0.12,0.06"}
    edge = {"fontname": looks.FONT, "fontsize": looks.LABEL_SIZE, "arrowsize": 0.7}
    return graphviz.Digraph(
        "andor",
        engine=style.get("engine") or "dot",
        graph_attr=as_strings(graph | dict(style.get("graph_attr") or {})),
        node_attr=as_strings(node),
        edge_attr=as_strings(edge),
    )


def _caption(scene: Scene, and_mark: str) -> list[str]:
    title = scene.style.get("title")
    said = scene.caption if title is None else [title]
    if scene.style.get("legend"):
        said = [looks.legend_words(scene, and_mark), *said]
    texts = [text for text in [*said, scene.left_out] if text]
    return [line for text in texts for line in lines_of(text, _CAPTION_WIDTH, 4 * _CAPTION_WIDTH)]


def _edges(scene: Scene, plan: Plan) -> Iterator[tuple[Way, Branch | None, str, str, Ink]]:
    """Yield the lines to lay out. The one from a problem to its junction has no branch."""
    straighten = not scene.is_step and not scene.fans()  # a path, which reads best as one line
    for way in scene.ways:
        hub = hub_of(way, plan)
        if hub == way.id:
            yield way, None, way.tail.id, hub, {"id": f"to_{hub}", "dir": "none", "weight": 2}
        for branch in way.branches:
            ink: Ink = {"id": branch.id, "dir": way.arrow}
            if way.marked and straighten:
                ink["weight"] = 3
            if plan.junctions and hub != way.id:
                ink["minlen"] = 2  # junctions sit between the levels of the problems
            yield way, branch, hub, branch.head.id, ink


def _worded_boxes(scene: Scene, plan: Plan) -> set[Box]:
    return {way.tail for way in scene.ways if way.id in plan.worded and way.tail.kind == "and"}


def _junction(way: Way, plan: Plan) -> Ink:
    return looks.junction_shape(["AND"] * (way.id in plan.worded) + way.label)


def _junction_paint(way: Way) -> Ink:
    ink = looks.way_paint(way)
    return ink | {"penwidth": min(ink["penwidth"], 1.6)}


def _padded(lines: list[str]) -> str:
    return plain_label([f" {line} " for line in lines])


def _users_box(scene: Scene, box: Box) -> Ink:
    given = scene.style.get("node_attr") or {}
    if isinstance(given, Mapping):
        return dict(given)
    return dict(given(users_node(box.node)) or {}) if box.kind in ("or", "and") else {}


def _users_link(scene: Scene, way: Way, branch: Branch | None) -> Ink:
    given = scene.style.get("edge_attr") or {}
    if isinstance(given, Mapping):
        return dict(given)
    if branch is None or branch.head.kind not in ("or", "and") or way.tail.kind == "gap":
        return {}
    return dict(given(users_node(way.tail.node), users_node(branch.head.node)) or {})


def _sample(box: Box) -> Ink:
    size = {"fontsize": looks.NOTE_SIZE, "height": 0.26, "margin": "0.09,0.03"}
    return looks.box_shape(box, [], round=False) | looks.box_paint(box) | size


def _add_legend(dot: graphviz.Digraph, scene: Scene, layout: Layout) -> None:
    """Put the samples in a row under the picture."""
    boxes = layout.boxes.values()
    bottom = min((box.centre.imag - box.size.imag / 2 for box in boxes), default=0)
    left = min((box.centre.real - box.size.real / 2 for box in boxes), default=0)
    right = max((box.centre.real + box.size.real / 2 for box in boxes), default=0)
    samples = looks.legend_boxes(scene)
    widths = [max(extent(box.name, looks.NOTE_SIZE).real, 20) + 30 for box in samples]
    x = (left + right - sum(widths)) / 2
    for box, width in zip(samples, widths, strict=True):
        centre = complex(x + width / 2, min(bottom, 0) - 38)
        dot.node(box.id, **as_strings(_sample(box) | {"pos": point_text(centre)}))
        x += width
