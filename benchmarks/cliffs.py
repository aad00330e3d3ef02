"""Calls on the inputs where time most easily outgrows size, each beside a simple alternative."""

import json
import math
import random
from functools import partial
from itertools import islice
from pathlib import Path

import hand_written
import networkx as nx
from harness import at_least, at_most, race, ratio
from survey import FOLDER, saved, streets, tangled, two_way

import andor

SIZES = (3_000, 30_000)
COUNTED_SIZES = (300, 3_000)
LIMIT = 100_000  # of count_solutions


def ao_star(graph):
    return [andor.ao_star(graph).cost]


def knuth(graph):
    return [hand_written.knuth(graph)[0]]


def dijkstra(graph):
    return [nx.dijkstra_path_length(graph, graph.graph["start"], max(graph))]


def ten_solutions(graph):
    return [result.cost for result in islice(andor.solutions(graph), 10)]


def by_hand_on_two_way(graph):
    """The best goes to the end of the chain. Any other goes some way, and buys."""
    buys = [(rule.problem, cost) for rule, cost in graph.nodes(data="cost", default=0) if cost > 1]
    return [*knuth(graph), *sorted(map(sum, buys))[:9]]


def verified(graph):
    result = andor.solve(graph)
    return [result.cost if andor.verify.optimal(graph, result) else math.nan]


def with_negative(size, node):
    """The tangled graph, with one negative cost: at a new node, or at a goal."""
    graph = tangled(size).copy()
    graph.add_node(node, goal=True, cost=-1)
    return graph


def random_links(size):
    """Each node also leads to the goal, which spares networkx's listing its dead ends."""
    graph = nx.gnm_random_graph(size, 3 * size, seed=1, directed=True)
    graph.add_edges_from((node, 1) for node in range(size))
    graph.graph["start"] = 0
    graph.nodes[1]["goal"] = True
    return graph


def passes_limit(graph):
    try:
        return [andor.count_solutions(graph) > LIMIT]
    except andor.LimitError:
        return [True]


def lists_past_limit(graph):
    paths = nx.all_simple_paths(graph, 0, 1, cutoff=16)  # without one it is far slower
    return [sum(1 for _ in islice(paths, LIMIT + 1)) > LIMIT]


def by_solve(graph):
    return [andor.solve(graph).cost]


def cliffs():
    for work, make, sizes, ours, peer, theirs in (
        ("`ao_star` without h on a weighted grid", streets, SIZES, ao_star, "networkx", dijkstra),
        (
            "`ao_star` on cycles, with a negative cost out of reach",
            partial(with_negative, node="elsewhere"),
            SIZES,
            ao_star,
            "a Knuth loop",
            knuth,
        ),
        (
            "... within reach",
            partial(with_negative, node=(10, 0)),
            SIZES,
            ao_star,
            "solve",
            by_solve,
        ),
        (
            "Ten `solutions` on a two-way chain that ends in `makes=2`",
            two_way,
            SIZES,
            ten_solutions,
            "a Knuth loop, for one",
            by_hand_on_two_way,
        ),
        ("... `verify.optimal`", two_way, SIZES, verified, "a Knuth loop", knuth),
        (
            "`count_solutions` on cycles, up to its limit",
            random_links,
            COUNTED_SIZES,
            passes_limit,
            "networkx",
            lists_past_limit,
        ),
    ):
        small, large = (
            race(f"{work}, {size:,}", {"andor": partial(ours, graph), peer: partial(theirs, graph)})
            for size, graph in zip(sizes, map(make, sizes), strict=True)
        )
        yield at_most(f"{work}: ten times the size", large["andor"] / small["andor"], 15, "x")


def questions_and_files():
    graph = tangled(SIZES[1]).copy()
    goals = [node for node, goal in graph.nodes(data="goal") if goal]
    for node in random.Random(1).sample(goals, 2 * len(goals) // 5):
        graph.nodes[node]["goal"] = False

    def labelled():
        return [andor.solved_labeling(graph)["all"] == "solved"]

    def explained():
        return [andor.explain(graph).status == "solved"]

    peers = {
        "loop": lambda: ["all" in hand_written.solved(graph)],
        "solve": lambda: [andor.solve(graph).solved],
    }
    for name, ours in (("solved_labeling", labelled), ("explain", explained)):
        times = race(name, {"andor": ours} | peers)
        work = f"`{name}` on an unsolvable graph, in times of `solve`"
        yield at_most(work, times["andor"] / times["solve"], 5, "x")

    town = nx.convert_node_labels_to_integers(streets(SIZES[1]))
    town.graph["start"] = 0
    path = Path(FOLDER.name, "theirs")

    def write_json():
        path.write_text(json.dumps(nx.node_link_data(town, edges="edges")))

    def read_json(path):
        return nx.node_link_graph(json.loads(path.read_text()), edges="edges")

    def weights(graph):
        return [len(graph), graph.size("weight")]

    saving, loading = [], []
    for extension, write, read in (
        ("json", write_json, read_json),
        ("graphml", partial(nx.write_graphml, town, path), nx.read_graphml),
    ):
        contenders = {"andor": partial(saved, town, extension), "networkx": write}
        saving.append(
            race(f"save, {extension}", contenders, read=lambda at, r=read: weights(r(at or path)))
        )
        contenders = {
            "andor": partial(andor.load, saved(town, extension)),
            "networkx": partial(read, path),
        }
        loading.append(race(f"load, {extension}", contenders, read=weights))
    yield at_least("`save` as JSON and GraphML, beside networkx", ratio(saving, "networkx"), 1)
    yield at_least("`load` of those, beside networkx", ratio(loading, "networkx"), 1)
