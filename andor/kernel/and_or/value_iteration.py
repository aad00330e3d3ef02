"""Value iteration on a Markov decision process in flat arrays, and the proof of what it finds."""

from collections.abc import Iterable, Mapping

from andor.kernel import buffers
from andor.kernel.buffers import Store
from andor.support.limits import Check
from andor.support.numbers import EPSILON, INF

_STRIDE = 2e-14  # how far, relatively, a bound steps past what it must be, so as to come to rest


def finite(value: float) -> float:
    """Keep a value from overflowing, since inf means that there is no way out."""
    return max(min(value, 1e300), -1e300)


class Sweeper:
    """State ``s`` has the actions from ``first_action[s]`` up to the next state's first.

    Each has a ``cost``, and its outcomes likewise, each with a ``target`` and a ``chance``. A state
    without actions keeps its ``value``. The others are swept in their ``order``.
    """

    def __init__(self, states: int, actions: int, outcomes: int, check: Check) -> None:
        self.check = check
        self.size = self.action_count = self.outcome_count = self.ordered = 0
        self.store: Store = {}
        self.value = buffers.doubles(self.store, "value", states)
        self.choice = buffers.ints(self.store, "choice", states)
        self.order = buffers.ints(self.store, "order", states)
        self.first_action = buffers.ints(self.store, "first_action", states + 1)
        self.cost = buffers.doubles(self.store, "cost", actions)
        self.first_outcome = buffers.ints(self.store, "first_outcome", actions + 1)
        self.target = buffers.ints(self.store, "target", outcomes)
        self.chance = buffers.doubles(self.store, "chance", outcomes)
        self.first_action[0] = self.first_outcome[0] = 0

    def add_outcome(self, target: int, chance: float) -> None:
        self.target[self.outcome_count] = target
        self.chance[self.outcome_count] = chance
        self.outcome_count += 1

    def end_action(self, cost: float) -> None:
        self.cost[self.action_count] = cost
        self.action_count += 1
        self.first_outcome[self.action_count] = self.outcome_count

    def add_chain(self, costs: list[float], rows: Iterable[Mapping[int, float]]) -> None:
        """Take in states that have one action each, with values of 0."""
        for state, row in enumerate(rows):
            self.check()
            for target, chance in row.items():
                self.add_outcome(target, chance)
            self.end_action(costs[state])
            self.value[state] = 0
            self.order[state] = self.choice[state] = state
            self.size = self.ordered = self.first_action[state + 1] = state + 1

    def values(self) -> list[float]:
        """Return each state's value."""
        return [self.value[state] for state in range(self.size)]

    def price(self, action: int) -> float:
        price = self.cost[action]
        for outcome in range(self.first_outcome[action], self.first_outcome[action + 1]):
            price += self.chance[outcome] * self.value[self.target[outcome]]
        return price

    def sweep(self, chooses: bool, tolerance: float) -> bool:
        """Value each state by its chosen action, or choose the cheapest (Gauss-Seidel).

        Say whether any value changed by more than the relative tolerance.
        """
        changed = False
        for place in range(self.ordered):
            if not place & 1023:
                self.check()
            state = self.order[place]
            if chooses:
                best, choice = INF, self.choice[state]
                for action in range(self.first_action[state], self.first_action[state + 1]):
                    price = self.price(action)
                    choice = action if price < best else choice
                    best = min(best, price)
                self.choice[state] = choice
            else:
                best = self.price(self.choice[state])
            best = finite(best)
            changed |= abs(best - self.value[state]) > tolerance * abs(best)
            self.value[state] = best
        return changed

    def is_bounded(self, side: float, slack: float, base: float, sweeps: int) -> bool:
        """Prove that the values are nearly right, from above (``side`` 1) or from below (-1).

        Values that no action undercuts bound every policy that ends from below. Values that the
        chosen actions do not exceed bound that policy from above, and if no action is free, show
        that it ends. The first guess is off by ``slack`` of each value's height above ``base``,
        and is widened until it holds in spite of rounding. It stays in ``bound``, times ``side``.
        """
        self.bound = buffers.doubles(self.store, "bound", self.size)
        for state in range(self.size):
            self.bound[state] = side * self.value[state]
        for place in range(self.ordered):
            state = self.order[place]
            self.bound[state] += slack * (self.value[state] - base)
        while sweeps and self.widen(side):
            sweeps -= 1
        return sweeps > 0

    def widen(self, side: float) -> bool:
        """Move each bound that does not hold, and say whether there was one."""
        moved = False
        for place in range(self.ordered):
            if not place & 1023:
                self.check()
            state = self.order[place]
            first = self.choice[state] if side > 0 else self.first_action[state]
            last = first + 1 if side > 0 else self.first_action[state + 1]
            for action in range(first, last):
                if self.cost[action] < INF:
                    moved |= self.cover(state, action, side * self.cost[action])
        return moved

    def cover(self, state: int, action: int, cost: float) -> bool:
        """Raise a state's bound to what an action may come to, if it is below that."""
        first, last = self.first_outcome[action], self.first_outcome[action + 1]
        total, size, top = cost, abs(cost), -INF
        for outcome in range(first, last):
            bound = self.bound[self.target[outcome]]
            total += self.chance[outcome] * bound
            size += self.chance[outcome] * abs(bound)
            top = max(top, bound)
        total += (last - first + 4) * 2 * EPSILON * size
        # A mean never passes its greatest term. So round a free loop the bounds come to be equal.
        top = top if cost == 0 else INF
        if min(total, top) <= self.bound[state]:
            return False
        self.bound[state] = min(total + _STRIDE * size, top)
        return True
