"""Reading a problem from a file."""

from collections.abc import Callable, Sequence
from typing import cast

from andor.formats.files import (
    MAX_BYTES,
    PathLike,
    Source,
    at,
    check_extension,
    check_path,
    read_bytes,
    stem_of,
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

EXTENSIONS = tuple(FORMATS)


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
    if isinstance(path, (list, tuple)) or mission_time is not None:
        if columns or sheet is not None:
            raise ProblemError("columns and sheet are for one table, and not for a fault tree")
        max_bytes = check_whole(max_bytes, 0, "max_bytes")
        with collection_paused:
            tree: Graph = module_for(".xml").read_files(
                path if isinstance(path, (list, tuple)) else [path],
                mission_time,
                lambda each: Source(read_bytes(each, max_bytes), encoding, weight),
            )
        if measure is not None or weight != "weight":
            _apply(tree, weight, measure and measure_of(measure).public)
        return tree
    path = cast(PathLike, path)
    check_path(
        path,
        "of an open file pass its .name; give rows to from_table, "
        "a node-link dict to networkx.node_link_graph, and write anything else to a file first",
    )
    max_bytes = check_whole(max_bytes, 0, "max_bytes")
    measure = None if measure is None else measure_of(measure).public
    with at(path), collection_paused:
        module = module_for(extension := check_extension(path, FORMATS))
        if columns and extension not in TABLES:
            raise ProblemError(f"only a table has columns: {', '.join(TABLES)}")
        if sheet is not None and extension != ".xlsx":
            raise ProblemError("only an .xlsx workbook has sheets")
        data = read_bytes(path, max_bytes)
        if not data or data.isspace():
            raise ProblemError("the file is empty")
        for_tables = stem_of(path), renamings(columns), sheet, on_skip, max_bytes
        try:
            graph, needs_check = module.read(Source(data, encoding, weight, *for_tables))
        except RecursionError:
            raise too_deep() from None
        if measure is not None or weight != "weight":
            _apply(graph, weight, measure)
        if needs_check or weight != "weight":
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
