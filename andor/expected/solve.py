"""The cheapest policy, by the best method for the problem."""

from typing import Any

from andor.expected.best import Policy
from andor.expected.explored import Policies
from andor.expected.lao_star import Search, run_lao_star
from andor.kernel.and_or.process import has_cycle
from andor.kernel.and_or.values import Values
from andor.kernel.graph.index_view import IndexView
from andor.kernel.pacer import Pacer
from andor.model.views.view import View
from andor.reduction.solve import solve_recursive
from andor.results.result import Result
from andor.results.run import Run


def solve_expected(run: Run, view: View) -> Result:
    """Solve as for any recursive measure where there is no cycle, and else for a policy."""
    if isinstance(view, IndexView) and view.listed:
        with run:
            loops = reaches_cycle(view)
        if run.reason is not None:
            return run.result()
        if not loops:
            return solve_recursive(run, view)
        if not run.is_observed and run.budget.max_expansions >= view.index.size:
            return cheapest_policy(run, view)
    run.hand_over("lao_star")
    return run_lao_star(run, view if view.listed else run.view)


def reaches_cycle(view: IndexView) -> bool:
    """Say whether the start of a listed problem reaches a cycle."""
    return has_cycle(_graph_of(view))


def cheapest_policy(run: Run, view: IndexView) -> Result:
    """Solve all that the start of a listed problem reaches."""
    policies = _solved_whole(run, view, set())
    if policies.optimistic is not None:
        process = policies.optimistic.process
        run.budget.expanded += process.inner_count()
        run.budget.generated += process.size + process.chances
    return policies.result()


def best_without(run: Run, view: IndexView, banned: set[int], known: dict[int, Any]) -> Policies:
    """Find the best policy that avoids some links. ``known`` keeps h from one call to the next."""
    if view.listed:
        run.budget.count_expansion()
        return _solved_whole(run, view, banned)
    search = Search(run, view, banned, known)
    search.search()
    return search


def all_expected_costs(run: Run, view: IndexView) -> list[Any]:
    """Return each node's least expected cost, by id; inf where no policy is sure to end."""
    nodes, may_round = range(view.index.size), view.index.floats and not view.index.exact
    policy = Policy(_graph_of(view), nodes, {}, set(), run.budget.check, may_round)
    return list(map(policy.value_of, run.budget.paced(nodes)))


def _graph_of(view: IndexView) -> Values:
    return Values(view, Pacer(view.budget, view.is_goal is not None))


def _solved_whole(run: Run, view: IndexView, banned: set[int]) -> Policies:
    policies = Policies(run, _graph_of(view), banned, {})
    with run:
        policies.revise(run.budget.check)
    if run.reason is None:
        policies.finish()
    return policies
