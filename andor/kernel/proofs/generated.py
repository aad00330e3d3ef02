"""The part of a problem that a search for a proof has generated, in an index."""

from collections.abc import Iterable
from types import GeneratorType
from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import AND, GOAL, RULE, TIP
from andor.kernel.graph.callback_readers import CallbackReader
from andor.kernel.graph.indexer import Indexer
from andor.kernel.graph.reader import NOTHING, Extra, Reader, Sink
from andor.kernel.pacer import Pacer
from andor.model.attributes import Attributes, Links, Node, read_kind
from andor.model.problems import Link, check_iterable
from andor.model.views.callbacks import CallbackView
from andor.model.views.view import View
from andor.support.numbers import INF


class GameReader(CallbackReader):
    """Is as quick on AND nodes as on OR nodes, and takes successors that were asked for earlier."""

    def __init__(self, view: CallbackView, pacer: Pacer) -> None:
        CallbackReader.__init__(self, view)
        self.pacer = pacer
        self.kind_of, self.cost_of = view.problem.kind, view.problem.cost
        self.asks_view, self.has_chances = bool(view.without), view.measure.may_loop
        self.weight: Any = 0  # of the usual successor that was read last
        self.extra: Extra = None
        self.labelled: dict[str, Attributes] = {}  # links that are alike share theirs

    def read(self, node: Node) -> int:
        if self.asks_view:
            return Reader.read(self, node)
        self.cost = 0 if self.cost_of is None else self.cost_of(node)
        if not buffers.plain(self.cost) <= INF:
            return Reader.read(self, node)
        kind = "or" if self.kind_of is None else self.kind_of(node)
        if type(kind) is not str or (kind != "or" and kind != "and"):
            kind = read_kind(node, kind)
        self.flags = (AND if kind == "and" else 0) | self.goal_flag(node)
        self.attributes = NOTHING
        return 0

    def ask(self, node: Node) -> Iterable[Any]:
        """Return a node's successors as the problem gives them."""
        successors = self.successors(node)
        if type(successors) is list or type(successors) is GeneratorType:
            return successors
        return check_iterable("successors", node, successors)

    def usual_child(self, successor: Any) -> Node:
        """Return the child of a successor with a plain, finite weight and no count or p."""
        child = label = None
        items: tuple[Any, ...] = successor if type(successor) is tuple else ()
        if len(items) == 2 or len(items) == 3:
            child, self.weight = items[0], items[1]
            label = items[2] if len(items) == 3 else None
        elif type(successor) is Link and successor.p is None and successor.count == 1:
            child, self.weight, label = successor.child, successor.weight, successor.label
        self.extra = label if label is None or type(label) is str else {"label": label}
        return child if buffers.plain(self.weight) < INF else None

    def expand(self, node: Node, flags: int, attributes: Attributes, sink: Sink) -> int:
        return self.follow(node, flags & AND != 0, self.ask(node), sink)

    def follow(self, node: Node, is_and: bool, successors: Iterable[Any], sink: Sink) -> int:
        """Give the sink the links that a node's successors stand for."""
        given, is_usual = [], not (is_and and self.has_chances)
        for successor in successors:
            self.pacer.tick()
            given.append(successor)
            is_usual = is_usual and self.usual_child(successor) is not None
        if not is_usual:
            for child, link in self.checked(node, is_and, given).items():
                sink.link(child, link["weight"], link)
            return len(given)
        children = []
        for successor in given:
            child, extra = self.usual_child(successor), self.extra
            if is_and and type(extra) is str:  # there an index wants attributes
                extra = self.labelled.setdefault(extra, {"label": extra})
            sink.link(child, self.weight, extra)
            children.append(child)
        if is_and and len(children) > 1 and len(set(children)) < len(children):
            self.checked(node, is_and, given)  # which refuses a part that is there twice
        return len(given)

    def checked(self, node: Node, is_and: bool, successors: list[Any]) -> Links:
        view = self.callback_view
        links = [view.read_successor(node, successor, is_and) for successor in successors]
        return view.measure.check_links(node, view.merged(node, links, is_and), is_and)


class Generated(Indexer):
    """The start has the id 0. ``estimates`` has each node's h or None, if the view has any."""

    def __init__(self, view: View) -> None:
        Indexer.__init__(self, view)
        self.pacer = Pacer(view.budget, True)
        self.game: GameReader | None = None
        if type(view) is CallbackView and view.query.weight == "weight":
            self.reader = self.game = GameReader(view, self.pacer)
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

    def open_given(self, node: int, successors: Iterable[Any]) -> int:
        """Give a node of a game the links that these successors stand for."""
        index = self.index
        assert self.game is not None
        self.parent, self.first = node, index.link_count
        self.game.follow(index.ids.nodes[node], index.flags[node] & AND != 0, successors, self)
        return index.close_links(node, self.first)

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
