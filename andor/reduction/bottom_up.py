"""The cheapest solution of a listed AND-OR graph, whatever h says."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from andor.kernel.and_or.bottom_up import BottomUp
from andor.kernel.and_or.values import Values
from andor.kernel.flags import NO_NODE
from andor.kernel.graph.index_view import IndexView
from andor.kernel.pacer import Pacer
from andor.model.exploration import explored_listing
from andor.results.result import Findings, Result
from andor.results.run import Found, Run
from andor.support.errors import ProblemError
from andor.support.numbers import dearer


def new_values(view: IndexView) -> BottomUp:
    """Set the bottom-up loop up for a view."""
    calls_back = view.measure.in_doubles is None or view.is_goal is not None or view.index.exact
    return BottomUp(view, Pacer(view.budget, calls_back))


def solve_bottom_up(run: Run, view: IndexView) -> Result:
    """Value the start with its open tips at their least, and again without if they matter."""
    values = new_values(view)
    bound, found, reason = view.floor(), None, None
    with run:
        values.solve(trust_tips=True)
        refuse_loops(values)
        if values.has_value(values.start):
            found = best_base(values)
            bound = found.cost if values.doubtful == NO_NODE else bound
            if values.base_has_tips or values.doubtful != NO_NODE:
                found = None
                values.solve(trust_tips=False)
                found = best_base(values) if values.has_value(values.start) else None
                reason = "unexpanded" if found is None or dearer(found.cost, bound) else None
    if run.reason is not None and values.has_value(values.start):
        found = best_base(values)  # the start's best offer so far, whose value may be stale
        found.cost = found.value = view.measure.cost(found.listing(), view.start)
        found = None if values.base_has_tips else found
    run.budget.expanded += values.inner_settled
    run.budget.generated += values.region_size
    findings = Findings(
        explored=partial(explored_listing, view, view.nodes()), dead_ends=values.dead_ends
    )
    if not run.budget.affords(bound):
        reason = "max_cost"
    return run.result(found, bound, view.grounds(), findings, proved=True, reason=reason)


def best_base(values: Values, estimates: Mapping[int, Any] | None = None) -> Found:
    """Return the base that the choices mark below the start."""
    nodes = values.base_nodes(values.start)
    cost = values.value_of(values.start, values.base_has_floats)
    found = Found(cost, values.lazy_listing(nodes), cost)
    if estimates:
        found.estimates = [
            (estimates[n], values.value_of(n, False)) for n in nodes if n in estimates
        ]
    return found


class MayLoop(ProblemError):
    """The cheapest policy may loop, and a solution base may not."""

    def __init__(self, *_: object) -> None:
        super().__init__("expected cost on a graph with cycles needs lao_star or solve")


def refuse_loops(values: BottomUp) -> None:
    """Refuse a cycle that a policy could go round."""
    if values.met_cycle and values.measure.may_loop:
        raise MayLoop
