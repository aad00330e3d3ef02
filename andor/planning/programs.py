"""A linear program in exact numbers. HiGHS proposes its solution, which is then made exact."""

import math
from collections.abc import Iterable
from fractions import Fraction
from heapq import heapify, heappop, heappush
from typing import Any, TypeAlias

import attrs

from andor.planning.highs import Answer, Doubles, minimise
from andor.planning.orders import Exact, simplest
from andor.support.limits import Budget, Stop
from andor.support.numbers import INF, to_float

Terms: TypeAlias = dict[int, Exact]  # column -> its factor

# HiGHS takes a millionth for nothing, and doubles have sixteen digits.
LARGEST_FACTOR = 10**6
_LARGEST_TRUSTED = 10**9
_LARGEST_TAKEN = 1e15


@attrs.frozen
class Column:
    """A variable."""

    cost: Exact = 0
    whole: bool = True
    low: Exact = 0
    high: Any = INF


@attrs.frozen
class Row:
    """The terms add up to at least ``floor``."""

    terms: Terms
    floor: Exact

    def lack(self, values: list[Exact]) -> Exact:
        """Return how far some values fall short."""
        return self.floor - sum(f * values[at] for at, f in self.terms.items() if values[at])


@attrs.define
class Solution:
    """No solution costs less than ``bound``. ``values`` keep to every row, exactly.

    ``is_best`` says that they reach the bound. Where rounding spoilt that, ``suspect`` is a whole
    column and its value.
    """

    bound: Any = 0
    values: list[Exact] | None = None
    is_best: bool = False
    suspect: tuple[int, int] | None = None
    stop: Stop | None = None


@attrs.define
class Program:
    """Minimise the cost of the columns, none of which is negative.

    With ``only_purchases``, the columns that are not whole have just positive factors in any row
    that has several of them, and such rows have the same ones or none in common.
    """

    only_purchases: bool
    columns: list[Column] = attrs.Factory(list)
    rows: list[Row] = attrs.Factory(list)

    def add(self, column: Column) -> int:
        """Add a column, and return its number."""
        self.columns.append(column)
        return len(self.columns) - 1

    def require(self, terms: Iterable[tuple[int, Exact]], floor: Exact) -> None:
        """Add a row."""
        self.rows.append(Row({at: factor for at, factor in terms if factor}, floor))

    def copy(self) -> "Program":
        """Return a program that can be changed by itself."""
        return Program(self.only_purchases, list(self.columns), list(self.rows))

    def within(self, at: int, low: Exact = 0, high: Any = INF) -> "Program":
        """Narrow a column's bounds, and return the program."""
        old = self.columns[at]
        self.columns[at] = attrs.evolve(old, low=max(old.low, low), high=min(old.high, high))
        return self

    def cost_unit(self) -> tuple[Fraction, bool]:
        """Return what the solver is to count costs in, and whether all are whole numbers of it."""
        costs = [column.cost for column in self.columns if column.cost] or [1]
        unit = _common_measure(costs)
        is_exact = max(costs) <= unit * _LARGEST_TRUSTED
        return unit if is_exact else Fraction(max(costs), _LARGEST_TRUSTED), is_exact

    def solve(self, budget: Budget) -> Solution:
        """Return the cheapest solution, or as much as can be said of it."""
        is_crossed = any(each.low > each.high for each in self.columns)
        if is_crossed or any(row.floor > 0 and not row.terms for row in self.rows):
            return Solution(INF, None, True)
        unit, is_exact = self.cost_unit()
        doubles = self._doubles(unit, budget)
        highs = [high for high in doubles.highs if high != INF]
        largest = max(map(abs, [*doubles.entries, *doubles.floors, *doubles.lows, *highs, 1]))
        if largest >= _LARGEST_TAKEN:
            return Solution()
        answer = minimise(doubles, budget)
        is_trusted = max([largest, *(answer.values or ())]) <= _LARGEST_TRUSTED
        slack = 1e-5 + 1e-12 * answer.bound
        solution = Solution(stop=answer.stop)
        if answer.bound == INF:
            return Solution(INF, None, True) if is_trusted else solution
        if is_trusted:
            least = max(answer.bound - slack, 0)
            is_whole = is_exact and all(each.whole or not each.cost for each in self.columns)
            solution.bound = (math.ceil(least) if is_whole else math.floor(least)) * unit
        if answer.values is None:
            return solution
        values = self._exact(answer, doubles)
        broken = next((row for row in self.rows if row.lack(values) > 0), None)
        if broken is None and all(map(_allows, self.columns, values)):
            solution.values = values
            cost = sum(each.cost * value for each, value in zip(self.columns, values, strict=True))
            if answer.is_final and is_trusted and cost / unit <= answer.bound + slack:
                return Solution(cost, values, True, stop=answer.stop)
        if answer.is_final and (is_trusted or solution.values is None):
            solution.suspect = self._suspect(answer.values, broken)
        return solution

    def _suspect(self, near: list[float], broken: Row | None) -> tuple[int, int] | None:
        errors = [
            (abs(near[at] - round(near[at])), at)
            for at, column in enumerate(self.columns)
            if column.whole and column.low < column.high
            if near[at] != round(near[at]) or (broken is not None and at in broken.terms)
        ]
        return (max(errors)[1], round(near[max(errors)[1]])) if errors else None

    def _doubles(self, unit: Fraction, budget: Budget) -> Doubles:
        """Scale each row to whole numbers where that can be, so that a lack is at least 1."""
        columns, per_unit = self.columns, simplest(1 / unit)
        doubles = Doubles(
            [float(column.cost * per_unit) for column in columns],
            [to_float(column.low) for column in columns],
            [to_float(column.high) for column in columns],
            [column.whole for column in columns],
        )
        for row in budget.paced(self.rows):
            factors, floor = list(row.terms.values()), row.floor
            sizes = [each if each > 0 else -each for each in factors]
            is_whole = all(columns[at].whole for at in row.terms)
            measure = _common_measure(factors if is_whole else [*factors, floor]) or Fraction(1)
            if max(sizes, default=0) > simplest(measure) * LARGEST_FACTOR:
                measure, is_whole = Fraction(min(sizes)), False
            scale = simplest(1 / measure)
            doubles.starts.append(len(doubles.columns))
            doubles.columns += row.terms
            doubles.entries += [to_float(factor * scale) for factor in factors]
            doubles.floors.append(to_float(math.ceil(floor * scale) if is_whole else floor * scale))
        return doubles

    def _exact(self, answer: Answer, doubles: Doubles) -> list[Exact]:
        """Round the whole columns, and work the others out anew."""
        near = answer.values or []
        values: list[Exact] = [
            round(value) if column.whole else column.low
            for column, value in zip(self.columns, near, strict=True)
        ]
        if self.only_purchases:
            self._purchase(values)
            return values
        if any(doubles.whole):  # only a program without whole columns has a basis
            for at in (at for at, column in enumerate(self.columns) if column.whole):
                doubles.lows[at] = doubles.highs[at] = float(values[at])
            answer = minimise(attrs.evolve(doubles, whole=[False] * len(near)), Budget())
        for at, value in enumerate(answer.values or ()):
            if value == doubles.highs[at] and not self.columns[at].whole:
                values[at] = self.columns[at].high
        unknown = set(answer.basic)
        for at in unknown:
            values[at] = 0
        equations = [
            Row({at: f for at, f in row.terms.items() if at in unknown}, row.lack(values))
            for row in map(self.rows.__getitem__, answer.tight)
        ]
        for at, exact in _solved(equations).items():
            values[at] = exact
        return values

    def _purchase(self, values: list[Exact]) -> None:
        """Buy what the whole columns leave short, at the cheapest offers first."""
        room = {at: column.high for at, column in enumerate(self.columns) if not column.whole}
        rows = [(row, [at for at in row.terms if at in room]) for row in self.rows]
        for row, offers in sorted(rows, key=lambda pair: len(pair[1])):  # their bounds come first
            for at in sorted(offers, key=lambda at: self.columns[at].cost):
                enough = simplest(values[at] + Fraction(row.lack(values), row.terms[at]))
                if row.terms[at] < 0:
                    room[at] = min(room[at], enough)
                else:
                    values[at] = max(values[at], min(enough, room[at]))


def _allows(column: Column, value: Exact) -> bool:
    return column.low <= value <= column.high and not (column.whole and value.denominator > 1)


def _common_measure(numbers: list[Exact]) -> Fraction:
    """Return the largest number of which all are whole multiples."""
    tops, bottoms = [each.numerator for each in numbers], [each.denominator for each in numbers]
    return Fraction(math.gcd(*tops), math.lcm(*bottoms))


def _solved(equations: list[Row]) -> Terms:
    """Solve linear equations by elimination, the shortest first, which keeps them sparse."""
    floors = [row.floor for row in equations]
    having: dict[int, set[int]] = {}
    for number, row in enumerate(equations):
        for at in row.terms:
            having.setdefault(at, set()).add(number)
    heap = [(len(row.terms), number) for number, row in enumerate(equations)]
    heapify(heap)
    pivots: dict[int, int] = {}  # equation -> the column that it decides
    while heap:
        size, number = heappop(heap)
        terms = equations[number].terms
        if number in pivots or size != len(terms) or not terms:
            continue
        pivot = pivots[number] = min(terms, key=lambda at: len(having[at]))
        for at in terms:
            having[at].remove(number)
        for other in list(having[pivot]):
            changed = equations[other].terms
            times = Fraction(changed[pivot], terms[pivot])
            floors[other] -= times * floors[number]
            for at, factor in terms.items():
                changed[at] = changed.get(at, 0) - times * factor
                having[at].add(other)
                if not changed[at]:
                    del changed[at]
                    having[at].remove(other)
            heappush(heap, (len(changed), other))
    values: Terms = {}
    for number, pivot in reversed(pivots.items()):
        terms = equations[number].terms
        rest = floors[number] - sum(factor * values.get(at, 0) for at, factor in terms.items())
        values[pivot] = simplest(Fraction(rest, terms[pivot]))
    return values
