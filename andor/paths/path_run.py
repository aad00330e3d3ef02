"""A run of a path search: what it refuses, the loops that it sets up, and how it is judged."""

from typing import Any, get_args

import attrs

from andor.kernel.graph.forms import reader_for
from andor.kernel.graph.index_view import IndexView
from andor.kernel.graph.reader import Reader
from andor.kernel.pacer import Pacer
from andor.kernel.paths.array_search import ArraySearch
from andor.kernel.paths.best_first import BestFirst
from andor.kernel.paths.depth_first import DepthFirst, Repeats
from andor.kernel.paths.hash_search import HashSearch
from andor.kernel.paths.path_table import REOPEN
from andor.kernel.paths.ranking import Ranking
from andor.kernel.paths.route import Route
from andor.kernel.paths.search import NegativeCheck, PathSearch
from andor.model.attributes import Node
from andor.model.exploration import explored_listing
from andor.model.listings import Listing
from andor.model.views.view import View
from andor.results.bases import Base
from andor.results.recorder import Recorder
from andor.results.result import Findings, Result
from andor.results.run import Found, Grounds, Run
from andor.results.trees import TraversalTree
from andor.support.errors import ProblemError
from andor.support.lazy import nothing
from andor.support.numbers import INF, dearer
from andor.support.wording import quote, suggest

SMALL = 1_000  # nodes of a problem that is checked whole


class PathRun:
    """The part of a run that is particular to paths. ``settings`` go into its trace."""

    def __init__(self, run: Run, view: View | None = None, /, **settings: Any) -> None:
        self.run = run
        self.view = view = view or run.view
        if not view.measure.is_numeric:
            raise ProblemError(
                "the problem has a measure of its own, which a path search cannot take; use solve"
            )
        self.recorder = Recorder(run, view, settings) if run.is_observed else None
        self.may_hide_costs = True  # until all of them are checked

    def refuse_negatives(self, search: PathSearch) -> None:
        """Look for a negative cost below the start, wherever that is affordable."""
        view = self.view
        if isinstance(view, IndexView):
            self.may_hide_costs, is_suspect = view.index.has_tips, view.index.negative
        else:
            self.may_hide_costs = not search.reader.is_plainly_positive(SMALL)
            is_suspect = self.may_hide_costs and view.listed and view.has_at_most(SMALL)
        if is_suspect:
            self.may_hide_costs = NegativeCheck(search.reader, search.pacer).met_tip

    def best_first(
        self,
        f: Ranking,
        repeats: int = REOPEN,
        delayed: bool = True,
        forward: BestFirst | None = None,
    ) -> BestFirst:
        """Set up BF* on the quickest reader; with ``forward``, the search that runs towards it."""
        view, backward = self.view, forward is not None
        # Only a comparison of g picks the cheapest of parallel links. The plain reader merges them.
        is_plain = repeats >= 0 or f.sees_paths
        reader = Reader(view, backward) if is_plain else reader_for(view, backward)
        loop, calls_back = HashSearch, True
        if isinstance(view, IndexView) and not view.index.exact and not is_plain:
            loop = ArraySearch  # type: ignore[assignment]
            asks_h = callable(view.h) and view.has_h() and not view.h_is_proved
            calls_back = asks_h or view.tests_goals()
        pacer = Pacer(view.budget, calls_back) if forward is None else forward.pacer
        return loop(reader, pacer, self.recorder, f, repeats, delayed)

    def depth_first(
        self, repeats: Repeats, by_cost: bool = False, improving: bool = False
    ) -> DepthFirst:
        """Set up the depth-first loop."""
        pacer = Pacer(self.view.budget, True)
        return DepthFirst(reader_for(self.view), pacer, self.recorder, repeats, by_cost, improving)

    def bounded(self, bound: Any) -> Any:
        """Note in the trace the bound of the pass that begins, and return it."""
        if self.recorder is not None:
            self.recorder.bound = bound
        return bound

    def result(
        self, search: PathSearch, route: Route | None, is_first: bool, bound: Any = None
    ) -> Result:
        """Judge a run that selected a ``route``, or none.

        ``is_first`` says that no path which is still open can be cheaper. ``bound`` is the least
        that any can cost, by default their least g + h.
        """
        run, view, lost = self.run, self.view, search.lost
        reason = next(filter(None, lost), None) if route is None else None
        if route is None and (run.reason or reason):
            run.budget.lift()
            route, is_first = search.cheapest_route(), False
            route = route if route is None or run.budget.affords(route.cost()) else None
        remains = _Remains(view, search, route)
        findings = Findings(
            nothing, remains.explored, remains.tree, remains.base, remains.dead_ends
        )
        found, cost = None, INF
        if route is not None:
            cost, findings.path = route.cost(), route.nodes
            overestimates = () if search.trusted_h is None else route.overestimates()
            found = Found(cost, route.listing, route.value, overestimates)
            if "unexpanded" in lost and dearer(cost, lost["unexpanded"]):
                reason = reason or "unexpanded"
        if is_first and route is not None:
            bound = cost
        elif bound is None:
            # Some node of a cheapest path is open with its least g, unless that was given up.
            bound = search.least_open()
        unseen = self.may_hide_costs and bool(lost or run.reason or search.has_open())
        trusted = () if search.trusted_h is None or view.h_is_proved else (search.trusted_h,)
        bound = min(bound, *lost.values()) if lost else bound
        grounds = Grounds(0, unseen, trusted)
        return run.result(found, bound, grounds, findings, proved=is_first, reason=reason)


@attrs.define
class _Remains:
    """Reads the large parts of a result from a finished search."""

    view: View
    search: PathSearch
    route: Route | None

    def explored(self) -> Listing:
        """Read the problem again. Keeping each link as the search ran would take far more room."""
        view, path = self.view, {} if self.route is None else self.route.listing()
        expanded = {*self.search.expanded_states(), *list(path)[:-1]}
        # The user may have changed the graph since.
        listing = explored_listing(view, [view.start] if view.start in view else [], expanded)
        for node, (attributes, links) in path.items():
            listing[node] = (attributes, listing[node][1] | links if node in listing else links)
        return listing

    def tree(self) -> TraversalTree | None:
        return self.search.tree(None if self.route is None else self.route.steps[0][0])

    def base(self) -> Base | None:
        route = self.search.open_route() if self.route is None else None
        if route is None:
            return None
        tip, _, _, h, _, _ = route.steps[0]
        tips = {} if route.ends_at_goal else {tip: h}
        return Base(self.view.start, route.listing(), tips, self.view.measure.public, route.value)

    def dead_ends(self) -> list[Node]:
        return list(self.search.dead_ends)


def check_repeats(repeats: Repeats | None, default: Repeats) -> Repeats:
    """Return a valid way of handling repeated states."""
    known = get_args(Repeats)
    if repeats is not None and repeats not in known:
        raise ProblemError(
            f"repeats must be one of {', '.join(known)}, not {quote(repeats)}"
            + suggest(repeats, known)
        )
    return repeats or default
