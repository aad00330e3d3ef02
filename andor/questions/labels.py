"""The label of every node: solved, unsolvable or open."""

from collections.abc import Iterable
from contextlib import nullcontext, suppress

import networkx as nx

from andor.kernel.and_or.labels import Labels
from andor.kernel.graph.index_view import indexed
from andor.model.attributes import Node
from andor.model.exploration import Exploration
from andor.model.labeling import Label, label_listing
from andor.model.measures import MeasureLike
from andor.model.query import Goal, Query, Weight
from andor.model.views.forms import AnyProblem, view_of
from andor.support.collector import collection_paused
from andor.support.limits import Stop


def solved_labeling(
    graph: AnyProblem,
    *,
    goal: Goal = None,
    weight: Weight = "weight",
    without: Iterable[Node] = (),
    measure: MeasureLike | None = None,
) -> dict[Node, Label]:
    """Label every node "solved", "unsolvable" or, in a partly explored graph, "open".

    A problem given by callbacks is listed from its start. Under expected cost, retries count.

    >>> import andor
    >>> graph = andor.AndOrGraph()
    >>> graph.add_or("hen", ["egg"])
    >>> graph.add_or("egg", ["hen"])
    >>> andor.solved_labeling(graph)
    {'hen': 'unsolvable', 'egg': 'unsolvable'}
    """
    # Any start will do for a graph, whose own may have been left out of a subgraph.
    start = next(iter(graph), None) if isinstance(graph, nx.Graph) else None
    view = view_of(graph, Query(start, goal, None, weight, without, measure), needs_start=False)
    if view.listed and view.start is not None and not view.measure.may_loop:
        return Labels(indexed(view.unlimited())).by_node()
    with collection_paused if view.listed else nullcontext():  # callbacks may leave garbage
        exploration = Exploration(view, view.nodes() if view.listed else [view.start])
        with suppress(Stop):  # what outgrows the memory stays open
            exploration.expand_all()
        return label_listing(exploration.listing, view.measure.may_loop)
