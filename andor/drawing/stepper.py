"""A run as one offline HTML page."""

import html
import json
from importlib.resources import files
from itertools import product
from string import Template
from typing import get_args

import attrs

from andor.drawing.looks import pen_of
from andor.drawing.replay import PathReplay, Replay
from andor.drawing.scene import Look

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
    trace = replay.trace
    name = _NAMES.get(trace.algorithm, trace.algorithm.replace("_", " ").capitalize())
    if trace.settings.get("delayed") is False:
        name = name.removesuffix("*")
    run = {
        "steps": len(trace),
        "kind": "path" if isinstance(replay, PathReplay) else "base",
        "names": replay.names,
        "noted": [box.id for box in replay.scene.boxes if box.room is not None],
        "frames": [
            [
                {id: attrs.astuple(state) for id, state in frame.changes.items()},
                frame.marked_from and frame.marked_from.id,
                frame.focus and frame.focus.id,
                frame.sentence,
                frame.panel,
            ]
            for frame in replay.frames
        ],
    }
    read = files("andor.drawing").joinpath
    return Template(read("stepper.html").read_text("utf-8")).substitute(
        title=html.escape(replay.style.get("title") or f"{name}, step by step"),
        left_out=html.escape(replay.scene.left_out),
        style=read("stepper.css").read_text("utf-8") + _look_rules(),
        picture=svg[svg.index("<svg") :],
        # No "<" is left, so no name can end the script element.
        run=json.dumps(run, separators=(",", ":")).replace("<", "\\u003c"),
        script=read("stepper.js").read_text("utf-8"),
    )


def _look_rules() -> str:
    """Return the pens of the still pictures as CSS."""
    rules = []
    for look, marked, is_line in product(get_args(Look), (False, True), (False, True)):
        pen = pen_of(look, marked, is_line)
        group = f'.{"way" if is_line else "node"}[data-look="{look}"]' + "[data-marked]" * marked
        shapes = f"{group} :is(path,polygon,ellipse)"
        stroke = f"stroke:{pen.colour};stroke-dasharray:{_DASHES.get(pen.dashes, 'none')}"
        rules += [
            f'{shapes}:not([stroke="none"]){{{stroke};stroke-width:{pen.width}}}',
            f"{group} text{{fill:{pen.text}}}",
            f'{group}.edge polygon:not([stroke="none"]){{fill:{pen.colour}}}'
            if is_line
            else f'{shapes}:not([fill="none"]){{fill:{pen.fill}}}',
        ]
    return "\n".join(rules)
