"""A* beside its peers: on a live graph, on callbacks, and prepared; and the next best routes."""

import functools
import math
import random
from itertools import islice

import hand_written
import networkx as nx
from harness import DATA, at_least, at_most, duration, memory, race, ratio, timed

import andor
from andor.domains import grid

DETOUR = math.sqrt(2) - 1
MAPS = ("16room_000", "brc202d", "random512-10-0")


@functools.cache
def delaware():
    graph = andor.load(DATA / "roads" / "DE.gr.gz")
    rng = random.Random(1)
    mainland = sorted(max(nx.strongly_connected_components(graph), key=len))
    return graph, [tuple(rng.sample(mainland, 2)) for _ in range(40)]


def grid_map(name, queries):
    """Return a map, and queries spread evenly from its shortest to its longest."""
    floor = grid.read_map(DATA / "movingai" / f"{name}.map")
    scenarios = grid.read_scenarios(DATA / "movingai" / f"{name}.map.scen")
    scenarios = sorted(scenarios, key=lambda each: each.length)
    step = len(scenarios) // queries
    return floor, [(each.start, each.goal) for each in scenarios[step // 2 :: step][:queries]]


def octile(target):
    def h(cell, goal=target):
        across, down = abs(cell[0] - goal[0]), abs(cell[1] - goal[1])
        return across + DETOUR * down if across > down else down + DETOUR * across

    return h


def manhattan(target):
    return lambda cell, goal=target: abs(cell[0] - goal[0]) + abs(cell[1] - goal[1])


def beside_networkx(name, graph, queries, towards):
    """``towards(goal)`` gives the h that both use; networkx also passes it the goal."""
    hs = [towards(goal) for _, goal in queries]

    asked = list(zip(queries, hs, strict=True))
    contenders = {
        "andor": lambda: [andor.astar(graph, a, b, h=h).path for (a, b), h in asked],
        "networkx": lambda: [nx.astar_path(graph, a, b, h) for (a, b), h in asked],
    }

    def costs(paths):
        return [nx.path_weight(graph, path, "weight") for path in paths]

    return race(name, contenders, len(queries), costs)


def on_delaware(queries=8):
    graph, pairs = delaware()
    far = nx.single_source_dijkstra_path_length(graph, 1)
    return beside_networkx(
        "Delaware", graph, pairs[:queries], lambda t: lambda a, b=t: abs(far[a] - far[b])
    )


def live_graph():
    races = [on_delaware()]
    for name in MAPS:
        floor, queries = grid_map(name, 6)
        graph = nx.Graph()
        for cell in floor.cells():
            graph.add_weighted_edges_from((cell, *move[:2]) for move in floor.successors(cell))
        races.append(beside_networkx(name, graph, queries, octile))
    graph, rng = nx.grid_2d_graph(300, 300), random.Random(2)
    nx.set_edge_attributes(graph, {link: rng.randint(1, 9) for link in graph.edges}, "weight")
    races.append(beside_networkx("weighted grid", graph, [((0, 0), (299, 299))], manhattan))
    yield at_least("A* on a networkx graph, beside networkx", ratio(races, "networkx"), 2)


def ten_nodes():
    graph = nx.grid_2d_graph(2, 5)
    nx.set_edge_attributes(graph, 2, "weight")
    times = beside_networkx("ten nodes", graph, [((0, 0), (1, 4))] * 3000, manhattan)
    yield at_least("A* on ten nodes, beside networkx", ratio([times], "networkx"), 1)


def fifteen_puzzle():
    steps = [
        [
            p + d
            for d in (-4, -1, 1, 4)
            if 0 <= p + d < 16 and (abs(d) == 4 or (p + d) // 4 == p // 4)
        ]
        for p in range(16)
    ]
    away = [[t and manhattan(divmod(t, 4))(divmod(p, 4)) for t in range(16)] for p in range(16)]

    def successors(board):
        blank = board.index(0)
        for place in steps[blank]:
            after = list(board)
            after[blank], after[place] = after[place], 0
            yield tuple(after), 1

    start = (14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15)
    return start, tuple(range(16)), successors, lambda b: sum(map(list.__getitem__, away, b))


def maze(side=700):
    """A walled square where a step onto a cell costs its number, and 0 is a wall."""
    rng = random.Random(3)
    rows = [[rng.choice([0, 1, 2, 3, 4]) for _ in range(side)] + [0] for _ in range(side)]
    rows[0][:side] = rows[side - 1][:side] = [4] * side
    rows.append([0] * (side + 1))

    def successors(cell):
        x, y = cell
        for a, b in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)):
            if weight := rows[b][a]:
                yield (a, b), weight

    return (0, 0), (side - 1, side - 1), successors, lambda cell: 2 * side - 2 - cell[0] - cell[1]


def callbacks():
    import nographs

    def beside_peers(name, start, goal, successors, h):
        def theirs():
            search = nographs.TraversalAStar(lambda node, _: successors(node))
            search.start_from(h, start, build_paths=True).go_to(goal)
            search.paths[goal]
            return [search.path_length]

        def ours():
            result = andor.astar(andor.Problem(start, successors, lambda node: node == goal, h))
            return [result.path and result.cost]

        def loop():
            return hand_written.astar(start, goal, successors, h)[:1]

        return race(name, {"andor": ours, "NoGraphs": theirs, "loop": loop})

    races = [beside_peers("15-puzzle", *fifteen_puzzle()), beside_peers("maze", *maze())]
    yield at_least("A* on callbacks, beside NoGraphs", ratio(races, "NoGraphs"), 2)
    yield at_least("... the worse of the two", min(ratio([r], "NoGraphs") for r in races), 1.8)
    yield at_least("... beside a tight `heapq` loop", ratio(races, "loop"), 1.5)


def road_peers(graph, queries):
    import rustworkx
    from scipy.sparse import csgraph

    rust = rustworkx.PyDiGraph()
    rust.add_nodes_from(range(len(graph) + 1))
    rust.add_edges_from([(a, b, float(w)) for a, b, w in graph.edges(data="weight")])
    matrix = nx.to_scipy_sparse_array(graph, nodelist=sorted(graph), dtype=float)
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
    return {
        "rustworkx": lambda: [
            rustworkx.dijkstra_shortest_path_lengths(rust, a, float, goal=b)[b] for a, b in queries
        ],
        "SciPy": lambda: [csgraph.dijkstra(matrix, indices=a - 1)[b - 1] for a, b in queries],
    }


def costs_on(prepared, queries):
    def ours():
        results = (andor.astar(prepared, a, b) for a, b in queries)
        return [result.cost for result in results if result.path]

    return {"andor": ours}


def prepared():
    from w9_pathfinding import envs, pf

    graph, queries = delaware()
    peers = road_peers(graph, queries)
    races = []
    for landmarks in (0, 16):
        seconds, ready = timed(functools.partial(andor.prepare, graph, landmarks=landmarks))
        name = f"Delaware, {landmarks} landmarks (set-up {duration(seconds)})"
        races.append(race(name, costs_on(ready, queries) | peers, len(queries)))
    yield at_least(
        "Prepared, beside the quicker of rustworkx and SciPy", ratio(races[:1], *peers), 1.3
    )
    for name in MAPS:
        floor, queries = grid_map(name, 40)
        seconds, ready = timed(functools.partial(floor.prepare, landmarks=16))
        field = envs.Grid(
            [[1 if free else -1 for free in row] for row in floor.rows],
            diagonal_movement=envs.DiagonalMovement.only_when_no_obstacle,
            diagonal_movement_cost_multiplier=math.sqrt(2),
        )

        def theirs(field=field, finder=pf.AStar(field), queries=queries):  # noqa: B008
            return [field.calculate_cost(finder.find_path(a, b)) for a, b in queries]

        name = f"{name}, 16 landmarks (set-up {duration(seconds)})"
        races.append(race(name, costs_on(ready, queries) | {"w9": theirs}, len(queries)))
    work = "Prepared with 16 landmarks, beside the quickest of those and w9-pathfinding"
    yield at_least(work, ratio(races[1:], *peers, "w9"), 4)


def footprints():
    # States that exist beforehand are the user's own memory.
    worst = 0
    for size in (90_000, 130_000, 200_000):
        states = list(range(2 * size + 2))

        def successors(node, states=states):
            return (states[2 * node], 1), (states[2 * node + 1], 1)

        problem = andor.Problem(1, successors, [])
        _, peak, result = memory(functools.partial(andor.astar, problem, max_expansions=size))
        worst = max(worst, peak / result.stats.generated)
    yield at_most("A* on callbacks, peak memory a node", worst, 150, " B")
    graph, _ = delaware()
    andor.prepare(nx.path_graph(2))  # or its modules would count
    kept, _, _ = memory(lambda: andor.prepare(graph))
    yield at_most("A prepared graph (Delaware), memory a link", kept / graph.size(), 30, " B")


def best_routes():
    graph, queries = delaware()

    def beside_yen(start, goal):
        def theirs():
            return list(islice(nx.shortest_simple_paths(graph, start, goal, "weight"), 100))

        def ours():
            return [result.path for result in islice(andor.solutions(graph, start, goal), 100)]

        def costs(paths):
            return [nx.path_weight(graph, path, "weight") for path in paths]

        return race(f"{start} to {goal}", {"andor": ours, "networkx": theirs}, read=costs)

    routes = [nx.dijkstra_path(graph, *query) for query in queries[:3]]
    races = [beside_yen(route[0], route[50]) for route in routes if len(route) > 50]
    work = "The 100 best routes on Delaware, about 50 links long, beside networkx"
    yield at_least(work, ratio(races, "networkx"), 2)
