"""Weighted AO* against the brute force, and its bound as a theorem."""

from itertools import count

import networkx as nx
import pytest
from posing import Case, negatives

import andor
from andor import verify
from andor.support.numbers import exceeds


@pytest.mark.parametrize("seed", range(100))
def test_the_cost_is_within_the_factor_and_the_bound_holds(seed, tmp_path):
    case = next(
        case
        for case in map(Case, count(1000 * seed))
        if case.measure in ("sum", "max")
        and case.plans
        and not (case.tips or negatives(case.known))
    )
    h = {node: cost / (1 + node % 2) for node, cost in case.worlds[0][1].items() if cost}
    (problem, query), factor = case.forms(tmp_path)["graph"], [1.5, 2, 9][seed % 3]
    try:
        result = andor.ao_star(
            problem, h=h, inflate=factor, measure=case.measure, trace=True, **query
        )
    except andor.ProblemError as error:
        assert "lowers the cost" in str(error)  # noqa: PT017
        return
    least = case.plans[0][0]
    assert not result.optimal
    assert not exceeds(result.lower_bound, least)
    assert not exceeds(result.cost, factor * least)
    assert verify.run(problem, result).holds


def test_inflating_saves_expansions_and_a_false_factor_is_caught():
    roads = nx.DiGraph(start="s")
    roads.add_weighted_edges_from([("s", "t", 7), ("s", "m", 1), ("m", "t", 3)])
    result = andor.ao_star(roads, goal="t", h={"m": 3}, inflate=3, trace=True)
    assert (result.cost, result.stats.expanded) == (7, 1)
    assert verify.run(roads, result).theorems["weighted bound"].holds
    result.trace.settings["inflate"] = 1.5
    assert verify.run(roads, result).theorems["weighted bound"].holds is False
    with pytest.raises(andor.ProblemError, match="inflate"):
        andor.ao_star(roads, goal="t", inflate=0.5)
