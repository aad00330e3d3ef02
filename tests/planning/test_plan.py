"""Orders, against a replay, a brute force over inventories, and answers worked out by hand."""

import _thread
import math
import pickle
import random
import subprocess
import sys
import threading
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import factories
import networkx as nx
import pytest
from order_oracle import cheapest, graph_of, random_order, replay

import andor
from andor import AndOrGraph, ProblemError, Rule, plan
from andor.domains.bill_of_materials import cart, dairy


def is_proved(seed):
    rules, want, stock = random_order(seed)
    graph = graph_of(rules)
    found = plan(graph, want, stock=stock)
    best = cheapest(rules, want, stock, patience=400)
    assert best is None or found.lower_bound <= best, seed
    if found:
        runs = replay(rules, found, want, stock)
        assert cheapest(rules, want, stock, 999, runs, 400) in (None, math.inf), seed
    elif found.status == "unsolvable":
        assert plan(graph, want, stock=Counter(stock) + Counter(found.short)), seed
    return found.optimal or found.status == "unsolvable"


@pytest.mark.parametrize(
    "seeds", [range(4, 34), pytest.param(range(1000, 1300), marks=pytest.mark.slow)]
)
def test_random_orders_replay_and_agree_with_brute_force(seeds):
    assert sum(map(is_proved, seeds)) >= 0.95 * len(seeds)


def test_a_loop_that_can_neither_start_nor_end_is_split_at_its_start():
    assert all(map(is_proved, [2030, 2083]))


@pytest.mark.parametrize("seed", range(4, 12))
def test_every_form_gives_the_same_plan(seed, tmp_path):
    rules, want, stock = random_order(seed)
    graph = graph_of(rules)

    def own(item):
        if item == "all":
            return [Rule(["a", "b", "c", "d", "e"])]
        return [
            Rule(**{k: v for k, v in r.items() if k != "problem"})
            for r in rules
            if r["problem"] == item
        ]

    reduction = andor.Reduction("all", own)
    forms = [nx.DiGraph(graph), andor.prepare(graph), reduction, andor.prepare(reduction)]
    forms += [andor.explore(reduction), nx.relabel_nodes(graph, str)]
    for name in "plan.json", "plan.graphml":
        andor.save(graph, tmp_path / name)
        forms.append(andor.load(tmp_path / name))
        assert nx.utils.graphs_equal(forms[-1], graph)
    cost = plan(graph, want, stock=stock).cost
    assert [plan(form, want, stock=stock).cost for form in forms] == [cost] * len(forms)


@pytest.mark.parametrize("seed", range(30))
def test_one_unit_by_plain_rules_costs_what_solve_says(seed):
    rng, graph = random.Random(seed), nx.DiGraph(start=0)
    for node in range(8):
        is_and = rng.random() < 0.4
        graph.add_node(node, kind="and" if is_and else "or", cost=rng.randint(0, 3))
        graph.nodes[node]["goal"] = node > 4 and rng.random() < 0.8
        for child in rng.sample(range(8), rng.randint(1, 3)):
            count = {"count": rng.randint(1, 3)} if is_and else {}
            graph.add_edge(node, child, weight=rng.randint(0, 4), **count)
    assert plan(graph).cost == plan(graph, whole=False).cost == andor.solve(graph).cost


def test_problems_by_callbacks_and_exact_numbers_of_any_size():
    def moves(n):
        return [(m, 1) for m in (n + 1, 2 * n) if m <= 100]

    assert plan(andor.Problem(1, moves, 100), {1: 3}).cost == 24

    def halves(n):
        return [Rule({n - 1: 2}, 1), Rule({n - 1: 2}, 2)] if n else [Rule()]

    found = plan(andor.Reduction(80, halves))
    assert (found.cost, found.optimal) == (2**80 - 1, True)


def test_the_dairy():
    found = plan(dairy(), {"hamper": 9}, stock={"milk": 10})
    assert (found.cost, found.lower_bound, found.optimal) == (63, 63, True)
    assert found.shopping_list == {"milk": 23, "churn": 1, "yoghurt": 1, "flour": 5}
    assert found.leftovers == {"churn": 1, "yoghurt": 3, "flour": 2, "butter": 1, "buttermilk": 9}
    held = Counter(milk=10)
    for step in found.steps:  # each has all that it takes before it begins
        assert held >= Counter(step.takes)
        held = held - Counter(step.takes) + Counter(step.gives)
    assert pickle.loads(pickle.dumps(found)).table() == found.table()
    assert "buy 1, make 24, left over 3" in andor.to_graphviz(found).source
    assert plan(dairy(), {"hamper": 1}).shopping_list.keys().isdisjoint({"churn"})


def test_a_loop_needs_something_to_start_from():
    works = AndOrGraph(start="oil")
    works.add_rule("oil", {"oil": 25, "coal": 10}, makes=90)
    works.add_goal("coal", 1)
    assert plan(works, whole=False).cost == Fraction(2, 13)
    stuck = plan(works, {"oil": 150}, stock={"oil": 24})
    assert (stuck.status, stuck.short, stuck.lower_bound) == ("unsolvable", {"oil": 1}, math.inf)
    assert "Short of:\n  1 x oil" in str(stuck)
    assert plan(works, {"oil": 150}, stock={"oil": 24}, prices={"oil": 4}).cost == 24
    works.add_goal("oil", 4)
    with pytest.raises(ProblemError, match="plan"):
        andor.solve(works)


def test_what_comes_back_serves_a_million_runs_in_one_step():
    bakery = AndOrGraph()
    bakery.add_rule("cake", ["tin", "egg"], also=["tin"])
    bakery.add_goal("tin", 5)
    bakery.add_goal("egg", 1)
    found = plan(bakery, {"cake": 10**6})
    assert (found.cost, found.optimal, len(found.steps)) == (10**6 + 5, True, 3)


def test_a_tool_that_is_also_used_up():
    forge = AndOrGraph()
    forge.add_rule("nail", ["iron"], tools=["hammer"])
    forge.add_rule("trophy", ["hammer", "nail"])
    forge.add_rule("iron", ["hammer"])
    forge.add_goal("hammer", 10)
    assert plan(forge, ["trophy"], stock=["iron"]).cost == 10  # it serves first
    assert plan(forge, ["nail"]).cost == 20  # it is gone before it could
    assert plan(forge, ["trophy"], stock=["iron"], whole=False).cost == 20


def test_least_orders_limits_and_prices():
    shop = AndOrGraph()
    shop.add_rule("wire", cost=1, min_runs=100)
    shop.add_rule("wire", cost=2, max_runs=2.5)
    shop.add_rule("wire", cost=9, label="corner shop")
    for whole in True, False:
        costs = [plan(shop, {"wire": n}, whole=whole).cost for n in (2, 3, 20, 100.25)]
        assert costs == [4, 9.5, 100, 100.25]
    assert plan(shop, {"wire": 3}, prices={"wire": 20}).cost == 15
    shop.set_price("wire", 20)
    assert plan(shop, {"wire": 3}).cost == 15
    assert plan(shop, {"wire": 3}, without=[andor.RuleNode("wire", 1)]).cost == 60


def test_what_is_short():
    assert plan(cart(), {"cart": 2}, stock={"plank": 3}, prices={"plank": math.inf}).short == {
        "plank": 5
    }
    assert plan(cart(), without=["plank"], stock={"plank": 9}).short == {"plank": 4}
    assert (plan(cart(), {}).cost, plan(cart(), {"cart": 0}).steps) == (0, [])


def test_numbers_are_the_decimals_that_they_print_as():
    lab = AndOrGraph(start="dose")
    lab.add_rule("dose", {"salt": 0.7}, cost=0.1, makes=3)
    lab.add_rule("salt", cost=0.2, makes=0.7)
    lab.add_rule("salt", cost=5, makes=1.0000001)
    found = plan(lab, {"dose": 9})
    assert (found.cost, found.shopping_list, found.leftovers) == (0.9, {"salt": 2.1}, {})
    assert plan(lab, {"salt": 2.100000000001}).cost == 0.8
    assert plan(cart(plank_price=Decimal("0.10"))).cost == Decimal("10.2")


def test_numbers_past_the_solver_give_a_plan_and_no_false_claim():
    shop = AndOrGraph()
    shop.add_rule("screw", cost=10, makes=100)
    shop.add_goal("screw", 1)
    for size in 10**8, 10**12, 10**30, 10**400:
        found = plan(shop, {"screw": size + 3})
        assert found.lower_bound <= size // 10 + 3 <= found.cost
        assert found.optimal == (size == 10**8) == (found.reason is None)
    shop.add_rule("bolt", cost=2 * 10**20 + 1, makes=2)
    shop.add_goal("bolt", 10**20)
    assert "optimal if rounding hides" in str(plan(shop, {"bolt": 2}))


def test_an_unexpanded_node_leaves_the_claim_open():
    graph = cart()
    graph.add_rule("cart", ["kit"])
    graph.nodes["kit"]["unexpanded"] = True
    found = plan(graph)
    assert (found.cost, found.optimal, found.reason) == (33, False, "unexpanded")
    assert plan(graph, without=["plank"]).status == "stopped"


def hard_cover():
    rng, graph = random.Random(1), AndOrGraph()
    for number in range(300):
        also = {item: rng.randint(1, 9) for item in rng.sample(range(60), 12)}
        graph.add_rule(number % 60, cost=rng.randint(50, 60), also=also)
    return graph, dict.fromkeys(range(60), 23)


def test_limits_and_ctrl_c_end_the_search():
    graph, want = hard_cover()
    found = plan(graph, want, time_limit=0.4)
    assert (found.status, found.reason, found.optimal) == ("solved", "time_limit", False)
    assert found.lower_bound < found.cost
    assert andor.verify.optimal(graph, found, max_nodes=0).holds is None
    assert plan(graph, want, time_limit=0).status == "stopped"
    assert plan(graph, want, progress=lambda stats: stats.expanded).reason == "progress"
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        plan(graph, want)
    endless = andor.Reduction(0, lambda n: [Rule([n + 1], 1), Rule(cost=5)])
    assert plan(endless, time_limit=0.4).reason == "time_limit"


def test_progress_shows_a_line_on_a_terminal_and_clears_it(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert plan(cart(), progress=False).optimal
    assert plan(*hard_cover(), progress=True, time_limit=0.6).reason == "time_limit"
    *_, shown, _, cleared, _ = capsys.readouterr().err.split("\r")
    assert "expanded" in shown
    assert cleared.isspace()


def test_a_bill_without_choices_needs_no_solver():
    code = """import sys, andor
rows = [{"item": n, "part": n + 1, "quantity": 1} for n in range(3000)]
assert andor.plan(andor.from_table(rows), {0: 7}).shopping_list == {3000: 7}
assert not {"highspy", "numpy", "openpyxl"} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("problem", "options", "message"),
    [
        (cart(), {"want": {"crat": 1}}, "did you mean 'cart'"),
        (cart(), {"want": "cart"}, "want must map items to amounts"),
        (cart(), {"want": {"cart": -1}}, "at least 0"),
        (cart(), {"stock": {"plank": math.inf}}, "finite amount"),
        (cart(), {"prices": {"plank": math.nan}}, "the price of 'plank'"),
        (cart(), {"prices": ["plank"]}, "prices must map"),
        (cart(), {"whole": "no"}, "True or False"),
        (cart(), {"progress": "yes"}, "True or a function"),
        (cart(plank_price=-1), {}, "'plank' has a negative cost"),
        (nx.path_graph(2), {}, "no start"),
        (andor.Reduction(0, lambda n: [], measure="max"), {}, "states the measure 'max'"),
    ],
)
def test_what_is_refused(problem, options, message):
    with pytest.raises(ProblemError, match=message):
        plan(problem, **options)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_steady_states_agree_with_scipy(seed):
    optimize = pytest.importorskip("scipy.optimize")
    rules, want, stock = random_order(seed)
    rules = [{k: v for k, v in rule.items() if k not in ("tools", "min_runs")} for rule in rules]

    def loss(rule, item):
        made = rule["makes"] * (rule["problem"] == item) + rule.get("also", {}).get(item, 0)
        return rule["parts"].get(item, 0) - made

    best = optimize.linprog(
        [rule["cost"] for rule in rules],
        [[loss(rule, item) for rule in rules] for item in "abcde"],
        [stock.get(item, 0) - want.get(item, 0) for item in "abcde"],
        bounds=[(0, rule.get("max_runs")) for rule in rules],
    )
    found = plan(graph := graph_of(rules), want, stock=stock, whole=False)
    assert found.cost == found.lower_bound == pytest.approx(best.fun if best.success else math.inf)
    assert andor.verify.optimal(graph, found).holds is not False


@pytest.mark.slow
def test_minecraft_orders(data):
    rules, orders = factories.minecraft(data)
    graph = factories.graph_of(rules)
    for order in orders:
        found = plan(graph, order["want"], stock=order["stock"])
        assert (found.cost, found.optimal) == (order["cost"], True)
        replay(rules, found, order["want"], order["stock"])


@pytest.mark.slow
def test_factorio_in_a_steady_state(data):
    rules, expected = factories.factorio(data)
    graph = factories.graph_of(rules)
    for item, cost in expected.items():
        found = plan(graph, {item: 1}, whole=False)
        assert (found.cost, found.optimal) == (pytest.approx(cost, rel=1e-7), True)
