"""Proof-number search (Allis, 1994), depth first with thresholds (Nagai, 2002).

A node's proof and disproof numbers estimate how many tips would settle it either way. They only
guide the search: a node counts as solved or unsolvable once its children prove it.

A node that waits for one on the current path is set aside, not failed. Nodes that wait only for
each other are unsolvable; they are found as Tarjan finds components.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from heapq import heapify, heappop, heapreplace
from typing import Unpack

import attrs

from andor.model.attributes import Node
from andor.model.graphs import graph_of
from andor.model.listings import Listing, usable_children
from andor.model.measures import MeasureLike
from andor.model.measures.built_in import UNSTATED
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.reduction.solve import solve
from andor.results.bases import Base
from andor.results.frontier import Frontier
from andor.results.result import Findings, Result
from andor.results.run import Found, Grounds, Options, Run
from andor.support.errors import ProblemError
from andor.support.lazy import given, nothing
from andor.support.limits import UNLIMITED, Stop
from andor.support.numbers import INF
from andor.support.wording import quote

# A tip counts 16 and each level 1, so that no endless line of forced moves starves the others.
_TIP = 16
_VISITS_PER_EXPANSION = 8


@attrs.define(eq=False, repr=False)
class _Position:
    node: Node
    is_and: bool
    solved: bool | None = None
    numbers: tuple[int, int] = (_TIP, _TIP)
    children: "list[_Position] | None" = None  # None until it is expanded
    parents: "list[_Position]" = attrs.Factory(list)
    unsettled: int = 0  # children
    proof: "list[_Position] | None" = None  # the children that solved it
    settled_at: int = 0  # expansions by then
    place: int | None = None  # in the waiting list


@attrs.define(eq=False, repr=False)
class _Visit:
    """A position on the current path, until its numbers reach ``limits``.

    It takes the least of its children's numbers on its own side (proof at OR, disproof at AND),
    and their ``total`` on the other.
    """

    position: _Position
    above: "_Visit | None"
    limits: tuple[int, int]
    place: int
    waits_for: int  # the earliest place in the waiting list that it depends on
    options: list[tuple[int, int, int, _Position]] = attrs.Factory(list)  # own, other, order
    total: int = 0


class _Search:
    """One attempt at a proof. ``hopeful`` says how to count tips that cannot be expanded."""

    def __init__(self, graph: Frontier, hopeful: bool) -> None:
        self.graph = graph
        self.hopeful = hopeful
        self.check = graph.view.budget.check
        self.positions: dict[Node, _Position] = {}
        self.waiting: list[_Position] = []  # the current path, and what was set aside along it
        self.visits = self.expansions = 0
        self.unwind_to = UNLIMITED  # the earliest place on the path that has been settled
        self.on_cycle: Node = None
        self.root = self._position(graph.view.start)

    def run(self) -> bool:
        """Say whether the start is solved."""
        visit: _Visit | None = None
        while self.root.solved is None:
            self.check()
            if visit is None:
                visit = self._enter(self.root, None, (UNLIMITED, UNLIMITED))
            elif visit.place >= self.unwind_to:
                visit = self._leave(visit)
            elif not self._refresh(visit):
                visit = self._set_aside(visit)
            else:
                visit = self._move(visit)
        return self.root.solved

    def _move(self, visit: _Visit) -> _Visit | None:
        """Go down to the most proving child, or back up if another line is now easier."""
        options, is_and = visit.options, visit.position.is_and
        own, other, _, child = options[0]
        numbers = (own + 1, min(visit.total, UNLIMITED // 4))
        visit.position.numbers = numbers[::-1] if is_and else numbers
        own_limit, other_limit = visit.limits[::-1] if is_and else visit.limits
        # Numbers go stale where lines cross, and could keep the search wandering. So while it has
        # made too many visits for its expansions, it stays on its line.
        may_leave = self.visits < _VISITS_PER_EXPANSION * self.expansions
        if may_leave and (numbers[0] >= own_limit or numbers[1] >= other_limit):
            return self._leave(visit)
        second = min([option[0] for option in options[1:3]], default=UNLIMITED)
        # Staying an eighth longer saves going to and fro between two lines.
        limits = (min(own_limit - 1, second + second // 8 + 1), other_limit - numbers[1] + other)
        return self._enter(child, visit, limits[::-1] if is_and else limits)

    def _enter(self, position: _Position, above: _Visit | None, limits: tuple[int, int]) -> _Visit:
        place = position.place = len(self.waiting)
        self.waiting.append(position)
        self.visits += 1
        visit = _Visit(position, above, limits, place, place)
        if position.children is None:
            self._expand(visit)
        for order, child in enumerate(position.children or ()):
            if child.solved is None:
                own, other = child.numbers[::-1] if position.is_and else child.numbers
                # What is waiting goes first, to be noticed at once.
                visit.options.append((own if child.place is None else 0, other, order, child))
                visit.total += other
        heapify(visit.options)
        return visit

    def _refresh(self, visit: _Visit) -> bool:
        """Bring the best option up to date, and say whether the visit has one to follow."""
        options, is_and = visit.options, visit.position.is_and
        while options:
            old_own, old_other, order, child = options[0]
            if child.solved is None and child.place is None:
                own, other = child.numbers[::-1] if is_and else child.numbers
                if own == old_own and other == old_other:
                    return True
                visit.total += other - old_other
                heapreplace(options, (own, other, order, child))
                continue
            visit.total -= heappop(options)[1]
            if child.solved is None and child.place is not None:
                visit.waits_for = min(visit.waits_for, child.place)
                self.on_cycle = child.node
                if is_and:
                    break
        return False

    def _leave(self, visit: _Visit) -> _Visit | None:
        """Step back, and take up again whatever was set aside below."""
        while len(self.waiting) > visit.place:
            self.waiting.pop().place = None
        if visit.above is None or visit.above.place < self.unwind_to:
            self.unwind_to = UNLIMITED
        return visit.above

    def _set_aside(self, visit: _Visit) -> _Visit | None:
        if visit.above is not None and visit.waits_for < visit.place:
            visit.above.waits_for = min(visit.above.waits_for, visit.waits_for)
            return visit.above
        for position in self.waiting[visit.place :]:
            self._settle(position, False)
        return visit

    def _position(self, node: Node) -> _Position:
        graph = self.graph
        attributes = graph.listing[node][0]
        position = self.positions[node] = _Position(node, attributes["kind"] == "and")
        if attributes["cost"] == INF or graph.estimates.get(node) == INF:
            position.solved = False
        elif attributes["goal"]:
            position.solved, position.proof = True, []
        elif node in graph.closed_off:
            position.solved = self.hopeful
        return position

    def _expand(self, visit: _Visit) -> None:
        graph, tip = self.graph, visit.position
        if tip.node in graph.tips:
            base = partial(self.base, visit, self.expansions) if graph.trace is not None else None
            graph.grow(tip.node, base)
        self.expansions += 1
        known = [tip]  # the tip, and its rules
        for position in known:
            position.children = []
            for node in usable_children(*graph.listing[position.node]):
                child = self.positions.get(node)
                if child is None:
                    self.check()
                    child = self._position(node)
                    if child.solved is None and node not in graph.tips:
                        known.append(child)
                position.children.append(child)
        for position in reversed(known):
            self._weigh(position)

    def _weigh(self, position: _Position) -> None:
        """Give a newly expanded position its numbers, or settle it by what is known."""
        children, is_and = position.children or [], position.is_and
        unsettled = [child for child in children if child.solved is None]
        decisive = next((child for child in children if child.solved is (not is_and)), None)
        if decisive is not None:
            self._settle(position, not is_and, decisive)
        elif not unsettled:
            self._settle(position, is_and and bool(children))
        else:
            position.unsettled = len(unsettled)
            for child in unsettled:
                child.parents.append(position)
            own = min([child.numbers[is_and] for child in unsettled]) + 1
            other = min(sum([child.numbers[not is_and] for child in unsettled]), UNLIMITED // 4)
            position.numbers = (other, own) if is_and else (own, other)

    def _settle(self, position: _Position, solved: bool, cause: _Position | None = None) -> None:
        """Label a position, and every ancestor that it decides."""
        stack = [(position, cause)]
        while stack:
            self.check()
            position, cause = stack.pop()
            if position.solved is not None:
                continue
            position.solved, position.settled_at = solved, self.expansions
            if solved:
                position.proof = position.children if position.is_and or not cause else [cause]
            if position.place is not None:
                self.unwind_to = min(self.unwind_to, position.place)
            for parent in position.parents:
                if parent.is_and == solved:  # it needs all its children to agree
                    parent.unsettled -= 1
                    if parent.unsettled:
                        continue
                stack.append((parent, position))

    def base(self, visit: _Visit | None, expansions: int) -> Base:
        """Return the path down to a visit as a base, with the proofs found by then."""
        path: dict[Node, list[_Position] | None] = {}
        below = None
        while visit is not None:
            position = visit.position
            if below is None:
                path[position.node] = None
            else:
                path[position.node] = position.children if position.is_and else [below]
            below, visit = position, visit.above

        def chosen(node: Node) -> Iterable[Node] | None:
            position = self.positions[node]
            children = path.get(node, position.proof if position.settled_at <= expansions else None)
            return None if children is None else [child.node for child in children]

        measure = self.graph.view.measure
        base = self.graph.base(chosen, {}, measure if measure.is_recursive else UNSTATED)
        base.value = base.estimate
        return base

    def solution(self) -> Listing:
        """Return the proof of the start."""
        return self.graph.part(lambda node: [c.node for c in self.positions[node].proof or ()])


def proof_number(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    measure: MeasureLike | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find any solution, working where the fewest tips would prove or disprove the start.

    In a game, the OR nodes are the prover's turns and the solution graph is a winning strategy.
    Costs are added up afterwards, so ``optimal`` is False. Of ``h``, only infinity counts.

    >>> import andor
    >>> def takes(position):  # take one or two matches; whoever takes the last wins
    ...     matches, mine = position
    ...     return [((matches - n, not mine), 1) for n in (1, 2) if n <= matches]
    >>> game = andor.Problem((7, True), takes, {(0, False)}, kind=lambda p: "or" if p[1] else "and")
    >>> andor.proof_number(game).choices[7, True]
    (6, False)
    """
    run = Run("proof_number", problem, start, goal, options, measure)
    view, found = run.view, None
    graph = Frontier(run, view)
    with run:
        search = _Search(graph, hopeful=False)
        if search.run():
            cost = view.measure.cost(search.solution(), view.start)
            run.budget.check_cost(cost)
            found = Found(cost, search.solution, cost)
            graph.step(view.start, partial(search.base, None, search.expansions), solved=True)
        elif graph.closed_off and (search := _Search(graph, hopeful=True)).run():
            raise Stop("unexpanded")
        elif view.measure.may_loop and search.on_cycle is not None:
            raise ProblemError(
                f"node {quote(search.on_cycle)} is on a cycle, and under expected cost a policy "
                "may loop, which proof_number never tries; use lao_star"
            )
    findings = Findings()
    if run.reason == "max_cost" or (run.reason and view.measure.may_loop):
        # What it generated may hold a cheaper solution, or a policy that loops.
        held, seconds = graph_of(graph.explored()), run.overtime.remaining()
        with suppress(ProblemError):  # a cycle that gains, so that none is the best
            if best := solve(held, view.start, measure=view.measure.public, time_limit=seconds):
                findings = best.findings
                found = Found(best.cost, given(findings.solution() or {}), best.cost)
    findings.explored, findings.dead_ends = graph.explored, nothing
    grounds = Grounds(estimates=graph.estimates.values())
    return run.result(found, -INF, grounds, findings)
