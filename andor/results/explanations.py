"""Why a problem has no solution, as data and as sentences."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any, TypeAlias

import attrs

from andor.model.attributes import Node
from andor.model.graphs import AndOrGraph, graph_of
from andor.model.listings import Listing
from andor.model.notebook import Pictured
from andor.model.rules import RuleNode
from andor.results.result import Status
from andor.support.errors import LimitError
from andor.support.wording import short_name, some

Sets: TypeAlias = Iterator[frozenset[Node]]

_MOST_LINES = 5  # of each sort
_MOST_NAMES = 10  # in a line


class Fixes:
    """Sets that are found as they are read: by a loop, which starts afresh, ``next`` or index."""

    def __init__(self, find: Callable[[], Sets]) -> None:
        self._find = find
        self._reader: Sets | None = None

    def __iter__(self) -> Sets:
        return self._find()

    def __next__(self) -> frozenset[Node]:
        self._reader = self._reader or self._find()
        return next(self._reader)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return list(islice(self, index.start, index.stop, index.step))
        return self[: index + 1 if index >= 0 else None][index]

    def __bool__(self) -> bool:
        return bool(self[:1])

    def __repr__(self) -> str:
        return "<Fixes, found as they are read>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Fixes, (self._find,)


@attrs.define(eq=False, slots=False, repr=False)
class Explanation(Pictured):
    """Why ``start`` has no solution. It prints as sentences.

    ``status`` is "unsolvable"; or "solved", with nothing to explain; or "stopped", with the limit
    in ``reason``. ``dead_ends`` lists the missing problems, nearest first, and ``unavailable``
    those of them that ``without`` or an infinite cost rules out. Each of ``cycles`` lists problems
    of which each needs the next, and the last the first. ``fixes`` gives the minimal sets whose
    supply would solve the start, smallest first.
    """

    start: Node
    status: Status
    fixes: Fixes
    _quick_fixes: Callable[[], Sets]  # the same, but it gives up soon, with LimitError
    reason: str | None = None
    dead_ends: list[Node] = attrs.Factory(list)
    unavailable: list[Node] = attrs.Factory(list)
    cycles: list[list[Node]] = attrs.Factory(list)
    _listing: Listing = attrs.Factory(dict)
    _parents: dict[Node, Node] = attrs.Factory(dict)  # along shortest paths from the start

    @cached_property
    def graph(self) -> AndOrGraph:
        """The unsolvable part below the start, rule nodes included. It is empty if none is."""
        if not self._listing:
            return AndOrGraph()
        return graph_of(self._listing, start=self.start, measure="sum")

    def chain(self, node: Node) -> list[Node]:
        """Return a shortest chain of problems from the start down to a node of :attr:`graph`."""
        chain = [node]
        while node != self.start:
            node = self._parents[node]
            if not isinstance(node, RuleNode) or node == self.start:
                chain.append(node)
        return chain[::-1]

    def __repr__(self) -> str:
        counts = f"{len(self.dead_ends):,} dead ends, {len(self.cycles):,} cycles"
        return f"<Explanation of {short_name(self.start)}: {self.status}, {counts}>"

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        start = short_name(self.start)
        if self.status == "solved":
            return f"{start} is solvable, so there is nothing to explain."
        lines = [f"{start} is unsolvable."]
        if self.status == "stopped":
            if self.reason != "unexpanded":
                return f"It is not known whether {start} is solvable: {self.reason} was reached."
            lines = [f"It is not known whether {start} is solvable: unexpanded nodes could matter."]
        lines += map(self._dead_end_line, self.dead_ends[:_MOST_LINES])
        if rest := self.dead_ends[_MOST_LINES:]:
            lines.append(f"Also missing: {some(rest, _MOST_NAMES)}.")
        lines += map(self._cycle_line, self.cycles[:_MOST_LINES])
        if len(self.cycles) > _MOST_LINES:
            lines.append(f"More cycles pass through {some(self._other_circular(), _MOST_NAMES)}.")
        return "\n".join([*lines, *self.fix_lines()])

    def _dead_end_line(self, node: Node) -> str:
        fault = "is unavailable" if node in self.unavailable else "is neither a goal nor reducible"
        if node == self.start:
            return f"Missing: {short_name(node)} {fault}."
        return f"Missing: {self._needs(self.chain(node))}, which {fault}."

    def _cycle_line(self, cycle: list[Node]) -> str:
        lead = "" if self.start in cycle else f"{self._needs(self.chain(cycle[0]))}; and "
        return f"Circular: {lead}{self._needs([*cycle, cycle[0]])}."

    def _other_circular(self) -> list[Node]:
        return list({node: None for cycle in self.cycles[_MOST_LINES:] for node in cycle})

    def _needs(self, chain: list[Node]) -> str:
        last = len(chain) - 1
        half = _MOST_NAMES // 2
        shown = range(1, last + 1)
        if last > _MOST_NAMES + 2:
            shown = [*shown[:half], *shown[-half:]]  # type: ignore[assignment]
        words = [short_name(chain[at]) + self._operator(chain[at - 1], chain[at]) for at in shown]
        if len(words) < last:
            words[half] = f"(through {last - len(words):,} more) {words[half]}"
        return f"{short_name(chain[0])} needs " + ", which needs ".join(words)

    def _operator(self, problem: Node, part: Node) -> str:
        """Name the labelled rule or link by which a problem needs a part, if there is one."""
        for child, link in self._listing[problem][1].items():
            attributes, parts = self._listing[child]
            if child == part or (isinstance(child, RuleNode) and part in parts):
                label = (link if child == part else attributes).get("label")
                return "" if label is None else f" (by {short_name(label)})"
        return ""

    def fix_lines(self) -> list[str]:
        """Return the lines that say what to supply."""
        found: list[frozenset[Node]] = []
        more = False
        try:
            found.extend(islice(self._quick_fixes(), _MOST_LINES + 1))
        except LimitError:
            if not found:
                return ["The smallest things to supply take long to find; read them from fixes."]
            more = True
        if not found:
            return ["No supply of dead ends, or of OR nodes on a cycle, would solve it."]
        if len(found) == 1 and not more:
            return [f"To solve it, supply {self._members(found[0])}."]
        lines = [f"  {self._members(fix)}" for fix in found[:_MOST_LINES]]
        if more or len(found) > _MOST_LINES:
            lines.append("  ... (any others are no smaller)")
        return ["To solve it, supply one of:", *lines]

    def _members(self, fix: frozenset[Node]) -> str:
        # A set's own order changes from process to process.
        members = fix if len(fix) == 1 else filter(fix.__contains__, self._listing)
        return some(list(members), _MOST_NAMES)
