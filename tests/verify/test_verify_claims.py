"""A verdict says what it left out, and honest input is never refuted."""

import itertools
import time
from collections import defaultdict
from functools import partial

import attrs
import networkx as nx
import pytest

import andor
from andor import horizon, verify
from andor.model.views.view import View


def roads(*links):
    graph = nx.DiGraph(start="s")
    graph.add_weighted_edges_from(links)
    graph.add_node("t", goal=True)
    return graph


LINE = andor.Problem(0, lambda n: [(n + 1, 1)], 3)
ENDLESS = andor.Problem(0, lambda n: [(n + 1, 1), (n - 1, 1)], 3)
CHECKS_OF_H = [
    verify.admissible,
    verify.consistent,
    lambda problem, h, **more: verify.dominates(problem, h, lambda _: -1, **more),
    lambda problem, h, **more: verify.dominates(problem, lambda _: 9, h, **more),
    lambda problem, h, **more: verify.order_preserving(problem, lambda p: p.g, h=h, **more),
    lambda problem, h, **more: verify.run(problem, andor.astar(problem, trace=True), h=h, **more),
]


@pytest.mark.parametrize("check", CHECKS_OF_H)
def test_a_verdict_says_how_many_nodes_had_no_h(check):
    assert "2 nodes had no h" in check(LINE, {0: 1}).message
    assert "1 node had no h" in check(LINE, {0: 99, 1: 0}).message
    assert "had no h" not in check(LINE, {0: 0, 1: 0, 2: 0}).message
    assert "had no h" not in check(LINE, defaultdict(int)).message


def test_an_h_that_the_question_drops_is_counted_as_missing():
    graph = roads(("s", "m", 1), ("m", "t", 1))
    graph.nodes["s"]["h"] = 999
    assert "2 nodes had no h" in verify.admissible(graph, goal="m").message


@pytest.mark.parametrize("check", CHECKS_OF_H)
def test_a_mapping_that_fits_no_node(check):
    with pytest.raises(andor.ProblemError, match=r"no key of h.* '0'"):
        check(LINE, {"0": 1})
    assert "is among the nodes seen" in check(ENDLESS, {"0": 1}, max_nodes=20).message


@pytest.mark.parametrize("child", [lambda n: n, lambda _: 1], ids=["new", "repeated"])
def test_endless_successors_meet_max_nodes(child):
    def successors(_):
        yield from ((child(n), 1) for n in range(1000))
        raise AssertionError("read past the limit")

    problem = andor.Problem(0, successors, -1)
    assert "max_nodes" in verify.prop_g(problem, max_nodes=50).message
    assert "max_nodes" in verify.order_preserving(problem, lambda p: p.g, max_nodes=50).message


def test_endless_actions_meet_max_nodes():
    def actions(_):
        yield from range(1000)
        raise AssertionError("read past the limit")

    model = horizon.Model(actions, lambda _, action: action, lambda *_: 0)
    assert "max_nodes" in verify.optimistic(model, 0, 2, abs, abs, max_nodes=50).message


@pytest.mark.parametrize(
    "problem",
    [
        andor.Problem("s", lambda _: [("t", 1), andor.Link("t", 1, count=4)], "t"),
        andor.Problem("s", lambda _: iter([("t", 1), andor.Link("t", 1, p=0.5)]), "t"),
        nx.DiGraph([("s", "t", {"p": 0.5})]),
        nx.DiGraph([("s", "t", {"count": 4})]),
    ],
)
def test_an_unusual_link_is_left_to_the_view(problem, monkeypatch):
    def links(_, node, __):
        raise andor.ProblemError(f"the view judged {node}")

    monkeypatch.setattr(View, "links", links)
    with pytest.raises(andor.ProblemError, match="the view judged s"):
        verify.exact(problem, "s", "t")


def test_an_unusual_link_that_the_view_accepts_is_read_once():
    moves = [("t", 9), andor.Link("t", 2, p=0.5), ("u", 5)]
    problem = andor.Problem("s", lambda _: iter(moves), {"t", "u"}, measure="sum")
    assert verify.exact(problem).cost == 2
    assert "2 links" in verify.prop_g(problem).message


def test_chances_under_an_or_node_are_refused():
    coin = nx.DiGraph([("s", "a", {"p": 0.5}), ("s", "b", {"p": 0.5})])
    with pytest.raises(andor.ProblemError, match="probability"):
        verify.exact(coin, "s", ["a", "b"])


@pytest.mark.parametrize("limit", ["max_nodes", "max_expansions", "time_limit"])
def test_exact_names_its_limit(limit):
    with pytest.raises(TimeoutError) as caught:
        verify.exact(ENDLESS, **{limit: 0})
    assert caught.value.reason == limit


def test_large_floats_that_cancel_refute_nothing():
    graph = roads(("s", "a", 0.1), ("a", "b", -1e9), ("b", "t", 1e9))
    assert verify.admissible(graph, {"s": 0.1, "a": 0})
    graph = roads(("s", "a", 1e9), ("a", "b", -1e9), ("b", "t", 0.1))
    h = {"s": 0.1, "a": -1e9}
    assert verify.optimal(graph, attrs.evolve(andor.solve(graph), cost=0.1))
    assert verify.admissible(graph, h | {"s": 0.10000005})
    assert verify.admissible(graph, h | {"s": 0.101}).holds is False


def test_a_cycle_of_floats_that_cancel_is_not_negative():
    graph = roads(("s", "a", 0.3), ("a", "b", -0.1), ("b", "c", -0.2), ("c", "s", 0), ("s", "t", 1))
    assert verify.exact(graph).g["t"] == 1


def test_rewards_that_cancel_refute_nothing():
    model = horizon.Model(lambda _: [1], lambda n, _: n + 1, lambda n, _: (0.1, 0.2, -0.3)[n])
    assert verify.optimistic(model, 0, 3, lambda _: 0, lambda _: 0)
    model = attrs.evolve(model, reward=lambda n, _: (-0.3, 0.1, 0.2)[n])
    assert verify.optimistic(model, 0, 3, lambda _: 0, lambda n: n)


def test_f_does_not_fall_by_rounding_next_to_zero():
    graph = roads(("s", "a", 0.1), ("a", "b", 0.7), ("b", "t", 0.1))
    result = andor.astar(graph, h={"s": 0, "a": -0.1, "b": -0.8}, trace=True)
    assert verify.run(graph, result).theorems["no reopening"]


def test_a_link_to_a_node_that_is_left_out_does_not_break_prop_g():
    graph = roads(("s", "m", -1), ("m", "t", 1), ("s", "t", 1))
    assert verify.prop_g(graph).holds is False
    assert verify.prop_g(graph, without=["m"])


def test_a_negative_weight_stands_when_time_has_run_out():
    def successors(n):
        time.sleep(0.3 * n)
        return [(n + 1, -1)]

    problem = andor.Problem(0, successors, 9)
    assert verify.prop_g(problem, time_limit=0.25).holds is False
    assert verify.check(problem, time_limit=0.25)["prop_g"].holds is False


def test_an_open_tip_that_is_left_out_gives_no_hope():
    graph = roads(("s", "m", 1), ("m", "tip", 1))
    graph.nodes["tip"]["unexpanded"] = True
    assert verify.solution_base(graph, ["s", "m"])
    assert verify.solution_base(graph, ["s", "m"], without=["tip"]).holds is False


def test_options_may_be_iterators():
    graph = roads(("s", "m", 1), ("m", "t", 1), ("s", "t", 5))
    informed, blind = (andor.astar(graph, h=h, without=["m"], trace=True) for h in ({"s": 5}, {}))
    assert verify.run(graph, informed, less_informed=blind, without=iter("m")).theorems["dominance"]


def test_dominance_needs_two_runs_of_one_question():
    graph = roads(("s", "m", 1), ("m", "n", 1), ("n", "t", 1))
    informed = andor.astar(graph, h={"s": 3, "m": 2, "n": 1}, trace=True)
    for other in ({"goal": "m"}, {"start": "n"}):
        verdict = verify.run(graph, informed, less_informed=andor.astar(graph, trace=True, **other))
        assert "different questions" in verdict.theorems["dominance"].message


@pytest.mark.parametrize(
    "search",
    [
        andor.astar,
        andor.ao_star,
        partial(andor.astar, inflate=2),
        partial(andor.focal, epsilon=1),
        partial(andor.dynamic_astar, epsilon=1, depth=3),
    ],
)
def test_the_best_solution_so_far_breaks_no_theorem(search):
    graph = roads(("s", "t", 50), ("s", "m", 1), ("m", "t", 1))
    cut = search(graph, max_expansions=1, trace=True)
    held = search(graph, without=["m"])
    result = attrs.evolve(cut, status="solved", cost=50, findings=held.findings)
    assert verify.run(graph, result).holds is True
    assert verify.run(graph, attrs.evolve(result, reason=None)).holds is False


def test_astar_may_drop_an_open_tip_and_go_on():
    graph = roads(("s", "tip", 1), ("s", "m", 2), ("m", "t", 9))
    result = andor.astar(graph, trace=True)
    del result.trace.steps[1]
    result.trace[0].dropped.append("tip")
    graph.nodes["tip"]["unexpanded"] = True
    verdict = verify.run(graph, attrs.evolve(result, optimal=False, reason="unexpanded"))
    assert (verdict.holds, verdict.theorems["legal steps"].holds) == (None, True)


def test_an_unseen_negative_cost_makes_h_inadmissible():
    rules = {"drill": [andor.Rule(), andor.Rule(["motor"], 2)], "motor": [andor.Rule(cost=-9)]}
    drill = andor.Reduction("drill", rules.get)
    result = andor.ao_star(andor.Reduction("drill", lambda _: rules["drill"][:1]), trace=True)
    assert "not admissible" in verify.run(drill, result).theorems["optimal cost"].message


def test_among_negative_costs_a_search_may_look_beyond_its_base():
    graph = andor.AndOrGraph(start="s")
    graph.add_or("s", {"a": -1, "t": 1})
    graph.add_and("a", {"s": {"weight": 1}, "b": {}})
    graph.add_or("b", ["t"])
    graph.add_goal("t")
    assert verify.run(graph, andor.ao_star(graph, trace=True))


@pytest.mark.parametrize(
    "search", [andor.greedy, andor.bidirectional, andor.ao_star, partial(andor.focal, epsilon=1)]
)
def test_the_name_of_a_search_changes_nothing(search):
    graph = roads(*((a, b, 1) for a, b in itertools.pairwise("sabct")))
    result = search(graph, trace=True)
    before = {name: each.status for name, each in verify.run(graph, result).theorems.items()}
    result.trace.algorithm = "astar"
    assert {n: each.status for n, each in verify.run(graph, result).theorems.items()} == before
