import math
import pickle
import random
from fractions import Fraction

import networkx as nx
import pytest
from oracle import FORMS, as_reduction, chosen_in, cost_of, random_graph, solution_graphs

import andor


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("measure", ["sum", "max", "shared"])
def test_agrees_with_brute_force(form, measure):
    for seed in range(60):
        graph = random_graph(seed)
        solutions = list(solution_graphs(graph))
        result = andor.proof_number(form(graph), measure=measure)
        assert result.status == ("solved" if solutions else "unsolvable")
        assert not result.optimal
        if solutions:
            assert chosen_in(result) in solutions
            assert result.cost == cost_of(graph, chosen_in(result), measure)


def tangle(seed):
    """A graph too large for brute force, thick with cycles and crossing lines."""
    rng = random.Random(seed)
    size = rng.randint(5, 60)
    graph = nx.DiGraph(start=0)
    for node in range(size):
        graph.add_node(node, kind=rng.choice(["and", "or", "or"]), goal=rng.random() < 0.08)
        graph.add_edges_from((node, c) for c in rng.sample(range(size), rng.randint(1, 3)))
    return graph


def test_agrees_with_labeling_on_tangles():
    statuses = set()
    for seed in range(500):
        graph = tangle(seed)
        for tip in random.Random(seed).sample(list(graph), seed % 3):
            graph.nodes[tip]["unexpanded"] = True
        result = andor.proof_number(graph)
        assert result.status == andor.solved_labeling(graph)[0].replace("open", "stopped")
        if result:
            assert nx.is_directed_acyclic_graph(result.solution)
            assert andor.solved_labeling(graph.subgraph(result.solution))[0] == "solved"
        statuses.add(result.status)
    assert len(statuses) == 3


def test_reductions():
    for seed in range(100):
        graph = tangle(seed)
        assert andor.proof_number(as_reduction(graph)).status == andor.solved_labeling(graph)[0]


def test_a_failure_on_a_cycle_is_not_cached():
    graph = andor.AndOrGraph(start="s")
    graph.add_and("s", {"a": {"weight": 1}, "b": {"weight": 1}})
    graph.add_or("a", {"b": 1, "far": 1})
    graph.add_or("b", {"a": 1})
    graph.add_or("far", ["t"])
    graph.add_goal("t")
    assert andor.proof_number(graph).cost == 5
    assert andor.proof_number(graph, without=["t"]).status == "unsolvable"
    assert andor.proof_number(graph, h={"far": math.inf}).status == "unsolvable"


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
def test_the_strategy_for_nim_always_leaves_a_nim_sum_of_zero(heaps):
    def nim_sum(heaps):
        return heaps[0] ^ nim_sum(heaps[1:]) if heaps else 0

    result = pickle.loads(pickle.dumps(andor.proof_number(nim(heaps))))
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


def test_a_wide_fan():
    graph = andor.AndOrGraph(start="s")
    graph.add_and("s", range(5_000))
    for n in range(5_000):
        graph.add_rule(n, [], cost=1)
    assert andor.proof_number(graph).cost == 5_000


@pytest.mark.parametrize("limit", ["time_limit", "max_expansions", "max_cost"])
def test_zero_is_a_limit(limit):
    result = andor.proof_number(nim((3, 4, 5)), **{limit: 0})
    assert (result.status, result.reason) == ("stopped", limit)


def test_each_step_expands_a_tip_of_a_solution_base():
    for seed in range(40):
        graph = tangle(seed)
        result = andor.proof_number(graph, trace=True)
        assert result.stats == andor.proof_number(graph).stats
        assert len(result.trace) == result.stats.expanded + result.solved
        for step in result.trace:
            assert step.base.tips == [] if step.solved else step.node in step.base.tips
            assert nx.is_directed_acyclic_graph(step.base.graph)
            assert set(step.base.graph) <= set(step.explored)


def test_a_retry_is_not_called_unsolvable():
    graph = andor.AndOrGraph(start="s", measure="expected")
    graph.add_and("s", {"s": {"p": Fraction(1, 2)}, "t": {"p": Fraction(1, 2)}})
    graph.add_goal("t")
    with pytest.raises(andor.ProblemError, match="use lao_star"):
        andor.proof_number(graph)
