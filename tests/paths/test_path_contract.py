"""One contract for every path search, over every form of problem."""

import math
import pickle
import random
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import pairwise

import networkx as nx
import pytest
from oracle import FORMS, admissible_h, best_cost, cost_of, random_graph, solution_graphs

import andor

EXACT = {
    "solve": andor.solve,
    "astar": andor.astar,
    "uniform_cost": andor.uniform_cost,
    "bf_star": andor.bf_star,
    "bf_star keeping all": partial(andor.bf_star, discard=False),
    "bidirectional": andor.bidirectional,
    "ida_star": andor.ida_star,
    "ida_star all": partial(andor.ida_star, repeats="all"),
    "branch_and_bound": andor.branch_and_bound,
    "branch_and_bound all": partial(andor.branch_and_bound, repeats="all"),
    "focal 0": partial(andor.focal, epsilon=0),
}
WITHIN_TWICE = {
    "weighted": partial(andor.astar, inflate=2),
    "dynamic_astar": partial(andor.dynamic_astar, epsilon=1, depth=3),
    "focal": partial(andor.focal, epsilon=1),
}
FEWEST_LINKS = {
    "breadth_first": andor.breadth_first,
    "breadth_first path": partial(andor.breadth_first, repeats="path"),
    **{
        f"iterative_deepening {repeats}": partial(andor.iterative_deepening, repeats=repeats)
        for repeats in ("none", "parent", "path", "all")
    },
}
OTHERS = {
    "greedy": andor.greedy,
    "bf": partial(andor.bf_star, delayed=False),
    "bf_star own f": partial(andor.bf_star, f=lambda path: (path.g + path.h, path.depth)),
    "bf_star odd f": partial(andor.bf_star, f=lambda path: -path.depth),
    "beam": partial(andor.beam, width=2),
    "depth_first": andor.depth_first,
    "depth_first path": partial(andor.depth_first, repeats="path"),
    "depth_first limited": partial(andor.depth_first, max_depth=9, repeats="all"),
}
SEARCHES = EXACT | WITHIN_TWICE | FEWEST_LINKS | OTHERS


def state_space(seed, **shape):
    graph = random_graph(seed, and_share=0, **shape)
    nx.set_node_attributes(graph, admissible_h(graph, seed), "h")
    nx.set_edge_attributes(graph, {link: "{}>{}".format(*link) for link in graph.edges}, "label")
    return graph


GRAPHS = [state_space(seed, most=9) for seed in range(80)]


def check_honest(result, graph):
    best = best_cost(graph)
    assert result.lower_bound <= best or result.lower_bound == pytest.approx(best)
    assert bool(result) == result.solved == (result.status == "solved")
    if result.status == "unsolvable":
        assert best == math.inf
    if not result:
        assert (result.cost, result.path, result.optimal) == (math.inf, None, False)
        assert (result.reason is None) == (result.status == "unsolvable")
        return
    path = result.path
    chosen = {a: [b] for a, b in pairwise(path)} | {path[-1]: []}
    assert chosen in list(solution_graphs(graph))
    assert list(result.solution) == path
    assert result.actions == [f"{a}>{b}" for a, b in pairwise(path)]
    costs = [cost_of(graph, chosen), *([best] if result.optimal else [])]
    for cost in costs:
        assert result.cost == (pytest.approx(cost) if isinstance(cost, float) else cost)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", SEARCHES)
def test_paths_are_valid_and_claims_true(name, form):
    for graph in GRAPHS:
        result = SEARCHES[name](FORMS[form](graph))
        check_honest(result, graph)
        best = best_cost(graph)
        if name != "beam":
            assert result.status == ("solved" if best < math.inf else "unsolvable")
        if result and name in EXACT:
            assert result.optimal
        if result and name in WITHIN_TWICE:
            assert result.cost <= 2 * best
        if result and name in FEWEST_LINKS:
            assert len(result.path) == min(map(len, solution_graphs(graph)))


@pytest.mark.parametrize(
    "costs",
    [
        [0, 1, 2**53, 2**53 + 1, 10**400],
        [1, 2**51, 2**51 + 1, 2**52 - 1],
        [1, 2, Fraction(1, 3), Fraction(2, 3)],
        [1, Decimal("0.1"), Decimal("0.2"), Decimal("0.3")],
        [0.1, 0.2, 0.3, 1],
    ],
)
@pytest.mark.parametrize("name", SEARCHES)
def test_every_type_of_number(name, costs):
    for seed in range(25):
        graph = state_space(seed, costs=costs)
        for form in ("graph", "callbacks", "prepared"):
            result = SEARCHES[name](FORMS[form](graph))
            check_honest(result, graph)
            assert result.optimal or not result or name not in EXACT


@pytest.mark.parametrize("name", SEARCHES)
def test_limits(name):
    for seed, graph in enumerate(GRAPHS):
        best = best_cost(graph)
        for limit in ({"max_expansions": seed % 4}, {"max_cost": seed % 9}, {"time_limit": 0}):
            for form in ("graph", "prepared"):
                result = SEARCHES[name](FORMS[form](graph), **limit)
                check_honest(result, graph)
                assert result.stats.expanded <= limit.get("max_expansions", math.inf)
                assert result.reason in (None, "width", *limit)
                assert not result or result.cost <= limit.get("max_cost", math.inf)
                if name in EXACT and best <= limit.get("max_cost", -1):
                    assert result.cost == best
                assert result.base is None or result.base.start == 0
                assert 0 in result.explored or result.reason == "time_limit"


@pytest.mark.parametrize("name", SEARCHES)
def test_traces_trees_and_pickles(name):
    for graph in GRAPHS[:40]:
        plain, result = SEARCHES[name](graph), SEARCHES[name](graph, trace=True)
        assert (plain.path, plain.stats, plain.trace) == (result.path, result.stats, None)
        assert sum(not step.solved for step in result.trace) == result.stats.expanded
        for step in result.trace:
            assert step.selected.place in step.open or name == "bidirectional"
            assert not set(step.open) & step.closed
        assert len(result.trace.table().splitlines()) == len(result.trace) + 1
        if result:
            assert nx.is_arborescence(result.tree)
            assert result.pointer_path(result.path[-1])[0] == 0
            assert all(result.explored.has_edge(*link) for link in result.solution.edges)
        copy = pickle.loads(pickle.dumps(result))
        assert (str(copy), copy.trace.table()) == (str(result), result.trace.table())


@pytest.mark.parametrize("name", SEARCHES)
def test_on_step_stops_the_search(name):
    chain = nx.path_graph(9, nx.DiGraph)
    result = SEARCHES[name](chain, 0, 8, on_step=lambda step: step.index == 2)
    assert (result.status, result.reason, result.stats.expanded) == ("stopped", "on_step", 2)


@pytest.mark.parametrize("name", SEARCHES)
def test_another_goal_and_without(name):
    for seed, graph in enumerate(GRAPHS):
        goal, gone = random.Random(seed).sample(list(graph), 2)
        asked = graph.copy()
        nx.set_node_attributes(asked, {node: node == goal for node in graph}, "goal")
        asked.remove_edges_from(list(graph.out_edges(gone)))
        for form in ("graph", "callbacks", "prepared"):
            check_honest(SEARCHES[name](FORMS[form](graph), goal=goal, without=[gone]), asked)


@pytest.mark.parametrize("name", SEARCHES)
def test_partly_explored_graphs(name):
    for graph in GRAPHS:
        part = andor.explore(graph, max_nodes=4)
        for form in ("graph", "prepared"):
            check_honest(SEARCHES[name](FORMS[form](part)), graph)


@pytest.mark.parametrize("name", [name for name in SEARCHES if name != "solve"])
@pytest.mark.parametrize("form", FORMS)
def test_and_nodes_and_negative_weights_are_refused(name, form):
    graph = nx.DiGraph([("s", "a"), ("a", "t")], start="s")
    graph.nodes["t"]["goal"] = True
    graph.nodes["a"]["kind"] = "and"
    with pytest.raises(andor.ProblemError, match="'a' is an AND node"):
        SEARCHES[name](FORMS[form](graph))
    graph.nodes["a"]["kind"] = "or"
    graph["s"]["a"]["weight"] = -1
    with pytest.raises(andor.ProblemError, match="'s' -> 'a' has the negative weight -1"):
        SEARCHES[name](FORMS[form](graph))


@pytest.mark.parametrize("name", SEARCHES)
def test_the_cheapest_parallel_link_counts(name):
    links = {"s": [("t", 8, "dear"), ("t", 3, "cheap"), ("t", 5, "fair")], "t": []}
    back = {"t": [("s", weight, label) for _, weight, label in links["s"]], "s": []}
    graph = nx.MultiDiGraph([("s", t, {"weight": w, "label": x}) for t, w, x in links["s"]])
    problem = andor.Problem("s", links.get, predecessors=back.get)
    for each in (graph, andor.prepare(graph), problem):
        result = SEARCHES[name](each, "s", "t")
        assert (result.cost, result.actions) == (3, ["cheap"])


@pytest.mark.parametrize("costs", [range(6), [0.1, 0.7, 1e-9, 1e9], [Fraction(1, 3), 2**60, 1]])
def test_landmarks_are_admissible_on_directed_disconnected_graphs(costs):
    for seed in range(40):
        graph = random_graph(seed, and_share=0, costs=costs, most=10)
        if seed % 2:  # a symmetric graph has a table of its own kind
            graph = nx.Graph(graph)
            nx.set_node_attributes(graph, 0, "cost")
        prepared = pickle.loads(pickle.dumps(andor.prepare(graph, landmarks=1 + seed % 3)))
        for start in graph:
            for goal in (None, seed % len(graph), [0, 1]):
                expected = andor.uniform_cost(graph, start, goal).cost
                result = andor.astar(prepared, start, goal)
                assert result.cost == (
                    pytest.approx(expected) if type(expected) is float else expected
                )
                assert result.optimal == result.solved
