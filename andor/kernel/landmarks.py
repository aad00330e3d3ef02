"""Lower bounds from the triangle inequality, given the distances to and from a few nodes."""

from typing import Any

from andor.kernel import buffers
from andor.model.numbers import INF


class Landmarks:
    """``table`` has a row for each node, with two columns for each landmark L.

    They hold -k(L, n) and k(n, L), so that in either, a node's entry less a goal's is at most
    k(n, goal). Infinities give inf where that proves the goal out of reach, and else NaN or -inf.
    """

    def __init__(self, table: Any, width: int, slack: float, goals: list[int]) -> None:
        self.store = {"table": table}
        self.table = buffers.doubles(self.store, "table", len(table))
        self.goal_row = buffers.doubles(self.store, "goal_row", width)
        self.width = width
        self.slack = slack  # what rounding may have added
        for column in range(width):
            self.goal_row[column] = -INF
            for goal in goals:
                self.goal_row[column] = max(self.goal_row[column], table[goal * width + column])

    def estimate(self, node: int) -> float:
        """Return a lower bound on the cost from a node to the nearest goal."""
        row = node * self.width
        best = self.slack
        for column in range(self.width):
            bound = self.table[row + column] - self.goal_row[column]
            best = bound if bound > best else best
        return best - self.slack


def farthest(table: Any, width: int, chosen: int) -> int:
    """Return the node that is farthest from the nearest of the first ``chosen`` landmarks."""
    store = {"table": table}
    cells = buffers.doubles(store, "table", len(table))
    best, best_distance = 0, -1.0
    for node in range(len(table) // width):
        distance = INF
        for landmark in range(chosen):
            distance = min(distance, -cells[node * width + 2 * landmark])
        if best_distance < distance < INF:
            best, best_distance = node, distance
    return best
