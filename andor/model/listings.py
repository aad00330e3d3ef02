"""A graph before networkx: each node with its attributes and links. Quick to build and to copy."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from andor.model.attributes import Attributes, Links, Node
from andor.support.numbers import INF

Listing: TypeAlias = dict[Node, tuple[Attributes, Links]]


def below_in(listing: Listing) -> Callable[[Node], Links]:
    """Return the function that gives a node's children, for a walk."""
    return lambda node: listing[node][1]


def is_available(attributes: Attributes) -> bool:
    """Say whether a node can be part of a solution at all."""
    return bool(attributes["cost"] != INF)


def is_tip(attributes: Attributes) -> bool:
    """Say whether a node is an open tip that could be solved."""
    return (
        bool(attributes.get("unexpanded")) and not attributes["goal"] and is_available(attributes)
    )


def usable_children(attributes: Attributes, links: Links) -> list[Node]:
    """Return the children through which a node may be solved, leaving out what is unavailable."""
    if not is_available(attributes):
        return []
    children = [child for child, link in links.items() if link["weight"] != INF]
    return [] if attributes["kind"] == "and" and len(children) < len(links) else children


def has_negative(listing: Listing) -> bool:
    """Say whether any cost or weight is negative."""
    return any(
        attributes["cost"] < 0 or any(link["weight"] < 0 for link in links.values())
        for attributes, links in listing.values()
    )


def dead_ends(listing: Listing) -> list[Node]:
    """Return the leaves that are neither goals, nor open, nor unavailable."""
    return [
        node
        for node, (attributes, links) in listing.items()
        if not (links or attributes["goal"] or attributes.get("unexpanded"))
        and is_available(attributes)
    ]


def part_of(
    listing: Listing, start: Node, chosen: Callable[[Node], Iterable[Node] | None]
) -> Listing:
    """Copy what the start reaches through each node's ``chosen`` children; None makes it a tip."""
    part: Listing = {}
    queue, seen = [start], {start}
    for node in queue:
        attributes, links = listing[node]
        children = chosen(node)
        part[node] = (dict(attributes), {child: dict(links[child]) for child in children or ()})
        if children is None and not attributes["goal"]:
            part[node][0]["unexpanded"] = True
        queue += [child for child in part[node][1] if child not in seen]
        seen.update(part[node][1])
    return part
