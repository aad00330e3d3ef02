"""The part of a problem that a search for a proof has generated, in an index."""

from collections.abc import Iterable
from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import AND, GOAL, RULE, TIP
from andor.kernel.graph.callback_readers import CallbackReader
from andor.kernel.graph.indexer import Indexer
from andor.kernel.pacer import Pacer
from andor.model.views.view import View
from andor.support.numbers import INF


class Generated(Indexer):
    """The start has the id 0. ``estimates`` has each node's h or None, if the view has any."""

    def __init__(self, view: View) -> None:
        Indexer.__init__(self, view)
        self.pacer = Pacer(view.budget, True)
        self.game: Any = self.reader if isinstance(self.reader, CallbackReader) else None
        self.estimates: list[Any] | None = [] if view.has_h() else None
        self.id_of(view.start)

    def expand(self, tip: int) -> list[int]:
        """Give a tip and its rules their links, and return those."""
        index, opened = self.index, [tip]
        node = index.size
        self.open(tip)
        while node < index.size:
            if index.flags[node] & (RULE | GOAL | TIP) == RULE and index.cost[node] < INF:
                self.open(node)
                opened.append(node)
            node += 1
        return opened

    def open_given(self, node: int, successors: Iterable[Any]) -> None:
        """Give a node of a game the links that these successors stand for."""
        index = self.index
        self.parent, self.first = node, index.link_count
        self.game.follow(index.ids.nodes[node], index.flags[node] & AND != 0, successors, self)
        index.close_links(node, self.first)

    def is_hopeless(self, node: int) -> bool:
        """Say whether a node is unavailable, or its h is infinite."""
        index, estimates = self.index, self.estimates
        if estimates is None:
            return index.cost[node] == INF
        while len(estimates) <= node:
            self.pacer.tick()
            at, h = len(estimates), None
            if not index.flags[at] & GOAL:
                h = self.reader.estimate(index.ids.nodes[at], index.given_attributes(at), None)
            estimates.append(h)
        return index.cost[node] == INF or buffers.plain(estimates[node]) == INF

    def report(self) -> None:
        """Tell the budget what was counted, once the search is over."""
        self.pacer.generated = self.index.size
        self.pacer.report()
