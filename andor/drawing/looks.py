"""The ink: Graphviz attributes for each box and way.

Every meaning has a shape, a line weight or a word, so that colour only repeats it.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import attrs

from andor.drawing.coordinates import POINTS
from andor.drawing.scene import Box, Look, Scene, Way
from andor.drawing.text import Fact, extent, markup, plain_label, stacked

Ink: TypeAlias = dict[str, Any]

FONT = "Helvetica,Arial,sans-serif"
NAME_SIZE = 13
NOTE_SIZE = 10
LABEL_SIZE = 11
TEXT = "#1c2127"
GREY = "#5f6b76"
BLUE = "#0b5cad"
TIGHT = 'BORDER="0" CELLSPACING="0" CELLPADDING="0"'


@attrs.frozen
class Pen:
    """How an outline or a line is drawn."""

    colour: str = TEXT
    width: float = 1.0
    dashes: str = "solid"
    fill: str = "#ffffff"
    text: str = TEXT


_PENS: dict[Look, Pen] = {
    "plain": Pen(),
    "open": Pen(dashes="dashed"),
    "closed": Pen(fill="#e2e5e9"),
    "dead": Pen(GREY, dashes="dotted", fill="#f6f1ee", text=GREY),
    "old": Pen("#98a2ab", dashes="dotted", text="#98a2ab"),
    "focus": Pen("#7a2e00", 2.2, fill="#b34700", text="#ffffff"),
    "hidden": Pen(dashes="invis"),
}


def pen_of(look: Look, marked: bool, is_line: bool) -> Pen:
    """Return the pen for a box, or for the lines of a way."""
    pen = _PENS[look]
    if marked and look != "focus":
        fill = {"plain": "#e8f1fb", "closed": "#cfe0f3"}.get(look, pen.fill)
        return attrs.evolve(pen, colour=BLUE, width=2.2, fill=fill, text=BLUE if is_line else TEXT)
    return attrs.evolve(pen, colour=GREY, text="#3d464e") if is_line and look == "plain" else pen


def is_round(scene: Scene) -> bool:
    """Ellipses suit short names; round long ones they waste the page."""
    return all(
        len(box.name) == 1
        and len(notes) <= 2
        and extent(box.name, NAME_SIZE).real < 70
        and extent(notes, NOTE_SIZE).real < 64
        for box in scene.boxes
        if box.kind == "or"
        for notes in [box.room or box.notes]
    )


def box_shape(box: Box, notes: list[str], round: bool) -> Ink:
    """Return what decides a box's size. It is wide enough for a viewer who lacks the font."""
    ink: Ink = {"label": box_label(box.name, notes)}
    if box.kind == "gap":
        return ink | {"shape": "plaintext", "fontsize": LABEL_SIZE, "height": 0.25}
    width = text_size(box, notes).real
    least = max(width + 12, 32)
    if box.kind == "price":
        ink |= {"fontsize": NOTE_SIZE, "height": 0.28, "margin": "0.08,0.04"}
    elif box.kind == "or" and round:
        ink |= {"shape": "ellipse", "margin": "0.04,0.02", "height": 0.45}
        least = max(width * 1.35 + 4, 47) if notes else least
    if box.board:
        ink["fontname"] = "Courier,monospace"
    if box.goal:
        ink["peripheries"] = 2
    return ink | {"width": f"{least / POINTS:.2f}"}


def text_size(box: Box, notes: list[str]) -> complex:
    """Estimate the room that a box's name and notes take."""
    name = extent(box.name, NOTE_SIZE if box.kind == "price" else NAME_SIZE)
    if box.board:
        name = complex(0.61 * NAME_SIZE * max(map(len, box.name)), name.imag)
    return stacked(name, extent(notes, NOTE_SIZE))


def box_paint(box: Box) -> Ink:
    """Return the rest of a box's attributes."""
    pen = pen_of(box.look, box.marked, is_line=box.kind == "gap")
    if box.kind == "gap":
        return {"fontcolor": pen.text, "style": pen.dashes}
    return {
        "style": f"{'' if box.kind == 'and' else 'rounded,'}filled,{pen.dashes}",
        "color": pen.colour,
        "fillcolor": pen.fill,
        "fontcolor": pen.text,
        "penwidth": min(pen.width, 1.6) if box.goal else pen.width,
    }


def way_paint(way: Way) -> Ink:
    """Return the attributes of a way's lines."""
    pen = pen_of(way.look, way.marked, is_line=True)
    return {"style": pen.dashes, "color": pen.colour, "fontcolor": pen.text, "penwidth": pen.width}


def link_label(lines: Sequence[str], on_white: bool = False) -> str:
    """Return the user's words in italics, over the figures. On white, it may lie over lines."""
    has_words = not all(isinstance(line, Fact) for line in lines)
    fact = small if has_words else markup
    rows = [fact(line) if isinstance(line, Fact) else f"<I>{markup(line)}</I>" for line in lines]
    ground = 'BGCOLOR="white"' if on_white else ""
    return f"<{column(rows, ground)}>"


def label_size(lines: list[str], font_size: float = LABEL_SIZE) -> complex:
    """Estimate the room that :func:`link_label` takes."""
    words = extent([line for line in lines if not isinstance(line, Fact)], font_size)
    facts = [line for line in lines if isinstance(line, Fact)]
    return stacked(words, extent(facts, NOTE_SIZE if words else font_size))


def table(rows: Iterable[str], attributes: str = TIGHT) -> str:
    """Return rows of cells as markup. Between < and >, it is a label."""
    return f"<TABLE {attributes}>{''.join(f'<TR>{row}</TR>' for row in rows)}</TABLE>"


def column(lines: Iterable[str], attributes: str = "") -> str:
    """Return lines of markup as a table, one above the other."""
    return table((f"<TD>{line}</TD>" for line in lines), f"{TIGHT} {attributes}")


def small(*lines: str) -> str:
    """Return text as markup in the size of a note."""
    return f'<FONT POINT-SIZE="{NOTE_SIZE}">{markup(*lines)}</FONT>'


def box_label(name: list[str], notes: list[str]) -> str:
    """Return a name over its notes."""
    if not notes:
        return plain_label(name)
    rows = [markup(line) for line in name]
    rows += [
        f'<FONT FACE="{FONT}" POINT-SIZE="{NOTE_SIZE}">{markup(line)}</FONT>' for line in notes
    ]
    return f"<{column(rows)}>"


def as_strings(ink: Mapping[str, Any]) -> dict[str, str]:
    """Return attributes as the graphviz package wants them."""
    return {key: value if isinstance(value, str) else str(value) for key, value in ink.items()}
