"""Packing objects into the fewest bins, one bin at a time.

>>> import andor
>>> from andor.domains import bin_packing
>>> bin_packing.bins(andor.astar(bin_packing.packing([2, 2, 2, 2, 3, 3], capacity=7)))
[[3, 2, 2], [3, 2, 2]]
"""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import attrs

import andor

Size: TypeAlias = int | Fraction


class Packing(NamedTuple):
    """The objects left, largest first, and the room in the open bin, on which the rest depends."""

    objects: tuple[Size, ...]
    room: Size

    def __str__(self) -> str:
        return f"{' '.join(map(str, self.objects)) or 'done'} | room {self.room}"


class Put(NamedTuple):
    """An action: put an object in the open bin, or in a new one."""

    size: Any
    new_bin: bool

    def __str__(self) -> str:
        return f"{'new bin for' if self.new_bin else 'add'} {self.size}"


@attrs.frozen
class _Packer:
    capacity: Size
    as_given: dict[Size, Any]

    def successors(self, packing: Packing) -> Iterator[tuple[Packing, int, Put]]:
        objects, room = packing
        if not objects or objects[0] > self.capacity:
            return
        if objects[-1] > room:
            # Nothing fits. The largest object must go in some bin, so let that be the next.
            after = Packing(objects[1:], self.capacity - objects[0])
            yield after, 1, Put(self.as_given[objects[0]], new_bin=True)
            return
        for i, size in enumerate(objects):
            if size <= room and (i == 0 or size != objects[i - 1]):
                after = Packing(objects[:i] + objects[i + 1 :], room - size)
                yield after, 0, Put(self.as_given[size], new_bin=False)

    def bins_left(self, packing: Packing) -> float:
        """Return the bins needed by volume, or by the objects too large to share one."""
        objects, room = packing
        if objects and objects[0] > self.capacity:
            return math.inf
        by_volume = -((room - sum(objects)) // self.capacity)
        large = [size for size in objects if 2 * size > self.capacity]
        return max(by_volume, len(large) - bool(large and large[-1] <= room))


def _is_done(packing: Packing) -> bool:
    return not packing.objects


def packing(sizes: Iterable[Any], capacity: Any) -> andor.Problem:
    """Return the problem of packing objects of these sizes.

    A float counts as the decimal that it prints as, so 0.1 and 0.2 fit a bin of 0.3.
    """
    objects = [(_exact(size, "a size"), size) for size in sizes]
    packer = _Packer(_exact(capacity, "capacity"), dict(objects))
    start = Packing(tuple(sorted((size for size, _ in objects), reverse=True)), 0)
    return andor.Problem(start, packer.successors, _is_done, h=packer.bins_left)


def _exact(number: Any, name: str) -> Size:
    try:
        size = Fraction(str(number))
    except (ValueError, ZeroDivisionError):
        size = Fraction(0)
    if size <= 0:
        raise andor.ProblemError(f"{name} must be a finite number above 0, not {number!r}")
    return size.numerator if size.denominator == 1 else size


def bins(result: andor.Result) -> list[list[Any]]:
    """Return the sizes in each bin of a solution."""
    packed: list[list[Any]] = []
    for size, new_bin in result.actions or ():
        if new_bin or not packed:
            packed.append([])
        packed[-1].append(size)
    return packed
