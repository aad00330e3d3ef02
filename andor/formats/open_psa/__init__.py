"""Fault trees in the Open-PSA Model Exchange Format."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import partial

from andor.formats.files import PathLike, Source, at, check_path, extension_of
from andor.formats.markup import Element, parse_xml
from andor.formats.open_psa.common_causes import Group
from andor.formats.open_psa.definitions import Definitions
from andor.formats.open_psa.expressions import Expressions
from andor.formats.open_psa.gates import Gate, Gates
from andor.formats.open_psa.nodes import listing_of_gates
from andor.model.graphs import AndOrGraph, graph_of
from andor.support.errors import ProblemError
from andor.support.numbers import INF, Number, check_at_least, to_float
from andor.support.wording import printable

MISSION_TIME = 8760  # hours: a year

_ROOT = "opsa-mef"


def read(source: Source) -> tuple[AndOrGraph, bool]:
    """Build a graph whose goals are the basic events, at cost 1, under the shared measure."""
    return _graph([parse_xml(source.content(), _ROOT)], MISSION_TIME), False


def read_files(
    paths: Sequence[PathLike], mission_time: Number | None, source_of: Callable[[PathLike], Source]
) -> AndOrGraph:
    """Read one model from its files, at a mission time."""
    hours = check_at_least(
        MISSION_TIME if mission_time is None else mission_time, 0, "mission_time"
    )
    if to_float(hours) == INF:
        raise ProblemError("mission_time must be a finite number of hours")
    if not paths:
        raise ProblemError("the list of files is empty")
    models = []
    for path in paths:
        check_path(path, "a list names the files of one Open-PSA model")
        with at(path):
            if extension_of(path) != ".xml":
                raise ProblemError("only Open-PSA (.xml) has several files, or a mission time")
            name = printable(path) if len(paths) > 1 else ""
            models.append(parse_xml(source_of(path).content(), _ROOT, name))
    with at(paths[0]) if len(paths) == 1 else nullcontext():
        return _graph(models, hours)


def _graph(models: Iterable[Element], mission_time: Number) -> AndOrGraph:
    definitions = Definitions(models)
    gates = Gates(definitions)
    expressions = Expressions(definitions, float(mission_time))
    events = {}
    for group in map(partial(Group, expressions=expressions), definitions.groups):
        for member, causes in group.causes(gates.unused).items():
            if member in gates.events:
                del gates.events[member]
                gates.gates[member] = Gate("or", list(causes), 1, len(causes))
                events.update(causes)
    for name in gates.events:
        defined = definitions.events.get(name)
        events[name] = {} if defined is None else expressions.of_event(defined)
    listing = listing_of_gates(gates)
    listing |= {name: ({"goal": True, "cost": 1} | more, {}) for name, more in events.items()}
    for name, defined in definitions.events.items():
        if name in listing and (label := defined.label):
            listing[name][0]["label"] = label
    graph = graph_of(listing, measure="shared", notation="gates")
    if len(gates.tops) == 1:
        graph.graph["start"] = gates.tops[0]
    if expressions.is_timed:
        graph.graph["mission_time"] = mission_time
    return graph
