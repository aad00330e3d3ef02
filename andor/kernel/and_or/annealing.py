"""Simulated annealing on the choices of a plan in which each part is paid once."""

from array import array
from collections.abc import Sequence
from math import log

from andor.kernel.and_or.horn import flatten
from andor.kernel.pacer import Pacer
from andor.support.limits import Budget

_WORK_PER_HEAT = 4096
_MODULUS = 2**31 - 1
_LEVELS = 1024
_CHANCES = array("d", [-log((k + 0.5) / _LEVELS) for k in range(_LEVELS)])  # exponential variates


class Annealer:
    """Holds a choice for every item, used or not, and never lets those choices form a cycle.

    Item 0 is the root. The options of item i are those from ``first[i]`` up to ``first[i + 1]``.
    Only items of the same ``component`` can be on a cycle together.
    """

    def __init__(
        self,
        first: Sequence[int],
        costs: Sequence[float],
        needs: Sequence[Sequence[int]],
        component: Sequence[int],
        choice: Sequence[int],
        budget: Budget,
    ) -> None:
        self.first = array("i", first)
        self.costs = array("d", costs)
        self.starts, self.needs = flatten(needs)
        self.component = array("i", component)
        self.choice = array("i", choice)
        self.best = array("i", choice)
        self.items = len(choice)
        self.uses = array("i", [0]) * self.items
        self.seen = array("q", [0]) * self.items
        self.stack = array("i", [0]) * (self.items + 1)
        self.owner = array("i", [0]) * len(costs)
        users: list[list[int]] = [[] for _ in choice]
        for item in range(self.items):
            for option in range(first[item], first[item + 1]):
                budget.check()
                self.owner[option] = item
                for need in needs[option]:
                    users[need].append(option)
        self.user_starts, self.users = flatten(users)
        self.replaced = array("i", choice)  # the options that the current move gave up
        self.changes = 0
        self.compound_work = 0
        self.chances = _CHANCES
        self.pacer = Pacer(budget, False)
        self.random = 1
        self.work = 0
        self.uses[0] = 1
        self.cost = self.least = self._count(self.choice[0], 1)

    def best_choices(self) -> list[int]:
        """Return each item's option in the cheapest plan so far."""
        return list(self.best)

    def run(self, work: int, hot: float, cold: float) -> None:
        """Cool from ``hot`` to ``cold`` in about ``work`` steps of the inner loops."""
        start = self.work
        while self.work < start + work:
            heat = hot * (cold / hot) ** (1.0 * (self.work - start) / work)
            cooler_at = self.work + min(_WORK_PER_HEAT, work // 64 + 1)
            while self.work < cooler_at:
                self._move(heat)

    def _move(self, heat: float) -> None:
        self._tick()
        self.changes = 0
        before = self.cost
        item = self._draw() % self.items
        count = self.first[item + 1] - self.first[item]
        allowed = heat * self.chances[self._draw() % _LEVELS]
        # A shared item is saved only when all its users leave, so half the work moves several.
        if self.work > 2 * self.compound_work:
            started = self.work
            if self.uses[item]:
                self._evict(item)
            else:
                self._adopt(item)
            self.compound_work += self.work - started + 1
        elif count > 1:
            old = self.choice[item]
            other = self.first[item] + self._draw() % (count - 1)
            other += other >= old
            if self._loops(item, other):
                return
            # An unused item is tried as if it were used, to be ready when a user wants it.
            if not self.uses[item]:
                if self._added(other) - self._added(old) <= allowed:
                    self.choice[item] = other
                return
            self._change(other)
        if self.cost - before > allowed:
            self._undo(0)
        elif self.cost < self.least - 1e-9 * heat:
            self.least = self.cost
            self.best[:] = self.choice
            self.work += self.items // 64

    def _evict(self, item: int) -> None:
        """Give each user of an item its cheapest option that does without."""
        for place in range(self.user_starts[item], self.user_starts[item + 1]):
            self._tick()
            old = self.users[place]
            user = self.owner[old]
            if self.choice[user] != old or not self.uses[user]:
                continue
            best, least = -1, 0.0
            for other in range(self.first[user], self.first[user + 1]):
                if not self._needs(other, item):
                    added = self._added(other)
                    if (best < 0 or added < least) and not self._loops(user, other):
                        best, least = other, added
            if best < 0:
                return
            self._change(best)

    def _adopt(self, item: int) -> None:
        """Bring an item in, and evict what that makes worth evicting."""
        for place in range(self.user_starts[item], self.user_starts[item + 1]):
            self._tick()
            option = self.users[place]
            user = self.owner[option]
            old = self.choice[user]
            if not self.uses[user] or old == option or self._loops(user, option):
                continue
            mark, before, present = self.changes, self.cost, self.uses[item]
            self._change(option)
            for below in range(self.starts[old], self.starts[old + 1]):
                if self.uses[self.needs[below]] and self.needs[below] != item:
                    inner, cost = self.changes, self.cost
                    self._evict(self.needs[below])
                    if self.cost >= cost:
                        self._undo(inner)
            if present and self.cost > before:
                self._undo(mark)

    def _change(self, option: int) -> None:
        if self.changes < self.items:
            self.replaced[self.changes] = self.choice[self.owner[option]]
            self.changes += 1
            self._pick(option)

    def _undo(self, mark: int) -> None:
        while self.changes > mark:
            self.changes -= 1
            self._pick(self.replaced[self.changes])

    def _pick(self, option: int) -> None:
        """Change the choice of an item that is in use."""
        item = self.owner[option]
        self.cost += self._count(option, 1) - self._count(self.choice[item], -1)
        self.choice[item] = option

    def _needs(self, option: int, item: int) -> bool:
        self._tick()
        for place in range(self.starts[option], self.starts[option + 1]):
            if self.needs[place] == item:
                return True
        return False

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
                if self.component[need] == self.component[item] and self.seen[need] != visit:
                    self.seen[need] = visit
                    self.stack[size] = self.choice[need]
                    size += 1
        return False

    def _tick(self) -> None:
        self.work += 1
        self.pacer.tick()

    def _draw(self) -> int:
        """Lehmer's generator: the same numbers whether or not this file is compiled."""
        self.random = self.random * 48271 % _MODULUS
        return self.random
