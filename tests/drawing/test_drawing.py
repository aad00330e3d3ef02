import copy
import os
import runpy
import shutil
import subprocess
import sys
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import graphviz
import networkx as nx
import pytest
from drawing.examples import FIGURES, TIMES, detour, graph_of_rules, random_rules, read, source
from oracle import FORMS, as_reduction, random_graph
from svg_reading import Reading

import andor
from andor.domains import bill_of_materials, hanoi
from andor.drawing import MissingRendererError, mimebundle
from andor.drawing.text import figure
from andor.support.errors import LimitError


def assert_shows_rules(rules, **style):
    picture = read(graph_of_rules(rules), **style)
    assert picture.options() == Counter((problem, frozenset(parts)) for problem, parts, *_ in rules)
    return picture


@pytest.fixture
def no_pygraphviz(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)


def test_the_cart_shows_the_users_problems_and_marks_the_solution():
    picture = read(andor.solve(bill_of_materials.cart()))
    assert set(picture.named) == {"cart", "frame", "wheel", "plank", "price 6"}
    assert len(picture.nodes) == 5
    assert picture.bold() == {"cart", "frame", "wheel", "plank"}
    assert picture.named["wheel"].texts == ["wheel", "cost 5"]
    assert picture.named["plank"].outlines == 2
    assert [arc.texts for arc in picture.arcs] == [["assemble", "cost 2"]]
    assert ["carve", "cost 1", f"{TIMES}2"] in [link.texts for link in picture.links]
    assert picture.caption == "Optimal solution: cost 33"


@pytest.mark.parametrize(
    ("rules", "arcs"),
    [
        pytest.param([("s", "ab"), ("s", "cde"), ("s", "f")], 2, id="two fans on one node"),
        pytest.param([("s", "ab"), ("s", "bc"), ("a", "cd")], 3, id="shared children"),
        pytest.param([("s", "ab"), ("a", "sc"), ("a", "ad")], None, id="back link and loop"),
        pytest.param([("s", "abcdefghijkl", 1, "join")], 1, id="a fan of twelve"),
    ],
)
def test_arcs_join_exactly_the_parts_of_each_rule(rules, arcs):
    picture = assert_shows_rules(rules)
    assert arcs in (None, len(picture.arcs))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_no_arc_misleads_on_random_rules(seed):
    assert_shows_rules(random_rules(seed), direction=["TB", "LR", "TB", "BT", "RL"][seed % 5])


@pytest.mark.parametrize("path", ["abt", "abcdefgt"])
def test_a_marked_link_hides_no_link_back(path):
    graph = nx.DiGraph([("b", "a"), *nx.utils.pairwise(path)], start="a")
    graph.nodes["t"]["goal"] = True
    dot = source(andor.solve(graph), within=graph)
    assert dot.count("->") + dot.count("dir=both") == len(path)


def test_plain_dot_gives_and_nodes_a_mark_of_their_own():
    graph = graph_of_rules([("s", "ab"), ("s", "k")])
    graph.nodes["k"].update(kind="AND", goal=False)
    graph.add_edges_from([("k", "a"), ("k", "b")])
    picture = read(andor.to_graphviz(graph))
    assert not picture.arcs
    assert picture.options() == Counter(
        [("s", frozenset("ab")), ("s", frozenset("k")), ("k", frozenset("ab"))]
    )
    assert picture.named["k"].first_shape["tag"] != picture.named["s"].first_shape["tag"]


@pytest.mark.parametrize("plain", [False, True])
def test_the_users_text_is_shown_as_typed(plain):
    names = ["iron:ingot", "C:\\new\\", "<b>", "a&amp;b", "node", 'say "hi"', '\\"', "\\N \\l"]
    names += ["<script>x</script>", "]]>", "&#60;", "<<b>>", "日本語", "שלום", "a  b"]
    graph = andor.AndOrGraph(start="s")
    graph.add_or("s", {name: {"label": name[:15]} for name in names})
    for number, name in enumerate([*names, "x\x00\x1b\ty\ud800", "a\n\nb", "", 1, "1"]):
        graph.add_goal(name, cost=(number + plain) % 2)  # with and without a note
    style = {"title": "<i>&amp;\\n"}
    picture = read(andor.to_graphviz(graph, **style)) if plain else read(graph, **style)
    assert set(picture.named) == {"s", *names, "x\\x00\\x1b\\ty\\ud800", "a", "''", "1", "'1'"}
    assert {link.texts[0].strip() for link in picture.links} == {name[:15] for name in names}
    assert picture.caption == "<i>&amp;\\n"


def test_long_names_are_cut_and_stay_apart():
    graph = nx.DiGraph([("x" * 50_000 + "a" + "x" * 50_000, "x" * 50_000 + "b" + "x" * 50_000)])
    dot = source(graph)
    assert len(dot) < 2000
    assert "(1)" in dot
    assert "(2)" in dot


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (2**64 - 1, "18446744073709551615"),
        (10**5000, "≈1.00000e+5000"),
        (0.1 + 0.2, "0.3"),
        (1234567.0, "1234567"),
        (Fraction(1, 3), "1/3"),
        (Decimal("1.50"), "1.50"),
        (float("inf"), "∞"),
        ((1, 2), "(1, 2)"),
    ],
    ids=range(8),
)
def test_figures_are_brief(value, text):
    assert figure(value) == text


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_foreign_attributes_break_nothing_and_the_graph_is_left_alone(kind):
    graph = kind(start="gone", measure="metres", name=3)
    graph.add_node(1, kind="city", goal="peace", cost=None, h=[1], shape="<", pos=(0, 0))
    graph.add_edge(1, 2, weight="heavy", color=(1, 0, 0), count="many", p=7)
    graph.add_edge(2, 3, weight=8)
    graph.add_edge(2, 3, weight=3)
    before = copy.deepcopy(graph)
    dot = source(graph)
    assert dot.count("->") == (3 if graph.is_multigraph() else 2)
    assert ("dir=none" in dot) != graph.is_directed()
    assert "kind = city" in dot
    assert "weight = heavy" in dot
    assert nx.utils.graphs_equal(graph, before)


@pytest.mark.parametrize("seed", range(40))
def test_every_result_of_every_form_becomes_dot(seed):
    graph = random_graph(seed, counts=(1,) if seed % 4 == 2 else (1, 2))
    for problem in [*(form(graph) for form in FORMS.values()), as_reduction(graph)]:
        assert "n0 " in source(problem)
        for result in [
            andor.solve(problem, measure=("sum", "max", "expected", "shared")[seed % 4]),
            andor.ao_star(problem, max_expansions=2),
        ]:
            dot = source(result, legend=True)
            assert (": cost" in dot or "expected cost" in dot) >= result.solved
            assert ("has no solution" in dot) == (result.status == "unsolvable")
            assert "#0" not in dot.replace('"#0', ""), "a rule node is showing"
    why = andor.explain(graph)
    assert ("is unsolvable" in source(why)) == (why.status == "unsolvable")


def test_a_solution_alone_or_within_a_graph():
    graph = detour()
    graph.add_move("far", "away")
    result = andor.astar(graph)
    assert "label=x " in source(result)
    assert "label=x " not in source(result, show="solution")
    assert "far" not in source(result)
    assert "far" in source(result, within=graph)


def test_a_traversal_tree_has_its_values_lists_and_back_pointers():
    picture = read(andor.astar(detour()), show="tree")
    assert picture.named["a"].texts == ["a", "g=1  h=4  f=5"]
    assert picture.bold() == {"s", "a", "m", "t"}
    dashed = {
        name for name, node in picture.named.items() if "stroke-dasharray" in node.first_shape
    }
    assert dashed == {"x"}
    assert source(andor.astar(detour()).tree).count("dir=back") == 4
    with pytest.raises(andor.ProblemError, match="no traversal tree"):
        source(andor.solve(bill_of_materials.cart()), show="tree")


def test_a_tree_of_occurrences_repeats_a_name():
    result = andor.breadth_first(detour(), repeats="none", trace=True)
    assert source(result, show="tree").count(">m<") == 2


def test_a_base_shows_its_tips_and_estimates():
    graph = graph_of_rules([("s", "ab", 1), ("a", "c"), ("b", "d")])
    result = andor.ao_star(graph, h={"a": 2, "b": 4}, max_expansions=1)
    picture = read(result.base)
    assert picture.named["b"].texts == ["b", "h = 4"]
    assert "stroke-dasharray" in picture.named["b"].first_shape
    assert picture.caption == "Solution base: cost 1 so far, estimate 7"


def test_status_labels_are_words():
    graph = andor.AndOrGraph(start="s")
    graph.add_or("s", ["tip", "both"])
    graph.add_and("both", ["t", "dead"])
    graph.add_goal("t")
    graph.nodes["tip"]["unexpanded"] = True
    words = {name: node.texts[-1] for name, node in read(graph, status=True).named.items()}
    assert words == {
        "s": "open",
        "tip": "open",
        "both": "unsolvable",
        "t": "solved",
        "dead": "dead end",
    }


def test_a_mere_part_of_a_problem_labels_no_node_unsolvable():
    result = andor.astar(detour())
    stopped = andor.astar(detour(), max_expansions=1)
    for thing in (result.tree, stopped, andor.verify.optimal(detour(), stopped)):
        assert "unsolvable" not in source(thing, status=True)
    assert ">unsolvable<" in source(andor.explain(detour(), without=["t"]), status=True)


def test_a_counterexample_without_a_graph_leaves_its_node_as_it_is():
    graph = andor.AndOrGraph(start="s")
    graph.add_and("s", ["a", "b"])
    graph.add_goal("a")
    graph.add_goal("b")
    verdict = andor.verify.optimal(graph, andor.ao_star(graph, max_expansions=0))
    assert verdict.counterexample.graph is None
    assert read(verdict, within=graph).options() == Counter([("s", frozenset("ab"))])


def test_a_counterexample_and_an_explanation_name_their_cause():
    dot = source(andor.verify.admissible(detour(), {"a": 9}))
    assert all(text in dot for text in ("h = 9", "true cost = 4", "not admissible"))
    assert ">h is admissible" in source(andor.verify.admissible(detour(), {}))
    graph = andor.AndOrGraph(start="lamp")
    graph.add_rule("lamp", ["sand"])
    graph.add_rule("lamp", ["wire"])
    graph.add_rule("wire", ["wire"])
    dot = source(andor.explain(graph))
    assert all(text in dot for text in (">missing<", ">circular<", "supply one of"))


def test_a_name_or_label_is_never_taken_for_the_pictures_own_words():
    graph = andor.AndOrGraph(start="play")
    graph.add_rule("play", cost=7)
    graph.nodes["play"]["label"] = "costume drama"
    assert ">cost 7<" in source(graph)
    graph = andor.AndOrGraph(start="play")
    graph.add_or("play", ["wait...", "go"])
    assert "one of: wait...; go" in read(andor.explain(graph)).caption


def test_shared_cost_hides_counts_and_a_policy_keeps_its_loop():
    dot = source(andor.solve(bill_of_materials.cart(), measure="shared"))
    assert TIMES not in dot
    assert "paid once" in dot
    graph = andor.AndOrGraph(start="s", measure="expected")
    graph.add_or("s", {"try": 1})
    graph.add_and("try", {"s": {"p": 0.5}, "t": {"p": 0.5}})
    graph.add_goal("t")
    picture = read(andor.solve(graph))
    assert picture.options() == Counter([("s", frozenset(["try"])), ("try", frozenset("st"))])
    assert picture.caption == "Optimal solution: expected cost 2"


def test_users_set_labels_direction_and_attributes():
    picture = read(
        andor.astar(detour()),
        labels=str.upper,
        direction="LR",
        legend=True,
        node_attr=lambda node: {"color": "red"} if node == "m" else None,
        edge_attr=lambda parent, child: {"color": "green"} if child == "t" else None,
    )
    assert picture.named["M"].first_shape["stroke"] == "red"
    assert [link.first_shape["stroke"] for link in picture.links].count("green") == 1
    assert float(picture.named["S"].first_shape["cx"]) < float(picture.named["T"].first_shape["cx"])
    assert ["on the path"] in [node.texts for node in picture.nodes.values()]
    assert "Home" in source(detour(), labels={"s": "Home"})
    assert "bgcolor=ivory" in source(detour(), graph_attr={"bgcolor": "ivory"})


@pytest.mark.parametrize(
    ("thing", "style", "message"),
    [
        (42, {}, "can draw a graph"),
        (detour(), {"direction": "rigth"}, "did you mean 'right'"),
        (detour(), {"max_nodes": 0}, "max_nodes"),
        (detour(), {"labels": "H"}, "did you mean 'h'"),
        (detour(), {"node_attr": "red"}, "node_attr"),
    ],
)
def test_bad_options_are_refused(thing, style, message):
    with pytest.raises(andor.ProblemError, match=message):
        andor.to_graphviz(thing, **style)
    with pytest.raises(TypeError, match="did you mean 'legend'"):
        andor.draw(thing, legnd=True)


def test_large_things_say_what_is_left_out():
    path = source(andor.astar(nx.path_graph(5000), 0, 4999))
    assert all(text in path for text in ("label=0 ", "label=4999 ", "… 4,982 more …"))
    assert "Not shown: 4,982 of 5,000 nodes" in path

    wide = andor.AndOrGraph(start="s")
    wide.add_or("s", range(5000))
    for option in range(5000):
        wide.add_goal(option, 5000 - option)
    assert ">4999<" in source(andor.solve(wide))

    endless = andor.Problem(1, lambda n: [(n + 1, 1), (2 * n, 1)])
    assert "Not shown: at least" in source(endless)
    assert "Not shown" in source(andor.solve(hanoi.towers(64)))
    assert source(nx.complete_graph(200)).count("->") <= 200
    assert "Not shown" not in source(nx.path_graph(500), max_nodes=None)


def test_a_vast_run_shows_its_solution_without_listing_the_rest():
    result = andor.astar(detour())
    result.stats.generated = 5_000_000
    assert "label=x " not in source(result)
    assert "5,000,000 nodes generated" in source(result)
    assert "label=x " in source(result, show="graph")


@pytest.mark.parametrize("most", [1, 2, 5, 12, 30])
def test_max_nodes_is_kept_and_a_cut_fan_says_so(most):
    graph = andor.AndOrGraph(start="s")
    graph.add_and("s", range(100))
    dot = source(graph, max_nodes=most)
    shown = sum("fillcolor" in line for line in dot.splitlines())
    assert shown <= most
    assert f"… {101 - shown} more" in dot or "+100 parts" in dot


def test_the_dot_is_the_same_in_every_process():
    code = (
        "import andor; from andor.domains import counterfeit_coin as c, tic_tac_toe as t\n"
        "print(andor.to_graphviz(andor.solve(c.coins(12))), andor.to_graphviz(t.game()))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", code],
            env=os.environ | {"PYTHONHASHSEED": seed, "PYTHONUTF8": "1"},
        )
        for seed in "12"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.dot", b"digraph")]
)
def test_each_format_is_written(tmp_path, name, start):
    andor.draw(graph_of_rules([("s", "ab")]), tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
    assert os.listdir(tmp_path) == [name]


def test_a_failed_drawing_leaves_the_old_file_whole(tmp_path, monkeypatch):
    old = tmp_path / "old.svg"
    old.write_text("old")
    with pytest.raises(andor.ProblemError, match="Graphviz could not"):
        andor.draw(graphviz.Source("digraph {"), old)
    with pytest.raises(LimitError, match="max_nodes"):
        andor.draw(nx.complete_graph(60), old, max_nodes=None, time_limit=0.2)
    with pytest.raises(andor.ProblemError, match=r"did you mean '\.svg'"):
        andor.draw(detour(), tmp_path / "old.svgg")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space left.*old\.svg"):
        andor.draw(detour(), old)
    assert old.read_text() == "old"
    assert os.listdir(tmp_path) == ["old.svg"]


def test_things_show_themselves_in_a_notebook():
    result = andor.astar(detour(), trace=True)
    assert Reading(result._repr_mimebundle_()["image/svg+xml"]).bold() == {"s", "a", "m", "t"}
    assert result.trace._repr_mimebundle_()["text/html"].startswith("<iframe sandbox")


@pytest.mark.usefixtures("no_pygraphviz")
def test_without_a_renderer_dot_works_and_the_error_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    andor.draw(detour(), tmp_path / "a.dot")
    assert (tmp_path / "a.dot").read_text() == source(detour())
    with pytest.raises(MissingRendererError, match=r'pip install "\.\[render\]".*dot'):
        andor.draw(detour(), tmp_path / "a.svg")
    assert "cost 5" in mimebundle(andor.astar(detour()))["text/plain"]


@pytest.mark.skipif(shutil.which("dot") is None, reason="Graphviz's dot is not on the PATH")
@pytest.mark.usefixtures("no_pygraphviz")
def test_dot_on_the_path_draws_arcs_too():
    assert len(assert_shows_rules([("p", "qr", 1, "join"), ("p", "uvw")]).arcs) == 2


@pytest.mark.slow
def test_the_gallery_is_up_to_date(tmp_path):
    def words(folder):  # places depend on the machine's fonts
        pictures = {file.name: Reading(file.read_text("utf-8")) for file in folder.glob("*.svg")}
        return {
            name: (picture.caption, sorted(n.texts for n in picture.named.values()))
            for name, picture in pictures.items()
        }

    runpy.run_path(str(FIGURES / "draw.py"))["main"](tmp_path)
    assert words(tmp_path) == words(FIGURES)
