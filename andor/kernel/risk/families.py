"""Families of minimal sets as a zero-suppressed decision diagram (Minato, 1993; Rauzy, 1993).

A node holds the sets of its low edge, and those of its high edge with its variable added. Edge 0
has no set, edge 1 has the empty one, and no set of a family contains another.
"""

from collections.abc import Generator
from typing import Any

from andor.kernel.risk.table import Table
from andor.support.limits import UNLIMITED, Budget

_LOW, _HIGH, _HIGH_AGAIN = range(3)  # what a step of `without` waits for
_WITHOUT, _EITHER = -2, -3  # in the cache, where `both` has its size
_WORK_PER_STEP = 8  # that a generator takes, in steps of a plain loop

# An operation returns its answer if that is known, and else a generator of those that it needs.
Steps = Generator[Any, int, int]


class Families(Table):
    """The minimal sets of monotone functions, up to ``size`` variables; for -1, all of them."""

    def __init__(self, levels: int, size: int, budget: Budget) -> None:
        Table.__init__(self, levels, size, budget)
        self.waiting: list[Steps] = []

    def variable(self, level: int) -> int:
        """Return the one set of one variable."""
        return self.family(level, 0, 1)

    def family(self, level: int, low: int, high: int) -> int:
        return self.node(level, low, high) if high else low

    def conjoin(self, a: int, b: int) -> int:
        """Return ``a and b``, or -1 for a pause. Unless constant, both are negated or neither."""
        if a <= 1 or b <= 1:
            return 0 if a == 0 or b == 0 else max(a, b)
        negated, waiting = a & 1, self.waiting
        call: Any = None
        if not waiting:
            call = self.either(a ^ 1, b ^ 1) if negated else self.both(a, b, self.size)
        while waiting or type(call) is not int:
            if call is not None and type(call) is not int:
                waiting.append(call)
                self.work += _WORK_PER_STEP
                if self.work > self.allowed:
                    return -1
                call = None
            try:
                call = waiting[-1].send(call)
            except StopIteration as finished:
                waiting.pop()
                call = finished.value
        return call ^ negated

    def either(self, a: int, b: int) -> Any:
        """The minimal sets among those of ``a`` and of ``b``."""
        if a > b:
            a, b = b, a
        if a <= 1 or a == b:
            return 1 if a == 1 else b
        found = self.recall(a, b, _EITHER)
        return found if found >= 0 else self._either(a, b)

    def _either(self, a: int, b: int) -> Steps:
        level = min(self.level(a), self.level(b))
        low = yield self.either(self.side(a, level, 1), self.side(b, level, 1))
        high = yield self.either(self.side(a, level, 2), self.side(b, level, 2))
        return self.joined(a, b, _EITHER, level, low, high)

    def both(self, a: int, b: int, size: int) -> Any:
        """The minimal unions of a set of ``a`` with one of ``b``."""
        a, b = self.within(a, size), self.within(b, size)
        if a > b:
            a, b = b, a
        if size >= 0 and self.spans[a | 1] + self.spans[b | 1] <= size:
            size = -1
        if a == 0 or (size < 0 and (a == 1 or a == b)):
            return b if a else 0
        found = self.recall(a, b, size)
        return found if found >= 0 else self._both(a, b, size)

    def _both(self, a: int, b: int, size: int) -> Steps:
        level = min(self.level(a), self.level(b))
        a0, a1, b0 = self.side(a, level, 1), self.side(a, level, 2), self.side(b, level, 1)
        low = yield self.both(a0, b0, size)
        high = yield self.both(a1, b0, max(size - 1, -1))
        if self.level(b) == level:
            given = yield self.either(a0, a1)  # what a still needs once the variable holds
            others = yield self.both(given, self.side(b, level, 2), max(size - 1, -1))
            high = yield self.either(high, others)
        return self.joined(a, b, size, level, low, high)

    def side(self, edge: int, level: int, which: int) -> int:
        """Return the sets that lack a level's variable (1), or that have it (2)."""
        if self.level(edge) == level:
            return self.nodes[2 * edge + which]
        return edge if which == 1 else 0

    def joined(self, a: int, b: int, c: int, level: int, low: int, high: int) -> int:
        """End an operation: drop the high side's supersets, without a pause, and remember it."""
        allowed, self.allowed = self.allowed, UNLIMITED
        found = self.family(level, low, self.without(high, low, False))
        self.allowed = allowed
        self.remember(a, b, c, found)
        self.pacer.tick()  # a generator's work may leap over the turn at which remember checks
        return found

    def without(self, a: int, b: int, only_equal: bool) -> int:
        """Return the sets of ``a`` that contain none of ``b``, or -1 for a pause.

        ``only_equal`` holds between the sides of a monotone function: no set is a strict superset.
        """
        stack, top = self.stack, self.paused
        if top:
            a, b, self.paused = stack[top], stack[top + 1], 0
        while True:
            nodes = self.nodes
            level = nodes[4 * (a >> 1)]
            while a > 1 and nodes[4 * (b >> 1)] < level:  # a has no set with that variable
                b = nodes[4 * (b >> 1) + 1]
                self.pacer.tick()
            if a == b or (b == 1 and not only_equal):
                found = 0
            elif a <= 1 or b <= 1 or (self.size >= 0 and self.spans[a | 1] < self.spans[b]):
                found = a
            else:
                found = self.recall(a, b, _WITHOUT)
            if found < 0:
                if self.work > self.allowed:
                    return self.pause(top, a, b, 0)
                stack[top], stack[top + 1], stack[top + 3], stack[top + 5] = a, b, 0, _LOW
                if nodes[2 * b] == level:
                    stack[top + 3], b = nodes[2 * b + 2], nodes[2 * b + 1]
                stack[top + 2], a = b, nodes[2 * a + 1]
                top += 6
                continue
            while top and stack[top - 1] == (_HIGH if only_equal else _HIGH_AGAIN):
                top -= 6
                low = stack[top + 4]
                found = self.family(self.nodes[2 * stack[top]], low, found)
                self.remember(stack[top], stack[top + 1], _WITHOUT, found)
            if not top:
                return found
            if stack[top - 1] == _LOW:
                stack[top - 2] = found
                a, b = self.nodes[2 * stack[top - 6] + 2], stack[top - 3]
            else:
                a, b = found, stack[top - 4]
            stack[top - 1] += 1
