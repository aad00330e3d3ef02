"""The best route for a budget of model calls, beside syntheseus's Retro*."""

import math
import runpy
from statistics import geometric_mean

from harness import DATA, at_least, at_most, timed

import andor

SCALES = (0, 0.15, 0.3, 1)
CALLS = 300
SEED = 77  # the policy was chosen on the seeds 1 to 3


def new_task(seed, scale, **settings):
    """A synthetic stand-in for retrosynthesis, which lies beside the real inputs."""
    return runpy.run_path(str(DATA.parent / "tasks" / "routes.py"))["Task"](seed, scale, **settings)


def retro_star(task, target):
    """Return the cost of the cheapest route in Retro*'s graph, or infinity."""
    from syntheseus import BackwardReactionModel, Bag, Molecule, SingleProductReaction
    from syntheseus.search.algorithms.best_first.retro_star import RetroStarSearch
    from syntheseus.search.mol_inventory import BaseMolInventory
    from syntheseus.search.node_evaluation.base import NoCacheNodeEvaluator

    def molecule(problem):
        return Molecule(
            str(problem), canonicalize=False, make_rdkit_mol=False, metadata={"is": problem}
        )

    def reactions(made):
        return [
            SingleProductReaction(
                reactants=Bag(map(molecule, parts)), product=made, metadata={"cost": cost}
            )
            for parts, cost in task.ways(made.metadata["is"])
        ]

    class Model(BackwardReactionModel):
        def _get_reactions(self, inputs, num_results):
            return list(map(reactions, inputs))

    class Stock(BaseMolInventory):
        def is_purchasable(self, mol):
            return task.in_stock(mol.metadata["is"])

    class Each(NoCacheNodeEvaluator):
        def __init__(self, value):
            super().__init__()
            self.value = value

        def _evaluate_nodes(self, nodes, graph=None):
            return list(map(self.value, nodes))

    graph, _ = RetroStarSearch(
        reaction_model=Model(use_cache=True),
        mol_inventory=Stock(),
        value_function=Each(lambda node: task.h(node.mol.metadata["is"])),
        and_node_cost_fn=Each(lambda node: node.reaction.metadata["cost"]),
        limit_reaction_model_calls=CALLS,
    ).run_from_mol(molecule(target))

    def cheapest(node):
        if node.mol.metadata["is_purchasable"]:
            return 0
        costs = (
            rule.reaction.metadata["cost"] + sum(map(cheapest, graph.successors(rule)))
            for rule in graph.successors(node)
        )
        return min(costs, default=math.inf)

    return cheapest(graph.root_node)


def anytime(task, target, calls, size):
    """Return the cost after half the calls and after all, and how often the model was invoked."""
    invocations = []

    def model(problems):
        invocations.append(problems)
        return [[andor.Rule(*way) for way in task.ways(problem)] for problem in problems]

    problem = andor.Reduction(target, andor.batched(model, size), task.h, is_goal=task.in_stock)
    search = andor.anytime(problem)
    return search.run(calls // 2).cost, search.run(calls // 2).cost, len(invocations)


def solved(costs):
    return sum(cost < math.inf for cost in costs)


def dearness(ours, theirs):
    """Return the geometric mean of our cost over theirs, where both have a route."""
    return geometric_mean([a / b for a, b in zip(ours, theirs, strict=True) if a + b < math.inf])


def anytime_routes():
    ratios, halves, margins, half_margins, batch_margins, savings = [], [], [], [], [], []
    for scale in SCALES:
        task = new_task(SEED, scale)
        targets = task.targets(20)
        theirs = [retro_star(task, target) for target in targets]
        half, ours, calls = zip(*(anytime(task, t, CALLS, 1) for t in targets), strict=True)
        _, batch, batches = zip(*(anytime(task, t, 2 * CALLS, 32) for t in targets), strict=True)
        ratios.append(dearness(ours, theirs))
        halves.append(dearness(half, theirs))
        margins.append(solved(theirs) - solved(ours))
        half_margins.append(solved(theirs) - solved(half))
        batch_margins.append(solved(ours) - solved(batch))
        savings.append(sum(calls) / sum(batches))
        print(f"  scale {scale}: solved {solved(ours)} to {solved(theirs)}, cost {ratios[-1]:.3f}")
    yield at_most("`anytime`: its routes' cost over Retro*'s", geometric_mean(ratios), 0.8, "x")
    yield at_most("... at the worst scale of h", max(ratios), 1, "x")
    yield at_most("... targets that it solves fewer, at the worst scale", max(margins), 0, "")
    yield at_most("... in half the calls: the cost, at the worst scale", max(halves), 1, "x")
    yield at_most("... and the targets fewer", max(half_margins), 0, "")
    yield at_least("... batches of 32, twice the expansions: fewer invocations", min(savings), 10)
    yield at_most("... and the targets fewer than unbatched", max(batch_margins), 0, "")


def anytime_overhead():
    task, expansions = new_task(SEED, 0.3), 100_000

    def rules(problem):
        return [andor.Rule(*way) for way in task.ways(problem)]

    def work():
        problem = andor.Reduction((300, 0), rules, task.h, is_goal=task.in_stock)
        return andor.anytime(problem).run(expansions, max_memory=2**34).stats.expanded

    work()  # the task keeps its answers, so that the second run hardly waits for them
    seconds, count = timed(work)
    yield at_most(f"... its time an expansion, of {count:,}", 1e6 * seconds / count, 100, " µs")
