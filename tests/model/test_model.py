"""Builders, bad input, and what a result says."""

import copy
import math
import os
import pickle
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import pytest

import andor
from andor import RuleNode


@pytest.fixture
def cart():
    cart = andor.AndOrGraph(start="cart")
    cart.add_rule("cart", {"frame": 1, "wheel": 4}, cost=2, label="assemble")
    cart.add_rule("frame", {"plank": 4}, cost=3)
    cart.add_rule("wheel", {"plank": 2}, cost=1, label="carve")
    cart.add_goal("wheel", cost=6)
    cart.add_goal("plank", cost=2)
    return cart


def test_the_cart(cart):
    before = copy.deepcopy(cart)
    result = andor.solve(cart)
    assert (result.cost, type(result.cost), result.optimal) == (33, int, True)
    assert result.choices["wheel"] == RuleNode("wheel", 0)
    assert (result.quantities["wheel"], result.shopping_list) == (4, {"plank": 12})
    assert result.path is result.actions is result.tree is None
    assert set(result.explored) == set(cart)
    assert nx.utils.graphs_equal(cart, before)
    assert str(result).splitlines() == [
        "Solved: cost 33, optimal (measure sum)",
        "cart: 33 (assemble, own cost 2)",
        "  frame: 11 (own cost 3)",
        "    4 x plank: 2 each",
        "  4 x wheel: 5 each (carve, own cost 1)",
        "    2 x plank: 2 each",
        "Shopping list:",
        "  12 x plank",
    ]


def test_networkx_works_on_the_graph(cart):
    renamed = nx.relabel_nodes(cart, {"plank": "board"})
    for each in (cart.copy(), cart.subgraph(cart), pickle.loads(pickle.dumps(cart)), renamed):
        assert andor.solve(each).cost == 33
    assert andor.solve(andor.solve(cart).solution).cost == 33


@pytest.mark.parametrize("price_first", [True, False])
@pytest.mark.parametrize("make", [lambda g: g.add_rule("x", ["y"]), lambda g: g.add_or("x", ["y"])])
@pytest.mark.parametrize(("part", "expected"), [(1, 1), (9, 4)])
def test_buy_or_make(price_first, make, part, expected):
    graph = andor.AndOrGraph(start="x")
    graph.add_goal("y", part)
    if not price_first:
        make(graph)
    for price in (7, 4, 5):
        graph.add_goal("x", price)
    if price_first:
        make(graph)
    assert andor.solve(graph).cost == expected
    assert andor.count_solutions(graph) == 2


def test_repeats_count_and_makes_divides_exactly():
    graph = andor.AndOrGraph(start="stick")
    rule = graph.add_rule("stick", ["plank", "glue", "plank"], cost=1, makes=3)
    graph.add_goal("plank", 2)
    graph.add_goal("glue", 0)
    assert graph.nodes[rule]["parts"] == ("plank", "glue", "plank")
    assert andor.solve(graph).cost == Fraction(5, 3)


def test_the_cheaper_move_stays():
    graph = andor.StateSpaceGraph(start="a")
    for weight in (8, 3, 5):
        graph.add_move("a", "b", weight, label=weight)
    assert andor.astar(graph, goal="b").actions == [3]


def test_decimals_are_never_rounded():
    tiny, one = Decimal("1e-40"), Decimal(1)
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(
        [("s", "a", one), ("a", "t", 2 * tiny), ("s", "b", one), ("b", "t", tiny)]
    )
    for search in (andor.astar, andor.solve, andor.ao_star, andor.ida_star):
        result = search(graph, "s", "t", h=lambda node: 0)
        assert (result.path[1], result.cost) == ("b", Decimal("1." + "0" * 39 + "1"))


@pytest.mark.parametrize("search", [andor.solve, andor.astar, andor.ao_star, andor.depth_first])
def test_later_edits_do_not_alter_the_solution(search):
    graph = nx.DiGraph([("s", "t", {"weight": 2, "label": "go"})])
    graph.nodes["t"].update(cost=1, note="kept")
    result = search(graph, "s", "t")
    graph["s"]["t"].update(weight=9, label="changed")
    graph.nodes["t"].update(cost=5, note="changed")
    graph.clear()
    assert pickle.loads(pickle.dumps(result)).explored.has_edge("s", "t")
    assert result.solution["s"]["t"] == {"weight": 2, "label": "go"}
    assert result.solution.nodes["t"] == {"kind": "or", "goal": True, "cost": 1, "note": "kept"}


def test_a_prepared_graph_is_a_snapshot(cart):
    prepared = andor.prepare(cart)
    cart.nodes["plank"]["cost"] = 100
    cart.clear()
    assert str(andor.solve(pickle.loads(pickle.dumps(prepared)))).endswith("12 x plank")
    assert andor.solve(prepared, measure="max").cost == 7


def test_weights_as_in_networkx():
    graph = nx.Graph([(0, 1, {"km": 5}), (0, 2, {"km": 1}), (2, 1, {"km": 1})])
    for search in (andor.astar, andor.solve, andor.ao_star, andor.bidirectional):
        assert search(graph, 1, 0, weight="km").cost == 2
        assert search(graph, 1, 0, weight=None).cost == 1
        assert search(graph, 1, 0, weight=lambda a, b, d: None if b == 2 else d["km"]).cost == 5
        with pytest.raises(andor.ProblemError, match="did you mean 'km'"):
            search(graph, 1, 0, weight="kms")


def test_infinity_means_unavailable():
    for change in ({"cost": math.inf}, {"h": math.inf}):
        graph = nx.DiGraph([("s", "a"), ("a", "t")])
        graph.nodes["a"].update(change)
        assert (
            andor.astar(graph, "s", "t").status
            == andor.ao_star(graph, "s", "t").status
            == "unsolvable"
        )
    graph = nx.DiGraph([("s", "t", {"weight": math.inf})])
    assert andor.solve(graph, "s", "t").status == "unsolvable"


def linked(node=None, link=None, kind=nx.DiGraph, times=1):
    graph = kind(start="s")
    graph.add_node("s", **node or {})
    graph.add_node("t", goal=True)
    graph.add_edges_from([("s", "t", link or {})] * times)
    return graph


def with_a_lost_part(parts):
    graph = andor.AndOrGraph(start="s")
    graph.add_rule("s", parts)
    graph.add_goal("a")
    graph.remove_node("b")
    return graph


@pytest.mark.parametrize("call", [andor.solve, andor.prepare, andor.ao_star])
@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (linked({"kind": "xor"}), "node 's': kind must be"),
        (linked({"type": "AND"}), "node 's' has type='AND'"),
        (linked({"goal": math.nan}), "node 's': goal must be"),
        (linked({"cost": "3"}), "node 's': cost must be"),
        (linked(link={"weight": math.nan}), "link 's' -> 't': weight must be"),
        (linked(link={"weight": "1"}), "link 's' -> 't': weight must be"),
        (linked(link={"weight": None}), "link 's' -> 't': weight must be"),
        (linked(link={"cost": 3}), "links have 'cost' but none has 'weight'"),
        (linked(link={"wieght": 3}), "links have 'wieght' but none has 'weight'"),
        (linked({"kind": "and"}, {"p": 1}), "no measure is stated"),
        (linked({"kind": "and"}, {"count": 0}), "link 's' -> 't': count must be"),
        (linked({"kind": "and"}, {"weight": 1, "count": -1}), "link 's' -> 't': count must be"),
        (linked({"kind": "and"}, kind=nx.Graph), "AND node in an undirected graph"),
        (linked({"kind": "and"}, kind=nx.MultiDiGraph, times=2), "give one link a count"),
        (with_a_lost_part(["a", "b"]), "has lost its part 'b'"),
        (with_a_lost_part({"a": 2, "b": 1}), "has lost its part 'b'"),
        (nx.DiGraph(start="s"), "start 's' is not in the graph"),
        ({"s": ["t"]}, "a problem is a networkx graph"),
    ],
)
def test_bad_graphs_are_refused_by_name(call, graph, message):
    with pytest.raises(andor.ProblemError, match=message):
        call(graph)


def test_a_count_needs_no_weight_beside_it():
    assert andor.solve(linked({"kind": "And"}, {"count": 3})).cost == 3


@pytest.mark.parametrize("search", [andor.astar, andor.ida_star, andor.ao_star, andor.explore])
@pytest.mark.parametrize(
    ("successors", "message"),
    [
        (lambda n: None, r"successors\(0\) must yield"),
        (lambda n: {1: 2}, r"return its items\(\)"),
        (lambda n: [1], "the successors of 0 must be"),
        (lambda n: [([1], 1)], r"\[1\] is not hashable"),
        (lambda n: [(None, 1)], "is None"),
        (lambda n: [(1, "far")], "link 0 -> 1: weight must be"),
        (lambda n: [(1, math.nan)], "link 0 -> 1: weight must be"),
    ],
)
def test_nonsense_from_a_callback(search, successors, message):
    with pytest.raises(andor.ProblemError, match=message):
        search(andor.Problem(0, successors, 5))


@pytest.mark.parametrize("search", [andor.astar, andor.ida_star, andor.ao_star])
def test_bad_estimates_and_options(search):
    for h in (lambda n: None, lambda n: math.nan, {"s": "near"}):
        with pytest.raises(andor.ProblemError, match="node 's': h must be"):
            search(linked(), h=h)
    with pytest.raises(andor.ProblemError, match="did you mean 'guess'"):
        search(linked({"guess": 1}), h="gess")
    with pytest.raises(andor.ProblemError, match="goal 'tt' is not in the graph; did you mean 't'"):
        search(linked(), goal="tt")
    with pytest.raises(TypeError, match="did you mean 'time_limit'"):
        search(linked(), timelimit=1)
    with pytest.raises(andor.ProblemError, match="time_limit must be"):
        search(linked(), time_limit=-1)


@pytest.mark.parametrize("search", [andor.astar, andor.ida_star, andor.ao_star])
@pytest.mark.parametrize("error", [TypeError("mine"), KeyboardInterrupt(), KeyError("mine")])
def test_the_users_exceptions_pass_through(search, error):
    def fail(_):
        raise error

    for problem in (andor.Problem(0, fail, 5), andor.Problem(0, lambda n: [(1, 1)], 5, fail)):
        with pytest.raises(type(error)) as caught:
            search(problem)
        assert caught.value is error


@pytest.mark.parametrize("search", [andor.astar, andor.greedy, andor.branch_and_bound])
@pytest.mark.parametrize(
    "change", [nx.Graph.clear, lambda g: g.add_edges_from((0, -n) for n in range(99))]
)
def test_changing_the_graph_mid_search_raises(search, change):
    graph = nx.star_graph(9)

    def weight(*_):
        change(graph)
        return 1

    with pytest.raises((RuntimeError, andor.ProblemError)):
        search(graph, 0, 9, weight=weight)


def test_printing_names_dead_ends_and_keeps_text_as_text(cart):
    cart.add_rule("frame", ["plnak\x1b[2J"])
    assert str(andor.solve(cart)).endswith(r"Dead ends (neither goals nor reducible): plnak\x1b[2J")


def test_the_same_call_gives_the_same_result_in_every_process():
    code = (
        "import andor; g = andor.AndOrGraph(start='s'); g.add_or('s', set('abcdefgh'));"
        "print(andor.solve(g, goal=set('abcdefgh')), andor.bidirectional(g, goal=set('abcdefgh')))"
    )
    runs = [
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    ]
    assert runs[0] == runs[1]


def test_a_prepared_problem_keeps_its_h_and_pickles_without_its_functions():
    estimates = {0: 2, 1: 1, -1: 9}
    for h in (estimates.copy(), lambda n: estimates[n]):
        prepared = andor.prepare(
            andor.Problem(0, lambda n: {0: [(-1, 1), (1, 1)], 1: [(2, 1)]}.get(n, []), 2, h)
        )
        if isinstance(h, dict):
            h[0] = math.inf
        result = andor.astar(pickle.loads(pickle.dumps(prepared)))
        assert (result.cost, result.stats.expanded) == (2, 2)


def test_outcomes_under_a_node_whose_kind_was_forgotten():
    graph = nx.DiGraph([("s", "win", {"p": 0.1}), ("s", "lose", {"p": 0.9})])
    with pytest.raises(andor.ProblemError, match="a chance node has kind='and'"):
        andor.solve(graph, "s", "win")
    assert andor.solve(graph, "s", "win", measure="sum").cost == 1


@pytest.mark.parametrize("search", [andor.astar, andor.solve, andor.ao_star, andor.ida_star])
def test_numbers_of_other_libraries(search):
    class Real(float):
        pass

    graph = nx.DiGraph([("s", "t", {"weight": Real(1.5)})])
    cost = search(graph, "s", "t", h=lambda _: Real(1)).cost
    assert (cost, type(cost)) == (1.5, float)


@pytest.mark.parametrize("call", [andor.solve, andor.explore])
def test_a_rule_node_is_no_part_of_a_reduction(call):
    with pytest.raises(andor.ProblemError, match="the library makes the rule nodes"):
        call(andor.Reduction("s", lambda n: [andor.Rule([RuleNode(n, 0)])]))


def test_labeling_needs_no_start(cart):
    assert andor.solved_labeling(cart.subgraph(["plank"])) == {"plank": "solved"}
