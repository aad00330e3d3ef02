"""Filling orders, beside the integer program that a user would write; and building large graphs."""

import sys
from functools import partial
from pathlib import Path

import networkx as nx
from harness import DATA, at_least, at_most, duration, race, ratio, timed

import andor

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import factories


def balance(rules):
    """Return a function that solves an order by SciPy's milp, whose matrix is built just once."""
    import numpy as np
    from scipy.optimize import LinearConstraint, milp
    from scipy.sparse import lil_array

    rows = {item: row for row, item in enumerate(dict.fromkeys(r["problem"] for r in rules))}
    gains = lil_array((len(rows), len(rules)))
    for column, rule in enumerate(rules):
        gains[rows[rule["problem"]], column] += rule["makes"]
        for part, count in rule["parts"].items():
            gains[rows[part], column] -= count
    gains, costs = gains.tocsc(), np.array([rule["cost"] for rule in rules])

    def cheapest(want, stock):
        lack = [want.get(item, 0) - stock.get(item, 0) for item in rows]
        enough = LinearConstraint(gains, lack)
        return milp(costs, constraints=enough, integrality=1, options={"mip_rel_gap": 0}).fun

    return cheapest


def orders():
    rules, given = factories.minecraft(DATA)
    graph, cheapest = factories.graph_of(rules), balance(rules)
    andor.plan(graph, given[0]["want"])  # loads HiGHS
    races = []
    for number, order in enumerate(given, 1):  # once each, as the peer takes half a minute
        want, stock = order["want"], order["stock"]
        ours, found = timed(partial(andor.plan, graph, want, stock=stock))
        theirs, cost = timed(partial(cheapest, want, stock))
        if not found.optimal or found.cost != round(cost):
            sys.exit(f"order {number}: andor gives {found!r}, but milp gives {cost}")
        print(f"  order {number}: andor {duration(ours)}, milp {duration(theirs)}", flush=True)
        races.append({"andor": ours, "milp": theirs})
    return [at_least("`plan`, 40 Minecraft orders: SciPy's `milp`", ratio(races, "milp"), 3)]


def bill(size):
    """Rows without alternatives: ten parts to an assembly, and the leaves in packs."""
    rows = [{"item": (n - 1) // 10, "part": n, "quantity": n % 3 + 1} for n in range(1, size + 1)]
    for row in rows[size // 10 - 1 :]:
        row |= {"price": row["part"] % 7 + 0.25, "pack": 5}
    return rows


def large_bills():
    seconds = []
    for size in 10_000, 100_000:
        rows = bill(size)
        seconds.append(timed(lambda rows=rows: andor.plan(andor.from_table(rows)))[0])
        print(f"  {size:,} rows: {seconds[-1]:.2f} s")
    rules = [(n // 2, {n + 1: 2, n + 2: 1, n + 3: 4}) for n in range(100_000)]

    def by_add_rule():
        graph = andor.AndOrGraph()
        for item, parts in rules:
            graph.add_rule(item, parts, cost=1)
        return [graph]

    def by_networkx():
        graph = nx.DiGraph()
        for number, (item, parts) in enumerate(rules):
            graph.add_node(rule := (item, number), kind="and", cost=1)
            graph.add_edge(item, rule, weight=0)
            for part, count in parts.items():
                graph.add_edge(rule, part, weight=0, count=count)
        return [graph]

    contenders = {"andor": by_add_rule, "networkx": by_networkx}
    built = race("a rule", contenders, len(rules), lambda graphs: list(map(len, graphs)))
    return [
        at_most("a bill read and planned, ten times the rows", seconds[1] / seconds[0], 15, "x"),
        at_most("`add_rule` with three parts, in a large graph", built["andor"] * 1e6, 15, " µs"),
    ]
