"""Orders for the variables of a module. The order decides whether its diagram is small.

None is best on every fault tree, and each of these is a hundred times worse than another on some.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from andor.risk.circuit import FALSE, TRUE, Circuit
from andor.risk.modules import Module
from andor.support.limits import UNLIMITED, Budget
from andor.support.walks import children_first

_BITS = 4096  # in a set of variables; beyond that, some share a bit
_MOST_RANKED_AGAIN = 32  # inputs, after each one that is placed

# From how many of an input's variables are new, how many are placed, and its size as a tree.
Rank: TypeAlias = Callable[[int, int, int], tuple[float, int]]


def orders(
    circuit: Circuit, module: Module, budget: Budget
) -> list[tuple[Callable[[], list[int]], int]]:
    """Return the ways to order a module, each with how many links it follows."""
    below = module.below
    variables = [gate for gate, inputs in below.items() if not inputs]
    if len(variables) == len(below) - 1:
        return [(variables.copy, 0)]
    links = sum(map(len, below.values()))
    ways: list[tuple[Callable[[], list[int]], int]] = [
        (partial(_depth_first, module, _most_placed, budget), 0),
        (partial(_depth_first, module, _fewest_new, budget), 4 * links),
    ]
    if any(gate in circuit.cycles for gate in below):
        return [*ways, (partial(_nearest_first, circuit, module, budget), links)]
    return [*ways, (partial(_heaviest_first, module, budget), links * (4 + len(variables) // 4))]


def _most_placed(new: int, placed: int, bulk: int) -> tuple[float, int]:
    return new / (new + placed), -bulk


def _fewest_new(new: int, placed: int, bulk: int) -> tuple[float, int]:
    return new, bulk


def _depth_first(module: Module, rank: Rank, budget: Budget) -> list[int]:
    """Place the variables as a walk meets them, which goes on to the input of least rank."""
    below = module.below
    supports: dict[int, int] = {}
    bulks: dict[int, int] = {}
    for place, (gate, inputs) in enumerate(budget.paced(below.items())):
        support, bulk = 0 if inputs else 1 << place % _BITS, 1
        for each in inputs:
            support |= supports[each]
            bulk += bulks[each]
        supports[gate], bulks[gate] = support, min(bulk, UNLIMITED)

    def rank_of(gate: int) -> tuple[float, int]:
        old = (supports[gate] & placed).bit_count()
        return rank(supports[gate].bit_count() - old, old, bulks[gate])

    order, placed, seen = [], 0, set()
    stack = [[module.top]]  # the inputs that are still to come, the next one last
    while stack:
        budget.check()
        waiting = stack[-1]
        if 1 < len(waiting) <= _MOST_RANKED_AGAIN:
            waiting.sort(key=rank_of, reverse=True)
        gate = waiting.pop()
        if not waiting:
            stack.pop()
        if gate in seen:
            continue
        seen.add(gate)
        if not below[gate]:
            order.append(gate)
            placed |= supports[gate]
        elif fresh := [each for each in reversed(below[gate]) if each not in seen]:
            if len(fresh) > _MOST_RANKED_AGAIN:
                fresh.sort(key=rank_of, reverse=True)
            stack.append(fresh)
    return order


def _heaviest_first(module: Module, budget: Budget) -> list[int]:
    """Share a weight out from the top, take the variable that gets most, and so on (Minato)."""
    left = {gate: inputs for gate, inputs in module.below.items() if inputs}
    order = []
    while left:
        weights = {module.top: 1.0}
        for gate, inputs in budget.paced(reversed(left.items())):
            share = weights.pop(gate) / len(inputs)
            for each in inputs:
                weights[each] = weights.get(each, 0.0) + share
        order.append(max(weights, key=weights.__getitem__))
        gone = {order[-1]}
        for gate, inputs in list(left.items()):
            if not gone.isdisjoint(inputs):
                left[gate] = [each for each in inputs if each not in gone]
                if not left[gate]:
                    gone.add(gate)
                    del left[gate]
    return order


def _nearest_first(circuit: Circuit, module: Module, budget: Budget) -> list[int]:
    """Sweep each cycle breadth first from where it was entered, which suits a network."""

    def below(gate: int) -> list[int]:
        inputs = module.below[gate]
        if gate not in circuit.cycles:
            return inputs
        wires = circuit.cycles[gate].wires
        outer = len(wires) + 2
        queue, seen = [outer - 1], {FALSE, TRUE, outer - 1}
        for wire in queue:
            budget.check()
            fresh = [each for each in wires[wire - 2] if each not in seen] if wire < outer else []
            seen.update(fresh)
            queue += fresh
        return [inputs[wire - outer] for wire in queue if wire >= outer] or inputs

    walk = budget.paced(children_first(module.top, below))
    return [gate for gate in walk if not module.below[gate]]
