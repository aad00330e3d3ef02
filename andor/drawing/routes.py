"""Lines that leave a port and cross each level at right angles, and bend only between levels.

Graphviz's own lines from ports swing wide, and can cut through the node that they leave. Points
are turned here so that the levels follow one another along the imaginary axis.
"""

from collections import Counter, defaultdict
from typing import Any

import attrs

from andor.drawing.coordinates import point_text, read_box, read_spline, spline_text
from andor.drawing.geometry import Rectangle

_TURNS = {"TB": -1, "BT": 1, "LR": 1j, "RL": -1j}
_ARROW, _APART, _CORNER = 8, 11, 9


@attrs.define(eq=False)
class _Line:
    """``stops`` has (x, level) for each level that it passes, from its tail's on."""

    id: str
    tail: Rectangle
    head: Rectangle
    start: complex
    stops: list[tuple[float, float]] = attrs.Factory(list)
    end: float = 0

    @property
    def is_forward(self) -> bool:
        return self.head.centre.imag > self.tail.centre.imag


def routes_in(found: Any, direction: str) -> dict[str, str]:
    """Return the spline of each edge in a layout by dot, by the edge's id."""
    turn = _TURNS[direction]
    boxes = []
    for box in map(read_box, found.get("objects", ())):
        centre = box.centre * turn
        size = complex(box.size.imag, box.size.real) if turn.imag else box.size
        boxes.append(Rectangle(complex(centre.real, round(centre.imag)), size))
    depths: defaultdict[float, float] = defaultdict(float)  # half the height of each level
    for box in boxes:
        depths[box.centre.imag] = max(depths[box.centre.imag], box.size.imag / 2)

    lines, detours = [], Counter[tuple[Rectangle, int]]()
    for edge in found.get("edges", ()):
        if "pos" not in edge:
            continue
        points = [point * turn for point in read_spline(edge["pos"], reverse=False)[1]]
        line = _Line(edge["id"], boxes[edge["tail"]], boxes[edge["head"]], points[0])
        first, last = line.tail.centre.imag, line.head.centre.imag
        line.stops = [(line.start.real, first)]
        if last < first:  # back round the nearer side of its own box
            side = 1 if line.start.real >= line.tail.centre.real else -1
            detours[line.tail, side] += 1
            beyond = line.tail.size.real / 2 + 3 + 5 * detours[line.tail, side]
            line.stops.append((line.tail.centre.real + side * beyond, first))
        for level in sorted(depths, reverse=last < first):
            if min(first, last) < level < max(first, last):
                line.stops.append((min(points, key=lambda p: abs(p.imag - level)).real, level))
        lines.append(line)
    _spread_ends(lines)
    return {line.id: _spline(line, depths, turn) for line in lines}


def _spread_ends(lines: list[_Line]) -> None:
    """Let each line end on its head's near side, as straight ahead as the others allow."""
    arriving: defaultdict[tuple[Rectangle, bool], list[_Line]] = defaultdict(list)
    ports: defaultdict[Rectangle, list[float]] = defaultdict(list)
    for line in lines:
        arriving[line.head, line.is_forward].append(line)
        ports[line.tail].append(line.start.real)
    for (head, is_forward), group in arriving.items():
        left, _, right, _ = head.bounds(-_CORNER)
        step = min(_APART, (right - left) / len(group))
        group.sort(key=lambda line: line.stops[-1][0])
        taken = [] if is_forward else ports[head]
        for at, line in enumerate(group):
            wanted = line.stops[-1][0]
            if is_forward:
                line.end = min(max(wanted, left), right - step * (len(group) - 1 - at))
                left = line.end + step
            else:
                places = [left - 3 + (right - left + 6) * n / 40 for n in range(41)]
                line.end = max(
                    places,
                    key=lambda x: (min([_APART, *(abs(x - t) for t in taken)]), -abs(x - wanted)),
                )
                taken.append(line.end)


def _spline(line: _Line, depths: dict[float, float], turn: complex) -> str:
    sign = 1 if line.is_forward else -1
    (x, level), *stops = line.stops
    controls = [line.start]

    def go(to: complex, leave: complex = 0j, arrive: complex = 0j) -> None:
        controls.extend([controls[-1] + leave, to - arrive, to])

    def bend(to: complex, heading: int, then: int) -> None:
        apart = to - controls[-1]
        reach = abs(apart.imag) / 2 if heading == then else min(12 + abs(apart.real) / 6, 28)
        go(to, heading * reach * 1j, then * reach * 1j)

    go(complex(x, level + (depths[level] if line.is_forward else line.tail.size.imag / 2)))
    for number, (x, level) in enumerate(stops):
        bend(complex(x, level - sign * depths[level]), sign if number else 1, sign)
        go(complex(x, level + sign * depths[level]))
    tip = complex(line.end, line.head.centre.imag - sign * line.head.size.imag / 2)
    bend(tip - sign * _ARROW * 1j, sign if stops else 1, sign)
    return f"e,{point_text(tip / turn)} {spline_text(each / turn for each in controls)}"
