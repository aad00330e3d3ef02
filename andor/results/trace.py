"""Traces: a step for each selection that a search made.

A step records only what changed. OPEN, CLOSED, the tree and the bases are rebuilt when read.
"""

from collections.abc import Callable, Iterator, KeysView, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import attrs

from andor.model.attributes import Node
from andor.model.graphs import AndOrGraph, graph_of
from andor.model.listings import Listing, part_of
from andor.model.notebook import Pictured
from andor.results.bases import Base
from andor.results.trees import Arrival, TraversalTree, is_backward, tree_of
from andor.support.lazy import Lazy, forced
from andor.support.numbers import number_text
from andor.support.wording import printable, some, table

if TYPE_CHECKING:
    from andor.results.result import Result

_MOST_IN_A_CELL = 12


@attrs.define(eq=False, slots=False, repr=False)
class Step(Pictured):
    """One selection. What it shows is the moment before ``node`` is expanded."""

    trace: "Trace"
    index: int
    node: Node
    solved: bool  # the selection is a solution, and nothing is expanded

    def __repr__(self) -> str:
        return f"<Step {self.index}: {self.node!r}>"

    def row(self) -> dict[str, str]:
        """Return the step's cells in :meth:`Trace.table`."""
        raise NotImplementedError


@attrs.define(eq=False, slots=False, repr=False)
class PathStep(Step):
    """A path search selects a node from OPEN.

    ``generated`` lists what its expansion put on OPEN, and ``dropped`` the places that were then
    cut from OPEN unexpanded, each by the limit in ``cut_by``. ``root`` is set where the search
    begins, or begins again. ``seeded`` is what else went on OPEN just before, by no expansion: the
    goals of a backward search, or the path that joins it to the forward one. ``bound`` is what a
    depth-first pass keeps within: the f of IDA*, the best cost of branch and bound, or a depth.
    """

    selected: Arrival
    root: Arrival | None = None
    generated: list[Arrival] = attrs.Factory(list)
    dropped: list[Node] = attrs.Factory(list)
    cut_by: dict[Node, str] = attrs.Factory(dict)
    seeded: list[Arrival] = attrs.Factory(list)
    bound: Any = None
    finished: bool = True  # False until the node is expanded, which a limit may forestall

    @property
    def g(self) -> Any:
        """The selected node's g."""
        return self.selected.g

    @property
    def h(self) -> Any:
        """The selected node's h."""
        return self.selected.h

    @property
    def f(self) -> Any:
        """The selected node's f."""
        return self.selected.f

    @property
    def open(self) -> dict[Node, Any]:
        """OPEN, from node to f: the selected node, then the others by rising f."""
        waiting = self.trace.lists_before(self.index).open.values()
        ranked = sorted(waiting, key=lambda each: (each.place != self.selected.place, each.f))
        return {each.place: each.f for each in ranked}

    @property
    def closed(self) -> KeysView[Node]:
        """CLOSED, as a set in the order of expansion."""
        return dict(self.trace.lists_before(self.index).closed).keys()

    @property
    def tree(self) -> TraversalTree:
        """The traversal tree."""
        return self.trace.lists_before(self.index).tree(self.selected.place)

    def row(self) -> dict[str, str]:
        row = {"node": printable(self.node)}
        row |= {name: number_text(getattr(self, name)) for name in "ghf"}
        if self.bound is not None:
            row["bound"] = number_text(self.bound)
        sides = {"": False}
        if self.trace.settings.get("two_way"):
            row["direction"] = "backward" if self.selected.backward else "forward"
            sides["backward "] = True
        waiting, closed = self.open.items(), self.closed
        for side, back in sides.items():
            row[f"{side}OPEN"] = _cell(
                [f"{printable(n)}:{number_text(f)}" for n, f in waiting if is_backward(n) == back]
            )
            row[f"{side}CLOSED"] = _cell([printable(n) for n in closed if is_backward(n) == back])
        return row


@attrs.define(eq=False, slots=False, repr=False)
class BaseStep(Step):
    """An AND-OR search selects a solution base and ``node``, one of its tips.

    On the last step of a solved run the base is a solution, and ``node`` is the start.
    ``expanded`` lists the nodes that got their links: the tip and its rules.
    """

    _base: Lazy[Base]
    _rivals: Lazy[list[Base]]
    expanded: list[Node] = attrs.Factory(list)

    @cached_property
    def base(self) -> Base:
        """The selected base; its ``value`` is its f1."""
        return self._base()

    @cached_property
    def rivals(self) -> list[Base]:
        """The next best few bases, best first."""
        return self._rivals()

    @property
    def f(self) -> Any:
        """The selected base's f1."""
        return self.base.value

    @property
    def explored(self) -> AndOrGraph:
        """The graph generated so far, with its open tips ``unexpanded``."""
        whole = self.trace.explored()
        earlier = self.trace.steps[: self.index]
        done = {node for step in earlier for node in step.expanded}  # type: ignore[attr-defined]
        start = self.base.start
        listing = part_of(whole, start, lambda node: whole[node][1] if node in done else None)
        return graph_of(listing, start=start, measure=self.base.measure)

    def row(self) -> dict[str, str]:
        return {
            "node": "(solved)" if self.solved else printable(self.node),
            "f1": number_text(self.f),
            "tips": _cell([printable(tip) for tip in self.base.tips]),
            "rivals' f1": _cell([number_text(rival.value) for rival in self.rivals]),
        }

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_base": forced(self._base), "_rivals": forced(self._rivals)}


@attrs.define
class Lists:
    """OPEN, CLOSED and the back-pointers, as the steps of a path search change them."""

    arrivals: dict[Node, Arrival] = attrs.Factory(dict)
    open: dict[Node, Arrival] = attrs.Factory(dict)
    closed: dict[Node, None] = attrs.Factory(dict)

    def arrive(self, arrival: Arrival) -> None:
        """Put a node on OPEN, from wherever it was."""
        self.arrivals[arrival.place] = self.open[arrival.place] = arrival
        self.closed.pop(arrival.place, None)

    def begin(self, step: PathStep) -> None:
        """Start afresh, if the search did so at this step, and take in what was seeded."""
        if step.root is not None:
            self.arrivals, self.open, self.closed = {}, {}, {}
            self.arrive(step.root)
        for arrival in step.seeded:
            self.arrive(arrival)

    def apply(self, step: PathStep) -> None:
        """Carry out a step."""
        if step.finished:
            self.open.pop(step.selected.place, None)
            self.closed[step.selected.place] = None
        for arrival in step.generated:
            self.arrive(arrival)
        for place in step.dropped:
            self.open.pop(place, None)

    def tree(self, end: Node = None) -> TraversalTree:
        """Return the traversal tree."""
        return tree_of(self.arrivals.values(), self.open, self.closed, end)


@attrs.define(eq=False, slots=False, repr=False)
class Trace(Sequence[Step], Pictured):
    """The steps of one run, in order.

    ``algorithm`` is the search's name and ``settings`` are its own options, where a function of
    the user's appears as "custom". ``explored()`` lists what the search generated; for a path
    search, without the links. ``outcome`` is the run's result, once it has one.
    """

    algorithm: str
    settings: dict[str, Any] = attrs.Factory(dict)
    steps: list[Step] = attrs.Factory(list)
    explored: Callable[[], Listing] = dict
    outcome: "Result | None" = None
    _replayed: tuple[int, Lists] | None = attrs.field(default=None, init=False)

    @overload
    def __getitem__(self, index: int) -> Any: ...
    @overload
    def __getitem__(self, index: slice) -> list[Any]: ...
    def __getitem__(self, index: int | slice) -> Any:
        return self.steps[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        return f"<Trace of {self.algorithm}, {len(self)} steps>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"explored": forced(self.explored), "_replayed": None}

    def lists_before(self, index: int) -> Lists:
        """Replay a path search up to a step. Reading the steps in order replays each once."""
        if self._replayed is None or self._replayed[0] > index:
            self._replayed = (0, Lists())
            self._replayed[1].begin(self[0])
        reached, lists = self._replayed
        for position in range(reached, index):
            lists.apply(self[position])
            if position + 1 < len(self):
                lists.begin(self[position + 1])
        self._replayed = (index, lists)
        return lists

    def table(self) -> str:
        """Return the run as text, a row for each step."""
        rows = [{"step": str(step.index + 1)} | step.row() for step in self.steps]
        return table([list(rows[0]), *[list(row.values()) for row in rows]]) if rows else "no steps"


def _cell(items: list[str]) -> str:
    return some(items, _MOST_IN_A_CELL, str, between=" ", last=" ")
