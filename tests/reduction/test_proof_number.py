"""Proof-number search, and all that backtracking has in common with it."""

import math
import pickle
import random
from fractions import Fraction

import networkx as nx
import pytest
from oracle import FORMS, as_reduction, chosen_in, cost_of, random_graph, solution_graphs
from posing import tangle

import andor


@pytest.fixture(params=["proof_number", "backtracking"])
def search(request):
    return getattr(andor, request.param)


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("measure", ["sum", "max", "shared"])
def test_agrees_with_brute_force(search, form, measure):
    for seed in range(60):
        graph = random_graph(seed)
        solutions = list(solution_graphs(graph))
        result = search(form(graph), measure=measure)
        assert result.status == ("solved" if solutions else "unsolvable")
        assert not result.optimal
        if solutions:
            assert chosen_in(result) in solutions
            assert result.cost == cost_of(graph, chosen_in(result), measure)


def test_agrees_with_labeling_on_tangles(search):
    statuses = set()
    for seed in range(500):
        graph = tangle(seed)
        for tip in random.Random(seed).sample(list(graph), seed % 3):
            graph.nodes[tip]["unexpanded"] = True
        result = search(graph)
        assert result.status == andor.solved_labeling(graph)[0].replace("open", "stopped")
        if result:
            assert nx.is_directed_acyclic_graph(result.solution)
            assert andor.solved_labeling(graph.subgraph(result.solution))[0] == "solved"
        statuses.add(result.status)
    assert len(statuses) == 3


def test_reductions(search):
    for seed in range(100):
        graph = tangle(seed)
        assert search(as_reduction(graph)).status == andor.solved_labeling(graph)[0]


def test_a_failure_on_a_cycle_is_not_cached(search):
    graph = andor.AndOrGraph(start="s")
    graph.add_and("s", {"a": {"weight": 1}, "b": {"weight": 1}})
    graph.add_or("a", {"b": 1, "far": 1})
    graph.add_or("b", {"a": 1})
    graph.add_or("far", ["t"])
    graph.add_goal("t")
    assert search(graph).cost == 5
    assert search(graph, without=["t"]).status == "unsolvable"
    assert search(graph, h={"far": math.inf}).status == "unsolvable"


def nim(heaps):
    def moves(position):
        heaps, mine = position
        for at, heap in {heaps.index(heap): heap for heap in heaps}.items():
            for left in range(heap):
                yield (tuple(sorted([*heaps[:at], left, *heaps[at + 1 :]])), not mine), 1

    return andor.Problem(
        (heaps, True),
        moves,
        lambda position: not any(position[0]) and not position[1],
        kind=lambda position: "or" if position[1] else "and",
    )


@pytest.mark.parametrize("heaps", [(1, 2, 3), (3, 4, 5), (1, 3, 5, 7), (2, 3, 5, 7)])
def test_the_strategy_for_nim_always_leaves_a_nim_sum_of_zero(search, heaps):
    def nim_sum(heaps):
        return heaps[0] ^ nim_sum(heaps[1:]) if heaps else 0

    result = pickle.loads(pickle.dumps(search(nim(heaps))))
    assert result.solved == bool(nim_sum(heaps))
    assert not any(nim_sum(left) for left, _ in result.choices.values())


def test_a_narrow_deep_win_is_found_without_reading_the_wide_tree():
    def successors(node):
        line = node[0]
        if line == "start":
            return [(("wide",), 1), (("narrow",), 1)]
        return [((*node, n), 1) for n in range(5 if line == "wide" else 1)]

    problem = andor.Problem(
        ("start",),
        successors,
        lambda node: len(node) > 30,
        kind=lambda node: "and" if node[0] == "wide" else "or",
    )
    assert andor.proof_number(problem).stats.expanded < 40


@pytest.mark.parametrize(("kind", "status"), [("or", "solved"), ("and", "unsolvable")])
def test_an_endless_line_starves_no_other(kind, status):
    def successors(node):
        return [(1, 1), (-1, 1)] if node == 0 else [(node + node // abs(node), 1)] * (node != -3000)

    goals = [-3000] if kind == "or" else []
    problem = andor.Problem(0, successors, goals, kind=lambda node: kind)
    assert andor.proof_number(problem).status == status


def test_a_wide_fan(search):
    graph = andor.AndOrGraph(start="s")
    graph.add_and("s", range(5_000))
    for n in range(5_000):
        graph.add_rule(n, [], cost=1)
    assert search(graph).cost == 5_000


@pytest.mark.parametrize("limit", ["time_limit", "max_expansions", "max_cost"])
def test_zero_is_a_limit(search, limit):
    result = search(nim((3, 4, 5)), **{limit: 0})
    assert (result.status, result.reason) == ("stopped", limit)


def test_each_step_expands_a_tip_of_a_solution_base(search):
    for seed in range(40):
        graph = tangle(seed)
        result = search(graph, trace=True)
        assert result.stats == search(graph).stats
        assert len(result.trace) == result.stats.expanded + result.solved
        for step in result.trace:
            assert step.base.tips == [] if step.solved else step.node in step.base.tips
            assert nx.is_directed_acyclic_graph(step.base.graph)
            assert set(step.base.graph) <= set(step.explored)


def test_a_retry_is_not_called_unsolvable(search):
    graph = andor.AndOrGraph(start="s", measure="expected")
    graph.add_and("s", {"s": {"p": Fraction(1, 2)}, "t": {"p": Fraction(1, 2)}})
    graph.add_goal("t")
    with pytest.raises(andor.ProblemError, match="use lao_star"):
        search(graph)


def test_a_line_of_any_depth(search):
    problem = andor.Problem(0, lambda n: [(n + 1, 1)], 100_000, kind=lambda n: ("or", "and")[n % 2])
    assert search(problem).cost == 100_000


def test_a_cost_past_doubles_stays_exact(search):
    tripling = andor.Problem(0, lambda n: [andor.Link(n + 1, 1, count=3)], 60, kind=lambda n: "and")
    assert search(tripling).cost == sum(3**n for n in range(1, 61))


@pytest.mark.parametrize("wrap", [list, iter])
@pytest.mark.parametrize(
    ("kind", "moves", "message"),
    [
        ("and", [("t", 1), ("t", 1)], "twice"),
        ("and", [andor.Link("t", p=1)], "no measure is stated"),
        ("or", [("t", "far")], "weight must be a number"),
        ("or", [(["t"], 1)], "not hashable"),
        ("or", [(None, 1)], "None"),
        ("or", ["t"], "must be"),
        ("nor", [], "kind must be"),
    ],
)
def test_bad_moves_are_refused(search, wrap, kind, moves, message):
    with pytest.raises(andor.ProblemError, match=message):
        search(andor.Problem("s", lambda node: wrap(moves), "t", kind=lambda node: kind))


def test_of_parallel_moves_the_cheapest_counts(search):
    moves = [("t", 5, "walk"), ("u", 1, "swim"), ("t", 2, "ride")]
    result = search(andor.Problem("s", lambda node: iter(moves * (node == "s")), "t"))
    assert (result.cost, result.actions) == (2, ["ride"])


@pytest.mark.parametrize("kind", ["or", "and"])
def test_moves_keep_their_labels(search, kind):
    moves = {"s": [("a", 1, "push")], "a": [("b", 1, 7)], "b": [andor.Link("t", label="pull")]}
    result = search(andor.Problem("s", moves.get, "t", kind=lambda node: kind))
    assert result.actions == ["push", 7, "pull"]


def test_endless_moves_meet_the_time_limit(search):
    def moves(node):
        yield from ((n, 1) for n in range(1, 10**12) if not node)

    problem = andor.Problem(0, lambda node: () if node else moves(node), -1)
    assert search(problem, time_limit=0.02).reason == "time_limit"
