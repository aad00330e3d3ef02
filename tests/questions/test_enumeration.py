"""solutions and count_solutions against brute force, in content and order."""

import math
import random
from fractions import Fraction
from itertools import islice

import networkx as nx
import pytest
from oracle import FORMS, as_reduction, chosen_in, cost_of, random_graph, solution_graphs

import andor
from andor.questions import counting, enumeration


def frozen(chosen):
    return frozenset((node, frozenset(children)) for node, children in chosen.items())


def check(problem, graph, measure):
    expected = {frozen(each): cost_of(graph, each, measure) for each in solution_graphs(graph)}
    results = list(andor.solutions(problem, measure=measure))
    assert [result.cost for result in results] == sorted(expected.values())
    assert {frozen(chosen_in(result)): result.cost for result in results} == expected
    assert [r.optimal for r in results] == [r.cost == results[0].cost for r in results]


@pytest.mark.parametrize("measure", ["sum", "max", "shared"])
@pytest.mark.parametrize("form", FORMS)
def test_cyclic_graphs(form, measure):
    for seed in range(60 if measure == "shared" else 150):
        graph = random_graph(seed, and_share=0.3, most=9)
        check(FORMS[form](graph), graph, measure)


@pytest.mark.parametrize(
    ("measure", "shape"),
    [
        ("expected", {"cyclic": False, "counts": (1,)}),
        ("sum", {"cyclic": False, "costs": range(-3, 4), "counts": (1, Fraction(1, 2))}),
        ("sum", {"costs": [0.5, 0.25, 3.0, 0.0]}),
        ("sum", {"costs": [1, 2**60, Fraction(1, 3)]}),
        ("sum", {"costs": [0], "and_share": 0}),
        (andor.Measure(lambda own, below: 1 + sum(value for _, value in below)), {}),
    ],
)
@pytest.mark.parametrize("form", ["graph", "callbacks"])
def test_other_measures_and_numbers(form, measure, shape):
    for seed in range(100):
        graph = random_graph(seed, **shape)
        check(FORMS[form](graph), graph, measure)


@pytest.mark.parametrize(
    "shape", [{}, {"costs": [0.5, 0.25, 3.0, 0.0]}, {"costs": [1, 2**60, Fraction(1, 3)]}]
)
@pytest.mark.parametrize("share", [0.01, 2])  # with the second, most searches stray
def test_parts_that_are_searched_from_the_top(shape, share, monkeypatch):
    monkeypatch.setattr(enumeration, "_NEAR_SHARE", share)
    for seed in range(60):
        graph = random_graph(seed, and_share=0.25, most=11, **shape)
        check(graph, graph, "sum" if seed % 3 else "max")


def test_few_parts_are_solved_on_a_two_way_chain():
    graph = andor.AndOrGraph(start=0)
    for node in range(200):
        graph.add_rule(node, [node + 1], cost=1)
        graph.add_rule(node + 1, [node], cost=1)
        graph.add_goal(node, cost=1000)
    graph.add_rule(200, ["ore"], makes=2)
    graph.add_goal("ore", cost=3)
    results = list(islice(andor.solutions(graph), 10))
    assert [result.cost for result in results] == [201.5, *range(1000, 1009)]
    assert results[-1].stats.expanded == 10


def test_short_routes_in_a_large_town_are_those_of_networkx():
    rng = random.Random(1)
    town = nx.grid_2d_graph(40, 40)
    town.remove_edges_from(rng.sample(list(town.edges), 700))
    nx.set_edge_attributes(town, {link: rng.randint(1, 9) for link in town.edges}, "weight")
    town.add_edge((23, 22), "cul-de-sac", weight=1)
    paths = islice(nx.shortest_simple_paths(town, (20, 20), "cul-de-sac", "weight"), 60)
    results = list(islice(andor.solutions(town, (20, 20), "cul-de-sac"), 60))
    assert [r.cost for r in results] == [nx.path_weight(town, path, "weight") for path in paths]
    assert len({tuple(result.path) for result in results}) == 60


def test_policies_that_loop():
    graph = andor.AndOrGraph(start="s", measure="expected")
    graph.add_or("s", {"try": 1, "sure": 3})
    graph.add_and("try", {"done": {"p": Fraction(1, 2)}, "s": {"p": Fraction(1, 2)}})
    graph.add_goal("done")
    graph.add_goal("sure")
    assert [result.cost for result in andor.solutions(graph)] == [2, 3]
    assert [result.cost for result in andor.solutions(graph, max_cost=2)] == [2]


def test_the_shortest_simple_paths_are_those_of_networkx():
    graph = nx.gnm_random_graph(60, 240, seed=1, directed=True)
    for number, link in enumerate(graph.edges):
        graph.edges[link]["weight"] = number * 37 % 101
    paths = islice(nx.shortest_simple_paths(graph, 0, 59, "weight"), 200)
    costs = [result.cost for result in islice(andor.solutions(graph, 0, 59), 200)]
    assert costs == [nx.path_weight(graph, path, "weight") for path in paths]


def test_an_infinite_space_is_listed_as_far_as_it_matters():
    problem = andor.Problem(1, lambda n: [(n + 1, 1), (n + 2, 3)], 4)
    assert [result.cost for result in islice(andor.solutions(problem), 3)] == [3, 4, 4]


def test_limits_end_the_series_visibly():
    graph = nx.complete_graph(7)
    assert [r.cost for r in andor.solutions(graph, 0, 6, max_cost=2)] == [1, 2, 2, 2, 2, 2]
    *found, last = andor.solutions(graph, 0, 6, max_expansions=3)
    assert (all(found), last.status, last.reason) == (True, "stopped", "max_expansions")
    assert [r.reason for r in andor.solutions(graph, 0, 6, time_limit=0)] == ["time_limit"]


def test_edits_between_solutions_do_not_reach_the_series():
    graph = nx.complete_graph(4, nx.DiGraph)
    series = andor.solutions(graph, 0, 3)
    nx.set_edge_attributes(graph, "later", "label")
    graph.clear_edges()
    assert [result.actions for result in series] == [[None] * n for n in (1, 2, 2, 3, 3)]


@pytest.mark.parametrize("cyclic", [True, False])
@pytest.mark.parametrize("and_share", [0, 0.3, 0.6])
@pytest.mark.parametrize("steps", [0, 2000])  # without any, all are listed
def test_counts(cyclic, and_share, steps, monkeypatch):
    monkeypatch.setattr(counting, "_STEPS_A_SOLUTION", steps)
    for seed in range(200):
        graph = random_graph(seed, cyclic=cyclic, and_share=and_share, most=11, costs=range(-2, 3))
        expected = sum(1 for _ in solution_graphs(graph))
        assert andor.count_solutions(graph) == expected
        if seed < 30:
            assert andor.count_solutions(as_reduction(graph), limit=expected) == expected


def test_the_formula_counts_past_the_limit_and_listing_refuses():
    def bracketings(span):
        low, high = span
        if low == high:
            yield andor.Rule()
        for cut in range(low, high):
            yield andor.Rule([(low, cut), (cut + 1, high)])

    assert andor.count_solutions(andor.Reduction((0, 30), bracketings)) == math.comb(60, 30) // 31
    with pytest.raises(andor.ProblemError, match="more than 15 "):
        andor.count_solutions(nx.complete_graph(5), 0, 4, limit=15)
    with pytest.raises(andor.ProblemError, match="more than 100,000 "):
        andor.count_solutions(nx.grid_2d_graph(40, 40), (0, 0), (39, 39))


def test_too_many_solutions_are_seen_without_listing_them(monkeypatch):
    monkeypatch.delattr(counting, "_by_listing")
    monkeypatch.delattr(counting, "_policies")
    walk = andor.AndOrGraph(start=0, measure="expected")
    for place in range(40):
        walk.add_rule(place, {place + 1: {"p": 0.5}, place: {"p": 0.5}})
        walk.add_rule(place, {place + 1: {"p": 0.5}, 0: {"p": 0.5}})
    walk.add_goal(40)
    for problem in ([walk], [nx.gnm_random_graph(100, 300, seed=1, directed=True), 1, 2]):
        with pytest.raises(andor.LimitError, match="more than 500 "):
            andor.count_solutions(*problem, limit=500)
