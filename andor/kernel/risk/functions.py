"""Boolean functions as a binary decision diagram (Bryant, 1986).

A low edge never negates, so an edge is odd just if its function holds when no variable does.
"""

from andor.kernel.risk.table import Table


class Functions(Table):
    """Functions that are right wherever at most ``size`` variables hold; for -1, everywhere."""

    def variable(self, level: int) -> int:
        """Return the function that is one variable."""
        return self.decide(level, 0, 1)

    def decide(self, level: int, low: int, high: int) -> int:
        if low == high:
            return low
        negated = low & 1
        return self.node(level, low ^ negated, high ^ negated) | negated

    def conjoin(self, a: int, b: int) -> int:
        """Return ``a and b``, or -1 for a pause."""
        stack, top, size = self.stack, self.paused, self.size
        if top:
            a, b, size, self.paused = stack[top], stack[top + 1], stack[top + 2], 0
        while True:
            if size >= 0:
                a, b = self.within(a, size), self.within(b, size)
                if self.spans[a | 1] + self.spans[b | 1] <= size:
                    size = -1
            if a > b:
                a, b = b, a
            if a == 0 or a == b ^ 1:
                found = 0
            elif a == 1 or a == b:
                found = b
            else:
                found = self.recall(a, b, size)
            if found < 0:  # split both at the first variable of either, and go down the low side
                if self.work > self.allowed:
                    return self.pause(top, a, b, size)
                nodes, at_a, at_b = self.nodes, 4 * (a >> 1), 4 * (b >> 1)
                level = min(nodes[at_a], nodes[at_b])
                stack[top], stack[top + 1], stack[top + 2], stack[top + 3] = a, b, size, level
                stack[top + 4], stack[top + 5], stack[top + 6] = a, b, -1
                if nodes[at_a] == level:
                    stack[top + 4], a = nodes[at_a + 2] ^ (a & 1), nodes[at_a + 1] ^ (a & 1)
                if nodes[at_b] == level:
                    stack[top + 5], b = nodes[at_b + 2] ^ (b & 1), nodes[at_b + 1] ^ (b & 1)
                top += 7
                continue
            while top and stack[top - 1] >= 0:  # both sides are known
                top -= 7
                found = self.decide(stack[top + 3], stack[top + 6], found)
                self.remember(stack[top], stack[top + 1], stack[top + 2], found)
            if not top:
                return found
            stack[top - 1] = found
            a, b, size = stack[top - 3], stack[top - 2], max(stack[top - 5] - 1, -1)
