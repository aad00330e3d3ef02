"""Random problems, and their answers by brute force. Nothing here uses andor's searches."""

import math
import random
from fractions import Fraction

import networkx as nx

import andor


def random_graph(seed, *, and_share=0.4, cyclic=True, costs=range(6), counts=(1, 1, 2), most=8):
    """A small DiGraph with sharing, ties, zero costs and dead ends. Every AND link has a p."""
    rng = random.Random(seed)
    size = rng.randint(2, most)
    costs = list(costs)
    graph = nx.DiGraph(start=0, measure="sum")
    for node in range(size):
        goal = node == size - 1 or (node > 0 and rng.random() < 0.2)
        kind = "and" if rng.random() < and_share else "or"
        graph.add_node(node, kind=kind, goal=goal, cost=rng.choice([0, 0, rng.choice(costs)]))
    for node in range(size):
        candidates = range(size) if cyclic else range(node + 1, size)
        children = rng.sample(candidates, min(len(candidates), rng.choice([0, 1, 2, 2, 3, 3, 3])))
        shares = [rng.randint(1, 3) for _ in children]
        for child, share in zip(children, shares, strict=True):
            graph.add_edge(node, child, weight=rng.choice(costs))
            if graph.nodes[node]["kind"] == "and":
                graph[node][child].update(count=rng.choice(counts), p=Fraction(share, sum(shares)))
    return graph


def chance_graph(seed, **shape):
    """The same for expected cost, under which an outcome has no count."""
    graph = random_graph(seed, **shape | {"counts": (1,)})
    graph.graph["measure"] = "expected"
    return graph


def solution_graphs(graph, start=None, accept=nx.is_directed_acyclic_graph):
    """Every solution graph, as a mapping from each of its nodes to that node's children in it."""
    start = graph.graph["start"] if start is None else start
    partial = [({}, [start])]
    while partial:
        chosen, todo = partial.pop()
        todo = [node for node in todo if node not in chosen]
        if not todo:
            if accept(nx.DiGraph(chosen)):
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


def cost_of(graph, chosen, measure="sum", node=None):
    """The cost of one of ``solution_graphs(graph)``."""
    if measure == "shared":
        return sum(
            graph.nodes[n].get("cost", 0) + sum(graph[n][c].get("weight", 1) for c in children)
            for n, children in chosen.items()
        )
    node = next(iter(chosen)) if node is None else node
    below = [(graph[node][c], cost_of(graph, chosen, measure, c)) for c in chosen[node]]
    if not isinstance(measure, str):
        return measure.combine(graph.nodes[node], below)
    terms = [link.get("weight", 1) + value for link, value in below]
    if graph.nodes[node].get("kind") == "and" and measure != "max":
        factor = "p" if measure == "expected" else "count"
        terms = [sum(link.get(factor, 1) * t for (link, _), t in zip(below, terms, strict=True))]
    return graph.nodes[node].get("cost", 0) + max(terms, default=0)


def best_cost(graph, measure="sum", start=None):
    costs = (cost_of(graph, chosen, measure) for chosen in solution_graphs(graph, start))
    return min(costs, default=math.inf)


def chosen_in(result):
    """A result's solution, in the form of ``solution_graphs``."""
    solution = result.solution
    return {node: list(solution[node]) for node in [result.start, *solution]}


def admissible_h(graph, seed, measure="sum"):
    """Estimates that never exceed the true costs, and are seldom consistent."""
    rng = random.Random(seed)
    true = {node: min(best_cost(graph, measure, node), 30) for node in graph}
    return {node: min(cost, rng.choice([0, cost // 2, cost, cost])) for node, cost in true.items()}


def own_h(graph):
    has_h = any("h" in attributes for attributes in graph.nodes.values())
    return (lambda node: graph.nodes[node].get("h", 0)) if has_h else None


def as_callbacks(graph):
    def links(node, others):
        return [
            andor.Link(
                other, link.get("weight", 1), link.get("label"), link.get("count", 1), link.get("p")
            )
            for other, link in others[node].items()
        ]

    return andor.Problem(
        graph.graph["start"],
        lambda node: links(node, graph.succ),
        [node for node, goal in graph.nodes(data="goal") if goal],
        h=own_h(graph),
        kind=lambda node: graph.nodes[node].get("kind", "or"),
        cost=lambda node: graph.nodes[node].get("cost", 0),
        predecessors=lambda node: links(node, graph.pred),
        measure=graph.graph.get("measure"),
    )


def as_reduction(graph):
    """The same costs under sum, max and expected, with a rule for each way to solve a node."""

    def rules(node):
        attributes = graph.nodes[node]
        cost = attributes.get("cost", 0)
        if attributes.get("goal"):
            yield andor.Rule([], cost)
        elif attributes.get("kind") == "and":
            if graph[node]:
                yield andor.Rule(
                    {c: {"weight": 1, **link} for c, link in graph[node].items()}, cost
                )
        else:
            for child, link in graph[node].items():
                yield andor.Rule({child: {"weight": link.get("weight", 1), "p": 1}}, cost)

    return andor.Reduction(
        graph.graph["start"],
        rules,
        h=own_h(graph),
        measure=graph.graph.get("measure", "sum"),
    )


# The forms that keep the graph's own nodes; as_reduction adds rule nodes.
FORMS = {
    "graph": lambda graph: graph,
    "multigraph": nx.MultiDiGraph,
    "view": lambda graph: graph.subgraph(graph),
    "callbacks": as_callbacks,
    "prepared": lambda graph: andor.prepare(graph),
}
