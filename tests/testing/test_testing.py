"""The assertions, the strategies and check_search."""

import heapq
import inspect
import math
import subprocess
import sys
from functools import partial

import networkx as nx
import pytest
from hypothesis import given, settings, strategies as st

import andor
from andor import testing, verify


def textbook_astar(graph, reopens=True, lowers=True, delayed=True):
    start = graph.graph["start"]
    g, closed, waiting = {start: 0}, set(), [(0, 0, [start])]
    while waiting:
        _, cost, path = heapq.heappop(waiting)
        if graph.nodes[path[-1]]["goal"]:
            return path
        closed.add(path[-1])
        for child, link in graph[path[-1]].items():
            offer = cost + link["weight"]
            if not delayed and graph.nodes[child]["goal"]:
                return [*path, child]
            if child not in g or (lowers and offer < g[child] and (reopens or child not in closed)):
                g[child] = offer
                heapq.heappush(waiting, (offer + graph.nodes[child]["h"], offer, [*path, child]))
    return None


def caches_failures(graph):
    """Depth-first with a memo, which also keeps what was learnt while a cycle was cut."""
    memo = {}

    def best(node, above):
        if graph.nodes[node]["goal"]:
            return 0, [node]
        if node in above:
            return math.inf, None
        if node not in memo:
            below = [(x["weight"], best(c, above | {node})) for c, x in graph[node].items()]
            options = [(weight + cost, [node, *path]) for weight, (cost, path) in below if path]
            memo[node] = min(options, default=(math.inf, None))
        return memo[node]

    return best(graph.graph["start"], set())[1]


def test_right_searches_pass():
    testing.check_search(textbook_astar, examples=400)
    testing.check_search(andor.astar, examples=200)
    for measure in ("sum", "max", "expected", "shared"):
        testing.check_search(andor.solve, and_or=True, measure=measure, examples=60)
    testing.check_search(andor.ao_star, and_or=True, examples=200)


@pytest.mark.parametrize(
    ("search", "most_nodes"),
    [
        (partial(textbook_astar, reopens=False), 4),
        (partial(textbook_astar, lowers=False), 3),
        (partial(textbook_astar, delayed=False), 3),
        (caches_failures, 4),
        (andor.greedy, 3),
        (lambda graph: None, 1),
        (lambda graph: [0, graph.graph["goal"]], 2),
        (lambda graph: 1 / 0, 1),
    ],
)
def test_broken_searches_are_caught_and_shrunk(search, most_nodes):
    with pytest.raises(AssertionError) as caught:
        testing.check_search(search)
    graph = caught.value.graph
    assert len(graph) <= most_nodes
    assert verify.admissible(graph)
    rebuilt = {"andor": andor}
    exec(str(caught.value).partition("\n\n")[2], rebuilt)
    assert nx.utils.graphs_equal(rebuilt["graph"], graph)


def test_early_termination_is_caught_on_and_or_graphs():
    with pytest.raises(AssertionError, match="not optimal"):
        testing.check_search(partial(andor.gbf_star, delayed=False), and_or=True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs interval timers")
def test_a_search_that_never_halts_is_caught(monkeypatch):
    monkeypatch.setattr(testing.searches, "_PATIENCE", 0.1)

    def stuck_on_cycles(graph):
        while not nx.is_directed_acyclic_graph(graph):
            pass
        return textbook_astar(graph)

    with pytest.raises(AssertionError, match="did not halt"):
        testing.check_search(stuck_on_cycles, max_nodes=2)


def test_assertions_pass_only_on_proof():
    line = andor.Problem(0, lambda n: [(n + 1, 1)], 3)
    testing.assert_admissible(line, lambda n: 3 - n)
    with pytest.raises(AssertionError, match=r"at 0, h = 6 but h\* = 3\n  path: 0 -> 1 -> 2 -> 3"):
        testing.assert_admissible(line, lambda n: 6 - 2 * n)
    with pytest.raises(AssertionError, match="undecided, since max_nodes"):
        testing.assert_admissible(line, lambda n: 3 - n, max_nodes=2)
    verdicts = set(verify.__all__) - {"Counterexample", "Exact", "Verdict", "check", "exact"}
    assert {f"assert_{name}" for name in verdicts} < set(testing.__all__)


def test_without_proof_an_assertion_fails_only_on_a_counterexample():
    line = andor.Problem(0, lambda n: [(n + 1, 1), (n - 1, 1)], 500)
    testing.assert_admissible(line, lambda n: abs(500 - n), max_nodes=50, proof=False)
    testing.assert_dominates(line, abs, abs, strict=False, max_nodes=50, proof=False)
    testing.assert_prop_g(line, max_nodes=50, proof=False)
    with pytest.raises(AssertionError, match=r"h = 2 but h\* <= 1"):
        testing.assert_admissible(line, lambda n: 2 * abs(500 - n), max_nodes=50, proof=False)
    assert "h: " in (text := str(inspect.signature(testing.assert_consistent)))
    assert "proof: bool = True" in text


def test_a_search_may_rely_on_consistency():
    never_reopens = partial(textbook_astar, reopens=False)
    testing.check_search(never_reopens, consistent=True, examples=500)
    with pytest.raises(AssertionError, match="where h is consistent") as caught:
        testing.check_search(partial(textbook_astar, lowers=False), consistent=True)
    assert verify.consistent(caught.value.graph)


@pytest.mark.parametrize("measure", ["sum", "max", "expected"])
def test_even_the_graphs_of_shrinking_keep_the_promises(measure):
    seen = []

    def fails_on_four_nodes(graph):
        seen.append(graph)
        return andor.solve(graph) if len(graph) < 4 else None

    options = {"and_or": True, "measure": measure, "consistent": True, "examples": 6}
    for acyclic in (True, False):
        with pytest.raises(AssertionError):
            testing.check_search(fails_on_four_nodes, acyclic=acyclic, **options)
        assert all(map(nx.is_directed_acyclic_graph, seen)) == acyclic
    assert all(verify.consistent(graph) and verify.admissible(graph) for graph in seen)
    assert 0 < max(h for graph in seen for _, h in graph.nodes(data="h")) < math.inf


def test_a_search_may_rely_on_there_being_no_cycle():
    testing.check_search(caches_failures, acyclic=True, examples=300)


def by_networkx(search, graph, **options):
    try:
        return search(graph, graph.graph["start"], graph.graph["goal"], **options)
    except nx.NetworkXNoPath:
        return None


def refuse_negatives(graph):
    """Named and shaped like the library's look for a negative weight, which does not count."""
    assert all(graph[a][b]["weight"] >= 0 for a, b in nx.edge_bfs(graph, graph.graph["start"]))
    return textbook_astar(graph)


def astar_with_a_perfect_h(graph):
    def h(node):
        return nx.single_source_dijkstra_path_length(graph, node).get(graph.graph["goal"], 0)

    return andor.astar(graph, h=h)


@pytest.mark.parametrize(
    "search",
    [
        textbook_astar,
        andor.astar,
        lambda graph: andor.ida_star(graph).path,
        lambda graph: andor.astar(graph) and andor.astar(graph),
        lambda g: by_networkx(nx.astar_path, g, heuristic=lambda node, _: g.nodes[node]["h"]),
    ],
)
def test_astar_is_efficient(search):
    testing.check_search(search, efficient=True, examples=200)


@pytest.mark.parametrize(
    "search",
    [
        partial(by_networkx, nx.dijkstra_path),
        partial(by_networkx, nx.shortest_path, weight="weight"),
        andor.uniform_cost,
        lambda graph: andor.uniform_cost(graph).path,
        lambda graph: textbook_astar(nx.DiGraph(graph)),
        lambda graph: andor.astar(graph, h=verify.exact(graph).h),
        andor.solve,
        refuse_negatives,
        astar_with_a_perfect_h,
    ],
)
def test_a_search_that_reads_too_much_is_not_efficient(search):
    testing.check_search(search, examples=30)
    with pytest.raises(AssertionError, match="it read the links of") as caught:
        testing.check_search(search, efficient=True, consistent=True)
    assert len(caught.value.graph) <= 3


def test_options_that_cannot_apply_are_refused():
    with pytest.raises(andor.ProblemError, match="path search"):
        testing.check_search(andor.solve, and_or=True, efficient=True)
    with pytest.raises(andor.ProblemError, match="recursive measure"):
        testing.check_search(andor.solve, and_or=True, measure="shared", consistent=True)


def test_only_the_strategies_need_hypothesis():
    script = (
        "import sys; sys.modules['hypothesis'] = None\n"
        "import andor.testing as t, networkx as nx\n"
        "t.assert_admissible(nx.path_graph(2), {}, goal=1)\n"
        "assert 'andor.kernel' not in sys.modules\n"
        "t.and_or_graphs()"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "ImportError: strategies need Hypothesis" in run.stderr


@settings(max_examples=40)
@given(st.data(), testing.state_space_graphs())
def test_astar_keeps_the_theorems_under_drawn_heuristics(data, graph):
    h = data.draw(testing.consistent_heuristics(graph))
    verdict = verify.run(graph, andor.astar(graph, h=h, trace=True))
    assert verdict.holds
    assert verdict.theorems["no reopening"]


@settings(max_examples=40)
@given(st.data(), testing.and_or_graphs())
def test_ao_star_is_optimal_under_drawn_heuristics(data, graph):
    testing.assert_consistent(graph, data.draw(testing.consistent_heuristics(graph)))
    h = data.draw(testing.admissible_heuristics(graph))
    testing.assert_admissible(graph, h)
    testing.assert_optimal(graph, andor.ao_star(graph, h=h))


@settings(max_examples=40)
@given(st.data(), testing.state_space_graphs() | testing.and_or_graphs())
def test_inconsistent_heuristics_are_admissible(data, graph):
    h = data.draw(testing.inconsistent_heuristics(graph))
    assert (verify.admissible(graph, h).holds, verify.consistent(graph, h).holds) == (True, False)
