"""Counterexamples in spaces that are not listed whole."""

import math
import os
import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from functools import partial

import attrs
import pytest
from oracle import as_callbacks, as_reduction, chance_graph, random_graph
from verify import large_spaces
from verify.large_spaces import SPACES, TILES, TILES_WRONG, linear_conflict, manhattan

import andor
from andor import verify

UNREACHED = "the start was not shown to reach it"
ESCAPES = {"one wrong entry in all"}  # nothing leads to one state among 16!
QUICK = {
    ("tiles, named", "plus 1"),
    ("tour", "second nearest roads"),
    ("jobs", "forgets the pairs"),
}


def cases(kind):
    return [
        pytest.param(entry[0], h, name, id=f"{space}: {name}", marks=[pytest.mark.slow] * slow)
        for space, entry in SPACES.items()
        for name, h in entry[kind].items()
        for slow in [(space, name) not in QUICK]
    ]


def own_links(problem, node):
    """A node's own cost and its links, straight from the problem's callbacks."""
    if isinstance(node, andor.RuleNode):
        rule = list(problem.rules(node.problem))[node.index]
        return rule.cost, {part: andor.Link(part, 0) for part in rule.parts}
    if isinstance(problem, andor.Reduction):
        rules = (andor.RuleNode(node, i) for i, _ in enumerate(problem.rules(node)))
        return 0, {rule: andor.Link(rule, 0) for rule in rules}
    links = (x if isinstance(x, andor.Link) else andor.Link(*x) for x in problem.successors(node))
    return 0, {link.child: link for link in links}


def replayed_cost(problem, example):
    """Price a counterexample's graph by value iteration, without reading its numbers."""
    chosen, values = example.graph, dict.fromkeys(example.graph, 0)
    own = {node: own_links(problem, node) for node in chosen}
    for node, (_, links) in own.items():
        if isinstance(node, andor.RuleNode) or any(link.p for link in links.values()):
            assert set(chosen[node]) == set(links)
        elif not chosen[node]:
            assert problem.is_goal(node) if callable(problem.is_goal) else node in problem.is_goal
    gather = partial(max, default=0) if problem.measure == "max" else sum
    for _ in range(300):
        for node, (cost, links) in own.items():
            below = [(links[n].p or 1) * (links[n].weight + values[n]) for n in chosen[node]]
            values[node] = cost + gather(below)
    return values[example.node]


@pytest.mark.parametrize(("problem", "h", "name"), cases(2))
def test_wrong_heuristics_are_refuted(problem, h, name):
    if name in ESCAPES:
        assert verify.admissible(problem, h, max_nodes=20_000).holds is None
        return
    example = verify.admissible(problem, h).counterexample
    assert example.h == h(example.node) > example.true_cost
    assert replayed_cost(problem, example) == pytest.approx(example.true_cost)
    assert len(example.graph) < 50


@pytest.mark.parametrize(("problem", "h", "name"), cases(1))
def test_right_heuristics_are_not(problem, h, name):
    verdict = verify.admissible(problem, h, max_nodes=11_000)
    assert verdict.holds is None
    assert verdict.message.startswith("undecided, since max_nodes was reached")
    assert "solutions are known for" in verdict.message


def test_the_counterexample_is_the_shortest_and_can_be_drawn():
    verdict = verify.admissible(TILES["predecessors"], TILES_WRONG["times 1.2"], max_nodes=30)
    assert verdict.counterexample.path[1:] == [large_spaces.SOLVED]
    assert UNREACHED in verdict.message
    assert "true cost ≤ 1" in andor.to_graphviz(verdict).source


def test_check_stops_at_an_overestimate():
    verdicts = verify.check(TILES["named"], h=TILES_WRONG["plus 1"])
    holds = {name: verdict.holds for name, verdict in verdicts.items()}
    assert holds == {"prop_g": None, "admissible": False, "consistent": None}
    assert "ended at a counterexample" in verdicts["prop_g"].message


def test_consistency_and_dominance_are_judged_far_from_the_start():
    def bumpy(board):
        return manhattan(board) - 3 * (manhattan(board) == 5)

    for check, h in [
        (verify.consistent, ()),
        (partial(verify.dominates, strict=False), [manhattan]),
    ]:
        assert check(TILES["named"], bumpy, *h, max_nodes=1_000).holds is False
        assert check(TILES["named"], linear_conflict, *h, max_nodes=1_000).holds is None
    doubling = andor.Problem(1, lambda n: [(2 * n, 1), (2 * n + 1, 1)], lambda _: False)
    verdict = verify.consistent(doubling, lambda n: 2 * (n.bit_length() == 90), max_nodes=5_000)
    assert verdict.counterexample.node.bit_length() == 90
    assert UNREACHED not in verdict.message


def test_weak_dominance_allows_ties():
    line = andor.Problem(0, lambda n: [(n + 1, 1)], 3)
    assert verify.dominates(line, abs, abs).holds is False
    assert verify.dominates(line, lambda n: n * 0.3, lambda n: n * (0.1 + 0.2), strict=False)
    verdict = verify.dominates(line, abs, {2: 3}, strict=False)
    assert (verdict.violations, verdict.counterexample.node) == (1, 2)


def test_false_predecessors_refute_nothing():
    def shortcuts(n):
        return [(n - 10, 1), (n - 1, 0)]

    line = andor.Problem(0, lambda n: [(n + 1, 1)], 10**9, predecessors=shortcuts)
    assert verify.admissible(line, lambda n: 10**9 - n, max_nodes=300).holds is None


def test_callbacks_need_be_defined_only_where_the_start_leads():
    line = andor.Problem(0, lambda n: [(n + 1, 1), (n - 1, 1)], 10**9)

    def h(n):
        return math.isqrt(10**9 - n)

    assert "a callback raised ValueError" in verify.admissible(line, h, max_nodes=300).message
    assert verify.dominates(line, lambda _: 10**9, h, max_nodes=300).holds is None
    with pytest.raises(ZeroDivisionError):
        verify.admissible(line, lambda n: (10**9 - n) // (n != 1_100), max_nodes=2_000, goal=2_000)


def test_the_limits_hold():
    calls = Counter()

    def slides(board):
        calls["expansions"] += 1
        return large_spaces.slides(board)

    def h(board):
        calls["nodes"] += 1
        return manhattan(board)

    puzzle = attrs.evolve(TILES["named"], successors=slides, predecessors=slides)
    assert verify.admissible(puzzle, h, max_expansions=200).holds is None
    assert calls["expansions"] == 200
    calls.clear()
    assert verify.admissible(puzzle, h, max_nodes=200).holds is None
    assert calls["nodes"] == 2 * 200
    assert verify.admissible(puzzle, TILES_WRONG["times 1.2"], max_expansions=200).holds is False


def test_a_listing_that_goes_on_to_its_limit_names_it():
    line = andor.Problem(0, lambda n: [(n + 1, 1)], lambda _: False)
    verdict = verify.admissible(line, abs, max_nodes=11_000)
    assert verdict.message.startswith("undecided, since max_nodes was reached")
    assert "no solution is known" in verdict.message


def test_a_listable_space_is_judged_whole():
    """It is past the size at which the probes begin, and h is wrong beyond the goal as well."""

    def moves(cell):
        x, y = cell
        steps = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
        return [(step, 1) for step in steps if step[0] in range(110) and step[1] in range(110)]

    grid = andor.Problem((0, 0), moves, {(109, 108), (108, 109)})
    assert verify.admissible(grid, lambda cell: 217 - sum(cell) if sum(cell) < 218 else 99)
    verdict = verify.admissible(grid, lambda cell: 2 * (217 - sum(cell)))
    assert (verdict.violations, verdict.counterexample.node) == (110 * 110 - 3, (0, 0))


@pytest.mark.slow
def test_the_verdict_is_the_same_in_every_process():
    script = (
        "import andor\n"
        "flips = lambda s: [(s[:n][::-1] + s[n:], 1) for n in range(2, 15)]\n"
        "stacks = andor.Problem('nbdfhjlacegikm', flips, {'abcdefghijklmn', 'nmlkjihgfedcba'})\n"
        "for h in (lambda s: 0, lambda s: 6 * s.startswith('cg')):\n"
        "    print(andor.verify.admissible(stacks, h, max_nodes=20_000))"
    )
    command = [sys.executable, "-c", script]
    first, second = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert first == second
    assert b"undecided" in first
    assert b"not admissible" in first


def height_and_size(node, children):
    below = [value for _, value in children]
    return 1 + max((h for h, _ in below), default=0), node["cost"] + sum(s for _, s in below)


FORMS = {
    "predecessors": as_callbacks,
    "named": lambda graph: attrs.evolve(as_callbacks(graph), predecessors=None),
    "predicate": lambda graph: attrs.evolve(
        as_callbacks(graph), is_goal=lambda node: graph.nodes[node].get("goal")
    ),
    "reduction": as_reduction,
}
SHAPES = {
    "paths": ("sum", partial(random_graph, and_share=0)),
    "sum": ("sum", partial(random_graph, counts=(Fraction(1, 2), 1, 2))),
    "negative": ("sum", partial(random_graph, costs=range(-2, 6))),
    "max": ("max", partial(random_graph, costs=[0, 0.1, 0.2, 3, math.inf])),
    "expected": ("expected", chance_graph),
    "shared": ("shared", random_graph),
    "own": (andor.Measure(height_and_size), random_graph),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("form", FORMS)
def test_no_verdict_under_a_tiny_limit_contradicts_the_full_check(form, shape):
    measure, make = SHAPES[shape]
    refuted = 0
    for seed in range(int(os.environ.get("ANDOR_SEEDS", 30))):
        rng, graph = random.Random(seed), make(seed)
        graph.graph["measure"] = measure
        problem = FORMS[form](graph)
        true = {node: verify.exact(problem, node).cost for node in graph}
        finite = [value for value in true.values() if value != math.inf] or [0]
        h = {n: true[n] if rng.random() < 0.5 else rng.choice(finite) for n in graph}
        h = {node: value for node, value in h.items() if shape != "own" or type(value) is tuple}
        h = h if 0 in h else {}
        size = len(verify.exact(problem).h)
        checks = [verify.admissible, partial(verify.dominates, h1=h and true, strict=False)]
        for check in checks + [verify.consistent] * (shape != "shared"):
            limited = check(problem, h, max_nodes=rng.randint(size // 3, size))
            example = limited.counterexample
            if limited.holds is not None:
                assert check(problem, h).holds == limited.holds, seed
            if example and check is verify.admissible:
                refuted += 1
                assert example.h > example.true_cost
                assert not verify.tolerance.above(true[example.node], example.true_cost)
    assert refuted
