"""Solution bases and paths: the candidates that f1 and f rank."""

from functools import cached_property
from typing import Any, Self

import attrs

from andor.model.attributes import Node
from andor.model.graphs import AndOrGraph, graph_of
from andor.model.listings import Listing
from andor.model.measures import MeasureLike, measure_of
from andor.model.notebook import Pictured
from andor.model.query import picklable
from andor.support.numbers import Number, number_text


@attrs.define(eq=False, slots=False, repr=False)
class Base(Pictured):
    """A solution base: a solution graph that may still have open tips.

    ``estimates`` gives h at each open tip. ``value`` is the base's f1, once a search has ranked it.
    """

    start: Node
    listing: Listing
    estimates: dict[Node, Any]
    measure: MeasureLike = "sum"
    value: Any = None

    @property
    def tips(self) -> list[Node]:
        """The leaves that are not yet expanded. A solution has none."""
        return list(self.estimates)

    @cached_property
    def graph(self) -> AndOrGraph:
        """The base as a graph, whose tips are ``unexpanded`` and have their ``h``."""
        listing: Listing = {
            node: (dict(attributes), {child: dict(link) for child, link in links.items()})
            for node, (attributes, links) in self.listing.items()
        }
        for attributes, _ in listing.values():
            attributes.pop("unexpanded", None)
        for tip, h in self.estimates.items():
            listing[tip][0].update(unexpanded=True, h=h)
        return graph_of(listing, start=self.start, measure=self.measure)

    @cached_property
    def values(self) -> dict[Node, Any]:
        """Each node's cost in this base, with h at the tips."""
        return measure_of(self.measure).values(self.listing, self.start, self.estimates)

    @property
    def estimate(self) -> Any:
        """The cost with h at the tips."""
        return self.values[self.start]

    @cached_property
    def cost(self) -> Any:
        """The cost so far: tips are free, or under a measure of the user's, valued as goals."""
        measure = measure_of(self.measure)
        tips = {
            tip: 0 if measure.is_numeric else measure.value(self.listing[tip][0], [])
            for tip in self.estimates
        }
        return measure.values(self.listing, self.start, tips)[self.start]

    def valued(self, values: dict[Node, Any], cost: Any) -> Self:
        """Give the figures of a base that cannot be added up from its leaves, as one that loops."""
        vars(self).update(values=values, cost=cost)
        return self

    def __repr__(self) -> str:
        estimate = number_text(self.estimate)
        return f"<Base of {len(self.listing)} nodes, tips {self.tips!r}, estimate {estimate}>"

    def __reduce__(self) -> tuple[Any, ...]:
        fields = (self.start, self.listing, self.estimates, picklable(self.measure), self.value)
        return Base, fields, {"values": self.values}


@attrs.define(eq=False, repr=False)
class Path:
    """A path from the start to ``node``, as ``f`` sees it. ``g`` leaves out the node's own cost."""

    node: Node
    g: Any
    h: Any
    depth: int = 0
    weight: Number = 0  # of the last link
    parent: "Path | None" = None
    record: Any = attrs.field(default=None, init=False)  # the search's notes on the last node

    def steps(self) -> "list[Path]":
        """Return the path's prefixes, from the start alone to the whole."""
        steps = []
        path: Path | None = self
        while path is not None:
            steps.append(path)
            path = path.parent
        return steps[::-1]

    @property
    def nodes(self) -> list[Node]:
        """The nodes, from the start on."""
        return [step.node for step in self.steps()]

    @property
    def weights(self) -> list[Number]:
        """The weights of the links, from the start on."""
        return [step.weight for step in self.steps()[1:]]

    def __repr__(self) -> str:
        return f"<Path {self.nodes!r}, g={self.g}, h={self.h}>"
