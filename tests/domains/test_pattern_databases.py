import csv
import pickle

import networkx as nx
import pytest

import andor
from andor.domains import sliding_tiles

GOAL = "123/450"


@pytest.mark.parametrize("groups", [[], [(1, 4)], [(1, 2, 3), (4, 5)], [(1, 2, 3, 4, 5)]])
def test_h_is_consistent_and_between_manhattan_and_the_truth(groups):
    puzzle = sliding_tiles.puzzle(GOAL)
    h = pickle.loads(pickle.dumps(sliding_tiles.pattern_databases(GOAL, groups)))
    moves, queue = nx.Graph(), [puzzle.start]
    for board in queue:
        children = [child for child, *_ in puzzle.successors(board)]
        queue += [child for child in children if child not in moves]
        moves.add_edges_from((board, child) for child in children)
    truth = nx.single_source_shortest_path_length(moves, puzzle.start)
    assert len(truth) == 360
    assert all(puzzle.h(board) <= h(board) <= truth[board] for board in truth)
    assert all(abs(h(a) - h(b)) <= 1 for a, b in moves.edges)
    assert all(h(board) == puzzle.h(board) for board in truth) == (not groups)
    assert all(h(board) == truth[board] for board in truth) == (groups == [(1, 2, 3, 4, 5)])


@pytest.mark.parametrize(
    ("groups", "message"),
    [([(1, 2), (2, 3)], "twice"), ([(6,)], "no tile 6"), ([(0, 1)], "at least 1"), ([1], "list")],
)
def test_bad_groups_are_refused(groups, message):
    with pytest.raises(andor.ProblemError, match=message):
        sliding_tiles.pattern_databases(GOAL, groups)


@pytest.mark.slow
def test_korf_boards_keep_their_lengths_and_take_fewer_nodes(data):
    with (data / "korf100.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if int(row["published_ida_nodes"]) < 1_000_000]
    groups = [(1, 4, 5), (2, 3, 6, 7), (8, 9, 12, 13), (10, 11, 14, 15)]
    h = sliding_tiles.pattern_databases(range(16), groups)
    assert rows
    for row in rows:
        result = andor.ida_star(
            sliding_tiles.puzzle(row["tiles"], range(16)), h=h, repeats="parent"
        )
        assert result.cost == int(row["optimal_length"])
        assert result.stats.generated < int(row["published_ida_nodes"])
