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
    """State ``s`` has the actions from ``first_action[s]`` up to ``last_action[s]``.

    An action has a ``cost``, a ``link`` that it stands for, and outcomes up to the next action's
    ``first_outcome``, each with a ``target`` and a ``chance``. A state without actions keeps its
    ``value``. The others are swept in their ``order``.
    """

    def __init__(self, states: int, actions: int, outcomes: int, check: Check) -> None:
        self.check = check
        self.size = self.ordered = 0
        self.settled = 0  # the states, first in the order, that the latest choice left as they were
        self.store: Store = {}
        self.actions: Store = {}
        self.value = buffers.doubles(self.store, "value", states)
        self.choice = buffers.ints(self.store, "choice", states)
        self.order = buffers.ints(self.store, "order", states)
        self.first_action = buffers.ints(self.store, "first_action", states)
        self.last_action = buffers.ints(self.store, "last_action", states)
        self.make_actions(actions, outcomes)

    def make_actions(self, actions: int, outcomes: int) -> None:
        self.action_count = self.outcome_count = 0
        self.link = buffers.ints(self.actions, "link", actions)
        self.cost = buffers.doubles(self.actions, "cost", actions)
        self.first_outcome = buffers.ints(self.actions, "first_outcome", actions + 1)
        self.target = buffers.ints(self.actions, "target", outcomes)
        self.chance = buffers.doubles(self.actions, "chance", outcomes)
        self.first_outcome[0] = 0

    def add_outcome(self, target: int, chance: float) -> None:
        self.target[self.outcome_count] = target
        self.chance[self.outcome_count] = chance
        self.outcome_count += 1

    def end_action(self, link: int, cost: float) -> None:
        self.link[self.action_count] = link
        self.cost[self.action_count] = cost
        self.action_count += 1
        self.first_outcome[self.action_count] = self.outcome_count

    def add_chain(self, costs: list[float], rows: Iterable[Mapping[int, float]]) -> None:
        """Take in states that have one action each, with values of 0."""
        for state, row in enumerate(rows):
            self.check()
            for target, chance in row.items():
                self.add_outcome(target, chance)
            self.end_action(state, costs[state])
            self.value[state] = 0
            self.order[state] = self.choice[state] = self.first_action[state] = state
            self.size = self.ordered = self.last_action[state] = state + 1

    def arrange(self) -> None:
        """Lay the actions out in the order of a sweep, less those whose cost is inf."""
        old, self.actions = self.actions, {}
        link, cost, first_outcome = self.link, self.cost, self.first_outcome
        target, chance = self.target, self.chance
        self.make_actions(self.action_count, self.outcome_count)
        for place in range(self.ordered):
            if not place & 1023:
                self.check()
            state = self.order[place]
            first, chosen = self.first_action[state], self.choice[state]
            self.first_action[state] = self.action_count
            for action in range(first, self.last_action[state]):
                if action == chosen:
                    self.choice[state] = self.action_count
                if cost[action] < INF:
                    for outcome in range(first_outcome[action], first_outcome[action + 1]):
                        self.add_outcome(target[outcome], chance[outcome])
                    self.end_action(link[action], cost[action])
            self.last_action[state] = self.action_count
        old.clear()  # only now, since the columns point into it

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
        first_change = self.ordered
        for place in range(0 if chooses else self.settled, self.ordered):
            if not place & 1023:
                self.check()
            state = self.order[place]
            if chooses:
                best, choice = INF, self.choice[state]
                for action in range(self.first_action[state], self.last_action[state]):
                    price = self.price(action)
                    choice = action if price < best else choice
                    best = min(best, price)
                self.choice[state] = choice
            else:
                best = self.price(self.choice[state])
            best = finite(best)
            if place < first_change and abs(best - self.value[state]) > tolerance * abs(best):
                first_change = place
            self.value[state] = best
        if chooses:
            self.settled = first_change
        return first_change < self.ordered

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
            last = first + 1 if side > 0 else self.last_action[state]
            for action in range(first, last):
                moved |= self.cover(state, action, side * self.cost[action])
        return moved

    def cover(self, state: int, action: int, cost: float) -> bool:
        """Raise a state's bound to what an action may come to, if it is below that."""
        first, last = self.first_outcome[action], self.first_outcome[action + 1]
        total = cost
        size = abs(cost)
        top = -INF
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
