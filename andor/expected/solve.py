"""The cheapest policy, by the best method for the problem."""

from contextlib import suppress
from typing import Any

from andor.expected.explored import Policies
from andor.expected.lao_star import run_lao_star
from andor.expected.policies import best_policy
from andor.kernel.graph.index_view import IndexView
from andor.model.exploration import Exploration
from andor.model.views.view import View
from andor.reduction.bottom_up import MayLoop
from andor.reduction.solve import solve_recursive
from andor.results.frontier import Frontier
from andor.results.result import Result
from andor.results.run import Run
from andor.support.numbers import INF


def solve_expected(run: Run, view: View) -> Result:
    """Solve as for any recursive measure where there is no cycle, and else for a policy."""
    if view.listed:
        with suppress(MayLoop):
            return solve_recursive(run, view)
        if not run.is_observed:
            run.hand_over("solve")
            return cheapest_policy(run, view)
    run.hand_over("lao_star")
    return run_lao_star(run, view if view.listed else run.view)


def cheapest_policy(run: Run, view: View) -> Result:
    """Solve a finite problem by listing all that its start reaches."""
    graph = Frontier(run, view)
    policies = Policies(graph)
    with run:
        queue = list(graph.tips)
        for tip in queue:
            if tip not in graph.closed_off:
                queue += [node for node in graph.grow(tip) if node in graph.tips]
        policies.revise(run.budget.check)
    return policies.result()


def all_expected_costs(run: Run, view: IndexView) -> list[Any]:
    """Return each node's least expected cost, by id; inf where no policy is sure to end."""
    listing = Exploration(view, view.nodes()).expand_all()
    values = best_policy(listing, None, {}, run.budget.check).values
    return [values.get(node, INF) for node in view.nodes()]
