"""Searches that give up some cost for speed: beam, dynamic weighting and focal search."""

from heapq import heappop, heappush
from typing import Any, Unpack

from andor.kernel.flags import NO_NODE
from andor.kernel.paths.path_table import KEEP_CLOSED
from andor.kernel.paths.ranking import Ranking
from andor.model.attributes import Node
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.paths.best_first import best_first
from andor.results.result import Result
from andor.results.run import Options, Run
from andor.support.errors import ProblemError
from andor.support.numbers import INF, Number, add, check_at_least, check_whole, multiply, to_float


def beam(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    width: int,
    **options: Unpack[Options],
) -> Result:
    """Search level by level, keeping the ``width`` nodes of each level with the least g + h.

    If it finds nothing after dropping a node, the result is "stopped", not "unsolvable".
    """
    width = check_whole(width, 1, "width")
    run = Run("beam", problem, start, goal, options)
    return best_first(run, _Levels(width), False, KEEP_CLOSED, width=width)


class _Levels(Ranking):
    def __init__(self, width: int) -> None:
        super().__init__()
        self._width = width
        self._next_level: list[tuple[Any, ...]] = []

    def push(self, node: int) -> None:
        self._next_level.append(self.entry(node))

    def select(self) -> int:
        node = super().select()
        if node == NO_NODE:
            level = sorted(filter(self.is_live, self._next_level))
            self.heap, self._next_level = level[: self._width], []
            for *_, dropped in level[self._width :]:
                self.search.drop(dropped, "width")
            node = super().select()
        return node


def dynamic_astar(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    epsilon: Number,
    depth: int,
    **options: Unpack[Options],
) -> Result:
    """Find a path within 1 + ``epsilon`` of the cheapest by dynamic weighting (Pohl).

    h is inflated by 1 + epsilon at the start, and less and less down to the expected ``depth``.
    """
    epsilon, depth = _check_epsilon(epsilon), check_whole(depth, 1, "depth")
    run, f = Run("dynamic_astar", problem, start, goal, options), _DynamicWeight(epsilon, depth)
    return best_first(run, f, epsilon == 0, epsilon=epsilon, depth=depth)


class _DynamicWeight(Ranking):
    def __init__(self, epsilon: Number, depth: int) -> None:
        super().__init__()
        self._depth = depth
        self._per_level = to_float(epsilon) / depth

    def priority(self, node: int) -> Any:
        extra = max(self._depth - self.search.depth_of(node), 0) * self._per_level
        if not extra or not self.h[node]:
            return self.estimate(node)
        return add(self.estimate(node), multiply(extra, self.h[node]))


def focal(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    epsilon: Number,
    **options: Unpack[Options],
) -> Result:
    """Find a path within 1 + ``epsilon`` of the cheapest by focal search (A*ε).

    Among the OPEN nodes whose g + h is within that factor of the least, it expands the one with the
    least h.
    """
    epsilon = _check_epsilon(epsilon)
    run = Run("focal", problem, start, goal, options)
    return best_first(run, _Focal(add(1, epsilon) if epsilon else 1), epsilon == 0, epsilon=epsilon)


class _Focal(Ranking):
    """``heap`` has all of OPEN by f. Each node is also in ``_focal``, by h, or in ``_outside``."""

    def __init__(self, factor: Number) -> None:
        super().__init__()
        self._factor = factor
        self._focal: list[tuple[Any, ...]] = []
        self._outside: list[tuple[Any, ...]] = []

    def push(self, node: int) -> None:
        entry = self.entry(node)
        heappush(self.heap, entry)
        heappush(self._outside, entry)

    def select(self) -> int:
        while self.heap and not self.is_live(self.heap[0]):
            heappop(self.heap)
        if not self.heap:
            return NO_NODE
        least = self.heap[0][1]
        limit = max(least, multiply(self._factor, least))
        while self._outside and self._outside[0][1] <= limit:
            entry = heappop(self._outside)
            heappush(self._focal, (entry[2], entry))
        while True:
            _, entry = heappop(self._focal)
            if not self.is_live(entry):
                continue
            if entry[1] <= limit:
                node: int = entry[-1]
                self.ticket[node] = 0
                return node
            heappush(self._outside, entry)  # an inconsistent h has lowered the limit


def _check_epsilon(epsilon: object) -> Number:
    number = check_at_least(epsilon, 0, "epsilon")
    if number == INF:
        raise ProblemError("epsilon must be finite; greedy ignores the cost altogether")
    return number
