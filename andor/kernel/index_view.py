"""A query on an index, as the kernel's loops and the rest of the library both read it."""

from collections.abc import Iterable, Set
from functools import cached_property
from typing import Any

from andor.kernel.flags import GOAL
from andor.kernel.index import Index, Opener
from andor.kernel.landmarks import Landmarks
from andor.kernel.openers import CallbackOpener, RuleOpener, read_graph
from andor.kernel.pacer import Pacer
from andor.model.attributes import Attributes, Links, Node
from andor.model.query import Query
from andor.model.views.callbacks import CallbackView, ReductionView
from andor.model.views.graph import GraphView
from andor.model.views.view import View
from andor.support.errors import ProblemError
from andor.support.limits import Budget
from andor.support.wording import quote


class IndexView(View):
    """A listed problem in an :class:`Index`."""

    listed = True
    distances: Any = None  # a prepared problem's landmark table

    def __init__(self, index: Index, query: Query, budget: Budget) -> None:
        self.index = index
        self.spares: list[Any] = []  # scratch columns that path searches take turns with
        h = None if index.h == "h" else index.h
        super().__init__(query, budget, index.start, index.measure, h)

    def __contains__(self, node: Node) -> bool:
        try:
            return self.index.ids.find(node) >= 0
        except TypeError:
            return False

    def nodes(self) -> Iterable[Node]:
        return self.index.ids.nodes

    def id_of(self, node: Node) -> int:
        """Return a node's id in the index."""
        found = self.index.ids.find(node)
        if found < 0:
            raise ProblemError(f"node {quote(node)} is not in the graph")
        return found

    def _attributes(self, node: Node) -> Attributes:
        return self.index.node_attributes(self.id_of(node))

    def _links(self, node: Node, attributes: Attributes) -> Links:
        index, nodes = self.index, self.index.ids.nodes
        links = index.links_of(self.id_of(node))
        return {nodes[index.child_of(link)]: index.link_attributes(link) for link in links}

    def _own_goals(self) -> Set[Node]:
        return {self.index.ids.nodes[goal] for goal in self.index.having(GOAL)}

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

    def has_estimates(self) -> bool:
        """Say whether any node could have an h."""
        return not isinstance(self.h, str) or (self.listed and bool(self.index.attributes))

    def landmarks(self) -> Landmarks | None:
        """Return the landmarks' bounds on the way to the goals, unless the call gave an h."""
        return None if self.distances is None or self.query.h is not None else self._landmarks

    @cached_property
    def _landmarks(self) -> Landmarks:
        return self.distances.towards(self.goal_ids())

    def estimate(self, node: Node, attributes: Attributes, missing: Any = 0) -> Any:
        landmarks = self.landmarks()
        if landmarks is None:
            return super().estimate(node, attributes, missing)
        return self.distances.typed(landmarks.estimate(self.id_of(node)))


def index_of(view: View, starts: Iterable[Node] = (), past_goals: bool = False) -> Index:
    """Check and index all of a listed view, or else all that its start and ``starts`` can reach."""
    opener = _opener(view)
    graph = view.graph if isinstance(view, GraphView) else None
    index = Index(opener, 0 if graph is None else len(graph))
    if (
        graph is not None
        and type(graph._adj) is type(graph._node) is dict
        and isinstance(view.query.weight, str)
    ):
        read_graph(index, opener, Pacer(view.budget, False))
        return index
    pacer = Pacer(view.budget, True)
    for nodes in (view.nodes() if view.listed else [view.start], starts):
        for node in nodes:
            pacer.tick()
            opener.id_of(index, node)
    index.open_some(pacer, 0, -1, past_goals or view.listed)
    return index


def _opener(view: View) -> Opener:
    if type(view) is CallbackView and view.is_plain_state_space() and view.problem.cost is None:
        return CallbackOpener(view)
    if type(view) is ReductionView and view.is_goal is None and not view.without:
        return RuleOpener(view)
    return Opener(view)


def indexed(view: View) -> IndexView:
    """Return the same question about an index of the whole problem."""
    if isinstance(view, IndexView):
        return view
    if not view.listed:
        return _over(index_of(view), view)
    plain = view if view.is_goal is None and not view.without else view.without_query()
    index = index_of(plain)
    index.h = None  # the query brings it
    return IndexView(index, view.query, view.budget)


def growing(view: View) -> IndexView:
    """As :func:`indexed`, but a problem that is not listed is read only as its nodes are opened."""
    if view.listed:
        return indexed(view)
    opener = _opener(view)
    index = Index(opener)
    opener.id_of(index, view.start)
    return _over(index, view)


def _over(index: Index, source: View) -> IndexView:
    # The source has applied the query already.
    view = IndexView(index, Query(), source.budget)
    view.query = source.query
    view.listed = False
    return view
