"""A traced run in pictures: one scene for all its steps, and close-ups where that is too small."""

from collections.abc import Mapping
from typing import Any

from andor.drawing.excerpts import Room
from andor.drawing.folding import compose
from andor.drawing.looks import NOTE_SIZE
from andor.drawing.scene import Scene, Style, users_node
from andor.drawing.story.bases import BaseStory
from andor.drawing.story.frames import Frame, Link, More, Piece, State, Story
from andor.drawing.story.paths import PathStory
from andor.drawing.subjects import Subject
from andor.drawing.text import extent
from andor.model.listings import Listing
from andor.results.trace import BaseStep, Trace
from andor.support.errors import ProblemError
from andor.support.walks import children_first

_ROOM = Room(250, 350, 250, 350)


class Replay:
    """The scene holds all that the run will generate, so one layout serves every step."""

    def __init__(self, trace: Trace, style: Style) -> None:
        if style.get("notation") not in (None, "arcs"):
            raise ProblemError("the steps of a search are drawn with arcs; leave notation out")
        if not trace and trace.outcome is None:
            raise ProblemError(
                f"this run of {trace.algorithm} made no step, so there is none to draw"
            )
        has_bases = bool(trace) and isinstance(trace[0], BaseStep)
        story: Story = (BaseStory if has_bases else PathStory)(trace, style)
        self.story, self.frames = story, story.frames
        whole = Subject(story.entries, story.start, marked=story.marked)
        whole.expansions = story.expansions
        self.scene = self._stage(whole, style)
        self.pieces = _pieces_of(self.scene)
        notes: dict[Piece, set[str]] = {piece: set() for piece in self.pieces.values()}
        for frame in self.frames:
            for piece, state in [*frame.changes.items(), *frame.effects.items()]:
                if state.note and piece in notes:
                    notes[piece].add(state.note)
        for box in self.scene.boxes:
            if said := sorted(notes[self.pieces[box.id]].difference(box.notes)):
                widest = max(said, key=lambda note: extent([note], NOTE_SIZE).real)
                box.notes = box.room = [*box.notes, widest]

    def still(self, index: int) -> Scene:
        """Dress the scene as one frame, or if that lies outside it, return a close-up."""
        frame, states, scene = self.frames[index], self.story.states_at(index), self.scene
        if frame.centre not in scene.boxes_by_node:
            scene, states = self._close_up(frame), states | frame.effects
        marked: set[Piece] = set()
        if frame.marked_from is not None:
            marked.update(children_first(frame.marked_from, lambda p: _state(p, states).leads_to))
        pieces = _pieces_of(scene)
        for box in scene.boxes:
            state = _state(pieces[box.id], states)
            is_focus = frame.is_selection and pieces[box.id] == frame.centre
            box.look, box.marked = "focus" if is_focus else state.look, pieces[box.id] in marked
            notes = box.notes if box.room is None else box.room[:-1]
            box.notes = [*notes, state.note] if state.note not in ("", *notes) else notes
            if state.look == "hidden" and box.room is not None:
                box.notes = box.room  # it still takes its place on the page
        for way in scene.ways:
            way.look, way.marked = _state(pieces[way.id], states).look, pieces[way.id] in marked
        steps = len(self.story.trace)
        scene.caption = [f"Step {index + 1} of {steps}. " * (index < steps) + frame.sentence]
        return scene

    def _stage(self, subject: Subject, style: Style) -> Scene:
        subject.bold, subject.partial, subject.pointers = False, True, self.story.pointers
        subject.marked_means = "on the pointer-path" if subject.pointers else "in the base"
        scene = compose(subject, style, _ROOM)
        scene.is_step = True
        return scene

    def _close_up(self, frame: Frame) -> Scene:
        story = self.story
        top = frame.near[0].tail if frame.near else frame.centre
        entries: Listing = {top: (story.entries[top][0], {})}
        notes = {}
        for tail, head in ((link.tail, link.head) for link in frame.near):
            attributes, links = story.entries[tail]
            if not isinstance(head, More):
                entries.setdefault(head, (story.entries[head][0], {}))
                entries[tail][1][head] = links[head]
            elif attributes["kind"] == "or":
                notes[tail] = [f"+{head.count:,} more …"]
            else:  # the arc must not look complete
                entries[head] = ({"kind": "or", "goal": False, "cost": 0}, {})
                entries[tail][1][head] = {"weight": 0}
        titles = {users_node(node): story.title(node) for node in entries}
        style: Any = {key: value for key, value in story.style.items() if key != "pos"}
        style |= {"max_nodes": None, "labels": titles}
        scene = self._stage(Subject(entries, top, notes=notes, expansions=[]), style)
        for box in scene.boxes:
            if isinstance(box.node, More):
                box.kind = "gap"
        scene.left_out = "A close-up, just after the step"
        return scene


def _pieces_of(scene: Scene) -> dict[str, Piece]:
    """Return the node or link of the story that each box and way of a scene goes by."""
    pieces: dict[str, Piece] = {box.id: box.node for box in scene.boxes}
    for (tail, head), way in reversed(scene.ways_by_link.items()):
        pieces[way.id] = Link(tail, head)
    for way, branch in scene.branches():
        piece = pieces.setdefault(way.id, Link(way.tail.node, branch.head.node))
        if branch.head.kind == "gap":
            pieces[branch.head.id] = piece
    return pieces


def _state(piece: Piece, states: Mapping[Piece, State]) -> State:
    """Return a piece's state. What stands in for others is always shown."""
    is_stand_in = isinstance(piece.head if isinstance(piece, Link) else piece, More)
    return State("old") if is_stand_in else states.get(piece, State())
