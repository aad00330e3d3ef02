"""The places that the user fixed with ``pos``, scaled evenly until the boxes have room."""

import cmath
import math
from collections.abc import Mapping
from typing import Any

from andor.drawing import looks
from andor.drawing.geometry import Page, Rectangle
from andor.drawing.scene import Box, Scene, Style, Way, users_node
from andor.model.attributes import Attributes, Node
from andor.model.rules import RuleNode
from andor.support.errors import ProblemError
from andor.support.wording import quote, suggest

_APART, _LINK = 10, 30  # the least room between two boxes, and between two that a link joins
_LONGEST_SIDE = 14_000  # about the largest page of a PDF


def place_of(node: Node, attributes: Attributes, style: Style) -> complex | None:
    """Return where the user wants a node. A rule needs no place."""
    pos = style.get("pos")
    if pos is None:
        return None
    node = users_node(node)
    given: Any = pos.get(node) if isinstance(pos, Mapping) else attributes.get(pos)
    if given is None and isinstance(node, RuleNode):
        return None
    if given is None and isinstance(pos, str):
        raise ProblemError(
            f"node {quote(node)} has no attribute pos={pos!r}{suggest(pos, attributes)}"
        )
    if given is None:
        raise ProblemError(f"pos has no place for node {quote(node)}; give every node one")
    try:
        x, y = map(float, given.rstrip("!").split(",") if isinstance(given, str) else given)
    except (TypeError, ValueError, OverflowError):
        x = y = math.nan
    if not cmath.isfinite(place := complex(x, y)):
        raise ProblemError(f"node {quote(node)}: its place must be (x, y), not {quote(given)}")
    return place


def places_in(scene: Scene, junctions: list[Way], spacing: float) -> dict[str, complex]:
    """Return the place in points of each box and junction, by id."""
    given = {box: box.place for box in scene.boxes if box.place is not None}
    round = looks.is_round(scene)
    sizes = {box: _size(box, round) for box in scene.boxes}
    scale = _scale(scene, given, sizes, bool(junctions)) * spacing
    origin = next(iter(given.values()), 0j)
    places: dict[str, complex] = {}
    page = Page()

    def put(id: str, wanted: complex, size: complex, exactly: bool = False) -> None:
        tries = (wanted + cmath.rect(7 * math.sqrt(n), 2.4 * n) for n in range(2000))
        free = (each for each in tries if exactly or page.is_free(Rectangle(each, size), 16))
        places[id] = next(free, wanted)
        page.add(Rectangle(places[id], size), id)

    for box, place in given.items():
        put(box.id, (place - origin) * scale, sizes[box], exactly=True)
    parents = {branch.head: way.tail for way, branch in scene.branches()}
    for box in scene.boxes:
        if box not in given:
            put(box.id, places.get(parents.get(box, box).id, 0j) - 75j, sizes[box])
    for way in junctions:
        parts = sum(places[branch.head.id] for branch in way.branches) / len(way.branches)
        put(way.id, 0.6 * places[way.tail.id] + 0.4 * parts, looks.label_size(way.label) + 8 + 8j)
    return places


def _size(box: Box, round: bool) -> complex:
    size = looks.text_size(box, box.room or box.notes)
    size = size * 1.4 + 6 + 4j if round and box.kind == "or" else size + 18 + 10j
    return complex(max(size.real, 32), max(size.imag, 32)) + (8 + 8j) * box.goal


def _scale(
    scene: Scene, given: dict[Box, complex], sizes: dict[Box, complex], has_junctions: bool
) -> float:
    def needed(a: Box, b: Box, between: complex) -> float:
        apart, room = given[a] - given[b], (sizes[a] + sizes[b]) / 2 + between
        if not apart and users_node(a.node) == users_node(b.node):
            raise ProblemError(
                f"this search's tree has {quote(users_node(a.node))} more than once, and pos has "
                "one place for it; leave pos out"
            )
        if not apart:
            raise ProblemError(
                f"pos gives {quote(users_node(a.node))} and {quote(users_node(b.node))} the same "
                "place, where one would hide the other; move one, or leave pos out"
            )
        axes = ((room.real, apart.real), (room.imag, apart.imag))
        return min(length / abs(span) for length, span in axes if span)

    scale = 0.0
    for way, branch in scene.branches():
        if way.tail in given and branch.head in given and way.tail is not branch.head:
            length = _LINK * (1 + way.is_fan * (0.5 + has_junctions))
            between = looks.label_size(branch.label) / 2 + complex(length, length)
            scale = max(scale, needed(way.tail, branch.head, between))
    boxes = sorted(given, key=lambda box: given[box].real)
    reach = max((size.real for size in sizes.values()), default=0) + _APART
    for at, box in enumerate(boxes):
        for before in range(at - 1, -1, -1):
            if (given[box] - given[boxes[before]]).real * scale > reach:
                break
            scale = max(scale, needed(boxes[before], box, complex(_APART, _APART)))
    side = max((abs(place - given[boxes[0]]) for place in given.values()), default=0)
    return min(scale, _LONGEST_SIDE / side) if side else 1
