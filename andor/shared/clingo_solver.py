"""clingo, asked one question at a time, within a run's limits."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from threading import Thread
from typing import Any

import attrs
import clingo

from andor.support.limits import Budget

_POLL_SECONDS = 0.01


@attrs.frozen
class Answer:
    """Whether the assumptions can hold (None: not found out), and if not, a core of them."""

    possible: bool | None
    core: list[int]


class Clingo:
    """A logic program that can grow between questions."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._control = clingo.Control()
        self._settings: Any = self._control.configuration.solve

    def add(
        self,
        rules: Iterable[tuple[list[int], list[int]]],
        counts: Iterable[tuple[int, int, Iterable[int]]] = (),
    ) -> None:
        """Add rules (head, body), and atoms that say "at least so many of these literals".

        An empty head forbids the body. Of several atoms in a head, at most one is chosen.
        """
        with self._control.backend() as backend:
            for head, body in rules:
                self._budget.check()
                backend.add_rule(head, body, choice=len(head) > 1)
                if len(head) > 1:
                    backend.add_weight_rule([], 2, [(atom, 1) for atom in head])
            for atom, least, literals in counts:
                self._budget.check()
                backend.add_weight_rule([atom], least, [(literal, 1) for literal in literals])

    def ask(
        self,
        assumptions: list[int],
        conflicts: int,
        on_model: Callable[[clingo.Model], None] | None = None,
    ) -> Answer:
        """Look for a model, and give up after so many conflicts, which unlike time repeat."""
        self._budget.check()
        self._settings.solve_limit = str(conflicts)
        core: list[int] = []
        outcome: Future[clingo.SolveResult] = Future()

        def work() -> None:
            try:
                outcome.set_result(self._control.solve(assumptions, on_model, on_core=core.extend))
            except BaseException as error:
                outcome.set_exception(error)

        # clingo's own background mode prepares the program first, and that cannot be stopped.
        # An executor would refuse work once the main thread has ended.
        worker = Thread(target=work)
        try:
            worker.start()
            while not outcome.done():
                worker.join(_POLL_SECONDS)
                self._budget.check()
        except BaseException:
            self._control.interrupt()
            raise
        return Answer(outcome.result().satisfiable, core)
