"""Reward-maximising search to a fixed depth, over actions, transitions and rewards.

The value of a state with d moves left is the best, over its actions, of the reward plus the next
state's value with d - 1 left. With no moves left, or no actions, it is ``leaf(state)``.

>>> from andor import horizon
>>> walk = horizon.Model(lambda x: [-1, 1], lambda x, step: x + step, lambda x, step: -1)
>>> best = horizon.dynamic_programming(walk, 0, 3, leaf=lambda x: 10 * x)
>>> best.action, best.value, best.plan
(1, 27, [1, 1, 1])
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from operator import itemgetter
from typing import Any, TypeAlias

import attrs

from andor.model.problems import check_iterable
from andor.support.collector import without_full_collections
from andor.support.errors import ProblemError, check_function, check_hashable
from andor.support.limits import Budget, Stop
from andor.support.naming import in_order
from andor.support.numbers import INF, add, as_number, check_whole
from andor.support.wording import quote

__all__ = [
    "Decision",
    "Model",
    "branch_and_bound",
    "dynamic_programming",
    "forward_search",
    "heuristic_search",
]

State: TypeAlias = Any
Action: TypeAlias = Any
Value: TypeAlias = Callable[[State], Any]
Bound: TypeAlias = Callable[[State, Action], Any]

# A plan is (first action, rest of the plan) or None, so that plans share their tails.
_Plan: TypeAlias = "tuple[Action, _Plan] | None"


@attrs.frozen
class Model:
    """A deterministic decision problem.

    ``actions(state)`` lists what can be done; a state with no actions ends the episode.
    ``transition(state, action)`` gives the next state, and ``reward(state, action)`` a number.
    """

    actions: Callable[[State], Iterable[Action]]
    transition: Callable[[State, Action], State]
    reward: Callable[[State, Action], Any]

    def __attrs_post_init__(self) -> None:
        for name, function in attrs.asdict(self, recurse=False).items():
            check_function(function, name, required=True)


@attrs.frozen
class Decision:
    """The best first ``action``, its ``value``, and the whole ``plan``, a list of actions.

    ``nodes`` counts the states visited, leaves too; one found in the memo does not count. If a
    limit ended the search, ``reason`` names it, and the plan is the best that was followed to its
    end: with none, the action is None and the value is -inf.
    """

    action: Action
    value: Any
    nodes: int
    plan: list[Action]
    reason: str | None = None

    @property
    def optimal(self) -> bool:
        """Whether no plan is better, given that the bound or the optimistic value is one."""
        return self.reason is None


def _worthless(_: State) -> int:
    return 0


def forward_search(
    model: Model,
    state: State,
    depth: int,
    leaf: Value = _worthless,
    *,
    time_limit: float | None = None,
) -> Decision:
    """Try every series of up to ``depth`` actions. Of equally good actions, the first wins."""
    return _Search(model, leaf, Budget(time_limit).reserve()).run(state, depth)


def dynamic_programming(
    model: Model,
    state: State,
    depth: int,
    leaf: Value = _worthless,
    *,
    time_limit: float | None = None,
) -> Decision:
    """Search forward, but work out each state's value only once for each number of moves left."""
    return _Search(model, leaf, Budget(time_limit).reserve(), memo={}).run(state, depth)


def branch_and_bound(
    model: Model,
    state: State,
    depth: int,
    leaf: Value,
    bound: Bound,
    *,
    time_limit: float | None = None,
) -> Decision:
    """Try actions by falling ``bound(state, action)``, until it cannot beat the best at that state.

    The bound must be at least the action's reward plus the next state's depth-limited value.
    """
    check_function(bound, "bound", required=True)

    def checked(state: State, action: Action) -> Any:
        return _number(bound(state, action), "bound", state, action)

    return _Search(model, leaf, Budget(time_limit).reserve(), checked).run(state, depth)


def heuristic_search(
    model: Model,
    state: State,
    depth: int,
    leaf: Value,
    optimistic: Value,
    *,
    time_limit: float | None = None,
) -> Decision:
    """Branch and bound with a memo. The bound is the reward plus ``optimistic(next state)``.

    The optimistic value must be at least the state's value with any number of moves left, up to
    ``depth - 1``; :mod:`andor.verify` checks that.
    """
    check_function(optimistic, "optimistic", required=True)

    def bound(state: State, action: Action) -> Any:
        after = model.transition(state, action)
        reward = _number(model.reward(state, action), "reward", state, action)
        return _total(reward, _number(optimistic(after), "optimistic", after))

    return _Search(model, leaf, Budget(time_limit).reserve(), bound, memo={}).run(state, depth)


@attrs.define
class _Choice:
    """A state on the current path, the action being tried there, and the best one so far."""

    state: State
    options: Iterator[tuple[Action, Any]]  # each action with its bound
    action: Action = None
    reward: Any = 0
    value: Any = -INF
    plan: _Plan = None

    def offer(self, value: Any, plan: _Plan) -> None:
        """Take the value and the plan of the state to which the action being tried leads."""
        value = _total(self.reward, value)
        if self.plan is None or value > self.value:
            self.value, self.plan = value, (self.action, plan)


@attrs.define
class _Search:
    """The one depth-first search behind all four, which differ in having a bound and a memo.

    A bound is compared only with the best value at its own state, never with one from further
    up. So a state's value is exact however it was reached, and is safe to keep in the memo.
    """

    model: Model
    leaf: Value
    budget: Budget
    bound: Bound | None = None
    memo: dict[tuple[int, State], tuple[Any, _Plan]] | None = None
    nodes: int = 0
    path: list[_Choice] = attrs.Factory(list)

    @without_full_collections
    def run(self, state: State, depth: int) -> Decision:
        if not isinstance(self.model, Model):
            raise ProblemError(f"model must be a horizon.Model, not {quote(self.model)}")
        check_function(self.leaf, "leaf", required=True)
        reason = None
        try:
            value, plan = self._solve(state, check_whole(depth, 0, "depth"))
        except Stop as stop:
            reason = stop.reason
            value, plan = self._best_so_far()
        actions = []
        while plan is not None:
            action, plan = plan
            actions.append(action)
        return Decision(actions[0] if actions else None, value, self.nodes, actions, reason)

    def _solve(self, state: State, depth: int) -> tuple[Any, _Plan]:
        model, path = self.model, self.path
        found = self._enter(state, depth)
        while path:
            choice = path[-1]
            if found is not None:
                choice.offer(*found)
            action, bound = next(choice.options, (None, None))
            if bound is None or (bound <= choice.value and choice.plan is not None):
                path.pop()
                found = choice.value, choice.plan
                if self.memo is not None:
                    self.memo[depth - len(path), choice.state] = found
            else:
                state, choice.action = choice.state, action
                choice.reward = _number(model.reward(state, action), "reward", state, action)
                found = self._enter(model.transition(state, action), depth - len(path))
        assert found is not None
        return found

    def _enter(self, state: State, moves_left: int) -> tuple[Any, _Plan] | None:
        """Return a state's value and plan if they need no search; else put it on the path."""
        self.budget.check()
        if self.memo is not None:
            if state is not None:
                check_hashable(state, "state")
            if (known := self.memo.get((moves_left, state))) is not None:
                return known
        self.nodes += 1
        if moves_left and (actions := self._actions(state)):
            self.path.append(_Choice(state, self._ranked(state, actions)))
            return None
        found = _number(self.leaf(state), "leaf", state), None
        if self.memo is not None:
            self.memo[moves_left, state] = found
        return found

    def _actions(self, state: State) -> list[Action] | tuple[Action, ...]:
        given = self.model.actions(state)
        if type(given) is tuple:
            return given
        if type(given) is list:
            return given.copy()
        if not isinstance(given, Iterable):  # letters and a mapping's keys are natural actions
            check_iterable("actions", state, given)
        actions = []
        for action in in_order(given):
            self.budget.check()
            actions.append(action)
        return actions

    def _ranked(self, state: State, actions: Iterable[Action]) -> Iterator[tuple[Action, Any]]:
        if self.bound is None:
            return zip(actions, repeat(INF))
        options = []
        for action in actions:
            self.budget.check()
            options.append((action, self.bound(state, action)))
        return iter(sorted(options, key=itemgetter(1), reverse=True))

    def _best_so_far(self) -> tuple[Any, _Plan]:
        value: Any = -INF
        plan = None
        for choice in reversed(self.path):
            if plan is not None:
                choice.offer(value, plan)
            value, plan = choice.value, choice.plan
        return value, plan


def _number(value: Any, function: str, *arguments: object) -> Any:
    """Check what a callback returned. Unlike a cost, it may be -inf: a move never to make."""
    if type(value) is int:
        return value
    number = as_number(value)
    if number is not None:
        return number
    if value == -INF:
        return -INF
    call = f"{function}({', '.join(map(quote, arguments))})"
    raise ProblemError(f"{call} must be a number, not {quote(value)}")


def _total(reward: Any, value: Any) -> Any:
    total = add(reward, value)
    return total if total == total else -INF  # no gain makes up for a move never to make
