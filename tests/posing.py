"""A random question, the forms in which it can be put, and the plain graphs that it means."""

import math
import random
from fractions import Fraction
from functools import cached_property

import networkx as nx
from oracle import cost_of, solution_graphs
from policy_oracle import policy_values, proper_policies

import andor
from andor import Rule, RuleNode

INF = math.inf


def fares_then_fees(node, children):
    fares = sum(link["weight"] + value[0] for link, value in children)
    return fares, node["cost"] + sum(value[1] for _, value in children)


OWN_MEASURE = andor.Measure(fares_then_fees)


def plans(world, measure, start=0):
    """Every solution of a plain graph with its cost, cheapest first."""
    if measure == "expected":
        world = nx.DiGraph(world, start=start)
        found = [(policy_values(world, each)[start], each) for each in proper_policies(world)]
    else:
        found = [(cost_of(world, each, measure), each) for each in solution_graphs(world, start)]
    return sorted(found, key=lambda pair: pair[0])


def negatives(world):
    nodes = {node for node, cost in world.nodes(data="cost") if cost < 0}
    return nodes | {(a, b) for a, b, weight in world.edges(data="weight") if weight < 0}


def tangle(seed):
    """A graph too large for brute force, thick with cycles and crossing lines."""
    rng = random.Random(seed)
    size = rng.randint(5, 60)
    graph = nx.DiGraph(start=0)
    for node in range(size):
        graph.add_node(node, kind=rng.choice(["and", "or", "or"]), goal=rng.random() < 0.08)
        graph.add_edges_from((node, c) for c in rng.sample(range(size), rng.randint(1, 3)))
    return graph


class Case:
    """``exact`` is the problem in fractions, and ``known`` the same with the query applied."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.measure = rng.choice(["sum", "sum", "max", "expected", "expected", "shared", "own"])
        self.number = rng.choice([int, float, Fraction])
        if self.measure == "own":  # tuples of floats would break ties by rounding
            self.measure, self.number = OWN_MEASURE, rng.choice([int, Fraction])
        self.least_cost = rng.choice([0, 0, 0, -2])
        self.size, self.cyclic = rng.randint(2, 7), rng.random() < 0.6
        self.rules = None
        self.exact = self._by_rules() if rng.random() < 0.25 else self._by_nodes()
        problems = range(self.size)
        self.tips = [n for n in problems if rng.random() < 0.3] if rng.random() < 0.2 else []
        self.stated = self.measure
        if self.measure != "expected" and rng.random() < 0.2:
            self.stated = rng.choice(["sum", "max"])

        self.query = {}
        self.goals = {node for node, goal in self.exact.nodes(data="goal") if goal}
        if rng.random() < 0.3:
            named = rng.sample(range(1, self.size), rng.randint(1, min(2, self.size - 1)))
            self.goals = set(named)
            self.query["goal"] = rng.choice([named, self.goals, self.goals.__contains__])
        if rng.random() < 0.25:
            self.query["without"] = [rng.choice(problems)]
        self.weight = rng.choice(["weight"] * 4 + [None, "doubled"] + ["time"] * (not self.rules))
        self.known = self._applied()
        self.plans = plans(self.known, self.measure)
        self.options = self._options()

    def _cost(self):
        unit = {int: 1, float: Fraction(1, 10), Fraction: Fraction(1, 3)}[self.number]
        return self.rng.randint(self.least_cost, 6) * unit

    def _children(self, node, sizes):
        candidates = range(self.size) if self.cyclic else range(node + 1, self.size)
        return self.rng.sample(candidates, min(len(candidates), self.rng.choice(sizes)))

    def _parts(self, children):
        shares = [self.rng.randint(1, 3) for _ in children]
        if self.measure == "expected":
            return [{"p": Fraction(share, sum(shares))} for share in shares]
        return [{"count": max(share - 1, 1)} for share in shares]

    def _by_nodes(self):
        rng, graph = self.rng, nx.DiGraph(start=0)
        and_share = rng.choice([0, 0, 0.4, 0.5])
        for node in range(self.size):
            goal = node == self.size - 1 or rng.random() < (0.2 if node else 0.02)
            kind = "and" if rng.random() < (0.3 if goal else and_share) else "or"
            graph.add_node(node, kind=kind, goal=goal, cost=rng.choice([0, 0, self._cost()]))
        for node in range(self.size):
            children = self._children(node, [0, 1, 2, 2, 2, 3, 3, 3])
            for child, part in zip(children, self._parts(children), strict=True):
                graph.add_edge(node, child, weight=self._cost(), time=self._cost())
                if graph.nodes[node]["kind"] == "and":
                    graph[node][child].update(part)
                elif rng.random() < 0.04:
                    graph[node][child]["weight"] = INF
        return graph

    def _by_rules(self):
        rng, graph = self.rng, nx.DiGraph(start=0)
        self.size, self.rules = min(self.size, 5), {}
        graph.add_nodes_from(range(self.size), kind="or", goal=False, cost=0)
        for node in range(self.size):
            self.rules[node] = []
            for index in range(rng.choice([0, 1, 2, 2, 2, 3])):
                children, cost = self._children(node, [0, 1, 1, 2, 2]), self._cost()
                makes = 1 if self.measure == "expected" else rng.choice([1, 1, 2, 3])
                parts = dict(zip(children, self._parts(children), strict=True))
                given = {child: self._typed(part) for child, part in parts.items()}
                self.rules[node].append(Rule(given, self.typed(cost), makes=makes))
                share = Fraction(1, makes) if self.measure in ("sum", OWN_MEASURE) else 1
                rule = RuleNode(node, index)
                graph.add_node(rule, kind="and", goal=not parts, cost=cost * share)
                graph.add_edge(node, rule, weight=0)
                for child, part in parts.items():
                    graph.add_edge(rule, child, weight=0, **part)
                    if "count" in part:
                        graph[rule][child]["count"] *= share
        return graph

    def typed(self, value):
        return float(value) if self.number is float else value

    def _typed(self, data):
        return {k: self.typed(v) if type(v) is Fraction else v for k, v in data.items()}

    def _applied(self):
        """Goals, open tips and what is unavailable have no links here."""
        known, without = nx.DiGraph(start=0), self.query.get("without", ())
        for node, data in self.exact.nodes(data=True):
            known.add_node(node, **data | {"goal": node in self.goals and node not in without})
            if node in without:
                known.add_node(node, kind="or", cost=0)
            elif node in self.tips and node not in self.goals:
                known.add_node(node, tip=True)
        for a, b, data in self.exact.edges(data=True):
            weight = self._weighed(data)
            if weight != INF and a not in {*self.goals, *without, *self.tips}:
                known.add_edge(a, b, **data | {"weight": weight})
        return known

    def _weighed(self, link):
        return 2 * link["weight"] if self.weight == "doubled" else link.get(self.weight, 1)

    @cached_property
    def without_goals(self):
        """The problem, were there no goal to end a path. What is unavailable has no links."""
        world, without = nx.DiGraph(), self.query.get("without", ())
        for node, data in self.exact.nodes(data=True):
            world.add_node(node, **data, tip=node in self.tips)
        world.add_nodes_from(without, kind="or", cost=0, tip=False)
        for a, b, data in self.exact.edges(data=True):
            if a not in {*without, *self.tips} and self._weighed(data) != INF:
                world.add_edge(a, b, weight=self._weighed(data))
        return world

    def completed(self, weight):
        """The problem, should each open tip turn out to lie that far from a goal."""
        world = self.known.copy()
        for tip in self.open_tips:
            world.add_node(("beyond", tip), kind="or", goal=True, cost=0)
            world.add_edge(tip, ("beyond", tip), weight=weight, p=1)
        return world

    @cached_property
    def open_tips(self):
        return [node for node, tip in self.known.nodes(data="tip") if tip]

    @cached_property
    def reached(self):
        return self.known.subgraph(nx.descendants(self.known, 0) | {0}).copy()

    @cached_property
    def worlds(self):
        """What the problem may turn out to be: each graph, and its nodes' least costs."""
        graphs = [self.completed(0), self.completed(-500)] if self.open_tips else []
        return [(graph, self._least_costs(graph)) for graph in [*graphs, self.known]]

    def _least_costs(self, graph):
        every = {node: plans(graph, self.measure, node) for node in range(self.size)}
        return {node: found[0][0] if found else None for node, found in every.items()}

    def _options(self):
        rng, options = self.rng, {}
        self.h = None
        if self.measure is not OWN_MEASURE and rng.random() < 0.5:
            slack = rng.choice([[0], [0, 0, 1, 3], [0, 0, 1, 3], [0, -1, -9, -INF]])
            self.h = {}
            for node, cost in self.worlds[0][1].items():
                h = rng.choice([INF, 9, 0]) if cost is None else cost - rng.choice(slack)
                self.h[node] = max(h, 0) if cost is not None and cost >= 0 else h
            table = {node: self.typed(h) for node, h in self.h.items()}
            options["h"] = rng.choice([table, table.get])
        if rng.random() < 0.3 and self.plans:
            cost = rng.choice(self.plans[:3])[0]
            if self.measure is not OWN_MEASURE:
                cost = self.typed(cost + rng.choice([0, 0, 1, -1]))
            options["max_cost"] = cost
        limit, most = rng.random(), rng.randint(0, 4)
        if limit < 0.3:
            options["max_expansions"] = most
        elif limit < 0.45:
            options["on_step"] = lambda step: len(step.trace) > most
        return options

    def _graph(self):
        graph = andor.AndOrGraph(start=0, measure=self.stated)
        graph.add_nodes_from(range(self.size))
        if self.rules:
            for node, rules in self.rules.items():
                for rule in rules:
                    graph.add_rule(node, rule.parts, rule.cost, makes=rule.makes)
        else:
            graph.add_nodes_from((n, self._typed(data)) for n, data in self.exact.nodes(data=True))
            graph.add_edges_from((a, b, self._typed(d)) for a, b, d in self.exact.edges(data=True))
        graph.add_nodes_from(self.tips, unexpanded=True)
        return graph

    def _with_twins(self, graph):
        """Add dearer links beside an OR node's, and split outcomes in two."""
        multi = nx.MultiDiGraph(**graph.graph)
        multi.add_nodes_from(graph.nodes(data=True))
        for a, b, data in graph.edges(data=True):
            links = [data]
            if "p" in data and self.rng.random() < 0.5:
                links = [data | {"p": data["p"] / 2}] * 2
            elif graph.nodes[a].get("kind") != "and" and self.rng.random() < 0.5:
                links.insert(self.rng.randint(0, 1), {key: x + 1 for key, x in data.items()})
            multi.add_edges_from((a, b, dict(link)) for link in links)
        return multi

    def _callbacks(self):
        graph = self._with_twins(self.exact)
        name = "time" if self.weight == "time" else "weight"

        def links(others):
            return lambda node: [
                andor.Link(other, link[name], None, link.get("count", 1), link.get("p"))
                for other, twins in others[node].items()
                for link in map(self._typed, twins.values())
            ]

        has_and = any(kind == "and" for _, kind in graph.nodes(data="kind"))
        return andor.Problem(
            0,
            links(graph.succ),
            [node for node, goal in graph.nodes(data="goal") if goal],
            kind=(lambda node: graph.nodes[node]["kind"]) if has_and else None,
            cost=lambda node: self.typed(graph.nodes[node]["cost"]),
            predecessors=links(graph.pred),
            measure=self.stated,
        )

    def forms(self, folder):
        """Return each form's problem, and the arguments that make it this question."""
        graph = self._graph()
        weight = twins_weight = self.weight
        if weight == "doubled":
            weight = lambda a, b, link: 2 * link["weight"]  # noqa: E731
            twins_weight = lambda a, b, links: 2 * min(x["weight"] for x in links.values())  # noqa: E731
        padded = graph.copy()
        padded.add_edge(0, "hidden", weight=-1)
        forms = {
            "graph": (graph, weight),
            "view": (padded.subgraph(graph), weight),
            "multigraph": (self._with_twins(graph), twins_weight),
            "prepared": (andor.prepare(graph, weight), "weight"),
        }
        if self.stated is not OWN_MEASURE:
            path = folder / self.rng.choice(["saved.json", "saved.graphml"])
            andor.save(graph, path)
            forms["saved"] = (andor.load(path), weight)
        if not self.tips:  # only a graph can have them
            forms["callbacks"] = (self._callbacks(), "weight" if weight == "time" else weight)
            if self.rules and weight == "weight":
                reduction = andor.Reduction(0, self.rules.get, measure=self.stated)
                forms["reduction"] = (reduction, weight)
        return {name: (each, self.query | {"weight": w}) for name, (each, w) in forms.items()}
