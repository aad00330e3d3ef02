"""Expected cost on a graph with cycles: the cheapest policy that is sure to reach a goal."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

import attrs

from andor.expected.markov import LARGEST_FLOAT, Chain
from andor.expected.policy_iteration import Action, Component, NegativeCycle
from andor.model.attributes import Node
from andor.model.labeling import solved_nodes
from andor.model.listings import Listing, usable_children
from andor.model.measures import MEASURES
from andor.support.errors import ProblemError
from andor.support.lazy import nothing
from andor.support.limits import Check
from andor.support.numbers import add, to_float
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
    is_proved: bool = True  # else floats were too coarse to rule out a cheaper one

    def children(self, node: Node) -> Iterable[Node] | None:
        """Return where the policy may go from a node, or None at a tip."""
        if node in self.tips:
            return None
        return [self.choices[node]] if node in self.choices else self.listing[node][1]


def best_policy(listing: Listing, start: Node, tips: Mapping[Node, Any], check: Check) -> Policy:
    """Solve a listing exactly. ``tips`` gives the open tips that may be used, with their costs."""
    policy = Policy(listing, tips, solved_nodes(listing, True, check, tips))
    values = policy.values
    options: dict[Node, list[Node]] = {}

    def below(node: Node) -> list[Node]:
        options[node] = [each for each in usable_children(*listing[node]) if each in policy.hopeful]
        return options[node]

    roots = [node for node in (listing if start is None else [start]) if node in policy.hopeful]
    for component in components(roots, below, check):
        node = component[0]
        attributes, links = listing[node]
        if len(component) > 1 or node in options[node]:
            _solve_component(policy, component, options, check)
        elif node in tips:
            values[node] = tips[node]
        else:
            children = options[node]
            if children and attributes["kind"] == "or":
                prices = [add(links[child]["weight"], values[child]) for child in children]
                children = [children[prices.index(min(prices))]]
                policy.choices[node] = children[0]
            values[node] = MEASURES["expected"].value(
                attributes, [(links[child], values[child]) for child in children]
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


def _solve_component(
    policy: Policy, component: list[Node], options: Mapping[Node, list[Node]], check: Check
) -> None:
    listing, values = policy.listing, policy.values
    component = component[::-1]  # nearest the way out first, as a rule, which suits the sweeps
    state_of = {node: state for state, node in enumerate(component)}
    kinds = set()
    for node in component:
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
        for node in component
    ]
    solver = Component(actions, float in kinds, check)
    try:
        places, costs = solver.solve()
    except NegativeCycle as cycle:
        raise ProblemError(
            f"the cycle {cycle_name(component[state] for state in cycle.states)} has a negative "
            "expected cost, so going round it more often is always cheaper"
        ) from None
    policy.is_proved &= solver.is_proved
    for node, place, cost in zip(component, places, costs, strict=True):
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
