"""Lower bounds from the triangle inequality, given the distances to and from a few nodes."""

from array import array

from andor.kernel import buffers
from andor.support.numbers import INF


class Landmarks:
    """``table`` has a row for each node, with the columns k(n, L) and -k(L, n) for each landmark.

    In either, a node's entry less a goal's is at most k(n, goal). Infinities give inf where that
    proves the goal out of reach, and else NaN or -inf. A ``symmetric`` graph needs only the first
    column, as the second would be its negative.
    """

    def __init__(
        self, table: "array[float]", width: int, symmetric: bool, slack: float, goals: list[int]
    ) -> None:
        self.store = {"table": table}
        self.table = buffers.doubles(self.store, "table", len(table))
        self.highest = buffers.doubles(self.store, "highest", width)
        self.lowest = buffers.doubles(self.store, "lowest", width)
        self.width = width
        self.slack = slack  # what rounding may have added
        for column in range(width):
            self.highest[column] = -INF
            self.lowest[column] = INF if symmetric else -INF
            for goal in goals:
                entry = self.table[goal * width + column]
                self.highest[column] = max(self.highest[column], entry)
                self.lowest[column] = min(self.lowest[column], entry)

    def estimate(self, node: int) -> float:
        """Return a lower bound on the cost from a node to the nearest goal."""
        row = node * self.width
        towards = away = self.slack
        for column in range(self.width):
            entry = self.table[row + column]
            towards = max(towards, entry - self.highest[column])  # NaN never wins
            away = max(away, self.lowest[column] - entry)
        return max(towards, away) - self.slack


def farthest(table: "array[float]", width: int, columns: list[int]) -> int:
    """Return the node that is farthest from the nearest of the landmarks in these columns."""
    store = {"table": table}
    cells = buffers.doubles(store, "table", len(table))
    best, best_distance = 0, -1.0
    for node in range(len(table) // width):
        distance = INF
        for column in columns:
            distance = min(distance, cells[node * width + column])
        if best_distance < distance < INF:
            best, best_distance = node, distance
    return best
