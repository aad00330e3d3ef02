"""AND-OR searches beside their peers."""

import csv
from functools import partial

import hand_written
from harness import DATA, at_least, race, ratio

import andor

EXPANSIONS = 3000
CALLS = 4  # in a row, for each contender alike, as a prepared graph is for repeated use


def repeated(solver):
    return [solver() for _ in range(CALLS)]


def egraphs():
    with (DATA / "egraphs" / "expected.csv").open() as file:
        names = [row["file"] for row in csv.DictReader(file) if int(row["and_nodes"]) > 5000]
    live, ready = [], []
    for name in names:
        graph = andor.load(DATA / "egraphs" / name)
        prepared = andor.prepare(graph)
        solvers = {
            "andor": lambda graph=graph: andor.solve(graph).cost,
            "prepared": lambda prepared=prepared: andor.solve(prepared).cost,
            "loop": lambda graph=graph: hand_written.knuth(graph)[0],
        }
        contenders = {who: partial(repeated, solver) for who, solver in solvers.items()}
        times = race(name[:40], contenders, CALLS)
        live.append(times)
        ready.append({"andor": times["prepared"], "loop": times["loop"]})
    work = f"`solve` on {len(names)} e-graphs, indexing included, beside a tight Knuth loop"
    yield at_least(work, ratio(live, "loop"), 3)
    yield at_least("... prepared", ratio(ready, "loop"), 50)


def ways_to_make(name):
    """Four rules of two parts each, in an endless tree.

    Equal costs are the peer's best case: few expansions then change the values above them.
    """
    for letter in "abcd":
        yield (f"{name}{letter}0", f"{name}{letter}1"), 1.0


def ao_star():
    from syntheseus import BackwardReactionModel, Bag, Molecule, SingleProductReaction
    from syntheseus.search.algorithms.best_first.retro_star import RetroStarSearch
    from syntheseus.search.mol_inventory import SmilesListInventory
    from syntheseus.search.node_evaluation.base import NoCacheNodeEvaluator
    from syntheseus.search.node_evaluation.common import ConstantNodeEvaluator

    def molecule(name):
        return Molecule(name, canonicalize=False, make_rdkit_mol=False)

    class Model(BackwardReactionModel):
        def _get_reactions(self, inputs, num_results):
            return [
                [
                    SingleProductReaction(
                        reactants=Bag(map(molecule, parts)),
                        product=product,
                        metadata={"cost": cost},
                    )
                    for parts, cost in ways_to_make(product.smiles)
                ]
                for product in inputs
            ]

    class RuleCost(NoCacheNodeEvaluator):
        def _evaluate_nodes(self, nodes, graph=None):
            return [node.reaction.metadata["cost"] for node in nodes]

    def theirs():
        model = Model(use_cache=True)
        RetroStarSearch(
            reaction_model=model,
            mol_inventory=SmilesListInventory([]),
            value_function=ConstantNodeEvaluator(0.0),
            and_node_cost_fn=RuleCost(),
            limit_reaction_model_calls=EXPANSIONS,
        ).run_from_mol(molecule("m"))
        return [model.num_calls()]

    def rules(name):
        for parts, cost in ways_to_make(name):
            yield andor.Rule(parts, cost)

    def ours():
        return [
            andor.ao_star(andor.Reduction("m", rules), max_expansions=EXPANSIONS).stats.expanded
        ]

    times = race("an expansion", {"andor": ours, "syntheseus": theirs}, EXPANSIONS)
    yield at_least("AO* on callbacks, beside syntheseus's Retro*", ratio([times], "syntheseus"), 20)
