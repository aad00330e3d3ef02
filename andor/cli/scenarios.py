"""``andor solve`` on all the queries of a Moving AI ``.scen``."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

import andor
from andor.cli.inputs import read_batch
from andor.cli.options import Asked
from andor.cli.reports import json_text, summary
from andor.cli.terminal import NO, STATUSES, Watch, say, worst
from andor.comparison import Search
from andor.formats.moving_ai import Scenario
from andor.results.result import Result
from andor.support.numbers import INF

if TYPE_CHECKING:
    from andor.domains.grid import Grid

Row: TypeAlias = dict[str, Any]

_PUBLISHED_PRECISION = 0.01  # some files give two decimals
_QUERIES_FOR_LANDMARKS = 50
_LINE = "{:>5}  {:>9}  {:>9}  {:>12}  {:>12}  {:>9}  {}"


def solve_all(asked: Asked, search: Search, given: dict[str, Any], as_json: bool) -> int:
    """Solve each query, and hold what is called optimal to its published length."""
    asked.refuse("without measure weight", "takes one query of a .scen; pass --query")
    floor, scenarios = read_batch(asked)
    rows: list[Row] = []
    for row in _rows(asked, floor, scenarios, search, given):
        rows.append(row)
        if not as_json:
            if len(rows) == 1:
                say(_line("query", "start", "goal", "cost", "published", "expanded", ""))
            say(_line(len(rows), *_cells(row)))
    outcomes = [row["status"] for row in rows] + ["stopped"] * (len(scenarios) - len(rows))
    outcome = min(outcomes, key=("unsolvable", "stopped", "solved").index, default="solved")
    if as_json:
        cost = sum(row["cost"] for row in rows) if outcome == "solved" else None
        optimal = outcome == "solved" and all(row["optimal"] for row in rows)
        report = {"status": outcome, "cost": cost, "optimal": optimal, "solution": None}
        report["assumes"] = list(dict.fromkeys(each for row in rows for each in row["assumes"]))
        say(json_text(report | {"queries": rows}))
    else:
        say(f"Solved {outcomes.count('solved'):,} of {len(scenarios):,} queries.")
    return worst([STATUSES[outcome], *(NO for row in rows if row["differs"])])


def _rows(
    asked: Asked, floor: "Grid", scenarios: list[Scenario], search: Search, given: dict[str, Any]
) -> Iterator[Row]:
    prepared = None
    # Landmarks take a while to place, which no limit could cut short.
    is_plain = search is andor.solve and not given and asked.time_limit is None
    if is_plain and len(scenarios) >= _QUERIES_FOR_LANDMARKS:
        prepared, search = floor.prepare(), andor.astar
    with Watch() as watch:
        for number, each in enumerate(scenarios, 1):
            ends = {"start": each.start, "goal": each.goal}
            blocked = [role for role, (x, y) in ends.items() if not floor.rows[y][x]]
            watch.show(f"query {number:,} of {len(scenarios):,}")
            options = given | {"time_limit": asked.time_left(), "progress": watch}
            if blocked:
                result = Result("unsolvable", each.start)
            elif prepared is None:
                result = search(floor.problem(**ends), **options)
            else:
                result = search(prepared, **ends, **options)
            watch.show("")
            published = each.length if floor.moves == 8 else None
            gap = abs(result.cost - published) if result and published is not None else 0
            differs = result.optimal and gap > _PUBLISHED_PRECISION
            facts = {"published": published, "differs": differs, "blocked": blocked}
            yield ends | facts | summary(result)
            if watch.interrupted or result.reason == "time_limit":
                return


def _cells(row: Row) -> list[str]:
    note = "differs" if row["differs"] else "" if row["status"] == "solved" else row["status"]
    return [
        *(f"{x},{y}" for x, y in (row["start"], row["goal"])),
        *(
            "-" if cost in (None, INF) else f"{cost:.4f}"
            for cost in (row["cost"], row["published"])
        ),
        f"{row['stats']['expanded']:,}",
        f"{' and '.join(row['blocked'])} blocked" if row["blocked"] else note,
    ]


def _line(*cells: object) -> str:
    return _LINE.format(*cells).rstrip()
