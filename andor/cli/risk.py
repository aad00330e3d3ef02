"""``andor risk``."""

from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import attrs

import andor
from andor.cli.inputs import read_question
from andor.cli.options import Asked, Json, MaxSize, argument, option, positive
from andor.cli.pictures import drawing, write_picture
from andor.cli.questions import set_text
from andor.cli.reports import json_text
from andor.cli.terminal import YES, say
from andor.support.numbers import number_text, to_float
from andor.support.wording import printable, table

_MEASURES = ("probability", "birnbaum", "criticality", "diagnosis", "raw", "rrw")


def risk(
    asked: Asked,
    more: Annotated[
        list[Path],
        argument("FILE", "More files of an Open-PSA model.", type=Path, nargs="*", default=[]),
    ],
    mission_time: Annotated[
        float | None, option("HOURS", "The mission time [8760].", type=float)
    ] = None,
    top: Annotated[int, option("K", "How many sets and events to list [10].", type=positive)] = 10,
    max_size: MaxSize = None,
    max_memory: Annotated[
        int | None, option("BYTES", "Stop after growing by this much.", type=positive)
    ] = None,
    draw: Annotated[Path | None, drawing("Draw the tree.")] = None,
    as_json: Json = False,
) -> int:
    """A fault tree's exact probability, its cut sets, and the events that matter most."""
    question = read_question(asked, takes_grid=False, more=more, mission_time=mission_time)
    tree, ask = question.problem, partial(question.ask, max_memory=max_memory)
    chance, events = ask(andor.probability), ask(andor.importance)
    by_size = ask(andor.minimal_sets, max_size=max_size).by_size()
    likeliest = ask(andor.minimal_sets, max_size=max_size).most_probable(top)
    labels = tree.nodes(data="label")
    report = {
        "top": tree.graph["start"],
        "label": labels[tree.graph["start"]],
        "probability": chance,
        "mission_time": tree.graph.get("mission_time"),
        "max_size": max_size,
        "count": sum(by_size.values()),
        "by_size": by_size,
        "most_probable": [
            {"events": sorted(each, key=str), "probability": p} for each, p in likeliest
        ],
        "importance": [
            {"event": event, "label": labels[event]} | attrs.asdict(each)
            for event, each in events.items()
        ],
    }
    if draw is not None:
        write_picture(tree, draw, title=_headline(report))
    say(json_text(report) if as_json else _text(report, top))
    return YES


def _figure(number: Any) -> str:
    return f"{to_float(number):.6g}"


def _headline(report: dict[str, Any]) -> str:
    hours = report["mission_time"]
    when = "" if hours is None else f" at a mission time of {number_text(hours)} hours"
    return f"{printable(report['top'])}: probability {_figure(report['probability'])}{when}"


def _text(report: dict[str, Any], top: int) -> str:
    count, most, events = report["count"], report["max_size"], report["importance"]
    parts = [_headline(report)]
    if report["label"] is not None:
        parts[0] += f"\n{printable(report['label'])}"
    parts.append(
        f"{Decimal(count):,} minimal cut set{'' if count == 1 else 's'}"
        + ("" if most is None else f" of size {most} or less")
    )
    if count:
        sizes = [[str(size), f"{Decimal(sets):,}"] for size, sets in report["by_size"].items()]
        parts[-1] += "\n" + table([["size", "sets"], *sizes], right=2)
        rows = [[_figure(e["probability"]), set_text(e["events"])] for e in report["most_probable"]]
        parts.append("The likeliest\n" + table([["probability", "events"], *rows]))
    if events:
        shown = events[:top]
        rows = [[printable(e["event"]), *(_figure(e[m]) for m in _MEASURES)] for e in shown]
        lines = table([["event", *_MEASURES], *rows], right=len(_MEASURES)).split("\n")
        labels = ["", *(printable(each["label"] or "") for each in shown)]
        parts.append(
            f"The most critical events, {len(shown):,} of {len(events):,}\n"
            + "\n".join(
                f"{line}  {label}".rstrip() for line, label in zip(lines, labels, strict=True)
            )
        )
    return "\n\n".join(parts)
