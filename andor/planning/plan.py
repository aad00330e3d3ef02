"""``plan``: from a call to its order, and from the work that fills it to a :class:`Plan`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import groupby
from operator import itemgetter

from andor.model.attributes import Node
from andor.model.query import Query
from andor.model.views.forms import AnyProblem, view_of
from andor.planning.filling import Filling, fill, shortage
from andor.planning.orders import Amounts, Exact, Order, Way, Work, cost_of, runs_of
from andor.planning.reading import Reading
from andor.results.plans import Plan, PlanStep, Request
from andor.support.collector import collection_paused, without_full_collections
from andor.support.errors import ProblemError
from andor.support.limits import Budget, Stats, Stop
from andor.support.numbers import INF, Number, divide, to_float
from andor.support.progress import ProgressLine
from andor.support.wording import quote

_MOST_BATCHES = 20


@without_full_collections
def plan(
    problem: AnyProblem,
    want: Mapping[Node, Number] | Iterable[Node] | None = None,
    *,
    stock: Mapping[Node, Number] | Iterable[Node] | None = None,
    prices: Mapping[Node, Number] | None = None,
    whole: bool = True,
    without: Iterable[Node] = (),
    time_limit: float | None = None,
    max_memory: int | None = None,
    progress: bool | Callable[[Stats], object] | None = None,
) -> Plan:
    """Find the cheapest steps that fill an order: by default, one of the start.

    ``stock`` is free, and ``prices`` replace plain prices. Each rule runs a whole number of times,
    and the steps can be carried out in their order. With ``whole=False`` the plan is a steady
    state, whose runs are fractions and whose loops are already turning.

    >>> import andor
    >>> shop = andor.AndOrGraph()
    >>> _ = shop.add_rule("screw", cost=10, makes=100, label="box")
    >>> shop.add_goal("screw", 1)
    >>> order = andor.plan(shop, {"screw": 130}, stock={"screw": 5})
    >>> order.cost, order.shopping_list, order.leftovers
    (20, {'screw': 200}, {'screw': 75})
    """
    if whole not in (True, False):
        raise ProblemError(f"whole must be True or False, not {quote(whole)}")
    if progress not in (None, True, False) and not callable(progress):
        raise ProblemError(
            f"progress must be True or a function of the stats, not {quote(progress)}"
        )
    line = ProgressLine()
    report = progress if callable(progress) else line if progress else None
    budget = Budget(time_limit, max_memory=max_memory, progress=report)
    view = view_of(problem, Query(without=without), budget, needs_start=False, coupled=True)
    reading = Reading(view, bool(whole))
    order = reading.question(want, stock, prices)
    short: Amounts = {}
    with budget:
        try:
            order = order.having(reading.ways(order.want))
            filling = fill(order, budget)
        except Stop as stop:
            filling = Filling(reason=stop.reason)
        if reading.doubt is not None:
            filling.bound, filling.reason = 0, filling.reason or reading.doubt
        elif filling.bound == INF:
            short = shortage(order, budget)
    line.show("")
    return _plan_of(filling, order, reading, short)


@collection_paused
def _plan_of(filling: Filling, order: Order, reading: Reading, short: Amounts) -> Plan:
    money = partial(_as_given, reading.cost_types | reading.amount_types, True)
    amount = partial(_as_given, reading.amount_types, False)

    def amounts(each: Amounts, times: Exact = 1) -> dict[Node, Number]:
        return {item: amount(number * times) for item, number in each.items() if number}

    want, stock, view = amounts(order.want), amounts(order.stock), reading.view
    request = Request(want, stock, reading.prices, order.whole, view.without)
    found = Plan("stopped", request, reason=filling.reason, stats=view.budget.stats())
    if filling.bound == INF:
        found.status, found.lower_bound, found.short = "unsolvable", INF, amounts(short)
        return found
    found.lower_bound = money(filling.bound)
    found.assumes = ("rounding hides no cheaper plan",) if filling.is_rounded else ()
    if filling.work is None:
        return found
    cost, held = cost_of(filling.work), dict(order.stock)
    bought: Amounts = {}
    for way, runs in _as_steps(filling.work, order):
        takes, gives = amounts(way.takes, runs), amounts(way.gives, runs)
        facts = way.item, way.label, amount(runs), takes, gives, money(way.cost * runs)
        found.steps.append(PlanStep(*facts, way.tools, way.node))
        way.run(runs, held)
        if not way.needs and way.item not in reading.given:
            bought[way.item] = bought.get(way.item, 0) + way.gives[way.item] * runs
    found.status, found.cost, found.optimal = "solved", money(cost), cost <= filling.bound
    found.shopping_list = amounts(bought)
    found.leftovers = amounts({item: n - order.want.get(item, 0) for item, n in held.items()})
    return found


def _as_steps(work: Work, order: Order) -> Iterator[tuple[Way, Exact]]:
    """Put the purchases first, and join the runs of a way that follow each other.

    Runs that feed each other are parted again, unless that takes many steps.
    """
    purchases = runs_of([(way, runs) for way, runs in work if not way.needs])
    made = groupby([(way, runs) for way, runs in work if way.needs], key=itemgetter(0))
    joined = [(way, sum(runs for _, runs in steps)) for way, steps in made]
    held = dict(order.stock)
    for way, runs in [*purchases.items(), *joined]:
        feeds_itself = order.whole and not way.takes.keys().isdisjoint(way.gives)
        for batch in _batches(way, runs, held) if feeds_itself else [runs]:
            yield way, batch
        way.run(runs, held)


def _batches(way: Way, runs: Exact, held: Amounts) -> list[Exact]:
    """Part some runs into batches, for each of which all that it takes is at hand at once."""
    spare = {item: held[item] - (item in way.tools) for item in way.takes}
    batches: list[Exact] = []
    while left := runs - sum(batches):
        if len(batches) == _MOST_BATCHES:
            return [runs]
        batches.append(min(left, *(spare[item] // each for item, each in way.takes.items())))
        way.run(batches[-1], spare)
    return batches


def _as_given(types: set[type], may_round: bool, number: Exact) -> Number:
    """Return a number in the type of those that it came from, if that holds it."""
    if number.denominator == 1:
        return number.numerator
    if float in types:
        nearest = to_float(number)
        if abs(nearest) < INF and (may_round or Fraction(repr(nearest)) == number):
            return nearest
    elif Decimal in types:
        return divide(Decimal(number.numerator), number.denominator)
    return number
