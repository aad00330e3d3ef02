"""A lower bound that rises until a plan meets it: core-guided search (OLL).

A *core* is a set of fees of which every plan pays one. Whenever one is found, its least fee goes
into the bound and comes off each, and is charged again for a second one paid, a third, and so on.
The sums are done here, in Python's integers, so the solver's 32-bit weights round nothing.
"""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeAlias

from andor.shared.catalog import Catalog, Plan
from andor.shared.encoding import Encoding
from andor.support.limits import Budget
from andor.support.numbers import INF

if TYPE_CHECKING:
    from andor.shared.clingo_solver import Clingo

Count: TypeAlias = tuple[tuple[int, ...], int]  # "of these literals, at least so many are true"

_TRIMS = 4
_LARGEST_MINIMISED = 64
_CONFLICTS_TO_MINIMISE = 30
_STRATUM_RATIO = 4


class CoreGuided:
    """No plan costs less than ``bound``, save forbidden ones and those at or above a ceiling."""

    def __init__(self, catalog: Catalog, budget: Budget) -> None:
        self.budget = budget
        self.encoding = Encoding(catalog, budget)
        self.fees = dict(self.encoding.fees)
        self.bound: Any = self.encoding.floor
        self.patience = 5_000  # conflicts in one question
        self.stalled = False
        self._stratum: Any = INF  # only fees of at least this are assumed unpaid
        self._atoms: dict[Count, int] = {}
        self._counts: dict[int, Count] = {}
        self._owed: list[tuple[Count, int]] = []  # fees that the solver has no atom for yet

    @cached_property
    def solver(self) -> "Clingo":
        """The solver, which easy problems never load."""
        from andor.shared.clingo_solver import Clingo

        solver = Clingo(self.budget)
        solver.add(self.encoding.rules())
        return solver

    def find_cuts(self, ceiling: Any = INF) -> None:
        """Take the sets of fees that forward chaining finds, far more quickly than the solver."""
        horn = self.encoding.horn()
        facts = [literal for literal in reversed(self.fees) if literal > 0]
        reached = horn.grant(0)
        while not reached and self.bound < ceiling:
            self.budget.count_expansion()
            cut = horn.cut(sorted(facts, key=self.fees.__getitem__))
            self._charge(cut)
            reached = any(horn.grant(fact) for fact in cut if fact not in self.fees)
            facts = [fact for fact in facts if fact in self.fees]

    def advance(self, ceiling: Any = INF) -> Plan | None:
        """Ask the solver one question, which gives a plan, raises the bound, or stalls."""
        self.budget.count_expansion()
        fees = self.fees
        if self._stratum == INF:
            self._lower_stratum()
        dear = [literal for literal, fee in fees.items() if fee >= self._stratum]
        dear.sort(key=fees.__getitem__, reverse=True)
        plan: Plan = {}
        answer = self.solver.ask(
            [-literal for literal in dear], self.patience, partial(self.encoding.read, plan)
        )
        self.stalled = answer.possible is None
        if answer.possible:
            if not self._owed:
                self._lower_stratum()
            self._settle_up(ceiling)
            return plan
        if not self.stalled:
            self._charge([-literal for literal in self._shrink(answer.core)])
        return None

    def forbid(self, plan: Plan) -> None:
        """Rule out one plan."""
        self.solver.add([([], [self.encoding.picked[option] for option in plan.values()])])

    def _lower_stratum(self) -> None:
        below = [fee for fee in self.fees.values() if fee < self._stratum]
        self._stratum = max(below, default=0) // _STRATUM_RATIO

    def _charge(self, literals: list[int]) -> None:
        """Use the fact that one of ``literals`` is true in every plan."""
        if not literals:
            self.bound = INF
            return
        fee = min([self.fees[literal] for literal in literals])
        self.bound += fee
        self._owed.append(((tuple(literals), 2), fee))
        for literal in literals:
            self.fees[literal] -= fee
            if not self.fees[literal]:
                del self.fees[literal]
            if literal in self._counts:
                members, least = self._counts[literal]
                self._owed.append(((members, least + 1), fee))

    def _settle_up(self, ceiling: Any) -> None:
        """Give the fees that are owed their atoms, and forbid what would reach the ceiling."""
        counts = []
        for (members, least), fee in self._owed:
            if least <= len(members):
                atom = self._atoms.get((members, least))
                if atom is None:
                    atom = self._atoms[members, least] = next(self.encoding.fresh)
                    self._counts[atom] = members, least
                    counts.append((atom, least, members))
                self.fees[atom] = self.fees.get(atom, 0) + fee
        self._owed.clear()
        barred = [literal for literal, fee in self.fees.items() if self.bound + fee >= ceiling]
        for literal in barred:
            del self.fees[literal]
        self.solver.add([([], [literal]) for literal in barred], counts)

    def _shrink(self, core: list[int]) -> list[int]:
        """Drop assumptions that a core can do without: a smaller one says more."""
        for _ in range(_TRIMS if len(core) > 2 else 0):
            answer = self.solver.ask(core[::-1], _CONFLICTS_TO_MINIMISE)
            if answer.possible is not False or len(answer.core) >= len(core):
                break
            core = answer.core
        if len(core) > _LARGEST_MINIMISED:
            return core
        doubtful = sorted(core, key=lambda literal: -self.fees[-literal])
        vital: list[int] = []
        while doubtful and len(doubtful) + len(vital) > 1:
            literal = doubtful.pop()
            answer = self.solver.ask(vital + doubtful, _CONFLICTS_TO_MINIMISE)
            if answer.possible is False:
                doubtful = list(filter(set(answer.core).__contains__, doubtful))
            else:
                vital.append(literal)
        return vital + doubtful
