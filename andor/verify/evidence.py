"""A run beside the truth about its problem, and the frame in which a theorem is judged."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any, TypeAlias

from andor.model.attributes import Node
from andor.model.problems import Heuristic
from andor.model.views.forms import AnyProblem, Snapshot
from andor.results.bases import Base
from andor.results.result import Result
from andor.results.trace import PathStep, Step, Trace
from andor.results.verdicts import Verdict
from andor.support.errors import ProblemError
from andor.support.limits import Stop
from andor.support.wording import quote
from andor.verify.attempts import Attempt
from andor.verify.costs import Costs
from andor.verify.distances import distances
from andor.verify.estimates import admissibility, consistency, h_note
from andor.verify.options import Options, open_view
from andor.verify.reports import undecided, violated
from andor.verify.solutions import validity
from andor.verify.space import Space
from andor.verify.walks import in_time

Breaches: TypeAlias = Iterator[tuple[Step | None, Node, str]]  # at which step and node, and what
Theorem: TypeAlias = Callable[["Evidence"], Breaches]  # it first requires its preconditions


class NotApplicable(Exception):
    """A theorem's precondition fails."""


def require(condition: object, otherwise: str) -> None:
    """State a precondition."""
    if not condition:
        raise NotApplicable(otherwise)


class Evidence:
    """A traced result, and the true values of the problem as that run was asked it."""

    def __init__(
        self,
        problem: AnyProblem,
        result: Result,
        options: Options,
        h: Heuristic | None = None,
        f1: Callable[[Base], Any] | None = None,
        less_informed: Result | None = None,
    ) -> None:
        if not isinstance(result, Result) or result.trace is None:
            raise ProblemError(
                f"this needs the result of a run with trace=True, not {quote(result)}; "
                "optimal() judges one that has no trace, as under shared cost"
            )
        view = self.view = open_view(problem, options, h, result)
        space = self.space = Space(view, [view.start], estimates=True)
        self.result, self.start, self.budget = result, view.start, view.budget
        self.above, self.h = space.above, space.h_used
        self.trace: Trace = result.trace
        self.settings = self.trace.settings
        self.selects_by = self.settings.get("selects_by")
        self.delayed = self.settings.get("delayed", True)
        self.inflation = self.settings.get("inflate", 1)
        textbook = self.delayed and self.inflation == 1 and self.settings.get("discard", True)
        self.is_astar = self.selects_by == "g + h" and textbook  # by whatever name
        self.of_paths = self.selects_by != "f1" and all(type(x) is PathStep for x in self.trace[:1])
        if self.of_paths and view.query.h is None and isinstance(problem, Snapshot):
            # A prepared graph's landmarks give an h that only the trace shows.
            seen = {x.node: x.h for step in self.trace for x in (step.selected, *step.generated)}
            if any(n in space.number and h != self.h(space.number[n]) for n, h in seen.items()):
                space.h = list(map(seen.get, space.nodes, self.costs.values))
        self.h_note = h_note(space) if space.has_estimates or isinstance(view.h, Mapping) else ""
        for goal in space.goals:
            space.h[goal] = None  # a search takes the goal's cost, whatever was given
        self.f1, self.less_informed = f1, None
        if less_informed is not None:
            left: Options = {"time_limit": self.budget.remaining()}
            self.less_informed = Evidence(problem, less_informed, options | left)

    def steps(self) -> Iterator[Any]:
        """Yield the steps, within the limits."""
        return in_time(self.trace, self.budget)

    def expansions(self) -> Iterator[Any]:
        """Yield the steps that select no solution."""
        return (step for step in self.steps() if not step.solved)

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
    def validity(self) -> Verdict:
        """The verdict on the result's solution."""
        return validity(self.view, self.result)[0]

    @cached_property
    def admissibility(self) -> Verdict:
        """The verdict on ADM."""
        return admissibility(self.space, self.costs)

    @cached_property
    def consistency(self) -> Verdict:
        """The verdict on MON."""
        return consistency(self.space)

    def require_whole(self) -> None:
        """Leave a theorem undecided if the space was not listed whole."""
        if self.space.doubt:
            raise Stop(self.space.doubt)

    def require_no_negative_weight(self) -> None:
        """State Prop(G)."""
        require(not self.space.negative, "Prop(G) fails: a weight is negative")

    def require_ended(self) -> None:
        """State that the run came to its own end."""
        require(self.result.reason is None, f"{self.result.reason} ended the run")

    def require_solved(self) -> None:
        """State that the result holds a solution."""
        require(self.result.solved, "the run has no solution")

    def require_admissible(self) -> None:
        """State ADM. With no h a search assumes 0, unless it can see a negative cost."""
        if self.space.has_estimates or (self.space.negative and not self.view.listed):
            self._require("admissible", self.admissibility)

    def require_consistent(self) -> None:
        """State MON."""
        self._require("consistent", self.consistency)

    def require_no_negative_h(self) -> None:
        """State h >= 0."""
        require(min(filter(None, self.space.h), default=0) >= 0, "h is negative somewhere")

    def _require(self, quality: str, verdict: Verdict) -> None:
        if verdict.counterexample is not None:
            raise NotApplicable(f"h is not {quality} at {quote(verdict.counterexample.node)}")
        if verdict.holds is None:
            raise Stop(self.costs.doubt or "time_limit")


def judge(theorem: Theorem, evidence: Evidence) -> Verdict:
    """Test a theorem, which yields its breaches in order."""
    try:
        with Attempt() as attempt:
            breach = next(theorem(evidence), None)
    except NotApplicable as unmet:
        return Verdict(None, f"not applicable: {unmet}", applicable=False)
    if attempt.doubt:
        return undecided(attempt.doubt)
    if breach is None:
        return Verdict(True, "held")
    step, node, fault = breach
    index = next((index for index, each in enumerate(evidence.trace) if each is step), None)
    place = "" if index is None else f" at step {index + 1}"  # from 1, as in Trace.table
    return violated(f"violated{place}: {fault}", 1, node, step=index)
