"""Shared cost on real e-graphs, beside plain clingo, and on set covers, beside HiGHS."""

import csv
import math
import random
import sys
from statistics import geometric_mean
from time import perf_counter

import attrs
import clingo
import highspy
import networkx as nx
from harness import DATA, at_least, at_most, race, ratio

import andor

PROOF_SECONDS, QUICK_SECONDS = 10, 1
FLOAT_SCALE = 10**7  # clingo's weights are 32-bit integers
CLOSE = 1e-4  # that rounding, added up over a solution

PROGRAM = """
1 { pick(R) : rule(C, R) } 1 :- used(C).
used(C) :- pick(R), part(R, C).
made(C) :- rule(C, R), pick(R), made(P) : part(R, P).
:- used(C), not made(C).
#minimize { W, R : pick(R), cost(R, W) }.
#show.
"""


@attrs.frozen
class Outcome:
    cost: float
    proved: bool
    seconds: float
    bound: float = -math.inf

    def __str__(self) -> str:
        return f"{self.cost:>10.7g}{'*' if self.proved else ' '} {self.seconds:5.2f}"


def with_andor(graph: andor.AndOrGraph, seconds: float) -> Outcome:
    started = perf_counter()
    result = andor.solve(graph, measure="shared", time_limit=seconds)
    elapsed = perf_counter() - started
    if result and not is_solution(graph, result):
        sys.exit("andor's answer is not a solution at the cost that it states")
    return Outcome(result.cost, result.optimal, elapsed, result.lower_bound)


def is_solution(graph: andor.AndOrGraph, result: andor.Result) -> bool:
    paid = sum(graph.nodes[node].get("cost", 0) for node in result.solution)
    valid = andor.verify.solution_graph(graph, result.solution)
    return bool(valid) and math.isclose(paid, result.cost)


def with_clingo(graph: nx.DiGraph, seconds: float) -> Outcome:
    """The textbook program, with core-guided search, which proves more here than the default."""
    started = perf_counter()
    costs = {node: cost for node, cost in graph.nodes(data="cost") if cost}
    scale = 1 if all(cost % 1 == 0 for cost in costs.values()) else FLOAT_SCALE
    scale = min(scale, (2**31 - 1) // max(map(abs, costs.values())))
    number = {node: k for k, node in enumerate(graph)}
    facts = [f"cost({number[node]},{round(cost * scale)})." for node, cost in costs.items()]
    for parent, child in graph.edges:
        if parent == graph.graph["start"]:
            facts.append(f"used({number[child]}).")
        else:
            name = "rule" if graph.nodes[parent]["kind"] == "or" else "part"
            facts.append(f"{name}({number[parent]},{number[child]}).")
    control = clingo.Control(["--opt-strategy=usc,oll,disjoint,stratify", "--warn=none"])
    control.add("".join(facts) + PROGRAM)
    control.ground([("base", [])])
    found = [math.inf]
    with control.solve(on_model=lambda m: found.append(sum(m.cost) / scale), async_=True) as handle:
        proved = handle.wait(max(seconds - (perf_counter() - started), 0))
        handle.cancel()
    return Outcome(
        min(found), proved, perf_counter() - started, min(found) if proved else -math.inf
    )


def shared_cost():
    table = DATA / "egraphs" / "expected.csv"
    print(
        f"  {'e-graph (* proved)':<32}{'known':>10} {'quick':>10} "
        f"{'andor':>10}  {'s':>5} {'bound':>10} {'clingo':>10}  {'s':>5}"
    )
    runs = []
    for row in csv.DictReader(table.read_text(encoding="utf-8").splitlines()):
        graph = andor.load(table.parent / row["file"])
        known = Outcome(float(row["shared_best"]), False, 0, float(row["shared_lower_bound"]))
        quick, full = with_andor(graph, QUICK_SECONDS), with_andor(graph, PROOF_SECONDS)
        peer = with_clingo(graph, PROOF_SECONDS)
        print(
            f"  {row['file'].removesuffix('.json.gz')[:31]:<32}{known.cost:>10.7g} "
            f"{quick.cost:>10.7g} {full} {full.bound:>10.7g} {peer}",
            flush=True,
        )
        every = (known, quick, full, peer)
        if max(each.bound for each in every) > min(each.cost for each in every) + CLOSE:
            sys.exit("a lower bound lies above a solution's cost")
        runs.append(every)
    ours, theirs = (sum(run[column].proved for run in runs) for column in (2, 3))
    work = f"Shared cost: e-graphs proved in {PROOF_SECONDS} s each, of {len(runs)}"
    yield work, f"{ours} (clingo: {theirs})", "34", ours >= 34
    worst = max((full.cost - known.cost) / abs(known.cost) for known, _, full, _ in runs)
    yield at_most("... the worst cost, above the best known", round(100 * worst, 4) + 0, 0.5, "%")
    mean = geometric_mean(quick.cost / known.cost for known, quick, *_ in runs if known.cost > 0)
    work = f"... in {QUICK_SECONDS} s each, the geometric mean above the best known"
    yield at_most(work, round(100 * (mean - 1), 2), 1, "%")


def beside_highs(elements, sets, density):
    """A random cover with costs from 1 to 100. Neither side's time includes building its input."""
    rng = random.Random(1)
    costs = [rng.randint(1, 100) for _ in range(sets)]
    covering = [rng.sample(range(sets), round(density * sets)) for _ in range(elements)]
    graph = andor.AndOrGraph(start="all")
    graph.add_and("all", [f"element {element}" for element in range(elements)])
    model = highspy.Highs()
    model.silent()
    model.setOptionValue("mip_rel_gap", 0)
    taken = [model.addBinary(obj=cost) for cost in costs]
    for number, cost in enumerate(costs):
        graph.add_goal(number, cost)
    for element, numbers in enumerate(covering):
        graph.add_or(f"element {element}", numbers)
        model.addConstr(model.qsum(taken[number] for number in numbers) >= 1)

    def theirs():
        model.clearSolver()
        model.run()
        return [round(model.getObjectiveValue())]

    def ours():
        result = andor.solve(graph, measure="shared")
        return [result.cost if result.optimal else math.inf]

    return race(f"{elements} by {sets}, {density:.0%}", {"andor": ours, "HiGHS": theirs})


def set_cover():
    sizes = ((200, 1000), (300, 3000))
    races = [beside_highs(*size, density) for size in sizes for density in (0.02, 0.05)]
    work = "Shared cost: set covers proved, beside HiGHS on the covering model"
    yield at_least(work, ratio(races, "HiGHS"), 0.5)
