"""Which nodes can be solved when a chance may be taken again."""

from collections.abc import Iterable

from andor.model.attributes import Node
from andor.model.listings import Listing, is_available, usable_children
from andor.support.limits import Check


def sure_to_end(listing: Listing, check: Check, supplied: Iterable[Node] = ()) -> set[Node]:
    """Return the nodes from which some policy reaches a goal, or what is ``supplied``, for sure."""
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
