"""What makes a figure with arcs fit to print: its numbers, names, places and one mark for AND."""

import random
import re
import runpy
from fractions import Fraction

import networkx as nx
import pytest
from drawing.examples import FIGURES, read, source
from oracle import random_graph
from svg_reading import Reading

import andor
from andor.domains import route_map
from andor.drawing.estimates import revised_estimates

CLASSICS = runpy.run_path(str(FIGURES / "classics.py"))


def marks_for_and(picture):
    marks = {"word" for node in picture.nodes.values() if "AND" in node.texts}
    junctions = [id for id in picture.nodes if id.startswith("w")]
    if picture.arcs:
        marks.add("arc at a junction" if junctions else "arc")
    if junctions and picture.arcs and len(picture.arcs) != len(junctions):
        marks.add("arc")
    return marks


def test_nilssons_example_shows_h_and_the_estimate_that_ao_star_passed_over():
    picture = read(andor.ao_star(CLASSICS["connectors"]()))
    assert picture.named["n0"].texts == ["n0", "h = 0", "cost 5"]
    assert picture.named["n1"].texts == ["n1", "h = 2", "estimate 5"]
    assert picture.named["n3"].texts == ["n3", "h = 4"]
    assert [arc.texts for arc in picture.arcs] == [["2"], ["2"]]


@pytest.mark.parametrize("name", ["connectors", pytest.param("vacuum", marks=pytest.mark.slow)])
def test_a_figure_marks_and_in_one_way(name):
    assert len(marks_for_and(read(CLASSICS[name]()))) == 1


def test_a_revised_estimate_is_the_cost_with_the_tips_as_goals():
    checked = 0
    for seed in range(40):
        result = andor.ao_star(random_graph(seed), h=lambda node: 0, max_expansions=1 + seed % 5)
        relaxed = result.explored.copy()
        for _, attributes in relaxed.nodes(data=True):
            if attributes.pop("unexpanded", False) and attributes["cost"] != float("inf"):
                attributes.update(goal=True, cost=attributes.get("h", 0))
        for node, estimate in revised_estimates(result).items():
            assert estimate == andor.solve(relaxed, start=node).cost, seed
            checked += 1
    assert checked > 50


def test_a_picture_shows_the_h_that_the_search_used():
    roads = route_map.route("Ashby", "Larkfield")
    assert ">h = 96<" in source(andor.astar(roads))
    assert set(re.findall(r">h = (\d+)<", source(andor.astar(roads, h=lambda town: 7)))) == {"7"}
    assert "h = " not in source(andor.astar(roads, goal="Hollin"), within=roads)


def test_a_cost_is_no_part_of_a_label_and_a_hard_fraction_has_its_decimal():
    graph = andor.AndOrGraph(start="s")
    graph.add_rule("s", ["t"], 1, "x = sin y")
    graph.add_goal("t", Fraction(8005, 32))
    picture = read(andor.solve(graph))
    assert [link.texts for link in picture.links] == [["x = sin y", "cost 1"]]
    assert picture.named["s"].texts == ["s", "cost ≈251.16"]
    assert picture.caption == "Optimal solution: cost 8037/32 ≈ 251.16"


def test_sentences_are_whole_only_boards_are_courier_and_text_is_centred():
    sentence = "gain entry to the building by using a borrowed badge, and then install "
    sentence += "unauthorized software on the desk computer"
    even, board = "abcde fghij klmno pqrst uvwxy zabcd", "1 2\n3 _"
    graph = nx.DiGraph([(sentence, even), (even, board), (board, frozenset({10, 9, "a"}))])
    graph.nodes[even]["h"] = 1
    svg = str(andor.draw(graph, title="a caption"))
    names = [" ".join(node.texts) for node in Reading(svg).nodes.values()]
    assert names == [sentence, f"{even} h = 1", "1 2 3 _", "{9, 10, a}"]
    assert re.findall(r"Courier[^>]*>([^<]*)", svg) == ["1 2", "3 _"]
    assert set(re.findall(r'text-anchor="(\w+)"', svg)) == {"middle"}
    centres = [float(x) for x in re.findall(r'<text[^>]* x="([-\d.]+)"', svg)]
    assert max(centres) - min(centres) < 1.5


@pytest.mark.parametrize("as_attribute", [False, True])
def test_pos_is_kept_up_to_one_scale(as_attribute):
    rng = random.Random(1)
    graph = andor.AndOrGraph(start=0)
    graph.add_rule(0, [1, 2], label="both")
    graph.add_rule(0, [2, 3])
    graph.add_goal(0, 9)
    places = {node: (rng.random() / 1000, 50 + rng.random() / 1000) for node in range(4)}
    nx.set_node_attributes(graph, {node: f"{x},{y}" for node, (x, y) in places.items()}, "at")
    named = read(graph, pos="at" if as_attribute else places).named
    shapes = [named[str(node)].first_shape for node in places]
    drawn = [complex(float(shape["cx"]), -float(shape["cy"])) for shape in shapes]
    given = [complex(*place) for place in places.values()]
    scales = [(a - drawn[0]) / (b - given[0]) for a, b in zip(drawn[1:], given[1:], strict=True)]
    assert scales == pytest.approx([abs(scales[0])] * 3, rel=0.01)
    assert source(graph, pos=places).count('!"') >= 4


@pytest.mark.parametrize("search", [andor.ida_star, andor.bidirectional])
def test_a_tree_with_repeats_has_no_fixed_places(search):
    grid = nx.grid_2d_graph(3, 3)
    trace = search(grid, (0, 0), (2, 2), trace=True).trace
    with pytest.raises(andor.ProblemError, match="more than once"):
        andor.draw(trace, pos={cell: cell for cell in grid})


@pytest.mark.parametrize(
    ("style", "message"),
    [
        ({"pos": {0: (0, 0)}}, "no place for node 1"),
        ({"pos": {0: (0, 0), 1: (0.0, 0.0)}}, "the same place"),
        ({"pos": {0: (0, 0), 1: (1, float("nan"))}}, r"must be \(x, y\)"),
        ({"pos": "xy"}, "no attribute pos='xy'"),
        ({"pos": [(0, 0), (1, 1)]}, "must be a mapping"),
        ({"pos": "xy", "direction": "LR"}, "pos fixes every place"),
        ({"notation": "gate"}, "did you mean 'gates'"),
        ({"math": True}, r"\.tex"),
    ],
)
def test_bad_places_and_notations_are_refused(style, message):
    with pytest.raises(andor.ProblemError, match=message):
        andor.draw(nx.path_graph(2), **style)


def test_a_counterexample_calls_only_a_true_cost_so():
    line = andor.Problem(0, lambda n: [(n + 1, 1), (n - 1, 1)], 5)
    verdict = andor.verify.admissible(line, lambda n: 2 * abs(5 - n), max_nodes=50)
    assert ">true cost ≤ 1<" in source(verdict)
    assert ">h1 = 2<" in source(andor.verify.dominates(line, lambda n: 1, lambda n: 2, max_nodes=5))
