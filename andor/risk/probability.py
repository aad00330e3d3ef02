"""The exact chance that the start is solvable, and what each goal has to do with it."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import inf, nan
from typing import Any, TypeVar

import attrs

from andor.kernel.risk.diagram import Diagram
from andor.model.attributes import Node
from andor.model.measures import MeasureLike
from andor.model.query import Goal, Weight
from andor.model.views.forms import AnyProblem
from andor.results.run import Run, question
from andor.risk.events import Events, Probabilities, whole_or_error
from andor.support.limits import Budget
from andor.support.numbers import Number

T = TypeVar("T")

_CANCELLED = 1e-5  # a difference this far below its terms has lost too many digits


@attrs.frozen
class Importance:
    """How much a goal of this ``probability`` p matters.

    Let P be the start's probability, P1 the same if the goal holds, and P0 if it does not. Then
    ``birnbaum`` is P1 - P0, ``criticality`` is p (P1 - P0) / P, ``diagnosis`` is p P1 / P, ``raw``
    is P1 / P, and ``rrw`` is P / P0. A ratio to 0 is infinite, or NaN for 0 / 0.
    """

    probability: Number
    birnbaum: Number
    criticality: Number
    diagnosis: Number
    raw: Number
    rrw: Number


def probability(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    probabilities: Probabilities = None,
    without: Iterable[Node] = (),
    weight: Weight = "weight",
    measure: MeasureLike | None = None,
    time_limit: float | None = None,
    max_memory: int | None = None,
) -> Number:
    """Return the exact chance that the start is solvable, if each goal holds independently.

    A goal's chance is in ``probabilities``, a mapping or a function, or else in its attribute
    ``probability``. The answer is a fraction unless one of them is a float. A limit raises
    LimitError.

    >>> import andor
    >>> tree = andor.AndOrGraph(start="dark")
    >>> tree.add_and("dark", ["left", "right"])
    >>> tree.add_nodes_from(["left", "right"], goal=True, probability=0.5)
    >>> andor.probability(tree)
    0.25
    """
    options = question(weight, without, time_limit, max_memory)
    run = Run("probability", problem, start, goal, options, measure)
    chance: Number = _answer(run, problem, probabilities, lambda _, *rest: _chance(*rest))
    return chance


def importance(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    probabilities: Probabilities = None,
    without: Iterable[Node] = (),
    weight: Weight = "weight",
    measure: MeasureLike | None = None,
    time_limit: float | None = None,
    max_memory: int | None = None,
) -> dict[Node, Importance]:
    """Return the :class:`Importance` of each goal below the start, the most critical first.

    The arguments are those of :func:`probability`.

    >>> import andor
    >>> tree = andor.AndOrGraph(start="dark")
    >>> tree.add_and("dark", ["left", "right"])
    >>> tree.add_nodes_from(["left", "right"], goal=True, probability=0.5)
    >>> andor.importance(tree)["left"].raw
    2.0
    """
    options = question(weight, without, time_limit, max_memory)
    run = Run("importance", problem, start, goal, options, measure)
    return _answer(run, problem, probabilities, _importances)


def _answer(
    run: Run,
    problem: AnyProblem,
    probabilities: Probabilities,
    ask: Callable[[list[Node], Diagram, list[Any], Budget], T],
) -> T:
    budget = run.budget.reserve()
    with run:
        events = Events(problem, run.view, probabilities)
        given = events.chances(budget)
        with whole_or_error(run.algorithm):
            return ask(events.goals, events.diagrams.function(budget), given, budget)
    raise run.limit_error()


def _chance(function: Diagram, given: list[Any], budget: Budget) -> Any:
    kind = type(given[0]) if given else float
    return kind(min(function.chances(given, budget)[function.root], 1))


def _importances(
    goals: list[Node], function: Diagram, given: list[Any], budget: Budget
) -> dict[Node, Importance]:
    chances = function.chances(given, budget)
    slopes = function.slopes(given, chances, budget)
    found, ranks = {}, {}
    for at, (goal, p) in enumerate(zip(goals, budget.paced(given), strict=True)):
        top, slope = type(p)(chances[function.root]), type(p)(slopes[at])
        sides = [top - p * slope, top + (1 - p) * slope]  # without the goal, and with it
        for side in 0, 1:
            if sides[side] < top * _CANCELLED and type(p) is not Fraction:
                sides[side] = _chance(function, [*given[:at], side + 0.0, *given[at + 1 :]], budget)
        ranks[goal] = -float(f"{float(p * slope):.10g}")  # equals stay in the tree's order
        found[goal] = Importance(
            p,
            slope,
            _ratio(p * slope, top),
            _ratio(p * sides[1], top),
            _ratio(sides[1], top),
            _ratio(top, sides[0]),
        )
    return {goal: found[goal] for goal in sorted(found, key=ranks.__getitem__)}


def _ratio(a: Any, b: Any) -> Any:
    return a / b if b else inf if a else nan
