"""Probability, importance and the tallies of minimal sets, against truth tables."""

import csv
import math
import os
import pickle
import random
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import combinations

import attrs
import pytest
from oracle import FORMS, as_reduction, solution_graphs
from policy_oracle import proper_policies
from risk.test_minimal_sets import assert_lists, graph_with_many_goals, minimal, pairs

import andor
from andor import ProblemError
from andor.domains.fault_tree import cooling

SEEDS = int(os.environ.get("ANDOR_SEEDS", 60))
MEANINGS = {
    "and": lambda values, *_: all(values),
    "or": lambda values, *_: any(values),
    "atleast": lambda values, least, _: sum(values) >= least,
    "cardinality": lambda values, least, most: least <= sum(values) <= most,
    "not": lambda values, *_: not values[0],
    "nand": lambda values, *_: not all(values),
    "nor": lambda values, *_: not any(values),
    "xor": lambda values, *_: sum(values) % 2 == 1,
    "iff": lambda values, *_: reduce(lambda a, b: a == b, values),
    "imply": lambda values, *_: values[1] or not values[0],
}


def subsets(events):
    return [frozenset(s) for n in range(len(events) + 1) for s in combinations(events, n)]


def chance_of(true_rows, chances):
    ratios = {event: p.as_integer_ratio() for event, p in chances.items()}
    ways = sum(
        math.prod([a if event in row else b - a for event, (a, b) in ratios.items()])
        for row in true_rows
    )
    return Fraction(ways, math.prod(b for _, b in ratios.values()))


def random_tree(rng, path):
    """A fault tree, its events' probabilities, and the rows of its truth table that are true."""
    events = [f"e{n}" for n in range(8)]
    tags = rng.choice([["and", "or"], ["and", "or", "atleast"], [*MEANINGS, *["and", "or"] * 2]])
    unread, names, gates = list(events), [*events, "on", "off"], {}
    while len(unread) > 1 or len(gates) < 3:
        tag = rng.choice(tags)
        size = {"not": 1, "imply": 2}.get(tag) or rng.randint(2, 4)
        # Mostly fresh inputs, so that there are modules.
        drawn = [rng.choice(unread if rng.random() < 0.6 else names) for _ in range(size)]
        inputs = list(dict.fromkeys(drawn)) if tag in ("atleast", "cardinality") else drawn
        least = rng.randint(tag == "atleast", len(inputs))
        gates[name := f"g{len(gates)}"] = tag, inputs, least, rng.randint(least, len(inputs))
        unread = [each for each in unread if each not in inputs] + [name]
        names.append(name)
    text = '<define-house-event name="on"><constant value="true"/></define-house-event>'
    text += '<define-house-event name="off"/>'
    for gate, (tag, inputs, least, most) in gates.items():
        body = "".join(f'<event name="{each}"/>' for each in inputs)
        text += f'<define-gate name="{gate}"><{tag} min="{least}" max="{most}">{body}</{tag}>'
        text += "</define-gate>"
    path.write_text(f"<opsa-mef>{text}</opsa-mef>")

    def holds(row):
        values = {each: each in row for each in events} | {"on": True, "off": False}
        for gate, (tag, inputs, *bounds) in gates.items():
            values[gate] = MEANINGS[tag]([values[each] for each in inputs], *bounds)
        return values[name]

    chances = {each: Fraction(rng.randint(0, 10), 10) for each in events}
    return andor.load(path), chances, set(filter(holds, subsets(events)))


def ratio(a, b):
    return a / b if b else math.inf if a else math.nan


@pytest.mark.usefixtures("method")
def test_the_sets_of_random_fault_trees(tmp_path):
    for seed in range(SEEDS):
        rng = random.Random(seed)
        tree, chances, rows = random_tree(rng, tmp_path / "tree.xml")
        every = {row for row in rows if not any(other < row for other in rows)}
        for most in None, rng.randint(0, 3):
            expected = {each for each in every if most is None or len(each) <= most}
            listed = andor.minimal_sets(tree.copy(), max_size=most)
            assert_lists(listed, expected)
            sets = andor.minimal_sets(tree.copy(), max_size=most, probabilities=chances)
            assert sets.count() == listed.count() == len(expected)
            assert list(sets.by_size().items()) == sorted(Counter(map(len, expected)).items())
            products = {each: math.prod(map(chances.get, each)) for each in expected}
            assert dict(sets.most_probable(1000)) == products
            assert [p for _, p in sets.most_probable(3)] == sorted(products.values())[::-1][:3]


@pytest.mark.usefixtures("method")
def test_the_chances_of_random_fault_trees(tmp_path):
    for seed in range(SEEDS // 2):
        tree, chances, rows = random_tree(random.Random(seed), tmp_path / "tree.xml")
        top = chance_of(rows, chances)
        assert andor.probability(tree, probabilities=chances) == top
        exact = andor.importance(tree, probabilities=chances)
        rounded = andor.importance(tree, probabilities=lambda e, c=chances: float(c[e]))
        for event, p in chances.items():
            off, on = (chance_of(rows, chances | {event: side}) for side in (0, 1))
            if event not in exact:
                assert off == on
                continue
            ratios = [ratio(each, top) for each in (p * (on - off), p * on, on)]
            expected = p, on - off, *ratios, ratio(top, off)
            assert attrs.astuple(exact[event]) == pytest.approx(expected, 0, 0, nan_ok=True)
            if top:
                assert attrs.astuple(rounded[event]) == pytest.approx(expected)
        order = [each.probability * each.birnbaum for each in exact.values()]
        assert order == sorted(order, reverse=True)


@pytest.mark.parametrize(
    ("form", "measure", "solutions"),
    [
        *((form, "sum", solution_graphs) for form in [*FORMS.values(), as_reduction]),
        (lambda graph: graph, "expected", proper_policies),
    ],
    ids=[*FORMS, "reduction", "retries"],
)
def test_every_form_of_problem_with_cycles(form, measure, solutions):
    chances = {goal: Fraction(goal - 99, 8) for goal in range(100, 106)}
    for seed in range(SEEDS // 3):
        graph = graph_with_many_goals(seed)
        sets = minimal(solutions(graph))
        rows = [row for row in subsets(chances) if any(each <= row for each in sets)]
        found = andor.probability(form(graph), probabilities=chances.get, measure=measure)
        assert found == chance_of(rows, chances)


def test_numbers_keep_their_kind():
    tenth = Fraction(1, 10)
    expected = 1 - (1 - tenth) * (1 - tenth**2) ** 2
    assert andor.probability(cooling(*[tenth] * 4)) == expected
    assert andor.probability(andor.prepare(cooling(*[Decimal("0.1")] * 4))) == expected
    assert type(andor.probability(cooling(tenth, 0.1, 1, 0))) is float


def test_no_digits_are_lost_to_rare_events():
    tree = cooling(pump=1e-12, grid=1e-15, diesel=1e-15, leak=0.5)
    assert andor.importance(tree)["leak"].rrw == pytest.approx(0.5 / (1e-24 + 1e-30), rel=1e-12)
    assert andor.importance(tree, without=["no flow"])["leak"].rrw == math.inf
    assert andor.probability(tree, "no flow") == pytest.approx(1e-24 + 1e-30, rel=1e-12, abs=0)


def test_a_changed_problem_gets_a_new_answer():
    tree = cooling(0.5, 0.5, 0.5, 0)
    assert andor.probability(tree) == 7 / 16
    tree.nodes["grid"]["probability"] = 0
    assert andor.probability(tree) == 1 / 4
    tree.nodes["no flow"]["kind"] = "or"
    assert andor.probability(tree) == 3 / 4
    assert andor.probability(tree, without=["pump A"]) == 1 / 2
    assert andor.minimal_sets(tree).by_size() == {1: 3, 2: 1}


def test_a_price_has_the_probability_of_its_problem():
    shop = andor.AndOrGraph(start="wheel")
    shop.add_rule("wheel", ["plank"])
    for item in "wheel", "plank":
        shop.add_goal(item)
        shop.nodes[item]["probability"] = 0.5
    assert andor.probability(shop) == 0.75


@pytest.mark.parametrize(
    ("node", "attributes", "options", "message"),
    [
        ("leak", {"probability": None}, {}, "goal 'leak' has no probability"),
        ("leak", {"probability": 1.5}, {}, "goal 'leak': probability must be from 0 to 1"),
        ("leak", {"probability": "0.1"}, {}, "probability must be from 0 to 1, not '0.1'"),
        ("leak", {"goal": False}, {}, "'leak' has a probability but is no goal"),
        ("no flow", {"probability": 0.1}, {}, "'no flow' has a probability but is no goal"),
        ("no flow", {"unexpanded": True}, {}, "'no flow' is unexpanded"),
        ("no flow", {"connective": "not"}, {}, "'not' of several inputs"),
        ("leak", {}, {"probabilities": {"leek": 1}}, "did you mean 'leak'"),
        ("leak", {}, {"probabilities": 0.5}, "a mapping or a function"),
    ],
)
def test_refusals(node, attributes, options, message):
    tree = cooling()
    tree.nodes[node].update(attributes)
    for call in andor.probability, andor.importance:
        with pytest.raises(ProblemError, match=message):
            call(tree, **options)
    with pytest.raises(ProblemError, match=message):
        andor.minimal_sets(tree, **options).most_probable(1)


def test_negation_on_a_cycle_is_refused():
    tree = cooling()
    tree.add_edge("no power", "no flow")
    tree.nodes["no power"]["connective"] = "nand"
    with pytest.raises(ProblemError, match="'no power' negates, so it cannot be on a cycle"):
        andor.probability(tree)


@pytest.mark.parametrize(
    "call",
    [
        andor.solve,
        andor.ao_star,
        andor.gbf_star,
        andor.proof_number,
        andor.prepare,
        andor.explore,
        andor.explain,
        andor.count_solutions,
        andor.solved_labeling,
        andor.verify.check,
        lambda tree: list(andor.solutions(tree)),
        lambda tree: andor.solve(tree, measure="shared"),
    ],
)
def test_other_calls_refuse_negation(call):
    tree = cooling()
    tree.nodes["no flow"]["connective"] = "xor"
    with pytest.raises(ProblemError, match="gate 'no flow' uses 'xor'"):
        call(tree)


@pytest.mark.parametrize("limit", [{"time_limit": 0}, {"time_limit": 0.05}, {"max_memory": 10**6}])
def test_a_limit_leaves_no_number(limit):
    hard, options = pairs(300), limit | {"probabilities": lambda _: 0.5}
    for ask in andor.probability, lambda *a, **k: andor.minimal_sets(*a, **k).count():
        with pytest.raises(TimeoutError, match=next(iter(limit))):
            ask(hard, **options)


def test_small_sets_are_counted_without_the_hard_part():
    sets = andor.minimal_sets(pairs(300), max_size=2, probabilities=lambda _: 0.5)
    assert (sets.by_size(), sets.most_probable(5)) == ({1: 1}, [({"fuse"}, 0.5)])


def test_astronomically_many_are_counted_and_ranked():
    graph = andor.AndOrGraph(start="top")
    graph.add_and("top", range(200))
    for n in range(200):
        graph.add_rule(n, [(n, "a")])
        graph.add_rule(n, [(n, "b"), (n, "c")])
        graph.add_nodes_from([(n, "a")], goal=True, probability=Fraction(1, 1000 + n))
        graph.add_nodes_from([(n, "b"), (n, "c")], goal=True, probability=Fraction(1, 2))
    sets = andor.minimal_sets(graph)
    assert sets.count() == 2**200
    assert sets.by_size() == {200 + n: math.comb(200, n) for n in range(201)}
    likeliest = [p * 4**199 for _, p in sets.most_probable(3)]
    assert likeliest == [Fraction(1, 4), Fraction(1, 1000), Fraction(1, 1001)]


def test_fixes_pickle_after_they_were_read():
    fixes = andor.explain(cooling(), goal=[]).fixes
    assert list(fixes) == list(pickle.loads(pickle.dumps(fixes)))


def table(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def six_digits(number):
    return float(f"{number:.6g}")


@pytest.mark.slow
def test_real_fault_trees(data):
    rows = table(data / "risk" / "expected.csv")
    assert len(rows) == 35
    for row in rows:
        tree = andor.load([data / name for name in row["files"].split()])
        assert six_digits(andor.probability(tree)) == float(row["probability"]), row
        assert andor.minimal_sets(tree).count() == int(row["minimal_cut_sets"]), row
    for row in table(data / "faulttree" / "expected.csv"):
        counts = enumerate(map(int, row["cut_sets_by_size_from_1"].split()), 1)
        found = andor.minimal_sets(andor.load(data / "faulttree" / row["file"])).by_size()
        assert found == {size: count for size, count in counts if count}


@pytest.mark.slow
def test_real_importances(data):
    for row in table(data / "risk" / "importance.csv"):
        found = andor.importance(andor.load(data / row.pop("file")))[row.pop("event")]
        assert {name: six_digits(getattr(found, name)) for name in row} == {
            name: float(text) for name, text in row.items()
        }
