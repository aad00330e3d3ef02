import csv
import math
import os
import pickle
import random
import signal
import subprocess
import sys
import threading
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, islice, product
from time import perf_counter

import networkx as nx
import pytest
from oracle import FORMS, as_reduction, best_cost, chosen_in, cost_of, random_graph, solution_graphs

import andor
from andor.shared import subproblems
from andor.support.limits import Stop

COSTS = {
    "small": range(6),
    "mostly free": [0, 0, 1],
    "negative": range(-3, 6),
    "rarely negative": range(-1, 12),
    "fractions": [Fraction(n, d) for n in range(4) for d in (3, 7)],
    "decimals": [Decimal(text) for text in ("0.1", "0.2", "0.3", "1.000000000000000001")],
    "huge": [1, 2, *[10**400 + k for k in range(3)], 2 * 10**400],
    "floats": [0.1, 0.2, 0.3, math.pi, math.e, 1e-5, 1e6 / 3, -0.7],
}


def shared(problem, **options):
    return andor.solve(problem, measure="shared", **options)


def random_rules(seed, costs=range(6)):
    """A graph with far more choice and sharing than ``random_graph``; two in three are cyclic."""
    rng = random.Random(seed)
    size = rng.randint(3, 7)
    graph = andor.AndOrGraph(start="s")
    graph.add_and("s", rng.sample(range(size), rng.randint(1, 3)))
    for item in range(size):
        pool = range(size) if seed % 3 else range(item + 1, size)
        for _ in range(rng.randint(1, 4)):
            needs = rng.sample(pool, min(len(pool), rng.choice([0, 1, 1, 2, 2, 3])))
            graph.add_rule(item, needs, rng.choice(costs))
    return graph


def set_cover(seed, elements, sets, each, costs=range(1, 20)):
    rng = random.Random(seed)
    graph = andor.AndOrGraph(start="s")
    graph.add_and("s", range(elements))
    for k in range(sets):
        graph.add_goal(f"set {k}", rng.choice(costs))
    for element in range(elements):
        graph.add_or(element, [f"set {k}" for k in rng.sample(range(sets), each)])
    return graph


def max_cut(edges):
    """Each side of a vertex earns the clauses that it satisfies: |E| + the cut in all."""
    graph = andor.AndOrGraph(start="s")
    vertices = sorted({vertex for edge in edges for vertex in edge})
    graph.add_and("s", vertices)
    for vertex, side in product(vertices, (0, 1)):
        graph.add_rule(vertex, [(edge, side) for edge in edges if vertex in edge])
    for edge, side in product(edges, (0, 1)):
        graph.add_goal((edge, side), -1)
    return graph


@pytest.fixture(scope="module")
def hard():
    return max_cut(list(nx.gnm_random_graph(120, 700, seed=1).edges))


def shape(chosen):
    return frozenset((node, frozenset(children)) for node, children in chosen.items())


def assert_valid(graph, result):
    chosen = chosen_in(result)
    assert nx.is_directed_acyclic_graph(result.solution)
    assert nx.descendants(result.solution, result.start) == chosen.keys() - {result.start}
    for node, children in chosen.items():
        if graph.nodes[node].get("goal"):
            assert not children
        elif graph.nodes[node]["kind"] == "and":
            assert set(children) == set(graph[node]) != set()
        else:
            assert len(children) == 1
            assert children[0] in graph[node]
    assert cost_of(graph, chosen, "shared") == result.cost or math.isclose(
        cost_of(graph, chosen, "shared"), result.cost
    )


def assert_least(graph, result, least):
    if least == math.inf:
        assert (result.status, result.cost) == ("unsolvable", math.inf)
        return
    assert_valid(graph, result)
    assert result.optimal
    if isinstance(least, float) or isinstance(result.cost, float):
        assert result.lower_bound - 1e-9 <= least <= result.cost + 1e-9 <= least + 1e-6
    else:
        assert result.cost == result.lower_bound == least


@pytest.mark.parametrize("costs", COSTS)
def test_agrees_with_brute_force(costs):
    for seed in range(50):
        for graph in (
            random_graph(seed, costs=COSTS[costs], most=12),
            random_rules(seed, COSTS[costs]),
        ):
            assert_least(graph, shared(graph), best_cost(graph, "shared"))


@pytest.mark.slow
@pytest.mark.parametrize("costs", COSTS)
def test_agrees_with_brute_force_at_length(costs):
    for seed in range(50, 400):
        graph = random_rules(seed, COSTS[costs])
        assert_least(graph, shared(graph), best_cost(graph, "shared"))


@pytest.mark.parametrize("anneal", [True, False])
@pytest.mark.parametrize("costs", ["small", "fractions", "huge", "floats"])
def test_covers_that_simplifying_cannot_solve(costs, anneal, monkeypatch):
    if not anneal:  # a bound that is too high would hide behind a plan that is already the best
        monkeypatch.setattr(subproblems.Subproblem, "_anneal", lambda *_: None)
    for seed in range(6):
        graph = set_cover(seed, 25, 9, 3, [cost for cost in COSTS[costs] if cost > 0])
        sets = [node for node, goal in graph.nodes(data="goal") if goal]
        least = min(
            sum(graph.nodes[each]["cost"] for each in picked)
            for size in range(10)
            for picked in map(set, combinations(sets, size))
            if not any(picked.isdisjoint(graph[element]) for element in range(25))
        )
        assert_least(graph, shared(graph), least)


@pytest.mark.parametrize("idle", ["_sweep", "_branch"])
@pytest.mark.parametrize("costs", ["mostly free", "huge", "floats"])
def test_frontiers_or_branching_alone_close_the_gap(costs, idle, monkeypatch):
    graphs = [set_cover(seed, 30, 11, 3, [c for c in COSTS[costs] if c > 0]) for seed in range(4)]
    least = [shared(graph).cost for graph in graphs]
    monkeypatch.setattr(subproblems.CoreGuided, "find_cuts", lambda *_: None)
    monkeypatch.setattr(subproblems, "_FIRST_QUESTIONS", 0)
    monkeypatch.setattr(subproblems, "_MOST_SWEEP_EFFORT", math.inf)
    monkeypatch.setattr(subproblems.Subproblem, "_anneal", lambda self, _: self.budget.check())
    monkeypatch.setattr(subproblems.Subproblem, idle, lambda *_: ())
    for graph, cost in zip(graphs, least, strict=True):
        assert_least(graph, shared(graph, time_limit=20), cost)


@pytest.mark.parametrize("seed", range(4))
def test_maximum_cut(seed):
    edges = list(nx.gnm_random_graph(9, 20, seed=seed).edges)
    cut = max(sum(side[a] != side[b] for a, b in edges) for side in product((0, 1), repeat=9))
    graph = max_cut(edges)
    assert_least(graph, shared(graph), -len(edges) - cut)


@pytest.mark.parametrize("form", [*FORMS.values(), as_reduction], ids=[*FORMS, "reduction"])
def test_every_form_of_problem(form):
    for seed in range(40):
        graph = random_graph(
            seed, costs=COSTS[("negative", "fractions", "huge")[seed % 3]], most=10
        )
        result = shared(form(graph))
        assert (result.cost, result.measure) == (best_cost(graph, "shared"), "shared")
        cheapest = sorted(cost_of(graph, chosen, "shared") for chosen in solution_graphs(graph))[:3]
        listed = islice(andor.solutions(form(graph), measure="shared"), 3)
        assert [each.cost for each in listed] == cheapest


@pytest.mark.parametrize("costs", COSTS)
def test_lists_every_solution_once_cheapest_first(costs):
    for seed in range(12):
        for graph in (random_graph(seed, costs=COSTS[costs]), random_rules(seed, COSTS[costs])):
            every = {shape(c): cost_of(graph, c, "shared") for c in solution_graphs(graph)}
            results = list(islice(andor.solutions(graph, measure="shared"), 20))
            listed = [every[shape(chosen_in(result))] for result in results]
            expected = sorted(every.values())[:20]
            assert listed == (pytest.approx(expected) if costs == "floats" else expected)
            assert len({shape(chosen_in(result)) for result in results}) == len(results)


def shelf(saw=10, work=1, kit=15):
    graph = andor.AndOrGraph(start="r")
    graph.add_rule("r", ["a", "b"])
    graph.add_rule("r", ["kit"])
    graph.add_rule("a", {"saw": 3}, work)
    graph.add_rule("b", ["saw"], work)
    graph.add_goal("saw", saw)
    graph.add_goal("kit", kit)
    return graph


@pytest.mark.parametrize("kind", [int, float, Fraction, Decimal])
def test_a_part_is_paid_once_in_its_own_type(kind):
    result = shared(shelf(kind(10), kind(1), kind(15)))
    assert (result.cost, type(result.cost), result.shopping_list) == (12, kind, {"saw": 1})


def test_tiny_floats_are_still_told_apart():
    assert shared(shelf(10e-12, 1e-12, 15e-12)).shopping_list == {"saw": 1}


def test_choices_never_close_a_cycle():
    graph = andor.AndOrGraph(start="s")
    graph.add_and("s", ["a", "b"])
    graph.add_or("a", {"b": 1, "t": 10})
    graph.add_or("b", {"a": 1, "t": 6})
    graph.add_goal("t")
    assert [result.cost for result in andor.solutions(graph, measure="shared")] == [7, 11, 16]


def test_unavailable_nodes_and_links():
    assert shared(shelf(), without=["saw"]).cost == 15
    assert shared(shelf(saw=math.inf)).cost == 15
    assert shared(shelf(), without=["saw", "kit"]).status == "unsolvable"
    assert shared(shelf(), without=["r"]).status == "unsolvable"
    assert shared(shelf(), weight=lambda a, b, _: None if b == "saw" else 0).cost == 15


@pytest.mark.parametrize("seed", range(60))
def test_stops_exactly_where_an_open_tip_could_matter(seed):
    graph = random_rules(seed)
    tip = random.Random(seed).randrange(3)
    graph.remove_edges_from(list(graph.out_edges(tip)))
    graph.add_node(tip, goal=True, cost=seed % 4)
    hoped = best_cost(graph, "shared")
    graph.add_node(tip, goal=False, unexpanded=True)
    real = best_cost(graph, "shared")
    result = shared(graph)
    if hoped < real:
        assert (result.cost, result.optimal, result.reason) == (real, False, "unexpanded")
        assert result.lower_bound == hoped
    else:
        assert_least(graph, result, real)


def test_among_negative_costs_any_tip_could_matter():
    graph = shelf(work=-1)
    graph.add_or("r", {"tip": 1000})
    graph.add_node("tip", unexpanded=True)
    result = shared(graph)
    assert (result.status, result.reason, result.lower_bound) == (
        "solved",
        "unexpanded",
        -math.inf,
    )


def test_max_cost():
    assert shared(shelf(), max_cost=12).optimal
    result = shared(shelf(), max_cost=11)
    assert (result.status, result.reason, result.solution) == ("stopped", "max_cost", None)
    assert 11 < result.lower_bound <= 12
    assert [each.cost for each in andor.solutions(shelf(), measure="shared", max_cost=14)] == [12]


@pytest.mark.parametrize("limit", ["time_limit", "max_expansions"])
def test_zero_is_a_limit(limit):
    result = shared(shelf(), **{limit: 0})
    assert (result.status, result.reason) == ("stopped", limit)
    assert [each.status for each in andor.solutions(shelf(), measure="shared", **{limit: 0})] == [
        "stopped"
    ]


def test_is_honest_wherever_it_is_stopped(monkeypatch):
    graph = set_cover(3, 14, 8, 3)
    least = shared(graph).cost
    outcomes = set()
    for looks in range(0, 10**6, 37):
        clock = iter(range(10**7))
        monkeypatch.setattr("andor.support.limits.perf_counter", lambda c=clock: next(c) / 1e9)
        result = shared(graph, time_limit=looks / 1e9)
        assert result.lower_bound <= least <= result.cost
        outcomes.add((result.status, result.optimal))
        if result:
            assert_valid(graph, result)
        if result.optimal:
            break
    assert outcomes == {("stopped", False), ("solved", False), ("solved", True)}


def test_a_time_limit_leaves_the_best_so_far(hard):
    started = perf_counter()
    result = shared(hard, time_limit=0.7)
    assert perf_counter() - started < 2
    assert (result.status, result.optimal, result.reason) == ("solved", False, "time_limit")
    assert -1400 <= result.lower_bound < result.cost < -1050  # a random cut earns 1050
    assert_valid(hard, result)
    assert pickle.loads(pickle.dumps(result)).choices == result.choices


def test_no_thread_outlives_a_stopped_run(hard):
    before = set(threading.enumerate())
    assert shared(hard, progress=lambda _: threading.active_count() > len(before), time_limit=20)
    for thread in set(threading.enumerate()) - before:
        thread.join(5)
        assert not thread.is_alive()


def test_progress_can_stop_it(hard):
    assert shared(hard, progress=lambda stats: stats.seconds > 0.3).reason == "progress"


@pytest.mark.skipif(os.name != "posix", reason="sends itself a signal")
def test_answers_ctrl_c(hard):
    timer = threading.Timer(0.5, signal.raise_signal, [signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            shared(hard, time_limit=30)
    finally:
        timer.cancel()


def test_an_infinite_problem_gives_its_best_so_far():
    problem = andor.Problem(0, lambda n: [(2 * n + 1, 1), (2 * n + 2, 1)], [5], kind=lambda _: "or")
    result = shared(problem, max_expansions=50)
    assert (result.cost, result.optimal, result.reason) == (2, False, "max_expansions")
    assert result.stats.expanded == 50
    assert any(tip for _, tip in result.explored.nodes(data="unexpanded"))
    assert shared(problem, time_limit=0.3).path == [0, 2, 5]


def test_later_edits_do_not_reach_the_solution():
    graph = shelf()
    result = shared(graph)
    graph.nodes["saw"]["cost"] = 99
    graph.remove_node("a")
    assert result.solution.nodes["saw"]["cost"] == 10
    assert "a" in result.solution


def test_deep_sharing_neither_recurses_nor_unfolds():
    graph = andor.AndOrGraph(start=0)
    for level in range(3000):
        graph.add_rule(level, [level + 1, level + 2], 1)
        graph.add_rule(level, [level + 2, level + 3], 3)
    for level in range(3000, 3003):
        graph.add_goal(level)
    result = shared(graph)
    assert (result.cost, result.optimal) == (3000, True)


def test_the_same_solution_in_every_process():
    script = (
        "import andor, shared.test_shared_cost as t;"
        "print(t.shared(t.set_cover(1, 40, 20, 3, [1])).choices)"
    )
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=os.path.dirname(os.path.dirname(__file__)),
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "12"
    }
    assert len(printed) == 1


def rows(table):
    return list(csv.DictReader(table.read_text(encoding="utf-8").splitlines()))


@pytest.mark.slow
def test_real_egraphs(data):
    proved = 0
    for row in rows(data / "egraphs" / "expected.csv"):
        graph = andor.load(data / "egraphs" / row["file"])
        best, bound = float(row["shared_best"]), float(row["shared_lower_bound"])
        result = shared(graph, time_limit=10)
        assert_valid(graph, result)
        assert bound - 1e-6 <= result.cost <= best + 0.005 * abs(best), row["file"]
        assert result.lower_bound <= best + 1e-6, row["file"]
        proved += result.optimal
    assert proved >= 33


@pytest.mark.slow
def test_smallest_cut_sets_of_real_fault_trees(data):
    for row in rows(data / "faulttree" / "expected.csv"):
        if "xor" not in row["constructs"]:
            counts = row["cut_sets_by_size_from_1"].split()
            smallest = next(size for size, count in enumerate(counts, 1) if count != "0")
            result = andor.solve(andor.load(data / "faulttree" / row["file"]))
            assert (result.cost, result.optimal) == (smallest, True), row["file"]


@pytest.mark.parametrize(
    "costs", [range(6), [0, 0.1, 0.7], [1, Fraction(1, 3)], [1, Decimal("0.1")], [1, 10**400]]
)
def test_shared_cost_has_a_solution_before_its_catalog_is_built(costs, monkeypatch):
    def out_of_time(*_, **__):
        raise Stop("time_limit")

    monkeypatch.setattr("andor.shared.solve.Translation", out_of_time)
    for seed in range(60):
        graph = random_graph(seed, costs=costs)
        result = andor.solve(graph, measure="shared", time_limit=60)
        assert result.solved == (best_cost(graph, "shared") < math.inf)
        if result.solved and result.reason is not None:
            assert (result.optimal, result.lower_bound) == (False, 0)
            assert andor.verify.solution_graph(graph, result)
            assert result.cost == pytest.approx(cost_of(graph, chosen_in(result), "shared"))
