"""Solution graphs, bases, optimality, the preconditions, and fixed-depth values."""

import itertools
import math
import random
from fractions import Fraction
from functools import partial

import attrs
import networkx as nx
import pytest
from oracle import FORMS, best_cost, cost_of, random_graph, solution_graphs

import andor
from andor import horizon, verify
from andor.support.limits import Stop
from andor.verify.costs import Costs


@pytest.fixture
def graph():
    graph = andor.AndOrGraph(start="s")
    graph.add_and("s", ["a", "b"])
    graph.add_or("a", {"b": 1, "t": 10, "dead": 0})
    graph.add_or("b", {"a": 1, "t": 6})
    graph.add_goal("t")
    graph.add_edge("t", "dead")
    return graph


def links(text):
    return nx.DiGraph([tuple(link.split(">")) for link in text.split()])


def test_solution_graph_accepts_exactly_the_solution_graphs():
    for seed in range(40):
        graph = random_graph(seed, most=4)
        valid = {frozenset(nx.DiGraph(chosen).edges) for chosen in solution_graphs(graph)}
        problem = list(FORMS.values())[seed % len(FORMS)](graph)
        for size in range(5):
            for edges in itertools.combinations(graph.edges, size):
                candidate = nx.DiGraph(edges)
                candidate.add_node(0)
                assert verify.solution_graph(problem, candidate).holds is (
                    frozenset(edges) in valid
                )


@pytest.mark.parametrize(
    ("candidate", "condition", "node"),
    [
        ("a>t", "lacks the start", "s"),
        ("s>a a>t", "needs every link", "s"),
        ("s>a s>b a>t a>b b>t", "must take one link", "a"),
        ("s>a s>b a>t", "leaf 'b' is not a goal", "b"),
        ("s>a s>b a>b b>a", "cycle", "b"),
        ("s>a s>b a>t b>t x>t", "extra", "x"),
        ("s>a s>b a>t b>dead", "not in the problem", "b"),
        ("s>a s>b a>t b>t t>dead", "must be a leaf", "t"),
    ],
)
def test_the_failing_condition_is_named(graph, candidate, condition, node):
    verdict = verify.solution_graph(graph, links(candidate))
    assert condition in verdict.message
    assert (verdict.holds, verdict.counterexample.node) == (False, node)


def test_a_base_has_open_tips_but_none_known_to_be_unsolvable(graph):
    assert verify.solution_base(graph, links("s>a s>b"))
    assert verify.solution_base(graph, ["s"])
    assert verify.solution_base(graph, links("s>a")).holds is False
    doomed = links("s>a s>b a>dead")
    for problem in (graph, FORMS["callbacks"](graph)):
        assert "leaf 'dead' is unsolvable" in verify.solution_base(problem, doomed).message
    doomed.nodes["dead"]["unexpanded"] = True
    assert verify.solution_base(graph, doomed)


@pytest.mark.parametrize("measure", ["sum", "max", "expected", "shared"])
def test_optimal_accepts_exactly_the_cheapest(measure):
    for seed in range(40):
        counts = (1,) if measure == "expected" else (1, 1, 2)
        graph = random_graph(seed, cyclic=measure != "expected", most=6, counts=counts)
        best = best_cost(graph, measure)
        assert verify.optimal(graph, andor.solve(graph, measure=measure))
        assert verify.optimal(graph, None, measure=measure).holds is (best == math.inf)
        for chosen in solution_graphs(graph):
            verdict = verify.optimal(graph, nx.DiGraph(chosen), measure=measure)
            assert verdict.holds is (cost_of(graph, chosen, measure) == best)
            assert verdict or verdict.counterexample.true_cost == best


def test_policies_may_loop_if_they_can_leave():
    for seed in range(60):
        graph = random_graph(seed, and_share=0.6, counts=(1,))
        assert verify.optimal(graph, andor.lao_star(graph)), seed
    graph = andor.AndOrGraph(start="s", measure="expected")
    graph.add_or("s", {"try": 1, "s": 0, "t": 3})
    graph.add_and("try", {"s": {"p": Fraction(1, 2)}, "t": {"p": Fraction(1, 2)}})
    graph.add_goal("t")
    assert verify.optimal(graph, links("s>try try>s try>t"))
    assert verify.optimal(graph, ["s", "t"]).counterexample.true_cost == 2
    assert "never leaves" in verify.optimal(graph, links("s>s")).message


def test_tampered_results_are_not_optimal(graph):
    assert (
        "states cost 12" in verify.optimal(graph, attrs.evolve(andor.solve(graph), cost=12)).message
    )
    result = andor.solve(graph)
    result.solution["b"]["t"]["weight"] = 5
    assert "another weight" in verify.optimal(graph, result).message
    result.solution.remove_edge("s", "b")
    assert verify.optimal(graph, result).holds is False
    assert verify.optimal(graph, andor.ao_star(graph, max_expansions=0)).holds is False
    result = andor.solve(graph)
    graph.add_or("a", {"t": 1})
    assert verify.optimal(graph, result).counterexample.true_cost == 3


def test_optimal_asks_the_question_that_the_result_answers():
    maze = nx.grid_2d_graph(3, 3)
    result = andor.astar(maze, (0, 0), (0, 2), without=[(0, 1)])
    assert verify.optimal(maze, result)
    assert verify.optimal(maze, result.path, goal=(0, 2)).holds is False


def test_shared_cost_past_brute_force_is_undecided(monkeypatch, graph):
    result = andor.solve(graph, measure="shared")
    assert verify.optimal(graph, result)
    monkeypatch.setattr(verify.brute_force, "MOST_STEPS", 3)
    assert verify.optimal(graph, result).holds is None


def test_prop_g(graph):
    assert verify.prop_g(graph)
    graph["a"]["t"]["weight"] = -1
    example = verify.prop_g(graph).counterexample
    assert (example.node, example.child) == ("a", "t")
    assert (
        verify.prop_g(andor.Problem(0, lambda n: [(n + 1, 5 - n)], -1), max_nodes=9).holds is False
    )
    endless_fan = andor.Problem(0, lambda _: ((n, 1) for n in itertools.count()), -1)
    assert verify.prop_g(endless_fan, max_nodes=99).holds is None


def test_order_preservation():
    def spread(path):
        return max(path.weights, default=0) - min(path.weights, default=0)

    roads = nx.DiGraph(start="s")
    roads.add_weighted_edges_from([("s", "m", 1), ("s", "a", 4), ("a", "m", 5), ("m", "t", 5)])
    example = verify.order_preserving(roads, spread, goal="t").counterexample
    assert (example.node, example.child, example.path) == ("m", "t", ["s", "m", "t"])
    for seed in range(30):
        graph = random_graph(seed, and_share=0)
        assert verify.order_preserving(graph, lambda path: path.g + path.h)
        assert verify.order_preserving(graph, lambda path: max(path.weights, default=0))
    line = andor.Problem(0, lambda n: [(n + 1, 1), (n + 2, 3)], -1)
    assert verify.order_preserving(line, lambda path: path.g, max_paths=99).holds is None


def test_monotonicity(graph):
    def measure(combine):
        return andor.Measure(lambda _, below: combine([x["weight"] + v for x, v in below]))

    assert verify.monotone(graph, "max")
    assert verify.monotone(graph, measure(sum))
    assert not verify.monotone(graph, "shared").applicable
    verdict = verify.monotone(graph, measure(lambda xs: max(xs) - min(xs) if xs[1:] else sum(xs)))
    assert (verdict.holds, verdict.counterexample.node) == (False, "s")
    chain = nx.path_graph(3, nx.DiGraph)
    assert verify.monotone(chain, measure(lambda xs: 5 - sum(xs)), goal=2).holds is False


def test_optimistic_values_are_judged_against_the_depth_limited_value():
    outcomes = set()
    for seed in range(60):
        rng = random.Random(seed)
        moves = [
            {rng.randrange(5): rng.randint(-3, 3) for _ in range(rng.randrange(3))}
            for _ in range(5)
        ]
        model = horizon.Model(moves.__getitem__, lambda _, a: a, lambda s, a, m=moves: m[s][a])
        leaf, guess = [rng.randint(-3, 3) for _ in moves], [rng.randint(1, 9) for _ in moves]
        layer, shortfall = {0}, 0
        for left in (3, 2, 1, 0):
            for state in layer:
                value = horizon.forward_search(model, state, left, leaf.__getitem__).value
                shortfall = max(shortfall, value - guess[state])
            layer = {after for state in layer for after in moves[state]}
        verdict = verify.optimistic(model, 0, 3, leaf.__getitem__, guess.__getitem__)
        outcomes.add(verdict.holds)
        assert verdict.holds is (shortfall == 0)
        if not verdict:
            example = verdict.counterexample
            earned = sum(moves[a][b] for a, b in itertools.pairwise(example.path))
            assert earned + leaf[example.path[-1]] == example.true_cost == example.h + shortfall
    assert outcomes == {True, False}


def test_bounds_on_actions_and_limits():
    walk = horizon.Model(lambda _: [-1, 1], lambda x, step: x + step, lambda _, step: step)
    assert verify.upper_bound(walk, 0, 3, abs, lambda _, step: step + 5)
    example = verify.upper_bound(walk, 0, 3, abs, lambda _, step: step + 4).counterexample
    assert (example.path, example.h, example.true_cost) == ([0, 1, 2, 3], 5, 6)
    assert verify.optimistic(walk, 0, 50, abs, lambda _: 100, max_nodes=20).holds is None


def test_an_edited_path_is_caught():
    graph = nx.cycle_graph(5)
    result = andor.astar(graph, 0, 2)
    assert result.path == [0, 1, 2]
    assert verify.optimal(graph, result)
    del result.path[1]
    assert verify.optimal(graph, result).holds is False


def test_an_undirected_candidate_leads_away_from_the_start():
    graph = nx.cycle_graph(5)
    judge = partial(verify.solution_graph, graph, start=2, goal=0)
    assert judge(graph.subgraph([0, 1, 2]))
    for nodes in ([0, 2], [0, 1], [0, 1, 2, 3], graph):
        assert judge(graph.subgraph(nodes)).holds is False


def test_a_measure_is_probed_where_all_nodes_have_one_value():
    graph = nx.path_graph(2, nx.DiGraph)
    for sign in (1, -1):
        measure = andor.Measure(lambda _, below, sign=sign: sign * sum(v for _, v in below))
        assert verify.monotone(graph, measure, goal=1).holds is (sign == 1)


def test_a_violation_stands_with_no_time_to_show_it(monkeypatch):
    def out_of_time(*_):
        raise Stop("time_limit")

    monkeypatch.setattr(Costs, "solution", out_of_time)
    verdict = verify.optimal(nx.cycle_graph(5), [0, 4, 3, 2], goal=2)
    assert verdict.holds is False
    assert (verdict.counterexample.true_cost, verdict.counterexample.graph) == (2, None)
