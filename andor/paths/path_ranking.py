"""OPEN for BF* with the user's f, which sees whole paths."""

from collections.abc import Callable
from typing import Any

from andor.kernel.flags import EXPANDED, GOAL, NO_NODE
from andor.kernel.paths.path_table import WHOLE_PATH
from andor.kernel.paths.ranking import Ranking
from andor.kernel.paths.route import Route, only_rounds, plus
from andor.results.bases import Path
from andor.support.errors import ProblemError
from andor.support.numbers import to_float
from andor.support.wording import quote


class PathRanking(Ranking):
    """Keeps, of two paths to a node, the one with the lower f.

    A path never changes once f has seen it, even if the pointers of its nodes are redirected.
    """

    sees_paths = True

    def __init__(self, f: Callable[[Path], Any]) -> None:
        super().__init__()
        self._f = f
        self._paths: dict[int, Path] = {}

    def priority(self, node: int) -> Any:
        return self.f[node]

    def offer(self, parent: int, child: int, weight: Any, has_path: bool) -> bool:
        search, state, h = self.search, self.search.state(child), self.h[child]
        g = self.extended(parent, weight)
        above = self._paths.get(parent)
        path = Path(state, g, h, 0 if above is None else above.depth + 1, weight, above)
        f = self._f(path)
        if f is None or f != f:
            raise ProblemError(f"f gave {f} for the path to {quote(state)}")
        if has_path:
            is_better = f < self.f[child] and not self._only_rounds(f, path, child)
            if not is_better or self._loops(path, child):
                if g < self.g[child]:
                    search.give_up(plus(g, h), None)
                return False
            if self.g[child] < g:
                search.give_up(self.estimate(child), None)
        if search.is_capped and search.too_costly(plus(g, h)):
            return False
        self.g[child], self.f[child], self._paths[child] = g, f, path
        return True

    def _only_rounds(self, f: Any, path: Path, child: int) -> bool:
        old, additions = self.f[child], path.depth + self.search.depth_of(child)
        return float in (type(f), type(old)) and only_rounds(to_float(f), to_float(old), additions)

    def _loops(self, path: Path, child: int) -> bool:
        """Say whether a path, or the pointers, would run through a node twice."""
        if not self.search.flags_of(child) & EXPANDED and child != self.search.current:
            return False
        return path.node in path.nodes[:-1] or self.search.is_ancestor(path.node, WHOLE_PATH)

    def select(self) -> int:
        node = super().select()
        if node != NO_NODE:  # copy its last step before a better path takes the node's pointer
            self._paths[node].record = self.search.route_step(node)
        return node

    def route(self, node: int) -> Route:
        """Copy out the path that f ranked."""
        route = Route(self.f[node], self.search.flags_of(node) & GOAL != 0)
        for path in reversed(self._paths[node].steps()):
            route.steps.append(path.record or self.search.route_step(node))
        return route
