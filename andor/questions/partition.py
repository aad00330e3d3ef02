"""Lawler's partition: what remains of a set of solution graphs once one of them is taken out.

Take that solution's OR nodes in top-down order. Part i keeps its first i choices and forbids the
next. Each solution that keeps those choices holds the next node, so the parts are disjoint.
"""

from collections.abc import Sequence

import attrs

from andor.kernel.graph.index import Index

Choices = Sequence[tuple[int, int]]  # (OR node, chosen link), top down


@attrs.frozen
class Part:
    """The solutions without ``banned`` links that first depart from ``choices`` at ``departure``.

    The parts of one solution share their fields, so each takes constant space.
    """

    banned: frozenset[int] = frozenset()
    choices: Choices = ()
    departure: int = -1

    def banned_links(self, index: Index) -> set[int]:
        """Return all the links that the part's solutions avoid."""
        banned = set(self.banned)
        if self.departure >= 0:
            for node, chosen in self.choices[: self.departure]:
                banned.update(index.links_of(node))
                banned.discard(chosen)
            banned.add(self.choices[self.departure][1])
        return banned


def split(banned: set[int], choices: Choices) -> list[Part]:
    """Partition the other solutions that avoid ``banned``."""
    shared = frozenset(banned)
    return [Part(shared, choices, departure) for departure in range(len(choices))]
