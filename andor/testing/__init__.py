"""Assertions, Hypothesis strategies, and a test for a search of your own.

Only the strategies need Hypothesis.
"""

from andor.testing.assertions import (
    assert_admissible,
    assert_consistent,
    assert_dominates,
    assert_monotone,
    assert_optimal,
    assert_optimistic,
    assert_order_preserving,
    assert_prop_g,
    assert_run,
    assert_solution_base,
    assert_solution_graph,
    assert_upper_bound,
)
from andor.testing.searches import check_search
from andor.testing.strategies import (
    admissible_heuristics,
    and_or_graphs,
    consistent_heuristics,
    inconsistent_heuristics,
    state_space_graphs,
)

__all__ = [
    "admissible_heuristics",
    "and_or_graphs",
    "assert_admissible",
    "assert_consistent",
    "assert_dominates",
    "assert_monotone",
    "assert_optimal",
    "assert_optimistic",
    "assert_order_preserving",
    "assert_prop_g",
    "assert_run",
    "assert_solution_base",
    "assert_solution_graph",
    "assert_upper_bound",
    "check_search",
    "consistent_heuristics",
    "inconsistent_heuristics",
    "state_space_graphs",
]
