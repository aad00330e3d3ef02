"""The options that all checks share."""

from collections.abc import Iterable, Iterator
from typing import TypedDict

import attrs
import networkx as nx

from andor.model.attributes import Node
from andor.model.measures import MeasureLike
from andor.model.problems import Heuristic
from andor.model.query import Goal, Query, Weight
from andor.model.views.forms import AnyProblem, Snapshot, view_of
from andor.model.views.view import View
from andor.results.result import Result
from andor.support.limits import UNLIMITED, Budget
from andor.support.numbers import INF, check_whole
from andor.support.wording import suggest

DEFAULT_MAX_NODES = 1_000_000


class Reading(TypedDict, total=False):
    """How to read a problem, as in the searches, and how much of it."""

    weight: Weight
    without: Iterable[Node]
    max_nodes: int | None
    max_expansions: int | None
    max_memory: int | None
    time_limit: float | None


class Options(Reading, total=False):
    """The keyword arguments that every check takes."""

    start: Node
    goal: Goal
    measure: MeasureLike | None


def open_view(
    problem: AnyProblem,
    options: Options,
    h: Heuristic | None = None,
    result: object = None,
    needs_start: bool = False,
) -> View:
    """Apply a check's options to a problem, over the question that ``result`` answers."""
    for name, value in options.items():
        if name not in Options.__annotations__:
            hint = suggest(name, Options.__annotations__)
            raise TypeError(f"this check has no option {name!r}{hint}")
        if isinstance(value, Iterator):  # a check may open its problem twice
            options[name] = list(value)  # type: ignore[literal-required]
    query = Query()
    if isinstance(result, Result):
        query = attrs.evolve(result.query, start=result.start, measure=result.measure)
    for name, value in (dict(options) | {"h": h}).items():
        if hasattr(query, name) and (value is not None or name == "weight"):
            setattr(query, name, value)
    # By default a graph is read whole.
    most = options.get("max_nodes", None if is_listed(problem) else DEFAULT_MAX_NODES)
    budget = Budget(
        options.get("time_limit"),
        options.get("max_expansions"),
        max_memory=options.get("max_memory"),
        max_nodes=check_max_nodes(most),
    )
    return view_of(problem, query, budget, needs_start)


def is_listed(problem: object) -> bool:
    """Say whether a problem has all its nodes at hand, and so runs no callback to name them."""
    return isinstance(problem, (nx.Graph, Snapshot))


def check_max_nodes(most: int | None) -> int:
    """Return a valid limit on nodes, for which None and infinity are none."""
    return UNLIMITED if most is None or most == INF else check_whole(most, 0, "max_nodes")
