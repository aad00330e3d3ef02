"""The project's searches pass the theorems, and tampered runs do not."""

import math
from functools import partial

import attrs
import pytest
from oracle import FORMS, admissible_h, as_reduction, random_graph

import andor
from andor import verify
from andor.results.trace import PathStep, Trace
from andor.results.trees import Arrival

PATH_SEARCHES = [
    andor.astar,
    andor.uniform_cost,
    andor.greedy,
    andor.bf_star,
    andor.breadth_first,
    andor.depth_first,
    andor.iterative_deepening,
    andor.bidirectional,
    andor.ida_star,
    andor.branch_and_bound,
    partial(andor.astar, inflate=2),
    partial(andor.astar, max_expansions=2),
    partial(andor.astar, max_cost=4),
    partial(andor.bf_star, delayed=False),
    partial(andor.bf_star, discard=False),
    partial(andor.bf_star, f=lambda path: -path.depth),
    partial(andor.beam, width=2),
    partial(andor.focal, epsilon=1),
    partial(andor.dynamic_astar, epsilon=1, depth=4),
]


def reopening_trap():
    graph = andor.StateSpaceGraph(start="s")
    for move in [("s", "a", 1), ("a", "m", 1), ("s", "m", 3), ("m", "t", 3), ("s", "far", 9)]:
        graph.add_move(*move)
    graph.add_goal("t")
    return graph


def violations(verdict):
    return {name for name, each in verdict.theorems.items() if each.holds is False}


@pytest.mark.parametrize("search", PATH_SEARCHES)
def test_path_searches_keep_the_theorems(search):
    for seed in range(40):
        graph = random_graph(seed, and_share=0)
        h = admissible_h(graph, seed)
        if seed % 4 == 0:
            h = {node: math.inf if node == 2 else 3 * value for node, value in h.items()}
        problem = list(FORMS.values())[seed % len(FORMS)](graph)
        verdict = verify.run(problem, search(problem, h=h, trace=True))
        assert verdict, f"{seed}: {verdict}"


@pytest.mark.parametrize("measure", ["sum", "max", "expected"])
@pytest.mark.parametrize(
    "search",
    [
        andor.ao_star,
        partial(andor.gbf_star, delayed=False),
        partial(andor.ao_star, max_expansions=2),
    ],
)
def test_and_or_searches_keep_the_theorems(search, measure):
    for seed in range(40):
        counts = (1,) if measure == "expected" else (1, 1, 2)
        graph = random_graph(seed, cyclic=measure != "expected", counts=counts)
        problem = [*FORMS.values(), as_reduction][seed % 6](graph)
        result = search(problem, h=admissible_h(graph, seed, measure), measure=measure, trace=True)
        verdict = verify.run(problem, result)
        assert verdict, f"{seed}: {verdict}"


@pytest.mark.parametrize("shape", [{}, {"and_share": 0}, {"costs": range(-2, 5), "cyclic": False}])
def test_solve_keeps_the_theorems_whatever_h_says(shape):
    for seed in range(30):
        graph = random_graph(seed, **shape)
        verdict = verify.run(graph, andor.solve(graph, h=lambda node: 7 * node % 9, trace=True))
        assert verdict, f"{seed}: {verdict}"


def test_a_custom_f1_is_bounded_only_if_it_is_optimistic():
    def statuses(f1):
        graphs = map(random_graph, range(30))
        runs = (verify.run(g, andor.gbf_star(g, f1=f1, trace=True), f1=f1) for g in graphs)
        return [run.theorems["C*-bounded base"].status for run in runs if run]

    optimistic = statuses(lambda base: base.cost)
    assert len(optimistic) == 30
    assert "held" in optimistic
    assert statuses(lambda base: base.cost + 99) == ["not applicable"] * 30


def test_landmarks_are_judged_by_the_h_in_the_trace():
    graph = andor.prepare(reopening_trap(), landmarks=2)
    verdict = verify.run(graph, andor.astar(graph, trace=True))
    assert verdict.holds
    assert verdict.theorems["C*-bounded OPEN node"]


def test_each_theorem_says_which_precondition_fails():
    graph = reopening_trap()
    theorems = verify.run(graph, andor.astar(graph, h={"a": 4}, trace=True)).theorems
    assert theorems["optimal cost"].status == theorems["shallowest OPEN node"].status == "held"
    assert str(theorems["no reopening"]) == "not applicable: h is not consistent at 'a'"
    theorems = verify.run(graph, andor.astar(graph, h={"a": 9}, trace=True)).theorems
    assert str(theorems["expanded set"]) == "not applicable: h is not admissible at 'a'"
    with pytest.raises(andor.ProblemError, match="trace=True"):
        verify.run(graph, andor.astar(graph))


def scripted(graph, order, h=None, lowers=True, reopens=True):
    """A run that claims to be A*, and selects the nodes in the given order."""
    h, trace = h or {}, Trace("scripted", {"selects_by": "g + h"})

    def arrival(node, parent, weight, g):
        return Arrival(node, parent, weight, None, g, h.get(node, 0), g + h.get(node, 0))

    known, closed = {"s": arrival("s", None, 0, 0)}, set()
    for node in order:
        step = PathStep(trace, len(trace), node, node == "t", known[node])
        step.root = None if trace else known["s"]
        trace.steps.append(step)
        closed.add(node)
        for child, link in graph[node].items():
            g = step.g + link["weight"]
            improves = lowers and child in known and g < known[child].g
            if child not in known or (improves and (reopens or child not in closed)):
                known[child] = arrival(child, node, link["weight"], g)
                step.generated.append(known[child])
    detour = known["t"].g == 6
    result = andor.astar(graph, h=h, without=["a"] if detour else [])
    return attrs.evolve(result, trace=trace, query=attrs.evolve(result.query, without=()))


def test_a_scripted_run_that_is_right_passes():
    graph = reopening_trap()
    assert verify.run(graph, scripted(graph, "samt"))
    assert verify.run(graph, scripted(graph, "smamt", {"a": 4}))


@pytest.mark.parametrize(
    ("order", "fault", "caught_by"),
    [
        (
            "smat",
            {"h": {"a": 4}, "reopens": False},
            {"legal steps", "shallowest OPEN node", "C*-bounded OPEN node", "optimal cost"},
        ),
        ("samt", {"lowers": False}, {"shallowest OPEN node", "no reopening", "lower bound"}),
        ("smt", {}, {"expansions within C*", "expanded set", "expanded set, consistent h"}),
        (["s", "far", *"amt"], {}, {"bounded expansion", "expansions within C*", "expanded set"}),
        ("smamt", {}, {"legal steps", "no reopening"}),
    ],
    ids=["no reopening", "g never lowered", "early termination", "too far", "wrong order"],
)
def test_broken_runs_are_caught(order, fault, caught_by):
    graph = reopening_trap()
    verdict = verify.run(graph, scripted(graph, order, **fault))
    assert verdict.holds is False
    assert violations(verdict) >= caught_by
    assert f"violated at step {verdict.counterexample.step + 1}" in verdict.message


@pytest.mark.parametrize(
    "tamper",
    [
        lambda steps: steps.pop(0),
        lambda steps: steps.pop(1),
        lambda steps: steps.pop(),
        lambda steps: steps.clear(),
        lambda steps: steps.reverse(),
        lambda steps: steps.insert(1, steps[1]),
        lambda steps: steps[0].generated.pop(),
        lambda steps: setattr(steps[1], "node", "far"),
        lambda steps: setattr(steps[1], "solved", True),
        lambda steps: steps[0].generated.append(attrs.evolve(steps[0].generated[0], place="t")),
        lambda steps: steps[0].generated.append(attrs.evolve(steps[0].generated.pop(), g=8, f=8)),
        lambda steps: steps[0].generated.append(attrs.evolve(steps[0].generated.pop(), f=20)),
        lambda steps: steps[0].generated.append(attrs.evolve(steps[0].generated.pop(), h=1)),
    ],
)
def test_tampered_path_traces_are_caught(tamper):
    graph = reopening_trap()
    result = andor.astar(graph, trace=True)
    tamper(result.trace.steps)
    assert "legal steps" in violations(verify.run(graph, result))


def test_false_claims_are_caught():
    graph = reopening_trap()
    result = andor.astar(graph, trace=True)
    assert "valid solution" in violations(verify.run(graph, attrs.evolve(result, cost=4)))
    assert "completeness" in violations(
        verify.run(graph, attrs.evolve(result, status="unsolvable"))
    )
    graph.add_move("s", "t", 50)
    for search, name in [
        (partial(andor.astar, inflate=2), "weighted bound"),
        (partial(andor.focal, epsilon=1), "epsilon bound"),
    ]:
        result = search(graph, trace=True)
        assert verify.run(graph, result).theorems[name]
        dear = search(graph, without=["m"], trace=True)
        assert name in violations(verify.run(graph, attrs.evolve(dear, query=result.query)))


def test_dominance_compares_two_runs():
    graph = reopening_trap()
    h = {"s": 5, "a": 4, "m": 3, "far": 1}
    blind = andor.astar(graph, trace=True)
    informed = andor.astar(graph, h=h, trace=True)
    assert verify.run(graph, informed, less_informed=blind).theorems["dominance"]
    assert not verify.run(graph, blind, less_informed=informed).theorems["dominance"].applicable
    wasteful = scripted(graph, ["s", "far", *"amt"], h)
    assert "dominance" in violations(verify.run(graph, wasteful, less_informed=blind))


def test_tampered_bases_are_caught():
    graph = andor.AndOrGraph(start="s")
    graph.add_or("s", {"a": 1, "dear": 10})
    graph.add_and("a", ["x", "y"])
    for goal in ("x", "y", "dear"):
        graph.add_goal(goal, 1)

    def caught(tamper):
        result = andor.ao_star(graph, trace=True)
        assert verify.run(graph, result)
        tamper(result.trace.steps)
        return violations(verify.run(graph, result))

    assert caught(lambda steps: steps[-1].base.listing["a"][1].pop("y")) == {"solution bases"}
    assert caught(lambda steps: steps.pop()) == {"solution bases"}
    assert caught(lambda steps: steps[0].expanded.clear()) == {"solution bases"}
    assert "C*-bounded base" in caught(lambda steps: setattr(steps[1].base, "value", 4))


def test_a_run_on_an_endless_space_is_undecided():
    line = andor.Problem(0, lambda n: [(n + 1, 1), (n - 1, 1)], 5)
    verdict = verify.run(line, andor.astar(line, trace=True), max_nodes=100)
    assert verdict.holds is None
    assert verdict.theorems["legal steps"]
    assert verify.run(line, andor.astar(line, trace=True), time_limit=0).holds is None
