"""From a circuit to its decision diagram.

Work is done in slices, by generators that yield how much they did, so that rival ways can take
turns. It is counted in steps and not in seconds, so that every process does the same.
"""

from collections import deque
from collections.abc import Callable, Generator
from functools import reduce
from typing import TypeAlias, TypeVar

import attrs

from andor.kernel.risk.diagram import Diagram
from andor.kernel.risk.families import Families
from andor.kernel.risk.functions import Functions
from andor.risk.circuit import FALSE, TRUE, Circuit, Cycle
from andor.risk.modules import Module
from andor.risk.variable_orders import orders
from andor.support.limits import Budget

T = TypeVar("T")
Work: TypeAlias = Generator[int, None, T]
Kind: TypeAlias = type[Functions] | type[Families]

ANY_SIZE = -1
SLICE = 10_000
STEPS_PER_LINK = 5  # that the kernel takes while Python follows one
_LEADERS_SHARE = 5  # of work, for each 1 that a rival gets
_TELLING = 150_000  # steps that raise that share by 1, since an early lead says little


def finish(work: Work[T]) -> T:
    """Do all of some work."""
    try:
        while True:
            next(work)
    except StopIteration as done:
        return done.value  # type: ignore[no-any-return]


def build(
    circuit: Circuit, modules: list[Module], kind: Kind, size: int, budget: Budget
) -> Work[tuple[Diagram, bool]]:
    """Build the function, or the family of minimal sets, that is right up to ``size`` elements.

    Also say whether it is right everywhere.
    """
    diagram, is_exact = Diagram([]), True
    built = {0: FALSE}  # the edge of each module's top

    def variable_of(gate: int) -> int:
        return built[gate] & ~1 if gate in built else ~(gate - 1)

    for module in modules:
        winner = yield from _race(
            [
                _Attempt(circuit, module, built, order, links * STEPS_PER_LINK, kind, size, budget)
                for order, links in orders(circuit, module, budget)
            ]
        )
        is_exact &= winner.functions.is_exact
        [built[module.top]] = diagram.take(winner.functions, [winner.top], len(diagram.variables))
        diagram.variables.extend(map(variable_of, winner.order))
    root = circuit.root >> 1
    if root not in built:  # a lone element
        built[root] = diagram.add(variable_of(root), FALSE, TRUE)
    diagram.root = built[root] ^ (circuit.root & 1)
    return diagram, is_exact


def _race(attempts: list["_Attempt"]) -> Work["_Attempt"]:
    """Let the orders take turns, with most for the one that has got furthest for its work."""
    slices = {attempt: attempt.run() for attempt in attempts}
    while True:
        leader = reduce(_Attempt.better, attempts)
        share = min(1 + leader.spent / _TELLING, _LEADERS_SHARE)
        turn = min(attempts, key=lambda a: a.fee + a.spent * (1 if a is leader else share))
        before = turn.spent
        is_done = next(slices[turn], True)
        yield turn.spent - before
        if is_done:
            return turn


@attrs.define(eq=False)
class _Attempt:
    """Building one module in one order. ``fee`` is the work that finding the order takes."""

    circuit: Circuit
    module: Module
    built: dict[int, int]
    find_order: Callable[[], list[int]]
    fee: int
    kind: Kind
    size: int
    budget: Budget
    spent: int = 0
    history: list[int] = attrs.Factory(list)  # the kernel's work after each gate
    _counted: int = 0  # of the kernel's work, in what is spent
    _links: int = 0  # followed in this slice
    order: list[int] = attrs.field(init=False)
    functions: Functions | Families = attrs.field(init=False)
    top: int = attrs.field(init=False)

    def better(self, other: "_Attempt") -> "_Attempt":
        """Return the one that took less work to get as far as both have."""
        if not other.history or not self.history:
            return self
        both = min(len(self.history), len(other.history))
        return min(self, other, key=lambda a: [*a.history[both : both + 1], a.functions.work][0])

    def run(self) -> Generator[bool, None, None]:
        """Find the ``order``, and build ``top`` among the ``functions``. Yield after each slice."""
        circuit, module = self.circuit, self.module
        self.order = self.find_order()
        functions = self.functions = self.kind(len(self.order), self.size, self.budget)
        functions.allow(SLICE)
        values: dict[int, int] = {}
        for level, gate in enumerate(self.budget.paced(self.order)):
            # A module's variable is whichever side needs an element.
            edge = self.built.get(gate, 2)
            values[gate] = edge if edge <= TRUE else functions.variable(level) ^ (edge & 1)
        entries: dict[int, list[int]] = {}  # the gates that read each cycle
        for gate in circuit.members.keys() & module.below.keys() - values.keys():
            entries.setdefault(module.below[gate][0], []).append(gate)
        for gate in module.below:
            if gate in values:
                continue
            inputs = [values[each >> 1] ^ (each & 1) for each in circuit.inputs[gate]]
            if gate in circuit.cycles:
                read = {each: circuit.members[each] for each in entries[gate]}
                members = yield from self._settle(circuit.cycles[gate], inputs, [*read.values()])
                values.update({each: members[member] for each, member in read.items()})
            else:
                values[gate] = yield from self._join(inputs, True)
        self.top = functions.within(values[module.top], self.size)
        self._end_slice()

    def _end_slice(self) -> None:
        work = self.functions.work
        self.spent += work - self._counted + self._links * STEPS_PER_LINK
        self._counted, self._links = work, 0
        self.functions.allow(SLICE)

    def _join(self, operands: list[int], is_and: bool) -> Generator[bool, None, int]:
        """Return the AND or the OR. From the last variable up, each is laid on top of the rest."""
        functions, flip, joined = self.functions, not is_and, TRUE
        self.budget.check()
        for operand in sorted(operands, key=functions.level, reverse=True):
            while (both := functions.conjoin(joined, operand ^ flip)) < 0:
                self._end_slice()
                yield False
            joined = both
        self.history.append(functions.work)
        self._links += len(operands) + 2
        if self._links > SLICE:
            self._end_slice()
            yield False
        return joined ^ flip

    def _exceeds(self, a: int, b: int) -> Generator[bool, None, bool]:
        """Say whether ``a`` holds anywhere that ``b`` does not, given that ``b`` implies ``a``."""
        if a == b or self.size == ANY_SIZE or self.kind is Families:
            return a != b
        extra = yield from self._join([a, b ^ 1], True)
        return self.functions.within(extra, self.size) != FALSE

    def _settle(
        self, cycle: Cycle, inputs: list[int], read: list[int]
    ) -> Generator[bool, None, list[int]]:
        """Work out the members of a cycle from nothing up, so that it never supports itself."""
        members = range(2, len(cycle.wires) + 2)
        # No solution of a member uses that member, so a lone entry need not go round again.
        silent = members[read[0]] if len(read) == 1 and not cycle.retries else None
        readers: dict[int, list[int]] = {wire: [] for wire in members}
        for member, wires in zip(members, self.budget.paced(cycle.wires), strict=True):
            for wire in wires:
                if wire in members and wire != silent:
                    readers[wire].append(member)
        # With retries, a chance needs one outcome that leads on and none that is hopeless. What
        # is hopeful shrinks from everything to what the last round solved.
        hopeful = [FALSE, TRUE, *[TRUE] * len(members), *inputs]
        while True:
            values = [FALSE, TRUE, *[FALSE] * len(members), *inputs]
            queue, queued = deque(members), set(members)
            while queue:
                member = queue.popleft()
                queued.remove(member)
                wires, is_and = cycle.wires[member - 2], cycle.is_and[member - 2]
                operands = [FALSE if wire == silent else values[wire] for wire in wires]
                if is_and and cycle.retries:
                    leads_on = yield from self._join(operands, False)
                    operands = [leads_on, *[hopeful[wire] for wire in wires]]
                value = yield from self._join(operands, is_and)
                if (yield from self._exceeds(value, values[member])):
                    values[member] = value
                    queue += [reader for reader in readers[member] if reader not in queued]
                    queued.update(readers[member])
            for member in members if cycle.retries else ():
                if (yield from self._exceeds(hopeful[member], values[member])):
                    break
            else:
                return values[2 : members.stop]
            hopeful = values
