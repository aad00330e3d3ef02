"""A run as one offline HTML page."""

import html
import json
from importlib.resources import files
from itertools import product
from string import Template
from typing import Any, get_args

import attrs

from andor.drawing.looks import pen_of
from andor.drawing.replay import Replay
from andor.drawing.scene import Look
from andor.drawing.story.frames import Frame, Link, More, Piece, State
from andor.drawing.text import TIMES, figure, lines_of, one_line
from andor.model.attributes import Node
from andor.model.rules import RuleNode
from andor.results.trees import is_backward
from andor.support.numbers import INF

_SCRIPTS = ("stepper_close_up", "stepper_view", "stepper")
_LONGEST_LABEL = 24
_FEW_BOXES = 20  # a picture of no more needs no close-ups
_NAMES = {
    "astar": "A*",
    "bf_star": "BF*",
    "ao_star": "AO*",
    "gbf_star": "GBF*",
    "ida_star": "IDA*",
    "lao_star": "LAO*",
}
_DASHES = {"dashed": "5,2", "dotted": "1,4"}


def stepper_page(replay: Replay, svg: str) -> str:
    """Return the page, given the picture of the replay's whole scene."""
    trace = replay.story.trace
    name = _NAMES.get(trace.algorithm, trace.algorithm.replace("_", " ").capitalize())
    if trace.settings.get("delayed") is False:
        name = name.removesuffix("*")
    run = json.dumps(_Data(replay).run, separators=(",", ":"))
    read = files("andor.drawing").joinpath
    return Template(read("stepper.html").read_text("utf-8")).substitute(
        title=html.escape(replay.story.style.get("title") or f"{name}, step by step"),
        left_out=html.escape(replay.scene.left_out),
        style=read("stepper.css").read_text("utf-8") + _look_rules(),
        picture=svg[svg.index("<svg") :],
        run=run.replace("<", "\\u003c"),  # so that no name can end the script element
        script="".join(read(f"{script}.js").read_text("utf-8") for script in _SCRIPTS),
    )


class _Data:
    """What the page's script reads. It knows nodes and links by number."""

    def __init__(self, replay: Replay) -> None:
        self._story = story = replay.story
        self._numbers: dict[Piece, int] = {}
        self._has_close_ups = bool(replay.scene.left_out) or len(replay.scene.boxes) > _FEW_BOXES
        weights = set()
        for tail, (_, links) in story.entries.items():
            for head, link in links.items():
                self._number(Link(tail, head))  # a close-up orders siblings by number
                weights.add(link["weight"])
        self._usual = {"weight": int(weights == {1}), "count": 1, "p": None}
        near = [link for frame in story.frames for link in frame.near if self._has_close_ups]
        nodes = [frame.centre for frame in story.frames if self._has_close_ups]
        nodes += [end for link in near for end in (link.tail, link.head)]
        places = story.entries if story.pointers else ()
        self.run = {
            "steps": len(story.trace),
            "pointers": story.pointers,
            "twoWay": bool(story.trace.settings.get("two_way")),
            "names": {self._number(place): story.name(place) for place in places},
            "backward": [self._number(place) for place in places if is_backward(place)],
            "pieces": {id: self._number(piece) for id, piece in replay.pieces.items()},
            "noted": {b.id: b.room[:-1] for b in replay.scene.boxes if b.room is not None},
            "boxes": {self._number(node): self._box(node) for node in dict.fromkeys(nodes)},
            "links": {self._number(link): self._link(link) for link in dict.fromkeys(near)},
            "frames": list(map(self._frame, story.frames)),
        }

    def _number(self, piece: Piece) -> int | None:
        return None if piece is None else self._numbers.setdefault(piece, len(self._numbers))

    def _frame(self, frame: Frame) -> dict[str, Any]:
        number = self._number
        data: dict[str, Any] = {
            "changes": self._states(frame.changes),
            "effects": self._states(frame.effects),
            "sentence": frame.sentence,
            "centre": number(frame.centre),
            "selects": frame.is_selection,
            "marks": number(frame.marked_from),
            "tables": frame.tables,
        }
        if self._has_close_ups:
            data["near"] = list(map(number, frame.near))
        if frame.lists is not None:
            restarted, closed, opened, dropped = attrs.astuple(frame.lists, recurse=False)
            opened = [(number(place), *rest) for place, *rest in opened]
            data["lists"] = restarted, [*map(number, closed)], opened, [*map(number, dropped)]
        return data

    def _states(self, states: dict[Piece, State]) -> dict[Any, Any]:
        return {
            self._number(piece): (look, note, list(map(self._number, leads_to)))
            for piece, (look, note, leads_to) in states.items()
        }

    def _box(self, node: Node) -> tuple[list[str], str]:
        """Return the lines of a node in a close-up, and its style."""
        if isinstance(node, More):
            return [str(node)], "more"
        attributes, title = self._story.entries[node][0], self._story.title(node)
        if isinstance(node, RuleNode):
            title = attributes.get("label", "outright" if attributes["goal"] else "")
        lines = lines_of(title) if title != "" else []
        if attributes["cost"] not in (0, INF):
            lines.append(f"cost {figure(attributes['cost'])}")
        if attributes["goal"] or attributes["kind"] == "or":
            return lines, "goal " * attributes["goal"] + "board" * ("\n" in str(title))
        return [*lines, "AND"], "and"

    def _link(self, link: Link) -> tuple[Any, ...]:
        """Return the ends of a link in a close-up, and its label."""
        given = self._story.entries[link.tail][1].get(link.head, {})
        words = [] if given.get("label") is None else [one_line(given["label"], _LONGEST_LABEL)]
        for key, sign in (("weight", "cost "), ("count", TIMES), ("p", "p=")):
            if key in given and given[key] != self._usual[key]:
                words.append(sign + figure(given[key]))
        return self._number(link.tail), self._number(link.head), ", ".join(words)


def _look_rules() -> str:
    """Return the pens of the still pictures as CSS."""
    rules = []
    for look, marked, is_line in product(get_args(Look), (False, True), (False, True)):
        pen = pen_of(look, marked, is_line)
        group = f'.{"way" if is_line else "node"}[data-look="{look}"]' + "[data-marked]" * marked
        shapes = f"{group} :is(path,polygon,ellipse,rect)"
        stroke = f"stroke:{pen.colour};stroke-dasharray:{_DASHES.get(pen.dashes, 'none')}"
        rules += [
            f'{shapes}:not([stroke="none"]){{{stroke};stroke-width:{pen.width}}}',
            f"{group} text{{fill:{pen.text}}}",
            f'{group}.edge polygon:not([stroke="none"]){{fill:{pen.colour}}}'
            if is_line
            else f'{shapes}:not([fill="none"]){{fill:{pen.fill}}}',
        ]
    return "\n".join(rules)
