import ast
import csv
import functools
import itertools
import math
import operator
import pickle
import random
from fractions import Fraction
from pathlib import Path

import networkx as nx
import pytest

import andor
from andor import ProblemError, domains
from andor.comparison import SEARCHES, search_named
from andor.domains import (
    bill_of_materials,
    bin_packing,
    counterfeit_coin,
    grid,
    hanoi,
    matrix_chain,
    missionaries,
    nim,
    route_map,
    sliding_tiles,
    tic_tac_toe,
    water_jugs,
)

DIMENSIONS = [30, 35, 15, 5, 10, 20, 25]
OBJECTS = [1, 4, 6, 7, 7, 9, 11, 13, 15, 16]
PROBLEMS = {
    "route": route_map.route(),
    "route by time": route_map.route(roads=[(a, b, km / 70) for a, b, km in route_map.ROADS]),
    "warehouse": grid.warehouse(2).problem(),
    "warehouse, eight moves": grid.warehouse(2, moves=8).problem(),
    "tiles": sliding_tiles.puzzle("450/123"),
    "jugs": water_jugs.jugs(),
    "three jugs": water_jugs.jugs((8, 5, 3), 4, jug=None),
    "river": missionaries.crossing(),
    "wide river": missionaries.crossing(6, 4),
    "packing": bin_packing.packing(OBJECTS, 20),
    "hanoi": hanoi.towers(5),
    "coins": counterfeit_coin.coins(13),
    "chain": matrix_chain.chain(DIMENSIONS),
    "tic-tac-toe": tic_tac_toe.game("XO./.../..."),
    "tic-tac-toe, to a draw": tic_tac_toe.game("X../.O./...", "O", or_draw=True),
    "nim": nim.game([2, 3, 4]),
    "misere nim": nim.game([1, 1, 3], misere=True),
}


@pytest.mark.parametrize("name", PROBLEMS)
def test_each_heuristic_is_admissible_and_says_something(name):
    problem = PROBLEMS[name]
    assert andor.verify.admissible(problem, getattr(problem, "h", "h"))
    graph = andor.explore(problem)
    assert graph.nodes[graph.graph["start"]]["h"] > 0


@pytest.mark.parametrize("name", PROBLEMS)
def test_each_problem_pickles_and_is_solved_optimally(name):
    problem = PROBLEMS[name]
    assert andor.verify.optimal(problem, andor.solve(pickle.loads(pickle.dumps(problem))))


@pytest.mark.parametrize("name", ["tiles", "wide river"])
def test_predecessors_mirror_successors(name):
    problem = PROBLEMS[name]
    for parent, child, link in andor.explore(problem).edges(data=True):
        assert (parent, link["weight"], link["label"]) in problem.predecessors(child)


def test_the_domains_import_only_the_public_api_and_file_readers():
    files = list(Path(domains.__file__).parent.glob("*.py"))
    assert set(domains.__all__) == {f.stem for f in files if f.stem[0] != "_"} - {"grid_picture"}
    for file in files:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                for alias in node.names:
                    module = getattr(node, "module", None)
                    name = f"{module}.{alias.name}" if module else alias.name
                    if name.startswith("andor.") and not name.startswith("andor.formats."):
                        assert name.removeprefix("andor.") in andor.__all__, file


def test_the_cart_buys_its_wheels_once_they_are_cheap():
    assert andor.solve(bill_of_materials.cart()).cost == 33
    cheap = andor.solve(bill_of_materials.cart(wheels=2, wheel_price=4))
    assert (cheap.cost, cheap.shopping_list) == (21, {"plank": 4, "wheel": 2})


def test_paying_once_changes_the_gearbox():
    each_use = andor.solve(bill_of_materials.gearbox())
    once = andor.solve(bill_of_materials.gearbox(), measure="shared")
    assert (each_use.cost, each_use.shopping_list) == (15, {"kit": 1})
    assert (once.cost, once.shopping_list) == (12, {"mould": 1})


@pytest.mark.parametrize("discs", [0, 1, 2, 10, 64, 400])
def test_hanoi_is_exact_from_a_linear_graph(discs):
    result = andor.solve(hanoi.towers(discs))
    assert (result.cost, type(result.cost)) == (2**discs - 1, int)
    assert len(result.explored) <= 6 * discs + 12


def test_the_moves_of_hanoi_are_legal():
    pegs = {"A": [5, 4, 3, 2, 1], "B": [], "C": []}
    moves = list(hanoi.moves(andor.solve(hanoi.towers(5))))
    for source, target in moves:
        pegs[target].append(pegs[source].pop())
        assert pegs[target][-1] == min(pegs[target])
    assert (len(moves), pegs["C"]) == (31, [5, 4, 3, 2, 1])


def test_routes_agree_with_networkx():
    roads = nx.Graph()
    roads.add_weighted_edges_from(route_map.ROADS)
    for a, b in itertools.product(route_map.TOWNS, repeat=2):
        assert andor.astar(route_map.route(a, b)).cost == nx.dijkstra_path_length(roads, a, b)
    assert andor.greedy(route_map.route()).cost > andor.astar(route_map.route()).cost


def boards_by_depth(tiles):
    depths, layer = {tiles.goal: 0}, [tiles.goal]
    for board in layer:
        for after, *_ in tiles.successors(board):
            if after not in depths:
                depths[after] = depths[board] + 1
                layer.append(after)
    return depths


def test_the_8_puzzle():
    depths = boards_by_depth(sliding_tiles.Tiles((1, 2, 3, 4, 5, 6, 7, 8, 0), 3))
    deepest = {"".join(map(str, board)): d for board, d in depths.items() if d >= 31}
    assert (len(depths), deepest) == (181_440, {"867254301": 31, "647850321": 31})
    assert [andor.astar(sliding_tiles.puzzle(board)).cost for board in deepest] == [31, 31]


@pytest.mark.parametrize(("width", "height"), [(1, 1), (4, 1), (1, 4), (2, 2), (2, 3), (3, 2)])
def test_solvable_boards_are_those_that_reach_the_goal(width, height):
    boards = list(itertools.permutations(range(width * height)))
    for goal in random.Random(0).choices(boards, k=3):
        tiles = sliding_tiles.Tiles(goal, width)
        assert set(filter(tiles.solvable, boards)) == set(boards_by_depth(tiles))


@pytest.mark.parametrize("name", SEARCHES)
def test_every_search_sees_at_once_that_a_board_is_unsolvable(name):
    options = {"beam": {"width": 2}, "focal": {"epsilon": 1}}
    options["dynamic_astar"] = {"epsilon": 1, "depth": 9}
    swapped = sliding_tiles.puzzle([*range(1, 14), 15, 14, 0])
    result = search_named(name)(swapped, max_expansions=3, **options.get(name, {}))
    assert result.status == "unsolvable"


def test_a_large_board_costs_little():
    tiles = list(range(1, 10_000))
    assert andor.astar(sliding_tiles.puzzle([*tiles[:-2], 0, *tiles[-2:]])).cost == 2
    assert andor.astar(sliding_tiles.puzzle([2, 1, *tiles[2:], 0])).status == "unsolvable"


@pytest.mark.parametrize(
    "board", ["123/405", "1 2 3\n4 _ 5", "1,2,3/4,0,5", [[1, 2, 3], [4, 0, 5]]]
)
def test_ways_to_write_a_board(board):
    assert andor.astar(sliding_tiles.puzzle(board)).actions == ["right"]


@pytest.mark.slow
def test_korf_boards_have_their_published_lengths_and_node_counts(data):
    with (data / "korf100.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if int(row["published_ida_nodes"]) < 2_000_000]
    assert len(rows) >= 10
    for row in rows:
        problem = sliding_tiles.puzzle(row["tiles"], goal=range(16))
        result = andor.ida_star(problem, repeats="parent")
        assert problem.h(problem.start) == int(row["manhattan"])
        assert result.cost == int(row["optimal_length"])
        assert result.stats.generated == pytest.approx(int(row["published_ida_nodes"]), rel=0.01)


def test_the_jugs():
    result = andor.astar(water_jugs.jugs((4, 3), 2))
    assert (result.cost, result.path[-1][0]) == (6, 2)
    assert len(andor.explore(water_jugs.jugs((4, 3), 2))) == 14
    assert andor.astar(water_jugs.jugs((4, 3), 2, jug=None)).cost == 4


def test_the_jugs_heuristic_gives_up_only_where_a_blind_search_fails():
    for a, b, target in itertools.product(range(1, 7), range(1, 7), range(8)):
        problem = water_jugs.jugs((a, b), target)
        assert (problem.h(problem.start) < math.inf) == andor.breadth_first(problem).solved


@pytest.mark.parametrize(
    ("pairs", "boat", "cost"),
    [(3, 2, 11), (4, 2, math.inf), (4, 3, 9), (5, 3, 11), (1, 1, math.inf)],
)
def test_crossings(pairs, boat, cost):
    result = andor.astar(missionaries.crossing(pairs, boat))
    assert (result.cost, result.status) == (cost, "solved" if cost < math.inf else "unsolvable")


def test_there_are_four_best_ways_across():
    costs = [result.cost for result in andor.solutions(missionaries.crossing())]
    assert (min(costs), costs.count(11)) == (11, 4)


@pytest.mark.parametrize(
    ("sizes", "capacity", "count"),
    [(OBJECTS, 20, 5), ([2, 2, 2, 2, 3, 3], 7, 2), ([], 1, 0), ([0.1, 0.2], 0.3, 1)],
)
def test_packing(sizes, capacity, count):
    result = andor.astar(bin_packing.packing(sizes, capacity))
    packed = bin_packing.bins(result)
    assert result.cost == len(packed) == count
    assert sorted(itertools.chain(*packed)) == sorted(sizes)


@pytest.mark.parametrize("search", ["astar", "breadth_first"])
def test_an_oversize_object_cannot_be_packed(search):
    assert getattr(andor, search)(bin_packing.packing([*OBJECTS, 21], 20)).status == "unsolvable"


@pytest.mark.parametrize("seed", range(40))
def test_packing_agrees_with_trying_every_assignment(seed):
    rng = random.Random(seed)
    sizes = [Fraction(rng.randint(1, rng.choice([6, 12])), 12) for _ in range(7)]
    loads = {()}
    for size in sizes:
        loads = {
            tuple(sorted((*old[:i], sum(old[i : i + 1]) + size, *old[i + 1 :])))
            for old in loads
            for i in range(len(old) + 1)
            if sum(old[i : i + 1]) + size <= 1
        }
    problem = bin_packing.packing(sizes, 1)
    result = andor.astar(problem)
    assert result.cost == min(map(len, loads))
    assert max(map(sum, bin_packing.bins(result))) <= 1
    assert andor.verify.admissible(problem, problem.h)


WEIGHINGS = {1: math.inf, 2: math.inf, 3: 2, 40: 5}
WEIGHINGS |= dict.fromkeys(range(4, 13), 3) | dict.fromkeys(range(13, 40), 4)


@pytest.mark.parametrize("number", sorted(WEIGHINGS))
def test_the_counterfeit_coin(number):
    result = andor.solve(counterfeit_coin.coins(number))
    assert result.cost == WEIGHINGS[number]
    assert result.status == ("solved" if number > 2 else "unsolvable")


def test_one_genuine_coin_lets_three_weighings_sort_out_thirteen():
    costs = [andor.solve(counterfeit_coin.coins(n, genuine=1)).cost for n in (1, 4, 5, 13, 14)]
    assert costs == [1, 2, 3, 3, 4]


def test_even_splits_do_as_well_as_any_weighing_of_marked_coins():
    """k weighings settle at most 3**k answers, and the rules offered reach that bound."""
    problem = counterfeit_coin.coins(12, genuine=1)
    for heavy, light in itertools.product(range(7), range(1, 7)):
        cost = andor.solve(problem, counterfeit_coin.Suspects(0, heavy, light)).cost
        assert 3 ** (cost - 1) < heavy + light <= 3**cost


def test_the_matrix_chain():
    results = list(andor.solutions(matrix_chain.chain(DIMENSIONS)))
    assert [result.cost for result in results[:4]] == [15_125, 17_875, 21_875, 25_250]
    assert len({matrix_chain.brackets(result) for result in results}) == len(results) == 42
    assert matrix_chain.brackets(results[0]) == "((A1 (A2 A3)) ((A4 A5) A6))"
    assert andor.count_solutions(matrix_chain.chain(DIMENSIONS)) == 42


@pytest.mark.parametrize("seed", range(20))
def test_matrix_chains_agree_with_the_recurrence(seed):
    rng = random.Random(seed)
    d = [rng.randint(1, 9) for _ in range(rng.randint(2, 9))]

    def least(i, j):
        splits = (least(i, k) + least(k, j) + d[i] * d[k] * d[j] for k in range(i + 1, j))
        return min(splits, default=0)

    problem = matrix_chain.chain(d)
    assert andor.ao_star(problem).cost == least(0, len(d) - 1)
    assert andor.verify.admissible(problem, problem.h)


def test_tic_tac_toe_is_a_draw():
    assert len(andor.explore(tic_tac_toe.game())) == 5478
    for player in "XO":
        assert andor.solve(tic_tac_toe.game(player=player)).status == "unsolvable"
        assert andor.proof_number(tic_tac_toe.game(player=player, or_draw=True)).solved


@pytest.mark.parametrize(
    ("position", "won"),
    [("..X./.X../XOO.", True), ("...X/XX../OO..", False), ("X/X/X/./O/O", True)],
)
def test_lines_on_other_boards_do_not_wrap_round(position, won):
    assert tic_tac_toe.game(position).is_goal(position) == won


@pytest.mark.parametrize("misere", [False, True])
def test_nim_follows_the_nim_sum(misere):
    for heaps in itertools.combinations_with_replacement(range(5), 3):
        wins = functools.reduce(operator.xor, heaps) != 0
        if misere and max(heaps) <= 1:
            wins = not wins
        assert andor.solve(nim.game(heaps, misere)).solved == wins


@pytest.mark.parametrize(
    ("build", "arguments", "message"),
    [
        (hanoi.towers, [-1], "discs must be a whole number"),
        (route_map.route, ["Ashbee"], "'Ashbee' is not one of the towns"),
        (grid.warehouse, [3], "warehouses are 1 and 2"),
        (grid.warehouse, [1, 6], "moves must be 4 or 8"),
        (sliding_tiles.puzzle, ["1123"], "lacks tile 0"),
        (sliding_tiles.puzzle, ["12x0"], "a tile of the board"),
        (sliding_tiles.puzzle, ["123450"], "give its width"),
        (sliding_tiles.puzzle, ["123/0"], "must each have 3 places"),
        (sliding_tiles.puzzle, ["1230", "123450"], "4 places and the goal 6"),
        (water_jugs.jugs, [(4, 0)], "a capacity"),
        (water_jugs.jugs, [(4, 3), 2, 2], "no jug 2"),
        (missionaries.crossing, [3, 0], "boat must be"),
        (bin_packing.packing, [[1, math.nan], 2], "a size must be"),
        (counterfeit_coin.coins, [2.5], "number must be"),
        (matrix_chain.chain, [[3]], "at least 2 dimensions"),
        (tic_tac_toe.game, ["XX./.../..."], "cannot arise"),
        (tic_tac_toe.game, ["XXX/OOO/..."], "cannot arise"),
        (tic_tac_toe.game, ["X./..."], "equal rows"),
        (nim.game, [[1, -2]], "a heap"),
    ],
)
def test_bad_parameters_are_named(build, arguments, message):
    with pytest.raises(ProblemError, match=message):
        build(*arguments)
