"""What is particular to paths in a run: the loops that it sets up, and how it is judged."""

from typing import Any, get_args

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
from andor.kernel.paths.search import PathSearch
from andor.results.recorder import Recorder
from andor.results.result import Result
from andor.results.run import Found, Grounds, Run
from andor.support.errors import ProblemError
from andor.support.numbers import INF, dearer
from andor.support.wording import quote, suggest


def begin_paths(run: Run, settings: dict[str, Any]) -> Recorder | None:
    """Refuse a measure that paths cannot take. Return what observes the run, if anything does."""
    if not run.view.measure.is_numeric:
        raise ProblemError(
            "the problem has a measure of its own, which a path search cannot take; use solve"
        )
    return Recorder(run, settings) if run.is_observed else None


def best_first_loop(
    run: Run,
    observer: Recorder | None,
    f: Ranking,
    repeats: int = REOPEN,
    delayed: bool = True,
    forward: BestFirst | None = None,
) -> BestFirst:
    """Set up BF* on the quickest reader; with ``forward``, the search that runs towards it."""
    view, backward = run.view, forward is not None
    # Only a comparison of g picks the cheapest of parallel links. The plain reader merges them.
    is_plain = repeats >= 0 or f.sees_paths
    reader = Reader(view, backward) if is_plain else reader_for(view, backward)
    loop: type[BestFirst] = HashSearch
    calls_back = True
    if isinstance(view, IndexView) and not view.index.exact and not is_plain:
        asks_h = callable(view.h) and view.has_h() and not view.h_is_proved
        loop, calls_back = ArraySearch, asks_h or view.tests_goals()
    pacer = Pacer(view.budget, calls_back) if forward is None else forward.pacer
    return loop(reader, pacer, observer, f, repeats, delayed)


def depth_first_loop(run: Run, repeats: Repeats, **settings: Any) -> DepthFirst:
    """Set up the depth-first loop. Its ``bounds`` may be "depth", "f" or the best "cost"."""
    observer, bounds = begin_paths(run, {"repeats": repeats} | settings), settings.get("bounds")
    reader, pacer = reader_for(run.view), Pacer(run.budget, True)
    return DepthFirst(reader, pacer, observer, repeats, bounds in ("f", "cost"), bounds == "cost")


def path_result(
    run: Run, search: PathSearch, route: Route | None, is_first: bool, bound: Any = None
) -> Result:
    """Judge a run that selected a ``route``, or none.

    ``is_first`` says that no path which is still open can be cheaper. ``bound`` is the least that
    any can cost, by default their least g + h.
    """
    lost, trusted_h = search.lost, search.trusted_h
    reason = next(filter(None, lost), None) if route is None else None
    if route is None and (run.reason or reason):
        run.budget.lift()
        route, is_first = search.cheapest_route(), False
        route = route if route is None or run.budget.affords(route.cost()) else None
    findings, found, cost = search.findings(route), None, INF
    if route is not None:
        cost, findings.path = route.cost(), route.nodes
        overestimates = () if trusted_h is None else route.overestimates()
        found = Found(cost, route.listing, route.value, overestimates)
        if "unexpanded" in lost and dearer(cost, lost["unexpanded"]):
            reason = reason or "unexpanded"
    if is_first and route is not None:
        bound = cost
    elif bound is None:
        # Some node of a cheapest path is open with its least g, unless that was given up.
        bound = search.least_open()
    unseen = search.may_hide_costs and bool(lost or run.reason or search.has_open())
    trusted = () if trusted_h is None or run.view.h_is_proved else (trusted_h,)
    bound = min(bound, *lost.values()) if lost else bound
    grounds = Grounds(0, unseen, trusted)
    result = run.result(found, bound, grounds, findings, proved=is_first, reason=reason)
    if route is not None and result.status == "solved":
        result.path = route.nodes()  # far quicker than from the solution
    return result


def check_repeats(repeats: Repeats | None, default: Repeats) -> Repeats:
    """Return a valid way of handling repeated states."""
    known = get_args(Repeats)
    if repeats is not None and repeats not in known:
        raise ProblemError(
            f"repeats must be one of {', '.join(known)}, not {quote(repeats)}"
            + suggest(repeats, known)
        )
    return repeats or default
