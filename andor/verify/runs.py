"""Replaying a traced run against every theorem whose preconditions hold."""

from collections.abc import Callable
from functools import partial
from typing import Any, Unpack

from andor.model.problems import Heuristic
from andor.model.views.forms import AnyProblem
from andor.results.bases import Base
from andor.results.result import Result
from andor.results.verdicts import Verdict
from andor.support.numbers import INF, number_text as text
from andor.verify import base_theorems, path_theorems
from andor.verify.evidence import Breaches, Evidence, judge, require
from andor.verify.options import Options, most_nodes, open_view
from andor.verify.path_steps import is_astar, legal_path_steps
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
    view = open_view(problem, options, h, result)
    evidence, weaker = Evidence(view, result, most_nodes(view, options)), None
    if less_informed is not None:
        other = open_view(problem, options, None, less_informed)
        other.budget = view.budget
        weaker = Evidence(other, less_informed, most_nodes(view, options))

    theorems: dict[str, Callable[[Evidence], Breaches]] = {
        "valid solution": _valid_solution,
        "completeness": _completeness,
        "optimal cost": _optimal_cost,
        "lower bound": _lower_bound,
    }
    if evidence.of_paths:
        theorems |= {
            "legal steps": legal_path_steps,
            "bounded expansion": path_theorems.bounded_expansion,
            "shallowest OPEN node": path_theorems.shallowest_open,
            "C*-bounded OPEN node": path_theorems.c_star_bounded_open,
            "expansions within C*": path_theorems.expansions_within_c_star,
            "expanded set": path_theorems.expanded_set,
            "no reopening": path_theorems.monotone_selection,
            "expanded set, consistent h": path_theorems.consistent_expanded_set,
            "dominance": partial(path_theorems.dominated_expansion, weaker=weaker),
            "weighted bound": path_theorems.weighted_bound,
            "epsilon bound": path_theorems.epsilon_bound,
        }
    else:
        theorems |= {
            "solution bases": base_theorems.solution_bases,
            "C*-bounded base": partial(base_theorems.c_star_bounded_base, f1=f1),
        }
    return _summary(evidence, {name: judge(each, evidence) for name, each in theorems.items()})


def _summary(run: Evidence, verdicts: dict[str, Verdict]) -> Verdict:
    statuses = [verdict.status for verdict in verdicts.values()]
    tally = ", ".join(
        f"{statuses.count(status)} {status}"
        for status in ("violated", "undecided", "held", "not applicable")
        if status in statuses
    )
    lines = [f"the theorems on this run of {run.trace.algorithm}: {tally}"]
    lines += [f"  {name}: {verdict}" for name, verdict in verdicts.items()]
    examples = [each.counterexample for each in verdicts.values() if each.counterexample]
    first = min(examples, key=lambda each: INF if each.step is None else each.step, default=None)
    holds = False if examples else None if "undecided" in statuses or run.space.doubt else True
    return Verdict(holds, "\n".join(lines), first, len(examples), theorems=verdicts)


def _valid_solution(run: Evidence) -> Breaches:
    """The result holds a solution graph, at the stated cost."""
    require(run.result.solved, "the run has no solution")
    verdict, _ = run.validity
    if verdict.counterexample is not None:
        yield None, verdict.counterexample.node, verdict.message


def _completeness(run: Evidence) -> Breaches:
    """A run that ends by itself finds a solution exactly when there is one."""
    if run.result.solved:
        yield from _valid_solution(run)
        return
    require(run.result.status == "unsolvable" or not run.result.reason, "a limit ended the run")
    values = run.costs.values
    hopeless = any(
        h == INF and cost is not INF for h, cost in zip(run.space.h, values, strict=True)
    )
    require(not hopeless, "h is infinite at a node that has a solution")
    if (values and values[0] is not INF) or run.c_star is not INF:
        yield None, run.view.start, f"it finds no solution, and one costs {text(values[0])}"


def _optimal_cost(run: Evidence) -> Breaches:
    """A*, AO* and any run that says so return the cost C*."""
    require(run.result.solved, "the run has no solution")
    if not run.result.optimal:
        require(is_astar(run) or base_theorems.is_ao_star(run), "the search does not claim it")
        run.require_ended()
    _require_safe_pruning(run)
    if run.space.above(run.result.cost, run.c_star):
        yield (
            None,
            run.view.start,
            f"the cost is {text(run.result.cost)}, but C* = {text(run.c_star)}",
        )


def _lower_bound(run: Evidence) -> Breaches:
    """No solution costs less than the result's lower bound."""
    bound = run.result.lower_bound
    require(bound != -INF, "the run states none")
    _require_safe_pruning(run)
    if run.space.above(bound, run.c_star):
        yield (
            None,
            run.view.start,
            f"the lower bound {text(bound)} is above C* = {text(run.c_star)}",
        )


def _require_safe_pruning(run: Evidence) -> None:
    require(not (run.of_paths and run.space.negative), "Prop(G) fails: a weight is negative")
    run.require_admissible()
