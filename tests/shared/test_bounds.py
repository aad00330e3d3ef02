"""Each method of proof alone, on catalogs without cycles, against brute force."""

import random
from itertools import product

import highspy
import numpy as np
import pytest

import andor
from andor.shared.branching import Brancher
from andor.shared.catalog import ROOT, Option, cost_of, used_by
from andor.shared.frontiers import Frontiers
from andor.support.limits import Budget

COSTS = {
    "small": [0, 0, *range(7)],
    "even": [0, 6, 10, 14],
    "closer than doubles can tell": [0, *[10**30 + k for k in range(4)]],
    "far apart": [0, 1, 2, 10**400, 10**400 + 1],
}


def random_catalog(seed, costs):
    """Six items with choices, which need later items; the last five have none."""
    rng, catalog, numbers = random.Random(seed), {}, iter(range(100))
    for item in range(11):
        catalog[item] = [
            Option(
                next(numbers),
                item,
                rng.choice(costs) if item > 5 or seed % 2 else 0,
                set(rng.sample(range(item + 1, 11), rng.choice([1, 1, 2]) if item < 6 else 0)),
            )
            for _ in range(rng.randint(2, 3) if item < 6 else 1)
        ]
    catalog[ROOT] = [Option(ROOT, ROOT, 0, set(range(4)))]
    return catalog


def costs_of_plans(catalog):
    plans = (dict(zip(catalog, picks, strict=True)) for picks in product(*catalog.values()))
    return sorted({cost_of(used_by(plan, Budget())) for plan in plans})


def checked_cost(catalog, plan):
    assert all(option in catalog[item] for item, option in plan.items())
    assert used_by(plan, Budget()) == plan
    return cost_of(plan)


def branch(catalog, least, ceiling):
    """Return the final bound and ceiling. No bound on the way may pass the least cost."""
    brancher = Brancher(catalog, ceiling, Budget())
    while brancher.is_open:
        if plan := brancher.advance(ceiling):
            ceiling = min(ceiling, checked_cost(catalog, plan))
        assert brancher.bound <= least
    return brancher.bound, ceiling


@pytest.mark.parametrize("costs", COSTS)
def test_branching_and_frontiers_find_and_prove_the_least_cost(costs):
    for seed in range(16):
        catalog = random_catalog(seed, COSTS[costs])
        least, *_, most = costs_of_plans(catalog) * 2
        assert branch(catalog, least, most) == (least, least)
        frontiers, plan = Frontiers(catalog, most + 1, Budget()), None
        while plan is None:
            plan = frontiers.advance(5)
            assert frontiers.bound <= least
        assert checked_cost(catalog, plan) == frontiers.bound == least


def test_a_solver_that_errs_cannot_raise_the_bound(monkeypatch):
    rng, honest = np.random.default_rng(1), highspy.Highs.getSolution

    def noisy(highs):
        solution = honest(highs)
        solution.row_dual = solution.row_dual * rng.normal(1, 0.5, len(solution.row_dual))
        solution.col_value = rng.integers(0, 3, len(solution.col_value)) / 2
        return solution

    def status(_):
        return [highspy.HighsModelStatus.kInfeasible, highspy.HighsModelStatus.kOptimal][
            rng.integers(2)
        ]

    monkeypatch.setattr(highspy.Highs, "getSolution", noisy)
    monkeypatch.setattr(highspy.Highs, "getModelStatus", status)
    for seed in range(0, 12, 2):
        catalog = random_catalog(seed, COSTS["small"])
        least, *_, most = costs_of_plans(catalog) * 2
        bound, ceiling = branch(catalog, least, most)
        assert bound <= least <= ceiling


@pytest.mark.parametrize("unit", [1, 0.37, 2**70 + 1])
def test_a_large_cover_costs_what_an_integer_program_says(unit):
    rng = random.Random(1)
    sets = {f"set {k}": (rng.sample(range(60), 6), rng.randint(1, 50)) for k in range(200)}
    graph = andor.AndOrGraph(start="all")
    graph.add_and("all", range(60))
    model = highspy.Highs()
    model.silent()
    taken = {name: model.addBinary(obj=cost) for name, (_, cost) in sets.items()}
    for name, (_, cost) in sets.items():
        graph.add_goal(name, cost * unit)
    for element in range(60):
        covering = [name for name, (members, _) in sets.items() if element in members]
        graph.add_or(element, covering)
        model.addConstr(sum(taken[name] for name in covering) >= 1)
    model.run()
    result = andor.solve(graph, measure="shared", max_expansions=3000)
    assert result.optimal
    assert andor.verify.solution_graph(graph, result)
    assert result.cost / unit == pytest.approx(model.getObjectiveValue(), abs=1e-5)
