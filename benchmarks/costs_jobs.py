"""All costs at once, forced wins and pattern databases, beside their peers."""

import csv
import functools
import math
from collections import deque
from heapq import heapify, heappop, heappush

import networkx as nx
from harness import DATA, at_least, at_most, duration, memory, race, ratio, timed
from path_jobs import delaware
from reduction_jobs import CALLS, repeated

import andor
from andor.domains import sliding_tiles

PATTERNS = [(1, 2, 3, 6, 7), (4, 5, 8, 9, 12), (10, 11, 13, 14, 15)]


def connect_four(width, height, in_a_row=4):
    """A position is the stones of the player to move, all stones, and whose turn it is."""
    rise = height + 1
    columns = [(1 << x * rise, 1 << x * rise + height - 1) for x in range(width)]
    columns.sort(key=lambda column: abs(column[0].bit_length() // rise - (width - 1) / 2))

    def has_line(stones):
        for step in (1, height, rise, rise + 1):
            pairs = stones & stones >> step
            if pairs & pairs >> (in_a_row - 2) * step:
                return True
        return False

    def moves(position):
        own, taken, is_first = position
        if not has_line(own ^ taken):
            for bottom, top in columns:
                if not taken & top:
                    yield (own ^ taken, taken | taken + bottom, not is_first), 1

    def is_won(position):
        return not position[2] and has_line(position[0] ^ position[1])

    return andor.Problem((0, 0, True), moves, is_won, kind=lambda p: "or" if p[2] else "and")


def recursion(game):
    """Say whether the first player can force a win."""
    known, moves, is_won, kind = {}, game.successors, game.is_goal, game.kind

    def wins(position):
        if position in known:
            return known[position]
        if is_won(position):
            answer = True
        elif kind(position) == "or":
            answer = any(wins(child) for child, _ in moves(position))
        else:
            answer = False
            for child, _ in moves(position):
                if not (answer := wins(child)):
                    break
        known[position] = answer
        return answer

    won = wins(game.start)
    known.clear()  # or the collector would free it, outside the time that is taken
    return won


def callbacks_alone(game):
    """Return a call that asks the game just what proof-number search does."""
    expanded, met = [], []
    andor.proof_number(
        andor.Problem(
            game.start,
            lambda position: expanded.append(position) or game.successors(position),
            lambda position: met.append(position) or game.is_goal(position),
            kind=game.kind,
        )
    )

    def ask():
        for position in expanded:
            list(game.successors(position))
        for position in met:
            game.is_goal(position)
            game.kind(position)

    return ask


def forced_wins():
    in_order, by_numbers = [], []
    for size in (4, 4), (5, 4), (4, 5), (5, 4, 3):
        game = connect_four(*size)
        won, ask = recursion(game), callbacks_alone(game)
        contenders = {
            "andor": lambda game=game: andor.backtracking(game).solved,
            "recursion": functools.partial(recursion, game),
            "proof_number": lambda game=game: andor.proof_number(game).solved,
            "its callbacks": lambda ask=ask, won=won: ask() or won,
        }
        times = race(f"connect-four {size}", contenders, read=lambda won: [won])
        in_order.append(times)
        by_numbers.append({"andor": times["its callbacks"], "search": times["proof_number"]})
    work = "`backtracking` on connect-four, beside a memoised recursion"
    yield at_least(work, ratio(in_order, "recursion"), 1)
    yield at_most("`proof_number` there, over its callbacks", ratio(by_numbers, "search"), 4, "x")
    _, peak, result = memory(lambda: andor.proof_number(connect_four(5, 4)))
    yield at_most("... peak memory a node", peak / result.stats.generated, 300, " B")


def one_to_all():
    from scipy.sparse import csgraph

    graph, pairs = delaware()
    starts, nodes, prepared = [start for start, _ in pairs[:5]], sorted(graph), andor.prepare(graph)
    matrix = nx.to_scipy_sparse_array(graph, nodelist=nodes, dtype=float)
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")

    def lengths(tables):
        rows = [[t.get(n, math.inf) for n in nodes] if hasattr(t, "get") else t for t in tables]
        return [length for row in rows for length in row]

    contenders = {
        "andor": lambda: [andor.distances(graph, start) for start in starts],
        "networkx": lambda: [nx.single_source_dijkstra_path_length(graph, s) for s in starts],
        "prepared": lambda: [andor.distances(prepared, start) for start in starts],
        "SciPy": lambda: [csgraph.dijkstra(matrix, indices=start - 1) for start in starts],
    }
    times = race("Delaware", contenders, len(starts), lengths)
    yield at_least(
        "`distances` on Delaware, beside networkx", times["networkx"] / times["andor"], 2
    )
    yield at_least("... prepared, beside SciPy", times["SciPy"] / times["prepared"], 1)


def knuth_for_all(graph):
    """Return the cheapest sum cost of each node that has a solution."""
    nodes, succ, pred = graph._node, graph._succ, graph._pred
    heap, missing, offers, settled = [], {}, {}, {}
    for node, attributes in nodes.items():
        if attributes.get("goal"):
            heap.append((attributes.get("cost", 0), len(heap), node))
        elif attributes.get("kind") == "and":
            missing[node] = [len(succ[node]), attributes.get("cost", 0)]
    serial = len(heap)
    heapify(heap)
    while heap:
        cost, _, node = heappop(heap)
        if node in settled:
            continue
        settled[node] = cost
        for parent, link in pred[node].items():
            through = cost + link.get("weight", 1)
            entry = missing.get(parent)
            if entry is not None:
                entry[0] -= 1
                entry[1] += link.get("count", 1) * through
                if entry[0]:
                    continue
                through = entry[1]
            else:
                through += nodes[parent].get("cost", 0)
                if through >= offers.get(parent, math.inf):
                    continue
                offers[parent] = through
            serial += 1
            heappush(heap, (through, serial, parent))
    return settled


def every_node():
    with (DATA / "egraphs" / "expected.csv").open() as file:
        names = [row["file"] for row in csv.DictReader(file) if int(row["and_nodes"]) > 5000]
    races = []
    for name in names:
        graph = andor.load(DATA / "egraphs" / name)
        contenders = {
            who: functools.partial(repeated, functools.partial(solver, graph))
            for who, solver in {"andor": andor.costs, "loop": knuth_for_all}.items()
        }

        def read(tables, graph=graph):
            return [tables[0].get(node, math.inf) for node in graph]

        races.append(race(name[:40], contenders, CALLS, read))
    work = f"`costs` on {len(names)} e-graphs, indexing included, beside a tight Knuth loop"
    yield at_least(work, ratio(races, "loop"), 3)


def relaxed_table():
    """Five tiles that have the board to themselves."""
    near = [
        [b for b in range(16) if abs(a // 4 - b // 4) + abs(a % 4 - b % 4) == 1] for a in range(16)
    ]

    def slides(places):
        return [
            ((*places[:tile], free, *places[tile + 1 :]), 1)
            for tile, place in enumerate(places)
            for free in near[place]
            if free not in places
        ]

    problem = andor.Problem(PATTERNS[0], slides, {PATTERNS[0]})

    def breadth_first():
        moves, steps, queue = problem.successors, {problem.start: 0}, deque([problem.start])
        while queue:
            places = queue.popleft()
            further = steps[places] + 1
            for after, _ in moves(places):
                if after not in steps:
                    steps[after] = further
                    queue.append(after)
        return steps

    contenders = {"andor": lambda: andor.costs(problem), "a dict": breadth_first}
    times = race("five tiles", contenders, read=lambda table: [table[key] for key in sorted(table)])
    work = "`costs` of 524,160 relaxed 15-puzzle states, beside breadth-first search with a dict"
    yield at_least(work, ratio([times], "a dict"), 1)
    yield at_most("... peak memory", memory(contenders["andor"])[1] / 1e6, 100, " MB")


def korf_boards(most=10_000_000):
    """The boards that took Korf's IDA* at most so many nodes with the Manhattan distance."""
    with (DATA / "korf100.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if int(row["published_ida_nodes"]) <= most]
    seconds, h = timed(lambda: sliding_tiles.pattern_databases(range(16), PATTERNS))
    print(f"  three tables: {duration(seconds)}", flush=True)
    nodes = seconds = 0
    for row in rows:
        board = sliding_tiles.puzzle(row["tiles"], goal=range(16))
        took, result = timed(functools.partial(andor.ida_star, board, h=h, repeats="parent"))
        assert result.cost == int(row["optimal_length"])
        nodes, seconds = nodes + result.stats.generated, seconds + took
    published = sum(int(row["published_ida_nodes"]) for row in rows)
    print(f"  {len(rows)} boards: {nodes:,} nodes in {duration(seconds)}, for {published:,}")
    work = f"IDA\\* on {len(rows)} of Korf's boards: fewer nodes with pattern databases"
    yield at_least(work, published / nodes, 10)
