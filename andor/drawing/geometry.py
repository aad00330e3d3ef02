"""Finding free room on a laid-out page for arcs and labels. Points are complex numbers."""

import cmath
import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Set
from itertools import accumulate, pairwise, product, repeat
from typing import TypeAlias

import attrs

_CELL = 24.0
_STEP = 3.0  # between the samples of a line
_ARC_GAP = 15.0  # between a node and its arc
_ARC_REACH = 90
_LEAST_ARC = 20.0
_WIDEST, _WIDEST_ALONE = 172, 235  # degrees
_CLEAR = 12  # between a label and any link but its own

MIDDLE = (0.55, 0.65, 0.45, 0.75, 0.35, 0.85, 0.25, 0.93, 0.15)

Bounds: TypeAlias = tuple[float, float, float, float]
Shares: TypeAlias = tuple[float, ...]  # of the way along a line


@attrs.frozen
class Rectangle:
    """``size`` holds the width and the height."""

    centre: complex
    size: complex = 0j

    def bounds(self, margin: float = 0) -> Bounds:
        """Return left, bottom, right and top, with a margin all round."""
        half = self.size / 2 + complex(margin, margin)
        low, high = self.centre - half, self.centre + half
        return low.real, low.imag, high.real, high.imag

    def holds(self, point: complex, margin: float) -> bool:
        """Say whether a point lies within ``margin`` of the rectangle."""
        left, bottom, right, top = self.bounds(margin)
        return left < point.real < right and bottom < point.imag < top


def _cells(left: float, bottom: float, right: float, top: float) -> Iterator[tuple[int, int]]:
    columns = range(int(left // _CELL), int(right // _CELL) + 1)
    return product(columns, range(int(bottom // _CELL), int(top // _CELL) + 1))


class Page:
    """The ink so far, each piece with the id of its owner, filed by the squares of a grid."""

    def __init__(self) -> None:
        self._ink: defaultdict[tuple[int, int], list[tuple[Bounds, str]]] = defaultdict(list)

    def add(self, shape: Rectangle, owner: str) -> None:
        """Put down a node or a label."""
        bounds = shape.bounds()
        for cell in _cells(*bounds):
            self._ink[cell].append((bounds, owner))

    def add_line(self, points: list[complex], owner: str) -> None:
        """Put down a link or an arc."""
        for point in points:
            x, y = point.real, point.imag
            self._ink[int(x // _CELL), int(y // _CELL)].append(((x, y, x, y), owner))

    def owners(self, shape: Rectangle, margin: float) -> set[str]:
        """Return whose ink comes within ``margin`` of a shape."""
        left, bottom, right, top = shape.bounds(margin)
        return {
            owner
            for cell in _cells(left, bottom, right, top)
            for (x0, y0, x1, y1), owner in self._ink.get(cell, ())
            if x0 < right and left < x1 and y0 < top and bottom < y1
        }

    def is_free(self, shape: Rectangle, margin: float, but: Set[str] = frozenset()) -> bool:
        """Say whether no ink comes within ``margin`` of a shape, but that of some owners."""
        return self.owners(shape, margin) <= but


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


def straight(points: list[complex]) -> list[complex]:
    """Return the spline that runs straight from each point to the next."""
    return [points[0], *(each for a, b in pairwise(points) if a != b for each in (a, b, b))]


def circular(radius: float, first: float, sweep: float) -> list[complex]:
    """Return the spline that sweeps round the origin, from the angle ``first`` on."""
    pieces = max(math.ceil(sweep / (math.pi / 2)), 1)
    handle = 4j / 3 * math.tan(sweep / pieces / 4)
    ends = [cmath.rect(radius, first + sweep * piece / pieces) for piece in range(pieces + 1)]
    return ends[:1] + [p for a, b in pairwise(ends) for p in (a + a * handle, b - b * handle, b)]


def stretched(point: complex, factor: float) -> complex:
    """Scale a point sideways."""
    return complex(point.real * factor, point.imag)


def fit_arc(
    page: Page, tail: Rectangle, lines: list[list[complex]], alone: bool, may_cross: Set[str]
) -> list[complex] | None:
    """Return the spline of an arc across ``lines`` that touches only the owners in ``may_cross``.

    It is a circle round the node they leave, or else an ellipse. Unless they are ``alone`` in
    leaving it, the arc must neither reach far round nor be cramped.
    """
    widest, least = (_WIDEST_ALONE, _LEAST_ARC / 3) if alone else (_WIDEST, _LEAST_ARC * 0.6)
    flat = (tail.size.real + 4 * _ARC_GAP) / (tail.size.imag + 4 * _ARC_GAP)
    reach = int((abs(tail.size) + 2 * _ARC_REACH) / _STEP * 2)
    short = None
    for stretch in (1.0, flat):
        # The last few points of a line belong to its arrowhead.
        near = [
            [stretched(p - tail.centre, 1 / stretch) for p in line[:-5][:reach]] for line in lines
        ]
        if not all(near):
            return None
        farthest = [list(accumulate(map(abs, line), max)) for line in near]
        for extra in [*range(0, _ARC_REACH, 4), -5]:
            radius = max(each[0] for each in farthest) + _ARC_GAP + extra
            if any(each[-1] <= radius for each in farthest):
                continue
            angles = sorted(map(_crossing, near, farthest, repeat(radius)))
            gaps = [(b - a, b) for a, b in pairwise([angles[-1] - math.tau, *angles])]
            gap, first = max(gaps)
            sweep = math.tau - gap
            if sweep > math.radians(widest) or radius * sweep < least:
                continue
            arc = [tail.centre + stretched(p, stretch) for p in circular(radius, first, sweep)]
            if all(page.is_free(Rectangle(point), 4, may_cross) for point in sample(arc)):
                if radius * sweep >= _LEAST_ARC and radius * min(gaps)[0] >= 4:
                    return arc
                apart = alone or radius * min(gaps)[0] >= 2
                if apart and (short is None or 0 <= extra <= _ARC_REACH / 3):
                    short = arc
        if short is not None:
            break
    return short


def _crossing(line: list[complex], farthest: list[float], radius: float) -> float:
    """Return the angle at which a line first leaves a circle round the origin."""
    at = bisect(farthest, radius)
    inside, outside = line[at - 1], line[at]
    share = (radius - abs(inside)) / (abs(outside) - abs(inside))
    return cmath.phase(inside + (outside - inside) * share)


def _beside(point: complex, direction: complex, size: complex, gap: float) -> Rectangle:
    """Return a rectangle that just clears a line through ``point``, on the side ``direction``."""
    unit = direction / (abs(direction) or 1)
    clearance = (abs(unit.real) * size.real + abs(unit.imag) * size.imag) / 2
    return Rectangle(point + unit * (clearance + gap), size)


def _stations(line: list[complex], along: Shares) -> Iterator[tuple[complex, complex]]:
    """Yield points of a line, each with the line's heading there."""
    for share in along:
        at = min(max(round(share * (len(line) - 1)), 1), len(line) - 1)
        yield line[at], line[at] - line[at - 1]


def near_the_end(line: list[complex], least: float) -> Shares:
    """Return some places along a line that lie just over ``least`` from its end."""
    far = [at for at, point in enumerate(line) if abs(point - line[-1]) > least]
    return tuple(at / (len(line) - 1) for at in far[:-5:-1]) or (0.5,)


def fit_beside_link(
    page: Page,
    line: list[complex],
    size: complex,
    own: Set[str],
    other_links: Set[str],
    along: Shares,
) -> Rectangle | None:
    """Find a place beside a link that is clearly nearer to it than to any other."""
    for margin in (2 * _CLEAR + size.real / 3, _CLEAR + min(size.real / 3, _CLEAR)):
        for point, heading in _stations(line, along):
            # The upper side first: in a fan, that is the outer one.
            for side in sorted((heading * 1j, heading * -1j), key=lambda s: -s.imag - s.real / 50):
                place = _beside(point, side, size, 4)
                if page.is_free(place, 6, own) and page.is_free(place, 1.5):
                    if page.owners(place, margin).isdisjoint(other_links):
                        return place
    return None


def fit_on_link(
    page: Page, line: list[complex], size: complex, own: Set[str], along: Shares
) -> Rectangle | None:
    """Find a place where a label can interrupt its own link, and leave both ends in sight."""
    for point, _ in _stations(line, along):
        place = Rectangle(point, size)
        if page.is_free(place, 3, own) and not (
            place.holds(line[0], 9) or place.holds(line[-1], 15)
        ):
            return place
    return None


def fit_under_arc(
    page: Page, arc: list[complex], centre: complex, size: complex, own: Set[str]
) -> Rectangle | None:
    """Find a place for a rule's label between its links, close to its arc."""
    places = _under(arc, centre, size, 24)
    return next((p for p in places if page.is_free(p, 4, own) and page.is_free(p, 2)), None)


def fit_beside_arc(
    page: Page, arc: list[complex], centre: complex, size: complex, own: Set[str]
) -> Rectangle | None:
    """Find a place for a rule's label where its arc ends, far from all else."""
    places = (
        _beside(end + outward * (end - centre) / abs(end - centre), end - before, size, gap)
        for gap in (4, 9)
        for outward in (0, -6, 6, 12, 18)
        for end, before in ((arc[-1], arc[-2]), (arc[0], arc[1]))
    )
    return next((p for p in places if page.is_free(p, _CLEAR, own) and page.is_free(p, 2.5)), None)


def fit_over_links(
    page: Page, arc: list[complex], centre: complex, size: complex, inner_links: Set[str]
) -> Rectangle | None:
    """Find a place under an arc where a label interrupts only links in the middle of its fan."""
    return next((p for p in _under(arc, centre, size, 12) if page.is_free(p, 2, inner_links)), None)


def _under(arc: list[complex], centre: complex, size: complex, reach: int) -> list[Rectangle]:
    points = sample(arc)
    along = [points[round(share * (len(points) - 1))] for share in (0.5, 0.35, 0.65, 0.2, 0.8)]
    return [_beside(p, p - centre, size, gap) for gap in range(3, reach, 4) for p in along]
