"""Every public job on inputs of several shapes, at two sizes: python benchmarks/survey.py [WORD]

No peer runs here. The point is to find the job that is slow, or that grows faster than its input.
"""

import random
import sys
import tempfile
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from itertools import islice
from pathlib import Path

import networkx as nx
from harness import at_most, duration, memory, timed

import andor

SIZES = (10_000, 100_000)
FOLDER = tempfile.TemporaryDirectory()


@cache
def streets(size, number=int):
    """A cyclic state space with tuple nodes."""
    side, rng = round(size**0.5), random.Random(1)
    graph = nx.grid_2d_graph(side, side)
    for link in graph.edges.values():
        link["weight"] = rng.randint(1, 9) if number is int else number(rng.randint(1, 9)) / 10
    graph.graph["start"] = (0, 0)
    graph.nodes[side - 1, side - 1]["goal"] = True
    return graph


def streets_by_callbacks(size):
    side = round(size**0.5)

    def successors(cell):
        x, y = cell
        return [((a, b), 1 + a * b % 7) for a, b in ((x + 1, y), (x, y + 1)) if max(a, b) < side]

    return andor.Problem((0, 0), successors, (side - 1, side - 1))


@cache
def deep(size, solvable=True):
    """A chain of rules with integer nodes, each of which could also be bought too dearly."""
    graph = andor.AndOrGraph(start=0)
    for node in range(size // 3):
        graph.add_rule(node, [node + 1], cost=1)
        if solvable:
            graph.add_goal(node, cost=2 * size)
    if solvable:
        graph.add_goal(size // 3)
    return graph


@cache
def wide(size):
    """One fan with string nodes."""
    graph = andor.AndOrGraph(start="all")
    graph.add_and("all", [f"part {n}" for n in range(size)])
    for node in range(size):
        graph.add_or(f"part {node}", {"dear": 2, "cheap": 1})
    graph.add_goal("dear")
    graph.add_goal("cheap")
    return graph


@cache
def tangled(size, number=int):
    """Ten layers of heavily shared items, with some rules that lead back up."""
    width, rng = size // 30, random.Random(2)
    graph = andor.AndOrGraph(start="all")
    graph.add_and("all", [(0, item) for item in range(width)])
    for layer in range(10):
        for item in range(width):
            for step in (1, rng.choice([1, 1, -1 if layer else 1])):
                parts = [(layer + step, rng.randrange(width)) for _ in range(2)]
                cost = rng.randint(1, 9) if number is int else number(rng.randint(1, 9)) / 10
                graph.add_rule((layer, item), parts, cost=cost)
    for item in range(width):
        graph.add_goal((10, item), cost=1)
    return graph


@cache
def two_way(size):
    """A chain of rules that also lead back, and at its end one that makes two."""
    graph = andor.AndOrGraph(start=0)
    for node in range(size // 4):
        graph.add_rule(node, [node + 1], cost=1)
        graph.add_rule(node + 1, [node], cost=1)
        graph.add_goal(node, cost=10 * size - 3 * node)
    graph.add_rule(size // 4, ["ore"], cost=1, makes=2)
    graph.add_goal("ore", cost=1)
    return graph


def halving(size):
    def rules(span):
        low, high = span
        middle = (low + high) // 2
        yield andor.Rule([(low, middle), (middle, high)] if middle > low else [], cost=1)

    return andor.Reduction((0, size // 4), rules)


def saved(graph, extension):
    path = Path(FOLDER.name, f"graph.{extension}")
    andor.save(graph, path)
    return path


def jobs():
    """Yield (name, the input for a size, the job)."""
    for name in ("astar", "greedy", "breadth_first", "depth_first", "bidirectional", "solve"):
        yield f"{name}, streets", streets, getattr(andor, name)
    yield "focal, streets", streets, partial(andor.focal, epsilon=0.1)
    yield "dynamic_astar, streets", streets, partial(andor.dynamic_astar, epsilon=0.1, depth=99)
    yield "beam, streets", streets, partial(andor.beam, width=1000)
    yield "bf_star with an f, streets", streets, partial(andor.bf_star, f=lambda path: path.g)
    for number in (float, Fraction, Decimal):
        yield f"astar, {number.__name__}", partial(streets, number=number), andor.astar
        yield f"solve, tangled, {number.__name__}", partial(tangled, number=number), andor.solve
    yield "astar traced", streets, partial(andor.astar, trace=True)
    yield "astar and its tree", streets, lambda graph: andor.astar(graph).tree
    yield "astar and what it explored", streets, lambda graph: andor.astar(graph).explored
    yield "astar, callbacks", streets_by_callbacks, andor.astar
    yield "explore, callbacks", streets_by_callbacks, andor.explore
    yield "prepare, callbacks", streets_by_callbacks, andor.prepare
    yield "prepare with landmarks", streets, partial(andor.prepare, landmarks=4)
    yield "verify.admissible, streets", streets, andor.verify.admissible
    yield "ao_star, reduction", halving, andor.ao_star
    for shape in (deep, wide, tangled):
        for name in ("solve", "ao_star", "prepare", "solved_labeling", "proof_number"):
            if (name, shape) != ("proof_number", deep):  # it would just buy the start
                yield f"{name}, {shape.__name__}", shape, getattr(andor, name)
        yield f"solution, {shape.__name__}", shape, lambda graph: andor.solve(graph).solution
        yield f"printing, {shape.__name__}", shape, lambda graph: str(andor.solve(graph))
        yield (
            f"three solutions, {shape.__name__}",
            shape,
            lambda g: list(islice(andor.solutions(g), 3)),
        )
        yield (
            f"verify.optimal, {shape.__name__}",
            shape,
            lambda g: andor.verify.optimal(g, andor.solve(g)),
        )
        yield (
            f"to_graphviz, {shape.__name__}",
            shape,
            lambda graph: andor.to_graphviz(andor.solve(graph)),
        )
    yield "solve traced, deep", deep, partial(andor.solve, trace=True)
    yield "shared cost, deep", deep, partial(andor.solve, measure="shared")
    yield "count_solutions, deep", deep, andor.count_solutions
    yield "explain, deep", partial(deep, solvable=False), lambda graph: str(andor.explain(graph))
    for extension in ("json", "graphml"):
        yield f"save, {extension}", tangled, partial(saved, extension=extension)
        yield f"load, {extension}", lambda size, e=extension: saved(tangled(size), e), andor.load


def growth(word=""):
    ratios, last_input = {}, None
    for name, make, job in jobs():
        if word not in name:
            continue
        if make is not last_input:  # other inputs would slow the collector down for this job
            for shape in (streets, deep, wide, tangled, two_way):
                shape.cache_clear()
        seconds, last_input = [], make
        for size in SIZES:
            work = partial(job, make(size))
            if size == SIZES[0]:
                work()  # imports
                peak = memory(work)[1]
            seconds.append(min(timed(work)[0] for _ in range(2)))
        ratios[name] = seconds[1] / seconds[0]
        print(
            f"  {name}: {duration(seconds[0])} and {peak / 2**20:.1f} MiB at most; "
            f"at ten times the size {duration(seconds[1])}, {ratios[name]:.1f}x",
            flush=True,
        )
    ordered = sorted(ratios, key=ratios.get)
    median, worst = ordered[len(ordered) // 2], ordered[-1]
    yield at_most(
        f"Time at ten times the size, median of {len(ratios)} jobs", ratios[median], 15, "x"
    )
    over = sum(ratio > 15 for ratio in ratios.values())
    yield at_most("... jobs that take more than 15 times as long", over, 0, "")
    yield at_most(f"... the worst ({worst})", ratios[worst], 15, "x")


if __name__ == "__main__":
    list(growth(*sys.argv[1:]))
