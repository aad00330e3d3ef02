"""A scene of gates in the symbols of a fault tree."""

import math

import attrs

from andor.drawing import looks
from andor.drawing.charts import Chart, unrolled
from andor.drawing.dot import Figure, users_box
from andor.drawing.geometry import circular, straight, stretched
from andor.drawing.hanging import Hanging, Item, hang
from andor.drawing.scene import Box, Scene
from andor.drawing.text import extent, markup, plain_label

_NAME_SIZE = 11
_STEM, _BUBBLE = 9, 3.5
_WIDEST_IN_A_CIRCLE = 34


def _circle(centre: complex, radius: float) -> list[complex]:
    return [centre + point for point in circular(radius, 0, math.tau)]


@attrs.frozen
class _Symbol:
    """Splines under the point 0. Its line goes on from ``base``, and ``text`` is written in it."""

    splines: list[list[complex]]
    height: float
    base: float
    text: str = ""
    text_at: float = 17

    def negated(self) -> "_Symbol":
        down = 2j * _BUBBLE
        moved = [[point + down for point in spline] for spline in self.splines]
        bubble = _circle(down / 2, _BUBBLE)
        return _Symbol([bubble, *moved], self.height + down.imag, self.base + down.imag)


_DOME = [-14 + 14j, -14 + 6j, -8, 0j, 8, 14 + 6j, 14 + 14j]
_AND = _Symbol([_DOME + straight([14 + 14j, 14 + 28j, -14 + 28j, -14 + 14j])[1:]], 28, 28)
_SHIELD = [0j, 11 + 5j, 15 + 14j, 15 + 31j, 7 + 23j, -7 + 23j, -15 + 31j, -15 + 14j, -11 + 5j, 0j]
_OR = _Symbol([_SHIELD], 31, 25)
_XOR = _Symbol([*_OR.splines, [-15 + 36j, -7 + 28j, 7 + 28j, 15 + 36j]], 36, 30)
_TRIANGLE = _Symbol([straight([0j, 14 + 24j, -14 + 24j, 0j])], 24, 24)
_SYMBOLS = {
    "and": _AND,
    "or": _OR,
    "xor": _XOR,
    "nand": _AND.negated(),
    "nor": _OR.negated(),
    "iff": _XOR.negated(),
    "not": _TRIANGLE.negated(),
    "basic": _Symbol([_circle(9j, 9)], 18, 18),
    "house": _Symbol([straight([0j, 11 + 9j, 11 + 22j, -11 + 22j, -11 + 9j, 0j])], 22, 22),
    "undeveloped": _Symbol([straight([0j, 15 + 11j, 22j, -15 + 11j, 0j])], 22, 22),
    "cut": attrs.evolve(_TRIANGLE, text="…", text_at=13),
}


def fault_tree(scene: Scene) -> Figure:
    """Return the finished picture."""
    items = unrolled(scene)
    repeated = dict.fromkeys(item.box for item in items if item.elsewhere)
    transfers = {box: str(number) for number, box in enumerate(repeated, 1)}
    events = [item for item in items if item.box.symbol == "basic"]
    width = max((extent(item.box.name, _NAME_SIZE).real for item in events), default=0)
    # Events without a description go into their circles, if they all fit.
    is_brief = width <= _WIDEST_IN_A_CIRCLE and all(len(item.box.name) == 1 for item in events)
    diameter = max(width + 9, 26) if is_brief else None
    drawn = [_Drawn(item, scene, transfers, diameter) for item in items[1:]]
    size = hang(items, Hanging(between_rows=8))
    chart = Chart(scene, items)
    for each in drawn:
        each.draw(chart)
    return Figure(chart.dot, size, scene)


def _symbol_of(box: Box) -> _Symbol | None:
    if box.symbol is None or box.symbol in _SYMBOLS:
        return _SYMBOLS.get(box.symbol or "")
    text = box.symbol_text or box.symbol
    stretch = max((extent([text], looks.NOTE_SIZE).real + 12) / 30, 1)
    splines = [[stretched(point, stretch) for point in spline] for spline in _OR.splines]
    return attrs.evolve(_OR, splines=splines, text=text, text_at=16.5)


class _Drawn:
    """An event's box over its symbol, or its name in a circle. Making one measures its item."""

    def __init__(
        self, item: Item, scene: Scene, transfers: dict[Box, str], diameter: float | None
    ) -> None:
        self.item, box = item, item.box
        self.given = users_box(scene.style, box)
        self.notes = box.notes + item.label + [item.count] * bool(item.count)
        self.transfer = transfers.get(box)
        self.symbol = _symbol_of(box)
        if item.elsewhere:
            self.symbol = attrs.evolve(_TRIANGLE, text=transfers[box])
        name = extent(box.name, float(self.given.get("fontsize", _NAME_SIZE)))
        notes = extent(self.notes, looks.NOTE_SIZE)
        self.in_circle = box.symbol == "basic" and diameter is not None
        if diameter and self.in_circle:
            self.size = complex(diameter, diameter)
            item.size = complex(max(diameter, notes.real), diameter + notes.imag + 3 * bool(notes))
            item.inset = (item.size.real - diameter) / 2
        else:
            self.size = complex(max(name.real, notes.real, 30) + 10, name.imag + notes.imag + 9)
            item.size = self.size + 1j * (_STEM + self.symbol.height if self.symbol else 0)
            reach = max(p.real for p in self.symbol.splines[-1]) if self.symbol else 0
            reach += 36 * (self.transfer is not None and not item.elsewhere)
            item.inset = max(reach - self.size.real / 2, 0)
            item.size += 2 * item.inset
        item.waist, item.foot = self.size.imag / 2, item.size.real / 2

    def draw(self, chart: Chart) -> None:
        item, symbol = self.item, self.symbol
        top = item.corner + item.foot
        ink = looks.box_paint(attrs.evolve(item.box, kind="gap" if symbol is None else "and"))
        ink |= {"fontsize": _NAME_SIZE, "label": looks.box_label(item.box.name, self.notes)}
        if symbol is None:
            ink["shape"] = "plaintext"
        elif self.in_circle:
            ink |= {"shape": "circle", "label": plain_label(item.box.name)}
        chart.box(item, top + self.size.imag / 2 * 1j, self.size, ink | self.given)
        below = top + self.size.imag * 1j
        if self.in_circle and self.notes:
            self._write(chart, self.notes, (below + top + item.size.imag * 1j) / 2 + 1.5j, "under")
        if symbol is None or self.in_circle:
            return
        at = below + _STEM * 1j
        name = "transfer" if item.elsewhere else str(item.box.symbol)
        for spline in symbol.splines:
            chart.symbol(item, [at + point for point in spline], name)
        chart.symbol(item, straight([below, at]), "stem")
        if symbol.base < symbol.height:
            chart.symbol(item, straight([at + symbol.base * 1j, at + symbol.height * 1j]), "stem")
        if symbol.text:
            self._write(chart, [symbol.text], at + symbol.text_at * 1j, "in")
        if self.transfer is not None and not item.elsewhere:
            tip = at + max(point.real for point in symbol.splines[-1]) + 22 + 2j
            chart.symbol(item, straight([at - 4j, complex(tip.real, at.imag - 4), tip]), "stem")
            chart.symbol(item, [tip + point for point in _TRIANGLE.splines[0]], "transfer")
            self._write(chart, [self.transfer], tip + _TRIANGLE.text_at * 1j, "by")

    def _write(self, chart: Chart, lines: list[str], centre: complex, part: str) -> None:
        ink = {"shape": "plaintext", "fontsize": looks.NOTE_SIZE, "fontcolor": looks.TEXT}
        ink["label"] = f"<{looks.column(map(markup, lines))}>"
        chart.box(self.item, centre, extent(lines, looks.NOTE_SIZE), ink, part)
