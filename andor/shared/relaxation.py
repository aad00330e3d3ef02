"""The linear relaxation of a catalog without cycles or negative costs, solved by HiGHS.

Nothing that the solver says is believed. Any prices on the rows give a lower bound, so its prices
are rounded to integers, and the bound is worked out from them exactly.
"""

from itertools import accumulate
from math import ldexp
from typing import Any, TypeAlias

import attrs
import highspy
import numpy as np

from andor.shared.catalog import ROOT, Catalog, Option, Plan, cheapest_trees, used_by
from andor.support.limits import Budget

Vector: TypeAlias = np.ndarray[Any, Any]

_SOLVER_BITS = 16  # of the ceiling, as HiGHS sees it: its tolerances are absolute
_PIVOTS = 500  # between looks at the limits


@attrs.frozen
class Relaxed:
    """A ``bound``, what it rises by if a column leaves its cheaper end, and the solver's point."""

    bound: int
    reduced: Vector
    point: Vector


class Relaxation:
    """Has a column from 0 to 1 for each item, and for each option that is more than one free need.

    A row says that an item takes one of its options, or that the one it takes has a need met. On a
    set cover that is the covering model. Bounds are in units in which the ceiling is below ``top``.
    """

    # The matrix by column: where each starts, and each entry's row and factor.
    _starts: Vector
    _row: Vector
    _factor: Vector
    # The bounds on the columns that HiGHS has now.
    _lower: Vector
    _upper: Vector

    def __init__(self, catalog: Catalog, ceiling: int, budget: Budget) -> None:
        self._budget = budget
        self.costs = [0] * len(catalog)
        self._options: list[list[Option]] = [[] for _ in catalog]  # that each column allows
        column = {item: k for k, item in enumerate(catalog)}
        self.required = np.array([column[item] for item in (ROOT, *catalog[ROOT][0].needs)])
        rows = []
        for item, options in catalog.items():
            rows += self._rows(column, item, options)
        self._store(rows)
        self.columns = np.arange(len(self.costs), dtype=np.int32)  # those still in the model
        # No sum of prices can leave 64 bits.
        bits = min(61 - (len(self._row) + len(self.costs)).bit_length(), 52)
        self.top, self._shift = 1 << bits, bits - ceiling.bit_length()
        self._costs = np.array([min(self.scaled(cost), self.top) for cost in self.costs])
        self._unit = ldexp(1, bits - _SOLVER_BITS)
        self._highs = self._load(len(rows))

    def scaled(self, cost: int) -> int:
        """Turn a cost into the units of a bound, rounding down."""
        return cost << self._shift if self._shift > 0 else cost >> -self._shift

    def unscaled(self, bound: int) -> int:
        """Turn a bound into a cost, rounding up."""
        return -(-bound >> self._shift) if self._shift > 0 else bound << -self._shift

    def solve(self, lower: Vector, upper: Vector) -> Relaxed:
        """Bound the plans that lie between two vectors of flags, one for each of ``columns``."""
        highs, size = self._highs, len(lower)
        changed = np.flatnonzero((lower != self._lower) | (upper != self._upper))
        self._lower, self._upper = lower.copy(), upper.copy()
        highs.changeColsBounds(len(changed), changed, lower[changed], upper[changed])
        for _ in range(size):
            highs.setOptionValue("time_limit", highs.getRunTime() + self._budget.remaining())
            highs.run()
            self._budget.check()
            if (status := highs.getModelStatus()) != highspy.HighsModelStatus.kIterationLimit:
                break
        if status == highspy.HighsModelStatus.kInfeasible:
            ray = np.array(highs.getDualRay()[2])
            ray *= self.top / (np.abs(ray).max() or 1)
            if self._priced(ray, np.zeros(size, np.int64))[0] > 0:  # even were all free
                return Relaxed(self.top, np.zeros(size, np.int64), lower)
        solution = highs.getSolution()
        if not (solution.dual_valid and solution.value_valid):
            return Relaxed(0, np.zeros(size, np.int64), lower)
        prices = np.array(solution.row_dual) * self._unit
        return Relaxed(*self._priced(prices, self._costs), np.array(solution.col_value))

    def keep(self, kept: Vector) -> None:
        """Take the columns that are not ``kept`` out of the model, as zeros."""
        dropped = np.flatnonzero(~kept)
        self._highs.deleteCols(len(dropped), dropped)
        lengths = np.diff(self._starts)
        entries = np.repeat(kept, lengths)
        self._row, self._factor = self._row[entries], self._factor[entries]
        self._starts = np.append(0, np.cumsum(lengths[kept]))
        self.columns, self._costs = self.columns[kept], self._costs[kept]
        self._lower, self._upper = self._lower[kept], self._upper[kept]

    def plan(self, taken: Vector) -> Plan | None:
        """Return a plan from the options that the ``taken`` columns allow, if they hold one."""
        options = [option for k in self.columns[taken].tolist() for option in self._options[k]]
        catalog: Catalog = {need: [] for option in options for need in option.needs}
        for option in options:
            catalog.setdefault(option.item, []).append(option)
        trees, _ = cheapest_trees(catalog, self._budget)
        return used_by(trees, self._budget) if ROOT in trees else None

    def _priced(self, prices: Vector, costs: Vector) -> tuple[int, Vector]:
        whole = np.fmin(np.fmax(prices, 0), self.top).astype(np.int64)
        sums = np.append(0, np.cumsum(whole[self._row] * self._factor))[self._starts]
        reduced = costs - (sums[1:] - sums[:-1])
        return int(reduced[np.where(reduced > 0, self._lower, self._upper)].sum()), reduced

    def _rows(
        self, column: dict[int, int], item: int, options: list[Option]
    ) -> list[tuple[list[int], list[int]]]:
        """Give an item's options columns. In each row the first sum is at least the second."""
        choices = []
        users: dict[int, list[int]] = {}
        for option in options:
            self._budget.check()
            if len(options) > 1 and len(option.needs) == 1 and not option.cost:
                own = column[min(option.needs)]
            else:
                own = column[item] if len(options) == 1 else len(self.costs)
                if len(options) > 1:
                    self.costs.append(0)
                    self._options.append([])
                self.costs[own] = option.cost
                for need in option.needs if item != ROOT else ():
                    users.setdefault(column[need], []).append(own)
            choices.append(own)
            self._options[own].append(option)
        rows = [([need], those) for need, those in users.items()]
        return rows if len(options) == 1 else [*rows, (sorted(set(choices)), [column[item]])]

    def _store(self, rows: list[tuple[list[int], list[int]]]) -> None:
        entries: list[list[int]] = [[] for _ in self.costs]
        for number, (more, less) in self._budget.paced(enumerate(rows, 1)):
            for k in more:
                entries[k].append(number)
            for k in less:
                entries[k].append(-number)
        self._starts = np.array(list(accumulate(map(len, entries), initial=0)))
        signed = np.array([entry for each in entries for entry in each], np.int64)
        self._row, self._factor = np.abs(signed) - 1, np.sign(signed)

    def _load(self, rows: int) -> Any:
        size = len(self.costs)
        self._lower, self._upper = np.zeros(size, bool), np.ones(size, bool)
        highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        settings = {"output_flag": False, "presolve": "off", "simplex_iteration_limit": _PIVOTS}
        for name, value in settings.items():
            highs.setOptionValue(name, value)
        highs.addRows(rows, np.zeros(rows), np.full(rows, np.inf), 0, [], [], [])
        matrix = len(self._row), self._starts[:-1], self._row, self._factor
        highs.addCols(size, self._costs / self._unit, self._lower, self._upper, *matrix)
        return highs
