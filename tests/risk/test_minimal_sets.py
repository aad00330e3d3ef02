import csv
import math
import random
from itertools import chain, combinations, islice, repeat

import networkx as nx
import pytest
from oracle import FORMS, as_reduction, random_graph, solution_graphs
from policy_oracle import proper_policies

import andor
from andor.kernel.risk.families import Families
from andor.support.limits import Budget


def minimal(solutions):
    sets = {frozenset(node for node in chosen if not chosen[node]) for chosen in solutions}
    return {each for each in sets if not any(other < each for other in sets)}


def assert_lists(found, expected):
    found = list(found)
    assert set(found) == expected
    assert [len(each) for each in found] == sorted(map(len, expected))


def graph_with_many_goals(seed):
    graph = random_graph(seed, and_share=0.5, most=9, counts=(1,))
    rng = random.Random(seed)
    goals = range(100, 106)
    for node in list(graph):
        graph.nodes[node]["goal"] = False
        graph.add_edges_from((node, goal) for goal in rng.sample(goals, rng.randint(0, 2)))
        for link in graph[node].values() if graph.nodes[node]["kind"] == "and" else ():
            link["p"] = 1 / len(graph[node])
    graph.add_nodes_from(goals, goal=True)
    return graph


@pytest.mark.usefixtures("method")
@pytest.mark.parametrize(
    ("measure", "solutions"), [("sum", solution_graphs), ("expected", proper_policies)]
)
def test_agrees_with_brute_force(measure, solutions):
    for seed in range(150):
        graph = graph_with_many_goals(seed)
        assert_lists(andor.minimal_sets(graph, measure=measure), minimal(solutions(graph)))


@pytest.mark.parametrize("form", [*FORMS.values(), as_reduction], ids=[*FORMS, "reduction"])
def test_every_form_of_problem(form):
    for seed in range(40):
        graph = graph_with_many_goals(seed)
        assert_lists(andor.minimal_sets(form(graph)), minimal(solution_graphs(graph)))


def pairs(count):
    """One of each of ``count`` pairs, in a graph whose diagram of all sets is exponential."""
    graph = andor.AndOrGraph(start="top")
    graph.add_or("top", ["fuse", "hard"])
    graph.add_goal("fuse")
    rng = random.Random(1)
    graph.add_and("hard", [("pair", n) for n in range(4 * count)])
    for n in range(4 * count):
        graph.add_or(("pair", n), rng.sample(range(count), 2))
    for n in range(count):
        graph.add_goal(n)
    return graph


def test_small_sets_come_before_the_hard_part_is_done():
    assert next(andor.minimal_sets(pairs(300))) == {"fuse"}


def test_families_need_no_size():
    families = Families(3, -1, Budget())
    a, b, c = map(families.variable, range(3))

    def either(x, y):
        return families.conjoin(x ^ 1, y ^ 1) ^ 1

    assert families.conjoin(either(a, b), either(a, c)) == either(a, families.conjoin(b, c))


def assert_finds_the_shortest_routes(side):
    streets = nx.grid_2d_graph(side, side)
    first, last = min(streets), max(streets)
    graph = andor.AndOrGraph(start=first)
    graph.add_goal(last)
    for here in sorted(streets)[:-1]:
        graph.add_or(here, [("via", here, there) for there in streets[here]])
        for there in streets[here]:
            graph.add_goal(frozenset([here, there]))
            graph.add_and(("via", here, there), [frozenset([here, there]), there])
    shortest = {
        frozenset([last, *map(frozenset, nx.utils.pairwise(route))])
        for route in nx.all_shortest_paths(streets, first, last)
    }
    assert set(andor.minimal_sets(graph, max_size=2 * side - 1)) == shortest


@pytest.mark.usefixtures("method")
def test_the_sets_of_a_network_are_its_routes():
    assert_finds_the_shortest_routes(4)


@pytest.mark.slow
def test_short_routes_come_where_all_are_out_of_reach():
    assert_finds_the_shortest_routes(7)


@pytest.mark.parametrize("limit", [0, 0.1])
def test_a_listing_cut_short_does_not_look_complete(limit):
    sets = andor.minimal_sets(pairs(300), time_limit=limit)
    with pytest.raises(TimeoutError, match="time_limit"):
        list(sets)


def test_the_first_of_astronomically_many():
    graph = andor.AndOrGraph(start="top")
    graph.add_and("top", range(60))
    for n in range(60):
        graph.add_rule(n, [(n, "a")])
        graph.add_rule(n, [(n, "b"), (n, "c")])
        for part in "abc":
            graph.add_goal((n, part))
    sizes = [len(each) for each in islice(andor.minimal_sets(graph), 62)]
    assert sizes == [60, *[61] * 60, 62]


@pytest.mark.parametrize("kind", ["and", "or"])
@pytest.mark.parametrize("shape", ["chain", "fan"])
def test_deep_and_wide(kind, shape):
    size = 3_000
    graph = andor.AndOrGraph(start=0)
    add = graph.add_and if kind == "and" else graph.add_or
    goals = [("goal", n) for n in range(size)]
    if shape == "fan":
        add(0, goals)
    else:
        for n in range(size):
            add(n, [n + 1, goals[n]] if n + 1 < size else [goals[n]])
    for goal in goals:
        graph.add_goal(goal)
    expected = {frozenset(goals)} if kind == "and" else {frozenset([goal]) for goal in goals}
    assert_lists(andor.minimal_sets(graph), expected)


def test_prices_count_as_their_problems_and_unavailable_things_do_not_count():
    graph = andor.AndOrGraph(start="wheel")
    graph.add_rule("wheel", ["plank", "nail"])
    for goal in ["wheel", "plank", "nail"]:
        graph.add_goal(goal)
    graph.add_or("wheel", {"plank": math.inf})
    assert list(andor.minimal_sets(graph)) == [{"wheel"}, {"plank", "nail"}]
    assert list(andor.minimal_sets(graph, without=["nail"])) == [{"wheel"}]
    assert list(andor.minimal_sets(graph, "nail")) == [{"nail"}]
    assert list(andor.minimal_sets(graph, without=["wheel"])) == []


def test_an_open_tip_that_matters_is_refused():
    graph = andor.explore(andor.Problem(0, lambda n: [(n + 1, 1)], None), max_nodes=3)
    with pytest.raises(andor.ProblemError, match="node 2 is unexpanded"):
        andor.minimal_sets(graph)


def test_votes_give_all_combinations(tmp_path):
    events = "".join(f'<basic-event name="{name}"/>' for name in "abcdef")
    (tmp_path / "vote.xml").write_text(
        '<opsa-mef><define-fault-tree name="t"><define-gate name="top">'
        f'<atleast min="3">{events}</atleast></define-gate></define-fault-tree></opsa-mef>'
    )
    found = andor.minimal_sets(andor.load(tmp_path / "vote.xml"))
    assert_lists(found, set(map(frozenset, combinations("abcdef", 3))))


@pytest.mark.slow
def test_fault_trees_have_the_published_sets_of_each_size(data):
    with (data / "faulttree" / "expected.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if "not" not in row["constructs"].split()]
    assert len(rows) == 17
    for row in rows:
        counts = map(int, row["cut_sets_by_size_from_1"].split())
        sizes = chain.from_iterable(repeat(size, n) for size, n in enumerate(counts, 1))
        tree = andor.load(data / "faulttree" / row["file"])
        found = list(islice(andor.minimal_sets(tree), 50_000))
        assert [len(each) for each in found] == list(islice(sizes, 50_000)), row["file"]
        assert len(set(found)) == len(found)
        events = {node for node, goal in tree.nodes(data="goal") if goal}
        for each in found[:: len(found) // 5 + 1]:
            for spared in [None, *each]:
                labels = andor.solved_labeling(tree, without=events - (each - {spared}))
                assert (labels[row["top"]] == "solved") == (spared is None)
