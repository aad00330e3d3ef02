"""From which step on an AND-OR search knew that a node has no solution."""

from andor.model.attributes import Attributes, Node
from andor.model.labeling import Labeling, label_listing
from andor.model.listings import Listing, is_available, is_tip
from andor.support.numbers import INF

_MOST_RELABELLED = 100_000  # nodes in all, where policies may loop


def unsolvable_since(
    explored: Listing, expansions: list[list[Node]], may_loop: bool
) -> dict[Node, int]:
    """Return the step that made each node unsolvable; -1 if it always was."""
    listing = {
        node: (attributes | {"cost": INF} if is_hopeless(attributes) else attributes, links)
        for node, (attributes, links) in explored.items()
    }
    if may_loop:
        return _relabelled(listing, expansions)
    # Backwards in time each expanded node turns into a tip again, and so lends hope to others.
    labeling = Labeling()
    labeling.add(listing)
    labeling.supply(node for node, (attributes, _) in listing.items() if is_tip(attributes))
    since = dict.fromkeys(listing.keys() - labeling.solved, -1)
    for index, nodes in reversed(list(enumerate(expansions))):
        labeling.solved.clear()
        labeling.supply(n for n in nodes if since.get(n) == -1 and is_available(listing[n][0]))
        since |= {node: index for node in labeling.solved if since.get(node) == -1}
    return {node: since[node] for node in listing if node in since}


def is_hopeless(attributes: Attributes) -> bool:
    """Say whether a node is a tip that h rules out."""
    return is_tip(attributes) and attributes.get("h") == INF


def _relabelled(listing: Listing, expansions: list[list[Node]]) -> dict[Node, int]:
    """Label the graph afresh after each step, or in a long run after every so many."""
    stride = 1 + len(expansions) * len(listing) // _MOST_RELABELLED
    since: dict[Node, int] = {}
    for index in reversed(range(-1, len(expansions))):
        if (len(expansions) - 1 - index) % stride == 0 or index < 0:
            labels = label_listing(listing, may_loop=True)
            lost = [node for node, label in labels.items() if label == "unsolvable"]
            if not lost:
                break
            since |= dict.fromkeys(lost, index)
        for node in expansions[index]:
            listing[node] = (listing[node][0] | {"unexpanded": True}, {})
    return since
