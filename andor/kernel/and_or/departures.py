"""Where the best base could choose otherwise, and at what price."""

from heapq import nsmallest
from typing import Any, TypeAlias

from andor.kernel.and_or.bottom_up import BottomUp
from andor.kernel.flags import AND, NO_LINK, QUEUED, TERMINAL
from andor.support.numbers import INF, to_float

# An OR node of a solution, the link that it chose, and a figure for choosing another.
Choice: TypeAlias = tuple[int, int, Any]

_MOST_STEPS = 32  # in a look for a way round the nodes above a choice


class Departures:
    """Holds until the values change, or another base of theirs is listed."""

    def __init__(self, values: BottomUp) -> None:
        self.values = values
        self.index = self.values.index
        self.nodes = self.values.base_nodes(self.values.start)
        self.steps_left = 0
        # These columns are free once all is settled. New ones would take time in the whole index.
        self.above, self.size = self.values.ready, self.values.offered
        self.number = self.values.pending

    def is_rival(self, node: int, link: int) -> bool:
        values = self.values
        is_open = link != values.choice[node] and not values.is_banned(link)
        return is_open and values.price(node, link) < INF

    def cheapest(self, most: int) -> list[tuple[int, int]]:
        """Return the (node, link) departures that cost the least more."""
        index, values, found = self.index, self.values, []
        for node in self.nodes:
            if values.state[node] & (AND | TERMINAL):
                continue
            for link in range(index.first[node], index.last[node]):
                if self.is_rival(node, link):
                    extra = values.price(node, link) - values.value[node]
                    if values.custom:
                        extra = 0
                    elif values.exact is not None:
                        extra = to_float(values.true_price(node, link))
                        extra -= to_float(values.exact[node])
                    found.append((extra if extra == extra else 0, link, node))
        return [(node, link) for _, link, node in nsmallest(most, found)]

    def free_choices(self) -> list[Choice]:
        """Return the choices that have a rival, top down, each with the least value by that."""
        self.number_tree()
        found = []
        for node in self.nodes:
            link = self.values.choice[node]
            if link != NO_LINK and (rival := self.next_best(node)) is not None:
                found.append((node, link, rival))
        return found

    def next_best(self, node: int) -> Any:
        index, best = self.index, None
        may_return = index.has_and and self.values.measure.may_loop
        for link in range(index.first[node], index.last[node]):
            self.steps_left = _MOST_STEPS
            if self.is_rival(node, link):
                if may_return or not self.leads_back(index.child[link], node):
                    price = self.values.true_price(node, link)
                    best = price if best is None or price < best else best
        return best

    def number_tree(self) -> None:
        """Hang each node of the base from its first parent, and number that tree in preorder."""
        values, above, size, number = self.values, self.above, self.size, self.number
        for node in reversed(self.nodes):
            size[node] = 1
            for link in range(values.first_chosen(node), values.last_chosen(node)):
                above[self.index.child[link]] = node
        for node in reversed(self.nodes[1:]):
            size[above[node]] += size[node]
        number[values.start] = 0
        for node in self.nodes:
            free = number[node] + 1
            for link in range(values.first_chosen(node), values.last_chosen(node)):
                child = self.index.child[link]
                if above[child] == node:
                    number[child] = free
                    free += size[child]

    def leads_back(self, child: int, node: int) -> bool:
        """Say whether a few steps show that ``child`` needs ``node`` or what is above it."""
        index, values = self.index, self.values
        state = values.state[child]
        if state & QUEUED or not values.value[child] < INF:
            return True
        if values.mark[child] == values.stamp:  # it is in the base
            if 0 <= self.number[node] - self.number[child] < self.size[child]:
                return True
        if state & TERMINAL:
            return False
        values.state[child] |= QUEUED  # nor may it need itself
        is_barred = False
        for link in range(index.first[child], index.last[child]):
            self.steps_left -= 1
            if self.steps_left < 0:
                break
            is_barred = values.is_banned(link) or self.leads_back(index.child[link], node)
            if is_barred == (state & AND != 0):
                break
        values.state[child] = state
        return is_barred and self.steps_left >= 0
