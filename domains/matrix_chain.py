"""Bracketing a product of matrices, for the fewest multiplications of numbers.

>>> import andor
>>> from andor.domains import matrix_chain
>>> result = andor.solve(matrix_chain.chain([30, 35, 15, 5, 10, 20, 25]))
>>> result.cost, matrix_chain.brackets(result)
(15125, '((A1 (A2 A3)) ((A4 A5) A6))')
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import andor

from ._parameters import whole


class Product(NamedTuple):
    """The product of the matrices ``first`` to ``last``, counted from 1."""

    first: int
    last: int

    def __str__(self) -> str:
        return f"A{self.first}" if self.first == self.last else f"A{self.first}..A{self.last}"


def chain(dimensions: Iterable[int]) -> andor.Reduction:
    """Return the problem in which matrix i is ``dimensions[i - 1]`` by ``dimensions[i]``."""
    sizes = tuple(whole(size, 1, "a dimension") for size in dimensions)
    if len(sizes) < 2:
        raise andor.ProblemError(f"a chain needs at least 2 dimensions, not {len(sizes)}")
    start = Product(1, len(sizes) - 1)
    return andor.Reduction(start, partial(_splits, sizes), h=partial(_least_work, sizes))


def _splits(sizes: tuple[int, ...], product: Product) -> Iterator[andor.Rule]:
    first, last = product
    if first == last:
        yield andor.Rule()
    for middle in range(first, last):
        cost = sizes[first - 1] * sizes[middle] * sizes[last]
        yield andor.Rule([Product(first, middle), Product(middle + 1, last)], cost)


def _least_work(sizes: tuple[int, ...], product: Product) -> int:
    """Each inner dimension goes in one product, with a dimension from each side of it."""
    span = sizes[product.first - 1 : product.last + 1]
    least_before = accumulate(span, min)
    least_after = list(accumulate(reversed(span[2:]), min))[::-1]
    return sum(a * b * c for a, b, c in zip(least_before, span[1:], least_after, strict=False))


def brackets(result: andor.Result) -> str:
    """Write a solution as a bracketed product."""
    solution = result.solution
    words = []
    pending = [result.start]
    while solution is not None and pending:
        item = pending.pop()
        if isinstance(item, str) or item.first == item.last:
            words.append(str(item))
        else:
            left, right = solution.nodes[result.choices[item]]["parts"]
            pending += [")", right, " ", left, "("]
    return "".join(words)
