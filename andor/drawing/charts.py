"""A scene as a tree that hangs from bars: what a fault tree and a parts list have in common."""

from collections import deque
from collections.abc import Iterable

import graphviz

from andor.drawing import looks
from andor.drawing.coordinates import in_inches, point_text, spline_text
from andor.drawing.dot import add_caption, blank_dot, users_link
from andor.drawing.geometry import straight
from andor.drawing.hanging import Item
from andor.drawing.looks import Ink, as_strings
from andor.drawing.scene import Box, Scene


def unrolled(scene: Scene) -> list[Item]:
    """Return a scene of single links as a tree under a blank root, parents first.

    A box with several parents appears under each. Its children hang from one appearance, which is
    a marked one if there is any.
    """
    below = scene.ways_by_tail()
    heads = {branch.head for _, branch in scene.branches()}
    items = [root := Item(Box("root", None, [], kind="gap"))]
    shown: set[Box] = set()
    for top in [*scene.boxes[:1], *(box for box in scene.boxes if box not in heads), *scene.boxes]:
        if top in shown:
            continue
        root.children.append(first := Item(top, root, marked=top.marked))
        marked, others = deque([first]), deque[Item]()
        while marked or others:
            items.append(item := (marked or others).popleft())
            item.elsewhere = item.box in shown and bool(below[item.box])
            shown.add(item.box)
            for way in () if item.elsewhere else below[item.box]:
                [branch] = way.branches
                child = Item(branch.head, item, branch.label, branch.count, way.marked)
                item.children.append(child)
                (marked if way.marked else others).append(child)
    return items


class Chart:
    """Boxes and lines at fixed places, for the engine that moves nothing. y grows downwards."""

    def __init__(self, scene: Scene, items: list[Item]) -> None:
        self._ids = {item: f"n{number}" for number, item in enumerate(items[1:])}
        self.dot: graphviz.Digraph = blank_dot(scene.style, {"outputorder": "edgesfirst"})
        add_caption(self.dot, scene)
        for item in sorted(self._ids, key=lambda each: each.marked):  # bold lines go on top
            if (parent := item.parent) in self._ids:
                ink = users_link(scene.style, parent.box, item.box)
                self._line(parent, item, straight(item.route), item.marked, ink)

    def box(self, item: Item, centre: complex, size: complex, ink: Ink, part: str = "") -> None:
        """Put down an item's own box, or another ``part`` of it."""
        id = part + self._ids[item]
        fixed = {"pos": point_text(centre.conjugate()), "class": id, "margin": 0}
        self.dot.node(id, **as_strings(in_inches(size) | fixed | {"fixedsize": "shape"} | ink))

    def symbol(self, item: Item, controls: Iterable[complex], name: str) -> None:
        """Draw a spline of an item. An event that holds does so wherever it appears."""
        self._line(item, item, controls, item.box.marked, {"class": f"symbol {name}"})

    def _line(
        self, tail: Item, head: Item, controls: Iterable[complex], marked: bool, ink: Ink
    ) -> None:
        pen = looks.pen_of("plain", marked, is_line=False)
        spline = spline_text(point.conjugate() for point in controls)
        line = {"dir": "none", "color": pen.colour, "penwidth": min(pen.width, 1.8), "pos": spline}
        self.dot.edge(self._ids[tail], self._ids[head], **as_strings(line | ink))
