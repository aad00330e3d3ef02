"""The cheapest way out of a component of states, among the policies that are sure to get out."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from andor.expected.markov import Chain, Row
from andor.support.limits import Check
from andor.support.numbers import EPSILON, INF, dearer, to_float
from andor.support.walks import components, shortest_cycle

_REAL_GAIN = 1e-13  # relatively; less may be rounding
_FREE = 1e-6  # of a state's value; a step that costs less may be taken countless times
_MOST_EXACT = 600  # states, for which fractions settle what floats cannot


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

    def solve(self, policy: list[int]) -> tuple[list[int], Sequence[Any]]:
        """Return each state's best action, by its place, and its expected cost.

        The first ``policy`` leaves, and still does so after any strict improvement, unless a cycle
        gains. So loops that cost nothing are never chosen.
        """
        policy, values = self._improve(policy)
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
        values = self._evaluate(policy)
        while True:
            better = self._better_policy(policy, list(values))
            if better == policy:
                return policy, values
            new_values = self._evaluate(better)
            if self.in_floats and not any(map(_gained, values, new_values)):
                return policy, values
            policy, values = better, new_values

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
