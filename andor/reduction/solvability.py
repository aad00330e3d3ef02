"""Which nodes of a listed problem have a solution, where under expected cost a policy may loop."""

from collections.abc import Iterable

from andor.model.attributes import Attributes, Links, Node, is_available
from andor.model.exploration import list_nodes
from andor.model.graphs import Listing
from andor.model.labeling import Labeling
from andor.model.views.view import View
from andor.reduction.pacing import Check
from andor.support.limits import UNLIMITED, Stop
from andor.support.numbers import INF


def list_below_start(view: View, max_nodes: int = UNLIMITED) -> tuple[Listing, bool]:
    """List what the start reaches, and say whether that is all. A limit of the run raises Stop."""
    listing, reason = list_nodes(view, [view.start], max_nodes)
    if reason is not None and reason != "max_nodes":
        raise Stop(reason)
    return listing, reason is None


def usable_children(attributes: Attributes, links: Links) -> list[Node]:
    """Return the children through which a node may be solved, leaving out what is unavailable."""
    if not is_available(attributes):
        return []
    children = [child for child, link in links.items() if link["weight"] != INF]
    return [] if attributes["kind"] == "and" and len(children) < len(links) else children


def is_tip(attributes: Attributes) -> bool:
    """Say whether a node is an open tip that could be solved."""
    return (
        bool(attributes.get("unexpanded")) and not attributes["goal"] and is_available(attributes)
    )


def solved_nodes(
    listing: Listing, retries: bool, check: Check, supplied: Iterable[Node] = ()
) -> set[Node]:
    """Return the nodes that have a solution graph, or with ``retries``, a policy sure to end."""
    if not retries:
        labeling = Labeling(check)
        labeling.add(listing)
        labeling.supply(supplied)
        return labeling.solved
    parents: dict[Node, list[Node]] = {}
    children = {}
    for node, (attributes, links) in listing.items():
        check()
        children[node] = usable_children(attributes, links)
        for child in children[node]:
            parents.setdefault(child, []).append(node)
    solved = {n for n, (each, _) in listing.items() if each["goal"] and is_available(each)}
    solved.update(supplied)

    # Each solved node has a chance to reach a goal through its witness. A node that has none is
    # lost, and so is an AND node with a lost outcome. Only what leant on those is looked at again.
    witness: dict[Node, Node] = {}
    doubtful = {node: None for node in listing if node not in solved}
    while doubtful:
        proofs = []
        for node in doubtful:
            check()
            proofs += [(node, child) for child in children[node] if child in solved]
        for node, child in proofs:
            check()
            if node in doubtful:
                del doubtful[node]
                solved.add(node)
                witness[node] = child
                proofs += [(parent, node) for parent in parents.get(node, ()) if parent in doubtful]
        shaken = [(node, True) for node in doubtful]
        doubtful = {}
        while shaken:
            check()
            child, lost = shaken.pop()
            for node in parents.get(child, ()):
                if node not in witness and node not in doubtful:
                    continue
                if lost and listing[node][0]["kind"] == "and":
                    doubtful.pop(node, None)
                    shaken.append((node, True))
                elif node in witness and witness[node] == child:
                    doubtful[node] = None
                    shaken.append((node, False))
                else:
                    continue
                witness.pop(node, None)
                solved.discard(node)
    return solved
