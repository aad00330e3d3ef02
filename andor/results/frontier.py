"""The explored part of a problem, for the searches that work on a listing."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from andor.model.attributes import Node
from andor.model.exploration import Exploration
from andor.model.listings import Listing, part_of
from andor.model.measures.base import CostMeasure
from andor.model.views.view import View
from andor.results.bases import Base
from andor.results.run import Run
from andor.results.trace import BaseStep
from andor.support.lazy import Lazy

Chosen: TypeAlias = Callable[[Node], Iterable[Node] | None]  # a node's children, or None at a tip


class Frontier(Exploration):
    """What a run has generated. It counts the expansions, and records them as steps."""

    def __init__(self, run: Run, view: View, **settings: Any) -> None:
        self.run = run
        super().__init__(view, [view.start], view.has_h())
        # Unobserved, the frontier is in no reference cycle, and is freed with its result.
        self.trace = run.begin_trace(self.explored, **settings) if run.is_observed else None
        run.budget.generated += 1

    def grow(
        self, tip: Node, base: Lazy[Base] | None = None, rivals: Lazy[list[Base]] = list
    ) -> Listing:
        """Expand a tip. ``base`` builds the base that it was chosen from."""
        budget, size = self.run.budget, len(self.listing)
        budget.allow_expansion()
        expanded = [] if base is None else self.step(tip, base, rivals=rivals)
        budget.expanded += 1
        entries = self.expand(tip)
        budget.generated += len(self.listing) - size
        if self.trace is not None:
            expanded += [
                node
                for node, (attributes, _) in entries.items()
                if not (attributes["goal"] or "unexpanded" in attributes)
            ]
        return entries

    def step(
        self, node: Node, base: Lazy[Base], solved: bool = False, rivals: Lazy[list[Base]] = list
    ) -> list[Node]:
        """Record a selection, and return the list for the nodes that it expands."""
        expanded: list[Node] = []
        if self.trace is not None:
            step = BaseStep(self.trace, len(self.trace), node, solved, base, rivals, expanded)
            self.run.record(step)
        return expanded

    def explored(self) -> Listing:
        """Return a copy of all that was generated."""
        return self.part(lambda node: self.listing[node][1])

    def part(self, chosen: Chosen) -> Listing:
        """Return a copy of what the start reaches through the chosen children."""
        return part_of(self.listing, self.view.start, chosen)

    def base(self, chosen: Chosen, estimates: Mapping[Node, Any], measure: CostMeasure) -> Base:
        """Return that part as a base. A tip without one of the ``estimates`` is unknown."""
        listing = self.part(chosen)
        tips = [node for node in listing if chosen(node) is None]
        valued = {tip: estimates.get(tip, measure.unknown) for tip in tips}
        return Base(self.view.start, listing, valued, measure.public)
