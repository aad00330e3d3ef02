"""Putting runs in an order in which they can be carried out, and leaving out the needless."""

from andor.planning.orders import Amounts, Exact, Order, Way, Work
from andor.support.limits import Budget


def carry_out(left: dict[Way, Exact], held: Amounts, work: Work, budget: Budget) -> None:
    """Take turns at the runs that are ``left``, until none is or all lack something."""
    is_moving = True
    while is_moving:
        is_moving = False
        for way in list(left):
            budget.check()
            runs = _in_a_row(way, left[way], held)
            if runs:
                is_moving = True
                way.run(runs, held)
                left[way] -= runs
                work.append((way, runs))
            if not left[way]:
                del left[way]


def _in_a_row(way: Way, most: Exact, held: Amounts) -> Exact:
    for item, amount in way.needs.items():
        spare, loss = held.get(item, 0) - amount, -way.gain(item)
        if spare < 0:
            return 0
        if loss > 0:
            most = min(most, spare // loss + 1)
    return most


def trimmed(work: Work, order: Order) -> Work:
    """Cut each step down to the runs that the later steps and the order need."""
    while (shorter := _trimmed_once(work, order)) != work:
        work = shorter
    return work


def _trimmed_once(work: Work, order: Order) -> Work:
    held, need = dict(order.stock), dict(order.want)
    totals: dict[Way, Exact] = {}
    for way, runs in work:
        way.run(runs, held)
        totals[way] = totals.get(way, 0) + runs
    kept: Work = []
    for way, runs in reversed(work):
        way.run(-runs, held)
        fewest: Exact = 0
        for item in way.gives:
            if (lack := need.get(item, 0) - held[item]) > 0:
                fewest = max(fewest, way.runs_for(lack, way.gain(item)))
        if others := totals[way] - runs + fewest:
            fewest += max(way.least - others, 0)
        totals[way] += fewest - runs
        if fewest:
            kept.append((way, fewest))
            way.run(-fewest, need)
            for item, amount in way.needs.items():
                at_worst = amount + max(-way.gain(item), 0) * (fewest - 1)
                need[item] = max(need.get(item, 0), at_worst)
    return kept[::-1]
