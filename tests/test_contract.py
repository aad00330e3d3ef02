"""Every search and question, on every form of one random problem, against the brute force.

ANDOR_SEEDS=5000 runs more seeds than usual.
"""

import inspect
import math
import os
import pickle
from itertools import pairwise

import networkx as nx
import pytest
from oracle import chosen_in
from posing import INF, OWN_MEASURE, Case, negatives, plans

import andor
from andor.comparison import SEARCHES, search_named

SEEDS = range(int(os.environ.get("ANDOR_SEEDS", 400)))
NEEDS = {
    "beam": {"width": 2},
    "focal": {"epsilon": 0.5},
    "dynamic_astar": {"epsilon": 0.5, "depth": 3},
}
AND_OR = {
    name for name in SEARCHES if "measure" in inspect.signature(search_named(name)).parameters
}
ON_PATHS = {*SEARCHES, "distances"} - AND_OR
CHEAPEST = {"solve", "ao_star", "gbf_star", "lao_star", "astar", "bf_star", "uniform_cost"}
CHEAPEST |= {"bidirectional", "ida_star", "branch_and_bound", "anytime"}
FIRST_FOUND = {"proof_number", "backtracking"}
UNLISTED = {"callbacks", "reduction"}


def same(a, b):
    """Only floats may be off, and only by rounding."""
    if isinstance(a, float) or isinstance(b, float):
        return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-9)
    return a == b


def at_most(a, b):
    """None is the cost of no solution."""
    return b is None or (a is not None and (a <= b or same(a, b)))


def affordable(case, found):
    return [plan for plan in found if at_most(plan[0], case.options.get("max_cost"))]


def is_admissible(case, costs):
    return all(at_most(h, costs[node]) for node, h in (case.h or {}).items())


def has_cycle(case):
    """A link of infinite weight counts: it is there, though it is never taken."""
    closed = [(a, b) for a, b, weight in case.exact.edges(data="weight") if weight == INF]
    graph = nx.DiGraph([*case.known.edges, *closed])
    graph.add_node(0)
    return not nx.is_directed_acyclic_graph(graph.subgraph(nx.descendants(graph, 0) | {0}))


def may_gain(case):
    """Say whether a turn round some cycle could lower the cost."""
    shrinks = any(count < 1 for *_, count in case.reached.edges(data="count", default=1))
    return has_cycle(case) and case.measure != "shared" and (shrinks or negatives(case.known))


def may_gain_anywhere(case):
    shrinks = any(count < 1 for *_, count in case.known.edges(data="count", default=1))
    return not nx.is_directed_acyclic_graph(case.known) and (shrinks or negatives(case.known))


def must_refuse(case, name, form):
    if name == "lao_star":
        return case.measure != "expected"
    if name == "anytime" and case.options.keys() & {"max_cost", "on_step"}:
        return True
    if name in AND_OR:
        return name in ("ao_star", "gbf_star", "anytime") and case.measure == "shared"
    if case.measure is OWN_MEASURE or (name, form) == ("bidirectional", "reduction"):
        return True
    if form in UNLISTED:  # they cannot be checked whole, nor their goals be listed
        return name == "bidirectional" and callable(case.query.get("goal"))
    return bool(negatives(case.reached))


def may_refuse(case, name, message):
    """Say whether the problem has what a search refuses only when it meets it."""
    if name not in AND_OR:
        graph = case.exact if name == "bidirectional" else case.reached  # it also walks backward
        if "is an AND node" in message:
            return any(graph.nodes[n]["kind"] == "and" for n in graph.nodes - case.goals)
        return "negative" in message and (negatives(graph) or negatives(case.known))
    if "lao_star" in message:
        takes_loops = name in ("solve", "lao_star", "anytime")
        return not takes_loops and case.measure == "expected" and has_cycle(case)
    return "cycle" in message and name not in FIRST_FOUND and may_gain(case)


def check_solution(case, result):
    chosen = {node: set(children) for node, children in chosen_in(result).items()}
    costs = [cost for cost, plan in case.plans if {n: set(c) for n, c in plan.items()} == chosen]
    assert costs, "it is no solution"
    assert same(result.cost, costs[0]), "it costs something else"
    assert case.number is float or not isinstance(result.cost, float), "it was rounded"
    assert at_most(result.cost, case.options.get("max_cost")), "it is past max_cost"


def is_granted(case, result, world, costs):
    """Say whether all that a result assumes is so."""
    facts = {
        "h is admissible": lambda: is_admissible(case, costs),
        "no unseen cost is negative": lambda: (
            negatives(world) <= {*result.explored, *result.explored.edges}
        ),
        "the measure is monotone": lambda: True,
        "rounding hides no cheaper policy": lambda: True,
    }
    return all(facts[phrase]() for phrase in result.assumes)


def check_claims(case, result):
    assert case.h or "h is admissible" not in result.assumes, "there is no h"
    for world, costs in case.worlds:
        if is_granted(case, result, world, costs):
            assert result.status != "unsolvable" or costs[0] is None, "it is solvable"
            assert not result.optimal or same(result.cost, costs[0]), "it is not optimal"
            if result.lower_bound != -INF:
                assert at_most(result.lower_bound, costs[0]), "the bound is too high"


def held_by(case, result):
    """Return the affordable solutions that lie within what a search generated."""
    nodes, links = result.explored.nodes, result.explored.edges
    return [
        (cost, plan)
        for cost, plan in affordable(case, case.plans)
        if all(a in nodes and all((a, b) in links for b in plan[a]) for a in plan)
    ]


def check_ending(case, name, form, result):
    assert not (result.optimal and result.reason), "a limit ended it, yet it is optimal"
    assert result.status != "stopped" or result.reason, "nothing stopped it"
    causes = {None, *case.options, *NEEDS.get(name, ()), *["unexpanded"] * bool(case.open_tips)}
    assert result.reason in causes, "there is no such limit"
    is_cut_short = result.reason in ("max_expansions", "on_step")
    if is_cut_short or result.status == "stopped":
        held = held_by(case, result)
        # The others keep one path to each node, which need not be the cheapest that they saw.
        keeps_best = name in CHEAPEST - {"bidirectional"} or name in FIRST_FOUND
        keeps_best = keeps_best and not (name in FIRST_FOUND and may_gain(case))
        if keeps_best or "max_cost" not in case.options:
            assert result.solved == bool(held), "it holds a solution"
        if held and keeps_best:
            assert same(result.cost, held[0][0]), "it holds a cheaper solution"
    ignores_h = name == "solve" and form not in UNLISTED
    is_guided = ignores_h or all(is_admissible(case, costs) for _, costs in case.worlds[::2])
    uses_h = case.h and name not in ("uniform_cost", "bidirectional", "anytime")
    can_see = ignores_h or uses_h or not negatives(case.known)
    can_see = can_see or (name == "solve" and "max_expansions" not in case.options)
    if name in CHEAPEST and is_guided and can_see and not is_cut_short:
        best = affordable(case, case.plans)
        assert result.solved == bool(best), "it missed the solution"
        assert not best or same(result.cost, best[0][0]), "it missed the cheapest"
        assert not best or result.optimal or case.open_tips, "it proved nothing"
        assert not (ignores_h and result.assumes) or case.tips or case.measure is OWN_MEASURE


def check_output(result):
    text = str(result)
    if result.optimal or result.status == "unsolvable":
        assert all(phrase in text for phrase in result.assumes), "it hides what it assumes"
    copy = pickle.loads(pickle.dumps(result))
    assert (str(copy), repr(copy)) == (text, repr(result)), "it changed in the pickle"


def search(case, name, form, problem, query):
    """Check one search, and return whether it refused."""
    arguments = query | case.options | NEEDS.get(name, {})
    if name in AND_OR and (name == "lao_star" or case.stated != case.measure):
        arguments["measure"] = case.measure
    try:
        result = search_named(name)(problem, **arguments)
    except andor.ProblemError as error:
        if must_refuse(case, name, form) or may_refuse(case, name, str(error)):
            return True
        raise
    assert not must_refuse(case, name, form), "it did not refuse"
    if result.solved:
        check_solution(case, result)
    check_claims(case, result)
    check_ending(case, name, form, result)
    if case.rng.random() < 0.2:
        check_output(result)
    return False


def solutions(case, form, problem, query):
    options = {key: value for key, value in case.options.items() if key != "on_step"}
    try:
        series = list(andor.solutions(problem, **query, **options))
    except andor.ProblemError as error:
        if "cycle" in str(error) and may_gain(case):
            return True
        raise
    for result in series[:2] + series[2:][-1:]:
        if result.solved or result is series[0]:  # a later bound is on the rest of the series
            check_claims(case, result)
        check_output(result)
    last = series.pop() if series and not series[-1].solved else None
    if last is not None:
        assert last.status == "stopped", "its last item is no limit"
        assert last.reason in {"max_expansions", "unexpanded"}, "there is no such limit"
    for result in series:
        check_solution(case, result)
    shapes = {frozenset(result.solution.edges) for result in series}
    assert len(shapes) == len(series), "it repeats a solution"
    is_read_whole = not case.h and "max_expansions" not in options
    is_guided = is_admissible(case, case.worlds[0][1]) and (case.h or not negatives(case.known))
    if form not in UNLISTED or is_read_whole or is_guided:
        costs = [cost for cost, _ in affordable(case, case.plans)]
        assert all(map(same, [each.cost for each in series], costs)), "it is out of order"
        is_whole = last is None or last.reason == "unexpanded"
        assert not is_whole or len(series) == len(costs), "it misses a solution"
    return False


def label(case, node):
    if case.worlds[-1][1][node] is not None:
        return "solved"
    return "unsolvable" if case.worlds[0][1][node] is None else "open"


def count_solutions(case, form, problem, query):
    try:
        number = andor.count_solutions(problem, **query)
    except andor.ProblemError as error:
        if "unexpanded" in str(error) and set(case.open_tips) & set(case.reached):
            return True
        raise
    assert number == len(case.plans) == len(plans(case.worlds[0][0], case.measure))
    return False


def minimal_sets(case, form, problem, query):
    try:
        found = list(andor.minimal_sets(problem, **query))
    except andor.ProblemError as error:
        if "unexpanded" in str(error) and set(case.open_tips) & set(case.reached):
            return True
        raise
    sets = {
        frozenset(getattr(node, "problem", node) for node in plan if not plan[node])
        for _, plan in plans(case.worlds[0][0], case.measure)
    }
    least = [each for each in sets if not any(other < each for other in sets)]
    assert (set(found), len(found)) == (set(least), len(least))
    assert all(len(a) <= len(b) for a, b in pairwise(found))
    return False


def explain(case, form, problem, query):
    why = andor.explain(problem, **query)
    assert why.status == label(case, 0).replace("open", "stopped")
    assert str(why)

    def solves(supplied):
        world = case.known.copy()
        world.add_nodes_from(supplied, goal=True)
        return bool(plans(world, case.measure))

    for fix in why.fixes[:2]:
        assert solves(fix), "a fix does not help"
        assert not any(solves(fix - {node}) for node in fix), "a fix has a node to spare"
    return False


def solved_labeling(case, form, problem, query):
    labels = andor.solved_labeling(problem, **query)
    for node in set(range(case.size)) & set(case.reached if form in UNLISTED else case.known):
        assert labels[node] == label(case, node)
    return False


def check_exact(case, table):
    rounded = [cost for cost in table.values() if isinstance(cost, float) and cost != INF]
    assert case.number is float or not rounded, "it was rounded"
    assert pickle.loads(pickle.dumps(table)) == table, "it changed in the pickle"


def costs(case, form, problem, query):
    """Ask about all nodes, and about those below the start. Forms differ in which they list."""
    if case.measure == "shared":
        with pytest.raises(andor.ProblemError, match="no cost of its own"):
            andor.costs(problem, **query)
        return True
    least = case.worlds[-1][1]
    for start in (None, 0):
        try:
            table = andor.costs(problem, start=start, **query)
        except andor.ProblemError as error:
            if "unexpanded" in str(error) and case.open_tips:
                continue
            if "cycle" in str(error) and may_gain_anywhere(case):
                continue
            raise
        is_whole = start is None and form not in UNLISTED
        assert set(table) >= set(case.known if is_whole else case.reached), "it misses a node"
        assert not set(case.open_tips) & set(table), "it prices an open tip"
        for node in least.keys() & table.keys():
            assert same(table[node], INF if least[node] is None else least[node])
        check_exact(case, table)
        if least[0] is not None and not negatives(case.known):
            search = andor.lao_star if case.measure == "expected" else andor.ao_star
            assert same(search(problem, h=table, **query).cost, least[0]), "it misleads as h"
    return False


def distances(case, form, problem, query):
    world = case.without_goals
    world = world.subgraph(nx.descendants(world, 0) | {0}).copy()
    is_odd = any(data["kind"] == "and" or data["tip"] for _, data in world.nodes(data=True))
    query = {key: query[key] for key in query.keys() - {"goal"}}
    if is_odd or negatives(world) or case.measure is OWN_MEASURE:
        with pytest.raises(andor.ProblemError, match=r"AND node|unexpanded|negative|its own"):
            andor.distances(problem, **query)
        return True
    table = andor.distances(problem, **query)
    assert set(table) == set(world) - set(query.get("without", ()))
    for node, g in table.items():
        paths = [[0]] if node == 0 else nx.all_simple_paths(world, 0, node)
        steps = [
            [world.nodes[a]["cost"] + world[a][b]["weight"] for a, b in pairwise(path)]
            for path in paths
        ]
        assert same(g, min(map(sum, steps)))
    assert all(at_most(a, b) for a, b in pairwise(table.values())), "it is out of order"
    check_exact(case, table)
    return False


QUESTIONS = {
    each.__name__: each
    for each in (
        solutions,
        count_solutions,
        minimal_sets,
        explain,
        solved_labeling,
        costs,
        distances,
    )
}


def ask(case, name, form, problem, query):
    if name in SEARCHES:
        return search(case, name, form, problem, query)
    measure = {} if case.stated == case.measure else {"measure": case.measure}
    return QUESTIONS[name](case, form, problem, query | measure)


def reads_all(case, name):
    if name in ("solve", "solutions"):
        return not case.h and not case.options.keys() & {"max_expansions", "on_step"}
    return name in QUESTIONS


def calls(case):
    """A path search takes no measure but the stated one."""
    names = [*SEARCHES, *QUESTIONS]
    return [name for name in names if name not in ON_PATHS or case.stated == case.measure]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_call_on_every_form_agrees_with_the_brute_force(seed, tmp_path):
    case = Case(seed)
    forms = case.forms(tmp_path)
    for name in calls(case):
        refused = {}
        for form, (problem, query) in forms.items():
            try:
                refused[form] = ask(case, name, form, problem, query)
            except Exception as error:
                error.add_note(f"{name} on the form {form}")
                raise
        # Callbacks are read only as far as a search goes, so it may not meet what it would refuse.
        alike = [form for form in forms if form not in UNLISTED or reads_all(case, name)]
        assert len({refused[form] for form in alike}) == 1, f"{name} refused only some: {refused}"
