"""What node-link JSON and GraphML both hold: records of nodes and links."""

from typing import Any

import attrs
import networkx as nx

from andor.formats.files import at
from andor.formats.names import Names, as_node, misspelt
from andor.formats.numerals import number_in, readings
from andor.model.attributes import Attributes, read_flag, read_kind
from andor.model.graphs import AndOrGraph, Graph, StateSpaceGraph
from andor.support.errors import ProblemError, check_hashable
from andor.support.wording import link_name, quote

_NUMBERS = frozenset({"cost", "h", "weight", "count", "p"})
_GRAPH_KEYS = frozenset({"start", "measure"})
_NODE_KEYS = frozenset({"kind", "goal", "unexpanded", "cost", "h"})
_OR_LINK_KEYS = frozenset({"weight"})
_AND_LINK_KEYS = frozenset({"weight", "count", "p"})


@attrs.define
class Document:
    """A graph as a file has it. A link names its ends by their ids, and has its key or None."""

    directed: bool
    multigraph: bool
    attributes: Attributes
    nodes: list[tuple[Any, Attributes]]
    links: list[tuple[Any, Any, Any, Attributes]]
    state_space: bool = False


def build(document: Document) -> Graph:
    """Build the graph of a document whose ids are its nodes."""
    graph: Any = _graph_class(document)()
    graph.graph.update(document.attributes)
    nodes, successors = graph._node, graph._adj
    predecessors = graph._pred if document.directed else successors
    for node, attributes in document.nodes:
        check_hashable(node)
        if node in nodes:
            raise ProblemError(f"node {quote(node)} is listed twice")
        nodes[node], successors[node], predecessors[node] = attributes, {}, {}
    for parent, child, key, attributes in document.links:
        if document.multigraph:
            check_hashable((key,), f"{link_name(parent, child)}: key")
            key = graph.add_edge(parent, child, None if graph.has_edge(parent, child, key) else key)
            successors[parent][child][key].update(attributes)
        elif child in successors[parent]:  # neither of two parallel links may be lost
            return build(attrs.evolve(document, multigraph=True))
        else:
            successors[parent][child] = predecessors[child][parent] = attributes
    return graph  # type: ignore[no-any-return]


def _graph_class(document: Document) -> type[Graph]:
    if document.multigraph:
        return nx.MultiDiGraph if document.directed else nx.MultiGraph
    if not document.directed:
        return nx.Graph
    return StateSpaceGraph if document.state_space else AndOrGraph


def resolve_ids(document: Document) -> None:
    """Make ids hashable, and the ends of each link the very ids that they mean."""
    document.nodes = [(as_node(node), attributes) for node, attributes in document.nodes]
    ids = {}
    for node, _ in document.nodes:
        check_hashable(node, "the id")
        ids[node] = node
    names = Names(ids)
    for index, (parent, child, key, attributes) in enumerate(document.links):
        parent, child = as_node(parent), as_node(child)
        try:
            parent, child = ids[parent], ids[child]
        except (KeyError, TypeError):
            role = f"{link_name(parent, child)}: node"
            parent, child = names.find(parent, role), names.find(child, role)
        document.links[index] = parent, child, as_node(key), attributes


def read_as_typed(document: Document, weight: str | None) -> None:
    """Read the attributes that have a meaning as a person or another program may write them."""
    and_nodes = set()
    for node, attributes in document.nodes:
        try:
            _respell(attributes, _NODE_KEYS)
        except ProblemError as error:
            raise ProblemError(f"node {quote(node)}: {error}") from None
        kind = attributes.get("kind")
        kind = read_kind(node, None if kind == "" else kind)
        if kind == "and":
            and_nodes.add(node)
        for key in attributes.keys() & ("kind", "goal", "unexpanded"):
            attributes[key] = kind if key == "kind" else read_flag(node, key, attributes[key])
    unused = frozenset() if weight == "weight" else _OR_LINK_KEYS
    or_keys, and_keys = _OR_LINK_KEYS - unused, _AND_LINK_KEYS - unused
    for parent, child, _, attributes in document.links:
        try:
            _respell(attributes, and_keys if parent in and_nodes else or_keys)
        except ProblemError as error:
            raise ProblemError(f"{link_name(parent, child)}: {error}") from None
    with at("the graph"):
        _respell(document.attributes, _GRAPH_KEYS)
    if (start := document.attributes.get("start")) is not None:
        document.attributes["start"] = Names(dict(document.nodes)).find(as_node(start), "start")


def _respell(attributes: Attributes, known: frozenset[str]) -> None:
    for key in [key for key in attributes if key not in known]:
        name = misspelt(key, known)
        # "H" and "P" are likelier to be someone else's attributes than our h and p.
        if name is None or len(name) == 1 or name in attributes:
            continue
        if key.strip().lower() == name:
            attributes[name] = attributes.pop(key)
        elif _suits(name, attributes[key]):
            raise ProblemError(f"it has {key!r} but no {name!r}; did you mean {name!r}?")
    for key, value in attributes.items():
        if type(value) is str and key in _NUMBERS and key in known:
            attributes[key] = number_in(value, key)


def _suits(name: str, value: Any) -> bool:
    """Say whether a value under a key that looks like ``name`` would matter under that name."""
    if name in _NUMBERS:
        return type(value) in (int, float) or (type(value) is str and bool(readings(value)))
    word = str(value).strip().lower()
    return name in _GRAPH_KEYS or word in (("and",) if name == "kind" else ("true", "yes", "1"))
