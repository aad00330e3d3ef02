"""The searches on other people's data, against answers that were computed independently."""

import csv
from itertools import islice

import minecraft
import pytest

import andor

pytestmark = pytest.mark.slow


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", ["rome99.gr", "DE.gr.gz"])
def test_roads(data, name):
    graph = andor.load(data / "roads" / name)
    prepared = andor.prepare(graph, landmarks=8)
    queries = [row for row in rows(data / "roads/expected.csv") if row["file"] == name]
    assert queries
    for row in queries:
        for search in (andor.astar, andor.bidirectional, andor.solve):
            for problem in (graph, prepared):
                result = search(problem, int(row["source"]), int(row["target"]))
                assert result.cost == float(row["distance"])


def test_egraphs(data):
    for row in rows(data / "egraphs/expected.csv"):
        graph = andor.load(data / "egraphs" / row["file"])
        for result in (andor.solve(graph), andor.solve(andor.prepare(graph)), andor.ao_star(graph)):
            assert result.cost == pytest.approx(float(row["sum_cost"]), rel=1e-9), row["file"]
            assert result.optimal
            assert andor.verify.solution_graph(graph, result.solution)


def test_the_best_plans_for_every_minecraft_item(data):
    graph = minecraft.graph(data, "sum_cost_buy100")
    prepared = andor.prepare(graph)
    for row in rows(data / "minecraft/expected.csv"):
        plans = list(islice(andor.solutions(prepared, row["name"]), 100))
        costs = [plan.cost for plan in plans]
        assert costs == sorted(costs)
        assert costs[0] == float(row["sum_cost_buy100"])
        assert len({frozenset(plan.choices.items()) for plan in plans}) == len(plans)
