import math
import pickle
import random
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import pytest
from oracle import FORMS, as_callbacks, as_reduction, chance_graph, chosen_in
from policy_oracle import best_expected_cost, policy_values, proper_policies

import andor
from andor.expected import best, markov
from andor.expected.solve import cheapest_policy
from andor.kernel.graph.index_view import indexed
from andor.results.run import Run

HALF = Fraction(1, 2)


def whole(problem, **options):
    run = Run("solve", problem, None, None, options, "expected")
    with run:
        view = indexed(run.view)
    if run.reason or "max_expansions" in options:
        return andor.solve(problem, **options)
    return cheapest_policy(run, view)


@pytest.fixture(params=[whole, andor.lao_star], ids=["solve", "lao_star"])
def search(request):
    return request.param


def chancy(seed, **shape):
    return chance_graph(seed, and_share=0.5, **shape)


def with_admissible_h(graph, seed):
    rng = random.Random(seed)
    for node in graph:
        graph.graph["start"] = node
        graph.nodes[node]["h"] = min(best_expected_cost(graph), 30) * rng.choice([0, HALF, 1, 1])
    graph.graph["start"] = 0
    return graph


def in_floats(graph):
    graph = graph.copy()
    for _, _, link in graph.edges(data=True):
        link.update({key: float(link[key]) for key in ("p", "weight") if key in link})
    return graph


def assert_best(graph, result):
    cost = best_expected_cost(graph)
    assert (result.cost, result.lower_bound) == (cost, cost)
    assert result.status == ("solved" if cost < math.inf else "unsolvable")
    if result:
        assert result.optimal
        assert chosen_in(result) in list(proper_policies(graph))
        assert result.values == policy_values(graph, chosen_in(result))


@pytest.mark.parametrize("costs", [range(6), [0, 0, 0, 1]], ids=["costs", "free loops"])
def test_agrees_with_brute_force(costs):
    for seed in range(150):
        graph = with_admissible_h(chancy(seed, costs=costs), seed)
        for search in (whole, andor.lao_star):
            assert_best(graph, exact := search(graph))
            assert search(in_floats(graph)).cost == pytest.approx(exact.cost, rel=1e-12)


def test_the_methods_for_large_components_agree_with_brute_force(monkeypatch):
    monkeypatch.setattr(best, "_SMALL", 0)
    monkeypatch.setattr(markov, "_FIRST_TURN", -10_000)
    for seed in range(150):
        graph = chancy(seed, costs=[0, 0, 1, 3])
        exact, rounded = whole(graph), whole(in_floats(graph))
        assert_best(graph, exact)
        assert rounded.cost == pytest.approx(exact.cost, rel=1e-12)
        if rounded.choices == exact.choices:
            assert rounded.quantities == pytest.approx(exact.quantities, rel=1e-12)


@pytest.mark.parametrize("form", [*FORMS.values(), as_reduction], ids=[*FORMS, "reduction"])
def test_every_form_of_problem(form):
    for seed in range(30):
        graph = with_admissible_h(chancy(seed), seed)
        cost = best_expected_cost(graph)
        assert andor.lao_star(form(graph)).cost == andor.solve(form(graph)).cost == cost


def test_visits_balance_and_add_up_to_the_cost():
    for seed in range(150):
        graph = chancy(seed)
        result = whole(graph)
        visits, paid = result.quantities, 0
        arrivals = {node: int(node == 0) for node in visits}
        for node in visits:
            paid += visits[node] * graph.nodes[node]["cost"]
            for child, link in result.solution[node].items():
                arrivals[child] += visits[node] * link.get("p", 1)
                paid += visits[node] * link.get("p", 1) * link["weight"]
        assert arrivals == visits
        assert paid == (result.cost if result else 0)


def test_negative_costs_give_the_answer_or_name_a_cycle_that_gains():
    outcomes = set()
    for seed in range(300):
        graph = chancy(seed, costs=range(-2, 6))
        try:
            result = whole(graph)
        except andor.ProblemError as error:
            names = str(error).removeprefix("the cycle ").partition(" has")[0]
            cycle = [int(name) for name in names.split(" -> ")]
            outcomes.add(nx.is_path(graph, cycle) and "refused")
        else:
            assert_best(graph, result)
            assert whole(in_floats(graph)).cost == pytest.approx(result.cost)
            outcomes.add("answered")
    assert outcomes == {"refused", "answered"}


def retry(p, cost=1):
    graph = andor.AndOrGraph(start="s", measure="expected")
    graph.add_rule("s", {"t": {"p": p}, "s": {"p": 1 - p}}, cost=cost, label="try")
    graph.add_goal("t")
    return graph


@pytest.mark.parametrize(
    ("p", "price", "cost"),
    [
        (HALF, 1, Fraction(2)),
        (0.5, 1, 2.0),
        (Decimal("0.4"), 1, Decimal("2.5")),
        (Decimal("0.3"), 1, Fraction(10, 3)),
        (Fraction(1, 10**400), 10**400, Fraction(10**800)),
        (2.0**-40, 1, 2.0**40),
    ],
    ids=["fraction", "float", "decimal", "endless decimal", "huge", "rare"],
)
def test_retrying_keeps_its_numbers_exact(search, p, price, cost):
    result = search(retry(p, price))
    assert (result.cost, type(result.cost)) == (cost, type(cost))
    assert result.quantities["s"] * price == cost


def test_a_looping_result_prints_and_pickles(search):
    result = pickle.loads(pickle.dumps(search(retry(HALF))))
    assert result.shopping_list == {"t": 1}
    assert result.base.estimate == 2
    assert "s: 2 (p = 1/2, as above)" in str(result)


def test_a_fair_coin_beats_a_dearer_certainty(search):
    graph = andor.AndOrGraph(start="s")
    graph.add_or("s", ["sure", "coin"])
    graph.add_and("coin", {"heads": {"p": HALF}, "tails": {"p": HALF}})
    for goal, cost in {"sure": 7, "heads": 0, "tails": 10}.items():
        graph.add_goal(goal, cost)
    assert search(graph).cost == 5


def test_a_free_loop_or_a_slight_risk_is_no_way_out(search):
    graph = retry(HALF, cost=5)
    graph.add_rule("s", {"s": {"p": 1}})
    graph.add_rule("s", {"t": {"p": 0.999}, "pit": {"p": 0.001}})
    assert search(graph).cost == 10
    assert search(graph, without=[andor.RuleNode("s", 0)]).status == "unsolvable"


def test_probabilities_must_sum_to_one(search):
    graph = retry(HALF)
    graph[andor.RuleNode("s", 0)]["t"]["p"] = Fraction(1, 3)
    with pytest.raises(andor.ProblemError, match="sum to 5/6"):
        search(graph)


def test_an_open_tip_stops_the_search_only_where_it_could_matter(search):
    graph = retry(HALF)
    graph.add_node("tip", unexpanded=True)
    graph.add_or("s", {"tip": 2})
    assert (search(graph).cost, search(graph).optimal) == (2, True)
    graph.add_or("s", {"tip": 1})
    result = search(graph)
    assert (result.status, result.reason, result.lower_bound) == ("solved", "unexpanded", 1)
    assert (result.cost, result.optimal) == (2, False)
    result = search(graph, without=["t"])
    assert (result.status, result.reason, result.base.tips) == ("stopped", "unexpanded", ["tip"])


@pytest.mark.parametrize("limit", ["time_limit", "max_expansions", "max_cost"])
def test_zero_is_a_limit(search, limit):
    result = search(retry(HALF), **{limit: 0})
    assert (result.status, result.reason) == ("stopped", limit)


def test_only_lao_star_listens_to_h():
    graph = retry(HALF)
    graph.add_or("s", {"far": 1})
    graph.add_or("far", ["t"])
    graph.nodes["far"]["h"] = graph.nodes["s"]["h"] = 9
    assert (whole(graph).cost, whole(graph).optimal) == (1, True)
    assert (andor.lao_star(graph).cost, andor.lao_star(graph).optimal) == (2, False)


def test_lao_star_does_not_take_zero_for_a_bound_among_negative_costs():
    graph = retry(HALF, cost=-1)
    graph.add_or("s", {"far": 1})
    graph.add_or("far", {"t": -9})
    assert andor.lao_star(as_callbacks(graph), h={}).cost == -8
    graph.nodes[andor.RuleNode("s", 0)]["cost"] = 0
    assert andor.lao_star(graph).cost == -8


def test_free_loops_do_not_stall_lao_star():
    graph = nx.grid_2d_graph(25, 25)
    rng = random.Random(0)
    nx.set_edge_attributes(graph, {link: rng.randint(0, 3) for link in graph.edges}, "weight")
    result = andor.lao_star(graph, (0, 0), (24, 24))
    assert result.cost == nx.dijkstra_path_length(graph, (0, 0), (24, 24))
    for step in andor.lao_star(graph, (0, 0), (6, 6), trace=True).trace[:-1]:
        assert step.node in step.base.tips


def slippery_line(length, p=Fraction(3, 4)):
    """An endless line, on which a step succeeds or stays put."""

    def rules(place):
        if place == length:
            yield andor.Rule()
        for step in (-1, 1):
            yield andor.Rule({place + step: {"p": p}, place: {"p": 1 - p}}, cost=1)

    return andor.Reduction(0, rules, h=lambda place: abs(length - place) / p)


def test_a_perfect_h_expands_only_the_policy_of_an_infinite_space():
    result = andor.lao_star(slippery_line(600))
    assert (result.cost, result.stats.expanded) == (800, 601)


def test_a_stopped_run_has_a_true_bound():
    result = andor.lao_star(slippery_line(30), h={}, max_expansions=9)
    assert (result.status, result.stats.expanded) == ("stopped", 9)
    assert 0 < result.lower_bound == result.base.estimate < 40
    assert andor.lao_star(slippery_line(-0.5), time_limit=0.05).reason == "time_limit"


def test_a_hopeless_loop_is_seen_beside_an_endless_branch():
    def successors(node):
        if node == "s":
            return [andor.Link("trap", 0, p=HALF), andor.Link(0, 0, p=HALF)]
        return [(node, 0)] if node == "trap" else [(node + 1, 0)]

    problem = andor.Problem("s", successors, [], kind=lambda node: "and" if node == "s" else "or")
    assert andor.lao_star(problem).status == "unsolvable"


def test_each_step_expands_a_tip_of_its_base():
    for seed in range(60):
        graph = chancy(seed)
        result = andor.lao_star(graph, trace=True)
        assert result.stats == andor.lao_star(graph).stats
        assert len(result.trace) == result.stats.expanded + result.solved
        for step in result.trace:
            assert step.base.tips == [] if step.solved else step.node in step.base.tips
            assert set(step.base.graph) <= set(step.explored)
    assert andor.lao_star(retry(HALF), on_step=lambda step: True).reason == "on_step"


def slippery_grid(side, p):
    graph = andor.AndOrGraph(start=(0, 0), measure="expected")
    graph.add_goal((side - 1, side - 1))
    cells = [(x, y) for x in range(side) for y in range(side)]
    for x, y in cells[:-1]:
        for dx, dy in [(1, 0), (0, 1), (-1, 0), (0, -1)]:
            outcomes = {}
            for (a, b), share in [
                ((dx, dy), p),
                ((dy, dx), (1 - p) / 2),
                ((-dy, -dx), (1 - p) / 2),
            ]:
                cell = (x + a, y + b) if 0 <= x + a < side and 0 <= y + b < side else (x, y)
                outcomes.setdefault(cell, {"p": 0})["p"] += share
            graph.add_rule((x, y), outcomes, cost=1 + (x * y) % 3)
    return graph


@pytest.mark.parametrize(("side", "p"), [(7, Fraction(4, 5)), (20, 0.8)])
def test_a_large_ring_satisfies_bellmans_equation(search, side, p):
    graph = slippery_grid(side, p)
    values = dict.fromkeys(graph, 0.0)
    cells = [node for node in reversed(list(graph)) if type(node) is tuple and graph[node]]
    actions = {
        cell: [
            (graph.nodes[rule]["cost"], [(c, float(link["p"])) for c, link in graph[rule].items()])
            for rule in graph[cell]
        ]
        for cell in cells
    }
    for _ in range(120):
        for cell in cells:
            values[cell] = min(c + sum(p * values[n] for n, p in ps) for c, ps in actions[cell])
    result = search(graph)
    assert result.cost == pytest.approx(values[0, 0], rel=1e-9)
    assert result.shopping_list == {(side - 1, side - 1): pytest.approx(1)}


def uphill(length, p):
    graph = andor.AndOrGraph(start=0, measure="expected")
    graph.add_goal(length)
    for place in range(length):
        graph.add_rule(place, {place + 1: {"p": p}, max(place - 1, 0): {"p": 1 - p}}, cost=1)
    return graph


def test_a_cost_beyond_floats_is_refused_in_floats_and_exact_in_fractions():
    step = total = 0
    for _ in range(200):
        step = 100 + 99 * step  # the expected time to get one place further
        total += step
    assert whole(uphill(200, Fraction(1, 100))).cost == total
    with pytest.raises(andor.ProblemError, match="too large for floats"):
        whole(uphill(200, 0.01))


def test_a_cheap_looking_policy_beyond_floats_is_left_behind():
    graph = uphill(400, 0.01)
    for place in range(400):
        graph.add_rule(place, {place + 1: {"p": 1}}, cost=10**6)
    assert whole(graph).cost == pytest.approx(100 + 10_000 + 990_100 + 397 * 10**6, rel=1e-12)


def test_a_long_random_walk_keeps_its_precision():
    length = 2_000
    graph = andor.AndOrGraph(start=length // 2, measure="expected")
    for place in range(1, length):
        graph.add_and(place, {place - 1: {"p": 0.5}, place + 1: {"p": 0.5}}, cost=1)
    graph.add_goal(0)
    graph.add_goal(length)
    result = whole(graph)
    assert result.cost == pytest.approx((length // 2) ** 2, rel=1e-12)


def test_lao_star_refuses_another_measure():
    with pytest.raises(andor.ProblemError, match="expected cost, not 'max'"):
        andor.lao_star(andor.Problem(0, lambda _: [], 0), measure="max")
