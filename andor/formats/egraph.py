"""E-graphs as egraph-serialize writes them: a class is an OR node, and an e-node is a rule."""

from typing import Any

from andor.formats.names import Names, misspelt
from andor.formats.numerals import number_in
from andor.model.attributes import Node, read_flag
from andor.model.graphs import AndOrGraph, graph_of
from andor.model.listings import Listing
from andor.model.rules import Rule, RuleNode, and_links, rule_entry
from andor.support.errors import ProblemError
from andor.support.numbers import INF
from andor.support.wording import quote

_KEYS = frozenset({"op", "eclass", "children", "cost", "subsumed"})


def read_egraph(document: dict[str, Any]) -> AndOrGraph:
    """Build the graph, whose start is an AND node over the root classes."""
    enodes = {name: _checked(name, enode) for name, enode in document["nodes"].items()}
    class_of = {name: enode["eclass"] for name, enode in enodes.items()}
    listing: Listing = {eclass: ({"kind": "or"}, {}) for eclass in class_of.values()}
    roots = _roots(document, Names(listing))
    for root in roots:  # one without e-nodes is a dead end, which bars only what needs it
        listing.setdefault(root, ({"kind": "or"}, {}))
    names = Names(class_of)
    for name, enode in enodes.items():
        if "subsumed" in enode and read_flag(name, "subsumed", enode["subsumed"]):
            continue
        eclass, children = enode["eclass"], enode.get("children", ())
        try:
            try:
                parts = [class_of[child] for child in children]
            except (KeyError, TypeError):
                parts = [class_of[names.find(child, "its child")] for child in children]
            cost = number_in(enode.get("cost", 1), "cost")
            cost = INF if cost is None else cost  # JSON has no infinity
            attributes, links = rule_entry(eclass, Rule(parts, cost, enode.get("op")))
        except ProblemError as error:
            raise ProblemError(f"e-node {quote(name)}: {error}") from None
        attributes["id"] = name
        options = listing[eclass][1]
        rule = RuleNode(eclass, len(options))
        options[rule] = {"weight": 0}
        listing[rule] = attributes, links
    if not roots:
        return graph_of(listing, notation="egraph")
    start = "roots"
    while start in listing:
        start += "'"
    order, links = and_links(start, roots)
    listing[start] = {"kind": "and", "parts": order}, links
    return graph_of(listing, start=start, notation="egraph")


def _checked(name: str, enode: Any) -> dict[str, Any]:
    if type(enode) is not dict:
        raise ProblemError(f"e-node {quote(name)} must be an object, not {quote(enode)}")
    if not _KEYS.issuperset(enode):
        enode = {key.strip().lower(): value for key, value in enode.items()}
        for key in enode:
            if key not in _KEYS and (meant := misspelt(key, _KEYS.difference(enode))):
                raise ProblemError(f"e-node {quote(name)} has {key!r}; did you mean {meant!r}?")
    if type(enode.get("eclass")) not in (str, int):
        raise ProblemError(f"e-node {quote(name)} needs 'eclass', the id of its class")
    if type(enode.get("children", [])) is not list:
        raise ProblemError(f"e-node {quote(name)}: 'children' must be a list of e-nodes")
    return enode  # type: ignore[no-any-return]


def _roots(document: dict[str, Any], classes: Names) -> list[Node]:
    roots = document.get("root_eclasses", [])
    if type(roots) is not list or any(type(root) not in (str, int) for root in roots):
        raise ProblemError(f"'root_eclasses' must be a list of classes, not {quote(roots)}")
    return [classes.find(root, "root class", may_be_new=True) for root in roots]
