"""Floats are iterated in the kernel, and trusted only where bounds from both sides prove them."""

import math
import pickle
import random
from fractions import Fraction
from itertools import islice

import networkx as nx
import pytest
from oracle import chance_graph
from policy_oracle import best_expected_cost, policy_values, proper_policies

import andor
from andor import Link, Rule
from andor.expected import best
from andor.expected.solve import all_expected_costs
from andor.kernel.and_or.process import Process
from andor.kernel.and_or.values import Values
from andor.kernel.graph.index_view import indexed
from andor.kernel.pacer import Pacer
from andor.results.run import Run


@pytest.fixture
def sweeps_only(monkeypatch):
    """Fail where the sweeps leave a large graph to policy iteration."""
    improved = best.improved_policy

    def if_small(listing, *arguments):
        assert len(listing) < 300
        return improved(listing, *arguments)

    monkeypatch.setattr(best, "improved_policy", if_small)


def in_floats(graph):
    graph = graph.copy()
    for *_, link in graph.edges(data=True):
        link.update({key: float(link[key]) for key in ("p", "weight") if key in link})
    return graph


def process_of(problem):
    run = Run("solve", problem, None, None, {})
    graph = Values(indexed(run.view), Pacer(run.budget, False))
    return Process(graph, [graph.start], {}, set(), run.budget.check), graph.start


@pytest.mark.parametrize("costs", [range(1, 6), [0, 0, 0, 1], range(-2, 6)], ids=str)
def test_what_is_proved_is_so_however_early_the_sweeps_stop(costs):
    verdicts = []
    for seed in range(60):
        graph = chance_graph(seed, and_share=0.5, costs=costs)
        cost = best_expected_cost(graph)
        for sweeps in (1, 15, 500):
            process, start = process_of(in_floats(graph))
            process.iterate(sweeps)
            verdicts.append(process.is_proved(1, 50) and not process.is_doubtful)
            assert not verdicts[-1] or math.isclose(process.value_of(start), cost, rel_tol=1e-9)
    assert sum(verdicts[2::3]) > 36
    assert not all(verdicts)


def test_values_that_have_stopped_moving_are_not_taken_for_right():
    def rules(place):  # the cheap way round ends so rarely that no sweep sees it
        yield Rule({(place + 1) % 50: {"p": 1 - 2.0**-50}, "end": {"p": 2.0**-50}}, 2.0**-50)
        yield Rule({"end": {"p": 1}}, 2)

    ring = andor.Reduction(0, lambda n: [Rule()] if n == "end" else rules(n), measure="expected")
    assert andor.solve(ring).cost == pytest.approx(1, rel=1e-9)


def grid(side, cost=lambda cell: 1, prize=0, pits=(), p=0.75):
    def rules(cell):
        x, y = cell
        if cell == (side - 1, side - 1):
            yield Rule(cost=-prize)
        elif cell not in pits:
            for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1)):
                outcomes = {}
                for a, b, share in ((dx, dy, p), (dy, dx, (1 - p) / 2), (-dy, -dx, (1 - p) / 2)):
                    after = (x + a, y + b) if 0 <= x + a < side and 0 <= y + b < side else cell
                    outcomes.setdefault(after, {"p": 0})["p"] += share
                yield Rule(outcomes, cost(cell), label=f"{dx},{dy}")

    return andor.Reduction((0, 0), rules, measure="expected")


def from_above(problem, side):
    """Plain value iteration. From above, it comes to the best policy that ends."""
    cells = [(x, y) for x in range(side) for y in range(side)][::-1]
    rules = {cell: list(problem.rules(cell)) for cell in cells}
    values, old = dict.fromkeys(cells, 1e4), None
    while old is None or any(abs(values[c] - old[c]) > 1e-12 for c in cells if rules[c]):
        old = dict(values)
        for cell in cells:
            prices = (
                rule.cost + sum(link["p"] * values[to] for to, link in dict(rule.parts).items())
                for rule in rules[cell]
            )
            values[cell] = min(prices, default=math.inf)
    return values


GRIDS = {
    "plain": {},
    "free ice": {"cost": lambda cell: int(not (2 < cell[0] < 7 and 2 < cell[1] < 7))},
    "cheap corner": {"cost": lambda cell: 1e-3 if max(cell) < 3 else 5},
    "prize": {"prize": 100},
    "pits": {"pits": {(3, 3), (6, 2), (5, 7)}},
}


@pytest.mark.parametrize("shape", GRIDS.values(), ids=GRIDS)
def test_a_grid_is_solved_by_sweeps_alone(shape, sweeps_only):
    problem = grid(10, **shape)
    values = from_above(problem, 10)
    prepared = andor.prepare(problem)
    for result in (andor.solve(prepared), andor.lao_star(prepared)):
        assert (result.optimal, result.assumes) == (True, ())
        cells = values.keys() & result.values.keys()
        assert {c: result.values[c] for c in cells} == pytest.approx({c: values[c] for c in cells})
        assert result.cost == pytest.approx(values[0, 0], rel=1e-9)
        assert result.shopping_list == {(9, 9): pytest.approx(1)}


def test_a_large_graph_of_exact_numbers_gets_an_exact_answer_whatever_h_is():
    def rules(place):
        step = {place + 1: {"p": Fraction(1, 3)}, place: {"p": Fraction(2, 3)}}
        return [Rule()] if place == 100 else [Rule(step, Fraction(1, 7))]

    line = andor.Reduction(0, rules, measure="expected")
    assert andor.solve(line).cost == andor.lao_star(line, h=lambda _: 0.1).cost == Fraction(300, 7)


def test_the_cost_of_every_node(monkeypatch):
    monkeypatch.setattr(best, "_SMALL", 0)
    for seed in range(25):
        graph = chance_graph(seed, and_share=0.5, costs=[0, 1, 3])
        expected = [best_expected_cost(nx.DiGraph(graph, start=node)) for node in graph]
        runs = [Run("costs", form, None, None, {}) for form in (graph, in_floats(graph))]
        exact, rounded = (all_expected_costs(run, indexed(run.view)) for run in runs)
        assert exact == expected
        assert rounded == pytest.approx(expected, rel=1e-9)


def test_losses_that_uncover_one_another():
    graph = andor.AndOrGraph(start="s", measure="expected")
    graph.add_goal("end")
    graph.add_or("s", {0: 0, "end": 9.0})
    for place in range(300):  # only the next one's loss shows that this loop has no way out
        graph.add_rule(place, {"end": {"p": 0.5}, place + 1: {"p": 0.5}})
        graph.add_or(place, [("rest", place)])
        graph.add_or(("rest", place), [place])
    assert andor.solve(graph).cost == 9
    assert andor.solve(graph, start=0).status == "unsolvable"


def test_the_next_best_policies_come_in_order(monkeypatch):
    monkeypatch.setattr(best, "_SMALL", 0)
    for seed in range(40):
        graph = chance_graph(seed, and_share=0.5)
        costs = sorted(policy_values(graph, chosen)[0] for chosen in proper_policies(graph))
        assert [each.cost for each in andor.solutions(in_floats(graph))] == pytest.approx(costs)


def test_ten_policies_take_few_of_their_parts():
    series = list(islice(andor.solutions(andor.prepare(grid(12))), 10))
    assert len({frozenset(each.choices.items()) for each in series}) == 10
    assert [each.cost for each in series] == sorted(each.cost for each in series)
    assert series[-1].stats.expanded < 100


OUTCOMES = [
    [("a", {"p": 0.25}), ("s", {"p": 0.75, "weight": 2})],
    [("a", {"p": 1})],
    [("a", {"p": 0.5}), ("pit", {"p": 0}), ("s", {"p": 0.5})],
    [("a", {"p": 0.5}), ("s", {"p": Fraction(1, 2), "label": "again"})],
    [("a", {"p": 0.5, "weight": Fraction(1, 3)}), ("s", {"p": 0.5, "count": 1})],
    [("a", {"p": 0.5}), ("s", {"p": 0.5 - 1e-11})],
]
REFUSED = [
    [("a", {"p": 0.5}), ("s", {"p": 0.4})],
    [("a", {"p": 1.5}), ("s", {"p": -0.5})],
    [("a", {"p": 1}), ("s", {})],
    [("a", {"p": 0.5}), ("s", {"p": 0.5, "count": 2})],
    [("a", {"p": 0.5}), ("s", {"p": 0.5, "weight": "far"})],
    [("a", {"p": 0.5}), ("s", {"p": math.nan})],
]


def forms_of(outcomes):
    links = [(child, {"weight": 0} | given) for child, given in outcomes]
    graph = nx.DiGraph([("s", *link) for link in links], start="s", measure="expected")
    graph.add_node("s", kind="and", cost=1)
    graph.add_node("a", goal=True)
    yield graph
    rules = {"s": [Rule(dict(outcomes), 1)], "a": [Rule()], "pit": []}
    yield andor.Reduction("s", rules.get, measure="expected")
    yield andor.Problem(
        "s",
        lambda node: [Link(child, **given) for child, given in links if node == "s"],
        "a",
        kind=lambda node: "and" if node == "s" else "or",
        cost=lambda node: int(node == "s"),
        measure="expected",
    )


@pytest.mark.parametrize("outcomes", OUTCOMES)
def test_usual_and_unusual_outcomes_are_read_alike(outcomes):
    kept = {child: {"weight": 0} | given for child, given in outcomes if given["p"]}
    cost = (1 + sum(link["p"] * link["weight"] for link in kept.values())) / kept["a"]["p"]
    for form in forms_of(outcomes):
        for problem in (form, pickle.loads(pickle.dumps(andor.prepare(form)))):
            result = andor.solve(problem)
            assert result.cost == pytest.approx(cost, rel=1e-9)
            links = result.solution[result.choices.get("s", "s")]
            assert {child: {"count": 1} | link for child, link in links.items()} == {
                child: {"count": 1} | link for child, link in kept.items()
            }


@pytest.mark.parametrize("outcomes", REFUSED)
def test_bad_outcomes_are_refused_in_every_form(outcomes):
    for form in forms_of(outcomes):
        for call in (andor.solve, andor.lao_star, andor.prepare):
            with pytest.raises(andor.ProblemError):
                call(form)


def test_a_prepared_rule_keeps_its_parts_and_label_and_serves_other_measures():
    graph = andor.AndOrGraph(start="s", measure="expected")
    rule = graph.add_rule("s", {"a": {"p": 0.25}, "b": {"p": 0.75}}, cost=1, label="toss")
    graph.add_goal("a", 4)
    graph.add_goal("b", 8)
    prepared = andor.prepare(graph)
    kept = andor.solve(prepared).solution.nodes[rule]
    assert kept == {"goal": False} | graph.nodes[rule]
    costs = [andor.solve(prepared, measure=name).cost for name in ("expected", "sum", "max")]
    assert costs == [8, 13, 9]


@pytest.mark.slow
def test_a_large_grid_with_random_costs(sweeps_only):
    rng = random.Random(0)
    prices = {(x, y): rng.uniform(1, 9) for x in range(60) for y in range(60)}
    problem = grid(60, prices.get)
    cost = from_above(problem, 60)[0, 0]
    assert andor.lao_star(problem).cost == pytest.approx(cost, rel=1e-9)
    assert andor.solve(andor.prepare(problem)).cost == pytest.approx(cost, rel=1e-9)
