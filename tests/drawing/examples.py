"""Small problems, and ways to read their pictures."""

import random
import runpy
from pathlib import Path

from svg_reading import Reading

import andor

FIGURES = Path(__file__).parents[2] / "figures"
MODELS = runpy.run_path(str(FIGURES / "engineering.py"))
TIMES = "\N{MULTIPLICATION SIGN}"


def read(thing, **style):
    return Reading(andor.draw(thing, **style))


def source(thing, **style):
    return andor.to_graphviz(thing, **style).source


def graph_of_rules(rules):
    graph = andor.AndOrGraph(start=rules[0][0])
    for problem, parts, *rest in rules:
        graph.add_rule(problem, list(parts), *rest)
    for leaf in [node for node in graph if not graph[node]]:
        graph.add_goal(leaf)
    return graph


def random_rules(seed):
    rng = random.Random(seed)
    names = "abcdefghij"[: rng.randint(4, 10)]
    rules = []
    for _ in range(rng.randint(2, 9)):
        at = rng.randrange(len(names) - 2)
        below = names if rng.random() < 0.2 else names[at + 1 :]
        parts = rng.sample(below, rng.randint(1, min(len(below), 4)))
        rules.append((names[at], parts, rng.choice([0, 3]), rng.choice([None, "mix", "weld"])))
    return rules


def detour():
    """A* reopens m here."""
    graph = andor.StateSpaceGraph(start="s")
    for a, b, weight in [("s", "a", 1), ("a", "m", 1), ("s", "m", 3), ("m", "t", 3), ("s", "x", 9)]:
        graph.add_move(a, b, weight)
    graph.add_goal("t")
    graph.nodes["a"]["h"] = 4
    return graph
