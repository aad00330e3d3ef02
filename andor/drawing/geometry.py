"""Finding free room on a laid-out page for arcs and labels. Points are complex numbers."""

import cmath
import math
from collections import defaultdict
from collections.abc import Collection, Container, Iterator
from itertools import pairwise

import attrs

_CELL = 24.0
_STEP = 2.0  # between the samples of a line
_ARC_GAP = 15.0  # between a node and its arc
_ARC_REACH = 90
_LEAST_ARC = 20.0
_ALONG = (0.55, 0.65, 0.45, 0.75, 0.35, 0.85, 0.25, 0.93, 0.15)


@attrs.frozen
class Rectangle:
    """``size`` holds the width and the height."""

    centre: complex
    size: complex = 0j

    def meets(self, other: "Rectangle", margin: float) -> bool:
        """Say whether the two come within ``margin`` of each other."""
        apart, reach = self.centre - other.centre, (self.size + other.size) / 2
        return abs(apart.real) < reach.real + margin and abs(apart.imag) < reach.imag + margin

    def cells(self, margin: float = 0) -> Iterator[tuple[int, int]]:
        """Yield the squares of the page's grid that the rectangle touches."""
        half = self.size / 2 + complex(margin, margin)
        low, high = (self.centre - half) / _CELL, (self.centre + half) / _CELL
        for x in range(math.floor(low.real), math.floor(high.real) + 1):
            for y in range(math.floor(low.imag), math.floor(high.imag) + 1):
                yield x, y


class Page:
    """The ink so far, each piece with the id of its owner."""

    def __init__(self) -> None:
        self._ink: defaultdict[tuple[int, int], list[tuple[Rectangle, str]]] = defaultdict(list)

    def add(self, shape: Rectangle, owner: str) -> None:
        """Put down a node or a label."""
        for cell in shape.cells():
            self._ink[cell].append((shape, owner))

    def add_line(self, points: list[complex], owner: str) -> None:
        """Put down a link or an arc."""
        for point in points:
            cell = (math.floor(point.real / _CELL), math.floor(point.imag / _CELL))
            self._ink[cell].append((Rectangle(point), owner))

    def is_free(self, shape: Rectangle, margin: float, but: Container[str] = ()) -> bool:
        """Say whether no ink comes within ``margin`` of a shape, save that of the owners ``but``."""
        return not any(
            owner not in but and shape.meets(other, margin)
            for cell in shape.cells(margin)
            for other, owner in self._ink.get(cell, ())
        )


def sample(controls: list[complex]) -> list[complex]:
    """Return closely spaced points along a cubic Bézier spline."""
    points = controls[:1]
    for start in range(0, len(controls) - 3, 3):
        a, b, c, d = controls[start : start + 4]
        steps = math.ceil((abs(b - a) + abs(c - b) + abs(d - c)) / _STEP)
        for step in range(1, steps + 1):
            t = step / steps
            s = 1 - t
            points.append(s**3 * a + 3 * s * t * (s * b + t * c) + t**3 * d)
    return points


def fit_arc(
    page: Page, tail: Rectangle, lines: dict[str, list[complex]], widest: float
) -> list[complex] | None:
    """Return the spline of an arc that crosses each of ``lines`` and touches nothing else.

    It is a circle round the node they leave, or else an ellipse, of at most ``widest`` degrees.
    """
    flat = (tail.size.real + 4 * _ARC_GAP) / (tail.size.imag + 4 * _ARC_GAP)
    short = None
    for stretch in (1.0, flat):
        around = [
            [_stretched(p - tail.centre, 1 / stretch) for p in line] for line in lines.values()
        ]
        nearest = max(abs(line[0]) for line in around)
        for extra in [*range(0, _ARC_REACH, 4), -5]:
            radius = nearest + _ARC_GAP + extra
            crossings = [_crossing(line, radius) for line in around]
            if None in crossings:
                continue
            angles = sorted(cmath.phase(point) for point in crossings if point is not None)
            gaps = [(b - a, b) for a, b in pairwise([angles[-1] - math.tau, *angles])]
            gap, first = max(gaps)
            sweep = math.tau - gap
            if sweep > math.radians(widest):
                continue
            arc = [tail.centre + _stretched(p, stretch) for p in _circle(radius, first, sweep)]
            if all(page.is_free(Rectangle(point), 4, lines) for point in sample(arc)):
                if radius * sweep >= _LEAST_ARC and radius * min(gaps)[0] >= 4:
                    return arc
                if radius * sweep >= _LEAST_ARC / 3 and extra <= _ARC_REACH / 3:
                    short = arc if extra >= 0 else short or arc
        if short is not None:
            break
    return short


def _stretched(point: complex, factor: float) -> complex:
    return complex(point.real * factor, point.imag)


def _crossing(line: list[complex], radius: float) -> complex | None:
    # The last few points belong to the arrowhead.
    for inside, outside in pairwise(line[:-7]):
        if abs(inside) < radius <= abs(outside):
            share = (radius - abs(inside)) / (abs(outside) - abs(inside))
            return inside + (outside - inside) * share
    return None


def _circle(radius: float, first: float, sweep: float) -> list[complex]:
    pieces = max(math.ceil(sweep / (math.pi / 2)), 1)
    handle = 4j / 3 * math.tan(sweep / pieces / 4)
    ends = [cmath.rect(radius, first + sweep * piece / pieces) for piece in range(pieces + 1)]
    return ends[:1] + [p for a, b in pairwise(ends) for p in (a + a * handle, b - b * handle, b)]


def _beside(point: complex, direction: complex, size: complex, gap: float) -> Rectangle:
    """Return a rectangle that just clears a line through ``point``, on the side ``direction``."""
    unit = direction / (abs(direction) or 1)
    clearance = (abs(unit.real) * size.real + abs(unit.imag) * size.imag) / 2
    return Rectangle(point + unit * (clearance + gap), size)


def fit_link_label(page: Page, line: list[complex], size: complex, owner: str) -> Rectangle | None:
    """Find a place beside a link that is clearly nearer to it than to anything else."""
    for margin in (14, 8, 4.5):
        for share in _ALONG:
            at = min(max(round(share * (len(line) - 1)), 1), len(line) - 1)
            heading = line[at] - line[at - 1]
            # The upper side first: in a fan, that is the outer one.
            for side in sorted((heading * 1j, heading * -1j), key=lambda s: -s.imag - s.real / 50):
                place = _beside(line[at], side, size, 3)
                if page.is_free(place, margin, (owner,)) and page.is_free(place, 1.5):
                    return place
    return None


def fit_arc_label(
    page: Page,
    arc: list[complex],
    centre: complex,
    size: complex,
    links: Collection[str],
    neighbours: Collection[str],
) -> Rectangle | None:
    """Find a place for a rule's label: between its links, beside its arc, or else over its links."""
    points = sample(arc)
    inner = [points[round(share * (len(points) - 1))] for share in (0.5, 0.35, 0.65, 0.2, 0.8)]
    inside = [_beside(p, p - centre, size, gap) for gap in range(3, 32, 4) for p in inner]
    beside = [
        _beside(end + outward * (end - centre) / abs(end - centre), end - before, size, 4)
        for outward in (0, 6, -6, 12)
        for end, before in ((arc[-1], arc[-2]), (arc[0], arc[1]))
    ]
    for place in inside:
        if page.is_free(place, 2.5):
            return place
    for place in beside:
        if page.is_free(place, 12, {*links, *neighbours}) and page.is_free(place, 2):
            return place
    # The label's white ground may interrupt its own links, but not hide an arrowhead.
    return next((p for p in inside[: 3 * len(inner)] if page.is_free(p, 2.5, links)), None)
