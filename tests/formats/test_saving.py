"""What is saved loads back equal, and networkx reads it."""

import json
import math
import os
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given, settings, strategies as st

import andor
from andor import ProblemError, RuleNode

FORMATS = pytest.mark.parametrize("extension", [".json", ".graphml"])


def every_sort_of_value():
    """The graph in the folder saved. Those files never change: every release must read them."""
    graph = andor.AndOrGraph(start=("cart", (1, 2)), measure="sum")
    rule = graph.add_rule(("cart", (1, 2)), [7, "7", 7, (0, 1)], Fraction(1, 3), "a <b>\r\n\0é")
    graph.nodes[rule]["id"] = "e1"
    graph.add_rule(7, {frozenset("xy"): 3}, Decimal("0.10"), makes=2)
    graph.add_goal("7", 10**30)
    graph.add_goal((0, 1), 0.1)
    graph.add_goal(frozenset("xy"), math.inf)
    graph.add_or(" spaced ", {7: {"weight": 2, "source": "a survey", "via": [b"x", {1: None}]}})
    return graph


def typed(value):
    """A value with its types spelt out, since 1 == 1.0 == Fraction(1)."""
    if isinstance(value, dict):
        return {key: typed(each) for key, each in value.items()}
    if isinstance(value, (list, tuple)):
        return type(value), [typed(each) for each in value]
    return type(value), value


def facts(graph):
    edges = graph.edges(data=True, keys=True) if graph.is_multigraph() else graph.edges(data=True)
    return graph.is_directed(), typed([graph.graph, list(graph.nodes(data=True)), list(edges)])


def by_networkx(path):
    if path.suffix == ".graphml":
        return nx.read_graphml(path)
    return nx.node_link_graph(
        json.loads(path.read_text(), parse_constant=pytest.fail), edges="edges"
    )


@FORMATS
def test_version_1_files_still_load(extension):
    loaded = andor.load(Path(__file__).parent / "saved" / f"version-1{extension}")
    assert facts(loaded) == facts(every_sort_of_value())


@pytest.mark.parametrize("name", ["a.json", "a.graphml", "a.json.gz", "A.GraphML.GZ"])
def test_round_trip(tmp_path, name):
    graph = every_sort_of_value()
    graph.add_goal(10**700, Fraction(1, 10**5000))
    graph.add_goal(RuleNode((10**700,), 0))
    andor.save(graph, tmp_path / name)
    loaded = andor.load(tmp_path / name)
    assert type(loaded) is andor.AndOrGraph
    assert facts(loaded) == facts(graph)
    assert [path.name for path in tmp_path.iterdir()] == [name]


texts = st.text(st.characters(), max_size=3)
numbers = st.integers() | st.floats(0) | st.fractions() | st.decimals(-9, 9, places=2)
nodes = st.recursive(
    texts | numbers | st.booleans() | st.binary(max_size=2),
    lambda inner: (
        st.tuples(inner, inner | st.none())
        | st.frozensets(inner, max_size=2)
        | st.builds(RuleNode, inner, st.integers(0, 2))
    ),
    max_leaves=3,
)
records = st.dictionaries(
    texts.filter(str.isprintable)
    | st.sampled_from(["kind", "goal", "cost", "h", "p", "count", "parts", "measure", "Weight"])
    | st.sampled_from(["id", "key", "target", "andor_node", "andor_exact", "andor_version"]),
    nodes | st.none() | st.lists(nodes, max_size=2),
    max_size=2,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("saved")


@settings(max_examples=60)
@given(
    st.sampled_from([andor.StateSpaceGraph, nx.Graph, nx.MultiGraph, nx.MultiDiGraph]),
    st.lists(st.tuples(nodes, records), min_size=1, max_size=4),
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), numbers, records), max_size=4),
    records,
)
def test_any_graph_loads_back_equal(folder, kind, entries, links, attributes):
    graph = kind()
    graph.add_nodes_from(entries)
    order = list(graph) * 4
    graph.add_edges_from((order[a], order[b], link | {"weight": w}) for a, b, w, link in links)
    graph.graph.update(attributes, start=order[0])
    for path in folder / "a.json", folder / "a.graphml":
        andor.save(graph, path)
        loaded, plain = andor.load(path), by_networkx(path)
        assert type(loaded) is kind
        assert facts(loaded) == facts(graph)
        assert (len(plain), plain.number_of_edges()) == (len(graph), graph.number_of_edges())


@FORMATS
@pytest.mark.parametrize(
    ("node", "link", "whole"),
    [
        ({"h": "tall"}, {}, {}),
        ({"cost": "5"}, {"weight": "1,234"}, {}),
        ({"kind": "hub", "goal": "win"}, {"cost": 3}, {}),
        ({"kind": "and", "parts": (2, 3)}, {"p": 0.5}, {}),
        ({}, {"weight": -math.inf}, {"start": "gone", "measure": "miles"}),
    ],
)
def test_a_graph_that_is_no_sound_problem_loads_too(tmp_path, extension, node, link, whole):
    graph = nx.DiGraph([(1, 2, link)], **whole)
    graph.nodes[1].update(node)
    andor.save(graph, tmp_path / f"a{extension}")
    assert facts(andor.load(tmp_path / f"a{extension}")) == facts(graph)


@FORMATS
def test_an_edit_by_another_program_counts(tmp_path, extension):
    path = tmp_path / f"a{extension}"
    graph = nx.DiGraph([(1, 2, {"weight": Fraction(1, 4)}), (2, 3, {"weight": Fraction(1, 3)})])
    andor.save(graph, path)
    assert [weight for *_, weight in by_networkx(path).edges(data="weight")] == [0.25, 1 / 3]
    path.write_text(path.read_text().replace("0.25", "9.5" if extension == ".graphml" else '"9.5"'))
    assert list(andor.load(path).edges(data="weight")) == [(1, 2, 9.5), (2, 3, Fraction(1, 3))]


@FORMATS
def test_a_later_version_is_refused(tmp_path, extension):
    path = tmp_path / f"a{extension}"
    andor.save(nx.DiGraph(), path)
    path.write_text(path.read_text().replace('version": 1', 'version": 3').replace(">1<", ">3<"))
    with pytest.raises(ProblemError, match="format version 3"):
        andor.load(path)


@pytest.mark.parametrize(
    "stored",
    ['{"decimal": "1e999999999"}', '{"fraction": "1e99"}', '{"rule": 1}', '{"eval": "1"}', "{}"],
)
def test_a_damaged_value_is_refused(tmp_path, stored):
    path = tmp_path / "a.json"
    path.write_text(f'{{"nodes": [{{"id": 1, "andor_exact": {{"cost": {stored}}}}}], "edges": []}}')
    with pytest.raises(ProblemError, match=r"not a stored value|past the limit"):
        andor.load(path)


def nested(depth):
    value = 0
    for _ in range(depth):
        value = RuleNode(value, 0)
    return value


@FORMATS
def test_whatever_is_saved_is_within_the_nesting_limit(tmp_path, extension):
    saved = 0
    for depth in range(10, 110, 3):
        graph = nx.DiGraph(start=nested(depth))
        graph.add_node(nested(depth))
        try:
            andor.save(graph, tmp_path / f"a{extension}")
        except ProblemError:
            break
        saved += 1
        assert facts(andor.load(tmp_path / f"a{extension}")) == facts(graph)
    assert 5 < saved < 33


@FORMATS
@pytest.mark.parametrize("node", [object(), ("a", object()), math.nan, (math.nan,), len])
def test_a_node_that_cannot_be_stored_is_refused_before_writing(tmp_path, extension, node):
    with pytest.raises(ProblemError, match="cannot be stored"):
        andor.save(nx.DiGraph([("s", node)]), tmp_path / f"a{extension}")
    assert not list(tmp_path.iterdir())


def test_other_refusals(tmp_path):
    with pytest.raises(ProblemError, match="link 1 -> 2: attribute 'label'"):
        andor.save(nx.DiGraph([(1, 2, {"label": len})]), tmp_path / "a.json")
    with pytest.raises(ProblemError, match=r"must be one of \.json, \.graphml"):
        andor.save(nx.DiGraph(), tmp_path / "a.toml")
    with pytest.raises(ProblemError, match=r"result\.solution"):
        andor.save(andor.Result("stopped", 1), tmp_path / "a.json")


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*a\.json"):
        andor.save(every_sort_of_value(), path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and modes")
def test_saving_keeps_a_link_and_a_private_mode(tmp_path):
    path, link = tmp_path / "a.json", tmp_path / "link.json"
    path.touch(0o600)
    link.symlink_to(path)
    andor.save(nx.DiGraph([(1, 2)]), link)
    assert link.is_symlink()
    assert list(andor.load(path)) == [1, 2]
    assert path.stat().st_mode & 0o777 == 0o600


@FORMATS
def test_the_graphs_of_a_result(tmp_path, extension):
    problem = andor.Reduction((1, 4), halves)
    stopped = andor.ao_star(problem, max_expansions=2)
    for graph in andor.solve(problem).solution, stopped.explored, andor.explore(problem, 4):
        andor.save(graph, tmp_path / f"a{extension}")
        assert facts(andor.load(tmp_path / f"a{extension}")) == facts(graph)


def halves(span):
    low, high = span
    for cut in range(low, high):
        yield andor.Rule([(low, cut), (cut + 1, high)], Fraction(cut, 3), label=cut)
    if low == high:
        yield andor.Rule()
