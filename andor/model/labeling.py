"""Solved-labeling: which nodes are solved, which cannot be, and which are still open."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from andor.model.attributes import Node
from andor.model.listings import Listing, is_available, is_tip, usable_children
from andor.model.retries import sure_to_end
from andor.support.lazy import nothing
from andor.support.limits import Check

Label: TypeAlias = Literal["solved", "unsolvable", "open"]


class Labeling:
    """The least set of solved nodes, so that a cycle never supports itself.

    It is kept up to date as nodes are added and supplied, in time linear in all.
    ``check`` is called at each node, so that a limit can end the work.
    """

    def __init__(self, check: Check = nothing) -> None:
        self._check = check
        self.solved: set[Node] = set()
        self._waiting: dict[Node, list[Node]] = {}  # the parents of each unsolved node
        self._missing: dict[Node, int] = {}  # how many more children each node needs

    def add(self, listing: Listing) -> None:
        """Take in goals and expanded nodes, each only once."""
        ready = []
        for node, (attributes, links) in listing.items():
            self._check()
            children = usable_children(attributes, links)
            if attributes["goal"] and is_available(attributes):
                missing = 0
            else:
                missing = len(children) if children and attributes["kind"] == "and" else 1
            for child in children:
                if child in self.solved:
                    missing -= 1
                else:
                    self._waiting.setdefault(child, []).append(node)
            self._missing[node] = missing
            if missing <= 0:
                ready.append(node)
        self.supply(ready)

    def supply(self, nodes: Iterable[Node]) -> None:
        """Call ``nodes`` solved, and all that follows from them."""
        stack = list(nodes)
        self.solved.update(stack)
        while stack:
            self._check()
            for parent in self._waiting.pop(stack.pop(), ()):
                self._missing[parent] -= 1
                if self._missing[parent] == 0 and parent not in self.solved:
                    self.solved.add(parent)
                    stack.append(parent)


def solved_nodes(
    listing: Listing, may_loop: bool, check: Check = nothing, supplied: Iterable[Node] = ()
) -> set[Node]:
    """Return the nodes that have a solution; if that ``may_loop``, a policy sure to end."""
    if may_loop:
        return sure_to_end(listing, check, supplied)
    labeling = Labeling(check)
    labeling.add(listing)
    labeling.supply(supplied)
    return labeling.solved


def label_listing(
    listing: Listing, may_loop: bool = False, check: Check = nothing
) -> dict[Node, Label]:
    """Label every node of a listing. Open is what would be solved if every open tip were."""
    solved = solved_nodes(listing, may_loop, check)
    tips = [node for node, (attributes, _) in listing.items() if is_tip(attributes)]
    hopeful = solved_nodes(listing, may_loop, check, tips) if tips else solved
    return {
        node: "solved" if node in solved else "open" if node in hopeful else "unsolvable"
        for node in listing
    }
