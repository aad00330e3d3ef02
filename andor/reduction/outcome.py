"""Results from the values that the bottom-up loop leaves."""

from functools import partial
from typing import Any

from andor.kernel.bottom_up import BottomUp
from andor.model.views.view import View
from andor.results.result import Findings, Result
from andor.support.numbers import INF


def empty_result(algorithm: str, view: View, reason: str | None, lower_bound: Any) -> Result:
    """Return a result without a solution: stopped for ``reason``, or without one, unsolvable."""
    return Result(
        "unsolvable" if reason is None else "stopped",
        view.start,
        lower_bound=INF if reason is None else lower_bound,
        reason=reason,
        measure=view.measure,
        algorithm=algorithm,
        stats=view.budget.stats(),
        query=view.query,
    )


def solved_result(algorithm: str, values: BottomUp, start: int, nodes: list[int]) -> Result:
    """Return the start's best base, whose ``nodes`` were just listed, as an optimal solution."""
    view = values.view
    if values.index.borrows:
        values.detach(nodes)
    cost = values.value_of(start, values.base_has_floats)
    return Result(
        "solved",
        view.start,
        cost,
        optimal=True,
        lower_bound=cost,
        value=cost,
        measure=view.measure,
        algorithm=algorithm,
        stats=view.budget.stats(),
        query=view.query,
        findings=Findings(solution=partial(values.listing, nodes)),
    )
