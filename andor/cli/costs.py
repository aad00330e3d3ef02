"""``andor costs``."""

from typing import Any

import attrs

import andor
from andor.cli.inputs import read_question
from andor.cli.options import Asked, Json
from andor.cli.reports import json_text
from andor.cli.terminal import NO, YES, complain, say
from andor.support.numbers import INF, number_text
from andor.support.wording import printable, table


def costs(asked: Asked, as_json: Json = False) -> int:
    """List what each node costs at the least: a cost roll-up."""
    question, start = read_question(asked, needs_start=False), None
    if question.grid is not None:  # from its goal, no cell is out of sight
        at_goal = attrs.evolve(asked, start=asked.start or next(iter(asked.goal or ()), None))
        question = read_question(asked if asked.query else at_goal)
        [start] = [None] if asked.start else question.problem.is_goal
    elif asked.start is not None:
        start = question.problem.graph["start"]
    found = andor.costs(
        question.problem, **question.arguments, start=start, time_limit=asked.time_limit
    )
    rows = [(node, cost) for node, cost in found.items() if not isinstance(node, andor.RuleNode)]
    if as_json:
        say(json_text({"costs": [_entry(node, cost) for node, cost in rows]}))
    else:
        cells = [(printable(node), number_text(cost)) for node, cost in rows]
        say(table([("node", "cost"), *cells], right=1))
    if all(cost == INF for _, cost in rows):
        complain("no node has a solution; if the file names no goal, pass --goal")
        return NO
    return YES


def _entry(node: Any, cost: Any) -> dict[str, Any]:
    exact = None if isinstance(cost, (int, float)) else number_text(cost)
    return {"node": node, "cost": cost, "exact_cost": exact}
