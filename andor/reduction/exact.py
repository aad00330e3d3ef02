"""The cheapest solution of a listed AND-OR graph, whatever h says."""

from functools import partial

from andor.kernel.bottom_up import BottomUp
from andor.kernel.index_view import IndexView
from andor.kernel.pacer import Pacer
from andor.model.exploration import list_nodes
from andor.model.graphs import Listing
from andor.model.views.view import View
from andor.reduction.outcome import empty_result, solved_result
from andor.results.result import Result
from andor.support.limits import Stop
from andor.support.numbers import exceeds


def new_values(view: IndexView) -> BottomUp:
    """Set the bottom-up loop up for a view."""
    calls_back = not isinstance(view.measure, str) or view.is_goal is not None or view.index.exact
    return BottomUp(view, Pacer(view.budget, calls_back))


def solve_bottom_up(view: IndexView) -> Result | None:
    """Solve by the bottom-up loop; None if the measure is expected cost and there is a cycle."""
    values = new_values(view)
    values.counts_expansions = True
    start = view.id_of(view.start)
    lower_bound, reason, nodes = values.lowest(), None, None
    try:
        values.solve(start, True)
        if values.index.by_p and values.met_cycle:
            return None
        if values.has_value(start):
            nodes = values.base_nodes(start)
            lower_bound = values.value_of(start, values.base_has_floats)
            if view.budget.max_cost is not None and exceeds(
                lower_bound, view.budget.max_cost, 1e-12
            ):
                raise Stop("max_cost")
            if values.doubtful >= 0:
                lower_bound = values.lowest()
                raise Stop("unexpanded")
            if values.base_has_tips:
                # A tip is in the best base. It matters unless a solution is just as cheap.
                values.solve(start, False)
                if not values.has_value(start) or lower_bound < values.value_of(start, False):
                    raise Stop("unexpanded")
                nodes = values.base_nodes(start)
    except Stop as stop:
        reason, nodes = stop.reason, None
    values.pacer.report()
    if nodes is None:
        result = empty_result("solve", view, reason, lower_bound)
    else:
        result = solved_result("solve", values, start, nodes)
    result.findings.explored = partial(whole_listing, view)
    result.findings.dead_ends = values.dead_ends
    return result


def whole_listing(view: View) -> Listing:
    """List every node of a listed view."""
    view.lift_limits()
    return list_nodes(view, view.nodes())[0]
