"""From the user's nodes and numbers to a catalog, and from its costs back to the user's numbers."""

from decimal import Decimal
from fractions import Fraction
from math import lcm
from typing import Any

from andor.kernel.and_or.shared_items import SharedItems
from andor.shared.catalog import ROOT, Option
from andor.support.limits import Budget
from andor.support.numbers import INF, Number, divide, to_float

_TIP = -2  # an item that every open tip needs, so that they can lose a tie at a price of 1


class Translation:
    """What has been read of a problem, as a catalog whose costs count units of 1 / ``scale``.

    With ``hopeful``, open tips can be had at their own cost, and otherwise not at all.
    """

    def __init__(self, graph: SharedItems, budget: Budget, hopeful: bool) -> None:
        self._kinds = graph.kinds
        self.inexact = float in graph.kinds
        ratios = {}
        denominator = 1
        for amount in graph.amounts - {INF}:
            budget.check()
            # A float counts as the decimal that it prints as, so that 0.1 + 0.2 ties with 0.3.
            exact = Decimal(repr(amount)) if type(amount) is float and amount % 1 else amount
            ratios[amount] = exact.as_integer_ratio()
            denominator = lcm(denominator, ratios[amount][1])
        self.scale = 2 * denominator  # odd costs are left for tips
        whole = {}
        for amount, (above, below) in ratios.items():
            budget.check()
            whole[amount] = above * (self.scale // below)
        hopeful = hopeful and graph.has_tips
        self.catalog = graph.options(whole, _TIP if hopeful else None, Option)
        self.catalog[ROOT] = [Option(ROOT, ROOT, 0, {graph.start})]
        # Among negative costs anything may lie below a tip, so that it wins outright.
        self._bottomless = hopeful and min(whole.values()) < 0
        if hopeful:
            price = 1
            for options in self.catalog.values() if self._bottomless else ():
                budget.check()
                price -= 2 * sum([abs(option.cost) for option in options])
            self.catalog[_TIP] = [Option(_TIP, _TIP, price, set())]

    def cost(self, whole: int, is_float: bool) -> Number:
        """Turn a cost of the catalog into the user's kind of number."""
        if is_float:
            return to_float(Fraction(whole, self.scale))
        kind = next((kind for kind in (Fraction, Decimal) if kind in self._kinds), int)
        return divide(kind(whole), self.scale)

    def bound(self, whole: Any) -> Number:
        """Turn a lower bound on the catalog's plans into one on the problem's solutions."""
        if whole in (INF, -INF):
            return whole  # type: ignore[no-any-return]
        return -INF if self._bottomless else self.cost(whole - whole % 2, self.inexact)
