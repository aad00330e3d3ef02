"""Turns what a path search does into the steps of a trace."""

from typing import Any

from andor.model.attributes import Node
from andor.results.run import Run
from andor.results.trace import PathStep
from andor.results.trees import Arrival, TraversalTree


class Recorder:
    """Observes a loop on behalf of ``trace=True`` and ``on_step``."""

    def __init__(self, run: Run, settings: dict[str, Any]) -> None:
        self._run = run
        self.trace = run.begin_trace(**settings)
        self._step: PathStep | None = None
        self._root: Arrival | None = None
        self._other_roots: list[Arrival] = []

    def arrive(self, arrival: Arrival, afresh: bool = False) -> None:
        """Note that a node goes on OPEN; ``afresh`` if the search begins again with it."""
        if afresh or (self._step is None and self._root is None):
            self._step, self._root = None, arrival
        elif self._step is None:
            self._other_roots.append(arrival)
        else:
            self._step.generated.append(arrival)

    def drop(self, place: Node) -> None:
        """Note that a node is cut from OPEN."""
        if self._step is not None:
            self._step.dropped.append(place)

    def select(self, arrival: Arrival, is_goal: bool) -> None:
        """Begin a step."""
        step = PathStep(self.trace, len(self.trace), arrival.node, is_goal, arrival, self._root)
        step.generated += self._other_roots
        self._step, self._root, self._other_roots = step, None, []
        self._run.record(step)

    def tree(self) -> TraversalTree | None:
        """Return the traversal tree as the last step left it."""
        if not self.trace:
            return None
        lists = self.trace.lists_before(len(self.trace))
        end = next((step.selected.place for step in self.trace[::-1] if step.solved), None)
        return lists.tree(end if end in lists.arrivals else None)
