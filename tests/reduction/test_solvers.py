"""Every AND-OR solver against brute force, through every form of problem."""

import math
import random
from decimal import Decimal
from fractions import Fraction
from functools import partial

import networkx as nx
import pytest
from oracle import (
    FORMS,
    admissible_h,
    as_callbacks,
    as_reduction,
    best_cost,
    chance_graph,
    chosen_in,
    cost_of,
    random_graph,
    solution_graphs,
)

import andor

SOLVERS = {
    "solve": andor.solve,
    "solve traced": partial(andor.solve, trace=True),
    "ao_star": andor.ao_star,
    "ao_star traced": partial(andor.ao_star, trace=True),
    "gbf_star last tip": partial(andor.gbf_star, f2=lambda base: base.tips[-1]),
    "gbf_star listing": partial(andor.gbf_star, f1=lambda base: base.estimate),
}
SEEDS = range(120)


def with_h(graph, seed, measure):
    nx.set_node_attributes(graph, admissible_h(graph, seed, measure), "h")
    return graph


def check(result, graph, measure):
    expected = best_cost(graph, measure)
    if isinstance(expected, float) or isinstance(result.cost, float):
        assert result.cost == pytest.approx(expected)
    if expected == math.inf:
        assert (result.status, result.solution) == ("unsolvable", None)
        return
    assert result.status == "solved"
    chosen = {node: set(children) for node, children in chosen_in(result).items()}
    assert chosen in [{n: set(c) for n, c in each.items()} for each in solution_graphs(graph)]
    if not isinstance(expected, float) and not isinstance(result.cost, float):
        assert result.cost == cost_of(graph, chosen_in(result), measure) == expected


@pytest.mark.parametrize("measure", ["sum", "max"])
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("solver", SOLVERS)
def test_cyclic_graphs_with_inconsistent_h(solver, form, measure):
    for seed in SEEDS:
        graph = with_h(random_graph(seed), seed, measure)
        result = SOLVERS[solver](FORMS[form](graph), measure=measure)
        check(result, graph, measure)
        assert result.optimal == (result.solved and solver != "gbf_star listing")


@pytest.mark.parametrize("measure", ["sum", "max", "expected"])
@pytest.mark.parametrize("solver", SOLVERS)
def test_reductions(solver, measure):
    for seed in SEEDS:
        graph = with_h(
            chance_graph(seed, cyclic=False) if measure == "expected" else random_graph(seed),
            seed,
            measure,
        )
        cost = SOLVERS[solver](as_reduction(graph), measure=measure).cost
        assert cost == best_cost(graph, measure)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("solver", SOLVERS)
def test_expected_cost_without_cycles(solver, form):
    for seed in SEEDS:
        graph = with_h(chance_graph(seed, cyclic=False), seed, "expected")
        check(SOLVERS[solver](FORMS[form](graph), measure="expected"), graph, "expected")


NUMBERS = {
    "huge": [0, 1, 2**53, 2**53 + 1, 10**400],
    "near the limit": [0, 1, 2**51, 2**51 + 1, 2**52 - 1],
    "fractions": [Fraction(n, 3) for n in range(6)],
    "decimals": [Decimal(n) / 10 for n in range(6)],
    "mixed": [0.0, 1, 0.5, Fraction(1, 3), Fraction(2, 3)],
    "floats": [n / 10 for n in range(6)],
}


@pytest.mark.parametrize("numbers", NUMBERS)
@pytest.mark.parametrize("form", ["graph", "callbacks", "prepared"])
@pytest.mark.parametrize("solver", ["solve", "ao_star", "ao_star traced"])
@pytest.mark.parametrize("and_share", [0, 0.4])
def test_number_types(solver, form, numbers, and_share):
    for seed in range(60):
        graph = random_graph(seed, costs=NUMBERS[numbers], and_share=and_share)
        result = SOLVERS[solver](FORMS[form](graph))
        check(result, graph, "sum")
        if result and numbers != "mixed":
            assert type(result.cost) is type(cost_of(graph, chosen_in(result))) or not result.cost


@pytest.mark.parametrize("measure", ["sum", "max"])
@pytest.mark.parametrize("form", ["graph", "view", "prepared"])
@pytest.mark.parametrize("solver", list(SOLVERS)[:-1])  # an f1 of the user's promises nothing
def test_negative_costs_and_small_counts_without_cycles(solver, form, measure):
    for seed in SEEDS:
        graph = random_graph(seed, cyclic=False, costs=range(-4, 5), counts=(1, 2, Fraction(1, 2)))
        check(SOLVERS[solver](FORMS[form](graph), measure=measure), graph, measure)


@pytest.mark.parametrize("solver", ["solve", "ao_star"])
@pytest.mark.parametrize(
    ("costs", "counts"),
    [(range(-1, 6), (1, 2)), (range(6), (1, 0.5, 0.25)), (range(6), (1, Fraction(1, 3)))],
)
def test_cycles_that_pay_give_the_answer_or_name_the_cycle(solver, costs, counts):
    refused = 0
    for seed in range(600):
        graph = random_graph(seed, costs=costs, counts=counts)
        try:
            result = SOLVERS[solver](graph)
        except andor.ProblemError as error:
            refused += 1
            names = str(error).split("cycle ")[1].split(" lowers")[0].split(" -> ")
            assert nx.is_path(graph, [int(name) for name in names])
        else:
            check(result, graph, "sum")
    assert refused < 100


def steps_then_cost(attributes, children):
    steps = max((value[0] + 1 for _, value in children), default=0)
    return steps, attributes["cost"]


def bottleneck(attributes, children):
    return max([attributes["cost"], *(max(link["weight"], value) for link, value in children)])


def size_and_cost(attributes, children):
    size = 1 + sum(value[0] for _, value in children)
    return size, attributes["cost"] + sum(link["weight"] + value[1] for link, value in children)


@pytest.mark.parametrize("combine", [bottleneck, size_and_cost, steps_then_cost])
@pytest.mark.parametrize("form", ["graph", "callbacks", "prepared"])
@pytest.mark.parametrize("solver", SOLVERS)
def test_measures_of_the_user(solver, form, combine):
    measure = andor.Measure(combine)
    for seed in range(60):
        graph = random_graph(seed)
        problem = FORMS[form](graph)
        if form == "callbacks":
            problem = andor.Problem(
                0, problem.successors, problem.is_goal, None, problem.kind, problem.cost
            )
        result = SOLVERS[solver](problem, measure=measure)
        costs = [cost_of(graph, chosen, measure) for chosen in solution_graphs(graph)]
        assert result.cost == min(costs, default=math.inf)


@pytest.mark.parametrize("f1", [None, lambda base: base.estimate])
def test_gbf_returns_some_solution(f1):
    for seed in SEEDS:
        graph = random_graph(seed)
        result = andor.gbf_star(graph, f1=f1, delayed=False, trace=True)
        assert result.solved == (best_cost(graph) < math.inf)
        if result:
            assert result.cost == cost_of(graph, chosen_in(result)) >= best_cost(graph)
            assert not result.optimal or result.cost == best_cost(graph)


def test_f1_ranks_whole_bases():
    for seed in SEEDS:
        graph = random_graph(seed)
        result = andor.gbf_star(graph, f1=lambda base: len(base.graph))
        assert result.value == min(map(len, solution_graphs(graph)), default=None)


@pytest.mark.parametrize("solver", SOLVERS)
def test_without_and_another_start(solver):
    for seed in SEEDS:
        graph = random_graph(seed)
        start, gone = random.Random(seed).sample(list(graph), 2)
        reduced = graph.copy()
        reduced.nodes[gone]["goal"] = False
        reduced.remove_edges_from(list(graph.out_edges(gone)))
        for problem in (graph, andor.prepare(graph), as_callbacks(graph)):
            result = SOLVERS[solver](problem, start, without=[gone])
            assert result.cost == best_cost(reduced, start=start)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_partly_explored_graph_is_answered_rightly_or_left_open(solver):
    statuses = set()
    for seed in SEEDS:
        graph = random_graph(seed)
        result = SOLVERS[solver](andor.explore(graph, max_nodes=4))
        statuses.add(result.status)
        if result.status == "stopped":
            assert result.reason == "unexpanded"
            assert result.lower_bound <= best_cost(graph)
        else:
            assert result.cost == best_cost(graph)
    assert statuses == {"solved", "unsolvable", "stopped"}


@pytest.mark.parametrize("solver", SOLVERS)
def test_limits_keep_the_result_honest(solver):
    for seed in SEEDS:
        graph = with_h(random_graph(seed), seed, "sum")
        best = best_cost(graph)
        for limit in ({"max_expansions": seed % 3}, {"max_cost": seed % 7}, {"time_limit": 0}):
            result = SOLVERS[solver](graph, **limit)
            assert result.lower_bound <= best
            assert result.stats.expanded <= limit.get("max_expansions", math.inf)
            if result.status == "stopped":
                assert [result.reason] == list(limit)
                assert best > limit.get("max_cost", -1)
                assert result.base is None or result.base.start == 0
            else:
                assert result.cost == best
                assert not result or best <= limit.get("max_cost", best)


def layered(seed, depth):
    """Deep and shared enough for AO* to put revisions off, with links back up."""
    rng = random.Random(seed)
    graph = andor.AndOrGraph(start=0)
    for node in range(depth):
        for _ in range(rng.randint(1, 3)):
            parts = [max(0, min(depth, node + rng.choice([-2, 1, 1, 1, 2, 3]))) for _ in "ab"]
            graph.add_rule(node, parts[: rng.choice([1, 1, 1, 2])], cost=rng.randint(0, 5))
        graph.add_rule(node, [node + 1], cost=9)
    graph.add_goal(depth)
    return graph


@pytest.mark.parametrize("measure", ["sum", "max"])
def test_ao_star_on_deep_shared_cyclic_graphs(measure):
    for seed in range(6):
        graph = layered(seed, 600)
        true = dict.fromkeys(graph, math.inf) | {600: 0}
        changed = True
        while changed:
            changed = False
            for node in reversed(range(600)):
                for rule in graph[node]:
                    terms = [(link.get("count", 1), true[p]) for p, link in graph[rule].items()]
                    below = (
                        sum(n * v for n, v in terms)
                        if measure == "sum"
                        else max(v for _, v in terms)
                    )
                    if graph.nodes[rule]["cost"] + below < true[node]:
                        true[node], changed = graph.nodes[rule]["cost"] + below, True
        rng = random.Random(seed)
        h = {node: true[node] * rng.randint(0, 4) // 4 for node in range(600)}
        assert andor.solve(graph, measure=measure).cost == true[0]
        assert andor.ao_star(graph, measure=measure).cost == true[0]
        assert andor.ao_star(graph, measure=measure, h=h).cost == true[0]


def test_a_negative_cost_out_of_reach_costs_ao_star_nothing():
    graph = layered(0, 60)
    graph.add_rule(0, cost=20)
    before = andor.ao_star(graph)
    graph.add_or("elsewhere", {0: -1})
    after = andor.ao_star(graph)
    assert (after.cost, after.stats, after.optimal) == (20, before.stats, True)
    graph.add_or(0, {"detour": 25})
    graph.add_or("detour", {60: -24})
    assert andor.ao_star(graph).cost == 1


def test_in_a_state_space_ao_star_expands_about_what_a_star_does():
    rng = random.Random(1)
    grid = nx.grid_2d_graph(70, 70)
    nx.set_edge_attributes(grid, {link: rng.randint(1, 9) for link in grid.edges}, "weight")
    result, usual = andor.ao_star(grid, (0, 0), (40, 30)), andor.astar(grid, (0, 0), (40, 30))
    assert result.cost == nx.dijkstra_path_length(grid, (0, 0), (40, 30))
    assert result.stats.expanded <= 1.05 * usual.stats.expanded < len(grid)


def test_solved_labeling_agrees_with_the_solution_graphs():
    for seed in SEEDS:
        graph = random_graph(seed)
        labels = {n: "solved" if any(solution_graphs(graph, n)) else "unsolvable" for n in graph}
        assert andor.solved_labeling(graph) == andor.solved_labeling(andor.prepare(graph)) == labels
        part = andor.explore(graph, max_nodes=4)
        hoped = part.copy()
        for node, is_tip in part.nodes(data="unexpanded"):
            hoped.nodes[node]["goal"] |= bool(is_tip)
        for node, label in andor.solved_labeling(part).items():
            assert (label == "solved") == any(solution_graphs(part, node))
            assert (label != "unsolvable") == any(solution_graphs(hoped, node))
