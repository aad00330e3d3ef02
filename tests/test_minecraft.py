import minecraft
import pytest

import andor


@pytest.mark.slow
@pytest.mark.parametrize("column", minecraft.COLUMNS)
def test_solve_gives_every_item_its_expected_cost(data, column):
    graph = minecraft.graph(data, column)
    expected = minecraft.expected(data, column)
    assert len(expected) == 1385
    assert {item: andor.solve(graph, item).cost for item in expected} == expected
