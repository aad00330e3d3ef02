"""Splitting a circuit into modules: gates that share nothing below them with the rest.

A module has a diagram of its own, and is one variable in the diagram above it.
"""

from collections import Counter
from collections.abc import Iterator

import attrs

from andor.risk.circuit import Circuit
from andor.support.limits import Budget


@attrs.frozen
class Module:
    """Gates, inputs first, each with those that it reads. The variables read none."""

    below: dict[int, list[int]]
    top: int


def modules_of(given: Circuit, budget: Budget) -> tuple[Circuit, list[Module]]:
    """Return an equal circuit with as many modules as come cheaply, and those, inputs first."""
    circuit = attrs.evolve(given, inputs=list(given.inputs))
    _flatten(circuit, budget)
    _group_twins(circuit, budget)
    walk = list(_walk(circuit, budget))
    below = {gate: [each >> 1 for each in circuit.inputs[gate]] for gate, _ in budget.paced(walk)}
    tops = {gate for gate, alone in walk if alone and gate > len(circuit.elements)}
    owners: dict[int, int] = {}  # the top of the module that reads each gate
    for gate, _ in budget.paced(reversed(walk)):
        if below[gate]:
            owners.update(dict.fromkeys(below[gate], gate if gate in tops else owners[gate]))
    parts: dict[int, dict[int, list[int]]] = {gate: {} for gate in tops}
    modules = []
    for gate, _ in budget.paced(walk):
        if gate in tops:
            modules.append(Module(parts[gate] | {gate: below[gate]}, gate))
        if gate != circuit.root >> 1:
            parts[owners[gate]][gate] = [] if gate in tops else below[gate]
    return circuit, modules


def _walk(circuit: Circuit, budget: Budget) -> Iterator[tuple[int, bool]]:
    """Yield each gate below the root, inputs first, and whether it is a module or an element.

    A gate is one if all visits below it fall within its own (Dutuit and Rauzy, 1996).
    """
    inputs = circuit.inputs
    entered, left, last = ([0] * len(inputs) for _ in range(3))
    order = []
    stack, clock = [circuit.root >> 1], 0
    while stack:
        gate = stack.pop()
        clock += 1
        if gate < 0:
            left[~gate] = last[~gate] = clock
            order.append(~gate)
        elif entered[gate]:
            last[gate] = clock
        else:
            budget.check()
            entered[gate] = clock
            stack.append(~gate)
            stack += [each >> 1 for each in reversed(inputs[gate])]
    for gate in budget.paced(order):  # entered and last widen to cover all that is below
        first, final = left[gate], 0
        for each in inputs[gate]:
            if entered[each >> 1] < first:
                first = entered[each >> 1]
            if last[each >> 1] > final:
                final = last[each >> 1]
        yield gate, entered[gate] < first and final < left[gate] and gate not in circuit.cycles
        entered[gate], last[gate] = min(entered[gate], first), max(last[gate], final)


def _flatten(circuit: Circuit, budget: Budget) -> None:
    """Merge each AND into the AND above it, if nothing else reads it."""
    inputs = circuit.inputs
    order = [gate for gate, _ in _walk(circuit, budget)]
    readers = Counter([each >> 1 for gate in order for each in inputs[gate]])
    mergeable = {2 * gate for gate in order if readers[gate] == 1 and circuit.is_plain(gate)}
    for gate in budget.paced(reversed(order)):
        if not mergeable.isdisjoint(inputs[gate]) and circuit.is_plain(gate):
            merged: dict[int, None] = {}
            stack = [gate]
            while stack:
                own = inputs[stack[-1]]
                inputs[stack.pop()] = []
                merged.update({each: None for each in own if each not in mergeable})
                stack += [each >> 1 for each in reversed(own) if each in mergeable]
            inputs[gate] = list(merged)


def _group_twins(circuit: Circuit, budget: Budget) -> None:
    """Make one module of those that always go into the same ANDs together."""
    inputs = circuit.inputs
    readers: dict[int, list[int]] = {}  # of each literal of a module
    for gate, alone in _walk(circuit, budget):
        for each in inputs[gate]:
            if each in readers:
                readers[each].append(gate)
        if alone:
            readers[2 * gate], readers[2 * gate + 1] = [], []
    twins: dict[tuple[int, ...], list[int]] = {}
    for literal, gates in budget.paced(readers.items()):
        if gates and not readers[literal ^ 1]:
            twins.setdefault(tuple(gates), []).append(literal)
    grouped: dict[int, int] = {}
    changed: set[int] = set()
    for above, literals in budget.paced(twins.items()):
        is_whole_gate = len(above) == 1 and len(literals) == len(inputs[above[0]])
        if len(literals) > 1 and not is_whole_gate and all(map(circuit.is_plain, above)):
            grouped.update(dict.fromkeys(literals, circuit.add(literals)))
            changed.update(above)
    for gate in budget.paced(changed):
        inputs[gate] = list(dict.fromkeys([grouped.get(each, each) for each in inputs[gate]]))
