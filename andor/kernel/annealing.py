"""Simulated annealing on the choices of a plan in which each part is paid once."""

from array import array
from collections.abc import Callable, Sequence

from andor.kernel.horn import flatten

_WORK_PER_CHECK = 4096
_MODULUS = 2**31 - 1


class Annealer:
    """Holds a choice for every item, used or not, and never lets those choices form a cycle.

    Item 0 is the root. The options of item i are those from ``first[i]`` up to ``first[i + 1]``.
    Only items of the same ``ring`` can be on a cycle together.
    """

    def __init__(
        self,
        first: Sequence[int],
        costs: Sequence[float],
        needs: Sequence[Sequence[int]],
        ring: Sequence[int],
        choice: Sequence[int],
        check: Callable[[], object],
    ) -> None:
        self.first = array("i", first)
        self.costs = array("d", costs)
        self.starts, self.needs = flatten(needs)
        self.ring = array("i", ring)
        self.choice = array("i", choice)
        self.best = array("i", choice)
        self.items = len(choice)
        self.uses = array("i", [0]) * self.items
        self.seen = array("q", [0]) * self.items
        self.stack = array("i", [0]) * (self.items + 1)
        self.check = check
        self.random = 1
        self.work = 0
        self.next_check = 0
        self.uses[0] = 1
        self.cost = self.least = self._count(self.choice[0], 1)

    def best_choices(self) -> list[int]:
        """Return each item's option in the cheapest plan so far."""
        return list(self.best)

    def run(self, work: int, hot: float, cold: float) -> None:
        """Cool from ``hot`` to ``cold`` in about ``work`` steps of the inner loops."""
        start = self.work
        while self.work < start + work:
            self.check()
            heat = hot * (cold / hot) ** (1.0 * (self.work - start) / work)
            self.next_check = self.work + min(_WORK_PER_CHECK, work // 64 + 1)
            while self.work < self.next_check:
                self._move(heat)

    def _move(self, heat: float) -> None:
        self.work += 1
        item = self._draw() % self.items
        count = self.first[item + 1] - self.first[item]
        if count < 2:
            return
        old = self.choice[item]
        other = self.first[item] + (old - self.first[item] + 1 + self._draw() % (count - 1)) % count
        # An unused item is tried as if it were used, so that it is ready when a user wants it.
        used = self.uses[item] > 0
        if self._loops(item, other):
            return
        if used:
            rise = self._count(other, 1) - self._count(old, -1)
        else:
            rise = self._added(other) - self._added(old)
        if rise > 0 and (rise > 20 * heat or self._draw() > _MODULUS * 2.0 ** (-rise / heat)):
            if used:
                self._count(old, 1)
                self._count(other, -1)
            return
        self.choice[item] = other
        if used:
            self.cost += rise
            if self.cost < self.least - 1e-9 * heat:
                self.least = self.cost
                self.best[:] = self.choice
                self.work += self.items // 64

    def _added(self, option: int) -> float:
        self._count(option, 1)
        return self._count(option, -1)

    def _count(self, option: int, step: int) -> float:
        """Take up (1) or give up (-1) an option, and return the cost of all that comes or goes."""
        total = 0.0
        self.stack[0] = option
        size = 1
        while size:
            size -= 1
            option = self.stack[size]
            total += self.costs[option]
            self._tick()
            for place in range(self.starts[option], self.starts[option + 1]):
                need = self.needs[place]
                self.uses[need] += step
                if self.uses[need] == (1 if step > 0 else 0):
                    self.stack[size] = self.choice[need]
                    size += 1
        return total

    def _loops(self, item: int, option: int) -> bool:
        """Say whether ``option`` leads back to its item."""
        visit = self.work
        self.stack[0] = option
        size = 1
        while size:
            size -= 1
            option = self.stack[size]
            self._tick()
            for place in range(self.starts[option], self.starts[option + 1]):
                need = self.needs[place]
                if need == item:
                    return True
                if self.ring[need] == self.ring[item] and self.seen[need] != visit:
                    self.seen[need] = visit
                    self.stack[size] = self.choice[need]
                    size += 1
        return False

    def _tick(self) -> None:
        self.work += 1
        if self.work > self.next_check + _WORK_PER_CHECK and self.work % _WORK_PER_CHECK == 0:
            self.check()

    def _draw(self) -> int:
        """Lehmer's generator: the same numbers whether or not this file is compiled."""
        self.random = self.random * 48271 % _MODULUS
        return self.random
