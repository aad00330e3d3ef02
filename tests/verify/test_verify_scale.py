"""Checks on large inputs, and their limits."""

import itertools
import time

import networkx as nx
import pytest

import andor
from andor import verify

GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)


def distance(a, b):
    return abs(a // 3 - b // 3) + abs(a % 3 - b % 3)


BESIDE = [[b for b in range(9) if distance(a, b) == 1] for a in range(9)]


def slides(board):
    blank = board.index(0)
    for place in BESIDE[blank]:
        after = list(board)
        after[blank], after[place] = after[place], 0
        yield tuple(after), 1


def manhattan(board):
    return sum(distance(place, tile - 1) for place, tile in enumerate(board) if tile)


def counting_the_blank(board):
    return manhattan(board) + distance(board.index(0), 8)


@pytest.mark.slow
def test_manhattan_on_the_whole_eight_puzzle():
    puzzle = andor.Problem((8, 6, 7, 2, 5, 4, 3, 0, 1), slides, GOAL)
    verdicts = verify.check(puzzle, h=manhattan)
    assert all(verdicts.values())
    assert "181,440" in verdicts["admissible"].message
    example = verify.admissible(puzzle, counting_the_blank).counterexample
    assert example.h > example.true_cost == len(example.path) - 1
    assert verify.exact(puzzle).cost == 31


@pytest.mark.parametrize("weight", [1, -1])
def test_depth_and_width_need_no_recursion(weight):
    chain = andor.Problem(0, lambda n: [(n + 1, weight)], 5000)
    assert (
        len(verify.admissible(chain, lambda n: (5000 - n) * weight + (n == 0)).counterexample.path)
        == 5001
    )
    fan = andor.AndOrGraph(start="s")
    fan.add_and("s", range(5000))
    for part in range(5000):
        fan.add_goal(part, weight)
    assert verify.optimal(fan, fan)


@pytest.mark.parametrize(
    "check",
    [
        verify.admissible,
        verify.consistent,
        verify.prop_g,
        lambda problem, **limit: verify.dominates(problem, lambda _: 1, {}, **limit),
        lambda problem, **limit: verify.order_preserving(problem, lambda path: path.g, **limit),
        lambda problem, **limit: verify.optimal(problem, None, **limit),
        lambda problem, **limit: verify.monotone(problem, andor.Measure(lambda *_: 0), **limit),
    ],
)
def test_a_time_limit_ends_a_check_inside_an_endless_callback(check):
    def slow_successors(_):
        for n in itertools.count():
            time.sleep(0.002)
            yield n, 1

    assert "time_limit" in check(andor.Problem(0, slow_successors, -1), time_limit=0.05).message


def test_an_interrupt_passes_through():
    def interrupted(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        verify.admissible(nx.path_graph(2), interrupted, goal=1)


@pytest.mark.slow
def test_real_egraphs_are_solved_optimally(data):
    files = sorted(path for path in (data / "egraphs").rglob("*.json*"))
    assert len(files) == 36
    for path in files:
        graph = andor.load(path)
        assert verify.optimal(graph, andor.solve(graph)), path.name
