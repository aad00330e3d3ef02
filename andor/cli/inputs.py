"""From a command's arguments to a problem."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import attrs

from andor.cli.options import Asked
from andor.cli.terminal import Watch, complain
from andor.formats import load
from andor.formats.files import Source, at, check_extension, extension_of
from andor.formats.moving_ai import Scenario, read_scenarios
from andor.formats.names import Names, as_node
from andor.formats.registry import FORMATS
from andor.model.attributes import Node
from andor.model.measures import measure_of
from andor.support.errors import ProblemError
from andor.support.wording import quote, some

if TYPE_CHECKING:
    from andor.domains.grid import Grid

T = TypeVar("T")

GRIDS = (".map", ".scen", ".maze")


@attrs.frozen
class Question:
    """A problem, with the keyword arguments that every call on it gets."""

    asked: Asked
    problem: Any
    arguments: dict[str, Any]
    grid: "Grid | None" = None

    def ask(self, call: Callable[..., T], **options: Any) -> T:
        """Put the problem to a function of the library, within the time that is left."""
        return call(self.problem, **self.arguments, **options, time_limit=self.asked.time_left())

    def watch(self, search: Callable[..., T], **options: Any) -> T:
        """Ask a search, which shows its progress and ends at Ctrl-C."""
        with Watch() as watch:
            return self.ask(search, **options, progress=watch)


def read_question(
    asked: Asked,
    needs_start: bool = True,
    takes_grid: bool = True,
    more: Sequence[Path] = (),
    mission_time: float | None = None,
) -> Question:
    """Read the file, and find the nodes that the arguments name."""
    with at(asked.file):
        extension = check_extension(asked.file, [*FORMATS, *(GRIDS if takes_grid else ())])
    if extension != ".scen":
        asked.refuse("query map", "is for a .scen file")
    if extension in GRIDS:
        return _grid_question(asked, extension, needs_start)
    asked.refuse("moves", "is for a grid")
    skipped: list[str] = []
    graph: Any = load(
        [asked.file, *more] if more else asked.file,
        weight=None if asked.weight.lower() == "none" else asked.weight,
        measure=asked.measure,
        encoding=asked.encoding,
        mission_time=mission_time,
        columns=_columns(asked.columns or []),
        sheet=asked.sheet,
        on_skip=skipped.append,
    )
    if skipped:
        columns = f"column{'s' * (len(skipped) > 1)} {some(skipped, 30, quote)}"
        complain(f"{asked.file}: skipped the {columns}")
    names = Names(graph)
    arguments: dict[str, Any] = {}
    with at(asked.file):
        if asked.start is not None:
            graph.graph["start"] = find_node(names, asked.start, "start")
        if needs_start and graph.graph.get("start") is None:
            raise ProblemError(f"there is no start; pass --start{likely_starts(graph)}")
        if asked.goal:
            arguments["goal"] = [find_node(names, text, "goal") for text in asked.goal]
        elif needs_start and extension == ".gr":
            raise ProblemError("a DIMACS file has no goal; pass --goal")
        if asked.without:
            arguments["without"] = [find_node(names, text, "--without") for text in asked.without]
    return Question(asked, graph, arguments)


def _columns(texts: list[str]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for text in texts:
        ours, equals, theirs = (each.strip() for each in text.partition("="))
        if not equals or (ours != "ignore" and ours in named):
            raise ProblemError(f"--columns takes OURS=HEADING, once for each, not {quote(text)}")
        named[ours] = [*named.get(ours, ()), theirs] if ours == "ignore" else theirs
    return named


def find_node(names: Names, text: str, role: str) -> Node:
    """Read a node as JSON, so that 7 is a number and '"7"' a string, or else as its text."""
    with suppress(ValueError, TypeError, RecursionError):
        node = as_node(json.loads(text))
        # True and 1.0 equal the node 1, and are neither its name nor its type.
        if type(node) in (int, str, tuple) and node in names.nodes:
            return node
    if text not in names.nodes and text.startswith("(") and text.endswith(")"):
        with suppress(ProblemError):
            return names.find(tuple(each.strip(" '") for each in text[1:-1].split(",")), role)
    return names.find(text, role)


def likely_starts(graph: Any) -> str:
    """Return ", perhaps ..." to end a message with, or nothing."""
    if not graph.is_directed():
        return ""
    tops = [node for node, parents in graph.pred.items() if not parents and graph.succ[node]]
    return f", perhaps {some(tops, 5, quote, last=' or ')}" if tops else ""


def _grid_question(asked: Asked, extension: str, needs_start: bool) -> Question:
    from andor.domains import grid

    asked.refuse("weight columns sheet", "is not for a grid")
    if asked.goal and len(asked.goal) > 1:
        raise ProblemError("a grid has one goal")
    if extension == ".scen":
        floor, scenarios = read_batch(asked)
        if asked.query is None or asked.query > len(scenarios):
            raise ProblemError(f"{asked.file}: pass --query, from 1 to {len(scenarios)}")
        scenario = scenarios[asked.query - 1]
        floor = attrs.evolve(floor, start=scenario.start, goal=scenario.goal)
    elif extension == ".map":
        floor = _read_map(asked, asked.file)
    else:
        with at(asked.file):
            text = Source(asked.file, asked.encoding).text()
            floor = grid.maze(text, 4 if asked.moves is None else asked.moves)
    if not needs_start:
        return Question(asked, None, {}, floor)
    with at(asked.file):
        problem = floor.problem(asked.start, asked.goal[0] if asked.goal else None)
        blocked = [floor.cell(text, "--without") for text in asked.without or ()]
    if asked.measure is not None:
        problem = attrs.evolve(problem, measure=measure_of(asked.measure).public)
    return Question(asked, problem, {"without": blocked} if blocked else {}, floor)


def read_batch(asked: Asked) -> tuple["Grid", list[Scenario]]:
    """Read a .scen and its map. The path that the file itself names is never opened."""
    asked.refuse("start goal", "is not for a .scen file, whose queries have their own")
    scenarios = read_scenarios(asked.file, asked.encoding)
    if len({scenario.map for scenario in scenarios}) > 1:
        raise ProblemError(f"{asked.file}: its queries are for more than one map")
    path = asked.map or _map_beside(asked.file)
    floor = _read_map(asked, path)
    for number, each in enumerate(scenarios, 1):
        with at(f"{asked.file}: query {number}"):
            if (each.width, each.height) != (floor.width, floor.height):
                raise ProblemError(f"its map has {each.width} x {each.height} cells, unlike {path}")
    return floor, scenarios


def _read_map(asked: Asked, path: Path) -> "Grid":
    from andor.domains.grid import read_map

    return read_map(path, 8 if asked.moves is None else asked.moves, asked.encoding)


def _map_beside(scenarios: Path) -> Path:
    stem = scenarios.name[: scenarios.name.lower().rindex(".scen")]
    for ending in "", ".gz", ".map", ".map.gz":
        path = scenarios.parent / (stem + ending)
        if extension_of(path) == ".map" and path.is_file():
            return path
    raise ProblemError(f"{scenarios}: no map of the same name is beside it; pass --map")
