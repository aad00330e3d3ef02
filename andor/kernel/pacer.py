"""Keeps a compiled loop within its budget without a Python call at every turn."""

from time import perf_counter

from andor.support.limits import Budget, Stop
from andor.support.numbers import INF

_TURNS = 64  # between checks, where each turn may call back
_QUIET_TURNS = 4096  # where none does


class Pacer:
    """Counts nodes, and checks the budget often enough."""

    def __init__(self, budget: Budget, calls_back: bool) -> None:
        self.budget = budget
        self.expanded = self.generated = self.reopened = 0  # since the last report
        self.allowed = budget.max_expansions - budget.expanded
        self.deadline = budget.deadline
        self.calls_back = calls_back
        self.interval = _TURNS if calls_back else _QUIET_TURNS
        self.turns_left = 0 if self.deadline < INF else self.interval

    def tick(self) -> None:
        """Mark a turn of a loop; raise Stop if the budget is spent."""
        self.turns_left -= 1
        # One callback may take any time at all, so with a deadline each is followed by a look.
        if self.turns_left < 0 or (
            self.calls_back and self.deadline < INF and perf_counter() >= self.deadline
        ):
            self.turns_left = self.interval
            self.report()
            self.budget.check()
            self.deadline = self.budget.deadline

    def allow_expansion(self) -> None:
        """Raise Stop if no more nodes may be expanded."""
        if self.expanded >= self.allowed:
            raise Stop("max_expansions")
        self.tick()

    def report(self) -> None:
        """Move what was counted here to the budget, which other loops may share."""
        if self.expanded or self.generated:
            budget = self.budget
            budget.expanded += self.expanded
            budget.generated += self.generated
            if self.reopened:
                budget.reopened += self.reopened
            self.allowed -= self.expanded
            self.expanded = self.generated = self.reopened = 0
