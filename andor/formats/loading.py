"""Reading a problem from a file."""

from collections.abc import Callable, Sequence
from typing import Any

from andor.formats.files import (
    MAX_BYTES,
    PathLike,
    Source,
    at,
    check_extension,
    check_path,
    too_deep,
)
from andor.formats.numerals import number_in
from andor.formats.registry import FORMATS, TABLES, module_for
from andor.formats.tables.columns import Columns, renamings
from andor.model.exploration import check_graph
from andor.model.graphs import Graph
from andor.model.measures import MeasureLike, measure_of
from andor.model.query import Query
from andor.model.views.graph import GraphView
from andor.support.collector import collection_paused
from andor.support.errors import ProblemError
from andor.support.limits import Budget
from andor.support.numbers import Number, check_whole
from andor.support.wording import link_name

_IF_NO_PATH = (
    "of an open file pass its .name; give rows to from_table, "
    "a node-link dict to networkx.node_link_graph, and write anything else to a file first"
)


def load(
    path: PathLike | Sequence[PathLike],
    *,
    weight: str | None = "weight",
    measure: MeasureLike | None = None,
    encoding: str | None = None,
    max_bytes: int = MAX_BYTES,
    mission_time: Number | None = None,
    columns: Columns | None = None,
    sheet: str | None = None,
    on_skip: Callable[[str], object] | None = None,
) -> Graph:
    """Read a graph from a file, in the format that its extension names. It may be gzipped.

    ``weight`` names the link attribute that becomes the weight; None makes every link weigh 1.
    ``measure`` replaces the file's own. The file's ``h`` goes with the weights or the measure that
    it was for. Text is UTF-8 unless ``encoding`` or an XML declaration says otherwise. Anything
    wrong with the file is a :class:`ProblemError` that names the place.

    For a table, ``columns`` and ``on_skip`` are as in :func:`from_table`, and ``sheet`` names one
    of a workbook's. An Open-PSA model may be a list of files, and its ``mission_time`` is 8,760
    hours unless given.
    """
    paths: Sequence[Any] = path if isinstance(path, (list, tuple)) else [path]
    if not paths:
        raise ProblemError("the list of files is empty")
    for each in paths:
        check_path(each, _IF_NO_PATH)
        with at(each):
            extension = check_extension(each, FORMATS)
            if extension != ".xml" and (paths is path or mission_time is not None):
                raise ProblemError("only Open-PSA (.xml) has several files, or a mission time")
            if columns and extension not in TABLES:
                raise ProblemError(f"only a table has columns: {', '.join(TABLES)}")
            if sheet is not None and extension != ".xlsx":
                raise ProblemError("only an .xlsx workbook has sheets")
    max_bytes = check_whole(max_bytes, 0, "max_bytes")
    measure = None if measure is None else measure_of(measure).public
    with at(paths[0] if len(paths) == 1 else None), collection_paused:
        renamed = renamings(columns)
        sources = [
            Source(each, encoding, max_bytes, weight, mission_time, renamed, sheet, on_skip)
            for each in paths
        ]
        try:
            graph, needs_check = module_for(extension).read(*sources)
        except RecursionError:
            raise too_deep() from None
        if measure is not None or weight != "weight":
            _apply(graph, weight, measure)
        if needs_check or weight not in ("weight", None):
            check_graph(graph)
    return graph  # type: ignore[no-any-return]


def _apply(graph: Graph, name: str | None, measure: MeasureLike | None) -> None:
    """Write a query's weight and measure into the graph."""
    view = GraphView(graph, Query(weight=name, measure=measure), Budget())
    for _, attributes in graph.nodes(data=True) if view.own_h_misleads else ():
        attributes.pop("h", None)
    if measure is not None:
        graph.graph["measure"] = measure
    for parent, child, link in graph.edges(data=True) if name != "weight" else ():
        weight = view.weight_of(parent, child, link)
        if isinstance(weight, str):
            weight = number_in(weight, f"{link_name(parent, child)}: {name}")
        link["weight"] = weight
