import pickle
import re
from functools import partial

import pytest

import andor
from andor import ProblemError
from andor.comparison import SEARCHES
from andor.domains import bill_of_materials, grid, hanoi, nim

WAREHOUSE = grid.warehouse(2).problem()


def test_the_table_shows_what_each_search_gives_alone():
    table = andor.compare(WAREHOUSE, ["A*", andor.greedy, "Beam"], width=1)
    alone = [andor.astar(WAREHOUSE), andor.greedy(WAREHOUSE), andor.beam(WAREHOUSE, width=1)]
    expanded = [str(result.stats.expanded) for result in alone]
    header, *rows = (re.split(r"\s\s+", line) for line in str(table).splitlines())
    assert header == ["algorithm", "outcome", "cost", "expanded", "time"]
    assert [row[:4] for row in rows] == [
        ["astar", "optimal if h is admissible", "14", expanded[0]],
        ["greedy", "solved", "14", expanded[1]],
        ["beam", "stopped (width)", "-", expanded[2]],
    ]
    assert str(pickle.loads(pickle.dumps(table))) == str(table)


def test_every_search_runs_by_name():
    table = andor.compare(WAREHOUSE, SEARCHES, width=3, epsilon=0, depth=14)
    assert list(table) == list(SEARCHES)
    assert all(result.solved and result.cost >= 14 for result in table.values())


@pytest.mark.parametrize(
    ("problem", "cost", "first"),
    [
        (WAREHOUSE, 14, "astar"),
        (andor.explore(WAREHOUSE), 14, "astar"),
        (bill_of_materials.cart(), 33, "solve"),
        (hanoi.towers(3), 7, "solve"),
        (nim.game([1, 2]), 3, "solve"),
    ],
)
def test_the_default_searches_suit_the_problem(problem, cost, first):
    table = andor.compare(problem)
    assert (next(iter(table)), table[first].cost) == (first, cost)
    assert all(table.values())


def test_common_options_reach_every_search():
    options = {"start": (0, 2), "goal": (2, 2), "without": iter([(1, 2)])}
    table = andor.compare(WAREHOUSE, "uniform-cost, breadth_first", **options)
    assert [result.cost for result in table.values()] == [10, 10]


def test_rows_have_titles_of_their_own():
    searches = [partial(andor.beam, width=1), "beam", "beam"]
    table = andor.compare(WAREHOUSE, searches, width=2)
    assert {title: result.solved for title, result in table.items()} == {
        "beam(width=1)": False,
        "beam": True,
        "beam #3": True,
    }
    assert list(andor.compare(WAREHOUSE, {"mine": lambda p: andor.astar(p)})) == ["mine"]


@pytest.mark.parametrize(
    ("algorithms", "message"),
    [
        (["gready"], "did you mean 'greedy'"),
        (["beam"], "beam needs the option width"),
        ([], "no algorithms"),
        ([3], "a name or a function"),
        ([lambda _: None], "must return a Result"),
    ],
)
def test_bad_algorithms_are_named(algorithms, message):
    with pytest.raises(ProblemError, match=message):
        andor.compare(WAREHOUSE, algorithms)


def test_an_option_that_no_search_takes_is_refused():
    with pytest.raises(TypeError, match="did you mean 'time_limit'"):
        andor.compare(WAREHOUSE, timelimit=1)
