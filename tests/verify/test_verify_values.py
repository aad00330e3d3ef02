"""The true values and the verdicts on heuristics, against brute force and networkx."""

import itertools
import math
import random
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import pytest
from oracle import (
    FORMS,
    admissible_h,
    as_reduction,
    best_cost,
    cost_of,
    random_graph,
    solution_graphs,
)

import andor
from andor import verify


def height_and_size(node, children):
    below = [value for _, value in children]
    return 1 + max((h for h, _ in below), default=0), node["cost"] + sum(s for _, s in below)


def roads(*moves, goal="t"):
    graph = andor.StateSpaceGraph(start="s")
    for move in moves:
        graph.add_move(*move)
    graph.add_goal(goal)
    return graph


@pytest.mark.parametrize(
    ("measure", "shape"),
    [
        ("sum", {}),
        ("max", {}),
        ("shared", {}),
        ("expected", {"cyclic": False, "counts": (1,)}),
        ("sum", {"costs": range(-3, 6)}),
        ("max", {"costs": range(-3, 6)}),
        ("shared", {"costs": range(-3, 6)}),
        ("sum", {"costs": range(-3, 6), "and_share": 0}),
        ("sum", {"counts": (Fraction(1, 3), 1, 3)}),
        (andor.Measure(height_and_size), {}),
    ],
)
def test_true_costs_agree_with_brute_force(measure, shape):
    for seed in range(120):
        graph = random_graph(seed, **shape)
        true = verify.exact(graph, measure=measure)
        assert true.h == {node: best_cost(graph, measure, node) for node in graph}, seed
        if true.cost != math.inf:
            chosen = {node: list(links) for node, links in true.solution().adj.items()}
            assert cost_of(graph, chosen, measure, 0) == true.cost
            assert verify.solution_graph(graph, true.solution())


@pytest.mark.parametrize("form", [*FORMS.values(), as_reduction], ids=[*FORMS, "reduction"])
def test_every_form_has_the_same_cost(form):
    for seed in range(60):
        graph = random_graph(seed)
        assert verify.exact(form(graph)).cost == best_cost(graph)


def test_expected_cost_on_cycles_agrees_with_trying_every_policy():
    def policy_cost(graph, policy):
        """Iterate a policy's equations, if it can reach a goal from wherever it goes."""
        used = nx.DiGraph(policy)
        used = used.subgraph(nx.descendants(used, 0) | {0})
        goals = {node for node in used if graph.nodes[node]["goal"]}
        if not all(goals & (nx.descendants(used, node) | {node}) for node in used):
            return math.inf
        value = dict.fromkeys(used, 0.0)
        for _ in range(600):
            for node in value:
                value[node] = graph.nodes[node]["cost"] + sum(
                    float(link.get("p", 1)) * (link["weight"] + value[child])
                    for child, link in graph[node].items()
                    if child in policy[node]
                )
        return value[0]

    looping = 0
    for seed in range(150):
        graph = random_graph(seed, most=5, and_share=0.6, counts=(1,))
        options = [
            [[]]
            if data["goal"] or not graph[node]
            else [list(graph[node])]
            if data["kind"] == "and"
            else [[child] for child in graph[node]]
            for node, data in graph.nodes.items()
        ]
        best = min(policy_cost(graph, dict(enumerate(p))) for p in itertools.product(*options))
        assert verify.exact(graph, measure="expected").cost == pytest.approx(best), seed
        looping += best < best_cost(graph, "expected") - 1e-6
    assert looping > 10


def test_retrying_costs_exactly_two():
    graph = andor.AndOrGraph(start="s", measure="expected")
    graph.add_rule("s", {"t": {"p": Fraction(1, 2)}, "s": {"p": Fraction(1, 2)}}, cost=1)
    graph.add_goal("t")
    assert verify.exact(graph).cost == 2
    assert verify.admissible(graph, {"s": 2})
    assert verify.admissible(graph, {"s": Fraction(201, 100)}).counterexample.true_cost == 2


def test_path_values_agree_with_networkx():
    for seed in range(100):
        graph = random_graph(seed, and_share=0)
        plain = nx.DiGraph()
        plain.add_nodes_from(graph)
        for a, b, weight in graph.edges(data="weight"):
            if not graph.nodes[a]["goal"]:
                plain.add_edge(a, b, weight=weight + graph.nodes[a]["cost"])
        k = nx.floyd_warshall(plain)
        true = verify.exact(graph)
        assert all(true.k(a, b) == k[a][b] for a in graph for b in graph)
        assert true.g == dict(k[0])
        assert true.f == {node: k[0][node] + true.h[node] for node in graph}
        cheapest = [s for s in solution_graphs(graph) if cost_of(graph, s) == true.cost]
        assert true.optimal_goals == {n for s in cheapest for n in s if not s[n]}


def test_negative_weights_give_distances_or_name_the_cycle():
    graph = roads(("s", "a", 5), ("s", "b", 1), ("a", "b", -7), ("b", "t", 1), ("b", "a", 7))
    assert verify.exact(graph).g == {"s": 0, "a": 5, "b": -2, "t": -1}
    graph["b"]["a"]["weight"] = 6
    true = verify.exact(graph)
    assert true.cost == -1
    with pytest.raises(andor.ProblemError, match=r"cycle .*'a'.* has negative cost"):
        true.k("s", "t")


def test_exact_refuses_what_it_cannot_list():
    with pytest.raises(andor.ProblemError, match="max_nodes"):
        verify.exact(andor.Problem(0, lambda n: [(n + 1, 1)], -1), max_nodes=50)
    with pytest.raises(andor.ProblemError, match="did you mean 't'"):
        verify.exact(roads(("s", "t"))).k("s", "T")


@pytest.mark.parametrize("measure", ["sum", "max", "expected", "shared"])
def test_admissible_finds_the_worst_overestimate_and_counts_all(measure):
    refuted, counts = 0, (1,) if measure == "expected" else (1, 1, 2)
    for seed in range(100):
        graph = random_graph(seed, cyclic=measure != "expected", counts=counts)
        h = admissible_h(graph, seed, measure)
        assert verify.admissible(graph, h, measure=measure).holds is True
        rng = random.Random(seed)
        h = {node: value + rng.choice([0, 0, 1, 4]) for node, value in h.items()}
        over = {node: h[node] - best_cost(graph, measure, node) for node in graph}
        verdict = verify.admissible(graph, h.get, measure=measure)
        assert verdict.violations == sum(amount > 0 for amount in over.values())
        assert verdict.holds is (verdict.violations == 0)
        if not verdict:
            refuted += 1
            example = verdict.counterexample
            assert example.h - example.true_cost == over[example.node] == max(over.values())
            chosen = {node: list(links) for node, links in example.graph.adj.items()}
            assert cost_of(graph, chosen, measure, example.node) == example.true_cost
    assert refuted > 30


@pytest.mark.parametrize("measure", ["sum", "max", "expected"])
def test_consistent_agrees_with_its_definition(measure):
    outcomes = set()
    for seed in range(150):
        graph = random_graph(seed, counts=(1,) if measure == "expected" else (1, 1, 2))
        h = admissible_h(graph, seed, measure)
        h |= {node: data["cost"] for node, data in graph.nodes.items() if data["goal"]}
        broken = 0
        for node, data in graph.nodes.items():
            terms = [link["weight"] + h[child] for child, link in graph[node].items()]
            if data["kind"] == "and" and terms:
                factors = [
                    x["p" if measure == "expected" else "count"] for x in graph[node].values()
                ]
                terms = [
                    max(terms)
                    if measure == "max"
                    else sum(map(math.prod, zip(terms, factors, strict=True)))
                ]
            broken += sum(not data["goal"] and h[node] > data["cost"] + term for term in terms)
        verdict = verify.consistent(graph, h, measure=measure)
        assert (verdict.holds, verdict.violations) == (not broken, broken), seed
        outcomes.add(verdict.holds)
    assert outcomes == {True, False}


def test_an_inconsistency_names_its_link():
    graph = roads(("s", "a", 1), ("a", "m", 1), ("s", "m", 3), ("m", "t", 3))
    assert verify.admissible(graph, {"a": 4})
    example = verify.consistent(graph, {"a": 4}).counterexample
    assert (example.node, example.child, example.h, example.true_cost) == ("a", "m", 4, 1)
    assert example.path == ["a", "m"]


def test_consistency_looks_through_rules():
    asked = []

    def h(n):
        asked.append(n)
        return {8: 25, 4: 8, 2: 2, 1: 0}[n]

    def rules(n):
        yield andor.Rule([n // 2, n // 2], cost=n) if n > 1 else andor.Rule()

    example = verify.consistent(andor.Reduction(8, rules), h).counterexample
    assert (example.node, example.child, example.true_cost) == (8, andor.RuleNode(8, 0), 24)
    assert 4 in example.graph
    assert sorted(asked) == [1, 2, 4, 8]
    assert verify.consistent(andor.Reduction(4, rules), h)


def test_consistency_alone_is_not_admissibility():
    graph = roads(("s", "t", 1))
    assert "not admissible" in verify.consistent(graph, lambda _: 5).message
    assert verify.consistent(graph, lambda _: 5)
    assert verify.admissible(graph, {"t": 5}).counterexample.node == "t"
    graph.nodes["t"]["cost"] = 10
    assert verify.consistent(graph, {"s": 11})


def test_floats_have_a_tolerance_and_exact_numbers_none():
    def chain(weight):
        return roads(("s", 1, weight), *((n, n + 1, weight) for n in range(1, 6)), goal=6)

    assert verify.admissible(chain(0.1), {"s": 6 * 0.1})
    assert verify.admissible(chain(0.1), {6: 0.1 + 0.2 - 0.3})
    assert verify.admissible(chain(0.1), {"s": 0.600001}).holds is False
    assert verify.admissible(chain(1e-20), {"s": 7e-20}).holds is False
    assert verify.admissible(chain(10**400), {"s": 6 * 10**400 + 1, 1: 0.5}).holds is False
    assert verify.admissible(chain(Fraction(1, 6)), {"s": 1 + Fraction(1, 10**30)}).holds is False
    long = Decimal("1." + "0" * 40 + "1")
    assert verify.admissible(chain(long), {"s": Decimal("6." + "0" * 40 + "6")})
    assert verify.admissible(chain(long), {"s": Decimal("6." + "0" * 40 + "7")}).holds is False


def test_unavailable_parts_and_hopeless_estimates():
    graph = roads(("s", "a", 1), ("a", "t", 1), ("s", "t", 9), ("s", "dead", 1))
    assert verify.admissible(graph, {"dead": math.inf})
    assert verify.admissible(graph, {"a": math.inf}).counterexample.node == "a"
    assert verify.admissible(graph, {"s": 9}).holds is False
    assert verify.admissible(graph, {"s": 9}, without=["a"])
    assert verify.admissible(graph, {"s": 9}, weight=lambda a, b, _: 9 if a == "s" else None)


def test_of_parallel_moves_the_cheapest_counts():
    problem = andor.Problem("s", lambda _: [("t", 8, "walk"), ("t", 3, "ride"), ("t", 5)], "t")
    verdict = verify.consistent(problem, {"s": 9})
    assert verdict.violations == 1
    assert verdict.counterexample.graph["s"]["t"] == {"weight": 3, "label": "ride"}


@pytest.mark.parametrize("limit", [{"max_nodes": 500}, {"time_limit": 0.3}, {"max_expansions": 99}])
def test_an_endless_space_can_refute_but_never_prove(limit):
    line = andor.Problem(0, lambda n: [(n + 1, 1), (n - 1, 1)], 5)
    for check in (verify.admissible, verify.consistent):
        assert check(line, lambda n: abs(5 - n), **limit).holds is None
        assert check(line, lambda n: 2 * abs(5 - n), **limit).holds is False
    assert verify.dominates(line, lambda _: 1, lambda _: 0, **limit).holds is None
    assert verify.dominates(line, lambda _: 1, abs, **limit).holds is False
    assert verify.prop_g(line, **limit).holds is None


def test_a_half_listed_and_node_refutes_nothing():
    graph = andor.AndOrGraph(start="s")
    graph.add_and("s", range(10))
    for part in range(10):
        graph.add_goal(part, 1)
    for check, most in itertools.product([verify.admissible, verify.consistent], range(11)):
        assert check(graph, {"s": 10}, max_nodes=most).holds is None
    assert verify.admissible(graph, {"s": 10}, max_nodes=11)
    assert verify.admissible(andor.explore(graph, 1), {"s": 99}).holds is None


def test_dominance_is_strict_except_at_goals():
    graph = roads(("s", "a", 1), ("a", "t", 1))
    assert verify.dominates(graph, {"s": 2, "a": 1}, {"s": 1})
    verdict = verify.dominates(graph, {"s": 2, "a": 1}, {"s": 1, "a": 1})
    assert (verdict.holds, verdict.counterexample.node) == (False, "a")


def test_a_custom_measure_judges_estimates_of_its_own_type():
    graph = roads(("s", "a"), ("a", "t"))
    measure = andor.Measure(height_and_size)
    assert verify.admissible(graph, {"s": (3, 0)}, measure=measure)
    assert verify.consistent(graph, {"s": (3, 0), "a": (2, 0)}, measure=measure)
    assert verify.admissible(graph, {"s": (3, 1)}, measure=measure).holds is False
    assert verify.consistent(graph, {"s": (3, 0), "a": (1, 0)}, measure=measure).holds is False


@pytest.mark.parametrize(
    ("moves", "h", "message"),
    [
        ([(1, math.nan)], None, "link 0 -> 1: weight"),
        ([([], 1)], None, "not hashable"),
        ([(None, 1)], None, "cannot be a node"),
        ([1], None, "successors of 0"),
        (None, None, r"successors\(0\)"),
        ([], lambda _: "far", "node 0: h"),
    ],
)
def test_bad_input_names_its_place(moves, h, message):
    with pytest.raises(andor.ProblemError, match=message):
        verify.admissible(andor.Problem(0, lambda _: moves, 1), h)


def test_a_misspelt_option_is_refused():
    with pytest.raises(TypeError, match="did you mean 'time_limit'"):
        verify.admissible(roads(("s", "t")), timelimit=1)


def test_check_gives_the_verdicts_that_apply():
    graph = random_graph(3)
    assert list(verify.check(graph)) == ["prop_g", "admissible", "consistent"]
    assert all(verify.check(graph).values())
    assert "monotone" in verify.check(graph, measure=andor.Measure(height_and_size))
    graph.add_node("pair", kind="and")
    assert "consistent" not in verify.check(graph, measure="shared")
    assert list(verify.check(roads(("s", "t", -1)))) == ["prop_g"]
    assert {each.holds for each in verify.check(graph, time_limit=0).values()} == {None}
