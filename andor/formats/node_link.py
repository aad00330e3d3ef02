"""JSON files: networkx's node-link form, and telling it from an e-graph."""

import json
from typing import Any

from andor.formats.documents import Document
from andor.formats.egraph import read_egraph
from andor.formats.files import Source
from andor.formats.names import misspelt
from andor.formats.numerals import readings
from andor.formats.saved import document_of, graph_from
from andor.formats.values import check_nesting, parse_json
from andor.model.attributes import Attributes, read_flag
from andor.model.graphs import Graph
from andor.support.errors import ProblemError
from andor.support.wording import quote, suggest

_SECTIONS = ("nodes", "edges", "links", "graph", "directed", "multigraph", "root_eclasses")


def read(source: Source) -> tuple[Graph, bool]:
    """Build the graph of a node-link file or an e-graph."""
    sections = _sections(parse_json(source.content()))
    check_nesting(sections)
    if type(sections["nodes"]) is dict:
        return read_egraph(sections), False
    return graph_from(_document(sections), source.weight, text_only=False)


def _sections(data: Any) -> dict[str, Any]:
    """Return the outermost object of a node-link file or an e-graph."""
    if type(data) is not dict:
        raise ProblemError("the file must hold one object, with the key 'nodes'")
    sections = {key.strip().lower(): value for key, value in data.items()}
    for key in sections:
        if meant := misspelt(key, tuple(name for name in _SECTIONS if name not in sections)):
            raise ProblemError(f"the file has the key {quote(key)}; did you mean {meant!r}?")
        if key in ("goal", "goals"):
            raise ProblemError(f'the key {key!r} is not read; give each goal node "goal": true')
    if type(sections.get("nodes")) not in (list, dict):
        raise ProblemError("the file needs 'nodes': a list of nodes, or an e-graph's object")
    return sections


def _document(sections: dict[str, Any]) -> Document:
    if sections.get("edges") and sections.get("links", []) not in ([], sections["edges"]):
        raise ProblemError("the file has both 'edges' and 'links', and they differ")
    name = "links" if "links" in sections and not sections.get("edges") else "edges"
    if type(sections.get(name)) is not list:
        raise ProblemError("the file needs a list of links, under 'edges' or 'links'")
    attributes = sections.get("graph") or {}
    if type(attributes) is not dict:
        raise ProblemError(f"'graph' must be an object of attributes, not {quote(attributes)}")
    attributes = {
        key: sections[key] for key in ("start", "measure") if key in sections
    } | attributes
    records = sections["nodes"]
    spelt = {key for record in records if type(record) is dict for key in record}
    keys = {key.strip().lower() for key in spelt}
    # Where the file does not say, networkx takes it to be undirected. An AND-OR graph never is.
    directed = _flag(sections, "directed", "kind" in keys)
    multigraph = _flag(sections, "multigraph", False)
    links = [
        (
            _take(record, "source", name, index),
            _take(record, "target", name, index),
            record.pop("key", None) if multigraph else None,
            record,
        )
        for index, record in enumerate(sections[name])
    ]
    if "id" in keys or not all(type(record) is dict for record in records):
        ids = [_take(record, "id", "nodes", index) for index, record in enumerate(records)]
    else:
        ids = _positions(records, [end for link in links for end in link[:2]])
    # D3 and networkx 1 link by position even where nodes have names. A number could be either.
    places = range(len(ids))
    by_position = all(type(end) is int and end in places for link in links for end in link[:2])
    if by_position and all(type(each) is str and not readings(each) for each in ids):
        links = [(ids[parent], ids[child], key, link) for parent, child, key, link in links]
    return Document(directed, multigraph, attributes, list(zip(ids, records, strict=True)), links)


def _positions(records: list[Attributes], ends: list[Any]) -> list[int]:
    """Number nodes that have no ids, unless the links may mean one of their attributes."""
    positions, named = list(range(len(records))), set(map(str, ends))
    for key in records[0] if records and ends else ():
        values = [str(record.get(key)) for record in records]
        if len(set(values)) == len(values) and named <= set(values):
            if values != list(map(str, positions)):
                raise ProblemError(f"the nodes have no 'id'; if {quote(key)} is that, rename it")
    return positions


def _flag(sections: dict[str, Any], name: str, missing: bool) -> bool:
    try:
        return read_flag(None, name, sections.get(name, missing))
    except ProblemError:
        raise ProblemError(f"{name!r} must be true or false, not {quote(sections[name])}") from None


def _take(record: Attributes, key: str, section: str, index: int) -> Any:
    if type(record) is not dict:
        raise ProblemError(f"{section}[{index}] must be an object, not {quote(record)}")
    if key in record:
        return record.pop(key)
    for other in record:
        if other.strip().lower() == key:
            return record.pop(other)
    hint = suggest(key, record).replace("did you mean", "is it misspelt as")
    raise ProblemError(f"{section}[{index}] has no {key!r}{hint}")


def node_link_data(graph: Graph) -> dict[str, Any]:
    """Return a graph as the outermost object of a node-link file."""
    document = document_of(graph, text_only=False)
    return {
        "directed": document.directed,
        "multigraph": document.multigraph,
        "graph": document.attributes,
        "nodes": [{"id": name, **attributes} for name, attributes in document.nodes],
        "edges": [
            {"source": parent, "target": child, **({} if key is None else {"key": key}), **rest}
            for parent, child, key, rest in document.links
        ],
    }


def write(graph: Graph) -> str:
    """Return a graph as JSON, a record to a line."""
    dump = json.JSONEncoder(allow_nan=False, check_circular=False).encode
    sections = []
    for name, data in node_link_data(graph).items():
        text = dump(data)
        if type(data) is list:
            # Quotes within a string are escaped, so no string holds this.
            opening = '{"id": ' if name == "nodes" else '{"source": '
            text = "[\n" + text[1:-1].replace(f", {opening}", f",\n{opening}") + "\n]"
        sections.append(f'"{name}": {text}')
    return "{\n" + ",\n".join(sections) + "\n}\n"
