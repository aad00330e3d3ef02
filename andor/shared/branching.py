"""Branch and bound on the linear relaxation, which is tight on set covers and their like."""

from heapq import heappop, heappush
from itertools import count
from math import gcd

import attrs
import numpy as np

from andor.shared.catalog import Catalog, Plan, cost_of
from andor.shared.relaxation import Relaxation, Relaxed, Vector
from andor.support.limits import Budget

_WHOLE = 1e-6  # a column this near to 0 or 1 is not branched on, if another is not
_WORTH_DROPPING = 0.8


@attrs.frozen
class _Branch:
    """The plans that have all the columns in ``ones``, and others only from ``free``.

    It came from moving ``column`` by ``step`` from its parent's point, whose bound was ``bound``.
    """

    bound: int
    ones: Vector
    free: Vector
    column: int = 0
    step: float = 0


class Brancher:
    """Dives from the branch with the least bound, and splits where that has raised bounds most."""

    def __init__(self, catalog: Catalog, ceiling: int, budget: Budget) -> None:
        self._budget = budget
        self._ceiling = ceiling  # only plans below this are sought
        self._model = model = Relaxation(catalog, ceiling, budget)
        self._grain = gcd(*model.costs) or 1
        self._serials = count()
        self._waiting: list[tuple[int, int, _Branch]] = []
        self._next: _Branch | None = _Branch(0, model.required, model.columns)
        self._root: Relaxed | None = None
        self._undecided = model.top  # the least bound where the solver was of no help
        # For each column, down and up: the rises of the bound for a whole step, and their number.
        self._rises, self._trials = np.zeros((2, 2, len(model.costs)))

    @property
    def is_open(self) -> bool:
        """Whether any branch is left."""
        return self._next is not None or bool(self._waiting)

    @property
    def bound(self) -> int:
        """What no plan costs less than."""
        bounds = [self._undecided, *[entry[0] for entry in self._waiting[:1]]]
        least = self._model.unscaled(min([*bounds, self._next.bound] if self._next else bounds))
        return min(-(-least // self._grain) * self._grain, self._ceiling)

    def advance(self, ceiling: int) -> Plan | None:
        """Solve one branch, and close or split it. Return the plan at its point, if any."""
        self._budget.count_expansion()
        model = self._model
        self._ceiling = min(self._ceiling, ceiling)
        # A bound above this leaves no cost below the ceiling.
        cutoff = model.scaled((self._ceiling - 1) // self._grain * self._grain)
        self._drop_columns(cutoff)
        branch = self._next = self._next or heappop(self._waiting)[2]
        lower, free = self._flags(branch.ones), self._flags(branch.free)
        is_hopeless = branch.bound > cutoff or lower.sum() < len(branch.ones)
        relaxed = None if is_hopeless else model.solve(lower, lower | free)
        if relaxed is not None:
            self._root = self._root or relaxed
            self._learn(branch, min(relaxed.bound, cutoff))
        if relaxed is None or relaxed.bound > cutoff:
            self._next = None
            return None
        room, point = cutoff - relaxed.bound, relaxed.point
        free &= ~lower
        lower |= free & (relaxed.reduced < -room)
        free &= np.abs(relaxed.reduced) <= room
        branch = _Branch(
            max(relaxed.bound, branch.bound), model.columns[lower], model.columns[free]
        )
        choices, plan = free & (point > _WHOLE), None
        if (choices & (point < 1 - _WHOLE)).any():
            choices &= point < 1 - _WHOLE
        else:
            plan = model.plan(point > _WHOLE)
        if choices.any():
            self._split(branch, model.columns[choices], point[choices])
        else:
            self._close(branch, plan)
        return plan

    def _learn(self, branch: _Branch, bound: int) -> None:
        if abs(branch.step) > _WHOLE:
            way = int(branch.step > 0), branch.column
            self._rises[way] += max(bound - branch.bound, 0) / abs(branch.step)
            self._trials[way] += 1

    def _split(self, branch: _Branch, columns: Vector, values: Vector) -> None:
        """Go on with the plans that have one of ``columns``, and put those without it aside."""
        usual = (self._rises.sum(1, keepdims=True) + 1) / (self._trials.sum(1, keepdims=True) + 1)
        trials = self._trials[:, columns]
        down, up = np.where(trials, self._rises[:, columns] / np.maximum(trials, 1), usual) + 1
        best = (down * values * up * (1 - values)).argmax()
        column, value, bound = int(columns[best]), float(values[best]), branch.bound
        free = branch.free[branch.free != column]
        without = _Branch(bound, branch.ones, free, column, -value)
        heappush(self._waiting, (bound, next(self._serials), without))
        self._next = _Branch(bound, np.append(branch.ones, column), free, column, 1 - value)

    def _close(self, branch: _Branch, plan: Plan | None) -> None:
        """End a branch whose point is all fixed. Its exact cost decides what a bound could not."""
        if plan is not None:
            self._ceiling = min(self._ceiling, cost_of(plan))
        if sum([self._model.costs[k] for k in branch.ones.tolist()]) < self._ceiling:
            self._undecided = min(self._undecided, branch.bound)
        self._next = None

    def _drop_columns(self, cutoff: int) -> None:
        """Shrink the model by the columns that the first bound rules out."""
        if (root := self._root) is not None:
            kept = (root.reduced <= cutoff - root.bound) | self._flags(self._model.required)
            if kept.mean() < _WORTH_DROPPING:
                self._model.keep(kept)
                self._root = Relaxed(root.bound, root.reduced[kept], root.point[kept])

    def _flags(self, columns: Vector) -> Vector:
        flags = np.zeros(len(self._model.costs), bool)
        flags[columns] = True
        return flags[self._model.columns]
