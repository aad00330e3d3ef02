"""What a picture holds, before anything has a place, and the options that shape it."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal, TypeAlias, TypedDict

import attrs

from andor.drawing.lettering import Lettering
from andor.model.attributes import Node
from andor.model.notation import NOTATIONS
from andor.model.views.forms import AnyProblem
from andor.results.trees import Occurrence
from andor.support.errors import ProblemError
from andor.support.lazy import nothing
from andor.support.numbers import check_whole
from andor.support.walks import components
from andor.support.wording import quote, suggest

# "old" is a link that has lost its back-pointer; "focus" is the node that the picture is about.
Look: TypeAlias = Literal["plain", "open", "closed", "dead", "old", "focus", "hidden"]
Kind: TypeAlias = Literal["or", "and", "price", "gap"]
GraphvizAttributes: TypeAlias = Mapping[str, Any]


class Style(TypedDict, total=False):
    """The keyword arguments of :func:`draw` and :func:`to_graphviz`."""

    show: Literal["graph", "solution", "tree"] | None
    within: AnyProblem | None
    labels: Callable[[Node], object] | Mapping[Node, object] | str | None
    notation: Literal["arcs", "gates", "egraph"] | None
    pos: Mapping[Node, Any] | str | None
    math: bool
    status: bool | None
    title: str | None
    legend: bool
    direction: str
    max_nodes: int | None
    engine: str
    graph_attr: GraphvizAttributes
    node_attr: GraphvizAttributes | Callable[[Node], GraphvizAttributes | None]
    edge_attr: GraphvizAttributes | Callable[[Node, Node], GraphvizAttributes | None]


_DIRECTIONS = {"down": "TB", "right": "LR", "up": "BT", "left": "RL"}
_CHOICES = {
    "show": ("graph", "solution", "tree"),
    "notation": NOTATIONS,
    "direction": (*_DIRECTIONS, *_DIRECTIONS.values()),
    "engine": ("dot", "neato", "fdp", "sfdp", "circo", "twopi"),
}


def check_style(style: Style) -> None:
    """Refuse an option that does not exist, or a value that it cannot have."""
    for name, value in style.items():
        if name not in Style.__annotations__:
            raise TypeError(
                f"a picture has no option {name!r}{suggest(name, Style.__annotations__)}"
            )
        if value is None:
            continue
        if name in _CHOICES and value not in _CHOICES[name]:
            raise ProblemError(
                f"{name} must be one of {', '.join(_CHOICES[name])}, not {quote(value)}"
                + suggest(value, _CHOICES[name])
            )
        if name == "max_nodes":
            check_whole(value, 1, name)
        mapping_or_function = isinstance(value, Mapping) or (
            callable(value) and name != "graph_attr"
        )
        if name.endswith("_attr") and not mapping_or_function:
            raise ProblemError(f"{name} must map Graphviz attributes to values, not {quote(value)}")
        if name == "labels" and not (mapping_or_function or isinstance(value, str)):
            raise ProblemError(
                f"labels must be a function, a mapping or an attribute name, not {quote(value)}"
            )
        if name == "pos" and not isinstance(value, (Mapping, str)):
            raise ProblemError(f"pos must be a mapping or an attribute name, not {quote(value)}")
        if name in ("direction", "engine") and style.get("pos") is not None:
            raise ProblemError(f"pos fixes every place, so {name} has none to choose; drop one")


def users_node(node: Node) -> Node:
    """Return the node that the user knows, also for one of its occurrences in a tree."""
    return node.node if isinstance(node, Occurrence) else node


def rankdir(style: Style) -> str:
    """Return the direction in Graphviz's words."""
    direction = style.get("direction") or "TB"
    return _DIRECTIONS.get(direction, direction)


@attrs.define(eq=False)
class Box:
    """A node of the picture: a problem, a rule without parts, or a gap where nodes are left out."""

    id: str
    node: Node
    name: list[str]
    notes: list[str] = attrs.Factory(list)
    kind: Kind = "or"
    goal: bool = False
    look: Look = "plain"
    marked: bool = False
    room: list[str] | None = None  # the largest notes of any step, which the layout allows for
    board: bool = False  # the name's columns should line up
    place: complex | None = None  # where the user wants it, in the user's units
    symbol: str | None = None  # in a fault tree: "and", "or", "basic" and so on
    symbol_text: str = ""  # such as "2/3"


@attrs.define(eq=False)
class Branch:
    """One arrow of a way. ``upward`` says that it closes a cycle."""

    head: Box
    label: list[str] = attrs.Factory(list)
    count: str = ""  # stands by the arrowhead, away from any cost
    upward: bool = False
    id: str = ""  # given when its way joins a scene


@attrs.define(eq=False)
class Way:
    """One way to solve ``tail``: a link, or a fan of links that an arc joins."""

    id: str
    tail: Box
    branches: list[Branch]
    label: list[str] = attrs.Factory(list)  # a fan's; a link's is on its branch
    arrow: Literal["forward", "back", "both", "none"] = "forward"
    look: Look = "plain"
    marked: bool = False

    @property
    def is_fan(self) -> bool:
        """Whether the way needs several nodes."""
        return len(self.branches) > 1


@attrs.define(eq=False)
class Scene:
    """A whole picture. ``ways_by_link`` finds the way that shows a link of the graph."""

    style: Style
    boxes: list[Box] = attrs.Factory(list)
    ways: list[Way] = attrs.Factory(list)
    caption: list[str] = attrs.Factory(list)
    remarks: list[str] = attrs.Factory(list)  # which stay when a title replaces the caption
    left_out: str = ""
    marked_means: str = "in the solution"
    pointers: bool = False  # the links are back-pointers
    effort: int = 0  # how many levels the links span in all, which is what takes Graphviz time
    is_step: bool = False  # one of a series, whose pages must all have one size
    lettering: Lettering = attrs.Factory(Lettering)
    legend: str | None = None  # in place of the usual one
    boxes_by_node: dict[Node, Box] = attrs.Factory(dict)
    ways_by_link: dict[tuple[Node, Node], Way] = attrs.Factory(dict)
    _arrows: int = 0

    def add_box(self, node: Node, name: list[str], kind: Kind = "or", marked: bool = False) -> Box:
        """Make a box."""
        self.boxes.append(Box(f"n{len(self.boxes)}", node, name, kind=kind, marked=marked))
        return self.boxes[-1]

    def add_way(self, tail: Box, branches: list[Branch], marked: bool) -> Way:
        """Make a way out of a box."""
        for branch in branches:
            branch.id = f"e{self._arrows}"
            self._arrows += 1
        self.ways.append(Way(f"w{len(self.ways)}", tail, branches, marked=marked))
        return self.ways[-1]

    def branches(self) -> Iterator[tuple[Way, Branch]]:
        """Yield every arrow with its way."""
        return ((way, branch) for way in self.ways for branch in way.branches)

    def fans(self) -> list[Way]:
        """Return the ways that need an arc."""
        return [way for way in self.ways if way.is_fan]

    def ways_by_tail(self) -> dict[Box, list[Way]]:
        """Return the ways out of each box."""
        below: dict[Box, list[Way]] = {box: [] for box in self.boxes}
        for way in self.ways:
            below[way.tail].append(way)
        return below

    def find_levels(self) -> None:
        """Find which links point up, to an earlier node of their cycle, and how far all reach."""
        below = {
            box: [branch for way in ways for branch in way.branches]
            for box, ways in self.ways_by_tail().items()
        }
        met = {box: position for position, box in enumerate(self.boxes)}
        cycles = list(components(below, lambda box: [each.head for each in below[box]], nothing))
        order = [box for cycle in reversed(cycles) for box in sorted(cycle, key=met.__getitem__)]
        place = {box: position for position, box in enumerate(order)}
        level = dict.fromkeys(order, 0)
        for box in order:
            for branch in below[box]:
                branch.upward = place[branch.head] < place[box]
                if place[branch.head] > place[box]:
                    level[branch.head] = max(level[branch.head], level[box] + 1)
        spans = (abs(level[branch.head] - level[way.tail]) for way, branch in self.branches())
        self.effort = sum(max(span, 1) for span in spans)
        if self.style.get("pos") is not None:  # the user's places have no levels
            self.effort = len(self.ways)
            for _, branch in self.branches():
                branch.upward = False
