"""A finished diagram, with its independent modules laid end to end, and the sums over it."""

from array import array
from typing import Any

from andor.kernel.pacer import Pacer
from andor.kernel.risk.table import Table
from andor.support.limits import Budget


class Diagram:
    """Nodes as in a :class:`Table`, children first.

    The variable of a level is a module, if ``variables`` has the edge to its root, or else the
    element e, if it has ~e. A module comes before the nodes that split on it.
    """

    def __init__(self, variables: list[int]) -> None:
        self.variables = variables
        self.levels = array("i", [0])
        self.lows = array("i", [0])
        self.highs = array("i", [0])
        self.root = 0

    def add(self, variable: int, low: int, high: int) -> int:
        """Add a node with a level to itself, and return the edge to it."""
        self.levels.append(len(self.variables))
        self.variables.append(variable)
        self.lows.append(low)
        self.highs.append(high)
        return 2 * len(self.levels) - 2

    def take(self, table: Table, roots: list[int], first_level: int) -> list[int]:
        """Copy what the roots reach, with levels from ``first_level``. Return their new edges."""
        nodes, pacer = table.nodes, table.pacer
        moved = array("i", [0]) * table.count
        for edge in roots:
            moved[edge >> 1] = 1
        count = 0
        for at in range(table.count - 1, 0, -1):
            pacer.tick()
            if moved[at]:
                moved[nodes[4 * at + 1] >> 1] = moved[nodes[4 * at + 2] >> 1] = 1
                count += 1
        moved[0], new = 0, len(self.levels)
        for column in self.levels, self.lows, self.highs:
            column.frombytes(bytes(4 * count))
        levels, lows, highs = self.levels, self.lows, self.highs
        for at in range(1, table.count):
            pacer.tick()
            if moved[at]:
                low, high = nodes[4 * at + 1], nodes[4 * at + 2]
                levels[new] = first_level + nodes[4 * at]
                lows[new] = moved[low >> 1] | (low & 1)
                highs[new] = moved[high >> 1] | (high & 1)
                moved[at] = 2 * new
                new += 1
        return [moved[edge >> 1] | (edge & 1) for edge in roots]

    def chances(self, given: list[Any], budget: Budget) -> list[Any]:
        """Return each edge's probability, from the elements'. Nothing cancels, as all are sums."""
        pacer = Pacer(budget, type(given[0]) is not float if given else False)
        levels, lows, highs = self.levels, self.lows, self.highs
        chances: list[Any] = [0, 1]
        against = [1 - each for each in given]
        for at in range(1, len(levels)):
            pacer.tick()
            variable: int = self.variables[levels[at]]
            yes = given[~variable] if variable < 0 else chances[variable]
            no = against[~variable] if variable < 0 else chances[variable ^ 1]
            chances.append(yes * chances[highs[at]] + no * chances[lows[at]])
            chances.append(yes * chances[highs[at] ^ 1] + no * chances[lows[at] ^ 1])
        return chances

    def slopes(self, given: list[Any], chances: list[Any], budget: Budget) -> list[Any]:
        """Return the derivative of the root's probability by each element's."""
        pacer = Pacer(budget, type(given[0]) is not float if given else False)
        levels, lows, highs = self.levels, self.lows, self.highs
        slopes: list[Any] = [0] * len(given)
        pulls: list[Any] = [0] * len(levels)  # the derivative by each node's probability
        pulls[self.root >> 1] = -1 if self.root & 1 else 1
        for at in range(len(levels) - 1, 0, -1):
            pacer.tick()
            variable: int = self.variables[levels[at]]
            pull, low, high = pulls[at], lows[at], highs[at]
            yes = given[~variable] if variable < 0 else chances[variable]
            no = 1 - yes if variable < 0 else chances[variable ^ 1]
            pulls[low >> 1] += pull * no
            pulls[high >> 1] += -pull * yes if high & 1 else pull * yes
            if chances[low] < chances[low ^ 1]:  # the smaller pair loses fewer digits
                gain = chances[high] - chances[low]
            else:
                gain = chances[low ^ 1] - chances[high ^ 1]
            if variable < 0:
                slopes[~variable] += pull * gain
            else:
                pulls[variable >> 1] += pull * gain
        return slopes
