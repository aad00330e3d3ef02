"""The optimistic values and bounds of fixed-depth search, against the depth-limited value."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, takewhile
from typing import Any, Protocol, TypeAlias

from andor.model.graphs import graph_of
from andor.model.listings import Listing
from andor.results.trees import Occurrence
from andor.results.verdicts import Verdict
from andor.support.errors import ProblemError, check_hashable
from andor.support.limits import Budget, Stop
from andor.support.numbers import INF, add, check_number, check_whole, number_text
from andor.support.wording import quote, some
from andor.verify.attempts import Attempt
from andor.verify.options import DEFAULT_MAX_NODES, check_max_nodes
from andor.verify.reports import counted, unrefuted, violated, within_limits
from andor.verify.tolerance import above, dust_of, excess
from andor.verify.walks import in_time

State: TypeAlias = Any
Rating: TypeAlias = Callable[[State], Any]
Move: TypeAlias = tuple[Any, Any, State]  # an action, its reward and the next state


class Model(Protocol):
    """What is read of an :class:`andor.horizon.Model`."""

    def actions(self, state: State, /) -> Iterable[Any]: ...
    def transition(self, state: State, action: Any, /) -> State: ...
    def reward(self, state: State, action: Any, /) -> Any: ...


@within_limits
def optimistic(
    model: Model,
    state: State,
    depth: int,
    leaf: Rating,
    optimistic: Rating,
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
    budget = Budget(time_limit, max_nodes=check_max_nodes(max_nodes))
    table = _Table(model, state, depth, leaf, budget)
    claims = ((optimistic(state), used, state, None) for used, state in table.places())
    return table.judge("the optimistic value", claims)


@within_limits
def upper_bound(
    model: Model,
    state: State,
    depth: int,
    leaf: Rating,
    bound: Callable[[State, Any], Any],
    *,
    max_nodes: int | None = DEFAULT_MAX_NODES,
    time_limit: float | None = None,
) -> Verdict:
    """Check the arguments of ``horizon.branch_and_bound``.

    ``bound(state, action)`` must be at least the reward plus the next state's depth-limited value.
    """
    budget = Budget(time_limit, max_nodes=check_max_nodes(max_nodes))
    table = _Table(model, state, depth, leaf, budget)
    moves = ((*place, move) for place in table.places() for move in table.moves_from(*place))
    claims = ((bound(state, move[0]), used, state, move) for used, state, move in moves)
    return table.judge("the bound", claims)


class _Table:
    """The value of each state after each number of moves used; past a limit, a lower bound."""

    def __init__(
        self, model: Model, state: State, depth: int, leaf: Rating, budget: Budget
    ) -> None:
        if not all(hasattr(model, name) for name in ("actions", "transition", "reward")):
            raise ProblemError(f"model must be a horizon.Model, not {quote(model)}")
        self.model, self.budget = model, budget
        self.depth = check_whole(depth, 0, "depth")
        self.moves: dict[State, list[Move]] = {}
        self.values: list[dict[State, Any]] = [{_hashable(state): -INF}]
        with Attempt(budget=budget) as attempt:
            self._spread(leaf)
        self.doubt = attempt.doubt
        rewards = (move[1] for moves in self.moves.values() for move in moves)
        self.dust = dust_of(chain(rewards, *(layer.values() for layer in self.values)))
        for used in reversed(range(len(self.values) - 1)):
            layer = self.values[used]
            for state in in_time(layer, budget):
                worths = (self.worth(used, move) for move in self.moves_from(used, state))
                layer[state] = max(worths, default=layer[state])

    def _spread(self, leaf: Rating) -> None:
        nodes_left = self.budget.max_nodes
        for used, layer in enumerate(takewhile(len, self.values)):
            following: dict[State, Any] = {}
            self.values.append(following)
            for state in in_time(layer, self.budget):
                if (nodes_left := nodes_left - 1) < 0:
                    raise Stop("max_nodes")
                if used < self.depth and state not in self.moves:
                    self.moves[state] = list(self._read(state))
                moves = self.moves_from(used, state)
                following.update((after, -INF) for _, _, after in moves)
                if not moves:
                    layer[state] = _reward(leaf(state), f"leaf({quote(state)})")

    def _read(self, state: State) -> Iterator[Move]:
        for count, action in enumerate(in_time(self.model.actions(state), self.budget)):
            if count >= self.budget.max_nodes:
                raise Stop("max_nodes")
            reward = self.model.reward(state, action)
            if type(reward) is not int:
                reward = _reward(reward, f"reward({quote(state)}, {quote(action)})")
            yield action, reward, _hashable(self.model.transition(state, action))

    def places(self) -> Iterator[tuple[int, State]]:
        """Yield each number of moves used with each state that it leads to."""
        return ((used, state) for used, layer in enumerate(self.values) for state in layer)

    def moves_from(self, used: int, state: State) -> list[Move]:
        """Return the moves that are known to be open."""
        return self.moves.get(state, []) if used < min(self.depth, len(self.values) - 1) else []

    def worth(self, used: int, move: Move) -> Any:
        """Return a move's reward plus the value after it."""
        after = self.values[used + 1].get(move[2], -INF)
        return -INF if -INF in (move[1], after) else add(move[1], after)

    def judge(self, what: str, claims: Iterable[tuple[Any, int, State, Any]]) -> Verdict:
        """Compare claims, each about a state or one of its moves, with the values."""
        count = 0

        def faults() -> Iterator[tuple[Any, ...]]:
            nonlocal count
            for claim, used, state, move in in_time(claims, self.budget):
                count += 1
                where = quote(state)
                call = f"bound({where}, {quote(move[0])})" if move else f"optimistic({where})"
                true = self.values[used][state] if move is None else self.worth(used, move)
                if above(true, _reward(claim, call), self.dust):
                    yield (excess(true, claim)[0], used), call, claim, true, used, state, move

        attempt = Attempt(self.doubt)
        violations, worst = attempt.worst(faults())
        size = f"{counted(count, 'case')} within {counted(self.depth, 'move')}"
        if not violations:
            message = f"{what} is at least the depth-limited value in all {size}"
            return unrefuted(attempt.doubt, message)
        call, claim, true, used, state, move = worst
        plan = self._best_plan(used, [move] if move else self.moves_from(used, state))
        actions = [each[0] for each in plan]
        message = (
            f"{what} is too low in {violations:,} of {size}\n  {call} = {number_text(claim)}, but "
            f"with {counted(self.depth - used, 'move')} left it can earn {number_text(true)}\n  "
            + (f"by the actions {some(actions, 40, quote)}" if plan else "as a leaf")
        )
        graph = graph_of(_chain(state, plan, claim), start=Occurrence(state, 0), measure="sum")
        path, child = [state, *(each[2] for each in plan)], move and move[2]
        return violated(
            message, violations, state, child, h=claim, true_cost=true, path=path, graph=graph
        )

    def _best_plan(self, used: int, moves: list[Move]) -> list[Move]:
        plan: list[Move] = []
        while moves:
            plan.append(max(moves, key=partial(self.worth, used + len(plan))))
            moves = self.moves_from(used + len(plan), plan[-1][2])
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
