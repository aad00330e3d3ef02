"""Forward chaining on Horn rules that can be undone, to find what a goal cannot do without."""

from array import array
from collections.abc import Collection, Sequence
from itertools import accumulate, chain

from andor.kernel.pacer import Pacer
from andor.support.limits import Budget


def flatten(rows: Sequence[Collection[int]]) -> "tuple[array[int], array[int]]":
    """Return where each row starts, and the rows end to end."""
    lengths = map(len, rows)
    return array("i", accumulate(lengths, initial=0)), array("i", chain.from_iterable(rows))


class Horn:
    """Rules over atoms numbered from 0, none with an empty body, and the atoms derived so far."""

    def __init__(
        self,
        heads: Sequence[int],
        sizes: Sequence[int],
        watchers: Sequence[Sequence[int]],
        goal: int,
        budget: Budget,
    ) -> None:
        """Rule r derives ``heads[r]`` from the ``sizes[r]`` atoms whose ``watchers`` list it."""
        self.heads = array("i", heads)
        self.missing = array("i", sizes)
        self.starts, self.watchers = flatten(watchers)
        self.derived = array("i", [0]) * len(watchers)
        self.trail = array("i", [0]) * len(watchers)
        self.size = 0
        self.goal = goal
        self.pacer = Pacer(budget, False)

    def grant(self, atom: int) -> bool:
        """Add a fact and what follows from it, unless the goal follows. Say whether it did."""
        if self.derived[atom]:
            return False
        mark = done = self.size
        self._derive(atom)
        while done < self.size and not self.derived[self.goal]:
            atom = self.trail[done]
            done += 1
            for place in range(self.starts[atom], self.starts[atom + 1]):
                rule = self.watchers[place]
                self.missing[rule] -= 1
                if self.missing[rule] == 0 and not self.derived[self.heads[rule]]:
                    self._derive(self.heads[rule])
            self.pacer.tick()
        if not self.derived[self.goal]:
            return False
        self._undo(mark, done)
        return True

    def cut(self, facts: list[int]) -> list[int]:
        """Return a minimal set of ``facts`` without which the goal fails; late ones by preference.

        With none in it, the goal fails anyway.
        """
        mark = self.size
        vital = []
        for fact in facts:
            if self.grant(fact):
                vital.append(fact)
        self._undo(mark, self.size)
        return vital

    def _derive(self, atom: int) -> None:
        self.derived[atom] = 1
        self.trail[self.size] = atom
        self.size += 1

    def _undo(self, mark: int, done: int) -> None:
        """Forget the atoms from ``mark`` on, of which those before ``done`` have fired rules."""
        for step in range(mark, self.size):
            atom = self.trail[step]
            self.derived[atom] = 0
            if step < done:
                for place in range(self.starts[atom], self.starts[atom + 1]):
                    self.missing[self.watchers[place]] += 1
        self.size = mark
