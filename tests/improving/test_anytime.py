"""The anytime search, against the brute force and against itself when it is broken off."""

import math
import pickle
import random
import sys
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import count, islice

import networkx as nx
import pytest
from oracle import chosen_in, cost_of
from posing import OWN_MEASURE, Case, negatives

import andor
from andor import ProblemError, Reduction, Rule, anytime, batched, verify
from andor.cli import main
from andor.support.numbers import exceeds


class Kitchen:
    """Endless, with sharing and cycles. A dish is (size, number); some small ones are bought."""

    def __init__(self, seed, scale=1, size=1):
        self.seed, self.scale, self.size = seed, scale, size
        self.asked, self.estimated, self.batches = Counter(), Counter(), []
        self.fails = set()  # the calls, counted from 1, that raise

    def _call(self):
        self.calls = getattr(self, "calls", 0) + 1
        if self.calls in self.fails:
            raise ConnectionError

    def recipes(self, dishes):
        self._call()
        self.asked.update(dishes)
        self.batches.append(len(dishes))
        return [self._rules(dish) for dish in dishes]

    def _rules(self, dish):
        rng = random.Random(f"{self.seed}{dish}")
        for _ in range(4):
            sizes = rng.choice([[dish[0] + rng.randint(-2, 1)], [dish[0] // 2] * 2])
            parts = ((max(size, 1), rng.randrange(6 * size + 9)) for size in sizes)
            yield Rule(parts, rng.randint(1, 9))

    def guesses(self, dishes):
        self._call()
        self.estimated.update(dishes)
        return [self.scale * size * (2 + number % 3) for size, number in dishes]

    @staticmethod
    def is_bought(dish):
        return dish[0] <= 3 and dish[1] % 2 == 0

    def problem(self):
        rules, h = batched(self.recipes, self.size), batched(self.guesses, self.size)
        return Reduction((25, 0), rules, h, is_goal=self.is_bought)


def case_where(seed, is_fit):
    cases = map(Case, count(1000 * seed))
    return next(c for c in cases if is_fit(c) and not c.tips and not negatives(c.known))


def story(search):
    result = search.result
    return (
        [(expansions, cost) for expansions, _, cost in search.history],
        (result.cost, result.lower_bound, result.stats, result.choices),
        list(result.explored.edges),
    )


@pytest.mark.parametrize("seed", range(150))
def test_run_to_the_end_it_proves_the_optimum_whatever_h_is(seed, tmp_path):
    case, rng = case_where(seed, lambda case: case.measure != "shared"), random.Random(seed)
    values = [0, 1e-9, 1, 7.5, Fraction(40, 3), 1e9, 10**30, math.inf, -3]
    h = {node: rng.choice(values) for node in range(case.size)}
    if case.measure is OWN_MEASURE:
        h = {node: (rng.randint(0, 30), 0) for node in h}
    problem, query = rng.choice(list(case.forms(tmp_path).values()))
    if isinstance(problem, Reduction):
        problem = Reduction(0, batched(partial(map, case.rules.get), rng.randint(1, 4)))
    search = anytime(problem, h=h.get, measure=case.measure, **query)
    try:
        while (result := search.run(rng.randint(0, 3))).reason:
            assert not (case.plans and exceeds(result.lower_bound, case.plans[0][0]))
    except ProblemError as error:
        assert "lowers the cost" in str(error)  # noqa: PT017
        return
    assert "h is admissible" not in result.assumes
    assert result.status == ("solved" if case.plans else "unsolvable")
    if case.plans:
        best = case.plans[0][0]
        assert result.optimal
        assert result.cost == (pytest.approx(float(best)) if case.number is float else best)
        assert search.history[-1].cost == result.cost
        assert str(result)


@pytest.mark.parametrize("size", [1, 8])
@pytest.mark.parametrize("max_depth", [None, 6])
def test_breaking_off_changes_nothing(size, max_depth):
    def begin(kitchen):
        return anytime(kitchen.problem(), max_depth=max_depth)

    whole = begin(Kitchen(1, size=size))
    assert whole.run(90).reason == "max_expansions"
    assert whole.history
    rng, kitchen = random.Random(size), Kitchen(1, size=size)
    kitchen.fails = set(rng.sample(range(1, 40), 12))
    search = begin(kitchen)
    while (done := search.result.stats.expanded) < 90:
        with suppress(ConnectionError):
            search.run(min(rng.randint(0, 20), 90 - done), rng.choice([None, 0, 1e-4]), bool)
        if rng.random() < 0.3:
            kitchen, search = pickle.loads(pickle.dumps((kitchen, search)))
    search.run(0)
    assert story(search) == story(whole)
    assert list(andor.solutions(search.result.explored, max_expansions=5))
    assert (len(kitchen.asked), max(kitchen.asked.values())) == (90, 1)
    assert max(kitchen.estimated.values()) == 1


@pytest.mark.parametrize("size", [1, 4])
def test_ctrl_c_at_any_line_leaves_the_search_whole(size):
    def interrupt(frame, event, _):
        nonlocal lines
        if "improving" not in frame.f_code.co_filename and andor.COMPILED:
            return None
        lines -= event == "line"
        if lines == 0:
            raise KeyboardInterrupt
        return interrupt

    whole, rng = anytime(Kitchen(2, size=size).problem()), random.Random(0)
    whole.run(25)
    assert whole.history
    for lines in rng.sample(range(30, 5000), 25):  # noqa: B007
        search, tracer = anytime(Kitchen(2, size=size).problem()), sys.gettrace()
        sys.settrace(interrupt)
        try:
            with pytest.raises(KeyboardInterrupt):
                search.run(25)
        finally:
            sys.settrace(tracer)
        search.run(25 - search.result.stats.expanded)
        assert story(search) == story(whole)


def test_an_exception_keeps_the_best_solution():
    kitchen = Kitchen(1)
    search = anytime(kitchen.problem())
    first = search.run(on_solution=bool)
    assert (first.reason, len(search.history)) == ("on_solution", 1)
    kitchen.fails = {kitchen.calls + 1}
    with pytest.raises(ConnectionError):
        search.run()
    assert (search.result.cost, search.result.reason) == (first.cost, "interrupted")
    assert search.run(300).cost < first.cost
    assert len(first.explored) < len(search.result.explored)


def test_the_scale_of_h_does_not_matter():
    searches = [anytime(Kitchen(3, scale).problem()) for scale in (1, 2**-20, 2**20)]
    for search in searches:
        search.run(100)
    assert story(searches[0]) == story(searches[1]) == story(searches[2])


def test_batches_are_filled_but_not_past_the_budget():
    kitchen = Kitchen(4, size=16)
    anytime(kitchen.problem()).run(200)
    assert (sum(kitchen.batches), max(kitchen.batches)) == (200, 16)
    assert len(kitchen.batches) <= 16
    assert not any(map(kitchen.is_bought, kitchen.asked + kitchen.estimated))


def test_h_enters_the_claims_only_if_it_is_admissible():
    cells = nx.grid_2d_graph(9, 9)
    begin = partial(anytime, cells, (0, 0), (8, 8), h=lambda cell: 16 - sum(cell))
    trusting, wary = begin(admissible=True).run(), begin().run()
    assert (trusting.cost, trusting.optimal, trusting.assumes) == (16, True, ("h is admissible",))
    assert (wary.cost, wary.optimal, wary.assumes) == (16, True, ())
    assert trusting.stats.expanded == 16 < wary.stats.expanded
    assert [begin(admissible=flag).run(1).lower_bound for flag in (True, False)] == [16, 1]
    assert not anytime(cells, (0, 0), (8, 8), h=lambda _: 99, admissible=True).run().optimal


@pytest.mark.parametrize("seed", range(80))
def test_max_depth_bounds_the_solution(seed, tmp_path):
    def depth(chosen, node=0):
        steps = (depth(chosen, c) + (type(c) is not andor.RuleNode) for c in chosen[node])
        return max(steps, default=0)

    case = case_where(seed, lambda case: case.measure in ("sum", "max") and not case.rules)
    limit = 1 + seed % 3
    problem, query = case.forms(tmp_path)["callbacks"]
    result = anytime(problem, measure=case.measure, max_depth=limit, **query).run()
    shallow = [cost for cost, plan in case.plans if depth(plan) <= limit]
    assert result.solved == bool(shallow)
    if shallow:
        assert depth(chosen := chosen_in(result)) <= limit
        assert result.cost == pytest.approx(float(cost_of(case.known, chosen, case.measure)))
        assert result.cost == pytest.approx(float(shallow[0]))
    if result.reason is None:
        assert shallow[:1] == [cost for cost, _ in case.plans[:1]]
    else:
        assert (result.reason, result.optimal) == ("max_depth", False)


def test_a_rule_is_one_step_of_depth():
    chain = Reduction(0, lambda n: [Rule([n + 1], 1)], is_goal=3)
    assert [anytime(chain, max_depth=n).run().status for n in (2, 3)] == ["stopped", "solved"]


def test_an_endless_answer_meets_the_limit():
    endless = Reduction(0, lambda n: (Rule(iter(int, 1)) for _ in range(2)))
    assert anytime(endless).run(time_limit=0.02).reason == "time_limit"


def test_progress_has_the_best_cost():
    seen = []
    endless = Reduction(0, lambda n: [Rule([n + 1]), *[Rule(cost=7)] * (n == 0)])
    result = anytime(endless).run(progress=lambda stats: seen.append(stats.best_cost) or seen[-1])
    assert (result.reason, result.cost, seen[-1]) == ("progress", 7, 7)


def test_the_solutions_that_were_paid_for_are_listed_without_a_call():
    kitchen = Kitchen(1)
    result = anytime(kitchen.problem()).run(60)
    calls, paid = kitchen.calls, result.explored.copy()
    for _, attributes in paid.nodes(data=True):
        attributes.pop("unexpanded", None)  # which leaves a dead end
    listed = list(islice(andor.solutions(result.explored), 20))
    assert [each.cost for each in listed] == [
        each.cost for each in islice(andor.solutions(paid), 20)
    ]
    assert (listed[0].cost, listed[0].optimal, kitchen.calls) == (result.cost, False, calls)


def test_the_command_line_prints_each_improvement(tmp_path, capsys):
    roads = andor.StateSpaceGraph(start="s")
    for a, b, weight in [("s", "t", 9), ("s", "m", 1), ("m", "t", 1)]:
        roads.add_move(a, b, weight)
    roads.add_goal("t")
    andor.save(roads, path := tmp_path / "roads.json")
    assert main(["solve", str(path), "--algorithm", "anytime"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[:2] == ["Cost 9 at expansion 1", "Cost 2 at expansion 2"]
    assert lines[2].startswith("Solved: cost 2, optimal")
    assert andor.compare(roads, ["anytime"])["anytime"].cost == 2


@pytest.mark.parametrize("search", [andor.solve, andor.ao_star, andor.astar, andor.proof_number])
def test_every_search_takes_batched_callbacks_and_a_reduction_s_goals(search):
    asked = []

    def rules(numbers):
        asked.extend(numbers)
        return [[Rule([n - 1], 2)] for n in numbers]

    countdown = Reduction(3, batched(rules, 4), batched(list, 4), is_goal={0})
    if search is andor.astar:
        moves = batched(lambda ns: asked.extend(ns) or [[(n - 1, 2)] for n in ns], 4)
        countdown = andor.Problem(3, moves, {0})
    result = search(countdown)
    assert (result.cost, result.stats.expanded, asked) == (6, 3, [3, 2, 1])
    assert result.shopping_list == {0: 1}
    assert verify.optimal(countdown, result)


@pytest.mark.parametrize("answer", [[], [[], []], None, {1: []}])
def test_a_batch_must_be_answered_node_for_node(answer):
    with pytest.raises(ProblemError, match="an answer for each node"):
        anytime(Reduction(1, batched(lambda _: answer, 4))).run()


class Tensor:
    """As the tensor libraries have it: no Number, but with a shape and an item."""

    def __init__(self, value, shape=()):
        self.value, self.shape = value, shape

    def item(self):
        return self.value


def test_a_scalar_of_an_array_library_is_a_number():
    def priced(cost):
        return Reduction(1, lambda n: [Rule([0], cost)], lambda n: Tensor(0.5, (1,)), is_goal=0)

    assert andor.ao_star(priced(Tensor(2.5))).cost == anytime(priced(Tensor(2.5))).run().cost == 2.5
    for bad in (Tensor(1, (2,)), Tensor(math.nan), Tensor("2")):
        with pytest.raises(ProblemError, match="must be a number"):
            andor.solve(priced(bad))
