"""By-products, tools and run limits: how they are given, and that only plan takes them."""

import json

import networkx as nx
import pytest

import andor
from andor import AndOrGraph, ProblemError, Rule, RuleNode

COUPLED = [{"also": {"whey": 4}}, {"tools": ["churn"]}, {"min_runs": 2}, {"max_runs": 9}]
CALLS = [andor.solve, andor.ao_star, andor.gbf_star, andor.proof_number]
CALLS += [andor.count_solutions, andor.explain, lambda problem: list(andor.solutions(problem))]
CALLS += [lambda problem: list(andor.minimal_sets(problem)), andor.verify.admissible]


def forms(more):
    rules = {"cream": [Rule(["milk"], 1, **more), Rule(cost=9)], "milk": [Rule(cost=2)]}
    graph = AndOrGraph(start="cream")
    graph.add_rule("cream", ["milk"], 1, **more)
    graph.add_goal("cream", 9)
    graph.add_goal("milk", 2)
    reduction = andor.Reduction("cream", lambda item: rules.get(item, []))
    return graph, reduction, andor.prepare(graph), andor.prepare(reduction)


@pytest.mark.parametrize("more", COUPLED, ids=str)
def test_the_searches_refuse_them_in_every_form(more):
    for problem in forms(more):
        for call in CALLS:
            with pytest.raises(ProblemError, match="use plan"):
                call(problem)
        assert andor.solve(problem, without=[RuleNode("cream", 0)]).cost == 9
        assert andor.solve(problem, "milk").cost == 2


def test_no_search_calls_a_by_product_unsolvable():
    graph, _, prepared, _ = forms(COUPLED[0])
    for problem in graph, prepared:
        for name in "solve", "astar", "ao_star", "gbf_star", "depth_first", "proof_number":
            with pytest.raises(ProblemError, match="'whey' is a by-product"):
                getattr(andor, name)(problem, "whey")


def test_those_that_say_nothing_are_no_obstacle():
    idle = {"also": {}, "tools": [], "min_runs": 1, "max_runs": float("inf")}
    assert [andor.solve(problem).cost for problem in forms(idle)] == [3] * 4
    roads = nx.path_graph(3)
    roads.nodes[1]["tools"] = "a shop"
    assert andor.astar(roads, 0, 2).cost == 2


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"tools": "churn"}, "must be a list of items"),
        ({"tools": {"churn": 2}}, "one of each tool"),
        ({"also": {"whey": 0}}, "also 'whey' must be a finite number above 0"),
        ({"also": [["whey"]]}, "not hashable"),
        ({"min_runs": 3, "max_runs": 2}, "at most max_runs"),
        ({"max_runs": -1}, "at least 0"),
    ],
)
def test_a_bad_rule_leaves_the_graph_as_it_was(more, message):
    graph = AndOrGraph()
    with pytest.raises(ProblemError, match=message):
        graph.add_rule("cream", ["milk"], **more)
    assert not graph


def test_add_rule_keeps_networkx_whole():
    graph = forms({"tools": ["churn"], "also": ["whey", "whey"]})[0]
    assert graph.nodes[RuleNode("cream", 0)]["also"] == {"whey": 2}
    assert {(a, b): link for a, b, link in graph.in_edges(data=True)} == dict(graph.edges)
    for frozen in graph.subgraph(graph), nx.freeze(graph.copy()):
        with pytest.raises(nx.NetworkXError):
            frozen.add_rule("cream", ["milk"])


def test_set_price_replaces_only_plain_prices():
    graph = AndOrGraph(start="screw")
    graph.add_goal("screw", 1)
    graph.set_price("screw", 3)
    assert andor.solve(graph).cost == 3
    graph.add_rule("screw", cost=2, label="shop")
    graph.add_rule("screw", cost=50, makes=10)
    graph.set_price("screw", 7)
    assert [andor.plan(graph, {"screw": n}).cost for n in (1, 10)] == [7, 50]
    with pytest.raises(ProblemError, match="did you mean 'screw'"):
        graph.set_price("scerw", 1)


def test_only_a_file_that_has_them_needs_the_second_version(tmp_path):
    for more, version in ({}, 1), (COUPLED[1], 2):
        andor.save(forms(more)[0], path := tmp_path / "graph.json")
        assert json.loads(path.read_text())["graph"]["andor_version"] == version


def test_their_spelling_in_toml_and_tables(tmp_path):
    (tmp_path / "dairy.toml").write_text(
        'start = "cream"\ngoals = { milk = 7, churn = 30, pail = 2 }\nstock = { milk = 1 }\n'
        '[[rules]]\nsolves = "cream"\nneeds = { milk = 1 }\nalso = { whey = 4, foam = 1 }\n'
        'tools = ["churn", "pail"]\nmin_runs = 3\nmax_runs = 5'
    )
    (tmp_path / "dairy.csv").write_text(
        "item,part,quantity,price,stock,By-products,Tools,Min runs,Max runs\n"
        "cream,milk,1,7,1,whey: 4; foam,churn; pail,3,5\nchurn,,,30\npail,,,2\n"
    )
    typed, table = (andor.load(tmp_path / name) for name in ("dairy.toml", "dairy.csv"))
    assert nx.utils.graphs_equal(typed, table)
    assert andor.plan(table).cost == 46
    assert andor.plan(table, stock={"milk": 0}).cost == 53
    assert andor.plan(table, {"whey": 21}).status == "unsolvable"
