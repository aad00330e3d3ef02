"""Read a finished SVG as a person would: by its text, and by where its lines run."""

import re
import xml.etree.ElementTree as ET
from collections import Counter
from itertools import pairwise

import attrs

SVG = "{http://www.w3.org/2000/svg}"


@attrs.define
class Element:
    title: str
    classes: list
    texts: list
    points: list
    first_shape: dict
    outlines: int


def _points(path):
    controls = [complex(*map(float, p)) for p in re.findall(r"(-?[\d.]+),(-?[\d.]+)", path)]
    points = []
    for at in range(0, len(controls) - 3, 3):
        a, b, c, d = controls[at : at + 4]
        steps = int(sum(abs(q - p) for p, q in pairwise([a, b, c, d]))) + 1
        for t in (step / steps for step in range(steps + 1)):
            points.append((1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d)
    return points


def _texts(group):
    return [(text.text or "").replace("\xa0", " ") for text in group.findall(SVG + "text")]


def _touches(line, points):
    return any(abs(p - q) < 1.2 for p in line[:250] + line[-250:] for q in points)


class Reading:
    def __init__(self, svg):
        root = ET.fromstring(str(svg))
        self.size = (root.get("width"), root.get("height"))
        graph = root.find(SVG + "g")
        self.caption = " ".join(_texts(graph)).strip()
        self.nodes, self.links, self.arcs = {}, [], []
        for group in graph.findall(SVG + "g"):
            classes = group.get("class").split()
            shapes = [each for each in group if each.get("stroke") not in (None, "none")]
            element = Element(
                group.find(SVG + "title").text,
                classes,
                _texts(group),
                _points(shapes[0].get("d")) if "edge" in classes else [],
                shapes[0].attrib | {"tag": shapes[0].tag.removeprefix(SVG)} if shapes else {},
                len(shapes),
            )
            if "node" in classes:
                self.nodes[element.title] = element
            else:
                (self.arcs if "arc" in classes else self.links).append(element)
        self.named = {n.texts[0]: n for id, n in self.nodes.items() if id.startswith("n")}

    def ends(self, link):
        return tuple(link.title.split("->"))

    def bold(self):
        """The names of the nodes with a heavy outline."""
        widths = {name: n.first_shape.get("stroke-width", 1) for name, n in self.named.items()}
        return {name for name, width in widths.items() if float(width) > 1.5}

    def options(self):
        """Count each (problem, parts) that the lines and arcs show."""
        fans = {}
        for arc in self.arcs:
            first, last = (
                {self.ends(link)[0] for link in self.links if _touches(link.points, [end])}
                for end in (arc.points[0], arc.points[-1])
            )
            (hub,) = first & last
            near = [link for link in self.links if hub in self.ends(link)]
            joined = [link for link in near if _touches(link.points, arc.points)]
            assert all(self.ends(link)[0] == hub for link in joined), "it crosses a link coming in"
            fans.setdefault(hub, []).append(joined)
        found = Counter()
        for id, node in self.nodes.items():
            leaving = [link for link in self.links if self.ends(link)[0] == id]
            groups = [leaving] if "AND" in node.texts else fans.get(id, [])
            groups = groups + [[a] for a in leaving if not any(a in group for group in groups)]
            owner = node
            if id.startswith("w"):  # a rule's junction hangs from its problem
                (stem,) = [link for link in self.links if self.ends(link)[1] == id]
                owner = self.nodes[self.ends(stem)[0]]
            for group in groups:
                heads = [self.ends(link)[1] for link in group]
                if heads and not heads[0].startswith("w"):
                    found[owner.texts[0], frozenset(self.nodes[h].texts[0] for h in heads)] += 1
        return found
