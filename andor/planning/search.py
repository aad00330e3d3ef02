"""The cheapest plan that can be carried out: branch and bound over integer programs.

The first program only balances what is made with what is used. Where its optimum is no plan, it is
split into cases that leave that optimum out and keep every plan. For a loop that comes to a halt
after some runs, either its ways run no more than that, or there is a first run beyond: a *turn*.
The runs before a turn get columns of their own, and must leave enough at hand for it. A halt
in working back from the end is split in the same way.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, pairwise
from typing import Any, TypeAlias

import attrs

from andor.model.attributes import Node
from andor.planning.orders import Amounts, Exact, Order, Stage, Way, Work, cost_of
from andor.planning.programs import LARGEST_FACTOR, Column, Program
from andor.planning.sequence import Halt, in_turns, trimmed
from andor.support.limits import Budget
from andor.support.numbers import INF

Counts: TypeAlias = dict[Way, int]  # the column that counts each way's runs


@attrs.frozen(eq=False)
class _Turn:
    """One run of a way, and the runs of its loop before that."""

    way: Way | None
    before: Counts


@attrs.frozen(eq=False)
class _Case:
    program: Program
    turns: dict[Stage, list[_Turn]]


class Search:
    """``best`` is the cheapest work so far, and none costs less than ``bound``.

    ``doubt`` says why a search that was not stopped proved less.
    """

    def __init__(self, order: Order, best: Work | None, budget: Budget) -> None:
        self.order, self.budget = order, budget
        self.best: Work | None = None
        self.cost: Any = INF
        self.bound: Any = 0
        self.doubt: str | None = None
        self.is_rounded = False  # the costs have more digits than the solver keeps
        self._runs: Counts = {way: at for at, way in enumerate(order.ways)}
        self._stages = list(order.stages(budget))
        if best is not None:
            self._offer(best)

    def _offer(self, work: Work) -> None:
        work = trimmed(work, self.order) if self.order.whole else work
        if (cost := cost_of(work)) < self.cost:
            self.best, self.cost = work, cost

    def run(self, most_cases: float) -> None:
        """Search, cheapest case first, until the bound meets the best.

        Loops and rounding may have cases without end, of which ``most_cases`` are tried.
        """
        root = self._balance()
        self.is_rounded = not root.cost_unit()[1]
        heap: list[tuple[Any, int, Iterator[_Case]]] = [(0, 0, iter([_Case(root, {})]))]
        tick, undecided, loop_cases = count(1), INF, 0
        while heap and heap[0][0] < self.cost:
            bound, _, cases = heap[0]
            self.bound = min(bound, undecided)
            if (case := next(cases, None)) is None:
                heappop(heap)
                continue
            loop_cases += bool(case.turns)
            if loop_cases > most_cases:
                self.doubt = self.doubt or "cases"
                return
            self.budget.count_expansion()
            solution = case.program.solve(self.budget)
            bound, split = max(bound, solution.bound), None
            if solution.values is not None and (bound < self.cost or not solution.is_best):
                split = self._judge(case, solution.values)
            if solution.stop is not None:
                self.bound = min(bound, self.cost) if case.program is root else self.bound
                raise solution.stop
            if split is None and solution.suspect is not None:
                split = _around(case, *solution.suspect)
                loop_cases += 1
            if split is not None:
                heappush(heap, (bound, next(tick), split))
            elif not solution.is_best:
                undecided, self.doubt = min(undecided, bound), "precision"
        self.bound = min(self.cost, undecided)

    def _balance(self) -> Program:
        """Return the program in which enough of everything is there by the end."""
        order, runs = self.order, self._runs
        program = Program(order.whole, [Column(w.cost, w.whole, 0, w.most) for w in order.ways])
        for item in self.budget.paced(order.makers):
            program.require(self._gains(item), order.lack(item))
        if not order.tools and not any(way.least for way in order.ways):
            return program
        # A switch needs a bound on its way's runs. A way without one is left to _judge.
        most = {way: n for way, n in self._most_runs().items() if n <= LARGEST_FACTOR}
        for way in most:
            if way.least:
                used = program.add(Column(high=1))
                program.require([(runs[way], 1), (used, -way.least)], 0)
                program.require([(runs[way], -1), (used, most[way])], 0)
        for tool, ways in order.tools.items():
            used = program.add(Column(high=1))
            program.require([*self._supply(tool), (used, -1)], -order.stock.get(tool, 0))
            for way in filter(most.__contains__, ways):
                program.require([(runs[way], -1), (used, most[way])], 0)
        return program

    def _gains(self, item: Node) -> list[tuple[int, Exact]]:
        ways = dict.fromkeys(self.order.makers[item] + self.order.users[item])
        return [(self._runs[way], way.gain(item)) for way in ways]

    def _supply(self, tool: Node) -> list[tuple[int, Exact]]:
        """Return what must come to 1 with the stock. In a steady state, the tool has to stay."""
        return [each for each in self._gains(tool) if each[1] > 0 or not self.order.whole]

    def _most_runs(self) -> dict[Way, Any]:
        """Bound the runs of each way in a plan that is cheapest and has no needless run."""
        order = self.order
        need: dict[Node, Any] = {i: order.lack(i) + (i in order.tools) for i in order.makers}
        most: dict[Way, Any] = {}
        for stage in self.budget.paced(reversed(self._stages)):
            for way in stage.ways:
                bounds = [way.most]
                if way.cost and self.best is not None:
                    bounds.append(way.runs_for(self.cost, way.cost))
                uses = [(need[item], each) for item, each in way.gives.items() if item in need]
                if not stage.loop and all(amount != INF for amount, _ in uses):
                    bounds.append(max(way.least, *(way.runs_for(*use) for use in uses)))
                most[way] = min(bounds)
                for item, amount in way.takes.items():
                    is_endless = INF in (need[item], most[way])
                    need[item] = INF if is_endless else need[item] + amount * most[way]
        return most

    def _judge(self, case: _Case, values: list[Exact]) -> Iterator[_Case] | None:
        """Take a solution as a plan, or return the cases that leave it out."""
        order, runs = self.order, self._runs
        for way, at in runs.items():
            if 0 < values[at] < way.least:
                either = case.program.copy().within(at, way.least)
                return _cases(case, either, case.program.copy().within(at, 0, 0))
        for tool, ways in order.tools.items():
            supply, lack = self._supply(tool), 1 - order.stock.get(tool, 0)
            if any(values[runs[way]] for way in ways):
                if sum(values[at] * each for at, each in supply) < lack:
                    having, lacking = case.program.copy(), case.program.copy()
                    having.require(supply, lack)
                    for way in ways:
                        lacking.within(runs[way], 0, 0)
                    return _cases(case, having, lacking)
        work: Work = []
        held = dict(order.stock)
        for stage in self._stages:
            if stage.loop and order.whole:
                if (split := self._go_round(case, stage, values, held, work)) is not None:
                    return split
                continue
            for way in stage.ways:
                if values[runs[way]]:
                    work.append((way, values[runs[way]]))
                    way.run(values[runs[way]], held)
        self._offer(work)
        return None

    def _go_round(
        self, case: _Case, stage: Stage, values: list[Exact], held: Amounts, work: Work
    ) -> Iterator[_Case] | None:
        """Carry a loop out from turn to turn, or return the cases for where it halts."""
        ends = _Turn(None, {}), _Turn(None, {way: self._runs[way] for way in stage.ways})
        turns = case.turns.get(stage) or list(ends)
        for place, (last, following) in enumerate(pairwise(turns), 1):
            if last.way is not None:
                work.append((last.way, 1))
                last.way.run(1, held)
            done = {way: values[at] + (way is last.way) for way, at in last.before.items()}
            due = {way: values[at] - done.get(way, 0) for way, at in following.before.items()}
            found = in_turns({way: runs for way, runs in due.items() if runs}, held, self.budget)
            if isinstance(found, Halt):
                return self._beyond(case, stage, turns, place, found)
            work += found
            for way, runs in due.items():
                way.run(runs, held)
        return None

    def _beyond(
        self, case: _Case, stage: Stage, turns: list[_Turn], place: int, halt: Halt
    ) -> Iterator[_Case]:
        """Yield the cases for a halt before turn number ``place``."""
        last, following = turns[place - 1 : place + 1]
        program = case.program.copy()
        for way, runs in halt.runs.items():
            _between(program, way, last, following, 0, runs)
        yield _Case(program, case.turns | {stage: turns})
        for first in halt.runs:
            program = case.program.copy()
            turn = _Turn(first, before := {way: program.add(Column()) for way in stage.ways})
            spans = (last, turn), (turn, following)
            near, far = reversed(spans) if halt.is_backward else spans
            for way in stage.ways:
                most: Any = halt.runs.get(way, INF)
                _between(program, way, *near, most if way is first else 0, most)
                _between(program, way, *far, 0, INF)
            for item in stage.loop:
                gains = [(before[way], way.gain(item)) for way in stage.ways]
                makers = [way for way in self.order.makers[item] if way not in before]
                gains += [(self._runs[way], way.gives[item]) for way in makers]
                program.require(gains, first.needs.get(item, 0) - self.order.stock.get(item, 0))
            yield _Case(program, case.turns | {stage: [*turns[:place], turn, *turns[place:]]})


def _between(program: Program, way: Way, one: _Turn, other: _Turn, least: Exact, most: Any) -> None:
    """Bound a way's runs after one turn and before another."""
    terms = [(other.before[way], 1), *([(one.before[way], -1)] if one.before else [])]
    program.require(terms, least + (way is one.way))
    if most != INF:
        program.require([(at, -sign) for at, sign in terms], -most - (way is one.way))


def _cases(case: _Case, *programs: Program) -> Iterator[_Case]:
    return (_Case(program, case.turns) for program in programs)


def _around(case: _Case, at: int, value: int) -> Iterator[_Case]:
    """Split on a column that the solver's tolerance may have stretched."""
    ranges = (value, value), (value + 1, INF), (0, value - 1)
    return _cases(case, *(case.program.copy().within(at, *each) for each in ranges))
