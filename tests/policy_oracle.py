"""Policies that may loop, and their expected costs, by brute force and in fractions."""

import math
from fractions import Fraction

import networkx as nx


def proper_policies(graph):
    """Every policy that is sure to reach a goal, in the form of ``oracle.solution_graphs``."""
    partial = [({}, [graph.graph["start"]])]
    while partial:
        chosen, todo = partial.pop()
        todo = [node for node in todo if node not in chosen]
        if not todo:
            moves = nx.DiGraph(chosen)
            if all(any(not chosen[n] for n in nx.descendants(moves, m) | {m}) for m in chosen):
                yield chosen
            continue
        node, attributes = todo[0], graph.nodes[todo[0]]
        if attributes.get("goal"):
            options = [[]]
        elif attributes.get("kind") == "and":
            options = [list(graph[node])] if graph[node] else []
        else:
            options = [[child] for child in graph[node]]
        partial.extend(({**chosen, node: option}, todo[1:] + option) for option in options)


def policy_values(graph, chosen):
    """Each node's expected cost under a policy, by Gauss-Jordan elimination."""
    nodes = list(chosen)
    rows = []
    for node in nodes:
        row = [Fraction(other == node) for other in nodes]
        row.append(Fraction(graph.nodes[node].get("cost", 0)))
        for child in chosen[node]:
            link = graph[node][child]
            p = Fraction(link["p"]) if graph.nodes[node].get("kind") == "and" else 1
            row[nodes.index(child)] -= p
            row[-1] += p * Fraction(link.get("weight", 1))
        rows.append(row)
    for at in range(len(nodes)):
        pivot = [x / rows[at][at] for x in rows[at]]
        rows = [[x - row[at] * y for x, y in zip(row, pivot, strict=True)] for row in rows]
        rows[at] = pivot
    return {node: row[-1] for node, row in zip(nodes, rows, strict=True)}


def best_expected_cost(graph):
    start = graph.graph["start"]
    costs = (policy_values(graph, chosen)[start] for chosen in proper_policies(graph))
    return min(costs, default=math.inf)
