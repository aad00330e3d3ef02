"""Filling an order: first what is forced, and then a search for each independent piece."""

from contextlib import suppress
from typing import Any

import attrs

from andor.model.attributes import Node
from andor.planning.orders import Amounts, Order, Way, Work, cost_of, runs_of
from andor.planning.search import Search
from andor.planning.simplify import (
    Unfillable,
    first_work,
    independent,
    narrowed,
    relevant,
    settle,
    sources_of,
)
from andor.support.limits import Budget, Stop
from andor.support.numbers import INF

_MOST_CASES = 500  # without a time limit
_FEW_CASES = 40  # for what need not be the best


@attrs.define
class Filling:
    """The best work found, if any. No work costs less than ``bound``; ``reason`` explains a gap."""

    work: Work | None = None
    bound: Any = 0
    reason: str | None = None
    is_rounded: bool = False


def fill(order: Order, budget: Budget, is_rough: bool = False) -> Filling:
    """Find the cheapest work. Unless ``is_rough``, try hard, and leave out even a free run."""
    most_cases = _FEW_CASES if is_rough else _MOST_CASES if budget.deadline == INF else INF
    last: Work = []
    searches: list[Search] = []
    filling, is_split = Filling(), False
    try:
        last, order = settle(order, budget)
        if order.want:
            order = relevant(order, budget)
            sources = sources_of(order, budget)
            more, order = settle(relevant(narrowed(order, sources, budget), budget), budget)
            last = more + last
        if order.want:
            ranks = {item: rank for rank, item in enumerate(sources)}
            for piece in independent(relevant(order, budget), budget):
                searches.append(Search(piece, first_work(piece, sources, ranks), budget))
        is_split = True
        for search in sorted(searches, key=lambda search: len(search.order.ways)):
            search.run(most_cases)
            if search.bound == INF:
                raise Unfillable
            if search.best is not None and not is_rough:
                search.best = _leanest(search, search.best)
                search.cost = cost_of(search.best)
    except Unfillable:
        return Filling(bound=INF)
    except Stop as stop:
        filling.reason = stop.reason
    filling.bound = cost_of(last) + sum(search.bound for search in searches)
    filling.is_rounded = any(search.is_rounded and search.cost for search in searches)
    for search in searches:
        filling.reason = filling.reason or (search.doubt if search.bound < search.cost else None)
    if is_split and all(search.best is not None for search in searches):
        filling.work = [step for search in searches for step in search.best or ()] + last
    return filling


def _leanest(search: Search, work: Work) -> Work:
    """Find the fewest of these runs that will do. Round a loop, they may only go together."""
    order, budget = search.order, search.budget
    if search.bound == search.cost and all(way.cost for way, _ in work):
        return work
    totals = runs_of(work)
    if order.whole and not any(stage.loop for stage in order.having(totals).stages(budget)):
        return work  # trimming has seen to it
    twins = {way: attrs.evolve(way, cost=1, most=runs) for way, runs in totals.items()}
    fewer = Search(order.having(twins.values()), [(twins[w], n) for w, n in work], budget)
    fewer.run(2 * _FEW_CASES)
    originals = {twin: way for way, twin in twins.items()}
    return [(originals[twin], runs) for twin, runs in fewer.best or ()]


def shortage(order: Order, budget: Budget) -> Amounts:
    """Return more stock with which an unfillable order could be filled: raw items, if they do."""
    with suppress(Stop):
        raw = [i for i, ways in order.makers.items() if not any(map(_is_ample, ways))]
        if short := _least_supply(order, raw, budget):
            return short
        seeds = [item for stage in order.stages(budget) for item in stage.loop]
        capped = [i for i, ways in order.makers.items() if any(way.most != INF for way in ways)]
        if short := _least_supply(order, [*raw, *seeds, *capped], budget):
            return short
    return {item: order.lack(item) for item in order.want if order.lack(item) > 0}


def _is_ample(way: Way) -> bool:
    """Say whether a way is short only if something else is."""
    return bool(way.needs) or way.most == INF


def _least_supply(order: Order, items: list[Node], budget: Budget) -> Amounts:
    supplies = {Way(item, 1, {}, {item: 1}): None for item in dict.fromkeys(items)}
    free = [attrs.evolve(way, cost=0) for way in budget.paced(order.ways)]
    short: Amounts = {}
    for way, runs in fill(order.having([*free, *supplies]), budget, is_rough=True).work or ():
        if way in supplies:
            way.run(runs, short)
    return short
