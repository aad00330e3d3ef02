"""Reading a problem from a file, in the format that its extension names."""

from typing import Any

from andor.formats import dimacs, egraph, graphml, node_link, open_psa, saved, table, toml
from andor.formats.documents import Document, build, read_as_typed, resolve_ids
from andor.formats.files import (
    MAX_BYTES,
    PathLike,
    at,
    check_extension,
    decode,
    read_bytes,
    too_deep,
)
from andor.formats.spelling import number_in
from andor.formats.values import check_nesting, parse_json
from andor.model.exploration import check_graph
from andor.model.graphs import Graph
from andor.model.measures import MeasureLike, check_measure
from andor.model.query import Query
from andor.model.views.graph import GraphView
from andor.support.collector import collection_paused
from andor.support.errors import ProblemError
from andor.support.limits import Budget
from andor.support.numbers import check_whole
from andor.support.wording import link_name

EXTENSIONS = (".toml", ".json", ".graphml", ".csv", ".gr", ".xml")


def load(
    path: PathLike,
    *,
    weight: str | None = "weight",
    measure: MeasureLike | None = None,
    encoding: str | None = None,
    max_bytes: int = MAX_BYTES,
) -> Graph:
    """Read a graph from a file, which may be gzipped.

    The extension names the format: ``.toml``, ``.json`` (node-link or an e-graph), ``.graphml``,
    ``.csv`` (a bill of materials), ``.gr`` (DIMACS) or ``.xml`` (an Open-PSA fault tree).

    ``weight`` names the link attribute that becomes the weight; None makes every link weigh 1.
    ``measure`` replaces the file's own. Text is UTF-8 unless ``encoding`` or an XML declaration
    says otherwise. Anything wrong with the file is a :class:`ProblemError` that names the place.
    """
    max_bytes = check_whole(max_bytes, 0, "max_bytes")
    measure = None if measure is None else check_measure(measure)
    with at(path), collection_paused:
        extension = check_extension(path, EXTENSIONS)
        data = read_bytes(path, max_bytes)
        if not data or data.isspace():
            raise ProblemError("the file is empty")
        # The parsers of JSON and XML take bytes.
        as_bytes = encoding is None and extension in (".json", ".graphml", ".xml")
        try:
            graph, checked = _read(extension, data if as_bytes else decode(data, encoding), weight)
        except RecursionError:
            raise too_deep() from None
        if measure is not None:
            graph.graph["measure"] = measure
        if weight != "weight":
            _take_weights(graph, weight)
        if not checked or weight != "weight":
            check_graph(graph)
    return graph


def _read(extension: str, content: Any, weight: str | None) -> tuple[Graph, bool]:
    """Return the graph, and whether its reader has checked all of it."""
    if extension == ".toml":
        return toml.read_toml(content), False
    if extension == ".csv":
        return table.read_csv(content), True
    if extension == ".gr":
        return dimacs.read_dimacs(content), True
    if extension == ".xml":
        return open_psa.read_open_psa(content), True
    if extension == ".graphml":
        return _graph_of(graphml.read_graphml(content), weight, text_only=True), False
    sections = node_link.sections_of(parse_json(content))
    check_nesting(sections)
    if isinstance(sections["nodes"], dict):
        return egraph.read_egraph(sections), True
    return _graph_of(node_link.read_node_link(sections), weight, text_only=False), False


def _graph_of(document: Document, weight: str | None, text_only: bool) -> Graph:
    resolve_ids(document)
    read_as_typed(document, weight, saved=saved.restore(document, text_only))
    return build(document)


def _take_weights(graph: Graph, name: str | None) -> None:
    view = GraphView(graph, Query(weight=name), Budget())
    for parent, child, link in graph.edges(data=True):
        weight = view.weight_of(parent, child, link)
        if isinstance(weight, str):
            weight = number_in(weight, f"{link_name(parent, child)}: {name}")
        link["weight"] = weight
