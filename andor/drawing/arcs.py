"""A scene with arcs as DOT: to be laid out, with every place fixed, or plain for any Graphviz."""

from collections import Counter
from collections.abc import Iterator

import attrs
import graphviz

from andor.drawing import looks
from andor.drawing.coordinates import POINTS, in_inches, point_text
from andor.drawing.dot import add_caption, blank_dot, users_box, users_link
from andor.drawing.geometry import Rectangle
from andor.drawing.legends import add_samples, legend_words, place_samples
from andor.drawing.looks import Ink, as_strings
from andor.drawing.places import places_in
from andor.drawing.scene import Box, Branch, Scene, Way, rankdir
from andor.drawing.text import Fact, plain_label


@attrs.frozen
class Scheme:
    """What the layout is asked to make room for. All fans of a figure are drawn alike.

    With ``junctions``, each rule with several parts gets a small node of its own. If ``worded``,
    the word "AND" stands in for the arcs. If ``ordered``, links leave a node in the order given.
    ``reserved`` has the ids of the links whose labels Graphviz places.
    """

    junctions: bool = False
    worded: bool = False
    ordered: bool = False
    reserved: frozenset[str] = frozenset()
    spacing: float = 1.0

    def has_junction(self, way: Way) -> bool:
        """Say whether a way's branches leave a node of its own."""
        return self.junctions and way.is_fan and way.tail.kind != "and"

    def hub_of(self, way: Way) -> str:
        """Name the node that a way's branches leave."""
        return way.id if self.has_junction(way) else way.tail.id


@attrs.define
class Layout:
    """Where everything goes, by id. Lines are in Graphviz's spline notation."""

    scheme: Scheme
    boxes: dict[str, Rectangle] = attrs.Factory(dict)
    lines: dict[str, str] = attrs.Factory(dict)
    labels: dict[str, complex] = attrs.Factory(dict)
    over_lines: set[str] = attrs.Factory(set)  # the labels that need a white ground
    size: complex = 0j


def cautious_scheme(scene: Scene) -> Scheme:
    """Return the scheme that is clear without any arc."""
    junctions = any(way.tail.kind != "and" for way in scene.fans())
    labelled = frozenset(branch.id for _, branch in scene.branches() if branch.label)
    return Scheme(junctions, worded=True, reserved=labelled)


def plain_dot(scene: Scene) -> graphviz.Digraph:
    """Return a graph that any Graphviz lays out by itself. AND nodes are boxes that say so."""
    scheme = cautious_scheme(scene)
    dot = _start(scene, scheme)
    add_caption(dot, scene, legend_words(scene, "AND"))
    round, places = looks.is_round(scene), _pinned(scene, scheme, "!")
    if places:
        dot.engine = "neato"
        dot.graph_attr.update(layout="neato", inputscale=str(POINTS))
    for box in scene.boxes:
        notes = ["AND"] * (box.kind == "and" and not box.goal) + box.notes
        ink = looks.box_shape(box, notes, round)
        if box.room is not None:  # the same size at every step, so that nodes keep their places
            size = looks.text_size(box, box.room)
            grow = 1.45 if ink.get("shape") == "ellipse" else 1.1
            ink["width"] = f"{(max(size.real, 24) * grow + 18) / POINTS:.2f}"
            ink["height"] = f"{((size.imag + 12) * grow + 10) / POINTS:.2f}"
        ink |= looks.box_paint(box) | users_box(scene.style, box) | places.get(box.id, {})
        dot.node(box.id, **as_strings(ink))
    for way in filter(scheme.has_junction, scene.ways):
        ink = _junction(way, scheme) | _junction_paint(way) | places.get(way.id, {})
        dot.node(way.id, **as_strings(ink))
    for way, branch, tail, head, ink in _edges(scene, scheme):
        ink = {"dir": ink["dir"]} if ink["dir"] != "forward" else {}
        if branch is not None and branch.label:
            ink["label"] = _padded(branch.label)
        if branch is not None and branch.count:
            ink |= {"headlabel": plain_label([branch.count]), "labeldistance": 2.2}
        ink |= looks.way_paint(way) | _users_link(scene, way, branch)
        dot.edge(tail, head, **as_strings(ink))
    if scene.style.get("legend"):
        add_samples(dot, scene)
    return dot


def layout_dot(scene: Scene, scheme: Scheme) -> str:
    """Return what decides the positions, and nothing that changes from step to step."""
    dot = _start(scene, scheme)
    round, worded = looks.is_round(scene), _worded_boxes(scene, scheme)
    places = _pinned(scene, scheme)
    if scheme.ordered:
        dot.graph_attr.setdefault("ordering", "out")
    for box in scene.boxes:
        ink = looks.box_shape(box, ["AND"] * (box in worded) + (box.room or box.notes), round)
        dot.node(box.id, **as_strings(ink | users_box(scene.style, box) | places.get(box.id, {})))
    for way in filter(scheme.has_junction, scene.ways):
        dot.node(way.id, **as_strings(_junction(way, scheme) | places.get(way.id, {})))
    for way, branch, tail, head, ink in _edges(scene, scheme):
        if branch is not None and branch.id in scheme.reserved:
            ink["label"] = _padded(branch.label)
        if branch is not None and branch.upward:
            tail, head = head, tail
            ink["dir"] = {"forward": "back", "back": "forward"}.get(ink["dir"], ink["dir"])
        dot.edge(tail, head, **as_strings(ink | _users_link(scene, way, branch)))
    return str(dot.source)


def fixed_dot(scene: Scene, layout: Layout) -> graphviz.Digraph:
    """Return the finished picture, for the engine that moves nothing."""
    scheme = layout.scheme
    dot = _start(scene, scheme)
    add_caption(dot, scene, legend_words(scene, "AND" if scheme.worded else "Arc"))
    round, worded = looks.is_round(scene), _worded_boxes(scene, scheme)

    def place(id: str, ink: Ink) -> None:
        if "peripheries" not in ink:  # the links end where the outline was laid out
            ink = ink | in_inches(layout.boxes[id].size)
        dot.node(id, **as_strings(ink | {"pos": point_text(layout.boxes[id].centre), "class": id}))

    for box in scene.boxes:
        ink = looks.box_shape(box, ["AND"] * (box in worded) + box.notes, round)
        place(box.id, ink | looks.box_paint(box) | users_box(scene.style, box))
    for way in filter(scheme.has_junction, scene.ways):
        place(way.id, _junction(way, scheme) | _junction_paint(way))

    def line(way: Way, tail: str, head: str, ink: Ink, label: list[str], count: str = "") -> None:
        id = ink["id"]
        fixed = {"pos": layout.lines[id], "class": f"{way.id} {ink.get('class', '')}".strip()}
        for key, lines, text, at in (
            (id, label, "label", "lp"),
            (count_id(id), [Fact(count)], "headlabel", "head_lp"),
        ):
            if key in layout.labels:
                fixed[text] = looks.link_label(lines, key in layout.over_lines)
                fixed[at] = point_text(layout.labels[key])
        dot.edge(tail, head, **as_strings(looks.way_paint(way) | ink | fixed))

    for way, branch, tail, head, ink in _edges(scene, scheme):
        label, count = (branch.label, branch.count) if branch else ([], "")
        line(way, tail, head, ink | _users_link(scene, way, branch), label, count)
    for way in scene.fans():
        if arc_id(way) in layout.lines:
            # An arc is a loop on the last box, since Graphviz draws that one's lines on top.
            last = scene.boxes[-1].id
            ink = {"id": arc_id(way), "dir": "none", "class": "arc"}
            line(way, last, last, ink | _users_link(scene, way, None), way.label)
    if scene.style.get("legend"):
        place_samples(dot, scene, layout.boxes.values())
    return dot


def count_id(link: str) -> str:
    """Name the label that gives a link's count."""
    return f"count_{link}"


def arc_id(way: Way) -> str:
    """Name the arc of a fan."""
    return f"arc_{way.id}"


def _start(scene: Scene, scheme: Scheme) -> graphviz.Digraph:
    style = scene.style
    sideways = rankdir(style) in ("LR", "RL")
    labelled = any(way.label or b.label or b.count for way, b in scene.branches())
    between_ranks = 0.6 if labelled or scene.fans() else 0.42
    between_ranks += 0.2 * any(b.count and b.label for _, b in scene.branches())
    between_ranks += 0.12 * any(len(b.label) > 1 for _, b in scene.branches())
    # The more links leave one node, the longer they need to come apart.
    widest = max(Counter(scheme.hub_of(way) for way, _ in scene.branches()).values(), default=0)
    between_ranks += 0.06 * min(max(widest - 3, 0), 16)
    between_ranks += 0.2 * (labelled and widest > 3)
    between_ranks *= (1.5 if sideways else 1) * (0.7 if scheme.junctions else 1)
    between_nodes = 0.14 if sideways else 0.36 if labelled else 0.3
    graph: Ink = {
        "rankdir": rankdir(style),
        "ranksep": f"{between_ranks * scheme.spacing:.2f}",
        "nodesep": f"{between_nodes * scheme.spacing:.2f}",
    }
    if style.get("pos") is not None:
        graph |= {"splines": "true", "esep": "+5"}
    elif (style.get("engine") or "dot") != "dot":
        graph |= {"overlap": "scale", "splines": "true", "sep": f"+{12 * scheme.spacing:.0f}"}
    return blank_dot(style, graph)


def _pinned(scene: Scene, scheme: Scheme, mark: str = "") -> dict[str, Ink]:
    if scene.style.get("pos") is None:
        return {}
    places = places_in(scene, list(filter(scheme.has_junction, scene.ways)), scheme.spacing)
    return {id: {"pos": point_text(place) + mark} for id, place in places.items()}


def _edges(scene: Scene, scheme: Scheme) -> Iterator[tuple[Way, Branch | None, str, str, Ink]]:
    """Yield the lines to lay out. The one from a problem to its junction has no branch."""
    straighten = not scene.is_step and not scene.fans()  # a path, which reads best as one line
    stem = "forward" if scheme.worded else "none"  # with no arc, only this tells it from a part
    for way in scene.ways:
        hub = scheme.hub_of(way)
        if hub == way.id:
            yield way, None, way.tail.id, hub, {"id": f"to_{hub}", "dir": stem, "weight": 2}
        for branch in way.branches:
            ink: Ink = {"id": branch.id, "dir": way.arrow}
            if way.marked and straighten:
                ink["weight"] = 3
            if scheme.junctions and hub != way.id:
                ink["minlen"] = 2  # junctions sit between the levels of the problems
            yield way, branch, hub, branch.head.id, ink


def _worded_boxes(scene: Scene, scheme: Scheme) -> set[Box]:
    return {way.tail for way in scene.fans() if scheme.worded and way.tail.kind == "and"}


def _junction(way: Way, scheme: Scheme) -> Ink:
    """Return the small AND node that stands for a rule which cannot fold into its problem."""
    lines = [Fact("AND")] * scheme.worded + way.label
    if not lines:
        return {"width": 0.1, "height": 0.1, "margin": "0", "label": "", "fontsize": 1}
    width = f"{(looks.label_size(lines).real + 6) / POINTS:.2f}"
    size = {"width": width, "height": 0.1, "margin": "0.05,0.03", "fontsize": looks.LABEL_SIZE}
    return size | {"label": looks.link_label(lines)}


def _junction_paint(way: Way) -> Ink:
    ink = looks.way_paint(way)
    return ink | {"penwidth": min(ink["penwidth"], 1.6)}


def _padded(lines: list[str]) -> str:
    return plain_label([f" {line} " for line in lines])


def _users_link(scene: Scene, way: Way, branch: Branch | None) -> Ink:
    return users_link(scene.style, way.tail, branch.head if branch else None)
