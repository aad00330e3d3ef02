from collections import Counter

import networkx as nx
import pytest
from oracle import as_callbacks, chosen_in, random_graph
from posing import tangle

import andor


def textbook(graph, node, chosen):
    """Backtracking on an acyclic graph, with no memory."""
    children = [] if graph.nodes[node]["goal"] else list(graph[node])
    if graph.nodes[node]["kind"] == "or":
        children = [child for child in children if textbook(graph, child, chosen)][:1]
    chosen[node] = children
    is_solved = children and all(textbook(graph, child, chosen) for child in children)
    return graph.nodes[node]["goal"] or is_solved


def as_game(graph, asked):
    def moves(node):
        asked[node] += 1
        yield from ((child, 1) for child in graph[node])

    goals = {node for node, goal in graph.nodes(data="goal") if goal}
    return andor.Problem(0, moves, goals, kind=lambda node: graph.nodes[node]["kind"])


def test_it_takes_the_first_child_that_can_be_solved():
    for seed in range(150):
        graph, chosen = random_graph(seed, cyclic=False), {}
        is_solved = bool(textbook(graph, 0, chosen))
        for problem in graph, as_callbacks(graph):
            result = andor.backtracking(problem)
            assert result.solved == is_solved
            assert not result or chosen_in(result).items() <= chosen.items()


def test_successors_that_are_drawn_one_by_one_give_the_same_search_and_are_asked_for_once():
    for seed in range(600):
        graph, asked = tangle(seed), Counter()
        lazy, whole = andor.backtracking(as_game(graph, asked)), andor.backtracking(graph)
        assert lazy.status == andor.solved_labeling(graph)[0]
        assert (lazy.cost, lazy.choices) == (whole.cost, whole.choices)
        assert str(lazy)
        assert lazy.stats.expanded == whole.stats.expanded == len(asked) == asked.total()
        assert set(lazy.explored.edges) == set(whole.explored.edges)


def test_what_a_lost_child_makes_needless_is_never_drawn():
    def moves(node):
        if node == "s":
            yield "dead end", 1
            pytest.fail("it went on")

    result = andor.backtracking(andor.Problem("s", moves, "t", kind=lambda node: "and"))
    assert (result.status, result.dead_ends) == ("unsolvable", ["dead end"])


def test_what_waits_for_the_start_is_not_tried_again_from_each_part():
    graph = nx.path_graph(range(1, 2000), nx.DiGraph)
    graph.add_edge(1999, 0)
    graph.add_node(0, kind="and")
    for part in range(-2000, 0):
        graph.add_edges_from([(0, part), (part, 1), (part, "goal")])
    turns = []

    class Counted(int):
        def __hash__(self):
            turns.append(None)
            return int(self)

    def moves(node):
        return [(child if child == "goal" else Counted(child), 1) for child in graph[node]]

    problem = andor.Problem(0, moves, "goal", kind=lambda node: "or" if node else "and")
    assert andor.backtracking(problem).cost == 4000
    assert len(turns) < 20 * len(graph.edges)


def test_a_callback_may_fill_one_list_again_and_again():
    moves = []

    def successors(node):
        moves[:] = [(2 * node, 1), (2 * node + 1, 1)] * (node < 8)
        return moves

    assert andor.backtracking(andor.Problem(1, successors, 15)).path == [1, 3, 7, 15]


def test_a_limit_leaves_the_best_solution_among_the_children_not_yet_tried():
    moves = {0: [(1, 1), ("dear", 9), ("cheap", 2)]}
    problem = andor.Problem(0, lambda n: moves.get(n) or [(n + 1, 1)], {"dear", "cheap"})
    result = andor.backtracking(problem, max_expansions=5)
    assert (result.path, result.reason) == ([0, "cheap"], "max_expansions")
