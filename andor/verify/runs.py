"""Replaying a traced run against every theorem whose preconditions hold."""

from collections.abc import Callable
from typing import Any, Unpack

from andor.model.problems import Heuristic
from andor.model.views.forms import AnyProblem
from andor.results.bases import Base
from andor.results.result import Result
from andor.results.verdicts import Verdict
from andor.support.numbers import INF, add, multiply, number_text as text
from andor.verify.base_theorems import BASE_THEOREMS
from andor.verify.evidence import Breaches, Evidence, Theorem, judge, require
from andor.verify.options import Options
from andor.verify.path_theorems import PATH_THEOREMS
from andor.verify.reports import within_limits


@within_limits
def run(
    problem: AnyProblem,
    result: Result,
    *,
    h: Heuristic | None = None,
    f1: Callable[[Base], Any] | None = None,
    less_informed: Result | None = None,
    **options: Unpack[Options],
) -> Verdict:
    """Replay a run that had ``trace=True`` against each theorem, for the h that it used.

    The verdict's ``theorems`` has each by name: held, violated at some step, undecided within the
    limits, or not applicable for want of a precondition. The whole holds if all that apply do.
    Give GBF*'s own ``f1`` again, and for dominance a run of A* that was ``less_informed``.

    >>> import andor
    >>> roads = andor.StateSpaceGraph(start="s")
    >>> roads.add_move("s", "t", 3)
    >>> verdict = andor.verify.run(roads, andor.astar(roads, goal="t", h={"s": 4}, trace=True))
    >>> print(verdict.holds, verdict.theorems["optimal cost"])
    True not applicable: h is not admissible at 's'
    """
    evidence = Evidence(problem, result, options, h, f1, less_informed)
    theorems: dict[str, Theorem] = {
        "valid solution": _valid_solution,
        "completeness": _completeness,
        "optimal cost": _optimal_cost,
        "lower bound": _lower_bound,
        **(PATH_THEOREMS if evidence.of_paths else BASE_THEOREMS),
        "weighted bound": _weighted_bound,
    }
    if evidence.of_paths:
        theorems["epsilon bound"] = _epsilon_bound
    verdicts = {name: judge(each, evidence) for name, each in theorems.items()}

    statuses = [verdict.status for verdict in verdicts.values()]
    order = ("violated", "undecided", "held", "not applicable")
    tally = ", ".join(f"{statuses.count(each)} {each}" for each in order if each in statuses)
    message = f"the theorems on this run of {evidence.trace.algorithm}: {tally}"
    message += "".join(f"\n  {name}: {verdict}" for name, verdict in verdicts.items())
    examples = [each.counterexample for each in verdicts.values() if each.counterexample]
    first = min(examples, key=lambda each: INF if each.step is None else each.step, default=None)
    holds = False if examples else None if "undecided" in statuses or evidence.space.doubt else True
    return Verdict(holds, message + evidence.h_note, first, len(examples), theorems=verdicts)


def _valid_solution(run: Evidence) -> Breaches:
    """The result holds a solution graph, at the stated cost."""
    run.require_solved()
    if run.validity.counterexample is not None:
        yield None, run.validity.counterexample.node, run.validity.message


def _completeness(run: Evidence) -> Breaches:
    """A run that ends by itself finds a solution exactly when there is one."""
    if run.result.solved:
        yield from _valid_solution(run)
        return
    require(run.result.status == "unsolvable" or not run.result.reason, "a limit ended the run")
    values = run.costs.values
    hopeless = any(h == INF and values[n] is not INF for n, h in enumerate(run.space.h))
    require(not hopeless, "h is infinite at a node that has a solution")
    if (values and values[0] is not INF) or run.c_star is not INF:
        yield None, run.start, f"it finds no solution, and one costs {text(values[0])}"


def _optimal_cost(run: Evidence) -> Breaches:
    """A*, AO* and any run that says so return the cost C*."""
    run.require_solved()
    if not run.result.optimal:
        by_estimate = run.selects_by == "f1" and not {"f1", "inflate"} & run.settings.keys()
        require(run.is_astar or (by_estimate and run.delayed), "the search does not claim it")
        run.require_ended()
    _require_safe_pruning(run)
    if run.above(cost := run.result.cost, run.c_star):
        yield None, run.start, f"the cost is {text(cost)}, but C* = {text(run.c_star)}"


def _lower_bound(run: Evidence) -> Breaches:
    """No solution costs less than the result's lower bound."""
    bound = run.result.lower_bound
    require(bound != -INF, "the run states none")
    _require_safe_pruning(run)
    if run.above(bound, run.c_star):
        fault = f"the lower bound {text(bound)} is above C* = {text(run.c_star)}"
        yield None, run.start, fault


def _require_safe_pruning(run: Evidence) -> None:
    if run.of_paths:
        run.require_no_negative_weight()
    run.require_admissible()


def _within_factor(run: Evidence, factor: Any) -> Breaches:
    run.require_no_negative_weight()
    run.require_solved()
    run.require_ended()
    run.require_admissible()
    run.require_no_negative_h()
    if run.above(run.result.cost, multiply(factor, run.c_star)):
        bound = f"{text(factor)} times C* = {text(run.c_star)}"
        yield None, run.start, f"the cost {text(run.result.cost)} is above {bound}"


def _weighted_bound(run: Evidence) -> Breaches:
    """f = g + w·h costs at most w·C*."""
    require(run.inflation != 1, "h is not inflated")
    yield from _within_factor(run, run.inflation)


def _epsilon_bound(run: Evidence) -> Breaches:
    """Dynamic weighting and focal search cost at most (1 + ε)·C*."""
    require("epsilon" in run.settings, "the search is neither focal nor dynamically weighted")
    yield from _within_factor(run, add(1, run.settings["epsilon"]))
