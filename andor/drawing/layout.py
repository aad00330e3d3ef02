"""Laying a scene out so that no arc misleads and no label is in the way.

Graphviz places the nodes and the links. Arcs and labels then go into the room that is left. Where
one finds none, the plan gives way (more space, a node for the rule, Graphviz's own label), and the
scene is laid out again.
"""

import json
from collections import Counter
from functools import lru_cache
from typing import Any

import attrs

from andor.drawing import looks
from andor.drawing.dot import Layout, Plan, arc_id, cautious_plan, hub_of, layout_dot, point_text
from andor.drawing.geometry import Page, Rectangle, fit_arc, fit_arc_label, fit_link_label, sample
from andor.drawing.renderer import run_graphviz
from andor.drawing.scene import Scene
from andor.drawing.text import extent
from andor.model.limits import Budget
from andor.model.numbers import INF

_MOST_ATTEMPTS = 6
_LINKS_IN_ALL_ATTEMPTS = 700
_WIDEST_FOLDED = 172  # degrees; a wider arc would seem to join links that point up
_WIDEST_OWN = 235


def lay_out(scene: Scene, budget: Budget) -> Layout:
    """Give everything its place. The same scene always gets the same layout."""
    plan = Plan(junctions=_tangled(scene))
    links = sum(len(way.branches) for way in scene.ways)
    for attempt in range(min(_MOST_ATTEMPTS, _LINKS_IN_ALL_ATTEMPTS // (links + 1))):
        layout, arcs, labels = _attempt(scene, plan, budget)
        better = _give_way(scene, plan, arcs, labels, attempt)
        if better == plan:
            return layout
        plan = better
    return _attempt(scene, attrs.evolve(cautious_plan(scene), spacing=plan.spacing), budget)[0]


def seconds_left(budget: Budget) -> float | None:
    """Return the time limit for the next run of Graphviz."""
    return None if budget.deadline == INF else budget.remaining()


def _tangled(scene: Scene) -> frozenset[str]:
    """Find the rules that no layout can fold: they loop, or share a part with another option."""
    uses = Counter((way.tail, branch.head) for way, branch in scene.branches())
    return frozenset(
        way.id
        for way in scene.fans()
        for branch in way.branches
        if way.tail.kind != "and"
        and (uses[way.tail, branch.head] > 1 or branch.head is way.tail or branch.upward)
    )


def _give_way(scene: Scene, plan: Plan, arcs: set[str], labels: set[str], attempt: int) -> Plan:
    """Answer the fans that found no room for an arc, and the ids that found none for a label."""
    if attempt == 0 and (arcs or labels):
        return attrs.evolve(plan, spacing=1.3)
    foldable = {way.id for way in scene.fans() if way.tail.kind != "and"} - plan.junctions
    return attrs.evolve(
        plan,
        junctions=plan.junctions | (arcs | labels) & foldable,
        worded=plan.worded | arcs - foldable,
        reserved=plan.reserved | labels - foldable,
    )


@attrs.frozen
class _Request:
    source: str
    engine: str
    time_limit: float | None = attrs.field(eq=False)


@lru_cache(maxsize=_MOST_ATTEMPTS + 1)  # the steps of one run ask for the same layouts
def _positions(request: _Request) -> Any:
    found = run_graphviz(request.source, "json0", request.engine, request.time_limit)
    return json.loads(found, strict=False)


def _attempt(scene: Scene, plan: Plan, budget: Budget) -> tuple[Layout, set[str], set[str]]:
    engine = scene.style.get("engine") or "dot"
    found = _positions(_Request(layout_dot(scene, plan), engine, seconds_left(budget)))
    layout, page = Layout(plan), Page()
    for node in found.get("objects", ()):
        size = complex(float(node["width"]), float(node["height"])) * 72
        layout.boxes[node["name"]] = Rectangle(_point(node["pos"]), size)
        page.add(layout.boxes[node["name"]], node["name"])

    branches = {branch.id: branch for _, branch in scene.branches()}
    lines, font_sizes = {}, {}
    for edge in found.get("edges", ()):
        id = edge["id"]
        if "pos" not in edge:  # Graphviz gave up on this link, so it goes straight
            ends = [_point(found["objects"][edge[end]]["pos"]) for end in ("tail", "head")]
            edge["pos"] = " ".join(point_text(ends[end]) for end in (0, 0, 1, 1))
        layout.lines[id], lines[id] = _spline(edge["pos"], id in branches and branches[id].upward)
        page.add_line(lines[id], id)
        page.add(Rectangle(lines[id][-1], 8 + 8j), "arrowhead")
        font_sizes[id] = float(edge["fontsize"])
        if id in plan.reserved and "lp" in edge:
            layout.labels[id] = _point(edge["lp"])
            size = extent(branches[id].label, font_sizes[id])
            page.add(Rectangle(layout.labels[id], size), "label")

    no_arc, no_label = set(), set()
    arcs = {}
    for way in scene.fans():
        hub = hub_of(way, plan)
        own = hub == way.id or way.tail.kind == "and"
        members = {branch.id: lines[branch.id] for branch in way.branches}
        arc = fit_arc(page, layout.boxes[hub], members, _WIDEST_OWN if own else _WIDEST_FOLDED)
        if arc is None:
            no_arc.add(way.id)
            continue
        layout.lines[arc_id(way)] = " ".join(map(point_text, arc))
        page.add_line(sample(arc), arc_id(way))
        if way.label and not own:
            arcs[way] = arc

    def settle(id: str, owner: str, place: Rectangle | None) -> None:
        if place is None:
            no_label.add(owner)
        else:
            layout.labels[id] = place.centre
            page.add(place, "label")

    for way, arc in arcs.items():
        owners = {branch.id for branch in way.branches}
        size, centre = extent(way.label, looks.LABEL_SIZE), layout.boxes[way.tail.id].centre
        settle(
            arc_id(way),
            way.id,
            fit_arc_label(page, arc, centre, size, owners, (arc_id(way), way.tail.id)),
        )
    for id, branch in branches.items():
        if branch.label and id not in layout.labels:
            size = extent(branch.label, font_sizes[id])
            settle(id, id, fit_link_label(page, lines[id], size, id))
    return layout, no_arc, no_label


def _point(text: str) -> complex:
    x, y = text.split(",")[-2:]
    return complex(float(x), float(y))


def _spline(pos: str, reverse: bool) -> tuple[str, list[complex]]:
    """Return a link's spline from its true tail to its true head, as text and as points."""
    words = pos.partition(";")[0].split()
    tips = {word[0]: word[2:] for word in words if word[0] in "se"}
    words = words[len(tips) :]
    if reverse:
        words.reverse()
        tips = {"s" if end == "e" else "e": tip for end, tip in tips.items()}
    controls = list(map(_point, words))
    if "s" in tips:
        controls[:0] = [_point(tips["s"]), _point(tips["s"]), controls[0]]
    if "e" in tips:
        controls += [controls[-1], _point(tips["e"]), _point(tips["e"])]
    points = sample(controls)
    text = " ".join([f"{end},{tips[end]}" for end in "se" if end in tips] + words)
    return text, points if len(points) > 1 else points * 2
