"""Putting runs in an order in which they can be carried out, and leaving out the needless."""

import attrs

from andor.planning.orders import Amounts, Exact, Order, Runs, Way, Work, runs_of
from andor.support.limits import Budget


@attrs.frozen
class Halt:
    """Ways that had more to do, with the runs that each had made: from the start, or the end."""

    runs: Runs
    is_backward: bool


def in_turns(due: Runs, held: Amounts, budget: Budget) -> Work | Halt:
    """Find an order for some runs that balance, or else the earliest halt of a few attempts.

    A loop may lack something to start from, or something to end with. The second shows best in
    working back from the end, with each way giving what it takes. On a tie the start comes first,
    since a free way can add last runs without end.
    """
    halts = []
    for is_backward in False, True:
        start = {item: held.get(item, 0) for way in due for item in way.needs | way.gives}
        ways = {way: way for way in due}
        if is_backward:
            for way, runs in due.items():
                way.run(runs, start)
            ways = {attrs.evolve(way, takes=way.gives, gives=way.takes): way for way in due}
        for is_careful in False, True:
            left = {twin: due[way] for twin, way in ways.items()}
            work = _attempt(left, dict(start), is_careful, budget)
            if not left:
                return [(ways[twin], runs) for twin, runs in work[:: -1 if is_backward else 1]]
            halts.append(Halt({ways[w]: due[ways[w]] - n for w, n in left.items()}, is_backward))
    return min(halts, key=lambda halt: (sum(halt.runs.values()), halt.is_backward))


def _attempt(left: Runs, held: Amounts, is_careful: bool, budget: Budget) -> Work:
    """Take turns at the runs that are ``left``, until none is or all lack something.

    With care, a way leaves the others what they need, for as long as any can go on so.
    """
    work: Work = []

    def make(way: Way, runs: Exact) -> None:
        way.run(runs, held)
        work.append((way, runs))
        left[way] -= runs
        if not left[way]:
            del left[way]

    while left:
        done = len(work)
        for way in list(left):
            budget.check()
            others = [other.needs for other in left if other is not way] if is_careful else []
            if runs := _in_a_row(way, left[way], held, others):
                make(way, runs)
        if len(work) == done:
            if not (able := [way for way in left if _in_a_row(way, 1, held, [])]):
                break
            make(max(able, key=left.__getitem__), 1)
    return work


def _in_a_row(way: Way, most: Exact, held: Amounts, others: list[Amounts]) -> Exact:
    for item, amount in way.needs.items():
        if held[item] < amount:
            return 0
        if (loss := -way.gain(item)) > 0:
            kept = max([amount - loss, *(needs.get(item, 0) for needs in others)])
            most = min(most, (held[item] - kept) // loss)
    return max(most, 0)


def trimmed(work: Work, order: Order) -> Work:
    """Cut each step down to the runs that the later steps and the order need."""
    while (shorter := _trimmed_once(work, order)) != work:
        work = shorter
    return work


def _trimmed_once(work: Work, order: Order) -> Work:
    held, need, totals = dict(order.stock), dict(order.want), runs_of(work)
    for way, runs in work:
        way.run(runs, held)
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
