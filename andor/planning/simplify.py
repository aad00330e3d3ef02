"""What can be decided about an order without a solver, exactly and in time linear in its size."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Any, TypeAlias

import attrs

from andor.model.attributes import Node
from andor.planning.orders import Amounts, Order, Runs, Way, Work
from andor.support.limits import Budget
from andor.support.numbers import INF, add, divide, multiply, to_float
from andor.support.walks import reached

# How each item can first be had, None being from stock. An item comes after all that it needs.
Sources: TypeAlias = dict[Node, Way | None]


class Unfillable(Exception):
    """It is proved that no plan fills the order."""


def settle(order: Order, budget: Budget) -> tuple[Work, Order]:
    """Explode the order from the top, for as long as nothing is to choose.

    Return that work, which comes last, and the order for what it needs.
    """
    want, spent = dict(order.want), order.spent_tools
    waiting = {item: len(users) for item, users in order.users.items()}
    # Of each way that is still open, how many of its products may yet be short.
    open_ways = {way: sum(item in waiting for item in way.gives) for way in order.ways}
    queue = [item for item, users in waiting.items() if not users]
    work: Work = []

    def close(way: Way) -> None:
        del open_ways[way]
        for item in way.needs:
            waiting[item] -= 1
            if not waiting[item]:
                queue.append(item)

    for way in [way for way, products in open_ways.items() if not products]:
        close(way)
    kept: set[Node] = set()  # the tools of the settled work
    for item in queue:
        budget.check()
        makers = order.makers[item]
        lack = max(want.get(item, 0), item in kept) - order.stock.get(item, 0)
        if lack <= 0:
            for way in makers:
                open_ways[way] -= 1
                if not open_ways[way]:
                    close(way)
        elif not makers:
            raise Unfillable
        elif len(makers) == 1 == open_ways[way := makers[0]] and spent.isdisjoint(way.needs):
            runs = max(way.runs_for(lack, way.gives[item]), way.least)
            if runs > way.most:
                raise Unfillable
            work.append((way, runs))
            for part, amount in way.takes.items():
                want[part] = want.get(part, 0) + amount * runs
            kept.update(way.tools)
            close(way)
        else:
            continue
        want.pop(item, None)
        kept.discard(item)
    want |= {tool: max(want.get(tool, 0), 1) for tool in order.tools if tool in kept}
    return work[::-1], attrs.evolve(order, want=want, ways=list(open_ways))


def sources_of(order: Order, budget: Budget) -> Sources:
    """Find what can be had at all, and a way to each that looks cheap, as Knuth's algorithm does.

    What rests on stock or on a limit of runs ranks last, since it may not suffice.
    """
    heap: list[tuple[bool, Any, int, Node, Way | None]] = []
    tick, waiting = count(), {way: len(way.needs) for way in order.ways}
    sources: Sources = {}
    costs: dict[Node, Any] = {}
    scarce: set[Node] = set()

    def offer(way: Way) -> None:
        cost = way.cost
        for item, amount in way.needs.items():
            cost = add(cost, multiply(amount, costs[item]))
        is_scarce = way.most != INF or not scarce.isdisjoint(way.needs)
        for item, amount in way.gives.items():
            if item in order.makers and item not in sources:
                each = cost if amount == 1 else divide(to_float(cost), amount)
                heappush(heap, (is_scarce, each, next(tick), item, way))

    for item in order.makers:
        if item in order.stock:
            heappush(heap, (True, 0, next(tick), item, None))
    for way in budget.paced(order.ways):
        if not waiting[way]:
            offer(way)
    while heap:
        is_scarce, cost, _, item, source = heappop(heap)
        if item not in sources:
            budget.check()
            sources[item], costs[item] = source, cost
            if is_scarce:
                scarce.add(item)
            for way in order.users[item]:
                waiting[way] -= 1
                if not waiting[way]:
                    offer(way)
    return sources


def narrowed(order: Order, sources: Sources, budget: Budget) -> Order:
    """Drop the ways that can never start, and the dearer ways to what has one cost a unit."""
    if order.whole:
        order = order.having(way for way in order.ways if way.needs.keys() <= sources.keys())
    varying = _varying(order, budget)
    return order.having(
        way
        for way in budget.paced(order.ways)
        if len(way.gives) > 1 or way.item in varying or sources.get(way.item) is way
    )


def _varying(order: Order, budget: Budget) -> set[Node]:
    """Return the items whose cost may not be in proportion to the amount."""
    uneven = []
    for item, makers in budget.paced(order.makers.items()):
        amounts = [order.want.get(item, 0), *(way.needs[item] for way in order.users[item])]
        is_split = any(amount.denominator > 1 for amount in amounts)
        if item in order.stock or not all(_is_plain(way, is_split) for way in makers):
            uneven.append(item)

    def made_from(item: Node) -> list[Node]:
        return [each for way in order.users[item] for each in way.gives if each in order.makers]

    return set(reached(uneven, made_from, budget.check))


def _is_plain(way: Way, is_split: bool) -> bool:
    is_limited = way.tools or way.least or way.most != INF
    return way.gives == {way.item: 1} and not is_limited and not (is_split and way.takes)


def relevant(order: Order, budget: Budget) -> Order:
    """Keep only the ways that lead to something wanted."""

    def below(node: Any) -> Iterable[Any]:
        return node.needs if type(node) is Way else order.makers[node]

    found = set(reached(order.want, below, budget.check))
    ways = [way for way in order.ways if way in found]
    return order if len(ways) == len(order.ways) else order.having(ways)


def independent(order: Order, budget: Budget) -> Iterator[Order]:
    """Split an order into those that share no item."""

    def neighbours(node: Any) -> Iterable[Any]:
        if type(node) is Way:
            return [item for item in node.needs | node.gives if item in order.makers]
        return order.makers[node] + order.users[node]

    seen: set[Any] = set()
    for first in order.want:
        if first not in seen:
            found = reached([first], neighbours, budget.check)
            seen.update(found)
            want = {item: order.want[item] for item in found if item in order.want}
            stock = {item: order.stock[item] for item in found if item in order.stock}
            yield Order(want, stock, [way for way in found if type(way) is Way], order.whole)


def first_work(order: Order, sources: Sources, ranks: dict[Node, int]) -> Work | None:
    """Fill an order by each item's source alone, if that can be done."""
    need: Amounts = dict(order.want)
    runs: Runs = {}
    kept: set[Node] = set()
    work: Work = []
    if any(item not in sources and order.lack(item) > 0 for item in order.want):
        return None
    for item in sorted(
        filter(ranks.__contains__, order.makers), key=ranks.__getitem__, reverse=True
    ):
        lack = need.get(item, 0) + (item in kept) - order.stock.get(item, 0)
        if lack > 0:
            way = sources[item]
            if way is None or way not in order.makers[item]:
                return None
            more = max(way.runs_for(lack, way.gives[item]), way.least - runs.get(way, 0))
            runs[way] = runs.get(way, 0) + more
            if runs[way] > way.most:
                return None
            work.append((way, more))
            kept.update(way.tools)
            for part, amount in way.takes.items():
                need[part] = need.get(part, 0) + amount * more
    return work[::-1]
