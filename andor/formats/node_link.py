"""JSON files: networkx's node-link form, and telling it from an e-graph."""

import json
from typing import Any

from andor.formats.documents import Document
from andor.formats.spelling import misspelt
from andor.model.attributes import Attributes, read_flag
from andor.support.errors import ProblemError
from andor.support.wording import quote, suggest

_SECTIONS = ("nodes", "edges", "links", "graph", "directed", "multigraph", "root_eclasses")


def sections_of(data: Any) -> dict[str, Any]:
    """Return the outermost object of a node-link file or an e-graph."""
    if type(data) is not dict:
        raise ProblemError("the file must hold one object, with the key 'nodes'")
    sections = {key.strip().lower(): value for key, value in data.items()}
    for key in sections:
        if meant := misspelt(key, tuple(name for name in _SECTIONS if name not in sections)):
            raise ProblemError(f"the file has the key {quote(key)}; did you mean {meant!r}?")
    if type(sections.get("nodes")) not in (list, dict):
        raise ProblemError("the file needs 'nodes': a list of nodes, or an e-graph's object")
    return sections


def read_node_link(sections: dict[str, Any]) -> Document:
    """Take the records out of a node-link file."""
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
    nodes = [
        (_take(record, "id", "nodes", index), record)
        for index, record in enumerate(sections["nodes"])
    ]
    # Where the file does not say, networkx takes it to be undirected. An AND-OR graph never is.
    keys = {key for _, record in nodes for key in record}
    directed = _flag(sections, "directed", any(key.strip().lower() == "kind" for key in keys))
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
    return Document(directed, multigraph, attributes, nodes, links)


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


def node_link_data(document: Document) -> dict[str, Any]:
    """Return a document as the outermost object of a node-link file."""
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


def write_node_link(document: Document) -> str:
    """Return a document as JSON, a record to a line."""
    dump = json.JSONEncoder(allow_nan=False, check_circular=False).encode
    sections = []
    for name, data in node_link_data(document).items():
        text = dump(data)
        if type(data) is list:
            # Quotes within a string are escaped, so no string holds this.
            opening = '{"id": ' if name == "nodes" else '{"source": '
            text = "[\n" + text[1:-1].replace(f", {opening}", f",\n{opening}") + "\n]"
        sections.append(f'"{name}": {text}')
    return "{\n" + ",\n".join(sections) + "\n}\n"
