"""Turns what a path search does into the steps of a trace."""

from typing import Any

from andor.model.attributes import Node
from andor.model.listings import Listing
from andor.results.run import Run
from andor.results.trace import PathStep
from andor.results.trees import Arrival, TraversalTree
from andor.support.numbers import INF


class Recorder:
    """Observes a loop on behalf of ``trace=True`` and ``on_step``."""

    def __init__(self, run: Run, settings: dict[str, Any]) -> None:
        self._run, self._view = run, run.view
        self.trace = run.begin_trace(self._explored, **settings)
        self._bounds: Any = settings.get("bounds")
        self._bound: Any = None
        self._step: PathStep | None = None
        self._root: Arrival | None = None
        self._seeded: list[Arrival] = []

    def begin_pass(self, max_depth: int, bound: Any) -> None:
        """Note what a depth-first pass keeps within."""
        self._bound = {"depth": max_depth, "f": bound, "cost": INF}.get(self._bounds)

    def arrive(self, arrival: Arrival, afresh: bool = False) -> None:
        """Note that a node goes on OPEN; ``afresh`` if the search begins again with it."""
        if afresh or (self._step is None and self._root is None):
            self._step, self._root = None, arrival
        elif self._step is None or self._step.finished:
            self._seeded.append(arrival)
        else:
            self._step.generated.append(arrival)

    def drop(self, place: Node, limit: str) -> None:
        """Note that a node is cut from OPEN, and by what."""
        if self._step is not None:
            self._step.dropped.append(place)
            self._step.cut_by[place] = limit

    def select(self, arrival: Arrival, is_goal: bool) -> None:
        """Begin a step."""
        step = PathStep(self.trace, len(self.trace), arrival.node, is_goal, arrival, self._root)
        step.seeded, step.bound, step.finished = self._seeded, self._bound, is_goal
        self._step, self._root, self._seeded = step, None, []
        if is_goal and self._bounds == "cost":
            self._bound = arrival.f
        self._run.record(step)

    def finish(self) -> None:
        """Note that the selected node is now expanded."""
        if self._step is not None:
            self._step.finished = True

    def tree(self) -> TraversalTree | None:
        """Return the traversal tree as the last step left it."""
        if not self.trace:
            return None
        lists = self.trace.lists_before(len(self.trace))
        end = next((step.selected.place for step in self.trace[::-1] if step.solved), None)
        return lists.tree(end if end in lists.arrivals else None)

    def _explored(self) -> Listing:
        view = self._view.unlimited()
        arrivals = (each for step in self.trace for each in [*step.seeded, *step.generated])
        nodes = dict.fromkeys([view.start, *(each.node for each in arrivals)])
        # The user may have changed the graph since.
        return {node: (view.attributes(node), {}) for node in nodes if node in view}
