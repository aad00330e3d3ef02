import gzip
import math
import pickle
import random

import networkx as nx
import pytest
from hypothesis import given, strategies as st

import andor
from andor import ProblemError
from andor.domains import grid
from andor.formats import moving_ai as reader

MAP = "type octile\nheight 2\nwidth 4\nmap\n.G@O\nSTW.\n"
SCENARIOS = "version 1\n0\tmy maps/a.map\t4\t2\t0\t1\t1\t0\t2.00\n"
MOVING_AI_MAPS = [
    "16room_000",
    "AR0011SR",
    "Berlin_0_512",
    "arena",
    "brc202d",
    "maze512-32-0",
    "random512-10-0",
]


def random_grid(seed, moves):
    rng = random.Random(seed)
    width, height = rng.randint(1, 7), rng.randint(1, 7)
    terrain = [1, 1, 1, 0] + [2] * 3 * (seed % 2)
    rows = [bytes(rng.choices(terrain, k=width)) for _ in range(height)]
    return grid.Grid((b"\1" + rows[0][1:], *rows[1:]), moves)


def lattice(floor):
    """The same moves as a networkx graph, from their definition."""
    free = set(floor.cells())
    graph = nx.Graph()
    graph.add_nodes_from(free)
    for a in free:
        for b in free:
            length = math.dist(a, b)
            alike = len({floor.rows[y][x] for x in (a[0], b[0]) for y in (a[1], b[1])}) == 1
            if alike and (length == 1 or (floor.moves == 8 and 1 < length < 2)):
                graph.add_edge(a, b, weight=length)
    return graph


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("seed", range(25))
def test_moves_and_distances_agree_with_networkx(seed, moves):
    floor = random_grid(seed, moves)
    graph = lattice(floor)
    prepared = pickle.loads(pickle.dumps(floor)).prepare(landmarks=2)
    rng = random.Random(seed)
    for cell in floor.cells():
        assert {to for to, *_ in floor.successors(cell)} == set(graph[cell])
        for other, weight, way in floor.predecessors(cell):
            assert (cell, weight, way) in floor.successors(other)
    for start, goal in (rng.choices(list(floor.cells()), k=2) for _ in range(4)):
        true = nx.single_source_dijkstra_path_length(graph, start).get(goal, math.inf)
        problem = floor.problem(start, goal)
        assert andor.astar(problem).cost == pytest.approx(true)
        assert andor.bidirectional(problem).cost == pytest.approx(true)
        assert andor.astar(prepared, start, goal).cost == pytest.approx(true)
        assert andor.verify.consistent(problem, problem.h)


def test_swamp_is_land_and_no_move_crosses_or_cuts_the_shore(tmp_path):
    (tmp_path / "lake.map").write_text("type octile\nheight 2\nwidth 5\nmap\n.SWWW\nG..WW\n")
    lake = grid.read_map(tmp_path / "lake.map")
    costs = {"2,0 3,1": 2, "3,0 4,1": 2**0.5, "1,0 2,1": 2}
    costs |= {"0,0 2,1": 1 + 2**0.5, "1,0 2,0": math.inf, "2,0 1,0": math.inf}
    assert {ends: andor.astar(lake.problem(*ends.split())).cost for ends in costs} == costs


def test_a_grid_refuses_terrain_that_it_does_not_know():
    with pytest.raises(ProblemError, match="a cell must be"):
        grid.Grid((b"\1\3",))


@pytest.mark.parametrize(("number", "cost", "widths"), [(1, 10, [1, 2, 3]), (2, 14, [2, 3])])
def test_the_warehouses(number, cost, widths):
    problem = grid.warehouse(number).problem()
    assert andor.astar(problem).cost == andor.greedy(problem).cost == cost
    assert [andor.beam(problem, width=width).cost for width in widths] == [cost] * len(widths)


def test_a_beam_that_fails_proves_nothing():
    assert andor.beam(grid.warehouse(2).problem(), width=1).status == "stopped"


def test_g_is_lowered_when_a_better_way_turns_up():
    assert andor.astar(grid.maze(".S./.#./.../.##/..T").problem()).cost == 7


def test_ties_go_to_the_lower_h():
    field = grid.maze("\n".join(["......"] * 6))
    assert andor.astar(field.problem((0, 0), (5, 5))).stats.expanded == 10


def test_a_cell_may_be_text():
    assert andor.astar(grid.warehouse().problem("2,0", "(2, 2)")).actions == ["S", "S"]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ((3, 0), "3,0 is blocked"),
        ((7, 0), "7,0 is outside"),
        ((-2, 0), "-2,0 is outside"),
        ((0, -2), "0,-2 is outside"),
        ((0, 99), "0,99 is outside"),
        ((0.5, 0), "two whole numbers"),
        ("ab", "two whole numbers"),
        (5, "two whole numbers"),
    ],
)
def test_a_cell_that_is_not_free_is_refused(cell, message):
    floor = grid.warehouse()
    with pytest.raises(ProblemError, match=f"goal .*{message}"):
        floor.problem(goal=cell)
    with pytest.raises(ProblemError, match=message):
        andor.uniform_cost(floor.problem(), start=cell)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" ", "empty"),
        ("S./.", "row 2: the row has 1 cells, not 2"),
        ("S./.x", "row 2: 'x' in column 2"),
        ("ST/S.", "row 2: a second start"),
        ("S.", "no goal"),
    ],
)
def test_a_bad_maze_is_refused(text, message):
    with pytest.raises(ProblemError, match=message):
        grid.maze(text).problem()


SAVED = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").strip().encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "spaced": lambda text: text.replace("\t", "  ").replace("\n", " \n\n").encode(),
    "capitals": lambda text: text.replace("height", "HEIGHT").replace("ver", "Ver").encode(),
    "GZ": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("way", SAVED)
def test_files_read_the_same_however_they_were_saved(tmp_path, way):
    path = tmp_path / f"file.{way}"
    path.write_bytes(SAVED[way](MAP))
    assert list(grid.read_map(path).cells()) == [(0, 0), (1, 0), (0, 1), (2, 1), (3, 1)]
    path.write_bytes(SAVED[way](SCENARIOS))
    assert grid.read_scenarios(path) == [grid.Scenario(0, "my maps/a.map", 4, 2, (0, 1), (1, 0), 2)]


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (MAP, MAP, " ", "the file is empty"),
        (MAP, "octile", "hex", "line 1: expected 'type octile'"),
        (MAP, "height 2", "height two", "line 2: the height must be a whole number"),
        (MAP, "width 4\n", "", "needs a width"),
        (MAP, "height 2", "height 99999999999", "ends after 2 of 99999999999 rows"),
        (MAP, "height 2", "height 1", "line 6: more rows"),
        (MAP, "STW.", "\nSTW", "line 7: the row has 3 cells, not 4"),
        (MAP, "STW.", "ST?.", r"line 6: '\?' in column 3"),
        (SCENARIOS, "version 1", "version 2", "line 1: expected 'version 1'"),
        (SCENARIOS, "my maps/a.map", "", "line 2: a query has 9 fields, not 8"),
        (SCENARIOS, "\t4", "\t1", "line 2: the query leaves its map"),
        (SCENARIOS, "2.00", "nan", "line 2: the length must be a number"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, text, old, new, message):
    path = tmp_path / "bad"
    path.write_text(text.replace(old, new))
    with pytest.raises(ProblemError, match=f"bad: .*{message}"):
        (grid.read_map if text is MAP else grid.read_scenarios)(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no such file"),
        (MAP.encode(), "Not a gzipped file"),
        (gzip.compress(MAP.encode())[:-12], "ended before"),
        (gzip.compress(b"\xff"), "not UTF-8"),
        (gzip.compress(b"." * 1001), "limit of 1,000"),
    ],
    ids=["absent", "not gzip", "cut short", "not text", "too large"],
)
def test_an_unreadable_file_is_refused(tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(reader, "MAX_BYTES", 1000)
    if content is not None:
        (tmp_path / "a.map.gz").write_bytes(content)
    with pytest.raises(ProblemError, match=f"a.map.gz: .*{message}"):
        grid.read_map(tmp_path / "a.map.gz")


@given(st.lists(st.text(".GS@OTW", min_size=3, max_size=3), min_size=1, max_size=4))
def test_any_map_reads_back(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any.map"
    path.write_text(f"type octile\nheight {len(rows)}\nwidth 3\nmap\n" + "\n".join(rows))
    free = [(x, y) for y, row in enumerate(rows) for x in range(3) if row[x] in ".GSW"]
    assert list(grid.read_map(path).cells()) == free


@given(
    st.sampled_from([MAP, SCENARIOS]), st.integers(0, 45), st.integers(0, 3), st.text(max_size=3)
)
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path_factory, text, at, cut, noise):
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_text(text[:at] + noise + text[at + cut :], encoding="utf-8")
    try:
        outcome = (grid.read_map if text is MAP else grid.read_scenarios)(path)
    except ProblemError as error:
        outcome = str(error)
    assert isinstance(outcome, (grid.Grid, list)) or outcome.startswith(str(path))


def moving_ai(data, name):
    (scenarios,) = (data / "movingai").glob(f"{name}.map.scen*")
    return grid.read_map(data / "movingai" / f"{name}.map"), grid.read_scenarios(scenarios)


def test_rounding_reopens_nothing_on_the_arena(data):
    arena, queries = moving_ai(data, "arena")
    results = [andor.astar(arena.problem(query.start, query.goal)) for query in queries]
    assert [result.stats.reopened for result in results] == [0] * 160
    assert [r.cost for r in results] == pytest.approx([q.length for q in queries], abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("name", MOVING_AI_MAPS)
def test_moving_ai_queries_have_their_published_lengths(data, name):
    floor, queries = moving_ai(data, name)
    queries.sort(key=lambda query: query.length)
    prepared = floor.prepare(landmarks=4)
    for query in [*queries[:: len(queries) // 8], queries[-1]]:
        result = andor.astar(floor.problem(query.start, query.goal))
        assert result.cost == pytest.approx(query.length, abs=0.01)
        assert result.stats.reopened == 0
    for query in queries[:: len(queries) // 60]:
        result = andor.astar(prepared, query.start, query.goal)
        assert result.cost == pytest.approx(query.length, abs=0.01)
