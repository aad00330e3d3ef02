"""Laying a scene out so that no arc misleads and no label is in the way.

Graphviz places the nodes and the links. Arcs and labels then go into the room that is left. Where
one finds none, the scheme gives way for the whole figure (more space, a node for each rule, the
word AND, Graphviz's own label), and the scene is laid out again.
"""

from collections import Counter, defaultdict
from functools import lru_cache, partial
from typing import Any

import attrs

from andor.drawing import looks
from andor.drawing.arcs import (
    Layout,
    Scheme,
    arc_id,
    cautious_scheme,
    count_id,
    fixed_dot,
    layout_dot,
)
from andor.drawing.coordinates import read_box, read_point, read_spline, spline_text
from andor.drawing.dot import Figure
from andor.drawing.geometry import (
    MIDDLE,
    Page,
    Rectangle,
    fit_arc,
    fit_beside_arc,
    fit_beside_link,
    fit_on_link,
    fit_over_links,
    fit_under_arc,
    near_the_end,
    sample,
)
from andor.drawing.renderer import graphviz_json
from andor.drawing.scene import Branch, Scene, Way
from andor.drawing.text import Fact
from andor.support.limits import Budget

_CROWDED = 100
_WIDE, _WIDEST = 1.3, 1.75  # times the usual spacing
_WIDE_FAN = 4
_MOST_ATTEMPTS = 11
_EFFORT_OF_ALL_ATTEMPTS = 1200


def laid_out(scene: Scene, budget: Budget) -> Figure:
    """Return a scene's picture, with arcs. The same scene always gets the same layout."""
    spacing = 1 if scene.effort < _CROWDED else _WIDE
    scheme = Scheme(junctions=_is_tangled(scene), reserved=_twins(scene), spacing=spacing)
    for _ in range(min(_MOST_ATTEMPTS, _EFFORT_OF_ALL_ATTEMPTS // (scene.effort + 1))):
        tried = _Attempt(scene, scheme, budget)
        better = _give_way(scene, scheme, tried.no_arc, tried.no_label)
        if better == scheme:
            break
        scheme = better
    else:
        tried = _Attempt(scene, attrs.evolve(cautious_scheme(scene), spacing=_WIDE), budget)
    return Figure(fixed_dot(scene, tried.layout), tried.layout.size, scene)


def _is_tangled(scene: Scene) -> bool:
    """Say whether some rule cannot fold: it loops, or shares a part with another option."""
    uses = Counter((way.tail, branch.head) for way, branch in scene.branches())
    return any(
        uses[way.tail, branch.head] > 1 or branch.head is way.tail or branch.upward
        for way in scene.fans()
        for branch in way.branches
        if way.tail.kind != "and"
    )


def _twins(scene: Scene) -> frozenset[str]:
    """Find labelled links between the same two nodes. Without room, they bulge across others."""
    if scene.effort >= _CROWDED or scene.is_step:
        return frozenset()
    ends = {b: frozenset((way.tail, b.head)) for way, b in scene.branches() if not way.is_fan}
    uses = Counter(ends.values())
    return frozenset(b.id for b, pair in ends.items() if b.label and uses[pair] > 1)


def _give_way(scene: Scene, scheme: Scheme, arcs: set[str], labels: set[str]) -> Scheme:
    """Answer the fans that found no room for an arc, and the ids that found none for a label."""
    if not (arcs or labels):
        return scheme
    if scheme.spacing == 1:
        return attrs.evolve(scheme, spacing=_WIDE)
    if arcs and not scheme.ordered and scene.style.get("pos") is None:
        return attrs.evolve(scheme, ordered=True)
    if scheme.spacing == _WIDE and scene.effort < _CROWDED / 2 and (labels or scheme.junctions):
        return attrs.evolve(scheme, spacing=_WIDEST)
    rules = {way.id for way in scene.fans() if way.tail.kind != "and"}
    if not scheme.junctions and (arcs | labels) & rules:
        spacing = 1 if scene.effort < _CROWDED / 2 else _WIDE
        return Scheme(junctions=True, reserved=scheme.reserved, spacing=spacing)
    if arcs:
        return Scheme(bool(rules), worded=True, reserved=scheme.reserved)
    if scheme.reserved:
        labels = labels | cautious_scheme(scene).reserved  # each new layout was crowding others
    return attrs.evolve(scheme, reserved=scheme.reserved | labels)


@attrs.frozen
class _Request:
    source: str
    engine: str
    budget: Budget = attrs.field(eq=False)


@lru_cache(maxsize=_MOST_ATTEMPTS + 1)  # the steps of one run ask for the same layouts
def _positions(request: _Request) -> Any:
    return graphviz_json(request.source, "json0", request.engine, request.budget)


class _Attempt:
    """One layout by Graphviz, with arcs and labels added. It notes which of them found no room."""

    def __init__(self, scene: Scene, scheme: Scheme, budget: Budget) -> None:
        self.layout, self.page = Layout(scheme), Page()
        self.no_arc: set[str] = set()
        self.no_label: set[str] = set()
        self.branches = {branch.id: branch for _, branch in scene.branches()}
        self.options = Counter(way.tail for way in scene.ways)
        self.in_wide_fans = {b.id for way, b in scene.branches() if len(way.branches) >= _WIDE_FAN}
        self.lines: dict[str, list[complex]] = {}
        self.lines_at: defaultdict[str, set[str]] = defaultdict(set)
        self.reserved: dict[str, Rectangle] = {}
        self.sizes: dict[str, complex] = {}  # of the labels of links
        engine = scene.style.get("engine") or ("dot" if scene.style.get("pos") is None else "nop")
        self._read(_positions(_Request(layout_dot(scene, scheme), engine, budget)))
        arcs = {way: self._add_arc(way) for way in scene.fans() if not scheme.worded}
        for way, arc in arcs.items():
            if arc is not None and way.label and not scheme.has_junction(way):
                self._settle(arc_id(way), way.id, self._fit_rule_label(way, arc))
        for branch in self.branches.values():
            if branch.count:
                self._add_count(branch)
        for id in self.sizes:
            self._settle(id, id, self._fit_link_label(id))

    def _read(self, found: Any) -> None:
        layout, page = self.layout, self.page
        layout.size = read_point(found.get("bb", "0,0"))
        for node in found.get("objects", ()):
            layout.boxes[node["name"]] = read_box(node)
            page.add(layout.boxes[node["name"]], node["name"])
        for edge in found.get("edges", ()):
            id, branch = edge["id"], self.branches.get(edge["id"])
            ends = [found["objects"][edge[end]] for end in ("tail", "head")]
            for end in ends:
                self.lines_at[end["name"]].add(id)
            if "pos" not in edge:  # Graphviz gave up on this link, so it goes straight
                edge["pos"] = " ".join(ends[end]["pos"] for end in (0, 0, 1, 1))
            layout.lines[id], line = read_spline(edge["pos"], branch is not None and branch.upward)
            self.lines[id] = line
            page.add_line(line, id)
            if branch is not None:
                page.add(Rectangle(line[-2], 8 + 8j), _tip(id))
            if branch is not None and branch.label:
                self.sizes[id] = looks.label_size(branch.label, float(edge["fontsize"]))
                if id in layout.scheme.reserved and "lp" in edge:
                    self.reserved[id] = Rectangle(read_point(edge["lp"]), self.sizes[id])

    def _add_arc(self, way: Way) -> list[complex] | None:
        hub = self.layout.scheme.hub_of(way)
        alone = hub == way.id or self.options[way.tail] == 1
        members = {branch.id: self.lines[branch.id] for branch in way.branches}
        fit = partial(fit_arc, self.page, self.layout.boxes[hub], list(members.values()), alone)
        arc = fit(members.keys())
        if arc is None and self.layout.scheme.spacing > 1:
            # A link that only passes by cannot be taken for one of the fan's.
            arc = fit(members.keys() | self.lines.keys() - self.lines_at[hub])
        if arc is None:
            self.no_arc.add(way.id)
        else:
            self.layout.lines[arc_id(way)] = spline_text(arc)
            self.page.add_line(sample(arc), arc_id(way))
        return arc

    def _fit_rule_label(self, way: Way, arc: list[complex]) -> Rectangle | None:
        page, size = self.page, looks.label_size(way.label)
        centre = self.layout.boxes[way.tail.id].centre
        links = [branch.id for branch in way.branches]
        place = fit_under_arc(page, arc, centre, size, {arc_id(way), *links})
        # Beside its arc it is also beside a link, so nothing else there may have a label.
        if place is None and self.options[way.tail] == 1 and self.sizes.keys().isdisjoint(links):
            own = {arc_id(way), way.tail.id, *links, *map(_tip, links)}
            own.update(branch.head.id for branch in way.branches)
            place = fit_beside_arc(page, arc, centre, size, own)
        if place is not None or self.layout.scheme.spacing == 1:  # more space is the better cure
            return place
        outer = page.owners(Rectangle(arc[0]), 2) | page.owners(Rectangle(arc[-1]), 2)
        self.layout.over_lines.add(arc_id(way))
        return fit_over_links(page, arc, centre, size, set(links) - outer)

    def _fit_link_label(self, id: str) -> Rectangle | None:
        page, line, size = self.page, self.lines[id], self.sizes[id]
        own = {id, _tip(id)}
        if id not in self.in_wide_fans:  # there, beside one link is beside two
            others = self.lines.keys() - own | {count_id(id)}
            place = fit_beside_link(page, line, size, own, others, MIDDLE)
            # More space is the better cure, above all where a count interrupts the link too.
            patience = _WIDE if self.branches[id].count and id not in self.reserved else 1
            if place is not None or self.layout.scheme.spacing <= patience:
                return place
        self.layout.over_lines.add(id)
        place, reserved = fit_on_link(page, line, size, {id}, MIDDLE), self.reserved.get(id)
        if place is None and reserved is not None:  # Graphviz's place can be far from the link
            on_link = Rectangle(min(line, key=lambda point: abs(point - reserved.centre)), size)
            return min(on_link, reserved, key=lambda each: len(page.owners(each, 0) - own))
        return place

    def _add_count(self, branch: Branch) -> None:
        """Put a count by its arrowhead. It is never left out, however little room there is."""
        page, line, id = self.page, self.lines[branch.id], count_id(branch.id)
        size, own = looks.label_size([Fact(branch.count)]), {branch.id, _tip(branch.id)}
        along = near_the_end(line, size.imag + 3)
        further = near_the_end(line, abs(size) / 2 + 16)
        place = None
        if branch.id not in self.in_wide_fans:
            place = fit_beside_link(page, line, size, own, self.lines.keys() - own, along)
        if place is None:
            self.layout.over_lines.add(id)
            place = fit_on_link(page, line, size, {branch.id}, further + MIDDLE)
        place = place or Rectangle(line[round(further[0] * (len(line) - 1))], size)
        self.layout.labels[id] = place.centre
        page.add(place, id)

    def _settle(self, id: str, owner: str, place: Rectangle | None) -> None:
        if place is None:
            self.no_label.add(owner)
        else:
            self.layout.labels[id] = place.centre
            self.page.add(place, "label")


def _tip(link: str) -> str:
    return f"tip_{link}"
