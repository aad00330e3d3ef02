"""GraphML. Unlike networkx's reader, this one applies a key's default, and names lines."""

from collections.abc import Iterator
from typing import Any

import attrs

from andor.formats.documents import Document
from andor.formats.files import Source
from andor.formats.markup import Element, parse_xml
from andor.formats.numerals import number_in
from andor.formats.saved import document_of, graph_from
from andor.model.attributes import Attributes, read_flag
from andor.model.graphs import Graph
from andor.support.errors import ProblemError
from andor.support.wording import quote, suggest

_TYPE_NAMES = {bool: "boolean", int: "long", float: "double", str: "string"}
_NUMBER_TYPES = {"int": int, "integer": int, "long": int, "float": float, "double": float}
# An XML parser would turn raw tabs and line ends into others, or into spaces.
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_ESCAPES |= {character: f"&#{ord(character)};" for character in "\t\n\r"}


@attrs.frozen
class _Key:
    name: str
    type: str

    def value(self, element: Element) -> Any:
        text = element.text
        try:
            if self.type == "boolean":
                return read_flag(None, self.name, text)
            if self.type not in _NUMBER_TYPES:
                return text
            try:
                return _NUMBER_TYPES[self.type](text)
            except ValueError:
                return number_in(text, self.name)
        except ProblemError:
            kind = "true or false" if self.type == "boolean" else "one clear number"
            raise element.refusal(f"{quote(self.name)} must be {kind}, not {quote(text)}") from None


def read(source: Source) -> tuple[Graph, bool]:
    """Build the graph of a GraphML file."""
    document = _document(parse_xml(source.content(), "graphml"))
    return graph_from(document, source.weight, text_only=True)


def _document(root: Element) -> Document:
    keys, defaults = _read_keys(root)

    def record(element: Element) -> Attributes:
        found = dict(defaults[element.tag])
        for child in element.children:
            if child.tag == "data" and child.children:  # a drawing
                if (label := next(_labels(child), "")) and not found.get("label"):
                    found["label"] = label
            elif child.tag == "data":
                name = child.require("key")
                if name not in keys:
                    raise child.refusal(f"no <key> has the id {quote(name)}{suggest(name, keys)}")
                if keys[name].type == "string" or child.text.strip():
                    found[keys[name].name] = keys[name].value(child)
            elif child.tag in ("graph", "hyperedge", "locator"):
                raise child.refusal(f"a <{child.tag}> inside a <{element.tag}> is not read")
        return found

    graphs = [element for element in root.children if element.tag == "graph"]
    if len(graphs) != 1:
        raise ProblemError(f"the file must hold one <graph>, not {len(graphs)}")
    default = graphs[0].require("edgedefault").strip().lower()
    if default not in ("directed", "undirected"):
        raise graphs[0].refusal(f"edgedefault is directed or undirected, not {quote(default)}")
    document = Document(default == "directed", False, record(graphs[0]), [], [])
    two_way = []
    for element in graphs[0].children:
        if element.tag == "node":
            document.nodes.append((element.require("id"), record(element)))
        elif element.tag == "edge":
            ends = element.require("source"), element.require("target")
            document.links.append((*ends, None, record(element)))
            directed = element.attributes.get("directed", default).strip().lower()
            if directed in ("true", "1", "directed"):
                document.directed = True
            else:
                two_way.append(document.links[-1])
    if document.directed:
        document.links += [(b, a, None, dict(link)) for a, b, _, link in two_way if a != b]
    return document


def _labels(drawing: Element) -> Iterator[str]:
    """Yield the texts that yEd shows on a node or link."""
    for element in drawing.children:
        if element.tag in ("nodelabel", "edgelabel") and element.text.strip():
            yield element.text.strip()
        yield from _labels(element)


def _read_keys(root: Element) -> tuple[dict[str, _Key], dict[str, Attributes]]:
    keys = {}
    defaults: dict[str, Attributes] = {"graph": {}, "node": {}, "edge": {}}
    for element in root.children:
        if element.tag == "key":
            given, name = element.attributes, element.require("id")
            key = _Key(given.get("attr.name", name), given.get("attr.type", "string").lower())
            keys[name] = key
            for default in element.children:
                for scope, attributes in defaults.items():
                    applies = given.get("for", "all") in (scope, "all")
                    if default.tag == "default" and applies and default.text.strip():
                        attributes[key.name] = key.value(default)
    return keys, defaults


def write(graph: Graph) -> str:
    """Return a graph as GraphML."""
    document = document_of(graph, text_only=True)
    keys: dict[tuple[str, str, type], int] = {}

    def data(scope: str, record: Attributes) -> str:
        text = ""
        for name, value in record.items():
            number = keys.setdefault((scope, name, type(value)), len(keys))
            text += f'<data key="d{number}">{_text(value)}</data>'
        return text

    ids = {node: _text(node) for node, _ in document.nodes}
    body = [data("graph", document.attributes)]
    body += [f'<node id="{ids[n]}">{data("node", record)}</node>' for n, record in document.nodes]
    for parent, child, key, record in document.links:
        content = data("edge", record if key is None else record | {"key": key})
        body.append(f'<edge source="{ids[parent]}" target="{ids[child]}">{content}</edge>')
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(
            f'<key id="d{n}" for="{scope}" attr.name="{_text(name)}" '
            f'attr.type="{_TYPE_NAMES[kind]}"/>'
            for (scope, name, kind), n in keys.items()
        ),
        f'<graph edgedefault="{"directed" if document.directed else "undirected"}">',
        *body,
        "</graph>",
        "</graphml>\n",
    ]
    return "\n".join(lines)


def _text(value: Any) -> str:
    if type(value) is not str:
        return repr(value).lower()
    text: str = value
    for character, escape in _ESCAPES.items():  # far quicker than str.translate
        text = text.replace(character, escape)
    return text
