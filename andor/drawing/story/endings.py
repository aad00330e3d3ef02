"""The words for how a run ended."""

from andor.drawing.text import figure, plural
from andor.model.measures import measure_of
from andor.model.measures.custom import LOWEST
from andor.results.result import Result
from andor.results.trace import Trace
from andor.support.numbers import INF


def ending(trace: Trace, outcome: Result, start: str, solution: str = "") -> str:
    """Say what the run found and proved, given the words for its start and its solution."""
    if outcome.status == "unsolvable":
        return f"The problem is unsolvable: {start} has no solution{outcome.proviso}."
    stopped = "" if outcome.reason is None else _stop(trace, outcome)
    if not outcome.solved:
        return f"{stopped}, without a solution.{_bound(outcome)}"
    cost = measure_of(outcome.measure).caption.format(figure(outcome.cost))
    which = f"{stopped}. The best solution so far" if stopped else "The solution"
    found = f"{which} is {solution}, with {cost}" if solution else f"{which} has {cost}"
    if outcome.optimal:
        return f"{found}. It is optimal{outcome.proviso}."
    doubt = " It is not proved optimal." * (outcome.lower_bound != outcome.cost)
    return f"{found}.{doubt}{_bound(outcome)}"


def _stop(trace: Trace, outcome: Result) -> str:
    reason, expanded = str(outcome.reason), outcome.stats.expanded
    if reason == "max_expansions":
        return f"Stopped by max_expansions={expanded}"
    value = trace.settings.get(reason)
    limit = reason if value is None else f"{reason}={figure(value)}"
    if reason == "unexpanded":
        limit = "nodes that the problem leaves unexpanded,"
    return f"Stopped by {limit} after {plural(expanded, 'expansion')}"


def _bound(outcome: Result) -> str:
    bound = outcome.lower_bound
    if bound is LOWEST or bound in (-INF, INF) or bound == 0 != outcome.cost:
        return ""
    return f" No solution costs less than {figure(bound)}{outcome.proviso}."
