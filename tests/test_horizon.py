import functools
import itertools
import math
import random
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import pytest

from andor import ProblemError, horizon, verify
from andor.domains import grid

MAZE = grid.maze("..#..../..#.##./....#G./.##.#../.......")
EXITS = {cell: {way: to for to, _, way in MAZE.successors(cell)} for cell in MAZE.cells()}
EXITS[MAZE.goal] = {}
STARTS = [cell for cell in EXITS if cell != MAZE.goal]
DISTANCES = nx.shortest_path_length(
    nx.DiGraph({cell: list(exits.values()) for cell, exits in EXITS.items()}), target=MAZE.goal
)
WALK = horizon.Model(
    lambda cell: list(EXITS[cell]),
    lambda cell, way: EXITS[cell][way],
    lambda cell, way: 9 if EXITS[cell][way] == MAZE.goal else -1,
)


def leaf(cell):
    return 0 if cell == MAZE.goal else -10


def optimistic(cell):
    return 0 if cell == MAZE.goal else 10 - MAZE.distance_to(MAZE.goal)(cell)


def exact(cell):
    return 0 if cell == MAZE.goal else 10 - DISTANCES[cell]


def bound(cell, way):
    return WALK.reward(cell, way) + optimistic(EXITS[cell][way])


# Nodes over all 26 starts, and from (row, column) (0, 0), (4, 0) and (3, 6).
NODE_COUNTS = {
    "forward": (horizon.forward_search, [], 2_061_938, [119_398, 50_553, 70_554]),
    "bounded": (horizon.branch_and_bound, [bound], 1_333_578, [118_719, 32_753, 3]),
    "memoised": (horizon.dynamic_programming, [], 3_057, [97, 116, 111]),
    "heuristic": (horizon.heuristic_search, [optimistic], 1_774, [95, 107, 3]),
    "exact": (horizon.heuristic_search, [exact], 170, [12, 8, 3]),
}


@pytest.mark.parametrize("row", NODE_COUNTS)
def test_node_counts_from_three_starts(row):
    search, extra, _, counts = NODE_COUNTS[row]
    starts = [(0, 0), (0, 4), (6, 3)]
    found = [search(WALK, start, 12, leaf, *extra) for start in starts]
    assert [each.nodes for each in found] == counts
    assert [each.value for each in found] == [exact(start) for start in starts]


@pytest.mark.parametrize(
    "row",
    [
        pytest.param(row, marks=[pytest.mark.slow] if total > 10_000 else [])
        for row, (_, _, total, _) in NODE_COUNTS.items()
    ],
)
def test_node_counts_over_all_starts(row):
    search, extra, total, _ = NODE_COUNTS[row]
    assert len(STARTS) == 26
    assert sum(search(WALK, start, 12, leaf, *extra).nodes for start in STARTS) == total


def test_the_maze_has_true_bounds():
    assert verify.optimistic(WALK, (0, 0), 12, leaf, optimistic)
    assert verify.optimistic(WALK, (0, 0), 12, leaf, exact)
    assert verify.upper_bound(WALK, (0, 0), 12, leaf, bound)


def all_four(model, state, depth, leaf, optimistic, **options):
    def bound(state, action):
        return model.reward(state, action) + optimistic(model.transition(state, action))

    return [
        horizon.forward_search(model, state, depth, leaf, **options),
        horizon.dynamic_programming(model, state, depth, leaf, **options),
        horizon.branch_and_bound(model, state, depth, leaf, bound, **options),
        horizon.heuristic_search(model, state, depth, leaf, optimistic, **options),
    ]


def follow(model, state, plan):
    total = 0
    for action in plan:
        assert action in model.actions(state)
        total += model.reward(state, action)
        state = model.transition(state, action)
    return state, total


@pytest.mark.parametrize("seed", range(200))
def test_all_four_agree_with_a_table_of_values(seed):
    """Few states and tight bounds: pruned states are met again, by better and by worse ways."""
    rng = random.Random(seed)
    states, depth = range(rng.randint(1, 5)), rng.randint(0, 6)
    moves = [
        [(rng.choice(states), rng.randint(-4, 4)) for _ in range(rng.choice([0, 1, 2, 3, 3, 3]))]
        for _ in states
    ]
    table = [[rng.randint(-9, 9) for _ in states]]
    for _ in range(depth):
        table.append(
            [max((r + table[-1][to] for to, r in moves[s]), default=table[0][s]) for s in states]
        )
    hopes = [max(row[s] for row in table) + rng.choice([0, 0, 1, 5]) for s in states]
    model = horizon.Model(
        lambda s: range(len(moves[s])), lambda s, a: moves[s][a][0], lambda s, a: moves[s][a][1]
    )
    found = all_four(model, 0, depth, table[0].__getitem__, hopes.__getitem__)
    for each in found:
        end, total = follow(model, 0, each.plan)
        assert each.value == table[depth][0] == total + table[0][end]
        assert len(each.plan) == depth or not moves[end]
        assert each.action == next(iter(each.plan), None)
        assert each.optimal
    forward, memoised, bounded, both = (each.nodes for each in found)
    assert both <= min(memoised, bounded) <= max(memoised, bounded) <= forward


def corridor(reward, actions=("on",)):
    return horizon.Model(lambda _: actions, lambda n, _: n + 1, lambda *_: reward)


def test_depth_is_not_limited_by_the_stack():
    for found in all_four(corridor(1), 0, 10_000, lambda _: 0, lambda n: 10_000 - n):
        assert (found.value, found.nodes, len(found.plan)) == (10_000, 10_001, 10_000)


@pytest.mark.parametrize("reward", [Fraction(1, 3), Decimal("0." + "1" * 40), 10**30 + 1])
def test_exact_rewards_stay_exact(reward):
    value = horizon.forward_search(corridor(reward), 0, 3).value
    assert (Fraction(value), type(value)) == (3 * Fraction(reward), type(reward))


def test_a_hopeless_state_still_has_an_action():
    for found in all_four(corridor(-math.inf, "ab"), 0, 2, lambda _: 0, lambda _: 0):
        assert (found.value, found.plan) == (-math.inf, ["a", "a"])


def test_a_set_of_actions_has_one_order_in_every_process():
    assert horizon.forward_search(corridor(1, set("qwertyuiop")), 0, 1).action == "e"


def test_a_time_limit_leaves_the_best_plan_that_was_finished():
    model = horizon.Model(lambda _: [0, 1, 2], lambda s, a: 3 * s + a, lambda _, a: a)
    for found in all_four(model, 1, 40, lambda _: 0, lambda _: 100, time_limit=0.05):
        assert (found.reason, found.optimal, len(found.plan)) == ("time_limit", False, 40)
        assert found.value == follow(model, 1, found.plan)[1]


@pytest.mark.parametrize(("actions", "limit"), [(["on"], 0), (itertools.count(), 0.01)])
def test_a_time_limit_may_leave_no_plan(actions, limit):
    found = horizon.forward_search(corridor(1, actions), 0, 3, time_limit=limit)
    assert (found.action, found.value, found.reason) == (None, -math.inf, "time_limit")


def test_only_a_memo_needs_hashable_states():
    model = horizon.Model(lambda _: [1], lambda s, a: [*s, a], lambda *_: 1)
    assert horizon.forward_search(model, [], 2, len).value == 4
    with pytest.raises(ProblemError, match=r"state \[\] is not hashable"):
        horizon.dynamic_programming(model, [], 2, len)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ((horizon.forward_search, corridor(1), 0, -1), "depth must be a whole number"),
        ((horizon.forward_search, corridor(math.nan), 0, 1), r"reward\(0, 'on'\) must be a number"),
        ((horizon.forward_search, corridor(1), 0, 1, str), r"leaf\(1\) must be a number"),
        ((horizon.forward_search, corridor(1), 0, 1, 5), "leaf must be a function"),
        ((horizon.forward_search, corridor(1, None), 0, 1), r"actions\(0\) must yield"),
        ((horizon.forward_search, "model", 0, 1), "must be a horizon.Model"),
        ((horizon.branch_and_bound, corridor(1), 0, 1, abs, lambda *_: None), r"bound\(0, 'on'\)"),
        ((horizon.heuristic_search, corridor(1), 0, 1, abs, str), r"optimistic\(1\)"),
        ((horizon.Model, ["on"], max, max), "actions must be a function"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ProblemError, match=message):
        functools.partial(*call)()
