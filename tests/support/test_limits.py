"""Long and large runs: time limits, Ctrl-C, memory, threads, and graphs that are deep or wide."""

import _thread
import itertools
import math
import pickle
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial, partialmethod

import networkx as nx
import pytest

import andor
from andor.support.limits import Budget, Stop

PATH_SEARCHES = [
    andor.astar,
    andor.greedy,
    andor.bidirectional,
    andor.breadth_first,
    andor.depth_first,
    andor.iterative_deepening,
    andor.ida_star,
    andor.branch_and_bound,
    partial(andor.beam, width=3),
    partial(andor.focal, epsilon=1),
    partial(andor.bf_star, f=lambda path: path.depth),
]
SEARCHES = [
    *PATH_SEARCHES,
    andor.solve,
    partial(andor.solve, measure="shared"),
    andor.ao_star,
    andor.lao_star,
    andor.proof_number,
    andor.backtracking,
    partial(andor.gbf_star, f1=lambda base: base.cost),
    lambda problem, **options: next(andor.solutions(problem, **options)),
]


def endless(callback=lambda: None):
    def onwards(n):
        callback()
        return [(2 * n + 1, 1), (2 * n + 2, 1)] if n < 2**40 else [(n + 1, 1)]

    return andor.Problem(0, onwards, -1, predecessors=lambda n: [(n - 1, 1)])


@pytest.mark.parametrize("search", SEARCHES)
def test_no_callback_begins_after_the_time_limit(search):
    calls = []

    def slow():
        calls.append(None)
        time.sleep(0.02)

    result = search(endless(slow), time_limit=0.05)
    assert (result.status, result.reason) == ("stopped", "time_limit")
    assert len(calls) <= 3


@pytest.mark.parametrize("search", [andor.astar, andor.ida_star, andor.ao_star, andor.solve])
def test_endless_successors_meet_the_time_limit(search):
    def successors(_):
        yield from ((n, 1) for n in range(1, 10**12))

    assert search(andor.Problem(0, successors, -1), time_limit=0.02).reason == "time_limit"


@pytest.mark.parametrize("search", [andor.astar, andor.depth_first, andor.ao_star])
def test_an_infinite_space_ends_with_a_message(search):
    result = search(endless(), max_memory=2**22)
    assert (result.status, result.reason) == ("stopped", "max_memory")
    assert "the space may be infinite" in str(result)


@pytest.mark.parametrize("search", [andor.iterative_deepening, andor.branch_and_bound])
def test_ctrl_c_reaches_a_loop_without_callbacks(search):
    graph = nx.complete_graph(30)
    graph.add_node("island")
    threading.Timer(0.05, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        search(graph, 0, "island", time_limit=60)


@pytest.mark.parametrize("search", [andor.astar, andor.ida_star, andor.ao_star])
def test_progress(search, capsys):
    reports = []
    result = search(endless(), progress=lambda stats: reports.append(stats) or len(reports) == 2)
    assert result.reason == "progress"
    assert 0 < reports[0].expanded < reports[1].expanded <= result.stats.expanded
    assert search(endless(), progress=True, time_limit=0.12).reason == "time_limit"
    assert capsys.readouterr().out == ""


def test_a_prepared_graph_serves_several_threads():
    prepared = pickle.loads(pickle.dumps(andor.prepare(nx.grid_2d_graph(60, 60))))

    def cost(n):
        search = (andor.astar, andor.bidirectional, andor.solve)[n % 3]
        return search(prepared, (0, 0), (n, 59), h=lambda cell: time.sleep(0) or 0).cost

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(cost, range(12))) == [n + 59 for n in range(12)]


def chain(size):
    graph = andor.AndOrGraph(start=0)
    for node in range(size):
        graph.add_rule(node, [node + 1], cost=1)
    graph.add_goal(size)
    return graph


def fan(size):
    graph = andor.AndOrGraph(start="all")
    graph.add_and("all", range(size))
    for node in range(size):
        graph.add_or(node, {"dear": 2, "cheap": 1})
    graph.add_goal("dear")
    graph.add_goal("cheap")
    return graph


@pytest.mark.parametrize("search", [andor.solve, andor.ao_star])
@pytest.mark.parametrize(
    ("shape", "size"),
    [
        (chain, 3000),
        (fan, 3000),
        pytest.param(chain, 500_000, marks=pytest.mark.slow),  # with its rules, a million deep
        pytest.param(fan, 100_000, marks=pytest.mark.slow),
    ],
)
def test_deep_and_wide_graphs(search, shape, size):
    result = search(shape(size))
    assert (result.cost, result.optimal) == (size, True)
    assert size < len(str(result)) < 100 * size


def side_tracks(n, size):
    if n == size:
        yield andor.Rule()
    elif isinstance(n, int):
        yield from (
            andor.Rule([("dead end", n)]),
            andor.Rule([n + 1], 1),
            andor.Rule([max(n - 1, 0)]),
        )


def many_options(n, size):
    yield from (
        [andor.Rule([each]) for each in range(1, size)] if n == 0 else [andor.Rule(cost=size)]
    )


@pytest.mark.parametrize("rules", [side_tracks, many_options])
@pytest.mark.parametrize("size", [5000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_deep_and_wide_reductions(rules, size):
    result = andor.solve(andor.Reduction(0, partial(rules, size=size)))
    assert (result.cost, result.optimal) == (size, True)


def test_a_long_two_way_path_has_one_solution():
    assert andor.count_solutions(nx.path_graph(20_000), 0, 19_999) == 1


@pytest.mark.parametrize("search", [andor.solve, andor.ao_star])
def test_the_time_limit_holds_between_the_kinds_of_a_nodes_children(search):
    calls = []

    def kind(node):
        calls.append(node)
        time.sleep(0.02)
        return "or"

    fanned = andor.Problem(0, lambda n: [(child, 1) for child in range(99)], -1, kind=kind)
    assert search(fanned, time_limit=0.05).reason == "time_limit"
    assert len(calls) <= 3


@pytest.mark.parametrize("size", [3000, pytest.param(200_000, marks=pytest.mark.slow)])
def test_long_paths(size):
    graph = nx.path_graph(size + 1, nx.DiGraph)
    for search in set(PATH_SEARCHES) - {andor.iterative_deepening}:
        result = search(graph, 0, size, h=lambda n: size - n)
        assert (result.cost, len(result.path)) == (size, size + 1)


def test_a_shared_solution_is_not_unfolded():
    graph = andor.AndOrGraph(start=0)
    for node in range(200):
        graph.add_rule(node, [(node, "left"), (node, "right")])
        graph.add_rule((node, "left"), [node + 1])
        graph.add_rule((node, "right"), [node + 1])
    graph.add_goal(200, cost=1)
    result = andor.solve(graph)
    assert result.cost == result.shopping_list[200] == 2**200
    assert len(str(result).splitlines()) < 1000


@pytest.mark.parametrize("options", [{}, {"trace": True}])
@pytest.mark.parametrize("search", [andor.solve, andor.ao_star, andor.gbf_star])
def test_the_time_may_run_out_at_any_moment(search, options, monkeypatch):
    def rules(n):
        for cut in range(1, n):
            yield andor.Rule([cut, n - cut], cost=Fraction(n, 3))
        yield andor.Rule(cost=n * n)

    statuses = []
    while None not in statuses:
        ticks = itertools.count()
        monkeypatch.setattr(Budget, "check", partialmethod(stop_after, ticks, len(statuses)))
        result = search(andor.Reduction(5, rules), time_limit=0.0, **options)
        copy = pickle.loads(pickle.dumps(result))
        assert copy.lower_bound <= 9 <= copy.cost == andor.solve(copy.explored).cost
        assert copy.solved or copy.base is None or copy.base.estimate <= 9
        statuses.append(result.reason)
    assert len(statuses) > 20
    assert result.cost == 9


def stop_after(budget, ticks, most):
    if budget.deadline < math.inf and next(ticks) >= most:
        raise Stop("time_limit")
