"""The checks have their own rule for each measure, and take no number from a solver on trust."""

import ast
import math
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

import andor
from andor import testing, verify


def bakery():
    graph = andor.AndOrGraph(start="loaf")
    graph.add_rule("loaf", {"dough": 12}, cost=60, makes=12)
    graph.add_goal("dough", 30)
    return graph


@pytest.fixture
def solvers_misreckon(monkeypatch):
    """Every product outside verify and the shared number routines comes out one too low."""
    for name, module in list(sys.modules.items()):
        inside = name.startswith("andor.") and name.split(".")[1] not in ("verify", "support")
        if inside and "multiply" in vars(module):
            monkeypatch.setattr(module, "multiply", lambda factor, value: factor * value - 1)


def test_a_solver_with_wrong_arithmetic_is_caught(request):
    cart = andor.AndOrGraph(start="cart")
    cart.add_rule("cart", {"wheel": 4}, cost=2)
    cart.add_goal("wheel", 6)
    seen = []

    def f1(base):
        seen.append((base.cost, base.estimate))
        return base.estimate

    assert verify.optimal(cart, andor.gbf_star(cart, f1=f1))
    request.getfixturevalue("solvers_misreckon")
    result = andor.gbf_star(cart, f1=f1, trace=True)
    assert "states cost 25, but its solution costs 26" in verify.optimal(cart, result).message
    seen.clear()
    assert verify.run(cart, result, f1=f1).theorems["valid solution"].holds is False
    assert seen == [(0, 0), (26, 26)]


SOLVERS_OWN = ("andor.model.measures", "andor.model.labeling", "andor.model.retries")


def test_verify_imports_no_evaluation():
    borrowed = {
        alias.name
        for path in Path(verify.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith(SOLVERS_OWN)
        for alias in node.names
    }
    assert borrowed == {"LOWEST", "MeasureLike"}


@pytest.mark.parametrize(("measure", "cost"), [("sum", 35), ("max", 90), ("shared", 90)])
def test_a_run_that_makes_several_is_paid_whole_unless_costs_add_up(measure, cost):
    rules = {"loaf": [andor.Rule({"dough": 12}, 60, makes=12)], "dough": [andor.Rule(cost=30)]}
    for problem in (bakery(), andor.Reduction("loaf", rules.get)):
        assert verify.exact(problem, measure=measure).cost == cost
        assert verify.admissible(problem, {"loaf": cost}, measure=measure)
        assert verify.admissible(problem, {"loaf": cost + 1}, measure=measure).holds is False
    assert str(verify.optimal(bakery(), bakery(), measure=measure)).endswith(f"than {cost}")


@pytest.mark.parametrize(("measure", "cost"), [("sum", 1), ("max", 3), ("shared", 3)])
def test_a_pack_is_a_run_too(measure, cost):
    shop = andor.AndOrGraph(start="screw")
    shop.add_rule("screw", cost=100, makes=100)
    shop.add_rule("screw", cost=3)
    assert verify.exact(shop, measure=measure).cost == cost


def test_makes_means_nothing_on_a_node_that_is_no_rule():
    graph = andor.AndOrGraph(start="t", measure="max")
    graph.add_node("t", goal=True, cost=5, makes=12)
    assert verify.exact(graph).cost == 5


@given(st.data())
@settings(max_examples=5)
def test_drawn_heuristics_follow_the_measure(data):
    assert data.draw(testing.consistent_heuristics(bakery(), "max"))["loaf"] == 90


@pytest.mark.parametrize("length", [60, 300])
def test_float_policies_with_very_long_runs(length):
    streak = andor.AndOrGraph(start=0, measure="expected")
    for n in range(length):
        streak.add_rule(n, {n + 1: {"p": 0.5}, 0: {"p": 0.5}}, cost=2)
        streak.add_rule(n, {n + 1: {"p": 0.25}, 0: {"p": 0.75}}, cost=1)
    streak.add_goal(length)
    assert verify.exact(streak).cost == pytest.approx(2.0 ** (length + 2))


@pytest.mark.parametrize(("p", "h"), [(Fraction(1, 2), math.inf), (0.5**60, 1e30)])
def test_a_loop_does_not_bear_out_an_h_that_is_too_high(p, h):
    door = andor.AndOrGraph(start="shut", measure="expected")
    door.add_rule("shut", {"open": {"p": p}, "shut": {"p": 1 - p}}, cost=1)
    door.add_goal("open")
    assert verify.admissible(door, {"shut": h}).counterexample.true_cost == 1 / p


def test_a_proof_under_a_measure_of_your_own_says_what_it_rests_on():
    size = andor.Measure(lambda _, below: 1 + sum(value for _, value in below))
    assert "if the measure is monotone" in verify.optimal(bakery(), bakery(), measure=size).message
    assert "if the measure is monotone" in verify.admissible(bakery(), measure=size).message
