"""Laying a scene out so that no arc misleads and no label is in the way.

Graphviz places the nodes and the links. Arcs and labels then go into the room that is left. Where
one finds none, the plan gives way (more space, a node for the rule, Graphviz's own label), and the
scene is laid out again.
"""

import json
from collections import Counter, defaultdict
from functools import lru_cache, partial
from typing import Any

import attrs

from andor.drawing import looks
from andor.drawing.dot import Layout, Plan, arc_id, cautious_plan, hub_of, layout_dot, point_text
from andor.drawing.geometry import (
    Page,
    Rectangle,
    fit_arc,
    fit_arc_label,
    fit_beside_link,
    fit_on_link,
    fit_over_links,
    sample,
)
from andor.drawing.renderer import run_graphviz
from andor.drawing.scene import Scene, Way
from andor.drawing.text import extent
from andor.support.limits import Budget

_CROWDED = 100
_WIDE, _WIDEST = 1.3, 1.75  # times the usual spacing
_WIDE_FAN = 4
_MOST_ATTEMPTS = 7
_EFFORT_OF_ALL_ATTEMPTS = 1000


def lay_out(scene: Scene, budget: Budget) -> Layout:
    """Give everything its place. The same scene always gets the same layout."""
    spacing = 1 if scene.effort < _CROWDED else _WIDE
    plan = Plan(junctions=_tangled(scene), reserved=_twins(scene), spacing=spacing)
    for _ in range(min(_MOST_ATTEMPTS, _EFFORT_OF_ALL_ATTEMPTS // (scene.effort + 1))):
        tried = _Attempt(scene, plan, budget)
        better = _give_way(scene, plan, tried.no_arc, tried.no_label)
        if better == plan:
            return tried.layout
        plan = better
    last = attrs.evolve(cautious_plan(scene), spacing=_WIDE)
    return _Attempt(scene, last, budget).layout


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


def _twins(scene: Scene) -> frozenset[str]:
    """Find labelled links between the same two nodes. Without room, they bulge across others."""
    if scene.effort >= _CROWDED or scene.is_step:
        return frozenset()
    ends = {b: frozenset((way.tail, b.head)) for way, b in scene.branches() if not way.is_fan}
    uses = Counter(ends.values())
    return frozenset(b.id for b, pair in ends.items() if b.label and uses[pair] > 1)


def _give_way(scene: Scene, plan: Plan, arcs: set[str], labels: set[str]) -> Plan:
    """Answer the fans that found no room for an arc, and the ids that found none for a label."""
    if plan.spacing == 1 and (arcs or labels):
        return attrs.evolve(plan, spacing=_WIDE)
    if plan.spacing == _WIDE and labels and scene.effort < _CROWDED / 2:
        return attrs.evolve(plan, spacing=_WIDEST)
    foldable = {way.id for way in scene.fans() if way.tail.kind != "and"} - plan.junctions
    if plan.reserved and labels - foldable:
        labels = labels | cautious_plan(scene).reserved  # each new layout was crowding others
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
    budget: Budget = attrs.field(eq=False)


@lru_cache(maxsize=_MOST_ATTEMPTS + 1)  # the steps of one run ask for the same layouts
def _positions(request: _Request) -> Any:
    found = run_graphviz(request.source, "json0", request.engine, request.budget)
    return json.loads(found, strict=False)


class _Attempt:
    """One layout by Graphviz, with arcs and labels added. It notes which of them found no room."""

    def __init__(self, scene: Scene, plan: Plan, budget: Budget) -> None:
        self.layout, self.page = Layout(plan), Page()
        self.no_arc: set[str] = set()
        self.no_label: set[str] = set()
        self.branches = {branch.id: branch for _, branch in scene.branches()}
        self.options = Counter(way.tail for way in scene.ways)
        self.in_wide_fans = {b.id for way, b in scene.branches() if len(way.branches) >= _WIDE_FAN}
        self.lines: dict[str, list[complex]] = {}
        self.lines_at: defaultdict[str, set[str]] = defaultdict(set)
        self.reserved: dict[str, Rectangle] = {}
        self.sizes: dict[str, complex] = {}  # of the labels of links
        engine = scene.style.get("engine") or "dot"
        self._read(_positions(_Request(layout_dot(scene, plan), engine, budget)))
        arcs = {way: self._add_arc(way) for way in scene.fans()}
        for id, place in self.reserved.items():
            self.page.add(place, id)
        for way, arc in arcs.items():
            if arc is not None and way.label and way.id not in plan.junctions:
                self._settle(arc_id(way), way.id, self._fit_rule_label(way, arc))
        for id in self.sizes:
            self._settle(id, id, self._fit_link_label(id))

    def _read(self, found: Any) -> None:
        layout, page = self.layout, self.page
        layout.size = _point(found.get("bb", "0,0"))
        for node in found.get("objects", ()):
            size = complex(float(node["width"]), float(node["height"])) * 72
            layout.boxes[node["name"]] = Rectangle(_point(node["pos"]), size)
            page.add(layout.boxes[node["name"]], node["name"])
        for edge in found.get("edges", ()):
            id, branch = edge["id"], self.branches.get(edge["id"])
            ends = [found["objects"][edge[end]] for end in ("tail", "head")]
            for end in ends:
                self.lines_at[end["name"]].add(id)
            if "pos" not in edge:  # Graphviz gave up on this link, so it goes straight
                edge["pos"] = " ".join(ends[end]["pos"] for end in (0, 0, 1, 1))
            layout.lines[id], line = _spline(edge["pos"], branch is not None and branch.upward)
            self.lines[id] = line
            page.add_line(line, id)
            if branch is not None:
                page.add(Rectangle(line[-2], 8 + 8j), _tip(id))
            if branch is not None and branch.label:
                self.sizes[id] = extent(branch.label, float(edge["fontsize"]))
                if id in layout.plan.reserved and "lp" in edge:
                    self.reserved[id] = Rectangle(_point(edge["lp"]), self.sizes[id])

    def _add_arc(self, way: Way) -> list[complex] | None:
        hub = hub_of(way, self.layout.plan)
        alone = hub == way.id or self.options[way.tail] == 1
        members = {branch.id: self.lines[branch.id] for branch in way.branches}
        fit = partial(fit_arc, self.page, self.layout.boxes[hub], list(members.values()), alone)
        arc = fit(members.keys())
        if arc is None and self.layout.plan.spacing > 1:
            # A link that only passes by cannot be taken for one of the fan's.
            arc = fit(members.keys() | self.lines.keys() - self.lines_at[hub])
        if arc is None:
            self.no_arc.add(way.id)
        else:
            self.layout.lines[arc_id(way)] = " ".join(map(point_text, arc))
            self.page.add_line(sample(arc), arc_id(way))
        return arc

    def _fit_rule_label(self, way: Way, arc: list[complex]) -> Rectangle | None:
        size, centre = extent(way.label, looks.LABEL_SIZE), self.layout.boxes[way.tail.id].centre
        links = [branch.id for branch in way.branches]
        own = {arc_id(way), way.tail.id, *links, *map(_tip, links)}
        own.update(branch.head.id for branch in way.branches)
        place = fit_arc_label(self.page, arc, centre, size, own)
        if place is not None or self.layout.plan.spacing == 1:  # more space is the better cure
            return place
        outer = self.page.owners(Rectangle(arc[0]), 2) | self.page.owners(Rectangle(arc[-1]), 2)
        return fit_over_links(self.page, arc, centre, size, set(links) - outer)

    def _fit_link_label(self, id: str) -> Rectangle | None:
        page, line, size = self.page, self.lines[id], self.sizes[id]
        own, reserved = {id, _tip(id)}, self.reserved.get(id)
        if reserved is not None and page.is_free(reserved, 3, own):
            return reserved  # Graphviz keeps it clear of nodes and labels, but not of other links
        one_line = len(self.branches[id].label) == 1
        place = None
        if not (one_line and id in self.in_wide_fans):  # there, beside one link is beside two
            place = fit_beside_link(page, line, size, own, self.lines.keys() - own)
        if place is None and (
            id in self.in_wide_fans or reserved or (one_line and self.layout.plan.spacing > 1)
        ):
            place = fit_on_link(page, line, size, {id})
            self.layout.over_lines.add(id)
        return place or reserved

    def _settle(self, id: str, owner: str, place: Rectangle | None) -> None:
        if place is None:
            self.no_label.add(owner)
        else:
            self.layout.labels[id] = place.centre
            self.page.add(place, "label")


def _tip(link: str) -> str:
    return f"tip_{link}"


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
