"""Minimal sets as a zero-suppressed decision diagram (Minato, 1993; Rauzy, 1993).

A node holds the sets of its low edge, and those of its high edge with its variable added. Edge 0
has no set, edge 1 has the empty one, and no set of a family contains another.
"""

from array import array

from andor.kernel.risk.diagram import Diagram
from andor.kernel.risk.table import Table
from andor.support.limits import Budget

_LOW, _HIGH, _HIGH_AGAIN = range(3)  # what a step of `without` waits for


class Minimiser(Table):
    """The minimal sets of each edge of a function's diagram that its root depends on."""

    def __init__(self, function: Diagram, is_monotone: bool, budget: Budget) -> None:
        Table.__init__(self, len(function.variables), budget)
        self.function = function
        self.is_monotone = is_monotone
        self.done = 1  # nodes of the function
        self.minimal = array("i", [0]) * len(function.levels)
        self.needed = array("i", [0]) * len(function.levels)
        self.mark()

    def mark(self) -> int:
        """Find the nodes whose sets are needed. An odd edge has just the empty set."""
        function, needed = self.function, self.needed
        levels, lows, highs = function.levels, function.lows, function.highs
        needed[function.root >> 1] = 1 - (function.root & 1)
        for at in range(len(levels) - 1, 0, -1):
            self.pacer.tick()
            if needed[at]:
                variable: int = function.variables[levels[at]]
                needed[lows[at] >> 1] = needed[max(variable, 0) >> 1] = 1
                if not highs[at] & 1:
                    needed[highs[at] >> 1] = 1
        return 0

    def advance(self) -> bool:
        """Work on as far as allowed, and say whether that is all."""
        levels, lows, highs = self.function.levels, self.function.lows, self.function.highs
        for at in range(self.done, len(levels)):
            self.pacer.tick()
            if self.needed[at]:
                low = self.of(lows[at])
                high = self.without(self.of(highs[at]), low)
                if high < 0:
                    self.done = at
                    return False
                self.minimal[at] = self.node(levels[at], low, high) if high else low
        return True

    def of(self, edge: int) -> int:
        return 1 if edge & 1 else self.minimal[edge >> 1]

    def finished(self) -> Diagram:
        """Return the root's sets, with each module's for its variable."""
        variables = self.function.variables
        sets = Diagram(list(variables))
        modules = [level for level in range(len(variables)) if variables[level] >= 0]
        roots = [self.of(variables[level]) for level in modules] + [self.of(self.function.root)]
        roots = sets.take(self, roots, 0)
        sets.root = roots.pop()
        for level, root in zip(modules, roots, strict=True):
            sets.variables[level] = root
        return sets

    def without(self, a: int, b: int) -> int:
        """Return the sets of ``a`` that contain none of ``b``, or -1 for a pause.

        Between the two sides of a monotone function, a set that contains another equals it.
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
            if a == b or (b == 1 and not self.is_monotone):
                found = 0
            elif a <= 1 or b <= 1:
                found = a
            else:
                found = self.recall(a, b, 0)
            if found < 0:
                if self.work > self.allowed:
                    return self.pause(top, a, b, 0)
                stack[top], stack[top + 1], stack[top + 3], stack[top + 5] = a, b, 0, _LOW
                if nodes[2 * b] == level:
                    stack[top + 3], b = nodes[2 * b + 2], nodes[2 * b + 1]
                stack[top + 2], a = b, nodes[2 * a + 1]
                top += 6
                continue
            while top and stack[top - 1] == (_HIGH if self.is_monotone else _HIGH_AGAIN):
                top -= 6
                low = stack[top + 4]
                found = self.node(self.nodes[2 * stack[top]], low, found) if found else low
                self.remember(stack[top], stack[top + 1], 0, found)
            if not top:
                return found
            if stack[top - 1] == _LOW:
                stack[top - 2] = found
                a, b = self.nodes[2 * stack[top - 6] + 2], stack[top - 3]
            else:
                a, b = found, stack[top - 4]
            stack[top - 1] += 1
