"""Work that a limit may cut short, and whose findings count all the same."""

from collections.abc import Iterable
from typing import Any, Self

from andor.support.limits import Budget, Stop
from andor.support.numbers import INF


class Attempt:
    """A block that a limit ends quietly, leaving its name in ``doubt``.

    With a budget it gets a third of the time that is left, so that what it finds can be judged.
    """

    def __init__(self, doubt: str | None = None, budget: Budget | None = None) -> None:
        self.doubt = doubt
        self._budget = budget

    def __enter__(self) -> Self:
        if self._budget is not None:
            self._deadline = self._budget.deadline
            if self._deadline != INF:
                self._budget.deadline -= self._budget.remaining() * 2 / 3
        return self

    def __exit__(self, _: object, error: object, __: object) -> bool:
        if self._budget is not None:
            self._budget.deadline = self._deadline
        if isinstance(error, Stop):
            self.doubt = error.reason
        return isinstance(error, Stop)

    def worst(self, faults: Iterable[tuple[Any, ...]]) -> tuple[int, tuple[Any, ...]]:
        """Count the faults, each led by its rank, and return the first of the highest."""
        count = 0
        worst: tuple[Any, ...] = ()
        with self:
            for fault in faults:
                count += 1
                if not worst or fault[0] > worst[0]:
                    worst = fault
        return count, worst[1:]
