"""Fault trees in the Open-PSA Model Exchange Format."""

from andor.formats.files import Source, at
from andor.formats.markup import parse_xml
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


def read(*sources: Source) -> tuple[AndOrGraph, bool]:
    """Build a graph whose goals are the basic events, at cost 1, under the shared measure."""
    given = sources[0].mission_time
    mission_time = check_at_least(MISSION_TIME if given is None else given, 0, "mission_time")
    if to_float(mission_time) == INF:
        raise ProblemError("mission_time must be a finite number of hours")
    models = []
    for source in sources:
        file = printable(source.path) if len(sources) > 1 else None  # load names a single one
        with at(file):
            models.append(parse_xml(source.content(), "opsa-mef", file))
    return _graph(Definitions(models), mission_time), False


def _graph(definitions: Definitions, mission_time: Number) -> AndOrGraph:
    gates = Gates(definitions)
    expressions = Expressions(definitions, float(mission_time))
    events = {}
    for group in definitions.groups.values():
        for member, causes in Group(group, expressions).causes(gates.unused).items():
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
