"""What is known of each family in a diagram of sets, without listing any.

A node's sets are its low edge's, and each union of a set of its variable with one of its high
edge. The lists here are by edge.
"""

from array import array
from typing import Any

from andor.kernel.pacer import Pacer
from andor.kernel.risk.diagram import Diagram
from andor.support.limits import Budget

_NEVER = 2**30


def least_sizes(sets: Diagram, budget: Budget) -> "array[int]":
    """Return the size of each family's smallest set."""
    pacer = Pacer(budget, False)
    levels, lows, highs = sets.levels, sets.lows, sets.highs
    sizes = array("i", [_NEVER, 0]) * len(levels)
    least = sizes
    for at in range(1, len(levels)):
        pacer.tick()
        variable: int = sets.variables[levels[at]]
        own = 1 if variable < 0 else least[variable]
        least[2 * at] = min(least[lows[at]], own + least[highs[at]])
    return sizes


def counts(sets: Diagram, least: "array[int]", bits: int, budget: Budget) -> Any:
    """Count the root's sets of each size from its least, ``bits`` apart in one integer.

    With no bits the counts fall together, which gives their sum.
    """
    pacer = Pacer(budget, bits > 0)
    levels, lows, highs = sets.levels, sets.lows, sets.highs
    packed: list[Any] = [0, 1] * len(levels)
    for at in range(1, len(levels)):
        pacer.tick()
        variable: int = sets.variables[levels[at]]
        low, high, first = lows[at], highs[at], least[2 * at]
        having, size = packed[high], least[high] + (1 if variable < 0 else least[variable])
        if variable >= 0:
            having *= packed[variable]
        if bits and size > first:
            having <<= bits * (size - first)
        if low:
            having += packed[low] << bits * (least[low] - first) if bits else packed[low]
        packed[2 * at] = having
    return packed[sets.root]


def size_masks(sets: Diagram, least: "array[int]", width: int, budget: Budget) -> list[Any]:
    """Return a bit for each of ``width`` sizes from a family's least: whether it has such a set."""
    pacer = Pacer(budget, False)
    levels, lows, highs = sets.levels, sets.lows, sets.highs
    masks: list[Any] = [0, 1] * len(levels)
    window = int("1" * width, 2)
    for at in range(1, len(levels)):
        pacer.tick()
        variable: int = sets.variables[levels[at]]
        low, high, first = lows[at], highs[at], least[2 * at]
        having, size = masks[high], least[high] + (1 if variable < 0 else least[variable])
        if variable >= 0 and masks[variable] != 1:
            rest, others = sorted([masks[variable], having])
            having = 0
            while rest:
                pacer.tick()
                having |= others * (rest & -rest)
                rest &= rest - 1
        mask = having << min(size - first, width) | masks[low] << min(least[low] - first, width)
        masks[2 * at] = mask & window
    return masks


def best_products(sets: Diagram, given: list[Any], budget: Budget) -> list[Any]:
    """Return the highest probability that a set of each family has."""
    pacer = Pacer(budget, type(given[0]) is not float if given else False)
    levels, lows, highs = sets.levels, sets.lows, sets.highs
    best: list[Any] = [0, 1] * len(levels)
    for at in range(1, len(levels)):
        pacer.tick()
        variable: int = sets.variables[levels[at]]
        own = given[~variable] if variable < 0 else best[variable]
        best[2 * at] = max(best[lows[at]], own * best[highs[at]])
    return best


def up_to(sets: Diagram, most: int, budget: Budget) -> Diagram:
    """Return the sets of at most ``most`` elements, in a diagram with a node for each size."""
    pacer = Pacer(budget, False)
    kept = Diagram([])
    by_size: list[dict[int, int]] = [{}]  # of each node: the new edge to its sets of each size
    for at in range(1, len(sets.levels)):
        variable, high = sets.variables[sets.levels[at]], sets.highs[at]
        own = {1: variable} if variable < 0 else by_size[variable >> 1]
        rest = {0: 1} if high == 1 else by_size[high >> 1]
        edges = dict(by_size[sets.lows[at] >> 1])
        pacer.tick()
        for own_size, part in own.items():
            for rest_size, others in rest.items():
                pacer.tick()
                size = own_size + rest_size
                if size <= most:
                    edges[size] = kept.add(part, edges.get(size, 0), others)
        by_size.append(edges)
    for part in by_size[sets.root >> 1].values():
        kept.root = kept.add(part, kept.root, 1)
    return kept
