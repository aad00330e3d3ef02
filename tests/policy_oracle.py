"""Policies that may loop, and their expected costs, by brute force and in fractions."""

import math
from fractions import Fraction

import networkx as nx
from oracle import solution_graphs


def proper_policies(graph):
    """Every policy that is sure to reach a goal, in the form of ``oracle.solution_graphs``."""

    def ends(moves):
        return all(any(not moves[n] for n in nx.descendants(moves, m) | {m}) for m in moves)

    return solution_graphs(graph, accept=ends)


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
