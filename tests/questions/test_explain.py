import math
import pickle
import random
from fractions import Fraction
from itertools import combinations, pairwise

import minecraft
import networkx as nx
import pytest
from oracle import FORMS, as_reduction, random_graph, solution_graphs
from policy_oracle import proper_policies
from risk.test_minimal_sets import assert_lists, pairs

import andor


def hard_luck(seed):
    graph = random_graph(seed, and_share=0.5, most=9, counts=(1,))
    rng = random.Random(seed)
    for node in graph:
        graph.nodes[node]["goal"] &= rng.random() < 0.5
    return graph


def solvable(graph, solutions, start=0, supplied=()):
    graph = graph.copy()
    graph.graph["start"] = start
    graph.add_nodes_from(supplied, goal=True)
    return any(True for _ in solutions(graph))


def by_brute_force(graph, solutions):
    """The unsolvable part, its dead ends, its nodes on cycles, and the fixes."""
    part = graph.subgraph([node for node in graph if not solvable(graph, solutions, node)])
    part = part.subgraph(nx.descendants(part, 0) | {0} if 0 in part else ())
    dead_ends = {node for node in part if not graph[node]}
    circular = {node for cycle in nx.simple_cycles(part) for node in cycle}
    candidates = dead_ends | {node for node in circular if graph.nodes[node]["kind"] == "or"}
    fixes = set()
    for size in range(len(candidates) + 1):
        for fix in map(frozenset, combinations(candidates, size)):
            if not any(other < fix for other in fixes) and solvable(graph, solutions, 0, fix):
                fixes.add(fix)
    return part, dead_ends, circular, fixes


@pytest.mark.parametrize(
    ("measure", "solutions"), [("sum", solution_graphs), ("expected", proper_policies)]
)
def test_agrees_with_brute_force(measure, solutions):
    for seed in range(200):
        graph = hard_luck(seed)
        part, dead_ends, circular, fixes = by_brute_force(graph, solutions)
        why = andor.explain(graph, measure=measure)
        assert why.status == ("unsolvable" if part else "solved")
        assert (set(why.graph), set(why.graph.edges)) == (set(part), set(part.edges))
        assert sorted(why.dead_ends) == sorted(dead_ends)
        assert {node for cycle in why.cycles for node in cycle} == circular
        assert all(nx.is_path(graph, [*cycle, cycle[0]]) for cycle in why.cycles)
        assert all(nx.is_path(graph, why.chain(node)) for node in part)
        assert_lists(why.fixes, fixes)
        assert str(why).startswith("0 is unsolvable" if part else "0 is solvable")


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_problem(form):
    for seed in range(30):
        graph = hard_luck(seed)
        assert_lists(andor.explain(form(graph)).fixes, by_brute_force(graph, solution_graphs)[3])


def test_a_reduction_is_explained_by_its_problems():
    for seed in range(30):
        graph = random_graph(seed, and_share=0)
        why = andor.explain(as_reduction(graph), without=[])
        assert_lists(why.fixes, by_brute_force(graph, solution_graphs)[3])
        assert "#" not in str(why)


@pytest.fixture
def forge():
    graph = andor.AndOrGraph(start="bolt")
    graph.add_rule("bolt", ["ingot"], cost=1, label="forge")
    graph.add_rule("ingot", ["bolt"], cost=1, label="melt")
    graph.add_rule("ingot", ["ore"], cost=2)
    return graph


def test_circular_rules_are_named(forge):
    why = andor.explain(forge)
    assert (why.dead_ends, why.cycles) == (["ore"], [["bolt", "ingot"]])
    assert_lists(why.fixes, {frozenset([name]) for name in ["ore", "ingot", "bolt"]})
    assert str(why).splitlines()[:3] == [
        "bolt is unsolvable.",
        "Missing: bolt needs ingot (by forge), which needs ore, "
        "which is neither a goal nor reducible.",
        "Circular: bolt needs ingot (by forge), which needs bolt (by melt).",
    ]


def test_what_is_unavailable_can_be_supplied(forge):
    forge.add_goal("ore", cost=3)
    assert str(andor.explain(forge)) == "bolt is solvable, so there is nothing to explain."
    why = andor.explain(forge, without=["ore"])
    assert why.dead_ends == why.unavailable == ["ore"]
    assert set(why.fixes) == {frozenset([name]) for name in ["ore", "ingot", "bolt"]}
    assert "ore, which is unavailable" in str(why)


def test_an_unavailable_rule_is_no_thing_to_supply():
    graph = andor.AndOrGraph(start="cart")
    graph.add_rule("cart", ["wheel"])
    graph.add_rule("wheel", [], cost=math.inf)
    assert list(andor.explain(graph).fixes) == [{"wheel"}]


def test_the_lamp():
    graph = andor.AndOrGraph(start="lamp")
    graph.add_rule("lamp", ["glass", "wick"])
    graph.add_rule("lamp", ["led", "cell"])
    graph.add_rule("glass", ["sand"])
    graph.add_goal("wick")
    why = pickle.loads(pickle.dumps(andor.explain(graph)))
    assert list(why.fixes) == list(why.fixes) == [{"sand"}, {"led", "cell"}]
    assert [next(why.fixes), next(why.fixes)] == [why.fixes[0], why.fixes[1]] == why.fixes[:5]
    assert why.chain("sand") == ["lamp", "glass", "sand"]
    assert str(why).endswith("supply one of:\n  sand\n  led and cell")
    assert "wick" not in why.graph
    assert set(andor.solved_labeling(why.graph).values()) == {"unsolvable"}


def test_a_retry_is_no_fault_under_expected_cost():
    graph = andor.AndOrGraph(start="try", measure="expected")
    graph.add_and("try", {"try": {"p": Fraction(1, 2)}, "done": {"p": Fraction(1, 2)}})
    assert list(andor.explain(graph).fixes) == [{"done"}]
    assert not andor.explain(graph, measure="sum").fixes
    graph.add_goal("done")
    assert andor.explain(graph).status == "solved"


def test_nothing_is_called_unsolvable_without_proof():
    endless = andor.Problem(0, lambda n: [(n + 2, 1)], lambda n: n == 7)
    why = andor.explain(endless, time_limit=0.05)
    assert (why.status, why.reason) == ("stopped", "time_limit")
    assert "not known" in str(why)
    with pytest.raises(TimeoutError, match="time_limit"):
        list(why.fixes)
    why = andor.explain(andor.explore(endless, max_nodes=3))
    assert (why.status, why.reason, why.dead_ends) == ("stopped", "unexpanded", [])


def test_an_infinite_space_can_be_solvable():
    doubling = andor.Problem(1, lambda n: [(n + 1, 1), (2 * n, 1)], lambda n: n == 5_000)
    assert andor.explain(doubling).status == "solved"


def test_printing_is_short_however_large_or_hard_the_graph():
    chain = andor.AndOrGraph(start=0)
    for node, child in pairwise(range(3_000)):
        chain.add_rule(node, [child])
    fan = andor.AndOrGraph(start="top")
    fan.add_and("top", range(3_000))
    ring = nx.cycle_graph(3_000, nx.DiGraph(start=0))
    ring.graph["start"] = 0
    hard = pairs(300)
    hard.graph["start"] = "hard"
    nx.set_node_attributes(hard, False, "goal")
    endings = ["supply 2999.", "9 and 2,990 more.", "no smaller)", "read them from fixes."]
    for graph, ending in zip([chain, fan, ring, hard], endings, strict=True):
        text = str(andor.explain(graph))
        assert len(text) < 1_000
        assert text.endswith(ending)


def test_control_characters_are_spelt_out():
    graph = andor.AndOrGraph(start="a")
    graph.add_rule("a", ["\x1b[2J"], label="\n")
    assert all(line.isprintable() for line in str(andor.explain(graph)).split("\n"))


@pytest.mark.slow
def test_every_circular_minecraft_item(data):
    graph = minecraft.graph(data)
    circular = [item for item, cost in minecraft.expected(data).items() if cost == math.inf]
    assert len(circular) == 242
    for item in circular:
        why = andor.explain(graph, item)
        assert why.cycles
        assert "To solve it, supply" in str(why)
        for fix in why.fixes[:3]:
            for spared in [None, *fix]:
                mended = why.graph.copy()
                mended.add_nodes_from(fix - {spared}, goal=True)
                assert (andor.solved_labeling(mended)[item] == "solved") == (spared is None)
