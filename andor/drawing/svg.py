"""SVG whose text stays centred in whatever font the viewer has."""

import html
import re
from collections import defaultdict
from itertools import product
from typing import Any

_LEFT_ALIGNED = re.compile(r'text-anchor="start" x="([-\d.]+)"( y="[-\d.]+"[^>]*>([^<]*)</text>)')


def centred(svg: str, drawing: Any) -> str:
    """Anchor each line at its middle, given the same picture as Graphviz's JSON.

    Graphviz anchors the lines of a table at their left end, from where a wider font runs over.
    """
    parts = [drawing, *drawing.get("objects", ()), *drawing.get("edges", ())]
    widths: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    for part, key in product(parts, ("_ldraw_", "_hldraw_", "_tldraw_")):
        for step in part.get(key, ()):
            if step["op"] == "T":
                widths[_bare(step["text"])].append((step["pt"][0], step["width"]))

    def recentre(line: re.Match[str]) -> str:
        left, alike = float(line[1]), widths.get(_bare(line[3]))
        if not alike:
            return line[0]
        _, width = min(alike, key=lambda each: abs(each[0] - left))
        return f'text-anchor="middle" x="{left + width / 2:.2f}"{line[2]}'

    return _LEFT_ALIGNED.sub(recentre, svg)


def _bare(text: str) -> str:
    """The two formats escape text and keep its spaces differently."""
    return "".join(filter(str.isalnum, html.unescape(text))) or text
