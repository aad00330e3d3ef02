"""``andor check``, ``explain``, ``sets`` and ``count``."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import andor
from andor.cli.inputs import read_question
from andor.cli.options import Asked, Heuristic, Json, MaxSize, option, positive
from andor.cli.pictures import drawing, write_picture
from andor.cli.reports import explanation_report, json_text, verdict_report
from andor.cli.terminal import NO, STATUSES, STOPPED, YES, complain, say, worst
from andor.support.numbers import number_text
from andor.support.wording import printable

_VERDICTS = {"held": YES, "not applicable": YES, "violated": NO, "undecided": STOPPED}


def set_text(members: Iterable[Any]) -> str:
    """Write a set on one line."""
    return "{" + ", ".join(map(printable, members)) + "}"


def check(
    asked: Asked,
    h: Heuristic = None,
    draw: Annotated[Path | None, drawing("Draw the first counterexample.")] = None,
    as_json: Json = False,
) -> int:
    """Prove or refute that the heuristic is admissible and consistent."""
    verdicts = read_question(asked).ask(andor.verify.check, h=h)
    status = worst(_VERDICTS[verdict.status] for verdict in verdicts.values())
    if not as_json:
        say("\n".join(f"{name}: {each.status}. {each}" for name, each in verdicts.items()))
    refuted = [verdict for verdict in verdicts.values() if verdict.holds is False]
    if draw is not None and refuted:
        write_picture(refuted[0], draw)
    if as_json:
        checks = {name: verdict_report(verdict) for name, verdict in verdicts.items()}
        say(json_text({"holds": {YES: True, NO: False}.get(status), "checks": checks}))
    return status


def explain(
    asked: Asked,
    draw: Annotated[Path | None, drawing("Draw the explanation.")] = None,
    as_json: Json = False,
) -> int:
    """Say why a problem has no solution, and what would give it one."""
    why = read_question(asked).ask(andor.explain)
    if draw is not None:
        write_picture(why, draw)
    say(json_text(explanation_report(why)) if as_json else why)
    return STATUSES[why.status]


def sets(
    asked: Asked,
    top: Annotated[int | None, option("K", "Only the K smallest.", type=positive)] = None,
    max_size: MaxSize = None,
    as_json: Json = False,
) -> int:
    """List the minimal sets of goals that suffice, smallest first: a fault tree's cut sets."""
    found = read_question(asked).ask(andor.minimal_sets, max_size=max_size)
    kept: list[list[Any]] = []
    status, reason = "unsolvable", None
    try:
        for goals in islice(found, top):
            status = "solved"
            members = sorted(goals, key=str)
            if as_json:
                kept.append(members)
            else:
                say(set_text(members))
    except (TimeoutError, KeyboardInterrupt) as error:
        status, reason = "stopped", str(error) or "interrupted"
    if status == "unsolvable" and max_size is not None:  # a larger set may solve it
        status, reason = "stopped", f"no set of size {max_size} or less solves it"
    if as_json:
        say(json_text({"status": status, "reason": reason, "sets": kept}))
    elif status != "solved":
        complain(reason or "no set of goals solves it; andor explain says why")
    return STATUSES[status]


def count(
    asked: Asked,
    limit: Annotated[
        int, option("N", "The most to count by listing [100000].", type=int)
    ] = 100_000,
    as_json: Json = False,
) -> int:
    """Count the solution graphs, which are not cut sets: see sets."""
    number = read_question(asked).ask(andor.count_solutions, limit=limit)
    if as_json:
        say(json_text({"count": number, "counted": "solution graphs"}))
    else:
        say(number_text(number))
        complain("this is the number of solution graphs, not of cut sets, which andor sets lists")
    return YES if number else NO
