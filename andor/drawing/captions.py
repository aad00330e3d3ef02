"""What stands under a picture: its caption and its legend."""

from typing import Any

import graphviz

from andor.drawing import looks
from andor.drawing.scene import Box, Scene
from andor.drawing.text import TIMES, Fact, extent, lines_of, markup

_CAPTION_WIDTH = 66
_STEP_CAPTION = 'FIXEDSIZE="TRUE" WIDTH="490" HEIGHT="104"'


def add_caption(dot: graphviz.Digraph, scene: Scene, and_mark: str) -> None:
    """Put the legend's words, the caption and what was left out under a picture."""
    title, lettering = scene.style.get("title"), scene.lettering
    size = _CAPTION_WIDTH, 5 * _CAPTION_WIDTH

    def own(*texts: str) -> list[str]:
        return [line for text in texts if text for line in lines_of(lettering.mixed(text), *size)]

    lines = own(_legend_words(scene, and_mark)) if scene.style.get("legend") else []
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


def legend_boxes(scene: Scene) -> list[Box]:
    """Return a sample of each kind of box in the scene."""
    if scene.legend is not None:
        return []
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


def _legend_words(scene: Scene, and_mark: str) -> str:
    """Explain the signs that the scene's lines carry."""
    if scene.legend is not None:
        return scene.legend
    words = [f"{and_mark}: all parts are needed."] if scene.fans() else []
    labels = (line for way, branch in scene.branches() for line in way.label + branch.label)
    if any(isinstance(line, Fact) and not line[0].isalpha() for line in labels):
        words.append("A bare number is a cost.")
    if any(branch.count for _, branch in scene.branches()):
        words.append(f"{TIMES}n: a quantity.")
    return "  ".join(words)
