"""What the DOT of every notation has: the usual fonts, a caption, and the user's own attributes."""

from collections.abc import Mapping

import attrs
import graphviz

from andor.drawing import looks
from andor.drawing.looks import Ink, as_strings
from andor.drawing.scene import Box, Scene, Style, users_node
from andor.drawing.text import extent, lines_of, markup

_CAPTION_WIDTH = 66
_STEP_CAPTION = 'FIXEDSIZE="TRUE" WIDTH="490" HEIGHT="104"'


@attrs.frozen
class Figure:
    """A picture in which all has its place, and the scene that it shows."""

    dot: graphviz.Digraph
    size: complex
    scene: Scene


def blank_dot(style: Style, graph: Ink) -> graphviz.Digraph:
    """Return an empty picture with the usual fonts, and the user's attributes over ``graph``."""
    usual = {"pad": 0.15, "margin": 0, "fontname": looks.FONT, "fontcolor": looks.TEXT}
    usual |= {"fontsize": looks.LABEL_SIZE + 1, "nslimit": 20}
    node = {"shape": "box", "fontname": looks.FONT, "fontsize": looks.NAME_SIZE}
    node |= {"width": 0.45, "height": 0.4, "margin": "0.12,0.06"}
    edge = {"fontname": looks.FONT, "fontsize": looks.LABEL_SIZE, "arrowsize": 0.7}
    return graphviz.Digraph(
        "andor",
        engine=style.get("engine") or "dot",
        graph_attr=as_strings(usual | graph | dict(style.get("graph_attr") or {})),
        node_attr=as_strings(node),
        edge_attr=as_strings(edge),
    )


def add_caption(dot: graphviz.Digraph, scene: Scene, legend: str = "") -> None:
    """Write the scene's legend or else this one, the caption, and what was left out."""
    title, lettering = scene.style.get("title"), scene.lettering
    size = _CAPTION_WIDTH, 5 * _CAPTION_WIDTH

    def own(*texts: str) -> list[str]:
        return [line for text in texts if text for line in lines_of(lettering.mixed(text), *size)]

    lines = own(scene.legend or legend) if scene.style.get("legend") else []
    if title is None:
        lines += own(*scene.caption)
    elif title:
        lines += lettering.lines(title, *size)
    lines += own(*scene.remarks, scene.left_out)
    if not lines:
        return
    width = extent(lines, looks.LABEL_SIZE + 1).real + 16
    room = _STEP_CAPTION if scene.is_step else f'WIDTH="{width:.0f}"'
    cell = f'<TD {room} VALIGN="TOP" CELLPADDING="8">{markup(*lines)}</TD>'
    dot.graph_attr.setdefault("label", f'<<TABLE BORDER="0"><TR>{cell}</TR></TABLE>>')


def users_box(style: Style, box: Box) -> Ink:
    """Return the user's attributes for a box."""
    given = style.get("node_attr") or {}
    if isinstance(given, Mapping):
        return dict(given)
    return dict(given(users_node(box.node)) or {}) if box.kind in ("or", "and") else {}


def users_link(style: Style, tail: Box, head: Box | None) -> Ink:
    """Return the user's attributes for a line; one that leads to no box has no ``head``."""
    given = style.get("edge_attr") or {}
    if isinstance(given, Mapping):
        return dict(given)
    if head is None or head.kind not in ("or", "and") or tail.kind == "gap":
        return {}
    return dict(given(users_node(tail.node), users_node(head.node)) or {})
