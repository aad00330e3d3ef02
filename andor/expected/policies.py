"""Expected cost on a graph with cycles: the cheapest policy that is sure to reach a goal."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

import attrs

from andor.expected.markov import LARGEST_FLOAT, Chain
from andor.expected.policy_iteration import Action, NegativeCycle, Ring
from andor.model.attributes import Node
from andor.model.graphs import Listing
from andor.model.measures import node_value
from andor.model.views.view import View
from andor.reduction.frontier import Chosen, Frontier
from andor.reduction.pacing import Check
from andor.reduction.solvability import solved_nodes, usable_children
from andor.results.bases import Base
from andor.results.result import Findings, Result
from andor.support.collector import without_full_collections
from andor.support.errors import ProblemError
from andor.support.lazy import nothing
from andor.support.limits import Stop
from andor.support.numbers import INF, add, exceeds, to_float
from andor.support.walks import components
from andor.support.wording import cycle_name, quote


@attrs.define
class Policy:
    """The best child of each OR node that a sure policy can reach, and each such node's cost."""

    listing: Listing
    tips: Mapping[Node, Any]
    hopeful: set[Node]  # the nodes from which some policy is sure to reach a goal or a tip
    values: dict[Node, Any] = attrs.Factory(dict)
    choices: dict[Node, Node] = attrs.Factory(dict)

    def children(self, node: Node) -> Iterable[Node] | None:
        """Return where the policy may go from a node, or None at a tip."""
        if node in self.tips:
            return None
        return [self.choices[node]] if node in self.choices else self.listing[node][1]


@without_full_collections
def best_policy(listing: Listing, start: Node, tips: Mapping[Node, Any], check: Check) -> Policy:
    """Solve a listing exactly. ``tips`` gives the open tips that may be used, with their costs."""
    policy = Policy(listing, tips, solved_nodes(listing, True, check, tips))
    values = policy.values
    options: dict[Node, list[Node]] = {}

    def below(node: Node) -> list[Node]:
        options[node] = [each for each in usable_children(*listing[node]) if each in policy.hopeful]
        return options[node]

    for ring in components([start] if start in policy.hopeful else [], below, check):
        node = ring[0]
        attributes, links = listing[node]
        if len(ring) > 1 or node in options[node]:
            _solve_ring(policy, ring, options, check)
        elif node in tips:
            values[node] = tips[node]
        else:
            children = options[node]
            if children and attributes["kind"] == "or":
                prices = [add(links[child]["weight"], values[child]) for child in children]
                children = [children[prices.index(min(prices))]]
                policy.choices[node] = children[0]
            values[node] = node_value(
                "expected", attributes, [(links[child], values[child]) for child in children]
            )
    return policy


def _arithmetic(kinds: set[type]) -> tuple[Callable[[Any], Any], Callable[[Any], Any]]:
    """Return how to read numbers of these types so that they mix, and how to give them back."""
    if float in kinds:
        return to_float, float
    if Decimal in kinds:
        return Fraction, partial(add, Decimal(0))
    return _same, Fraction if Fraction in kinds else _same


def _same(number: Any) -> Any:
    return number


def _solve_ring(
    policy: Policy, ring: list[Node], options: Mapping[Node, list[Node]], check: Check
) -> None:
    listing, values = policy.listing, policy.values
    ring = ring[::-1]  # nearest the way out first, as a rule, which suits the sweeps
    state_of = {node: state for state, node in enumerate(ring)}
    kinds = set()
    for node in ring:
        check()
        attributes, links = listing[node]
        kinds.add(type(attributes["cost"]))
        for child in options[node]:
            kinds.add(type(links[child]["weight"]))
            kinds.add(type(values.get(child, 0)))
            if attributes["kind"] == "and":
                kinds.add(type(links[child]["p"]))
    read, give = _arithmetic(kinds)

    def action(node: Node, children: Iterable[Node]) -> Action:
        check()
        attributes, links = listing[node]
        cost, row, leaving = read(attributes["cost"]), {}, read(0)
        for child in children:
            p = read(links[child]["p"] if attributes["kind"] == "and" else 1)
            cost += p * read(links[child]["weight"])
            if child in state_of:
                row[state_of[child]] = p
            else:
                cost += p * read(values[child])
                leaving += p
        return Action(cost, row, leaving)

    actions = [
        [action(node, options[node])]
        if listing[node][0]["kind"] == "and"
        else [action(node, [child]) for child in options[node]]
        for node in ring
    ]
    try:
        places, costs = Ring(actions, float in kinds, check).solve()
    except NegativeCycle as cycle:
        raise ProblemError(
            f"the cycle {cycle_name(ring[state] for state in cycle.states)} has a negative "
            "expected cost, so going round it more often is always cheaper"
        ) from None
    for node, place, cost in zip(ring, places, costs, strict=True):
        if float in kinds and not abs(cost) < LARGEST_FLOAT:
            raise ProblemError(
                f"node {quote(node)}: its expected cost is too large for floats; use Fractions"
            )
        values[node] = give(cost)
        if listing[node][0]["kind"] == "or":
            policy.choices[node] = options[node][place]


def expected_visits(solution: Listing) -> dict[Node, Any]:
    """Return how often a policy visits each node, on average. Its start is listed first."""
    state_of = {node: state for state, node in enumerate(solution)}
    rows = [
        {state_of[c]: link["p"] if attributes["kind"] == "and" else 1 for c, link in links.items()}
        for attributes, links in solution.values()
    ]
    read, give = _arithmetic({type(p) for row in rows for p in row.values()})
    rows = [{state: read(p) for state, p in row.items()} for row in rows]
    chain = Chain(rows, [read(0 if row else 1) for row in rows], nothing)
    visits = chain.visits([read(1)] + [read(0)] * (len(rows) - 1))
    return dict(zip(solution, map(give, visits), strict=True))


def base_of(graph: Frontier, chosen: Chosen) -> Base:
    """Return a partial policy as a solution base, which may loop."""
    start = graph.view.start
    listing, tips = graph.part(chosen)
    estimates = {tip: graph.estimates.get(tip, 0) for tip in tips}
    values = dict.fromkeys(listing, INF) | best_policy(listing, start, estimates, nothing).values
    so_far = best_policy(listing, start, dict.fromkeys(tips, 0), nothing).values.get(start, INF)
    base = Base(start, listing, estimates, "expected", values[start])
    vars(base).update(values=values, cost=so_far)
    return base


def optimistic_policy(graph: Frontier) -> Policy:
    """Solve the explored graph with h at its tips."""
    tips = {tip: h or 0 for tip, h in graph.tips.items() if h != INF}
    return best_policy(graph.listing, graph.view.start, tips, graph.view.budget.check)


def lower_bound(graph: Frontier, policy: Policy) -> Any:
    """Return what an optimistic policy proves. Among negative costs, 0 is no safe estimate."""
    bound = policy.values.get(graph.view.start, INF)
    guessed = any(h is None and tip in policy.values for tip, h in graph.tips.items())
    return -INF if guessed and graph.has_negative_cost() else bound


def conclude(graph: Frontier, policy: Policy, reason: str) -> Result:
    """Report an optimistic policy. ``reason`` says why the tips that it may need are still open."""
    start, budget = graph.view.start, graph.view.budget
    bound = lower_bound(graph, policy)
    if start not in policy.hopeful:
        return graph.result("unsolvable", lower_bound=INF)
    if budget.max_cost is not None and bound > budget.max_cost:
        return stopped(graph, policy, bound, "max_cost")
    if policy.tips and (bound == -INF or graph.part(policy.children)[1]):
        closed = best_policy(graph.listing, start, {}, budget.check)
        if exceeds(closed.values.get(start, INF), bound):
            return stopped(graph, policy, bound, reason)
        policy = closed

    def solution() -> Listing:
        return graph.part(policy.children)[0]

    # An h above the cost that remains on the solution is not admissible, and proves nothing.
    overrated = [n for n, h in graph.estimates.items() if exceeds(h, policy.values.get(n, INF))]
    optimal = not overrated or solution().keys().isdisjoint(overrated)
    if graph.observed:
        graph.step(start, partial(base_of, graph, policy.children), solved=True)
    findings = Findings(
        solution,
        values=lambda: {node: policy.values[node] for node in solution()},
        quantities=lambda: expected_visits(solution()),
    )
    cost = policy.values[start]
    bound = cost if optimal else -INF
    return graph.result(
        "solved", findings, cost=cost, value=cost, optimal=optimal, lower_bound=bound
    )


def stopped(graph: Frontier, policy: Policy | None, bound: Any, reason: str) -> Result:
    """Report a run that a limit ended, with the last policy that it had worked out."""
    base = nothing if policy is None else partial(base_of, graph, policy.children)
    return graph.result("stopped", Findings(base=base), lower_bound=bound, reason=reason)


@without_full_collections
def solve_expected(view: View) -> Result:
    """Find the cheapest policy of a finite problem by listing all of it, whatever h says."""
    graph = Frontier(view, "solve", {}, informed=False)
    try:
        queue = list(graph.tips)
        for tip in queue:
            if tip not in graph.closed_off:
                queue += [node for node in graph.expand(tip) if node in graph.tips]
        return conclude(graph, optimistic_policy(graph), "unexpanded")
    except Stop as stop:
        return stopped(graph, None, -INF, stop.reason)
