"""Large runs keep to their limits: no full collections, and an early solution under shared cost."""

import gc
import math
from decimal import Decimal
from fractions import Fraction
from functools import partial

import pytest
from oracle import best_cost, random_graph

import andor
from andor.reduction.pacing import hurried_budget
from andor.shared import run
from andor.support.limits import Stop


@pytest.mark.parametrize(
    "question",
    [
        andor.lao_star,
        andor.proof_number,
        andor.explain,
        andor.minimal_sets,
        partial(andor.solve, measure="shared"),
    ],
)
def test_only_full_collections_are_held_off_and_only_during_the_run(question):
    before, seen = gc.get_threshold(), []

    def successors(_):
        seen.append((gc.isenabled(), *gc.get_threshold()))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        question(andor.Problem(0, successors, kind=lambda _: "or"))
    assert seen == [(True, *before[:2], 2**30)]
    assert gc.get_threshold() == before


@pytest.mark.parametrize(("limit", "kept"), [(None, math.inf), (0, 0), (0.2, 0.2), (10, 8.05)])
def test_a_long_limit_leaves_time_to_free_memory(limit, kept):
    budget = hurried_budget(limit, None)
    assert budget.deadline - budget.started == pytest.approx(kept, abs=0.01)


@pytest.mark.parametrize(
    "costs", [range(6), [0, 0.1, 0.7], [1, Fraction(1, 3)], [1, Decimal("0.1")], [1, 10**400]]
)
def test_shared_cost_has_a_solution_before_its_core_is_built(costs, monkeypatch):
    def out_of_time(*_, **__):
        raise Stop("time_limit")

    monkeypatch.setattr(run, "Translation", out_of_time)
    for seed in range(60):
        graph = random_graph(seed, costs=costs)
        result = andor.solve(graph, measure="shared", time_limit=60)
        assert result.solved == (best_cost(graph, "shared") < math.inf)
        if result.solved and result.reason is not None:
            assert (result.optimal, result.lower_bound) == (False, 0)
            assert "not a valid" not in andor.verify.optimal(graph, result).message
