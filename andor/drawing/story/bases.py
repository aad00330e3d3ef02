"""The story of an AND-OR search: a graph grows, and its best base moves."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from andor.drawing.estimates import acyclic_estimates
from andor.drawing.scene import Style
from andor.drawing.story.endings import ending
from andor.drawing.story.frames import MOST_NAMES, Link, Story, Table
from andor.drawing.story.unsolvable import is_hopeless, unsolvable_since
from andor.drawing.text import figure, one_line
from andor.model.attributes import Node
from andor.model.listings import is_available
from andor.model.measures import measure_of
from andor.model.measures.custom import LOWEST
from andor.model.rules import RuleNode
from andor.results.bases import Base
from andor.results.result import Result
from andor.results.trace import BaseStep, Trace
from andor.support.numbers import INF
from andor.support.walks import children_first

# One expansion can revise every ancestor. Following them all would cost steps times nodes.
_MOST_REVISED = 40
_MOST_REVISIONS = 2000
_MOST_BASE_NODES = 400_000  # in all steps together, since each base is rebuilt when it is read
_MOST_ESTIMATED = 50_000  # steps times nodes, up to which those outside the bases get estimates
_LONGEST_LABEL = 60


class BaseStory(Story):
    """A frame's tables list the selected base and its rivals, and at the end every label."""

    pointers = False

    def __init__(self, trace: Trace, style: Style) -> None:
        super().__init__(trace, style)
        outcome = trace.outcome
        first: Base = trace[0].base
        last: Base = (outcome is not None and outcome.base) or trace[-1].base
        self.entries, self.start = trace.explored(), first.start
        self.marked = {node: links for node, (_, links) in last.listing.items()}
        self.expansions = [node for step in trace for node in step.expanded]
        self._name_all()
        self._measure = measure = measure_of(first.measure)
        has_f1 = trace.settings.get("selects_by") == "f1"
        self._by_f1 = has_f1 and "inflate" not in trace.settings  # a base's value has plain h
        self._by_estimate = self._by_f1 and "f1" not in trace.settings and measure.is_numeric
        self._is_guided = has_f1 or measure.may_loop  # else no estimate bears on the run
        self._lost = unsolvable_since(self.entries, [s.expanded for s in trace], measure.may_loop)
        self._losses: dict[int, list[Node]] = {}
        for node, index in self._lost.items():
            self._losses.setdefault(index, []).append(node)
        problems = (node for node in self.entries if not isinstance(node, RuleNode))
        self._top = list(islice(problems, min(_MOST_REVISED, 1 + _MOST_REVISIONS // len(trace))))
        self._valued: set[Node] = set()  # the nodes whose note holds only until the next step
        self._expanded: set[Node] = set()
        self._parents: dict[Node, Node] = {}
        self._reveal(self.start)
        read = 0
        for step in trace:
            bases = [step.base, *step.rivals] if read < _MOST_BASE_NODES or step.solved else []
            read += sum(len(base.listing) for base in bases)
            self._play(step, bases)
        if outcome is not None:
            self._end(outcome)

    def _play(self, step: BaseStep, bases: list[Base]) -> None:
        near = self._near(step.node, bases, step.expanded)
        is_small = len(self.trace) * len(self.entries) <= _MOST_ESTIMATED
        watched = [*self._top, *(end for link in near for end in (link.tail, link.head))]
        self._mark(bases, self.entries if step.solved else watched, is_small or step.solved)
        frame = self._add_frame("", step.node, not step.solved, self.start if bases else None)
        frame.near, frame.tables = near, self._tables(bases)
        for node in step.expanded:
            self._expand(node)
        lost = [node for node in self._lose(step.index) if not isinstance(node, RuleNode)]
        frame.effects, frame.sentence = self._take_changes(), " ".join(self._say(step, bases, lost))

    def _end(self, outcome: Result) -> None:
        said = ending(self.trace, outcome, self.name(self.start))
        if self.trace[-1].solved and outcome.solved and outcome.reason is None:
            frame = self.frames[-1]
            frame.sentence += f" {said}"
        else:
            bases = [] if outcome.base is None else [outcome.base]
            self._mark(bases, self.entries, True)
            if outcome.status == "unsolvable" and self.start not in self._lost:
                self._set(self.start, look="dead", note="unsolvable")
            frame = self._add_frame(said, self.start, False, self.start if bases else None)
            frame.near = self._near(self.start, bases)
            heading = "Solution" if outcome.solved else "Last base"
            frame.tables = [Table("base", heading, [self._row(base, base)]) for base in bases]
        rows = [
            [self.name(node), self._label(node)]
            for node in self.entries
            if not isinstance(node, RuleNode) and self._state(node).look != "hidden"
        ]
        frame.tables.append(Table("labels", "Final labels", rows))

    # How the nodes look.

    def _reveal(self, node: Node) -> None:
        attributes = self.entries[node][0]
        if self._state(node).look != "hidden":
            return
        if not is_available(attributes):
            self._set(node, look="dead", note="unavailable")
        elif attributes["goal"]:
            self._set(node, look="plain")
        else:
            look = "dead" if is_hopeless(attributes) else "open"
            self._set(node, look=look, note=self._h_note(attributes.get("h")))

    def _expand(self, node: Node) -> None:
        self._expanded.add(node)
        self._reveal(node)
        if self._state(node).look == "open":
            self._set(node, look="plain", note="")
        for child in self.entries[node][1]:
            self._set(Link(node, child), look="plain", leads_to=(child,))
            self._parents.setdefault(child, node)
            self._reveal(child)

    def _lose(self, index: int) -> list[Node]:
        """Mark the nodes that a step made unsolvable, and return those that had children."""
        nodes = self._losses.get(index, [])
        for node in nodes:
            self._valued.discard(node)
            self._set(node, look="dead", note="unsolvable" if self.entries[node][1] else "dead end")
        return [node for node in nodes if self.entries[node][1]]

    def _mark(self, bases: list[Base], watched: Iterable[Node], beyond: bool) -> None:
        """Mark the first base, and note the watched nodes' estimates, maybe ``beyond`` bases."""
        values: dict[Node, Any] = {}
        # Among negative costs, a tip without an h is not worth 0.
        if beyond and self._by_estimate and all(base.estimate != -INF for base in bases):
            lost = {node for node in self._lost if self._state(node).look == "dead"}
            values = acyclic_estimates(
                self.entries, self.start, self._expanded, lost, self._measure
            )
        for base in reversed(bases):
            values |= base.values
        solved: set[Node] = set()
        for base in bases[:1]:
            solved = base.listing.keys() - _unfinished(base)
            for node, (_, links) in base.listing.items():
                self._set(node, leads_to=tuple(Link(node, child) for child in links))
            for tip, h in base.estimates.items():
                self._set(tip, note=self._h_note(h))
        notes = {
            node: f"{'solved, cost' if node in solved else 'estimate'} {figure(values[node])}"
            for node in watched
            if node in self._expanded
            and not isinstance(node, RuleNode)
            and self._state(node).look != "dead"
            and values.get(node, LOWEST) is not LOWEST
            and (self._is_guided or node in solved)
        }
        for node, note in (dict.fromkeys(self._valued, "") | notes).items():
            self._set(node, note=note)
        self._valued = set(notes)

    def _near(self, node: Node, bases: list[Base], expanding: Iterable[Node] = ()) -> list[Link]:
        parents: dict[Node, Node] = {}
        for base in bases[:1]:
            for parent, (_, links) in reversed(base.listing.items()):
                parents |= dict.fromkeys(links, parent)
        opened = set(expanding)
        return self._surroundings(
            node,
            lambda n: None if n == self.start else parents.get(n, self._parents.get(n)),
            lambda n: self.entries[n][1] if n in self._expanded or n in opened else (),
        )

    # The words.

    def _tables(self, bases: list[Base]) -> list[Table]:
        rows = [self._row(each, bases[0]) for each in bases]
        selected = Table("base", "Selected base", rows[:1] or [["Not listed this far into a run"]])
        if not (bases and self._by_f1):
            return [selected]
        return [selected, Table("rivals", "Its rivals" if rows[1:] else "No rivals", rows[1:])]

    def _row(self, base: Base, selected: Base) -> list[str]:
        """Name a base by its tips, and a rival also by where it first chooses otherwise."""
        said = f"tips: {self._listed(base.estimates)}" if base.estimates else "a solution"
        for node, (attributes, links) in base.listing.items() if base is not selected else ():
            chosen = selected.listing[node][1] if node in selected.listing else links
            if attributes["kind"] == "or" and links and links.keys() != chosen.keys():
                said = f"{self.name(node)} → {self._option(node, next(iter(links)))}; {said}"
                break
        return [said, self._worth(base)] if self._is_guided or not base.estimates else [said]

    def _label(self, node: Node) -> str:
        attributes, (look, note, _) = self.entries[node][0], self._state(node)
        if look == "open":
            return f"open, {note}" if note else "open"
        if look != "dead" and attributes["goal"]:
            return f"goal, cost {figure(attributes['cost'])}" if attributes["cost"] else "goal"
        return note or "expanded"

    def _worth(self, base: Base) -> str:
        if self._by_f1 and base.value is not None:
            return f"f1 = {figure(base.value)}"
        return f"{'estimate' if base.estimates else 'cost'} {figure(base.estimate)}"

    def _say(self, step: BaseStep, bases: list[Base], lost: list[Node]) -> Iterator[str]:
        if step.solved:
            yield f"The base with {self._worth(step.base)} has no open tip."
            return
        if bases and self._is_guided:
            rival = "".join(f", its nearest rival {figure(each.value)}" for each in bases[1:2])
            which, rival = ("best", rival) if self._by_f1 else ("selected", "")
            yield f"The {which} base has {self._worth(step.base)}{rival}."
        tip = self.name(step.node)
        attributes, links = self.entries[step.node]
        if not step.expanded:
            stops = ", but the run stops first" * (self.trace.outcome is not None)
            yield f"The tip {tip} is next{stops}."
        elif not links:
            yield f"Expanding the tip {tip} shows a dead end."
        elif attributes["kind"] == "and":
            yield f"Expanding the tip {tip} shows that it needs {self._listed(links)}."
        else:
            options = [self._option(step.node, child) for child in islice(links, MOST_NAMES)]
            more = f"; and {len(links) - len(options):,} more" * (len(links) > len(options))
            count = "one option" if len(links) == 1 else f"{len(links):,} options"
            yield f"Expanding the tip {tip} gives {count}: {'; '.join(options)}{more}."
        if lost:
            yield f"That makes {self._listed(lost)} unsolvable."

    def _option(self, node: Node, child: Node) -> str:
        attributes, parts = self.entries[child]
        label, said = self.entries[node][1][child].get("label"), self.name(child)
        if isinstance(child, RuleNode):
            label = attributes.get("label", label)
            said = self._listed(parts) or f"outright, at {figure(attributes['cost'])}"
            if not is_available(attributes) or attributes.get("unexpanded"):
                said = "not expanded" if is_available(attributes) else "unavailable"
        return said if label is None else f"{one_line(label, _LONGEST_LABEL)} ({said})"

    def _h_note(self, h: Any) -> str:
        is_used = h is not None and h is not LOWEST and (self._is_guided or h == INF)
        return f"h = {figure(h)}" if is_used else ""


def _unfinished(base: Base) -> set[Node]:
    """Return the nodes of a base that have a tip below them."""
    above: dict[Node, list[Node]] = {None: base.tips}  # None is no node, so the walk starts there
    for node, (_, links) in base.listing.items():
        for child in links:
            above.setdefault(child, []).append(node)
    return set(children_first(None, lambda node: above.get(node, ()))) - {None}
