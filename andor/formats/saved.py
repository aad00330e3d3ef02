"""The saved format: plain attributes that any program reads, with the exact values beside them."""

import json
import math
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from andor.formats.documents import Document, build, read_as_typed, resolve_ids
from andor.formats.files import at
from andor.formats.numerals import number_in
from andor.formats.values import decode, encode, parse_json
from andor.model.attributes import Attributes, Node
from andor.model.coupling import COUPLING
from andor.model.graphs import Graph, StateSpaceGraph
from andor.model.rules import RuleNode
from andor.support.errors import ProblemError, check_hashable
from andor.support.numbers import to_float
from andor.support.wording import link_name, quote

FORMAT_VERSION = 2  # adds by-products, tools and run limits, which an older release would ignore

VERSION, CLASS, NODE, EXACT = "andor_version", "andor_class", "andor_node", "andor_exact"
_RESERVED = frozenset({VERSION, CLASS, NODE, EXACT, "id", "source", "target", "key"})
_NUMBER_TYPES = (int, float, Fraction, Decimal)
_UNPRINTABLE_TYPES = re.compile(r'\{"(frozenset|int)":')
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def document_of(graph: Graph, text_only: bool) -> Document:
    """Turn a graph into records. With ``text_only``, ids are strings and nothing is nested."""
    ids, stored = _ids(graph, text_only)
    with at("the graph"):
        is_plain = all(COUPLING.isdisjoint(given) for _, given in graph.nodes(data=True))
        attributes = {VERSION: 1 if is_plain else FORMAT_VERSION} | _record(graph.graph, text_only)
    if isinstance(graph, StateSpaceGraph) or graph.is_multigraph():
        attributes[CLASS] = "multigraph" if graph.is_multigraph() else "state space"
    document = Document(graph.is_directed(), graph.is_multigraph(), attributes, [], [])
    for node, given in graph.nodes(data=True):
        try:
            record = _record(given, text_only)
        except ProblemError as error:
            raise ProblemError(f"node {quote(node)}: {error}") from None
        if node in stored:
            record[NODE] = _nested(stored[node], text_only)
        document.nodes.append((ids[node], record))
    for parent, child, key, given in _links(graph):
        try:
            if key is not None and not _is_plain(key):
                raise ProblemError(f"its key {quote(key)} must be a string or a number")
            record = _record(given, text_only)
        except ProblemError as error:
            raise ProblemError(f"{link_name(parent, child)}: {error}") from None
        document.links.append((ids[parent], ids[child], key, record))
    return document


def _links(graph: Any) -> Iterable[tuple[Node, Node, Any, Attributes]]:
    if graph.is_multigraph():
        return graph.edges(data=True, keys=True)  # type: ignore[no-any-return]
    return ((parent, child, None, given) for parent, child, given in graph.edges(data=True))


def _is_plain(value: Any) -> bool:
    """Say whether both formats hold a value as it is."""
    kind = type(value)
    if kind is int:
        return bool(-(2**63) <= value < 2**63)
    if kind is str:
        return value.isprintable() or not _NOT_IN_XML.search(value)
    return kind is bool or (kind is float and math.isfinite(value))


def _is_simple(node: Node) -> bool:
    """Say whether a node is made of plain values, in tuples and rules."""
    if type(node) is RuleNode:
        return type(node.index) is int and _is_simple(node.problem)
    return all(map(_is_simple, node)) if type(node) is tuple else _is_plain(node)


def _ids(graph: Graph, text_only: bool) -> tuple[dict[Node, Any], dict[Node, Any]]:
    """Give each node an id: itself where networkx reads that back, else a unique string.

    Also return the stored form of each node that is not its own id.
    """
    ids, stored = {}, {}
    for node in graph:
        if type(node) is str or not text_only:
            if all(map(_is_plain, node)) if type(node) is tuple else _is_plain(node):
                ids[node] = node
    taken = set(ids)
    for number, node in enumerate(graph):
        if node not in ids:
            try:
                stored[node] = data = encode(node)
                is_simple = _is_simple(node)
                if not is_simple and decode(data) != node:
                    raise ProblemError(f"{quote(node)} cannot be stored: it would not load equal")
            except ProblemError as error:
                raise ProblemError(f"node {number + 1} of the graph: {error}") from None
            # A set's own text changes from process to process, and a huge integer has none.
            text = "" if is_simple else json.dumps(data)
            name = text if _UNPRINTABLE_TYPES.search(text) else _NOT_IN_XML.sub("?", str(node))
            while name in taken:
                name += f" ({number})"
            taken.add(name)
            ids[node] = name
    return ids, stored


def _record(attributes: Attributes, text_only: bool) -> Attributes:
    record, exact = {}, {}
    for name, value in attributes.items():
        if not (type(name) is str and (name.isprintable() or _is_plain(name))):
            raise ProblemError(f"the name of an attribute must be text, not {quote(name)}")
        if name not in _RESERVED and _is_plain(value):
            record[name] = value
            continue
        try:
            exact[name] = encode(value)
        except ProblemError as error:
            raise ProblemError(f"attribute {quote(name)}: {error}") from None
        if name not in _RESERVED and type(value) is not tuple:
            if (plain := _stand_in(decode(exact[name]))) is not None:
                record[name] = plain
    if exact:
        record[EXACT] = _nested(exact, text_only)
    return record


def _stand_in(value: Any) -> Any:
    """Return what other programs see of a value: the nearest float of a number, else nothing."""
    if _is_plain(value):
        return value
    if type(value) not in _NUMBER_TYPES:
        return None
    nearest = math.nan if isinstance(value, Decimal) and value.is_nan() else to_float(value)
    return nearest if math.isfinite(nearest) else repr(nearest)


def _nested(data: Any, text_only: bool) -> Any:
    return json.dumps(data) if text_only else data


def graph_from(document: Document, weight: str | None, text_only: bool) -> tuple[Graph, bool]:
    """Build a document's graph, and say whether it needs a check.

    What was saved comes back as it was, even if it is no sound problem; a search will say so.
    """
    resolve_ids(document)
    foreign = not _restore(document, text_only)
    if foreign:
        read_as_typed(document, weight)
    return build(document), foreign


def _restore(document: Document, text_only: bool) -> bool:
    """Put back what :func:`document_of` set aside. Return False if it did not make the document."""
    version = document.attributes.pop(VERSION, None)
    if version not in (None, 1, "1", FORMAT_VERSION, str(FORMAT_VERSION)):
        raise ProblemError(
            f"the file has format version {quote(version)}, and this release reads "
            f"up to version {FORMAT_VERSION}; upgrade andor"
        )
    graph_class = document.attributes.pop(CLASS, None)
    document.multigraph |= graph_class == "multigraph"
    document.state_space = graph_class == "state space"
    _restore_record(document.attributes, text_only)
    nodes = {}
    for index, (name, record) in enumerate(document.nodes):
        if NODE in record:
            nodes[name] = decode(_unnested(record.pop(NODE), text_only))
            check_hashable(nodes[name])
            document.nodes[index] = nodes[name], record
        if EXACT in record:
            _restore_record(record, text_only)
    for index, (parent, child, key, record) in enumerate(document.links):
        if document.multigraph and key is None:
            key = record.pop("key", None)
        if EXACT in record:
            _restore_record(record, text_only)
        document.links[index] = nodes.get(parent, parent), nodes.get(child, child), key, record
    return version is not None


def _restore_record(record: Attributes, text_only: bool) -> None:
    exact = _unnested(record.pop(EXACT, {}), text_only)
    if type(exact) is not dict:
        raise ProblemError(f"{EXACT} must be an object, not {quote(exact)}")
    for name, data in exact.items():
        value = decode(data)
        # If the stand-in was edited, by hand or by another program, the edit counts.
        if name not in record or record[name] == _stand_in(value):
            record[name] = value
        elif type(value) in _NUMBER_TYPES:
            record[name] = number_in(record[name], name)


def _unnested(data: Any, text_only: bool) -> Any:
    return parse_json(data) if text_only and type(data) is str else data
