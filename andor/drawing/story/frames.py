"""A run as frames: how each node and link looks, a sentence, and the step's surroundings."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from itertools import islice, pairwise
from typing import Any, NamedTuple, TypeAlias

import attrs

from andor.drawing.names import name_of, told_apart
from andor.drawing.scene import Look, Style, users_node
from andor.drawing.text import one_line
from andor.model.attributes import Node
from andor.model.listings import Listing
from andor.model.rules import RuleNode
from andor.results.trace import Trace
from andor.support.wording import some

MOST_NAMES = 5  # in a sentence
_LONGEST_NAME = 120
# What a close-up holds.
_MOST_ABOVE = 2
_MOST_BESIDE = 2
_MOST_BELOW = 6
_MOST_PARTS = 4


@attrs.frozen
class Link:
    """A link of the story's graph. Unlike a pair, it cannot be taken for a node."""

    tail: Node
    head: Node


@attrs.frozen
class More:
    """Stands in a close-up for some of a node's children."""

    parent: Node
    count: int

    def __str__(self) -> str:
        return f"… {self.count:,} more"


Piece: TypeAlias = Hashable  # a node or a link


class State(NamedTuple):
    """A piece at one step. If it is marked, so is all that it ``leads_to``."""

    look: Look = "hidden"
    note: str = ""
    leads_to: tuple[Piece, ...] = ()


class Table(NamedTuple):
    """A list beside the picture."""

    id: str
    heading: str
    rows: list[list[str]]


@attrs.define
class ListChanges:
    """What befell OPEN and CLOSED, in this order. An opened place comes with its rank and its f."""

    restarted: bool = False
    closed: list[Node] = attrs.Factory(list)
    opened: list[tuple[Node, int, str]] = attrs.Factory(list)
    dropped: list[Node] = attrs.Factory(list)


@attrs.define
class Frame:
    """The moment of one selection, or the end.

    ``changes`` lead up to it, and ``effects`` are those of its expansion. ``near`` is a small tree
    round ``centre``, which begins with the links down to it. ``lists`` updates OPEN and CLOSED.
    """

    changes: dict[Piece, State]
    sentence: str
    centre: Node
    is_selection: bool  # of the centre
    marked_from: Node
    near: list[Link] = attrs.Factory(list)
    effects: dict[Piece, State] = attrs.Factory(dict)
    tables: list[Table] = attrs.Factory(list)
    lists: ListChanges | None = None


class Story:
    """``entries`` is all that the run will generate, and ``marked`` what it ends on."""

    entries: Listing
    start: Node
    marked: Mapping[Node, Collection[Node]]
    expansions: list[Node]
    pointers: bool  # the links are back-pointers

    def __init__(self, trace: Trace, style: Style) -> None:
        self.trace, self.style = trace, style
        self.frames: list[Frame] = []
        self._states: dict[Piece, State] = {}
        self._changes: dict[Piece, State] = {}
        self._titles: dict[Node, object] = {}
        self._names: dict[Node, str] = {}

    def states_at(self, index: int) -> dict[Piece, State]:
        """Return how everything stands at a frame."""
        states: dict[Piece, State] = {}
        for frame in self.frames[:index]:
            states |= frame.changes
            states |= frame.effects
        return states | self.frames[index].changes

    def title(self, node: Node) -> object:
        """Return what a node is called, which tells it from every other."""
        return self._titles.get(users_node(node), node)

    def name(self, node: Node) -> str:
        """Return its title as one line."""
        return self._names.get(users_node(node)) or str(node)

    def _name_all(self) -> None:
        def line(title: object) -> list[str]:
            return [one_line(title, _LONGEST_NAME)]

        for node, (attributes, _) in self.entries.items():
            self._titles[users_node(node)] = name_of(node, attributes, self.style)
        names = {node: line(title) for node, title in self._titles.items()}
        renamed = told_apart(names, line, self.style)
        self._names = {node: " ".join(name) for node, name in (names | renamed).items()}
        self._titles |= {node: self._names[node] for node in renamed}

    def _listed(self, nodes: Collection[Node]) -> str:
        return some(nodes, MOST_NAMES, self.name)

    def _state(self, piece: Piece) -> State:
        return self._states.get(piece) or State()

    def _set(self, piece: Piece, **fields: Any) -> None:
        old = self._state(piece)
        if (new := old._replace(**fields)) != old:
            self._states[piece] = self._changes[piece] = new

    def _take_changes(self) -> dict[Piece, State]:
        changes, self._changes = self._changes, {}
        return changes

    def _add_frame(self, sentence: str, centre: Node, selects: bool, marked_from: Node) -> Frame:
        self.frames.append(Frame(self._take_changes(), sentence, centre, selects, marked_from))
        return self.frames[-1]

    def _surroundings(
        self, node: Node, above: Callable[[Node], Node], below: Callable[[Node], Collection[Node]]
    ) -> list[Link]:
        """Return the links to a node's nearest ancestors, its siblings and its children."""
        line, problems = [node], 0
        while problems < _MOST_ABOVE and (parent := above(line[0])) not in (None, *line):
            line.insert(0, parent)
            problems += not isinstance(parent, RuleNode)
        links = [Link(*pair) for pair in pairwise(line)]

        def fan(parent: Node, most: int, known: Iterable[Node] = ()) -> None:
            children, shown = below(parent), [*known]
            others = (child for child in children if child not in shown)
            for child in islice(others, most + (len(children) == len(shown) + most + 1)):
                shown.append(child)
                links.append(Link(parent, child))
                if isinstance(child, RuleNode) and not isinstance(parent, RuleNode):
                    fan(child, _MOST_PARTS if parent == node else 1)
            if len(children) > len(shown):
                links.append(Link(parent, More(parent, len(children) - len(shown))))

        has_rules = any(isinstance(child, RuleNode) for child in islice(below(node), 1))
        fan(node, _MOST_BELOW // (1 + has_rules))
        for parent, child in pairwise(line):
            fan(parent, _MOST_BESIDE if node == child else 0, [child])
        return links
