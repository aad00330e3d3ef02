import networkx as nx
import pytest

from andor.support.walks import components


@pytest.mark.parametrize("seed", range(60))
def test_components_agree_with_networkx_and_come_children_first(seed):
    graph = nx.gnm_random_graph(12, 6 + seed % 20, seed=seed, directed=True)
    found = list(components(graph, graph.successors, lambda: None))
    assert sorted(map(sorted, found)) == sorted(
        map(sorted, nx.strongly_connected_components(graph))
    )
    place = {node: at for at, component in enumerate(found) for node in component}
    assert all(place[child] <= place[parent] for parent, child in graph.edges)
