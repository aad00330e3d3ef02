"""Redraw the gallery: python figures/draw.py [FOLDER] [EXTENSION]"""

import sys
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import andor
from andor.domains import bill_of_materials, hanoi, route_map, tic_tac_toe
from andor.drawing import Style

sys.path.insert(0, str(Path(__file__).parent))
import classics
import engineering


def reduction(rules: list[tuple[str, str, int, str | None]], goals: dict[str, int]) -> Any:
    """Build a graph from (problem, its parts, cost, label); the first problem is the start."""
    graph = andor.AndOrGraph(start=rules[0][0])
    for problem, parts, cost, label in rules:
        graph.add_rule(problem, parts.split(", "), cost, label)
    for goal, cost in goals.items():
        graph.add_goal(goal, cost)
    return graph


def trip() -> Any:
    """Several fans on one node."""
    rules = [
        ("trip", "fly", 0, None),
        ("trip", "rent, fuel, drive", 0, None),
        ("trip", "book, ride", 0, None),
        ("fly", "ticket, visa", 0, None),
        ("drive", "coast", 0, None),
        ("drive", "pass, chains", 0, None),
    ]
    prices = {"ticket": 14, "visa": 3, "rent": 4, "fuel": 2, "coast": 6}
    return reduction(rules, prices | {"pass": 2, "chains": 1, "book": 1, "ride": 11})


def proof() -> Any:
    """Shared subproblems, with an admissible h."""
    rules = [
        ("s", "a", 1, None),
        ("s", "b, c", 2, None),
        ("a", "d, e", 2, None),
        ("b", "e", 3, None),
        ("b", "t", 1, None),
        ("c", "t, u", 2, None),
        ("c", "f", 1, None),
        ("d", "t", 4, None),
        ("e", "t", 2, None),
        ("f", "u", 5, None),
    ]
    graph = reduction(rules, {"t": 0, "u": 0})
    for node, h in {"s": 3, "a": 2, "b": 1, "c": 1, "d": 3, "e": 2, "f": 4}.items():
        graph.nodes[node]["h"] = h
    return graph


def bread() -> Any:
    """Two fans that share a part, and a link that points back up."""
    rules = [
        ("bread", "starter, flour", 2, "prove"),
        ("bread", "flour, yeast", 1, "bake"),
        ("starter", "bread, water", 1, "soak"),
        ("starter", "water, rye", 1, "feed"),
    ]
    return reduction(rules, {"flour": 2, "yeast": 5, "water": 0, "rye": 1})


def watch() -> Any:
    """A fan of twelve."""
    parts = ["case", "dial", "glass", "crown", "stem", "spring"]
    parts += ["barrel", "fork", "wheel", "hand", "screw", "strap"]
    graph = andor.AndOrGraph(start="watch")
    counts = {"wheel": 5, "hand": 3, "screw": 8}
    graph.add_rule("watch", {part: counts.get(part, 1) for part in parts}, 9, "assemble")
    for part in parts:
        graph.add_goal(part, 1)
    return graph


def lamp() -> Any:
    """A dead end and a circle."""
    rules = [
        ("lamp", "glass, wick", 0, "oil"),
        ("lamp", "bulb, cell", 0, "electric"),
        ("glass", "sand", 0, None),
        ("bulb", "wire", 0, None),
        ("wire", "scrap", 0, None),
        ("scrap", "wire", 0, None),
    ]
    return reduction(rules, {"wick": 0, "cell": 0})


def kiln() -> Any:
    """A policy that loops."""
    graph = andor.AndOrGraph(start="no pot", measure="expected")
    graph.add_or("no pot", {"fire one": 1, "buy one": 3})
    odds = {"no pot": (Fraction(1, 3), "cracks"), "a pot": (Fraction(2, 3), "holds")}
    graph.add_and("fire one", {to: {"p": p, "label": how} for to, (p, how) in odds.items()})
    graph.add_or("buy one", ["a pot"])
    graph.add_goal("a pot")
    return graph


def board(position: str) -> str:
    """Set out a tic-tac-toe position in rows."""
    return "\n".join(" ".join(row) for row in position.split("/"))


def gallery() -> Iterator[tuple[str, object, Style]]:
    """Yield each figure's name, the thing that it shows, and its options."""
    roads = route_map.route("Ashby", "Larkfield")
    yield "cart", andor.solve(bill_of_materials.cart()), {"legend": True}
    yield "trip", andor.solve(trip()), {}
    yield "hanoi", andor.solve(hanoi.towers(3)), {"show": "solution"}
    yield "bread", andor.solve(bread()), {}
    yield "watch", andor.solve(watch()), {}
    yield "ao-star-step", andor.ao_star(proof(), trace=True).trace[3], {"legend": True}
    partly_explored = lamp()
    partly_explored.nodes["sand"]["unexpanded"] = True
    yield "labeling", partly_explored, {"status": True}
    yield "explanation", andor.explain(lamp()), {}
    yield "astar-tree", andor.astar(roads), {"show": "tree"}
    yield "counterexample", andor.verify.admissible(roads, {"Eastwick": 80}), {"within": roads}
    yield "policy", andor.solve(kiln()), {}
    strategy = andor.solve(tic_tac_toe.game("XO./.X./..O"))
    yield "strategy", strategy, {"show": "solution", "labels": board, "title": "X wins"}
    yield "nilsson", andor.ao_star(classics.connectors()), {}
    yield "vacuum", andor.solve(classics.vacuum()), {}
    yield "integral", andor.ao_star(classics.integral()), {}
    yield "route", andor.astar(roads), {"within": roads, "pos": route_map.TOWNS}
    yield "fault-tree", andor.solve(engineering.cooling()), {}
    yield "egraph", andor.solve(engineering.halving()), {}
    yield "bicycle", andor.solve(engineering.bicycle()), {}


def main(folder: str | Path = Path(__file__).parent, extension: str = "svg") -> None:
    """Write every figure."""
    for name, thing, style in gallery():
        andor.draw(thing, Path(folder, f"{name}.{extension}"), **style)


if __name__ == "__main__":
    main(*sys.argv[1:])
