"""The diagrams of one circuit, built when first needed: its function, and its minimal sets."""

from collections.abc import Iterator

import attrs

from andor.kernel.risk.diagram import Diagram
from andor.kernel.risk.families import Families
from andor.kernel.risk.functions import Functions
from andor.kernel.risk.minimiser import Minimiser
from andor.risk.building import ANY_SIZE, SLICE, STEPS_PER_LINK, Kind, Work, build, finish
from andor.risk.circuit import Circuit
from andor.risk.enumeration import sets_by_size
from andor.risk.modules import Module, modules_of
from andor.support.limits import UNLIMITED, Budget, Stop

_HEAD_START = 300_000  # steps towards all the sets, before the small ones are sought by themselves
_HEAD_START_PER_LINK = 4 * STEPS_PER_LINK


@attrs.define(eq=False)
class Diagrams:
    """A limit raises Stop, and leaves whatever was finished."""

    circuit: Circuit
    _split: tuple[Circuit, list[Module]] | None = None
    _function: Diagram | None = None
    _sets: Diagram | None = None
    _small: tuple[int, Diagram] | None = None  # the latest sets that are right up to a size

    def __reduce__(self) -> tuple[object, ...]:
        return Diagrams, (self.circuit,)

    def function(self, budget: Budget) -> Diagram:
        """Return the diagram of when the circuit holds."""
        if self._function is None:
            self._function, _ = finish(self._build(Functions, ANY_SIZE, budget))
        return self._function

    def sets(self, most: int, budget: Budget) -> Diagram:
        """Return a diagram whose sets of at most ``most`` elements are just the minimal ones."""
        if self._small is None or self._small[0] < most:
            self._small = most, _Rivals(self, budget, UNLIMITED).sets(most)[0]
        return self._small[1]

    def members(self, most: int, budget: Budget, patience: int = UNLIMITED) -> Iterator[list[int]]:
        """Yield the minimal sets, smallest first, with ``patience`` more work than a tree takes.

        Where all at once are slow to come, small ones are far cheaper. So go size by size, in
        longer strides while a round costs little more than the last.
        """
        rivals = _Rivals(self, budget, patience)
        smallest, size, stride, last_round = 0, min(most, 1), 1, UNLIMITED
        while True:
            before = rivals.spent
            sets, is_all = rivals.sets(size)
            yield from sets_by_size(sets, smallest, most if is_all else size, budget)
            if is_all or size >= most:
                return
            this_round = rivals.spent - before
            stride = 2 * stride if this_round < 2 * last_round and size > 1 else 1
            smallest, size, last_round = size + 1, min(size + stride, most), this_round

    def _build(self, kind: Kind, size: int, budget: Budget) -> Work[tuple[Diagram, bool]]:
        self._split = self._split or modules_of(self.circuit, budget)
        return build(*self._split, kind, size, budget)

    def find_sets(self, size: int, budget: Budget) -> Work[tuple[Diagram, bool]]:
        """Find the sets up to a size, and say whether they are all that there are."""
        if self._sets is not None:
            return self._sets, True

        if size != ANY_SIZE and self.circuit.cycles and self.circuit.is_monotone:
            # A network has few short paths, but many ways in which few of its links can hold.
            return (yield from self._build(Families, size, budget))
        function, is_all = self._function, True
        if function is None or size != ANY_SIZE:
            function, is_all = yield from self._build(Functions, size, budget)
            self._function = function if is_all else self._function
        # Past the size a function is arbitrary, so it may not be monotone.
        minimiser = Minimiser(function, is_all and self.circuit.is_monotone, budget)
        minimiser.allow(SLICE)
        while not minimiser.advance():
            minimiser.allow(SLICE)
            yield SLICE
        sets = minimiser.finished()
        self._sets = sets if is_all else self._sets
        return sets, is_all


class _Rivals:
    """Seeks all the sets and the small ones by turns, since either may be far the quicker."""

    def __init__(self, diagrams: Diagrams, budget: Budget, patience: int) -> None:
        self._diagrams, self._budget = diagrams, budget
        self._all = diagrams.find_sets(ANY_SIZE, budget)
        linear = _HEAD_START_PER_LINK * sum(map(len, diagrams.circuit.inputs))
        self._lead = linear + _HEAD_START  # what the search for all is owed
        self._allowed = self._lead + 2 * linear + patience
        self.spent = 0  # on the small ones

    def sets(self, size: int) -> tuple[Diagram, bool]:
        small = self._diagrams.find_sets(size, self._budget)
        try:
            while self._allowed > 0:
                if self._lead > 0 or size >= len(self._diagrams.circuit.elements):
                    work = next(self._all)
                    self._lead -= work
                else:
                    work = next(small)
                    self._lead += work
                    self.spent += work
                self._allowed -= work
        except StopIteration as done:
            return done.value  # type: ignore[no-any-return]
        raise Stop("patience")
