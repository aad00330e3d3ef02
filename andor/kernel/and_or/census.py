"""Counting solution graphs by backtracking, those with few detours first.

That finds many in a few steps each. But it may also search at length where there is none, so it
gives up after a given number of steps.
"""

from array import array
from collections.abc import Sequence

from andor.kernel.and_or.horn import flatten
from andor.kernel.flags import NO_LINK
from andor.kernel.pacer import Pacer
from andor.support.limits import Budget


class Census:
    """Nodes are numbered so that an OR node's first child, and all of an AND node's, come earlier.

    Any other child of an OR node is a detour. A goal is an AND node without children. If solutions
    ``may_loop``, every choice must lead to one.
    """

    def __init__(
        self,
        children: Sequence[Sequence[int]],
        is_and: Sequence[bool],
        may_loop: bool,
        steps: int,
        budget: Budget,
    ) -> None:
        self.first, self.child = flatten(children)
        self.is_and = array("i", is_and)
        self.may_loop = may_loop
        self.steps_left = steps
        self.pacer = Pacer(budget, False)
        self.is_complete = False  # the latest count left no solution out
        column = array("i", [0]) * (len(children) + 1)
        self.link = column[:]  # the first that a node has chosen
        self.base, self.is_held, self.stack, self.is_seen = (column[:] for _ in range(4))
        # Before each node of the base chooses: its size, its detours, and its links that go up.
        self.size, self.detours, self.climbs = (column[:] for _ in range(3))

    def count(self, start: int, most: int) -> int:
        """Return a lower bound on the number of solutions, of at most one more than ``most``."""
        # With any number of detours it is often done at once, but more often lost in a corner.
        kept = self.steps_left - self.steps_left // 8
        self.steps_left -= kept
        number, allowed = self.count_within(start, len(self.link), most), 0
        self.steps_left += kept
        while number <= most and self.steps_left > 0 and not self.is_complete:
            number = max(number, self.count_within(start, allowed, most))
            allowed += 1 + allowed // 4
        return number

    def count_within(self, start: int, allowed: int, most: int) -> int:
        for node in range(len(self.link)):
            self.link[node], self.is_held[node] = NO_LINK, 0
        self.base[0], self.size[0], self.is_held[start] = start, 1, 1
        is_complete, number, at, size = True, 0, 0, 1
        while at >= 0:
            self.pacer.tick()
            self.steps_left -= 1
            if number > most or self.steps_left <= 0:
                return number
            if at == size:
                number += 1
                at -= 1
            node = self.base[at]
            while size > self.size[at]:
                size -= 1
                self.is_held[self.base[size]] = 0
            link = self.first[node] if self.link[node] == NO_LINK else self.link[node] + 1
            is_detour = link > self.first[node]
            is_spent = is_detour and (self.is_and[node] != 0 or link == self.first[node + 1])
            if is_spent or self.detours[at] + is_detour > allowed:
                is_complete = is_complete and is_spent
                self.link[node] = NO_LINK
                at -= 1
                continue
            self.link[node] = link
            climbs = self.climbs[at] + (is_detour and self.child[link] >= node)
            if climbs and not self.may_loop and self.is_on_cycle(node):
                continue
            for each in range(link, self.last_link(node)):
                if not self.is_held[self.child[each]]:
                    self.is_held[self.child[each]] = 1
                    self.base[size] = self.child[each]
                    size += 1
            self.steps_left -= self.last_link(node) - link
            at += 1
            self.size[at], self.climbs[at] = size, climbs
            self.detours[at] = self.detours[at - 1] + is_detour
        self.is_complete = is_complete
        return number

    def last_link(self, node: int) -> int:
        return self.first[node + 1] if self.is_and[node] else self.link[node] + 1

    def is_on_cycle(self, node: int) -> bool:
        """Say whether the choices so far lead from a node back to it."""
        self.stack[0] = node
        done, size = 0, 1
        while done < size and not self.is_seen[node]:
            above = self.stack[done]
            done += 1
            for link in range(self.link[above], self.last_link(above)):
                self.steps_left -= 1
                child = self.child[link]
                if self.link[child] != NO_LINK and not self.is_seen[child]:
                    self.is_seen[child] = 1
                    self.stack[size] = child
                    size += 1
        is_on_cycle = self.is_seen[node] != 0
        for done in range(size):
            self.is_seen[self.stack[done]] = 0
        return is_on_cycle
