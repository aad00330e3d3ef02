"""Each claim is proved or names what it rests on; input is applied or refused; limits hold."""

import gc
import json
import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from itertools import count, islice

import networkx as nx
import pytest

import andor
from andor import AndOrGraph, Link, Problem, ProblemError, Reduction, Rule, solve
from andor.cli import main
from andor.domains import sliding_tiles

PATH_SEARCHES = [andor.astar, andor.uniform_cost, andor.ida_star, andor.branch_and_bound]


def rebate(size):
    """The direct link costs 2. A detour over all the other nodes ends in a refund, and costs 1."""
    graph = nx.DiGraph(start=0)
    graph.add_edge(0, size - 1, weight=2)
    nx.add_path(graph, range(size), weight=1)
    graph.add_edge(size - 2, size - 1, weight=3 - size)
    graph.add_node(size - 1, goal=True)
    return graph


def as_callbacks(graph):
    def successors(node):
        return [(child, link["weight"]) for child, link in graph[node].items()]

    return Problem(0, successors, {len(graph) - 1})


@pytest.mark.parametrize("search", PATH_SEARCHES)
def test_a_path_search_checks_a_small_or_prepared_graph_whole(search):
    for problem in (rebate(1000), andor.prepare(rebate(1001))):
        with pytest.raises(ProblemError, match="negative"):
            search(problem)


@pytest.mark.parametrize("search", [andor.astar, andor.uniform_cost, andor.ida_star])
def test_on_a_larger_graph_it_names_the_assumption(search):
    result = search(rebate(1001))
    assert (result.cost, result.assumes) == (2, ("no unseen cost is negative",))


def test_solve_reads_small_callbacks_whole():
    small, large = solve(as_callbacks(rebate(1000))), solve(as_callbacks(rebate(1100)))
    assert (small.cost, small.optimal, small.assumes) == (1, True, ())
    assert (large.cost, large.assumes) == (2, ("no unseen cost is negative",))
    assert solve(rebate(1100)).cost == 1


def ferry(**island):
    graph = nx.DiGraph(start="port")
    graph.add_weighted_edges_from([("port", "bay", 8), ("port", "isle", 2), ("isle", "bay", 3)])
    graph.add_node("bay", goal=True)
    graph.add_node("isle", **island)
    return graph


def test_an_assumption_is_shown_wherever_the_claim_is(tmp_path, capsys):
    result, words = andor.astar(ferry(h=50)), "optimal if h is admissible"
    assert words in str(result)
    assert words in repr(result)
    assert "if h is admissible" in andor.to_graphviz(result).source
    assert "if h is admissible" in str(andor.compare(ferry(h=50), ["astar"]))
    andor.save(ferry(h=50), path := tmp_path / "ferry.json")
    assert main(["solve", str(path), "-a", "astar", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["assumes"] == ["h is admissible"]


@pytest.mark.parametrize("search", [andor.astar, andor.ao_star, andor.proof_number])
def test_unsolvable_by_an_infinite_h_says_so(search):
    graph = ferry(h=math.inf)
    graph.remove_edge("port", "bay")
    result = search(graph)
    assert (result.status, result.assumes) == ("unsolvable", ("h is admissible",))
    assert "if h is admissible" in str(result)


def test_what_is_proved_assumes_nothing():
    assert solve(ferry(h=50)).assumes == ()
    assert andor.astar(andor.prepare(ferry(), landmarks=2)).assumes == ()
    links = andor.Measure(lambda _, children: sum(1 + value for _, value in children))
    assert solve(ferry(), measure=links).assumes == ("the measure is monotone",)


@pytest.mark.parametrize("search", [andor.astar, andor.ida_star, andor.ao_star, andor.lao_star])
def test_own_h_is_dropped_for_another_weight(search):
    graph = ferry(h=3)
    nx.set_edge_attributes(graph, dict(zip(graph.edges, [3, 1, 1], strict=True)), "hours")
    assert search(graph, weight="hours").cost == 2


def test_own_h_is_dropped_for_another_measure():
    rules = {
        "paint": [Rule(cost=7), Rule(["crew"])],
        "crew": [Rule(["left", "right"])],
        "left": [Rule(cost=4)],
        "right": [Rule(cost=4)],
    }
    job = Reduction("paint", rules.get, h={"crew": 8}, measure="sum")
    assert [solve(job).cost, solve(job, measure="max").cost] == [7, 4]


@pytest.mark.parametrize("call", [andor.astar, andor.ao_star, andor.verify.consistent])
def test_an_h_table_for_other_nodes_is_refused(call):
    with pytest.raises(ProblemError, match="no key of h is a node"):
        call(ferry(), h={"Isle": 3})


def test_a_problem_with_pruned_moves_refuses_other_goals():
    jammed = sliding_tiles.puzzle((2, 1, 3, 0))
    assert solve(jammed).status == "unsolvable"
    with pytest.raises(ProblemError, match="own goal"):
        solve(jammed, goal=(2, 1, 0, 3))


@pytest.mark.parametrize("search", [solve, andor.lao_star])
@pytest.mark.parametrize("length", [30, 55, 70])
def test_a_float_policy_with_rare_success(search, length):
    ladder = AndOrGraph(start=0, measure="expected")
    for rung in range(length):
        ladder.add_rule(rung, {rung + 1: {"p": 0.125}, 0: {"p": 0.875}}, cost=1)
        ladder.add_rule(rung, {rung + 1: {"p": 0.5}, 0: {"p": 0.5}}, cost=3)
    ladder.add_goal(length)
    # After one rung, a retry repeats all the rungs below: E(n + 1) = min((E(n) + cost) / p).
    least = Fraction(0)
    for _ in range(length):
        least = min((least + 1) * 8, (least + 3) * 2)
    assert search(ladder).cost == pytest.approx(float(least), rel=1e-9)


@pytest.mark.parametrize("search", [solve, andor.astar, andor.ao_star])
def test_a_decimal_beyond_floats_is_not_taken_for_infinite(search):
    graph = nx.DiGraph([(0, 1, {"weight": Decimal("1e500")}), (1, 2, {"weight": 0.25})])
    assert search(graph, 0, 2).solved


def test_goals_of_callbacks():
    line = Problem(0, lambda n: [(n + 1, 1)] if n < 9 else [])
    for goals in (iter([6, 5]), {"a": 6, "b": 5}.values(), range(5, 7), (n for n in (6, 5))):
        assert solve(line, goal=goals).cost == 5
    assert solve(line, goal=[]).status == "unsolvable"
    with pytest.raises(ProblemError, match="no goal"):
        solve(line)
    with pytest.raises(ProblemError, match="one node or several"):
        solve(line, goal=(6, 5))


def test_without_refuses_a_bare_node():
    cells = nx.grid_2d_graph(3, 3)
    walk = Problem((0, 0), lambda cell: [(other, 1) for other in cells[cell]], {(2, 2)})
    for problem in (cells, walk):
        with pytest.raises(ProblemError, match="list of nodes"):
            andor.astar(problem, (0, 0), (2, 2), without=(0, 1))


@pytest.mark.parametrize(
    ("builder", "link", "word"),
    [
        ("add_rule", {"qty": 3}, "count"),
        ("add_and", {"price": 3}, "weight"),
        ("add_or", {"cost": 3}, "weight"),
        ("add_or", {"count": 3}, "OR node"),
    ],
)
def test_a_builder_refuses_what_it_would_ignore(builder, link, word):
    with pytest.raises(ProblemError, match=word):
        getattr(AndOrGraph(), builder)("top", {"part": link})


def test_a_named_weight_must_be_on_every_link_but_a_builder_s():
    graph = ferry()
    graph["port"]["isle"]["hours"] = graph["isle"]["bay"]["hours"] = 4
    with pytest.raises(ProblemError, match="has no 'hours'"):
        solve(graph, weight="hours")
    built = AndOrGraph(start="tea")
    built.add_rule("tea", {"water": {"hours": 3}})
    built.add_goal("water")
    assert solve(built, weight="hours").cost == 3


def test_a_result_says_when_it_counted_links():
    graph = nx.DiGraph([(0, 1, {"km": 4, "street": "lane"})])
    assert "km" in str(solve(graph, 0, 1))
    assert "street" not in str(solve(graph, 0, 1))
    assert "km" not in str(solve(graph, 0, 1, weight="km"))


def test_a_count_under_expected_cost_is_refused():
    graph = AndOrGraph(start="draw", measure="expected")
    graph.add_rule("draw", {"card": {"p": 1, "count": 2}})
    graph.add_goal("card", 1)
    with pytest.raises(ProblemError, match="count"):
        solve(graph)


def test_a_chance_without_a_measure_is_refused_in_every_form():
    def toss(side):
        return [Link("heads", 1, p=0.5), Link("tails", 5, p=0.5)] if side == "coin" else []

    graph = nx.DiGraph([("coin", "heads", {"p": 0.5}), ("coin", "tails", {"p": 0.5})], start="coin")
    for problem in (Problem("coin", toss), graph):
        for call in (solve, andor.astar, andor.count_solutions):
            with pytest.raises(ProblemError, match="probability"):
                call(problem, goal=["heads", "tails"])


def test_a_solution_names_the_parallel_link_that_it_takes():
    graph = nx.MultiDiGraph([(0, 1, "toll", {"weight": 7}), (0, 1, "free", {"weight": 3})])
    for weight in ("weight", lambda a, b, links: min(each["weight"] for each in links.values())):
        for search in (solve, andor.astar):
            assert search(graph, 0, 1, weight=weight).solution[0][1]["key"] == "free"


def test_float_quantities_come_out_whole():
    graph = AndOrGraph(start="crate")
    graph.add_rule("crate", {"tin": 100})
    graph.add_rule("tin", {"salt": 0.55})
    graph.add_goal("salt")
    assert 100 * 0.55 > 55
    assert solve(graph).shopping_list == {"salt": 55}


def test_solutions_of_an_endless_problem_follow_h():
    asked = []

    def rules(n):
        asked.append(n)
        return [Rule()] if n == 30 else [Rule([n + 1], 1), Rule([n - 1], 1), Rule([n + 2], 3)]

    series = andor.solutions(Reduction(0, rules, h=lambda n: abs(30 - n)))
    assert [each.cost for each in islice(series, 2)] == [30, 31]
    assert len(asked) == len(set(asked)) < 100


ENDLESS = {
    "successors": Problem(0, lambda n: ((m, 1) for m in count(n + 1)), {-1}),
    "rules": Reduction(0, lambda n: (Rule([m]) for m in count(n + 1))),
    "parts": Reduction(0, lambda n: [Rule(count(n + 1))]),
}


@pytest.mark.parametrize("problem", ENDLESS.values(), ids=ENDLESS)
def test_an_endless_callback_meets_every_limit(problem):
    for search in (solve, andor.ao_star, andor.proof_number):
        assert search(problem, time_limit=0.02).reason == "time_limit"
    assert len(andor.explore(problem, max_nodes=50)) <= 50
    assert andor.verify.admissible(problem, lambda n: 0, max_nodes=50).holds is None
    with pytest.raises(andor.LimitError) as caught:
        andor.count_solutions(problem, time_limit=0.02)
    assert caught.value.reason == "time_limit"
    assert isinstance(caught.value, TimeoutError)
    assert isinstance(caught.value, ProblemError)


def test_threads_leave_the_collector_alone():
    def work(_):
        for _ in range(300):
            andor.solved_labeling(graph)
            andor.ao_star(graph, time_limit=60)

    graph, interval = ferry(), sys.getswitchinterval()
    before = gc.isenabled(), gc.get_threshold()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(4)))
    finally:
        sys.setswitchinterval(interval)
    assert (gc.isenabled(), gc.get_threshold()) == before


def test_the_shared_prover_runs_after_the_main_thread_has_ended():
    script = """
import itertools, threading, andor
cover = andor.AndOrGraph(start="edges", measure="shared")
cover.add_and("edges", edges := list(itertools.combinations(range(7), 2)))
for edge in edges: cover.add_or(edge, edge)
for end in range(7): cover.add_goal(end, 1)
def late():
    threading.main_thread().join()
    print(repr(andor.solve(cover)), "clingo" in __import__("sys").modules)
threading.Thread(target=late).start()
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout == "<Result solved, shared, cost 6, optimal> True\n", run.stderr
