"""An assertion for each verdict. It passes only on proof, and fails with the whole message."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from andor import verify
from andor.results.verdicts import Verdict

P = ParamSpec("P")


def _asserting(check: Callable[P, Verdict]) -> Callable[P, None]:
    @wraps(check, assigned=())
    def assertion(*args: P.args, **options: P.kwargs) -> None:
        __tracebackhide__ = True  # pytest then points at the user's line
        verdict = check(*args, **options)
        if not verdict:
            error = AssertionError(verdict.message)
            error.verdict = verdict  # type: ignore[attr-defined]
            raise error

    assertion.__name__ = assertion.__qualname__ = f"assert_{check.__name__}"
    assertion.__doc__ = f"Raise AssertionError unless :func:`andor.verify.{check.__name__}` holds."
    return assertion


assert_admissible = _asserting(verify.admissible)
assert_consistent = _asserting(verify.consistent)
assert_dominates = _asserting(verify.dominates)
assert_monotone = _asserting(verify.monotone)
assert_optimal = _asserting(verify.optimal)
assert_optimistic = _asserting(verify.optimistic)
assert_order_preserving = _asserting(verify.order_preserving)
assert_prop_g = _asserting(verify.prop_g)
assert_run = _asserting(verify.run)
assert_solution_base = _asserting(verify.solution_base)
assert_solution_graph = _asserting(verify.solution_graph)
assert_upper_bound = _asserting(verify.upper_bound)
