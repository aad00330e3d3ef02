"""A priority queue of node ids. Ties go to the lower tie value, then to the earlier push."""

from heapq import heappop, heappush
from typing import Any

from andor.kernel import buffers


def is_compiled() -> bool:
    """Say whether the kernel runs compiled."""
    return buffers.compiled()


class Heap:
    """A 4-ary heap of (key, tie, serial, node), four doubles each.

    Uncompiled, the standard library's heap is far quicker, and takes its place.
    """

    def __init__(self) -> None:
        self.size = 0
        self.capacity = 0
        self.serial = 0.0  # of the latest push
        self.popped = 0.0  # the serial of the latest pop
        self.root_is_vacant = False
        self.store: dict[str, Any] = {}
        self.tuples: Any = None if buffers.compiled() else []

    def push(self, key: float, tie: float, node: int) -> None:
        self.serial += 1
        self.size += 1
        if self.tuples is not None:
            heappush(self.tuples, (key, tie, self.serial, node))
            return
        if self.size > self.capacity:
            self.capacity += self.capacity // 2 + 15
            self.cells = buffers.doubles(self.store, "cells", 4 * self.capacity + 4)
        cells = self.cells
        spare = 4 * self.capacity
        cells[spare] = key
        cells[spare + 1] = tie
        cells[spare + 2] = self.serial
        cells[spare + 3] = node
        if self.root_is_vacant:
            self.root_is_vacant = False
            self.sift_down(spare, 4 * self.size)
            return
        hole = self.size - 1
        while hole > 0:
            above = (hole - 1) >> 2
            at = 4 * above
            if cells[at] < key or (cells[at] == key and cells[at + 1] <= tie):
                break
            _move(cells, at, 4 * hole)
            hole = above
        _move(cells, spare, 4 * hole)

    def clear(self) -> None:
        self.size = 0
        self.root_is_vacant = False
        if self.tuples is not None:
            self.tuples.clear()

    def pop(self) -> int:
        """Remove the first entry, of which there must be one, and return its node."""
        node: int
        if self.tuples is not None:
            _, _, self.popped, node = heappop(self.tuples)
        else:
            if self.root_is_vacant:
                self.sift_down(4 * self.size, 4 * self.size)
            # The next push fills the root. A child of this node mostly belongs near the top.
            self.root_is_vacant = True
            self.popped = self.cells[2]
            node = int(self.cells[3])
        self.size -= 1
        return node

    def sift_down(self, entry: int, end: int) -> None:
        """Fill the vacant root, with an entry from beyond ``end`` or what must precede it."""
        cells = self.cells
        hole = 0
        while 4 * hole + 4 < end:
            best = 4 * hole + 4
            first = _clear_first(cells, best) if best + 12 < end else -1
            if first >= 0:
                best += first
            else:
                for at in range(best + 4, min(best + 16, end), 4):
                    best += (at - best) * _before(cells, at, best)
            if _before(cells, entry, best):
                break
            _move(cells, best, hole)
            hole = best
        _move(cells, entry, hole)


def _clear_first(cells: Any, at: int) -> Any:
    """Return the offset of the least of four keys, or -1 on a tie, with no branch to mispredict."""
    a, b, c, d = cells[at], cells[at + 4], cells[at + 8], cells[at + 12]
    left, right = min(a, b), min(c, d)
    least = min(left, right)
    if (a <= least) + (b <= least) + (c <= least) + (d <= least) != 1:
        return -1
    return 4 * (b <= least) + 8 * (c <= least) + 12 * (d <= least)


def _before(cells: Any, a: int, b: int) -> Any:
    if cells[a] != cells[b]:
        return cells[a] < cells[b]
    tie, other = cells[a + 1], cells[b + 1]
    return (tie < other) | ((tie == other) & (cells[a + 2] < cells[b + 2]))


def _move(cells: Any, source: int, target: int) -> None:
    for offset in range(4):
        cells[target + offset] = cells[source + offset]
