"""The legend of a picture with arcs: samples of its boxes, and words on its lines."""

from collections.abc import Iterable
from typing import Any

import graphviz

from andor.drawing import looks
from andor.drawing.coordinates import POINTS, point_text
from andor.drawing.geometry import Rectangle
from andor.drawing.looks import Ink, as_strings
from andor.drawing.scene import Box, Scene
from andor.drawing.text import TIMES, Fact, extent


def legend_words(scene: Scene, and_mark: str) -> str:
    """Explain the signs that the scene's lines carry."""
    words = [f"{and_mark}: all parts are needed."] if scene.fans() else []
    labels = (line for way, branch in scene.branches() for line in way.label + branch.label)
    if any(isinstance(line, Fact) and not line[0].isalpha() for line in labels):
        words.append("A bare number is a cost.")
    if any(branch.count for _, branch in scene.branches()):
        words.append(f"{TIMES}n: a quantity.")
    return "  ".join(words)


def add_samples(dot: graphviz.Digraph, scene: Scene) -> None:
    """Add the samples for Graphviz to lay out."""
    with dot.subgraph(name="cluster_legend") as legend:
        legend.attr(label="Legend", color=looks.GREY, penwidth="0.5")
        for box in _samples(scene):
            legend.node(box.id, **as_strings(_ink(box)))


def place_samples(dot: graphviz.Digraph, scene: Scene, boxes: Iterable[Rectangle]) -> None:
    """Put the samples in a row under a picture's boxes."""
    bounds = [box.bounds() for box in boxes] or [(0, 0, 0, 0)]
    lefts, bottoms, rights, _ = zip(*bounds, strict=True)
    widths = {box: max(extent(box.name, looks.NOTE_SIZE).real, 20) + 30 for box in _samples(scene)}
    x = (min(lefts) + max(rights) - sum(widths.values())) / 2
    for box, width in widths.items():
        centre = complex(x + width / 2, min(0, *bottoms) - 38)
        dot.node(box.id, **as_strings(_ink(box) | {"pos": point_text(centre)}))
        x += width


def _samples(scene: Scene) -> list[Box]:
    """Return a sample of each kind of box in the scene."""
    if scene.legend is not None:
        return []
    boxes, pointers = scene.boxes, scene.pointers
    shown = {box.look for box in boxes}
    if scene.is_step:  # every step gets the same legend
        shown = {"open", "closed"} if pointers else {"open"}
    samples: list[tuple[bool, str, dict[str, Any]]] = [
        (scene.is_step or any(box.marked for box in boxes), scene.marked_means, {"marked": True}),
        (any(box.kind == "and" for box in boxes), "AND node", {"kind": "and"}),
        (any(box.goal for box in boxes), "goal", {"goal": True}),
        ("open" in shown, "OPEN" if pointers else "open", {"look": "open"}),
        (scene.is_step, "selected", {"look": "focus"}),
        ("closed" in shown, "CLOSED", {"look": "closed"}),
        ("dead" in shown, "dropped" if pointers else "unsolvable", {"look": "dead"}),
    ]
    return [
        Box(f"key{number}", None, [meaning], **fields)
        for number, (present, meaning, fields) in enumerate(samples)
        if present
    ]


def _ink(box: Box) -> Ink:
    size = {"fontsize": looks.NOTE_SIZE, "height": 0.26, "margin": "0.09,0.03"}
    size["width"] = f"{(extent(box.name, looks.NOTE_SIZE).real + 10) / POINTS:.2f}"
    return looks.box_shape(box, [], round=False) | looks.box_paint(box) | size
