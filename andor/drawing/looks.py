"""The ink: Graphviz attributes for each box and way.

Every meaning has a shape, a line weight or a word, so that colour only repeats it.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

import attrs

from andor.drawing.scene import Box, Look, Scene, Way
from andor.drawing.text import TIMES, extent, markup, plain_label

Ink: TypeAlias = dict[str, Any]

FONT = "Helvetica,Arial,sans-serif"
NAME_SIZE = 13
NOTE_SIZE = 10
LABEL_SIZE = 11
TEXT = "#1c2127"
GREY = "#5f6b76"
BLUE = "#0b5cad"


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
        len(box.name) + len(notes) <= 2
        and extent(box.name, NAME_SIZE).real < 70
        and extent(notes, NOTE_SIZE).real < 60
        for box in scene.boxes
        if box.kind == "or"
        for notes in [box.room or box.notes]
    )


def box_shape(box: Box, notes: list[str], round: bool) -> Ink:
    """Return what decides a box's size."""
    ink: Ink = {"label": _label(box.name, notes)}
    if box.kind == "gap":
        return ink | {"shape": "plaintext", "fontsize": LABEL_SIZE, "height": 0.25}
    if box.kind == "price":
        ink |= {"fontsize": NOTE_SIZE, "height": 0.28, "margin": "0.08,0.04"}
    elif box.kind == "or" and round:
        ink |= {
            "shape": "ellipse",
            "margin": "0.04,0.02",
            "height": 0.45,
            "width": 0.65 if notes else 0.45,
        }
    if len(box.name) > 1 and len(set(map(len, box.name))) == 1:
        ink["fontname"] = "Courier,monospace"  # a board, whose columns should line up
    if box.goal:
        ink["peripheries"] = 2
    return ink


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


def junction_shape(lines: list[str]) -> Ink:
    """Return the small AND node that stands for a rule which cannot fold into its problem."""
    size = {"width": 0.1, "height": 0.1, "margin": "0.06,0.03" if lines else "0"}
    return size | {"label": plain_label(lines), "fontsize": NOTE_SIZE if lines else 1}


def on_white(lines: list[str], italic: bool = False) -> str:
    """Return a label that stays legible where it lies over lines."""
    text = "<BR/>".join(map(markup, lines or [""]))
    text, padding = (f"<I>{text}</I>", 0) if italic else (text, 2)
    cell = f'<TD BGCOLOR="white" CELLPADDING="{padding}">{text}</TD>'
    return f'<<TABLE BORDER="0" CELLSPACING="0"><TR>{cell}</TR></TABLE>>'


def _label(name: list[str], notes: list[str]) -> str:
    if not notes:
        return plain_label(name)
    rows = [markup(line) for line in name]
    rows += [
        f'<FONT FACE="{FONT}" POINT-SIZE="{NOTE_SIZE}">{markup(line)}</FONT>' for line in notes
    ]
    cells = "".join(f"<TR><TD>{row}</TD></TR>" for row in rows)
    return f'<<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0">{cells}</TABLE>>'


def as_strings(ink: Mapping[str, Any]) -> dict[str, str]:
    """Return attributes as the graphviz package wants them."""
    return {key: value if isinstance(value, str) else str(value) for key, value in ink.items()}


def legend_boxes(scene: Scene) -> list[Box]:
    """Return a sample of each kind of box in the scene."""
    looks, pointers = {box.look for box in scene.boxes}, scene.pointers
    if scene.is_step:  # every step gets the same legend
        looks = {"open", "closed"} if pointers else {"open"}
    samples: list[tuple[bool, str, dict[str, Any]]] = [
        (
            scene.is_step or any(box.marked for box in scene.boxes),
            scene.marked_means,
            {"marked": True},
        ),
        (any(box.kind == "and" for box in scene.boxes), "AND node", {"kind": "and"}),
        (any(box.goal for box in scene.boxes), "goal", {"goal": True}),
        ("open" in looks, "OPEN" if pointers else "open", {"look": "open"}),
        (scene.is_step, "selected", {"look": "focus"}),
        ("closed" in looks, "CLOSED", {"look": "closed"}),
        ("dead" in looks, "dropped" if pointers else "unsolvable", {"look": "dead"}),
    ]
    return [
        Box(f"key{number}", None, [meaning], **fields)
        for number, (present, meaning, fields) in enumerate(samples)
        if present
    ]


def legend_words(scene: Scene, and_mark: str) -> str:
    """Explain the signs that the scene's lines carry."""
    labels = [line for way, branch in scene.branches() for line in way.label + branch.label]
    signs = {"+": "+c: a cost.", TIMES: f"{TIMES}n: a quantity."}
    words = [f"{and_mark}: all parts are needed."] if scene.fans() else []
    words += [meaning for sign, meaning in signs.items() if any(sign in line for line in labels)]
    return "  ".join(words)
