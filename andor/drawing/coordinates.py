"""Points, boxes and splines in Graphviz's notation. Here a point is a complex number."""

from collections.abc import Iterable
from typing import Any

from andor.drawing.geometry import Rectangle, sample

POINTS = 72  # to the inch


def point_text(point: complex) -> str:
    """Write a point for Graphviz."""
    return f"{point.real:.2f},{point.imag:.2f}"


def spline_text(controls: Iterable[complex]) -> str:
    """Write a spline for Graphviz."""
    return " ".join(map(point_text, controls))


def in_inches(size: complex) -> dict[str, str]:
    """Return a size as a node's attributes."""
    return {"width": f"{size.real / POINTS:.3f}", "height": f"{size.imag / POINTS:.3f}"}


def read_box(node: Any) -> Rectangle:
    """Return the place of a node in Graphviz's JSON."""
    size = complex(float(node["width"]), float(node["height"]))
    return Rectangle(read_point(node["pos"]), size * POINTS)


def read_point(text: str) -> complex:
    """Return the last point in Graphviz's text."""
    x, y = text.split(",")[-2:]
    return complex(float(x), float(y))


def read_spline(pos: str, reverse: bool) -> tuple[str, list[complex]]:
    """Return a link's spline from its true tail to its true head, as text and as points."""
    words = pos.partition(";")[0].split()
    tips = {word[0]: word[2:] for word in words if word[0] in "se"}
    words = words[len(tips) :]
    if reverse:
        words.reverse()
        tips = {"s" if end == "e" else "e": tip for end, tip in tips.items()}
    controls = list(map(read_point, words))
    if "s" in tips:
        controls[:0] = [read_point(tips["s"]), read_point(tips["s"]), controls[0]]
    if "e" in tips:
        controls += [controls[-1], read_point(tips["e"]), read_point(tips["e"])]
    points = sample(controls)
    text = " ".join([f"{end},{tips[end]}" for end in "se" if end in tips] + words)
    return text, points if len(points) > 1 else points * 2
