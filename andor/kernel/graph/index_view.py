"""A query on an index, as the kernel's loops and the rest of the library both read it."""

from array import array
from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Any, Self, TypeAlias

from andor.kernel.flags import GOAL, NO_NODE
from andor.kernel.graph.index import Index
from andor.kernel.graph.indexer import Indexer
from andor.kernel.graph.landmarks import Landmarks
from andor.model.attributes import Attributes, Links, Node
from andor.model.measures.base import CostMeasure
from andor.model.views.view import View
from andor.results.bases import Base
from andor.results.run import Grounds
from andor.support.errors import ProblemError
from andor.support.limits import UNLIMITED, Budget
from andor.support.numbers import INF
from andor.support.wording import quote

Chosen: TypeAlias = Callable[[int], Sequence[int] | None]  # a node's links; None at an open tip


class IndexView(View):
    """A problem in an :class:`Index`. While it has an ``indexer``, not all of it is read."""

    listed = True
    index: Index
    indexer: Indexer | None = None
    spares: list[Any]  # scratch columns that path searches take turns with
    reach: "array[int] | None" = None  # the nodes below the start, in order, if they are known

    def __contains__(self, node: Node) -> bool:
        try:
            return self.index.ids.find(node) != NO_NODE
        except TypeError:
            return False

    def nodes(self) -> Iterable[Node]:
        return self.index.ids.nodes

    def id_of(self, node: Node) -> int:
        """Return a node's id in the index."""
        found = self.index.ids.find(node)
        if found == NO_NODE:
            raise ProblemError(f"node {quote(node)} is not in the graph")
        return found

    def _attributes(self, node: Node) -> Attributes:
        at = self.id_of(node)
        attributes = self.index.node_attributes(at)
        if self.index.is_read(at):
            return attributes
        return attributes | {"unexpanded": True}

    def _links(self, node: Node, attributes: Attributes) -> Iterable[tuple[Node, Attributes]]:
        if self.indexer is not None:
            self.indexer.open(self.id_of(node))
        return self.index.named_links(self.index.links_of(self.id_of(node))).items()

    def under(self, measure: CostMeasure, budget: Budget) -> Self:
        """Return the same nodes and links, to be valued in another way."""
        view = copy(self)
        view.measure, view.budget = measure, budget
        return view

    def over(self, reach: "array[int]") -> Self:
        """Return the view for valuing just these nodes, of which any may stand for the start."""
        view = copy(self)
        view.reach = reach
        if view.start is None:
            view.start = self.index.ids.nodes[reach[0]]
        return view

    def predecessors(self, node: Node) -> Links:
        index, nodes = self.index, self.index.ids.nodes
        links = index.links_into(self.id_of(node))
        return {nodes[parent]: index.link_attributes(link) for link, parent in links}

    def goal_ids(self) -> list[int]:
        """Return the ids of the query's goals."""
        if self.goals is not None:
            return [self.id_of(goal) for goal in self.goals]
        if self.is_goal is None:
            return self.index.having(GOAL)
        return [at for at, node in enumerate(self.nodes()) if self.is_goal(node)]

    def has_h(self) -> bool:
        return super().has_h() and (not isinstance(self.h, str) or bool(self.index.attributes))

    def landmarks(self) -> Landmarks | None:
        """Return the bounds that stand in for h, if there are any."""
        return None

    def floor(self) -> Any:
        """Return a value that no solution graph undercuts, going by the costs that were read."""
        unknown = self.measure.unknown
        return -INF if self.index.negative and unknown == 0 else unknown

    def grounds(self, estimates: Collection[Any] = ()) -> Grounds:
        """Say what a claim about the index rests on, if it took these h values on trust."""
        unseen = self.index.has_tips or not self.listed
        return Grounds(self.floor(), unseen, () if self.h_is_proved else estimates)

    def base(self, chosen: Chosen, estimate: Callable[[int], Any]) -> Base:
        """Return the base that the chosen links mark below the start, its tips leftmost first."""
        index, names = self.index, self.index.ids.nodes
        base, stack = Base(self.start, {}, {}, self.measure.public), [self.id_of(self.start)]
        while stack:
            node = stack.pop()
            if (name := names[node]) not in base.listing:
                if (links := chosen(node)) is None:
                    links, base.estimates[name] = (), estimate(node)
                base.listing[name] = (self.attributes(name), index.named_links(links))
                stack += map(index.child_of, reversed(links))
        return base

    def read_rest(self, most: int = UNLIMITED, past_goals: bool = False) -> bool:
        """Read on, unless there are more than ``most`` problems, and say whether that is all."""
        if self.indexer is not None and self.indexer.open_all(GOAL if past_goals else 0, most):
            self.indexer, self.listed = None, True
        return self.listed


class Applied(IndexView):
    """The index of another view, whose query has gone into it already."""

    def __init__(self, source: View, index: Index, indexer: Indexer | None = None) -> None:
        super().__init__(source.query, source.budget)
        self.source, self.index, self.indexer, self.spares = source, index, indexer, []
        self.start, self.measure, self.h = source.start, source.measure, source.h
        self.listed, self.presentation = source.listed, source.presentation

    def unused_weights(self) -> list[str] | None:
        return self.source.unused_weights()

    @cached_property
    def own_h_misleads(self) -> bool:
        return self.source.own_h_misleads


def growing(view: View) -> IndexView:
    """Return the same question about an index. Callbacks are asked only as nodes are opened."""
    if isinstance(view, IndexView):
        return view
    indexer = Indexer(view)
    if view.listed:
        return Applied(view, indexer.read_all(view.nodes()))
    return Applied(view, indexer.index, indexer)


def indexed(view: View) -> IndexView:
    """Return the same question about an index of the whole problem."""
    view = growing(view)
    view.read_rest()
    return view
