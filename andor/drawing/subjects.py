"""What a picture is about, whatever its notation."""

from collections.abc import Collection, Container, Mapping
from itertools import pairwise
from typing import Any

import attrs

from andor.drawing.lettering import Lettering
from andor.drawing.names import check_labels
from andor.drawing.reading import Entries
from andor.drawing.scene import Look, Scene, Style
from andor.drawing.text import plural
from andor.model.attributes import Node


@attrs.define(eq=False)
class Subject:
    """A graph and what a picture says about it.

    ``marked`` gives the children of each marked node. ``values`` are shown as costs, and
    ``revised`` as estimates. ``h`` is what a search went by; ``own_h`` says whether the nodes'
    own h may be shown too.
    """

    entries: Entries
    start: Node = None
    caption: list[str] = attrs.Factory(list)
    marked: Mapping[Node, Collection[Node]] = attrs.Factory(dict)
    values: Mapping[Node, Any] = attrs.Factory(dict)
    revised: Mapping[Node, Any] = attrs.Factory(dict)
    h: Mapping[Node, Any] = attrs.Factory(dict)
    end: Node = None  # a goal that the graph does not call one
    value_name: str = "cost"
    notes: Mapping[Node, list[str]] = attrs.Factory(dict)
    looks: Mapping[Node, Look] = attrs.Factory(dict)
    marked_means: str = "in the solution"
    bold: bool = True  # False: ``marked`` only says what must not be left out
    counts: bool = True
    own_h: bool = True
    directed: bool = True
    pointers: bool = False  # the links are back-pointers
    expansions: list[Node] | None = None  # in order, if the graph is the stage of a whole run
    cut_short: bool = False  # the problem has more nodes than were listed
    partial: bool = False  # a leaf may have links that the picture does not know of
    presentation: Mapping[str, Any] = attrs.Factory(dict)  # the problem's notation

    @property
    def growing(self) -> bool:
        """Whether nodes and links appear step by step, so that none may be merged."""
        return self.expansions is not None

    def is_bold(self, node: Node, child: Node = None) -> bool:
        """Say whether a node, or its link to ``child``, is drawn as marked."""
        return self.bold and node in self.marked and (child is None or child in self.marked[node])

    def empty_scene(self, style: Style, legend: str | None = None) -> Scene:
        """Return a scene with the caption, for a notation to fill."""
        check_labels(self.entries, style)
        return Scene(
            style,
            caption=self.caption,
            marked_means=self.marked_means,
            pointers=self.pointers,
            lettering=Lettering(bool(style.get("math"))),
            legend=legend,
        )

    def not_shown(self, nodes: Collection[Node], shown: Container[Node], what: str) -> str:
        """Count the nodes that a picture leaves out, and those of them that are bold."""
        missing = [node for node in nodes if node not in shown]
        if not missing:
            return ""
        if self.cut_short:
            return f"Not shown: at least {plural(len(missing), 'node')}"
        bold = sum(node in self.marked for node in missing) if self.bold else 0
        of_them = f", {bold:,} of them {self.marked_means}" if bold else ""
        return f"Not shown: {len(missing):,} of {len(nodes):,} {what}{of_them}"


def chain(path: list[Node]) -> dict[Node, list[Node]]:
    """Return a path in the form of ``Subject.marked``."""
    return {node: [child] for node, child in pairwise(path)} | {node: [] for node in path[-1:]}
