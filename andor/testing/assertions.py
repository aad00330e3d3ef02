"""An assertion for each verdict, which fails with the whole message."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import Any

from andor import verify
from andor.results.verdicts import Verdict


def _asserting(check: Callable[..., Verdict]) -> Callable[..., None]:
    def assertion(*args: Any, proof: bool = True, **options: Any) -> None:
        __tracebackhide__ = True  # pytest then points at the user's line
        verdict = check(*args, **options)
        if verdict.holds is False or (proof and not verdict):
            hint = "\n  with proof=False this would pass" * (verdict.status == "undecided")
            error = AssertionError(verdict.message + hint)
            error.verdict = verdict  # type: ignore[attr-defined]
            raise error

    assertion.__name__ = assertion.__qualname__ = f"assert_{check.__name__}"
    assertion.__doc__ = (
        f"Raise AssertionError unless :func:`andor.verify.{check.__name__}` holds.\n\n"
        "With ``proof=False``, only if it finds a counterexample."
    )
    proof = Parameter("proof", Parameter.KEYWORD_ONLY, default=True, annotation=bool)
    parameters = sorted([*signature(check).parameters.values(), proof], key=lambda each: each.kind)
    assertion.__signature__ = Signature(parameters, return_annotation=None)  # type: ignore[attr-defined]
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
