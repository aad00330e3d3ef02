"""Runs the kernel's depth-first loop, and makes a result of what it found."""

from contextlib import ExitStack
from typing import Any, Literal, Self, TypeAlias, get_args

from andor.kernel.depth_first import DepthFirst
from andor.kernel.flags import CLOSED, GOAL
from andor.kernel.pacer import Pacer
from andor.kernel.spaces import space_of
from andor.model.attributes import Node
from andor.model.graphs import Listing
from andor.model.query import Options, no_estimate
from andor.model.views.view import View
from andor.paths.outcome import base_of, explored_listing, path_result
from andor.paths.recorder import recorder_for
from andor.results.bases import Base
from andor.results.result import Findings, Result
from andor.results.trees import TraversalTree, tree_of
from andor.support.collector import without_full_collections
from andor.support.errors import ProblemError
from andor.support.limits import Stop
from andor.support.wording import quote, suggest

Repeats: TypeAlias = Literal["none", "parent", "path", "all"]


def check_repeats(repeats: Repeats | None, default: Repeats) -> Repeats:
    """Return a valid way of handling repeated states."""
    known = get_args(Repeats)
    if repeats is not None and repeats not in known:
        raise ProblemError(
            f"repeats must be one of {', '.join(known)}, not {quote(repeats)}"
            + suggest(repeats, known)
        )
    return repeats or default


class DepthFirstRun:
    """A context in which to make depth-first passes. It catches the limit that ends them."""

    def __init__(
        self,
        algorithm: str,
        view: View,
        options: Options,
        repeats: Repeats,
        **settings: Any,
    ) -> None:
        self._algorithm = algorithm
        self._view = view
        informed = view.query.h is not no_estimate
        by_cost = algorithm in ("ida_star", "branch_and_bound")
        pacer = Pacer(view.budget, True)
        self.search = DepthFirst(space_of(view, informed), pacer, repeats, by_cost)
        self._recorder = recorder_for(algorithm, {"repeats": repeats, **settings}, options)
        self.search.observer = self._recorder
        self.reason: str | None = None
        self._exit = ExitStack()

    def __enter__(self) -> Self:
        self._exit.enter_context(without_full_collections)
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        self._exit.close()
        self.search.pacer.finish()
        if isinstance(error, Stop):
            self.reason = error.reason
        return isinstance(error, Stop)

    def cheapest(self, lower_bound: Any) -> Result:
        """Judge a run that looked for a cheapest path, given what the paths it left could cost."""
        search = self.search
        if self.reason is None and lower_bound < search.best_cost and search.reason == "unexpanded":
            search.best = None  # as for A*, a tip that could matter leaves the question open
        return self.result(self.reason is None and not lower_bound < search.best_cost, lower_bound)

    def result(self, proved: bool, lower_bound: Any) -> Result:
        """Judge the run."""
        search = self.search
        found = search.best is not None
        return path_result(
            self._algorithm,
            self._view,
            search.best,
            proved,
            lower_bound,
            self.reason or (None if found else search.reason),
            search.best_cost if found else None,
            0,
            Findings(
                explored=self._explored, tree=self._tree, base=self._base, dead_ends=self._leaves
            ),
            self._recorder,
        )

    def _leaves(self) -> list[Node]:
        return list(self.search.dead_ends)

    def _explored(self) -> Listing:
        """Without a record of more, this is what lies along the last path and the solution."""
        search = self.search
        visits = search.path if search.seen is None else search.seen.values()
        expanded = [visit.state for visit in visits if visit.flags & CLOSED]
        if self._recorder is not None:
            expanded += [step.node for step in self._recorder.trace if not step.solved]
        if search.best is not None:
            expanded += search.best.nodes()[:-1]
        return explored_listing(self._view, expanded, search.best)

    def _tree(self) -> TraversalTree | None:
        search = self.search
        if search.seen is None:
            return None if self._recorder is None else self._recorder.tree()
        return tree_of(
            map(search.arrival, search.seen.values()),
            {visit.state for visit in search.stack if search.seen[visit.state] is visit},
            {state for state, visit in search.seen.items() if visit.flags & CLOSED},
            None if search.best is None else search.best.nodes()[-1],
        )

    def _base(self) -> Base | None:
        search = self.search
        if search.best is not None or self.reason is None or not search.stack:
            return None
        visit = search.stack[-1]
        return base_of(self._view, search.route(visit), bool(visit.flags & GOAL), visit.f)
