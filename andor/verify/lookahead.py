"""The optimistic values and bounds of fixed-depth search, against the depth-limited value."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol, TypeAlias

from andor.model.graphs import Listing
from andor.results.trees import Occurrence
from andor.results.verdicts import Counterexample, Verdict
from andor.support.errors import ProblemError, check_hashable
from andor.support.limits import UNLIMITED, Budget, Stop
from andor.support.numbers import INF, add, check_number, check_whole, number_text
from andor.support.wording import quote
from andor.verify.options import DEFAULT_MAX_NODES
from andor.verify.reports import (
    counted,
    excess,
    names,
    shown_by,
    undecided,
    violated,
    within_limits,
)
from andor.verify.space import above, part_of_the_time

State: TypeAlias = Any
Move: TypeAlias = tuple[Any, Any, State]  # an action, its reward and the next state


class Model(Protocol):
    """What is read of an :class:`andor.horizon.Model`."""

    @property
    def actions(self) -> Callable[[State], Iterable[Any]]: ...
    @property
    def transition(self) -> Callable[[State, Any], State]: ...
    @property
    def reward(self) -> Callable[[State, Any], Any]: ...


@within_limits
def optimistic(
    model: Model,
    state: State,
    depth: int,
    leaf: Callable[[State], Any],
    optimistic: Callable[[State], Any],
    *,
    max_nodes: int | None = DEFAULT_MAX_NODES,
    time_limit: float | None = None,
) -> Verdict:
    """Check the arguments of ``horizon.heuristic_search``.

    At each state within ``depth`` moves, ``optimistic(state)`` must be at least the best value with
    the moves then left. The counterexample's ``path`` lists the states of a plan that earns more.

    >>> import andor
    >>> walk = andor.horizon.Model(lambda x: [-1, 1], lambda x, a: x + a, lambda x, a: a)
    >>> bool(andor.verify.optimistic(walk, 0, 3, leaf=lambda x: 0, optimistic=lambda x: 3))
    True
    """
    table = _Table(model, state, depth, leaf, max_nodes, Budget(time_limit))
    claims = (
        (f"optimistic({quote(state)})", optimistic(state), used, state, None)
        for used, layer in enumerate(table.values)
        for state in layer
    )
    return table.judge("the optimistic value", claims)


@within_limits
def upper_bound(
    model: Model,
    state: State,
    depth: int,
    leaf: Callable[[State], Any],
    bound: Callable[[State, Any], Any],
    *,
    max_nodes: int | None = DEFAULT_MAX_NODES,
    time_limit: float | None = None,
) -> Verdict:
    """Check the arguments of ``horizon.branch_and_bound``.

    ``bound(state, action)`` must be at least the reward plus the next state's depth-limited value.
    """
    table = _Table(model, state, depth, leaf, max_nodes, Budget(time_limit))
    claims = (
        (f"bound({quote(state)}, {quote(move[0])})", bound(state, move[0]), used, state, move)
        for used, layer in enumerate(table.values)
        for state in layer
        for move in table.moves_from(used, state)
    )
    return table.judge("the bound", claims)


class _Table:
    """The value of each state after each number of moves used; past a limit, a lower bound."""

    def __init__(
        self,
        model: Model,
        state: State,
        depth: int,
        leaf: Callable[[State], Any],
        max_nodes: int | None,
        budget: Budget,
    ) -> None:
        if not all(hasattr(model, name) for name in ("actions", "transition", "reward")):
            raise ProblemError(f"model must be a horizon.Model, not {quote(model)}")
        self.model, self.budget = model, budget
        self.depth = check_whole(depth, 0, "depth")
        self.doubt: str | None = None
        self.moves: dict[State, list[Move]] = {}
        self.values: list[dict[State, Any]] = [{_hashable(state): -INF}]
        most = UNLIMITED if max_nodes is None else check_whole(max_nodes, 0, "max_nodes")
        try:
            with part_of_the_time(budget):
                self._spread(leaf, most)
        except Stop as stop:
            self.doubt = stop.reason
        for used in reversed(range(len(self.values) - 1)):
            layer = self.values[used]
            for state in layer:
                budget.check()
                worths = (self.worth(used, move) for move in self.moves_from(used, state))
                layer[state] = max(worths, default=layer[state])

    def _spread(self, leaf: Callable[[State], Any], nodes_left: int) -> None:
        for used, layer in enumerate(self.values):
            if not layer:
                break
            following: dict[State, Any] = {}
            self.values.append(following)
            for state in layer:
                self.budget.check()
                if (nodes_left := nodes_left - 1) < 0:
                    raise Stop("max_nodes")
                if used < self.depth and state not in self.moves:
                    self.moves[state] = list(self._read(state))
                moves = self.moves_from(used, state)
                following.update((after, -INF) for _, _, after in moves)
                if not moves:
                    layer[state] = _reward(leaf(state), f"leaf({quote(state)})")

    def _read(self, state: State) -> Iterator[Move]:
        for action in self.model.actions(state):
            self.budget.check()
            reward = self.model.reward(state, action)
            if type(reward) is not int:
                reward = _reward(reward, f"reward({quote(state)}, {quote(action)})")
            yield action, reward, _hashable(self.model.transition(state, action))

    def moves_from(self, used: int, state: State) -> list[Move]:
        """Return the moves that are known to be open."""
        return self.moves.get(state, []) if used < min(self.depth, len(self.values) - 1) else []

    def worth(self, used: int, move: Move) -> Any:
        """Return a move's reward plus the value after it."""
        after = self.values[used + 1].get(move[2], -INF)
        return -INF if -INF in (move[1], after) else add(move[1], after)

    def judge(self, what: str, claims: Iterable[tuple[str, Any, int, State, Any]]) -> Verdict:
        """Compare claims, each about a state or one of its moves, with the values."""
        count, violations, worst = 0, 0, None
        for call, claim, used, state, move in claims:
            self.budget.check()
            count += 1
            true = self.values[used][state] if move is None else self.worth(used, move)
            if above(true, _reward(claim, call)):
                violations += 1
                rank = (excess(true, claim)[0], used)
                if worst is None or rank > worst[0]:
                    worst = (rank, call, claim, true, used, state, move)
        size = f"{counted(count, 'case')} within {counted(self.depth, 'move')}"
        if worst is None:
            message = f"{what} is at least the depth-limited value in all {size}"
            return (
                undecided(self.doubt, message + " seen") if self.doubt else Verdict(True, message)
            )
        _, call, claim, true, used, state, move = worst
        plan = self._best_plan(used, state, move)
        path = [state, *(after for _, _, after in plan)]
        message = (
            f"{what} is too low in {violations:,} of {size}\n  {call} = {number_text(claim)}, but "
            f"with {counted(self.depth - used, 'move')} left it can earn {number_text(true)}\n  "
            + (f"by the actions {names((each[0] for each in plan), ', ')}" if plan else "as a leaf")
        )
        evidence = shown_by(_chain(state, plan, claim), Occurrence(state, 0), "sum")
        evidence["path"] = path
        child = None if move is None else move[2]
        return violated(message, Counterexample(state, child, claim, true, **evidence), violations)

    def _best_plan(self, used: int, state: State, first: Move | None) -> list[Move]:
        plan = []
        moves = self.moves_from(used, state) if first is None else [first]
        while moves:
            worths = [self.worth(used, move) for move in moves]
            plan.append(moves[worths.index(max(worths))])
            used += 1
            moves = self.moves_from(used, plan[-1][2])
        return plan


def _chain(state: State, plan: list[Move], claim: Any) -> Listing:
    """Return a plan as a path of occurrences, since it may come back to a state."""
    place = Occurrence(state, 0)
    listing: Listing = {place: ({"kind": "or", "goal": not plan, "cost": 0, "h": claim}, {})}
    for index, (action, reward, after) in enumerate(plan, 1):
        links, place = listing[place][1], Occurrence(after, index)
        links[place] = {"weight": reward, "label": action}
        listing[place] = ({"kind": "or", "goal": index == len(plan), "cost": 0}, {})
    return listing


def _hashable(state: State) -> State:
    if state is not None:
        check_hashable(state, "state")
    return state


def _reward(value: Any, what: str) -> Any:
    return -INF if value == -INF else check_number(value, what)
