"""Families of minimal sets, stored as a zero-suppressed decision diagram.

A family is a number. Apart from ``NONE`` and ``FREE`` it splits at its first element into the sets
that lack that element and the sets that have it. No set of a family contains another, and equal
families have equal numbers.

An operation returns its answer if that is known, and else a generator that yields the operations
that it needs. :meth:`Families.run` drives those, so nothing recurses on the size of a set.
"""

from collections.abc import Callable, Generator, Iterator
from typing import TypeAlias

from andor.support.limits import UNLIMITED

NONE = 0  # no set suffices
FREE = 1  # the empty set suffices

Steps: TypeAlias = Generator["Call", int, int]
Call: TypeAlias = "int | Steps"


class Families:
    """A store of families over the elements 0, 1, 2, ... ``check`` is called as the work goes."""

    def __init__(self, check: Callable[[], object]) -> None:
        self.check = check
        self.work = 0
        self.dropped = False  # whether a set was left out for its size
        self.first = [UNLIMITED, UNLIMITED]
        self._lacking = [NONE, FREE]
        self._having = [NONE, NONE]
        self._least = [UNLIMITED, 0]  # the sizes of a family's smallest and largest sets
        self._most = [-1, 0]
        self._numbers: dict[tuple[int, int, int], int] = {}
        self._eithers: dict[tuple[int, int], int] = {}
        self._boths: dict[tuple[int, int, int], int] = {}
        self._survivors: dict[tuple[int, int], int] = {}
        self._sizes: dict[tuple[int, int], int] = {}

    def run(self, call: Call) -> int:
        """Carry out an operation."""
        stack: list[Steps] = []
        while True:
            try:
                if not isinstance(call, int):
                    self.work += 1
                    if not self.work & 127:
                        self.check()
                    stack.append(call)
                    call = next(call)
                elif stack:
                    call = stack[-1].send(call)
                else:
                    return call
            except StopIteration as finished:
                stack.pop()
                call = finished.value

    def family(self, element: int, lacking: int, having: int) -> int:
        """Return the sets of ``lacking``, and those of ``having`` with ``element`` added."""
        if having == NONE:
            return lacking
        number = self._numbers.setdefault((element, lacking, having), len(self.first))
        if number == len(self.first):
            self.first.append(element)
            self._lacking.append(lacking)
            self._having.append(having)
            self._least.append(min(self._least[lacking], self._least[having] + 1))
            self._most.append(max(self._most[lacking], self._most[having] + 1))
        return number

    def join(self, operands: list[int], is_and: bool, size: int) -> int:
        """Return the minimal sets, up to ``size``, that satisfy all the operands, or any one."""
        self.check()
        self.work += len(operands)
        joined = FREE if is_and else NONE
        # From the last element up, each operand is laid on top of what is there.
        for operand in sorted(operands, key=self.first.__getitem__, reverse=True):
            call = self.both(operand, joined, size) if is_and else self.either(operand, joined)
            joined = self.run(call)
        return joined

    def either(self, a: int, b: int) -> Call:
        """The minimal sets among those of ``a`` and of ``b``."""
        if a > b:
            a, b = b, a
        if a in (NONE, b):
            return b
        if a == FREE:
            return FREE
        known = self._eithers.get((a, b))
        return self._either(a, b) if known is None else known

    def _either(self, a: int, b: int) -> Steps:
        element, a0, a1, b0, b1 = self._split(a, b)
        lacking = yield self.either(a0, b0)
        having = yield self.either(a1, b1)
        having = yield self._surviving(having, lacking)
        found = self._eithers[a, b] = self.family(element, lacking, having)
        return found

    def both(self, a: int, b: int, size: int) -> Call:
        """The minimal unions of a set of ``a`` with one of ``b``, of at most ``size`` elements."""
        if a > b:
            a, b = b, a
        if a == NONE:
            return NONE
        if a == b:
            a = FREE
        if self._most[a] + self._most[b] <= size:
            if a == FREE:
                return b
            size = UNLIMITED
        elif self._least[a] > size or self._least[b] > size:
            self.dropped = True
            return NONE
        known = self._boths.get((a, b, size))
        return self._both(a, b, size) if known is None else known

    def _both(self, a: int, b: int, size: int) -> Steps:
        element, a0, a1, b0, b1 = self._split(a, b)
        lacking = yield self.both(a0, b0, size)
        having = yield self.both(a1, b0, size - 1)
        if b1 != NONE:
            given = yield self.either(a0, a1)  # what a still needs once the element is there
            others = yield self.both(given, b1, size - 1)
            having = yield self.either(having, others)
        having = yield self._surviving(having, lacking)
        found = self._boths[a, b, size] = self.family(element, lacking, having)
        return found

    def forget_sizes(self) -> None:
        """Begin again under another size, so that ``dropped`` tells of that size alone."""
        self.dropped = False
        self._boths = {key: known for key, known in self._boths.items() if key[2] == UNLIMITED}

    def _surviving(self, a: int, b: int) -> Call:
        """The sets of ``a`` that contain no set of ``b``."""
        if self._most[a] < self._least[b]:
            return a
        if b in (FREE, a):
            return NONE
        known = self._survivors.get((a, b))
        return self._survive(a, b) if known is None else known

    def _survive(self, a: int, b: int) -> Steps:
        element, a0, a1, b0, b1 = self._split(a, b)
        lacking = yield self._surviving(a0, b0)
        if a1 != NONE:
            a1 = yield self._surviving(a1, b0)
            a1 = yield self._surviving(a1, b1)
        found = self._survivors[a, b] = self.family(element, lacking, a1)
        return found

    def _split(self, a: int, b: int) -> tuple[int, int, int, int, int]:
        """Split two families at the first element of either."""
        first_a, first_b = self.first[a], self.first[b]
        if first_a < first_b:
            return first_a, self._lacking[a], self._having[a], b, NONE
        if first_b < first_a:
            return first_b, a, NONE, self._lacking[b], self._having[b]
        return first_a, self._lacking[a], self._having[a], self._lacking[b], self._having[b]

    def _size_from(self, a: int, size: int) -> Call:
        """The least size, from ``size`` up, that a set of ``a`` has; else UNLIMITED or more."""
        if size <= self._least[a]:
            return self._least[a]
        if size >= self._most[a]:
            return size if size == self._most[a] else UNLIMITED
        known = self._sizes.get((a, size))
        return self._find_size(a, size) if known is None else known

    def _find_size(self, a: int, size: int) -> Steps:
        found = 1 + (yield self._size_from(self._having[a], size - 1))
        if found > size:
            found = min(found, (yield self._size_from(self._lacking[a], size)))
        self._sizes[a, size] = found
        return found

    def sets(self, a: int, smallest: int) -> Iterator[list[int]]:
        """Yield the sets of at least ``smallest`` elements, by rising size, in one reused list."""
        size = self.run(self._size_from(a, smallest))
        while size < UNLIMITED:
            chosen: list[int] = []
            stack = [(a, 0)]
            while stack:
                rest, count = stack.pop()
                del chosen[count:]
                while rest != FREE:
                    self.check()
                    wanted = size - len(chosen)
                    lacking, having = self._lacking[rest], self._having[rest]
                    if self.run(self._size_from(having, wanted - 1)) != wanted - 1:
                        rest = lacking
                        continue
                    if self.run(self._size_from(lacking, wanted)) == wanted:
                        stack.append((lacking, len(chosen)))
                    chosen.append(self.first[rest])
                    rest = having
                yield chosen
            size = self.run(self._size_from(a, size + 1))
