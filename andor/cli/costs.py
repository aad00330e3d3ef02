"""``andor costs``."""

import attrs

import andor
from andor.cli.inputs import GRIDS, read_question
from andor.cli.options import Asked, Json
from andor.cli.reports import cost_report, json_text
from andor.cli.terminal import NO, YES, complain, say
from andor.formats.files import extension_of
from andor.support.numbers import INF, number_text
from andor.support.wording import printable, table


def costs(asked: Asked, as_json: Json = False) -> int:
    """List what each node costs at the least: a cost roll-up."""
    if extension_of(asked.file) in GRIDS:  # from its goal, no cell is out of sight
        at_goal = attrs.evolve(asked, start=asked.start or next(iter(asked.goal or ()), None))
        question = read_question(asked if asked.query else at_goal)
        [start] = [None] if asked.start else question.problem.is_goal
    else:
        question = read_question(asked, needs_start=False)
        start = None if asked.start is None else question.problem.graph["start"]
    found = question.ask(andor.costs, start=start)
    rows = [(node, cost) for node, cost in found.items() if not isinstance(node, andor.RuleNode)]
    if as_json:
        say(json_text({"costs": [{"node": node} | cost_report(cost) for node, cost in rows]}))
    else:
        cells = [(printable(node), number_text(cost)) for node, cost in rows]
        say(table([("node", "cost"), *cells], right=1))
    if all(cost == INF for _, cost in rows):
        complain("no node has a solution; if the file names no goal, pass --goal")
        return NO
    return YES
