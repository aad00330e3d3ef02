"""A traced run as one scene and, for each step, what changes in it."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

import attrs

from andor.drawing.excerpts import Room
from andor.drawing.folding import compose, name_of
from andor.drawing.looks import NOTE_SIZE
from andor.drawing.scene import Box, Look, Scene, Style
from andor.drawing.subjects import Subject, chain, ranking_note
from andor.drawing.text import extent, figure, one_line
from andor.model.attributes import Node
from andor.model.listings import Listing
from andor.model.measures.custom import LOWEST
from andor.model.rules import RuleNode
from andor.results.bases import Base
from andor.results.trace import BaseStep, PathStep, Trace
from andor.results.trees import Arrival, Occurrence
from andor.support.errors import ProblemError
from andor.support.wording import some

_ROOM = Room(250, 350, 250, 350)
_MOST_NAMES = 5  # in a sentence
# One expansion can revise every ancestor. Following them all would cost steps times nodes.
_MOST_REVISED = 40
_MOST_REVISIONS = 2000
_MOST_BASE_NODES = 400_000  # in all steps together, since each base is rebuilt when it is read


@attrs.frozen
class State:
    """A box or a way at one step. If it is marked, so is all that it ``leads_to``."""

    look: Look = "hidden"
    note: str = ""
    leads_to: tuple[str, ...] = ()


@attrs.define
class Frame:
    """The moment of one selection. ``panel`` is what the stepper lists beside the picture."""

    changes: dict[str, State]
    marked_from: Box | None
    focus: Box | None
    sentence: str
    panel: Any


class Replay:
    """The scene holds all that the run will generate, so one layout serves every step."""

    scene: Scene
    entries: Listing

    def __init__(self, trace: Trace, style: Style) -> None:
        self.trace, self.style = trace, style
        self.frames: list[Frame] = []
        self.names: list[str] = []  # of the nodes that the panels refer to by number
        self._states: dict[str, State] = {}
        self._changes: dict[str, State] = {}
        self._widest: dict[str, str] = {}

    def still(self, index: int) -> Scene:
        """Dress the scene as one frame."""
        states: dict[str, State] = {}
        for frame in self.frames[: index + 1]:
            states.update(frame.changes)
        frame = self.frames[index]
        marked, todo = set(), [frame.marked_from.id] if frame.marked_from else []
        while todo:
            if (id := todo.pop()) not in marked:
                marked.add(id)
                todo.extend(states.get(id, State()).leads_to)
        for box in self.scene.boxes:
            state = states.get(box.id, State())
            box.look, box.marked = "focus" if box is frame.focus else state.look, box.id in marked
            if box.room is not None:
                box.notes = [*box.room[:-1], state.note] if state.note else box.room[:-1]
        for way in self.scene.ways:
            way.look, way.marked = states.get(way.id, State()).look, way.id in marked
        steps = len(self.trace)
        lead = f"Step {index + 1} of {steps}. " if index < steps else ""
        self.scene.caption = [lead + frame.sentence]
        return self.scene

    def _stage(self, subject: Subject, expansions: list[Node]) -> None:
        subject.bold, subject.expansions, subject.partial = False, expansions, True
        self.scene = compose(subject, self.style, _ROOM)
        self.scene.is_step = True

    def _set(self, id: str, **fields: Any) -> None:
        old = self._states.get(id, State())
        new = attrs.evolve(old, **fields)
        if new != old:
            self._states[id] = self._changes[id] = new
        if new.note != old.note:
            notes = (self._widest.get(id, ""), new.note)
            self._widest[id] = max(notes, key=lambda note: extent([note], NOTE_SIZE).real)

    def _cut(self, marked_from: Node, focus: Node, sentence: str, panel: Any) -> None:
        boxes = self.scene.boxes_by_node
        if focus is not None and focus not in boxes:
            sentence += " This step lies outside the picture."
        self.frames.append(
            Frame(self._changes, boxes.get(marked_from), boxes.get(focus), sentence, panel)
        )
        self._changes = {}

    def _make_room(self) -> None:
        for box in self.scene.boxes:
            if box.id in self._widest:
                box.notes = box.room = [*box.notes, self._widest[box.id]]

    def _name(self, node: Node) -> str:
        attributes = self.entries[node][0] if node in self.entries else {}
        return one_line(name_of(node, attributes, self.style), 30)

    def _listed(self, nodes: Collection[Node]) -> str:
        return some(nodes, _MOST_NAMES, self._name)


def replay_of(trace: Trace, style: Style) -> Replay:
    """Turn a trace into frames."""
    if not trace:
        raise ProblemError(f"this run of {trace.algorithm} made no step, so there is none to draw")
    return (PathReplay if isinstance(trace[0], PathStep) else BaseReplay)(trace, style)


class PathReplay(Replay):
    """A traversal tree grows. A panel is [selected, restarted, arrivals, closed, dropped]."""

    def __init__(self, trace: Trace, style: Style) -> None:
        super().__init__(trace, style)
        self.entries = {}
        restarts = any(step.root is not None for step in trace[1:])
        steps: list[PathStep] = list(self._overlaid(trace)) if restarts else trace[:]
        arrivals = [each for step in steps for each in [step.root, *step.generated] if each]
        parents = {}
        for each in arrivals:
            self.entries.setdefault(each.place, ({"kind": "or", "goal": False, "cost": 0}, {}))
            parents[each.place] = each.parent
            if each.parent is not None:
                self.entries[each.parent][1][each.place] = {
                    "weight": each.weight,
                    "label": each.label,
                }
        path = [steps[-1].selected.place]
        while parents[path[-1]] is not None and len(path) < len(parents):
            path.append(parents[path[-1]])
        subject = Subject(self.entries, path[-1], marked=chain(path[::-1]), pointers=True)
        subject.marked_means = "on the pointer-path"
        self._stage(subject, [step.selected.place for step in steps])
        self._informed = any(each.h != 0 or each.f != each.g for each in arrivals)
        self._number = {place: number for number, place in enumerate(self.entries)}
        self.names = list(map(self._name, self.entries))
        by_f = sorted(arrivals, key=lambda each: each.f)
        self._rank = {id(each): rank for rank, each in enumerate(by_f)}
        self._play(steps)
        self._make_room()

    @staticmethod
    def _overlaid(trace: Trace) -> Iterator[PathStep]:
        """Give an occurrence the same place in each round of a deepening search."""
        places: dict[Node, Node] = {}
        same: dict[tuple[Node, Node], Node] = {}

        def moved(arrival: Arrival) -> Arrival:
            parent = places.get(arrival.parent, arrival.parent)
            if isinstance(arrival.place, Occurrence):
                first = Occurrence(arrival.node, len(same))
                places[arrival.place] = same.setdefault((parent, arrival.node), first)
                return attrs.evolve(arrival, place=places[arrival.place], parent=parent)
            return arrival

        for step in trace:
            root = step.root and moved(step.root)
            generated = list(map(moved, step.generated))
            dropped = [places.get(place, place) for place in step.dropped]
            selected = attrs.evolve(
                step.selected, place=places.get(step.selected.place, step.selected.place)
            )
            yield attrs.evolve(
                step, selected=selected, root=root, generated=generated, dropped=dropped
            )

    def _play(self, steps: list[PathStep]) -> None:
        self._latest: dict[Node, Arrival] = {}
        closed: set[Node] = set()
        arrived: list[Arrival] = []
        done: list[Node] = []
        dropped: list[Node] = []

        def cut(selected: Node, restarted: bool, sentence: str) -> None:
            number = self._number
            opened = [[number[a.place], self._rank[id(a)], figure(a.f)] for a in arrived]
            lists = [[number[place] for place in places] for places in (done, dropped)]
            self._cut(
                selected, selected, sentence, [number.get(selected), restarted, opened, *lists]
            )

        for step in steps:
            place = step.selected.place
            if step.root is not None:
                for shown in list(self._states):
                    self._set(shown, look="hidden")
                self._latest, closed, arrived, done, dropped = {}, set(), [step.root], [], []
                self._arrive(step.root)
            cut(place, step.root is not None, self._sentence(step, closed))
            arrived, done, dropped = step.generated, [place], step.dropped
            closed.add(place)
            self._dress(done, "closed")
            for arrival in arrived:
                closed.discard(arrival.place)
                self._arrive(arrival)
            self._dress(dropped, "dead")
        if not steps[-1].solved:
            cut(None, False, "The run ends here.")

    def _dress(self, places: list[Node], look: Look) -> None:
        for place in places:
            if place in self.scene.boxes_by_node:
                self._set(self.scene.boxes_by_node[place].id, look=look)

    def _arrive(self, arrival: Arrival) -> None:
        place, ways = arrival.place, self.scene.ways_by_link
        earlier, self._latest[place] = self._latest.get(place), arrival
        box = self.scene.boxes_by_node.get(place)
        if box is None:
            return
        if earlier is not None and (earlier.parent, place) in ways:
            self._set(ways[earlier.parent, place].id, look="old")
        way = ways.get((arrival.parent, place))
        if way is not None:
            self._set(way.id, look="plain", leads_to=(way.tail.id,))
        note = ranking_note(arrival.g, arrival.h, arrival.f, self._informed)
        self._set(box.id, look="open", note=note, leads_to=(way.id,) if way else ())

    def _sentence(self, step: PathStep, closed: set[Node]) -> str:
        again = "Start again. " if step.root is not None and step.index else ""
        said = [f"{again}Select {self._name(step.selected.place)}, with f = {figure(step.f)}."]
        if step.solved:
            return f"{said[0]} It is a goal, and its pointer-path is a solution."
        places = [arrival.place for arrival in step.generated]
        groups = {
            "Expanding it puts {} on OPEN.": [p for p in places if p not in self._latest],
            "It gives a better path to {}.": [
                p for p in places if p in self._latest and p not in closed
            ],
            "A better path reopens {}.": [p for p in places if p in closed],
            "Then OPEN drops {}.": step.dropped,
        }
        said += [text.format(self._listed(group)) for text, group in groups.items() if group]
        if len(said) == 1 and step.index + 1 < len(self.trace):  # the last may have been cut short
            said.append("It adds nothing to OPEN.")
        return " ".join(said)


class BaseReplay(Replay):
    """An AND-OR graph grows. A panel has [f1, a description] for the base and for each rival."""

    def __init__(self, trace: Trace, style: Style) -> None:
        super().__init__(trace, style)
        last: Base = trace[-1].base
        self.entries = trace.explored()
        marked = {node: links for node, (_, links) in last.listing.items()}
        subject = Subject(self.entries, last.start, marked=marked, marked_means="in the base")
        self._stage(subject, [node for step in trace for node in step.expanded])
        self._ways: dict[Box, list[Any]] = {}
        for way in self.scene.ways:
            self._ways.setdefault(way.tail, []).append(way)
            self._set(way.id, leads_to=tuple(branch.head.id for branch in way.branches))
        self._revised = self.scene.boxes[: min(_MOST_REVISED, 1 + _MOST_REVISIONS // len(trace))]
        self._expanded: set[Box] = set()
        self._reveal(self.scene.boxes_by_node[last.start])
        read = 0
        for step in trace:
            if read < _MOST_BASE_NODES or step is trace[-1]:
                self._select(step)
                read += sum(len(base.listing) for base in [step.base, *step.rivals])
            else:
                self._select_tip(step)
            self._expand(step)
        if not trace[-1].solved:
            self._cut(None, None, "The run ends here.", [])
        self._make_room()

    def _reveal(self, box: Box) -> None:
        if box in self._expanded or self._states.get(box.id, State()).look != "hidden":
            return
        if box.goal or box.kind == "gap":
            self._set(box.id, look="plain")
        else:
            self._set(
                box.id, look="open", note=self._estimate_note(self.entries[box.node][0].get("h"))
            )

    @staticmethod
    def _estimate_note(h: Any) -> str:
        return "" if h is None or h is LOWEST else f"h = {figure(h)}"

    def _select(self, step: BaseStep) -> None:
        base, ways = step.base, self.scene.ways_by_link
        for node, box in self.scene.boxes_by_node.items():
            if node in base.estimates:
                self._set(box.id, leads_to=(), note=self._estimate_note(base.estimates[node]))
            elif node in base.listing:
                children = islice(base.listing[node][1], 1)  # an AND node's links are one way
                self._set(
                    box.id, leads_to=tuple(ways[node, c].id for c in children if (node, c) in ways)
                )
        bases = [base, *step.rivals]
        for box in self._revised:
            if box in self._expanded and self.entries[box.node][1]:
                value = next((b.values[box.node] for b in bases if box.node in b.values), LOWEST)
                name = "cost" if box.node in base.values and not base.estimates else "estimate"
                self._set(box.id, note="" if value is LOWEST else f"{name} {figure(value)}")
        panel = [[figure(each.value), self._describe(each, base)] for each in bases]
        self._cut(base.start, None if step.solved else step.node, self._sentence(step), panel)

    def _select_tip(self, step: BaseStep) -> None:
        """Show a step without its bases."""
        for box in self._revised:
            if box in self._expanded and self.entries[box.node][1]:
                self._set(box.id, note="")
        self._cut(None, step.node, self._expansion(step), None)

    def _describe(self, base: Base, selected: Base) -> str:
        """Name a base by its tips, and a rival also by where it first chooses otherwise."""
        tips = self._listed(base.estimates)
        said = f"tips: {tips}" if tips else "a solution"
        for node, (attributes, links) in base.listing.items() if base is not selected else ():
            chosen = selected.listing[node][1] if node in selected.listing else links
            if attributes["kind"] == "or" and links and links.keys() != chosen.keys():
                return f"{self._name(node)} → {self._option(next(iter(links)))}; {said}"
        return said

    def _expand(self, step: BaseStep) -> None:
        for node in step.expanded:
            box = self.scene.boxes_by_node.get(node)
            if box is None or box.goal:
                continue
            self._expanded.add(box)
            alive = bool(self.entries[node][1])
            self._set(box.id, look="plain" if alive else "dead", note="" if alive else "dead end")
            for way in self._ways.get(box, ()):
                self._set(way.id, look="plain")
                for branch in way.branches:
                    self._reveal(branch.head)

    def _sentence(self, step: BaseStep) -> str:
        if step.solved:
            return f"The base with f1 = {figure(step.f)} has no open tip: it is a solution."
        said = f"The best base has f1 = {figure(step.f)}"
        if step.rivals:
            said += f", its nearest rival {figure(step.rivals[0].value)}"
        return f"{said}. {self._expansion(step)}"

    def _expansion(self, step: BaseStep) -> str:
        if not step.expanded:
            return f"The tip {self._name(step.node)} is next."
        said = f"Expanding the tip {self._name(step.node)}"
        attributes, links = self.entries[step.node]
        if not links:
            return f"{said} shows a dead end."
        if attributes["kind"] == "and":
            return f"{said} shows that it needs {self._listed(links)}."
        options = [self._option(child) for child in islice(links, _MOST_NAMES)]
        more = f"; and {len(links) - len(options):,} more" * (len(links) > len(options))
        count = "one option" if len(links) == 1 else f"{len(links):,} options"
        return f"{said} gives {count}: {'; '.join(options)}{more}."

    def _option(self, child: Node) -> str:
        if not isinstance(child, RuleNode):
            return self._name(child)
        attributes, parts = self.entries[child]
        return self._listed(parts) or f"outright, at {figure(attributes['cost'])}"
