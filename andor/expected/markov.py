"""The expected costs and visits of a Markov chain that is sure to end."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from heapq import heapify, heappop, heappush
from typing import Any, TypeAlias

from andor.kernel import COMPILED
from andor.kernel.and_or.value_iteration import Sweeper
from andor.support.limits import Check

Row: TypeAlias = dict[int, Any]  # the probability of each next state

_FIRST_TURN = 5_000  # products in the elimination
_SWEEP_ADVANTAGE = 200 if COMPILED else 2  # how many times cheaper a product is in a sweep
_LEAST_ESCAPE = 1e-305  # stands in for a chance too small for a float
LARGEST_FLOAT = 1e280  # a total beyond this may rest on that stand-in


class Chain:
    """Each state moves as its row says, or with its ``exits`` probability ends the chain.

    The numbers are all floats, or all ints and fractions.
    """

    def __init__(self, rows: Sequence[Row], exits: Sequence[Any], check: Check) -> None:
        self.rows = rows
        self.exits = exits
        self.check = check
        # Each eliminated state, its chance to leave, its next states and the states that led to it.
        self._steps: list[tuple[int, Any, Row, Row]] = []

    def costs(self, each_visit: list[Any]) -> Sequence[Any]:
        """Return each state's expected total, given what a visit to each costs."""
        swept = self._race(each_visit, backwards=False)
        if swept is not None:
            return swept
        totals = list(each_visit)
        for state, escape, _, sources in self._steps:
            self.check()
            own = totals[state] = _divide(totals[state], escape)
            for source, p in sources.items():
                totals[source] += p * own
        for state, _, row, _ in reversed(self._steps):
            self.check()
            totals[state] += sum([p * totals[target] for target, p in row.items()])
        return totals

    def visits(self, arrivals: list[Any]) -> Sequence[Any]:
        """Return each state's expected number of visits, given the chance to begin at each."""
        swept = self._race(arrivals, backwards=True)
        if swept is not None:
            return swept
        totals = list(arrivals)
        for state, _, row, _ in self._steps:
            for target, p in row.items():
                totals[target] += p * totals[state]
        for state, escape, _, sources in reversed(self._steps):
            inflow = sum([p * totals[source] for source, p in sources.items()])
            totals[state] = _divide(totals[state] + inflow, escape)
        return totals

    def _race(self, constants: list[Any], backwards: bool) -> Sequence[float] | None:
        """Eliminate all states, unless sweeps in floats settle on the answer first.

        Elimination fills a well-connected chain with links, and sweeps crawl on one that takes
        long to end. Taking turns costs about twice the better of the two.
        """
        self._steps = []
        sweeper, credit = None, -_FIRST_TURN * _SWEEP_ADVANTAGE
        for products in self._eliminate():
            credit += products * _SWEEP_ADVANTAGE
            if credit < 0 or not isinstance(constants[0], float):
                continue
            if sweeper is None:
                size = len(constants)
                sweeper = Sweeper(size, size, sum(map(len, self.rows)), self.check)
                sweeper.add_chain(constants, self._sources() if backwards else self.rows)
            while credit > 0:
                credit -= sweeper.outcome_count + sweeper.size
                if not sweeper.sweep(False, 2e-16):
                    return sweeper.values()
        return None

    def _sources(self) -> list[Row]:
        sources: list[Row] = [{} for _ in self.rows]
        for state, row in enumerate(self.rows):
            self.check()
            for target, p in row.items():
                sources[target][state] = p
        return sources

    def _eliminate(self) -> Iterator[int]:
        """Route the paths around one state after another, yielding the work as it goes.

        The state that adds the fewest links goes first. Nothing is subtracted, so floats keep
        their precision however rarely the chain ends (Grassmann, Taksar and Heyman).
        """
        rows, exits = [dict(row) for row in self.rows], list(self.exits)
        sources = self._sources()
        gone = [False] * len(rows)
        heap = [(len(row) * len(sources[state]), state) for state, row in enumerate(rows)]
        heapify(heap)
        while heap:
            self.check()
            links, state = heappop(heap)
            row, leading = rows[state], sources[state]
            if gone[state] or links != len(row) * len(leading):
                continue
            gone[state] = True
            escape: Any = 1
            if row.pop(state, None) is not None:
                del leading[state]
                escape = exits[state] + sum(row.values()) or _LEAST_ESCAPE
                row = {target: _divide(p, escape) for target, p in row.items()}
            leaving = _divide(exits[state], escape)
            for target in row:
                del sources[target][state]
            for source in leading:
                self.check()
                detour = rows[source]
                share = leading[source] = detour.pop(state)
                exits[source] += share * leaving
                for target, p in row.items():
                    if target in detour:
                        detour[target] += share * p
                    else:
                        detour[target] = sources[target][source] = share * p
            for neighbour in (*leading, *row):
                heappush(heap, (len(rows[neighbour]) * len(sources[neighbour]), neighbour))
            self._steps.append((state, escape, row, leading))
            yield links + 20


def _divide(a: Any, b: Any) -> Any:
    return a if b == 1 else a / b if isinstance(b, float) else Fraction(a) / b
