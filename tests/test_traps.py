"""Inputs on which common pseudo-code, or other libraries, go wrong."""

from fractions import Fraction
from functools import partial

import networkx as nx
import pytest

import andor

AND_OR = [
    andor.solve,
    andor.ao_star,
    andor.gbf_star,
    partial(andor.gbf_star, f1=lambda base: base.estimate),
]


def moves(text, kind=nx.DiGraph, **h):
    """Read "s>a 3, a>t", from s to t."""
    graph = kind(start="s")
    for move in text.split(", "):
        link, _, weight = move.partition(" ")
        graph.add_edge(*link.split(">"), weight=int(weight or 1))
    graph.add_node("t", goal=True)
    nx.set_node_attributes(graph, h, "h")
    return graph


def reduction(goals, ors=None, ands=None):
    graph = andor.AndOrGraph(start="s")
    for node, children in (ors or {}).items():
        graph.add_or(node, children)
    for node, children in (ands or {}).items():
        graph.add_and(node, {child: {"weight": weight} for child, weight in children.items()})
    for goal in goals:
        graph.add_goal(goal)
    return graph


def costs(graph):
    return [result.cost for result in andor.solutions(graph)]


@pytest.mark.parametrize("search", AND_OR)
class TestAndOr:
    def test_a_dead_end_does_not_end_the_search(self, search):
        assert search(reduction("t", {"s": {"dead": 0, "t": 1}})).cost == 1

    def test_the_first_solution_is_not_the_last_word(self, search):
        graph = reduction("tuv", {"s": {"t": 10, "a": 1}}, {"a": {"u": 1, "v": 1}})
        assert search(graph).cost == 3
        if search not in (andor.solve, andor.ao_star):
            early = search(graph, delayed=False)
            assert (early.cost, early.optimal) == (10, False)

    def test_a_failure_on_a_cycle_is_not_cached(self, search):
        graph = reduction("t", {"a": {"b": 1, "t": 1}, "b": {"a": 1}}, {"s": {"a": 1, "b": 1}})
        assert search(graph).cost == 5

    def test_choices_do_not_close_a_cycle(self, search):
        ors = {"a": {"b": 1, "t": 10}, "b": {"a": 1, "t": 6}}
        graph = reduction("t", ors, {"s": {"a": 0, "b": 0}})
        assert (search(graph).cost, costs(graph)) == (13, [13, 16, 21])

    def test_a_cycle_of_zero_cost(self, search):
        graph = reduction("t", {"s": {"a": 0, "t": 7}, "a": {"s": 0, "t": 5}})
        assert (search(graph).path, costs(graph)) == (["s", "a", "t"], [5, 7])

    def test_a_shared_node_chooses_once(self, search):
        ors = {"a": ["x"], "b": ["x"], "x": {"t": 1, "u": 2}}
        graph = reduction("tu", ors, {"s": {"a": 0, "b": 0}})
        assert (search(graph).cost, costs(graph), andor.count_solutions(graph)) == (2, [2, 4], 2)

    def test_expected_cost_is_not_settled_cheapest_first(self, search):
        graph = reduction(["t", "win"], {"s": {"t": 7, "coin": 0}})
        graph.add_and("coin", {"win": {"p": 0.5}, "lose": {"p": 0.5}})
        graph.add_goal("lose", 10)
        assert search(graph, measure="expected").cost == 5

    def test_two_rules_with_the_same_parts(self, search):
        graph = reduction("t")
        graph.add_rule("s", ["t"], cost=9)
        graph.add_rule("s", ["t"], cost=1)
        assert search(graph).cost == 1

    def test_a_shared_part_is_paid_at_each_use(self, search):
        graph = reduction([])
        graph.add_rule("s", ["a", "b"])
        graph.add_rule("s", cost=15, label="kit")
        graph.add_rule("a", ["m"], cost=1)
        graph.add_rule("b", ["m"], cost=1)
        graph.add_goal("m", 10)
        assert (search(graph).cost, search(graph).actions) == (15, ["kit"])

    def test_recycling(self, search):
        graph = andor.AndOrGraph(start="bolt")
        graph.add_rule("bolt", ["ingot"], cost=1)
        graph.add_rule("ingot", ["bolt"], cost=1)
        graph.add_rule("ingot", ["ore"], cost=2)
        graph.add_goal("ore", 3)
        assert search(graph).cost == 6
        assert search(graph, without=["ore"]).status == "unsolvable"

    @pytest.mark.parametrize(("ingot", "block"), [(10, 45), (10, 99), (0.1, 0.7), (0.1, 0.9)])
    def test_a_plain_conversion(self, search, ingot, block):
        graph = andor.AndOrGraph(start="sword")
        graph.add_rule("sword", {"ingot": 18, "block": 1})
        graph.add_rule("block", {"ingot": 9})
        graph.add_rule("ingot", ["block"], makes=9)
        graph.add_goal("ingot", ingot)
        graph.add_goal("block", block)
        assert search(graph).cost == pytest.approx(3 * min(9 * ingot, block))


def test_an_inconsistent_h_reopens():
    result = andor.astar(moves("s>a 1, a>m 1, s>m 3, m>t 3", a=4), trace=True)
    assert (result.cost, result.stats.reopened) == (5, 1)
    assert [step.node for step in result.trace] == list("smamt")
    assert result.pointer_path("m") == ["s", "a", "m"]
    assert (result.trace[2].open, set(result.trace[2].closed)) == ({"a": 5, "t": 6}, {"s", "m"})


def test_g_is_lowered():
    maze = nx.grid_2d_graph(5, 3)
    maze.remove_nodes_from([(1, 1), (3, 1), (3, 2)])
    assert andor.astar(maze, (0, 1), (4, 2), h=lambda cell: 6 - sum(cell)).cost == 7


def test_termination_is_delayed():
    graph = moves("s>t 10, s>a 1, a>t 1")
    assert (andor.bf_star(graph).cost, andor.bf_star(graph, delayed=False).cost) == (2, 10)


def test_discarding_needs_order_preservation():
    def spread(path):
        return max(path.weights, default=0) - min(path.weights, default=0)

    graph = moves("s>m 1, s>a 4, a>m 5, m>t 5")
    assert andor.bf_star(graph, f=spread).value == 4
    result = andor.bf_star(graph, f=spread, discard=False)
    assert (result.value, result.cost, result.optimal) == (1, 14, False)


@pytest.mark.parametrize("search", [andor.solve, andor.astar, andor.uniform_cost, andor.ida_star])
def test_a_goal_has_its_own_cost_as_h(search):
    graph = moves("s>t 1, s>u 2", t=0, u=99)
    graph.add_node("t", cost=10)
    graph.add_node("u", goal=True)
    assert search(graph).cost == 2


@pytest.mark.parametrize("repeats", ["none", "parent", "path", "all"])
def test_a_depth_limit_does_not_hide_a_shallower_way(repeats):
    graph = moves("s>a, a>b, s>b, b>t")
    assert andor.depth_first(graph, max_depth=2, repeats=repeats).path == ["s", "b", "t"]
    short = andor.depth_first(graph, max_depth=1, repeats=repeats)
    assert (short.status, short.reason) == ("stopped", "max_depth")


def test_bidirectional_does_not_stop_on_meeting():
    assert andor.bidirectional(moves("s>m 3, m>t 3, s>t 5", nx.Graph)).cost == 5


def test_ida_star_takes_no_goal_past_its_bound():
    assert andor.ida_star(moves("s>t 9, s>a 1, a>t 1")).cost == 2


@pytest.mark.parametrize("search", [andor.iterative_deepening, andor.ida_star])
@pytest.mark.parametrize("repeats", ["none", "parent", "path", "all"])
def test_deepening_ends(search, repeats):
    assert search(moves("s>a, a>s"), repeats=repeats).status == "unsolvable"


def test_focal_search_reopens():
    graph = moves("s>a 4, a>m 1, s>m 8, m>b 1, b>t 1, s>t 15")
    result = andor.focal(graph, epsilon=1)
    assert result.cost == nx.path_weight(graph, result.path, "weight") <= 14


def test_the_overhead_of_deepening():
    tree = andor.Problem((), lambda node: [((*node, n), 1) for n in range(10)], (9,) * 5)
    assert andor.iterative_deepening(tree).stats.generated == 123_456
    assert andor.breadth_first(tree).stats.generated == 111_111


@pytest.mark.parametrize(
    "search", [andor.solve, andor.astar, andor.ao_star, andor.branch_and_bound]
)
def test_nodes_are_never_compared(search):
    graph = nx.DiGraph()
    for node in (7, "x", object()):
        graph.add_edges_from([("s", node), (node, "t")])
    assert search(graph, "s", "t").path == ["s", 7, "t"]


def test_ties_go_to_the_lower_h():
    maze, h = nx.grid_2d_graph(6, 6), lambda cell: 10 - sum(cell)
    assert andor.astar(maze, (0, 0), (5, 5), h=h).stats.expanded == 10
    assert andor.ao_star(maze, (0, 0), (5, 5), h=h).stats.expanded == 10


@pytest.mark.parametrize("search", [andor.astar, andor.bidirectional, *AND_OR])
@pytest.mark.parametrize("limit", ["max_cost", "max_expansions", "time_limit"])
def test_zero_is_a_limit(search, limit):
    result = search(moves("s>t 1"), **{limit: 0})
    assert (result.status, result.reason) == ("stopped", limit)


@pytest.mark.parametrize("search", [andor.astar, andor.solve, andor.ao_star])
def test_a_stopped_search_has_a_lower_bound(search):
    result = search(andor.Problem(0, lambda n: [(n + 2, 1)], 7), max_expansions=50)
    assert (result.status, result.lower_bound, result.base.tips) == ("stopped", 50, [100])
    assert result.explored.nodes[100]["unexpanded"]


@pytest.mark.parametrize("search", [andor.astar, andor.bidirectional, andor.depth_first, *AND_OR])
def test_the_start(search):
    assert search(moves("s>t"), "t").cost == 0
    with pytest.raises(andor.ProblemError, match="start 'nowhere' is not in the graph"):
        search(moves("s>t"), "nowhere")


@pytest.mark.parametrize("search", [andor.astar, andor.ida_star, andor.ao_star])
def test_a_run_that_refutes_its_h_is_not_optimal(search):
    assert not search(moves("s>a 1, a>t 1", a=5)).optimal
    tenths = nx.path_graph(7, nx.DiGraph)
    nx.set_edge_attributes(tenths, 0.1, "weight")
    assert search(tenths, 0, 6, h=lambda n: (6 - n) * 0.1).optimal


def test_solve_ignores_h_on_a_listed_graph():
    assert andor.solve(moves("s>t 5, s>a 1, a>t 1", a=100)).cost == 2
    graph = reduction("tu", {"s": {"t": 5, "a": 0}}, {"a": {"u": 1}})
    assert (
        andor.solve(graph, h={"a": 100}).cost
        == andor.solve(graph, h={"a": 100}, trace=True).cost
        == 1
    )


def test_the_h_for_one_goal_is_not_used_for_another():
    graph = moves("s>u 5, s>a 1, a>u 1, s>t 1", a=100)
    problem = andor.Problem(
        "s", lambda n: [(c, w) for _, c, w in graph.edges(n, "weight")], "t", {"a": 100}
    )
    for each in (graph, problem, andor.prepare(graph), andor.prepare(problem)):
        assert andor.astar(each, goal="u").cost == 2


def test_callbacks_with_a_negative_weight_are_listed_and_solved():
    links = {"s": [("t", 1), ("a", -1)], "a": [("b", 5)], "b": [("t", -9)]}
    for search in (andor.solve, andor.ao_star):
        assert search(andor.Problem("s", links.get, "t")).cost == -5


@pytest.mark.parametrize(
    "search", [andor.astar, andor.ida_star, andor.branch_and_bound, andor.ao_star]
)
@pytest.mark.parametrize("large", [2**50, 2**60])
def test_a_float_h_does_not_round_exact_costs(search, large):
    graph = moves(f"s>t {large + 2}, s>a {large}, a>t 1")
    assert search(graph, h=lambda node: 1.0).cost == large + 1


@pytest.mark.parametrize("repeats", ["none", "parent"])
def test_a_solution_has_no_loop_even_if_the_search_took_one(repeats):
    result = andor.depth_first(moves("s>a, a>b, b>s, s>t"), repeats=repeats, max_depth=4)
    assert (result.path, result.cost, result.actions) == (["s", "t"], 1, [None])


@pytest.mark.parametrize("goals", [{3, 4}, frozenset([3, 4]), range(3, 5), {3: 0, 4: 0}.keys()])
def test_every_kind_of_set_names_goals(goals):
    assert andor.astar(andor.Problem(0, lambda n: [(n + 1, 1)] * (n < 9), goals)).cost == 3
    assert andor.astar(nx.path_graph(9), 0, goals).cost == 3


def test_a_frozenset_is_a_goal_where_states_are_frozensets():
    problem = andor.Problem(frozenset(), lambda s: [(s | {len(s)}, 1)], frozenset([0, 1]))
    assert andor.astar(problem).cost == 2


@pytest.mark.parametrize("search", [andor.astar, andor.bidirectional, andor.ida_star, *AND_OR])
def test_a_sum_beyond_floats_is_not_taken_for_infinity(search):
    graph = moves("s>a, a>t")
    nx.set_edge_attributes(graph, 1e308, "weight")
    assert search(graph).cost == 2 * int(1e308)


@pytest.mark.parametrize("search", [*AND_OR, lambda graph: next(andor.solutions(graph), False)])
def test_rounding_does_not_make_a_loop_a_solution(search):
    graph = moves("s>a 1")
    graph.add_weighted_edges_from([("a", "a", 0.0), ("a", "b", Fraction(1, 3))])
    assert not search(graph)


@pytest.mark.parametrize("search", [andor.solve, andor.astar, andor.bidirectional, andor.ao_star])
def test_a_float_elsewhere_leaves_integers_exact(search):
    graph = moves(f"s>t {2**51 + 2}, s>a {2**51}, a>t 1")
    graph.add_edge("s", "x", weight=0.5)
    graph.add_node("t", cost=1)
    cost = search(graph).cost
    assert (cost, type(cost)) == (2**51 + 2, int)


@pytest.mark.parametrize("search", [andor.solve, andor.ao_star])
def test_doubling_past_the_range_of_floats(search):
    graph = andor.AndOrGraph(start=0)
    for node in range(1200):
        graph.add_rule(node, [node + 1, node + 1], cost=1.0)
    graph.add_goal(1200)
    assert search(graph).cost / 2**1200 == pytest.approx(1)
