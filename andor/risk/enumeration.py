"""Reading sets out of their diagram: by size, or by probability.

What is still to be chosen from is a linked list of edges, since a module's set comes on top of one
of the high edge. So are the elements chosen.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Any

from andor.kernel.risk.diagram import Diagram
from andor.kernel.risk.tallies import best_products, counts, least_sizes, size_masks
from andor.support.limits import Budget

_FIRST_WIDTH = 30


def count_sets(sets: Diagram, budget: Budget) -> int:
    """Count all the sets."""
    return int(counts(sets, least_sizes(sets, budget), 0, budget))


def count_by_size(sets: Diagram, most: int, budget: Budget) -> dict[int, int]:
    """Count the sets of each size up to ``most``."""
    least = least_sizes(sets, budget)
    octets = counts(sets, least, 0, budget).bit_length() // 8 + 1
    packed = counts(sets, least, 8 * octets, budget)
    data = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
    numbers = (
        int.from_bytes(data[at : at + octets], "little") for at in range(0, len(data), octets)
    )
    return {size: n for size, n in enumerate(numbers, least[sets.root]) if n and size <= most}


def sets_by_size(sets: Diagram, smallest: int, most: int, budget: Budget) -> Iterator[list[int]]:
    """Yield the sets from one size to another, smallest first, in one reused list."""
    if not sets.root:
        return
    least = least_sizes(sets, budget)
    first, width = least[sets.root], 0
    for size in range(max(smallest, first), min(most, len(sets.variables)) + 1):
        if size - first >= width:
            width = max(2 * (size - first), _FIRST_WIDTH)
            masks = size_masks(sets, least, width, budget)
        if masks[sets.root] >> size - first & 1:
            yield from _of_size(sets, size, least, masks, budget)


def _of_size(
    sets: Diagram, size: int, least: Any, masks: list[int], budget: Budget
) -> Iterator[list[int]]:
    variables, levels, lows, highs = sets.variables, sets.levels, sets.lows, sets.highs

    def has(edge: int, wanted: int) -> Any:
        return wanted >= least[edge] and masks[edge] >> wanted - least[edge] & 1

    chosen: list[int] = []
    stack: list[tuple[int, int, Any, int]] = [(sets.root, size, None, 0)]
    while stack:  # every entry leads to a set
        budget.check()
        edge, wanted, rest, kept = stack.pop()
        del chosen[kept:]
        while edge > 1:
            variable, low, high = variables[levels[edge >> 1]], lows[edge >> 1], highs[edge >> 1]
            if has(low, wanted):
                stack.append((low, wanted, rest, len(chosen)))
            if variable >= 0:
                for own in range(wanted - least[high], least[variable] - 1, -1):
                    if has(variable, own) and has(high, wanted - own):
                        stack.append((variable, own, (high, wanted - own, rest), len(chosen)))
                break
            if not has(high, wanted - 1):
                break
            chosen.append(~variable)
            edge, wanted = high, wanted - 1
        else:
            if rest is None:
                yield chosen
            else:
                stack.append((*rest, len(chosen)))  # type: ignore[arg-type]


def sets_by_probability(sets: Diagram, given: list[Any], budget: Budget) -> Iterator[list[int]]:
    """Yield the sets, likeliest first: a best-first search whose estimates are exact."""
    best = best_products(sets, given, budget)
    variables, levels, lows, highs = sets.variables, sets.levels, sets.lows, sets.highs
    newest = count(0, -1)
    heap: list[tuple[Any, ...]] = [(0, 0, sets.root, 1, (None, None, 1), None)] if sets.root else []
    while heap:
        # ``rest`` is the next edge, those after it, and the best that they all can give.
        _, _, edge, product, rest, chosen = heappop(heap)
        while edge is not None:
            budget.check()
            if edge == 1:
                edge, rest, _ = rest
                continue
            variable, low, high = variables[levels[edge >> 1]], lows[edge >> 1], highs[edge >> 1]
            if variable < 0:
                own = given[~variable]
                having = high, product * own, rest, (~variable, chosen)
            else:
                own = best[variable]
                having = variable, product, (high, rest, best[high] * rest[2]), chosen
            ways = [(own * best[high], having), (best[low], (low, product, rest, chosen))]
            if ways[1][0] > ways[0][0]:
                ways.reverse()
            if low:
                heappush(heap, (-product * rest[2] * ways[1][0], next(newest), *ways[1][1]))
            edge, product, rest, chosen = ways[0][1]
        members = []
        while chosen is not None:
            member, chosen = chosen
            members.append(member)
        yield members
