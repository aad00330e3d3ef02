import csv
import math
import pickle
import random
from fractions import Fraction

import networkx as nx
import pytest

import andor

INF = math.inf
WEIGHTS = {
    "alike": [2],
    "whole": range(9),
    "floats": [0.1, 0.25, 3, 0.0],
    "fractions": [Fraction(1, 3), 1],
    "past doubles": [2**51 + 1, 2**50 + 1],
}


def roads(seed, weights, size=120):
    """One-way roads, mostly between neighbours in a shuffled ring, so that paths are long."""
    rng = random.Random(seed)
    ring, graph = rng.sample(range(size), size), nx.DiGraph()
    for at, town in enumerate(ring):
        for other in rng.sample([at + 1, at + 2, at - 1, at + 3], 2):
            graph.add_edge(town, ring[other % size], weight=rng.choice(weights))
    return graph


def callbacks(graph, start, goal):
    return andor.Problem(start, lambda n: [(c, d["weight"]) for c, d in graph[n].items()], goal)


def close_to(table, weights):
    return pytest.approx(table) if 0.1 in weights else table


@pytest.mark.parametrize("weights", WEIGHTS.values(), ids=WEIGHTS)
def test_distances_are_those_of_networkx(weights):
    for seed in range(8):
        graph = roads(seed, weights)
        right = nx.single_source_dijkstra_path_length(graph, 0)
        for problem in graph, andor.prepare(graph), callbacks(graph, 0, 1):
            table = andor.distances(problem, 0)
            assert dict(table) == close_to(right, weights)
            assert list(table.values()) == sorted(table.values())
            assert not any(node in table for node in graph.nodes - right.keys())


@pytest.mark.parametrize("weights", WEIGHTS.values(), ids=WEIGHTS)
def test_costs_are_those_of_networkx_on_the_reversed_graph(weights):
    for seed in range(8):
        graph = roads(seed, weights)
        to_goal = nx.single_source_dijkstra_path_length(graph.reverse(), 1)
        right = {node: to_goal.get(node, INF) for node in graph}
        assert dict(andor.costs(graph, 1)) == close_to(right, weights)
        assert dict(andor.costs(andor.prepare(graph), 1)) == close_to(right, weights)
        before_goal = nx.restricted_view(graph, [], graph.out_edges(1))
        for start, world in (0, before_goal), (1, graph):
            listed = {node: right[node] for node in nx.descendants(world, start) | {start}}
            assert dict(andor.costs(callbacks(graph, start, 1))) == close_to(listed, weights)


@pytest.mark.parametrize("weigh", [lambda n: 1, lambda n: n % 3])
def test_a_path_that_runs_to_and_fro_through_the_order_of_listing(weigh):
    order = random.Random(1).sample(range(1, 200), 199)
    graph = nx.DiGraph([(0, n, {"weight": weigh(n)}) for n in range(1, 200)])
    graph.add_weighted_edges_from((a, b, weigh(a)) for a, b in nx.utils.pairwise(order))
    right = nx.single_source_dijkstra_path_length(graph.reverse(), order[-1])
    assert andor.costs(callbacks(graph, 0, order[-1])) == right


def test_a_goal_or_an_unavailable_node_ends_an_endless_problem():
    for kind in None, lambda n: "or":
        counting = andor.Problem(0, lambda n: [(n + 1, 1)], 3, kind=kind)
        assert andor.costs(counting) == {0: 3, 1: 2, 2: 1, 3: 0}
        assert andor.costs(counting, without=[1]) == {0: INF, 1: INF}
        assert andor.distances(counting, without=[5]) == {n: n for n in range(5)}


@pytest.mark.parametrize("call", [andor.costs, andor.distances])
@pytest.mark.parametrize("weight", [1, Fraction(1, 2)])
@pytest.mark.parametrize("limit", [{"time_limit": 0.01}, {"max_memory": 2**22}])
def test_an_endless_problem_meets_its_limit(call, weight, limit):
    with pytest.raises(andor.LimitError) as error:
        call(andor.Problem(0, lambda n: [(n + 1, weight)], -1), **limit)
    assert [error.value.reason] == [*limit]


def test_distances_need_no_goal_and_mind_only_what_the_start_reaches():
    assert andor.distances(andor.Problem(0, lambda n: [((n + 1) % 3, 2)])) == {0: 0, 1: 2, 2: 4}
    for flaw in {"weight": -1}, {"weight": "far"}:
        graph = nx.path_graph(40, nx.DiGraph)
        graph.add_edge("island", 0, **flaw)
        assert andor.distances(graph, 0) == {n: n for n in range(40)}
        with pytest.raises(andor.ProblemError, match="'island' -> 0"):
            andor.distances(graph, "island")


def test_a_start_keeps_out_a_cycle_that_gains():
    graph = nx.DiGraph([("s", "t"), ("a", "t"), ("b", "t")])
    graph.add_weighted_edges_from([("a", "b", -2), ("b", "a", -2)])
    assert andor.costs(graph, "t", start="s") == {"s": 1, "t": 0}
    with pytest.raises(andor.ProblemError, match="cycle"):
        andor.costs(graph, "t")


def test_an_open_tip_has_no_known_cost():
    graph = andor.explore(andor.Problem(0, lambda n: [(n + 1, 1)], 9), max_nodes=3)
    for call in andor.costs, andor.distances:
        with pytest.raises(andor.ProblemError, match="node 2 is unexpanded"):
            call(graph)
    assert andor.costs(graph, without=[2]) == dict.fromkeys(range(3), INF)


def test_the_table_is_a_read_only_snapshot():
    graph = nx.path_graph(30)
    table = andor.costs(graph, 0)
    graph.clear()
    assert (len(table), table[29], table.get(30), table.get(30, 0)) == (30, 29, None, 0)
    assert type(table[29]) is int
    assert pickle.loads(pickle.dumps(table)) == {n: n for n in range(30)}
    assert repr(table).endswith("9: 9, ... 20 more}")
    with pytest.raises(KeyError):
        table[30]
    with pytest.raises(TypeError):
        table[0] = 1
    assert andor.costs(graph) == {}


def test_a_graph_whose_start_was_left_out():
    graph = andor.AndOrGraph(start="s")
    graph.add_or("s", {"a": 1})
    graph.add_or("a", {"t": 2})
    graph.add_goal("t")
    assert andor.costs(graph.subgraph("at")) == {"a": 2, "t": 0}


def test_as_h_it_leaves_nothing_to_search():
    graph = roads(3, range(1, 9))
    h = andor.costs(graph, 1)
    result = andor.astar(graph, 0, 1, h=h)
    assert (result.cost, result.stats.expanded) == (h[0], len(result.path) - 1)


@pytest.mark.slow
def test_delaware(data):
    graph = andor.load(data / "roads" / "DE.gr.gz")
    assert andor.distances(graph, 7) == nx.single_source_dijkstra_path_length(graph, 7)


@pytest.mark.slow
def test_each_node_of_an_egraph_costs_what_solve_says(data):
    with (data / "egraphs" / "expected.csv").open() as file:
        names = [row["file"] for row in csv.DictReader(file) if int(row["and_nodes"]) < 5000]
    assert names
    for name in names:
        graph = andor.prepare(andor.load(data / "egraphs" / name))
        table = andor.costs(graph)
        for node in random.Random(name).choices(list(table), k=20):
            assert table[node] == pytest.approx(andor.solve(graph, node).cost)
