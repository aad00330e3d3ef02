"""HiGHS on one program in doubles, within a budget."""

import threading
from typing import Any

import attrs

from andor.support.limits import GRACE_SECONDS, Budget, Stop
from andor.support.numbers import INF

_OPTIONS = {
    "output_flag": False,
    "threads": 1,
    "mip_rel_gap": 0.0,
    "mip_heuristic_run_feasibility_jump": False,
}
_POLL_SECONDS = 0.02


@attrs.define
class Doubles:
    """Minimise ``costs`` within the columns' bounds, with each row at least its ``floors``."""

    costs: list[float]
    lows: list[float]
    highs: list[float]
    whole: list[bool]
    floors: list[float] = attrs.Factory(list)
    starts: list[int] = attrs.Factory(list)
    columns: list[int] = attrs.Factory(list)
    entries: list[float] = attrs.Factory(list)


@attrs.define
class Answer:
    """The best ``values`` found, and a ``bound`` on the cost, which is infinite if there are none.

    Without whole columns, ``basic`` lists the columns that follow from the ``tight`` rows.
    """

    bound: float = 0.0
    values: list[float] | None = None
    is_final: bool = False
    stop: Stop | None = None
    basic: list[int] = attrs.Factory(list)
    tight: list[int] = attrs.Factory(list)


def minimise(program: Doubles, budget: Budget) -> Answer:
    """Solve a program none of whose costs is negative."""
    import highspy  # only now, as many orders need no solver

    statuses = highspy.HighsModelStatus
    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    for name, value in (_OPTIONS | {"time_limit": budget.remaining()}).items():
        solver.setOptionValue(name, value)
    size, rows = len(program.costs), len(program.floors)
    solver.addCols(size, program.costs, program.lows, program.highs, 0, [], [], [])
    solver.changeColsIntegrality(size, range(size), program.whole)
    matrix = len(program.entries), program.starts, program.columns, program.entries
    solver.addRows(rows, program.floors, [INF] * rows, *matrix)
    answer, has_ended = _run(solver, budget)
    if not has_ended:
        return answer
    status, info = solver.getModelStatus(), solver.getInfo()
    if status in (statuses.kInfeasible, statuses.kUnboundedOrInfeasible):
        return Answer(INF, None, True)
    if status == statuses.kTimeLimit:
        answer.stop = Stop("time_limit")
    if info.primal_solution_status == int(highspy.SolutionStatus.kSolutionStatusFeasible):
        answer.values = list(solver.getSolution().col_value)
    if status == statuses.kOptimal and answer.values is not None:
        answer.bound, answer.is_final = info.objective_function_value, True
    if answer.is_final and not any(program.whole):
        basis, basic = solver.getBasis(), highspy.HighsBasisStatus.kBasic
        answer.basic = [at for at, each in enumerate(basis.col_status) if each == basic]
        answer.tight = [at for at, each in enumerate(basis.row_status) if each != basic]
    return answer


def _run(solver: Any, budget: Budget) -> tuple[Answer, bool]:
    """Solve in a thread, so that this one sees the limits and Ctrl-C.

    Return what the solver has told so far, and whether it has ended: it can be slow to stop.
    """
    ended, unwanted, told = threading.Event(), threading.Event(), Answer()

    def work() -> None:
        try:
            solver.run()
        finally:
            ended.set()

    def ask(event: Any) -> None:
        if unwanted.is_set():
            event.interrupt()

    def note_bound(event: Any) -> None:
        if told.bound < (bound := event.data_out.mip_dual_bound) < INF:
            told.bound = bound
        ask(event)

    def note_values(event: Any) -> None:
        told.values = list(map(float, event.data_out.mip_solution))

    solver.cbSimplexInterrupt.subscribe(ask)
    solver.cbMipInterrupt.subscribe(note_bound)
    solver.cbMipImprovingSolution.subscribe(note_values)
    threading.Thread(target=work).start()  # no daemon, which would abort the process at its exit
    try:
        while not ended.wait(_POLL_SECONDS):
            budget.check()
    except Stop as stop:
        told.stop = stop
    finally:
        unwanted.set()
        has_ended = ended.wait(GRACE_SECONDS)
    return attrs.evolve(told), has_ended
