"""A run beside the truth about its problem, and the frame in which a theorem is judged."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any, TypeAlias

import attrs

from andor.model.attributes import Node
from andor.model.views.callbacks import CallbackView
from andor.model.views.graph import GraphView
from andor.model.views.view import View
from andor.results.result import Result
from andor.results.trace import PathStep, Step, Trace
from andor.results.verdicts import Counterexample, Verdict
from andor.support.errors import ProblemError
from andor.support.limits import Stop
from andor.support.numbers import INF, add
from andor.support.wording import quote
from andor.verify.costs import Costs
from andor.verify.heuristics import admissibility, consistency
from andor.verify.reports import undecided, violated
from andor.verify.solutions import validity
from andor.verify.space import Space
from andor.verify.true_values import distances

Breach: TypeAlias = tuple[Step | None, Node, str]  # at which step and node, and what is wrong
Breaches: TypeAlias = Iterator[Breach]


@attrs.define
class NotApplicable(Exception):
    """A theorem's precondition fails."""

    precondition: str


def require(condition: object, otherwise: str) -> None:
    """State a precondition."""
    if not condition:
        raise NotApplicable(otherwise)


class Evidence:
    """A traced result, and the true values of the problem as that run was asked it."""

    def __init__(self, view: View, result: Result, max_nodes: int) -> None:
        if not isinstance(result, Result) or result.trace is None:
            raise ProblemError(
                f"this needs the result of a run with trace=True, not {quote(result)}; "
                "optimal() judges one that has no trace, as under shared cost"
            )
        self.view, self.result, self.budget = view, result, view.budget
        self.trace: Trace = result.trace
        self.settings = self.trace.settings
        self.space = Space(view, estimates=True).fill([view.start], max_nodes)
        self.of_paths = all(isinstance(step, PathStep) for step in self.trace[:1])
        # A prepared graph's landmarks give an h that only the trace shows.
        self.h_from_trace = not (
            isinstance(view, (GraphView, CallbackView)) or view.query.h is not None
        ) and bool(self.trace and self.of_paths)
        if self.h_from_trace:
            self._adopt_recorded_h()
        for goal in self.space.goals:
            self.space.h[goal] = None  # a search takes the goal's cost, whatever was given

    def _adopt_recorded_h(self) -> None:
        arrivals = chain.from_iterable([step.selected, *step.generated] for step in self.trace)
        recorded = {arrival.node: arrival.h for arrival in arrivals}
        space = self.space
        for node, h in recorded.items():
            if node in space.number and h != self.h(space.number[node]):
                space.h = [
                    recorded.get(*pair) for pair in zip(space.nodes, self.costs.values, strict=True)
                ]
                return
        self.h_from_trace = False

    def steps(self) -> Iterator[Any]:
        """Yield the steps, within the limits."""
        for step in self.trace:
            self.budget.check()
            yield step

    def expansions(self) -> Iterator[Any]:
        """Yield the steps that select no solution."""
        return (step for step in self.steps() if not step.solved)

    def h(self, node: int) -> Any:
        """Return the h that a search uses at a node of the space."""
        attributes = self.space.attributes[node]
        return attributes["cost"] if attributes["goal"] else self.space.h[node] or 0

    def reach(self, admits: Callable[[Any], bool]) -> dict[Node, Any]:
        """Return the least g of each node that has a path on which ``admits(g + h)`` throughout."""
        g = distances(self.space, 0, lambda node, g: admits(add(g, self.h(node))))
        return {node: each for node, each in zip(self.space.nodes, g, strict=True) if each != INF}

    @cached_property
    def g_star(self) -> dict[Node, Any]:
        """The true g of each node that can be reached."""
        self.require_whole()
        return dict(zip(self.space.nodes, distances(self.space, 0), strict=True))

    @cached_property
    def costs(self) -> Costs:
        """The true costs."""
        return Costs(self.space)

    @cached_property
    def c_star(self) -> Any:
        """The cost of a cheapest solution."""
        if self.costs.doubt:
            raise Stop(self.costs.doubt)
        return self.costs.values[0]

    @cached_property
    def validity(self) -> tuple[Verdict, Any]:
        """The verdict on the result's solution, and its real cost."""
        return validity(self.view, self.result if self.result.solved else None)

    def require_whole(self) -> None:
        """Leave a theorem undecided if the space was not listed whole."""
        if self.space.doubt:
            raise Stop(self.space.doubt)

    def require_ended(self) -> None:
        """State that the run came to its own end."""
        require(self.result.reason is None, f"{self.result.reason} ended the run")

    @cached_property
    def _admissible(self) -> Verdict:
        return admissibility(self.space, self.costs)

    def require_admissible(self) -> None:
        """State ADM. With no h, a search assumes only what is safe."""
        if self.space.has_estimates:
            self._require(self._admissible, "admissible")

    @cached_property
    def _consistent(self) -> Verdict:
        return consistency(self.space)

    def require_consistent(self) -> None:
        """State MON."""
        self._require(self._consistent, "consistent")

    def require_no_negative_h(self) -> None:
        """State h >= 0."""
        require(min(filter(None, self.space.h), default=0) >= 0, "h is negative somewhere")

    def _require(self, verdict: Verdict, quality: str) -> None:
        if verdict.counterexample is not None:
            raise NotApplicable(f"h is not {quality} at {quote(verdict.counterexample.node)}")
        if verdict.holds is None:
            raise Stop(self.costs.doubt or "time_limit")


def judge(theorem: Callable[[Evidence], Iterable[Breach]], evidence: Evidence) -> Verdict:
    """Run a theorem, which states its preconditions and then yields its breaches in order."""
    try:
        breach = next(iter(theorem(evidence)), None)
    except NotApplicable as unmet:
        return Verdict(None, f"not applicable: {unmet.precondition}", applicable=False)
    except Stop as stop:
        return undecided(stop.reason)
    if breach is None:
        return Verdict(True, "held")
    step, node, fault = breach
    if step is None:
        return violated(f"violated: {fault}", Counterexample(node))
    index = next(index for index, each in enumerate(evidence.trace) if each is step)
    # Steps are numbered from 1 for people, as in Trace.table.
    return violated(f"violated at step {index + 1}: {fault}", Counterexample(node, step=index))
