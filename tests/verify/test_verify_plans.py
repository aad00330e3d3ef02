"""verify.optimal on plans: sound ones, dear ones, and ones that cannot be carried out."""

import attrs
import pytest
from order_oracle import cheapest, graph_of, random_order

import andor
from andor import verify
from andor.domains.bill_of_materials import dairy

ORDER = {"want": {"hamper": 9}, "stock": {"milk": 10}}


@pytest.mark.parametrize("seed", range(40, 70))
def test_it_finds_the_cost_that_brute_force_finds(seed):
    rules, want, stock = random_order(seed)
    graph = graph_of(rules)
    found = andor.plan(graph, want, stock=stock)
    assert verify.optimal(graph, found, max_nodes=5000).holds is not False
    denial = andor.Plan("unsolvable", found.request)
    verdict, best = (
        verify.optimal(graph, denial, max_nodes=5000),
        cheapest(rules, want, stock, patience=400),
    )
    if verdict.holds is not None and best is not None:
        assert (float("inf") if verdict else verdict.counterexample.true_cost) == best


def test_a_sound_plan_and_a_dear_one():
    graph = dairy()
    assert verify.optimal(graph, andor.plan(graph, **ORDER))
    assert verify.optimal(graph, andor.plan(graph, **ORDER, prices={"churn": 99.5}))
    dear = andor.plan(graph, **ORDER, without=["churn"])
    assert verify.optimal(graph, dear)
    dear.request = attrs.evolve(dear.request, without=frozenset())
    assert verify.optimal(graph, dear).counterexample.true_cost == 63
    assert verify.optimal(graph, andor.plan(graph, time_limit=0)).holds is False
    assert "can be carried out" in str(verify.optimal(graph, andor.plan(graph, whole=False)))


def without(item):
    return lambda plan: {"steps": [s for s in plan.steps if s.takes or s.item != item]}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (without("yoghurt"), "lacks 'yoghurt'"),
        (without("churn"), "lacks 'churn'"),
        (lambda plan: {"steps": plan.steps[::-1]}, "step 1 lacks"),
        (lambda plan: {"steps": plan.steps[:-1]}, "9 short of 'hamper'"),
        (lambda plan: {"steps": [attrs.evolve(plan.steps[0], cost=0)]}, "no rule of the problem"),
        (lambda plan: {"cost": 62}, "states cost 62"),
        (lambda plan: {"leftovers": {}}, "leftovers"),
        (lambda plan: {"shopping_list": {}}, "shopping list"),
    ],
)
def test_a_spoilt_plan(spoil, message):
    plan = andor.plan(dairy(), **ORDER)
    verdict = verify.optimal(dairy(), attrs.evolve(plan, **spoil(plan)))
    assert verdict.holds is False
    assert message in verdict.message


def test_fractions_of_a_run_and_limits():
    graph = andor.AndOrGraph(start="screw")
    box = graph.add_rule("screw", cost=10, makes=100)
    steady = andor.plan(graph, whole=False)
    steady.request = attrs.evolve(steady.request, whole=True)
    assert "cannot run 1/100 times" in str(verify.optimal(graph, steady))
    one_box = andor.plan(graph)
    graph.nodes[box]["min_runs"] = 2
    assert "may not run 1 times" in str(verify.optimal(graph, one_box))
