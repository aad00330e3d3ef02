"""Keeps a compiled loop within its budget without a Python call at every turn."""

from time import perf_counter
from typing import Any

from andor.support.limits import Stop
from andor.support.numbers import INF

_TURNS = 64  # between checks, where each turn may call back
_QUIET_TURNS = 4096  # where none does


class Pacer:
    """Counts expansions, and checks the budget often enough."""

    def __init__(self, budget: Any, calls_back: bool) -> None:
        self.budget = budget
        self.expanded = self.reported_expanded = budget.expanded
        self.generated = self.reported_generated = budget.generated
        self.max_expansions = budget.max_expansions
        self.deadline = budget.deadline
        # One callback may take any time at all, so with a deadline each is followed by a look.
        self.watches_clock = calls_back and self.deadline < INF
        self.interval = _TURNS if calls_back else _QUIET_TURNS
        self.turns_left = 0 if self.deadline < INF else self.interval

    def tick(self) -> int:
        """Mark a turn of a loop; raise Stop if the budget is spent."""
        self.turns_left -= 1
        if self.turns_left < 0 or (self.watches_clock and perf_counter() >= self.deadline):
            self.turns_left = self.interval
            self.report()
            self.budget.check()
        return 0

    def allow_expansion(self) -> int:
        """Raise Stop if no more nodes may be expanded."""
        if self.expanded >= self.max_expansions:
            raise Stop("max_expansions")
        return self.tick()

    def finish(self) -> int:
        """End the run."""
        if self.budget.progress:
            self.budget.hide_progress()
        return self.report()

    def report(self) -> int:
        """Add what was counted here to the budget, which other loops may share."""
        if self.expanded != self.reported_expanded or self.generated != self.reported_generated:
            self.budget.expanded += self.expanded - self.reported_expanded
            self.budget.generated += self.generated - self.reported_generated
            self.reported_expanded, self.reported_generated = self.expanded, self.generated
        return 0
