"""The cheapest way out of a component of states, among the policies that are sure to get out."""

from array import array
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from heapq import heapify, heappop, heappush
from typing import Any, NamedTuple

from andor.expected.markov import Chain, Row
from andor.kernel import COMPILED
from andor.kernel.and_or.value_iteration import Sweeper
from andor.support.limits import Check
from andor.support.numbers import EPSILON, INF, dearer, to_float
from andor.support.walks import components, shortest_cycle

_SMALL = 24  # states; so few need no estimate to begin from
_MOST_SWEEPS = 1_000 if COMPILED else 50
_ROUNDS_PER_GUESS = 3
_REAL_GAIN = 1e-13  # relatively; less may be rounding
_FREE = 1e-6  # of a state's value; a step that costs less may be taken countless times
_MOST_EXACT = 600  # states, for which fractions settle what floats cannot
_HUGE = 1e150  # what an exact number counts as at most, where floats only guide


class Action(NamedTuple):
    """One way on from a state. Its cost includes what follows if it leaves the component."""

    cost: Any
    row: Row
    exit: Any  # the probability of leaving the component


class NegativeCycle(Exception):
    """A policy can gain for ever among ``states``."""

    def __init__(self, states: list[int]) -> None:
        self.states = states


class Component:
    """States from each of which some policy leaves. All numbers are floats, or all are exact."""

    def __init__(self, actions: list[list[Action]], in_floats: bool, check: Check) -> None:
        self.actions = actions
        self.in_floats = in_floats
        self.check = check
        self.is_proved = True
        self._sweeper: Sweeper | None = None  # for a large component in floats

    def solve(self) -> tuple[list[int], Sequence[Any]]:
        """Return each state's best action, by its place, and its expected cost.

        A policy that leaves still does so after any strict improvement, unless a cycle gains. So
        loops that cost nothing, which fool value iteration, are never chosen.
        """
        policy, values = self._improve(self._first_policy())
        if self.in_floats and self._may_hide_gains(policy, values):
            self.is_proved = False
            if len(policy) <= _MOST_EXACT:
                with suppress(NegativeCycle):  # the costs were rounded before they came here
                    policy, exact = self._exact()._improve(policy)
                    values, self.is_proved = list(map(to_float, exact)), True
        return policy, values

    def _may_hide_gains(self, policy: list[int], values: Sequence[float]) -> bool:
        """Say whether a gain too small for floats could add up, over a long run of chances.

        That takes a cycle of actions that cost next to nothing, one of them tied with the policy's.
        """

        def is_free(state: int, action: Action) -> bool:
            return bool(action.cost < _FREE * abs(values[state]))

        def ties(state: int) -> list[Action]:
            priced = zip(self.actions[state], self._prices(state, values), strict=True)
            return [
                a for a, price in priced if is_free(state, a) and not dearer(price, values[state])
            ]

        chances = {
            state
            for state, actions in enumerate(self.actions)
            if any(len(a.row) + bool(a.exit) > 1 and is_free(state, a) for a in actions)
        }
        for group in components(chances, lambda s: (t for a in ties(s) for t in a.row), self.check):
            members = set(group)
            if not chances.isdisjoint(group) and any(
                action is not self.actions[state][policy[state]]
                and not members.isdisjoint(action.row)
                for state in group
                for action in ties(state)
            ):
                return True
        return False

    def _exact(self) -> "Component":
        def exact(action: Action) -> Action:
            row = {state: Fraction(repr(p)) for state, p in action.row.items()}
            leaving = Fraction(repr(action.exit))
            total = leaving + sum(row.values())
            row = {state: p / total for state, p in row.items()}
            return Action(Fraction(repr(action.cost)), row, leaving / total)

        return Component([list(map(exact, each)) for each in self.actions], False, self.check)

    def _first_policy(self) -> list[int]:
        if all(len(actions) == 1 for actions in self.actions):
            return [0] * len(self.actions)
        if len(self.actions) > _SMALL and not self.in_floats:
            try:
                rounded = self._rounded()
                return rounded._improve(rounded._first_policy())[0]
            except NegativeCycle:
                pass  # rounding may have made it; the exact run decides
        policy, distances = self._shortest([[a.cost for a in each] for each in self.actions])
        if len(self.actions) <= _SMALL or not self.in_floats:
            return policy
        self._sweeper = Sweeper()
        for state in distances:
            self.check()
            self._sweeper.add(state, [action[:2] for action in self.actions[state]])
        return self._guess(self._sweeper, [distances[state] for state in range(len(policy))])

    def _guess(self, sweeper: Sweeper, estimates: Sequence[float]) -> list[int]:
        """Return the policy that value iteration points to, or the nearest one that leaves."""
        values = array("d", estimates)
        for _ in range(_MOST_SWEEPS):
            self.check()
            if not sweeper.sweep(values, _REAL_GAIN):
                break
        regrets = []
        for state in range(len(values)):
            prices = self._prices(state, values)
            least = min(prices)
            regrets.append([price - least for price in prices])
        return self._shortest(regrets)[0]

    def _rounded(self) -> "Component":
        def rounded(action: Action) -> Action:
            self.check()
            row = {state: max(float(p), 1 / _HUGE) for state, p in action.row.items()}
            leaving = max(float(action.exit), 1 / _HUGE) if action.exit else 0.0
            return Action(max(-_HUGE, min(to_float(action.cost), _HUGE)), row, leaving)

        return Component([list(map(rounded, each)) for each in self.actions], True, self.check)

    def _shortest(self, lengths: list[list[Any]]) -> tuple[list[int], dict[int, Any]]:
        """Return the policy of the shortest lucky ways out, and their lengths in rising order."""
        users: list[list[tuple[int, int]]] = [[] for _ in self.actions]
        heap = []
        for state, actions in enumerate(self.actions):
            self.check()
            for place, action in enumerate(actions):
                if action.exit:
                    heap.append((lengths[state][place], 0, state, place))
                for target in action.row:
                    users[target].append((state, place))
        heapify(heap)
        policy = [0] * len(users)
        distances: dict[int, Any] = {}
        while heap:
            self.check()
            distance, moves, state, place = heappop(heap)
            if state not in distances:
                distances[state], policy[state] = distance, place
                for user, place in users[state]:
                    if user not in distances:
                        further = distance + max(lengths[user][place], 0)
                        heappush(heap, (further, moves + 1, user, place))
        return policy, distances

    def _prices(self, state: int, values: Sequence[Any]) -> list[Any]:
        self.check()
        prices = []
        for price, row, _ in self.actions[state]:
            for target, p in row.items():
                price += p * values[target]
            prices.append(price)
        return prices

    def _evaluate(self, policy: list[int]) -> Sequence[Any]:
        taken = [actions[place] for actions, place in zip(self.actions, policy, strict=True)]
        chain = Chain([each.row for each in taken], [each.exit for each in taken], self.check)
        return chain.costs([each.cost for each in taken])

    def _improve(self, policy: list[int]) -> tuple[list[int], Sequence[Any]]:
        values, rounds = self._evaluate(policy), 0
        while True:
            better = self._better_policy(policy, list(values))
            if better == policy:
                return policy, values
            new_values = self._evaluate(better)
            if self.in_floats and not any(map(_gained, values, new_values)):
                return policy, values
            policy, values, rounds = better, new_values, rounds + 1
            if self._sweeper is not None and not rounds % _ROUNDS_PER_GUESS:
                # From a poor policy, gains may creep on by one state a round.
                guess = self._guess(self._sweeper, values)
                new_values = self._evaluate(guess)
                if not any(map(_gained, new_values, values)):
                    policy, values = guess, new_values

    def _better_policy(self, policy: list[int], values: list[Any]) -> list[int]:
        """Switch wherever that is strictly cheaper, passing each gain on to the dearer states."""
        better = list(policy)
        gaining = set()
        order = values if self.in_floats else list(map(to_float, values))
        for state in sorted(range(len(policy)), key=order.__getitem__):
            prices = self._prices(state, values)
            least, current = min(prices), prices[policy[state]]
            if least < current and (not self.in_floats or _gained(current, least, 2 * EPSILON)):
                better[state] = prices.index(least)
                if not self.in_floats or _gained(current, least):
                    gaining.add(state)
            values[state] = min(values[state], prices[better[state]])
        while traps := self._traps(better, policy):
            for trap in traps:
                costs = [self.actions[state][better[state]].cost for state in trap]
                if min(costs) < 0 and not gaining.isdisjoint(trap):
                    raise NegativeCycle(self._cycle(better, trap[costs.index(min(costs))]))
                for state in trap:  # only rounding made it look better
                    better[state] = policy[state]
        return better

    def _traps(self, policy: list[int], safe: list[int]) -> list[list[int]]:
        """Return the sets of states that a policy never leaves. The ``safe`` policy has none."""
        switched = [state for state, place in enumerate(policy) if place != safe[state]]
        traps = []
        for group in components(switched, lambda s: self.actions[s][policy[s]].row, self.check):
            taken, members = [self.actions[s][policy[s]] for s in group], set(group)
            if all(not each.exit and members.issuperset(each.row) for each in taken):
                traps.append(group)
        return traps

    def _cycle(self, policy: list[int], first: int) -> list[int]:
        return shortest_cycle(first, lambda s: self.actions[s][policy[s]].row, self.check)


def _gained(old: float, new: float, tolerance: float = _REAL_GAIN) -> bool:
    return new < old and (old == INF or old - new > tolerance * abs(old))
