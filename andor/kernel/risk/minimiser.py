"""From a function's diagram to that of its minimal sets."""

from array import array

from andor.kernel.risk.diagram import Diagram
from andor.kernel.risk.families import Families
from andor.support.limits import Budget


class Minimiser(Families):
    """The minimal sets of each edge of a function's diagram that its root depends on."""

    def __init__(self, function: Diagram, is_monotone: bool, budget: Budget) -> None:
        Families.__init__(self, len(function.variables), -1, budget)
        self.function = function
        self.is_monotone = is_monotone
        self.done = 1  # nodes of the function
        self.minimal = array("i", [0]) * len(function.levels)
        self.needed = array("i", [0]) * len(function.levels)
        self.mark()

    def mark(self) -> None:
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

    def advance(self) -> bool:
        """Work on as far as allowed, and say whether that is all."""
        levels, lows, highs = self.function.levels, self.function.lows, self.function.highs
        for at in range(self.done, len(levels)):
            self.pacer.tick()
            if self.needed[at]:
                low = self.of(lows[at])
                high = self.without(self.of(highs[at]), low, self.is_monotone)
                if high < 0:
                    self.done = at
                    return False
                self.minimal[at] = self.family(levels[at], low, high)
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
