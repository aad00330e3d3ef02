"""LAO*: heuristic search for the cheapest policy, which may loop (Hansen and Zilberstein, 2001).

Passes over the marked policy expand its tips and revise its estimates, in floats. They only guide:
what the search reports comes from solving the explored graph exactly.
"""

from collections.abc import Iterable
from functools import partial
from heapq import heappop, heappush
from typing import Any, Literal, TypeAlias, Unpack

import attrs

from andor.expected.explored import Policies
from andor.model.attributes import Node
from andor.model.listings import Listing, usable_children
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.model.views.view import View
from andor.results.bases import Base
from andor.results.frontier import Frontier
from andor.results.result import Result
from andor.results.run import Options, Run
from andor.support.errors import ProblemError
from andor.support.numbers import INF, to_float
from andor.support.wording import quote

_VISITS_PER_EXPANSION = 24  # a longer pass expands below its tips too, or depth would be quadratic
_IDLE_PASSES = 10  # over the whole graph, without a tip, that cost about one exact solution
_GROWTH = 4  # of the graph between exact solutions, which alone see that a loop is hopeless


@attrs.define(eq=False, repr=False)
class _State:
    node: Node
    value: float
    is_open: bool
    is_and: bool
    cost: float  # its own; at an AND node with the weights
    links: "list[tuple[_State, float]]" = attrs.Factory(list)  # with p, or under OR the weight
    marked: "list[_State]" = attrs.Factory(list)
    last_pass: int = 0


_Route: TypeAlias = "tuple[_State, _Route | None]"  # a state, and the way to its parent


class _Search:
    def __init__(self, policies: Policies) -> None:
        self.policies = policies
        self.graph = graph = policies.graph
        self.check = graph.view.budget.check
        self.states: dict[Node, _State] = {}
        self.passes = 0
        self.marks: list[tuple[Node, list[_State]]] = []  # every change, if the run is observed
        self._take_in(graph.listing)
        self.start = self.states[graph.view.start]

    def run(self) -> None:
        """Search until the optimistic policy has no tip left to expand, or costs too much."""
        budget = self.graph.view.budget
        visits = solved_size = 0
        while True:
            inner, tips = self._walk()
            size = len(self.states)
            visits += len(inner)
            too_dear = not budget.affords(self.start.value)
            stalled = not tips
            if stalled and visits < _IDLE_PASSES * size and not too_dear and self._revise(inner):
                continue
            if stalled or too_dear or size >= _GROWTH * solved_size:
                bound = self._solve()
                if bound == INF or not budget.affords(bound):
                    return
                inner, tips = self._walk()
                if bound == -INF:  # among negative costs, a tip without an h may hide any gain
                    tips += self._guessed()
                if not tips:
                    if self.policies.passes_closed_tips or not self.graph.closed_off:
                        return
                    self.policies.passes_closed_tips = True  # a dearer policy may do without them
                    solved_size = 0
                    continue
                solved_size = size
            if stalled:
                # Cheap loops hide the tips from the passes, so this exact solution must pay off.
                self._expand([self.start, *tips], len(tips) + budget.expanded // 4, INF)
            else:
                self._expand(tips, max(len(tips), visits // _VISITS_PER_EXPANSION), 0.0)
            self._revise(inner)
            visits = 0

    def _guessed(self) -> list[_State]:
        tips = [self.states[tip] for tip in self.graph.tips if tip not in self.graph.estimates]
        return [tip for tip in tips if tip.is_open]

    def _solve(self) -> Any:
        """Solve the explored graph exactly, go on from that, and return a lower bound."""
        # When the time is up, it may be too late to look for a solution.
        policy = self.policies.revise(self.check, wants_sure=self.graph.view.budget.deadline < INF)
        for node, state in self.states.items():
            self.check()
            if node not in policy.hopeful:
                state.value = INF
            elif node in policy.values:
                state.value = min(to_float(policy.values[node]), 1e300)
                if node in policy.choices:
                    self._mark(state, [self.states[policy.choices[node]]])
        return self.policies.estimate

    def _walk(self) -> tuple[list[_State], list[_State]]:
        """Return the marked policy's inner nodes, children first, and its tips."""
        self.passes = number = self.passes + 1
        inner, tips = [], []
        stack = [(self.start, iter([self.start]))]
        while stack:
            self.check()
            for state in stack[-1][1]:
                if state.last_pass != number:
                    state.last_pass = number
                    if state.value == INF:
                        continue
                    if state.is_open:
                        tips.append(state)
                    elif state.links:
                        stack.append((state, iter(state.marked)))
                        break
            else:
                inner.append(stack.pop()[0])
        return inner[:-1], tips

    def _revise(self, states: Iterable[_State]) -> bool:
        """Give each state the value of its best link, and say whether anything changed."""
        changed = False
        for state in self.graph.view.budget.paced(states):
            if state.is_and:
                value = state.cost
                for child, p in state.links:
                    value += p * child.value
            else:
                value, best = INF, state.links[0][0]
                for child, weight in state.links:
                    price = weight + child.value
                    if price < value or (price == value and child in state.marked):
                        value, best = price, child
                value += state.cost
                if best not in state.marked:
                    self._mark(state, [best])
                    changed = True
            changed = changed or abs(value - state.value) > 1e-6 * abs(value)
            state.value = value
        return changed

    def _mark(self, state: _State, children: list[_State]) -> None:
        if self.graph.trace is not None and (not children or children != state.marked):
            self.marks.append((state.node, children))
        state.marked = children

    def _expand(self, roots: list[_State], most: int, reach: float) -> None:
        """Expand up to ``most`` tips, from ``roots`` down, by how little they add to the estimate.

        Those that add more than ``reach`` are left, though it grows as estimates rise. Unless it
        is infinite, only new ground is crossed.
        """
        heap: list[tuple[float, int, _Route]] = [
            (0.0, order, (root, None)) for order, root in enumerate(roots)
        ]
        order, seen = len(heap), set()
        goes_deeper = most > sum([root.is_open for root in roots])
        fresh: dict[_State, None] = {}
        while heap and most > 0 and heap[0][0] <= reach:
            self.check()
            excess, _, route = heappop(heap)
            state = route[0]
            if state in seen:
                continue
            seen.add(state)
            if state.is_open:
                most -= 1
                estimate = state.value
                base = (
                    partial(self._base, len(self.marks), route)
                    if self.graph.trace is not None
                    else None
                )
                inner = self._take_in(self.graph.grow(state.node, base))
                fresh.update(dict.fromkeys(reversed(inner)))
                excess += max(state.value - estimate, 0)
                reach = max(reach, excess)
            if goes_deeper and (state in fresh or reach == INF):
                for child, weight in state.links:
                    regret = 0 if state.is_and else weight + child.value + state.cost - state.value
                    if child.value < INF and child not in seen:
                        order += 1
                        heappush(heap, (excess + max(regret, 0), order, (child, route)))
        self._revise(reversed(fresh))

    def _take_in(self, entries: Listing) -> list[_State]:
        """Make states of new and newly expanded nodes, and return those with links, tip last."""
        graph, states = self.graph, self.states
        for node, (attributes, _) in entries.items():
            if node not in states:
                cost = to_float(attributes["cost"])
                value = to_float(graph.estimates.get(node, 0)) if node in graph.tips else cost
                is_open = node in graph.tips and node not in graph.closed_off
                states[node] = _State(node, value, is_open, attributes["kind"] == "and", cost)
        inner = []
        for node, (attributes, links) in reversed(entries.items()):
            if attributes["goal"] or node in graph.tips:
                continue
            state = states[node]
            state.is_open = False
            for child in usable_children(attributes, links):
                self.check()
                factor = to_float(links[child]["p" if state.is_and else "weight"])
                state.links.append((states[child], factor))
                if state.is_and:
                    state.cost += factor * to_float(links[child]["weight"])
            if state.is_and or not state.links:
                self._mark(state, [child for child, _ in state.links])
            if state.links:
                inner.append(state)
            else:
                state.value = INF
        self._revise(inner)
        return inner

    def _base(self, changes: int, route: _Route) -> Base:
        """Return the policy that was marked after so many changes, turned to follow a route."""
        marks = dict(self.marks[:changes])
        while route[1] is not None:
            child, route = route[0], route[1]
            if not route[0].is_and:
                marks[route[0].node] = [child]

        def chosen(node: Node) -> list[Node] | None:
            if node in marks:
                return [child.node for child in marks[node]]
            return [] if self.graph.listing[node][0]["goal"] else None

        return self.policies.base(chosen)


def lao_star(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    measure: Literal["expected"] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find the policy that reaches a goal with probability 1 at the least expected cost.

    An AND node is a chance, whose links have probabilities ``p``. The policy may loop. It is the
    cheapest if ``h`` never exceeds a node's true expected cost.

    >>> import andor
    >>> toss = andor.AndOrGraph(start="toss")
    >>> toss.add_and("toss", {"heads": {"p": 0.5}, "toss": {"p": 0.5}}, cost=1)
    >>> toss.add_goal("heads")
    >>> andor.lao_star(toss).cost
    2.0
    """
    if measure not in (None, "expected"):
        raise ProblemError(f"lao_star minimises expected cost, not {quote(measure)}; use ao_star")
    run = Run("lao_star", problem, start, goal, options, "expected")
    return run_lao_star(run, run.view)


def run_lao_star(run: Run, view: View) -> Result:
    """Run LAO* on a view whose measure is expected cost."""
    policies = Policies(Frontier(run, view))
    with run:
        _Search(policies).run()
    return policies.result()
