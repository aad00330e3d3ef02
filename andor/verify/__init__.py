"""Checks of heuristics, solutions and runs, each with a counterexample when it fails.

Nothing here uses the searches that it judges: every answer is worked out again.
"""

from andor.results.verdicts import Counterexample, Verdict
from andor.verify.heuristics import admissible, consistent, dominates
from andor.verify.lookahead import optimistic, upper_bound
from andor.verify.overall import check
from andor.verify.preconditions import monotone, order_preserving, prop_g
from andor.verify.runs import run
from andor.verify.solutions import optimal, solution_base, solution_graph
from andor.verify.true_values import Exact, exact

__all__ = [
    "Counterexample",
    "Exact",
    "Verdict",
    "admissible",
    "check",
    "consistent",
    "dominates",
    "exact",
    "monotone",
    "optimal",
    "optimistic",
    "order_preserving",
    "prop_g",
    "run",
    "solution_base",
    "solution_graph",
    "upper_bound",
]
