"""One call of a search or a question: its options, its limits, its trace and its claims."""

from collections.abc import Callable, Collection, Iterable
from itertools import starmap
from types import TracebackType
from typing import Any, Self, TypedDict

import attrs

from andor.model.attributes import Node
from andor.model.listings import Listing
from andor.model.measures import MeasureLike
from andor.model.measures.base import CostMeasure
from andor.model.measures.custom import LOWEST
from andor.model.problems import Heuristic
from andor.model.query import Goal, Query, Weight
from andor.model.views.callbacks import CallbackView
from andor.model.views.forms import AnyProblem, view_of
from andor.model.views.view import View
from andor.results.bases import Base
from andor.results.result import Findings, Result, Status
from andor.results.trace import BaseStep, Step, Trace
from andor.support.errors import LimitError, ProblemError, check_function, limit_error
from andor.support.lazy import Lazy
from andor.support.limits import GRACE_SECONDS, UNLIMITED, Budget, Stats, Stop
from andor.support.numbers import INF, exceeds
from andor.support.progress import ProgressLine
from andor.support.wording import suggest

# What a claim may rest on.
ADMISSIBLE = "h is admissible"
NO_NEGATIVE = "no unseen cost is negative"
MONOTONE = "the measure is monotone"
FINE_ENOUGH = "rounding hides no cheaper policy"


class Options(TypedDict, total=False):
    """The keyword arguments that every search takes."""

    h: Heuristic | None
    weight: Weight
    without: Iterable[Node]
    time_limit: float | None
    max_expansions: int | None
    max_cost: Any
    max_memory: int | None
    trace: bool
    on_step: Callable[[Step], object] | None
    progress: bool | Callable[[Stats], object]


_OPTION_NAMES = frozenset(Options.__annotations__)


def question(
    weight: Weight, without: Iterable[Node], time_limit: float | None, max_memory: int | None = None
) -> Options:
    """Gather the few options of a question that is no search."""
    return {
        "weight": weight,
        "without": without,
        "time_limit": time_limit,
        "max_memory": max_memory,
    }


@attrs.define(eq=False)
class Found:
    """A solution: its cost, how to list it, and its f or f1.

    ``estimates`` pairs the h of its nodes with what they cost in it, which may refute h.
    """

    cost: Any
    listing: Lazy[Listing]
    value: Any
    estimates: Collection[tuple[Any, Any]] = ()


@attrs.define(eq=False)
class Grounds:
    """What a search knew of the part that it did not explore.

    ``estimates`` are the h values that it took on trust. Without h, nothing there is cheaper than
    ``floor``, unless that is 0 and some costs are ``unseen``.
    """

    floor: Any = -INF
    unseen: bool = False
    estimates: Collection[Any] = ()
    rounded: bool = False  # floats were too coarse to tell some choices apart


class Run:
    """Search inside ``with run:``, which a limit ends quietly, and then ask for :meth:`result`."""

    overtime: Budget  # what is left after a limit, for work that is too slow to go unchecked

    def __init__(
        self,
        algorithm: str,
        problem: AnyProblem,
        start: Node,
        goal: Goal,
        options: Options,
        measure: MeasureLike | CostMeasure | None = None,
        needs_start: bool = True,
    ) -> None:
        if not _OPTION_NAMES.issuperset(options):
            name = min(options.keys() - _OPTION_NAMES)
            hint = "; did you mean 'h'?" if name == "heuristic" else suggest(name, _OPTION_NAMES)
            raise TypeError(f"this search has no option {name!r}{hint}")
        get: Any = options.get
        self.algorithm = algorithm
        self.reason: str | None = None  # the limit that ended it
        self.trace: Trace | None = None
        self._line: ProgressLine | None = None
        self._keeps_trace, self._on_step = get("trace"), get("on_step")
        self.is_observed = bool(self._keeps_trace) or self._on_step is not None
        if self.is_observed:
            check_function(self._on_step, "on_step", "the step")
        progress = get("progress") or None
        if progress is not None and not callable(progress):
            progress = self._line = ProgressLine()
        self.budget = Budget(
            get("time_limit"), get("max_expansions"), get("max_cost"), get("max_memory"), progress
        )
        query = Query(start, goal, get("h"), get("weight", "weight"), get("without", ()), measure)
        self.view = view = view_of(problem, query, self.budget, needs_start)
        if view.is_goal is None and isinstance(view, CallbackView):
            raise ProblemError("the problem has no goal; give it is_goal, or pass goal=...")

    def __enter__(self) -> Self:
        self.budget.__enter__()
        return self

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> bool:
        self.budget.__exit__()
        if self._line is not None:
            self._line.show("")
        if not isinstance(error, Stop):
            return False
        if self.reason is None:
            self.reason = error.reason
            self.overtime = Budget(self.budget.remaining() + GRACE_SECONDS, max_memory=UNLIMITED)
        self.budget.lift()  # picking out the best solution so far must not be cut short too
        return True

    def hand_over(self, algorithm: str, view: View | None = None) -> None:
        """Name the search that answers instead, and the form of the problem that it is to read.

        Its trace begins afresh.
        """
        self.algorithm, self.view, self.trace = algorithm, view or self.view, None

    def begin_trace(self, explored: Lazy[Listing] = dict, **settings: Any) -> Trace:
        """Start to record steps, with the search's own ``settings``."""
        if self.budget.max_cost is not None:  # it prunes, which a check of the trace must know
            settings["max_cost"] = self.budget.max_cost
        self.trace = Trace(self.algorithm, settings, explored=explored)
        return self.trace

    def record(self, step: Step) -> None:
        """Add a step to its trace. ``on_step`` may end the run, unless it is over."""
        step.trace.steps.append(step)
        if self._on_step is not None and self._on_step(step) and not step.solved:
            raise Stop("on_step")

    def record_base(
        self, node: Node, solved: bool, base: Lazy[Base], rivals: Lazy[list[Base]] = list
    ) -> list[Node]:
        """Record that a base and its tip are selected. Return the list for what that expands."""
        expanded: list[Node] = []
        if self.trace is not None:
            self.record(BaseStep(self.trace, len(self.trace), node, solved, base, rivals, expanded))
        return expanded

    def result(
        self,
        found: Found | None = None,
        bound: Any = -INF,
        grounds: Grounds | None = None,
        findings: Findings | None = None,
        *,
        proved: bool = False,
        reason: str | None = None,
    ) -> Result:
        """Judge the run from its best solution and the least that any could cost.

        ``proved`` says that, if no limit ended it, none is cheaper. ``reason`` names a limit that
        did not end the run but kept part of the problem from it. With no solution and no limit,
        the problem is unsolvable.
        """
        view, findings, grounds = self.view, findings or Findings(), grounds or Grounds()
        reason = self.reason or reason
        estimates = grounds.estimates
        if found is not None and not self.budget.affords(found.cost):
            found, reason = None, reason or "max_cost"
        status: Status = "stopped"
        cost, value, optimal = INF, None, False
        if found is not None:
            status, cost, value, optimal = "solved", found.cost, found.value, proved and not reason
            findings.solution, findings.unused_weights = found.listing, view.unused_weights
            if estimates and found.estimates and any(starmap(exceeds, found.estimates)):
                # h is too high somewhere, so it proves nothing.
                optimal, bound, estimates = False, grounds.floor, ()
            elif optimal or (bound != -INF and cost < bound):
                bound = cost
        elif reason is None:
            status, bound = "unsolvable", INF

        assumes: tuple[str, ...] = ()
        if status == "unsolvable":
            assumes = (ADMISSIBLE,) if INF in estimates else ()
        elif bound is not LOWEST and bound != -INF:
            if estimates:
                assumes = (ADMISSIBLE,)
            elif grounds.unseen and grounds.floor == 0:
                assumes = (NO_NEGATIVE,)
            if not view.measure.is_numeric:
                assumes += (MONOTONE,)
            if grounds.rounded:
                assumes += (FINE_ENOUGH,)
        result = Result(
            status,
            view.start,
            cost,
            optimal,
            bound,
            reason,
            value,
            view.measure.public,
            self.algorithm,
            self.budget.stats(),
            view.query,
            findings,
            self.trace if self._keeps_trace else None,
            assumes,
            view.presentation,
        )
        if self.trace is not None:
            self.trace.outcome = attrs.evolve(result, trace=None)
        return result

    def limit_error(self) -> LimitError:
        """Build the error for a question that a limit left without an answer."""
        return limit_error(self.algorithm, self.reason or "time_limit")
