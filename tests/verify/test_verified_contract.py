"""Every search, over every form of problem, agrees with andor.verify."""

import math
import random
from fractions import Fraction
from functools import partial
from itertools import permutations

import pytest
from oracle import FORMS, as_reduction, random_graph
from paths.test_path_contract import SEARCHES as PATH_SEARCHES

import andor
from andor import verify

COSTS = [range(6), [0, 0.1, 0.2, 0.3], [0, 1, Fraction(1, 3)], [0, 1, 2, math.inf]]
ALL_FORMS = FORMS | {"reduction": as_reduction}
AND_OR_SEARCHES = {
    "solve": andor.solve,
    "ao_star": andor.ao_star,
    "gbf": partial(andor.gbf_star, delayed=False),
    "gbf_star own f1": partial(andor.gbf_star, f1=lambda base: base.estimate),
    "gbf_star own f2": partial(andor.gbf_star, f2=lambda base: base.tips[-1]),
    "proof_number": andor.proof_number,
    "backtracking": andor.backtracking,
}


def cases(form, measure="sum", **shape):
    """Problems with an admissible h, some with a limit or with a node ruled out."""
    counts = (1,) if measure == "expected" else (1, 1, 2)
    for seed in range(12):
        rng = random.Random(f"{form} {measure} {seed}")
        graph = random_graph(rng.random(), costs=COSTS[seed % len(COSTS)], counts=counts, **shape)
        graph.graph["measure"] = measure
        h = {node: rng.choice([0, true]) for node, true in verify.exact(graph).h.items()}
        extras = [{}, {}, {}, {"max_expansions": seed % 3}, {"max_cost": 4}, {"without": [1]}]
        yield ALL_FORMS[form](graph), {"h": h, **rng.choice(extras)}


def assert_agreement(problem, result):
    if result.solved:
        andor.testing.assert_solution_graph(problem, result)
    if result.optimal or result.status == "unsolvable":
        andor.testing.assert_optimal(problem, result)
    if result.measure != "shared":  # which has no steps
        andor.testing.assert_run(problem, result)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", PATH_SEARCHES)
def test_path_searches(name, form):
    for problem, options in cases(form, and_share=0):
        assert_agreement(problem, PATH_SEARCHES[name](problem, trace=True, **options))


@pytest.mark.parametrize("measure", ["sum", "max", "expected"])
@pytest.mark.parametrize("form", ALL_FORMS)
@pytest.mark.parametrize("name", AND_OR_SEARCHES)
def test_and_or_searches(name, form, measure):
    for problem, options in cases(form, measure, cyclic=measure != "expected"):
        assert_agreement(problem, AND_OR_SEARCHES[name](problem, trace=True, **options))


@pytest.mark.parametrize("form", ALL_FORMS)
@pytest.mark.parametrize(
    ("search", "measure"),
    [
        (andor.lao_star, "expected"),
        (andor.solve, "expected"),
        (andor.solve, "shared"),
        (partial(andor.solve, time_limit=60), "shared"),
        (andor.proof_number, "shared"),
    ],
)
def test_policies_and_shared_cost_on_cycles(search, measure, form):
    for problem, options in cases(form, measure):
        assert_agreement(problem, search(problem, measure=measure, trace=True, **options))


@pytest.mark.parametrize("size", [1e-9, 1, 1e9])
@pytest.mark.parametrize("measure", ["sum", "shared"])
def test_floats_that_cancel_refute_nothing(measure, size):
    for numbers in permutations([-0.1 * size, -0.2 * size, 0.3 * size, 0]):
        graph = andor.AndOrGraph(start="s", measure=measure)
        graph.add_and("s", list("abc"), cost=numbers[0])
        for goal, cost in zip("abc", numbers[1:], strict=True):
            graph.add_goal(goal, cost)
        result = andor.solve(graph, trace=True)
        assert_agreement(graph, result)
        result.cost = size / 1e6
        assert verify.optimal(graph, result).holds is False
