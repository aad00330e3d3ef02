"""The searches for any solution graph, such as a forced win: by proof numbers, or in order."""

from typing import Unpack

from andor.kernel.proofs.backtracking import Backtracking
from andor.kernel.proofs.proof_numbers import ProofNumbers
from andor.model.attributes import Node
from andor.model.measures import MeasureLike
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.reduction.any_solution import any_solution
from andor.results.result import Result
from andor.results.run import Options, Run


def proof_number(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    measure: MeasureLike | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find any solution, working where the fewest tips would prove or disprove the start.

    In a game, the OR nodes are the prover's turns and the solution graph is a winning strategy.
    Costs are added up afterwards, so ``optimal`` is False. Of ``h``, only infinity counts.

    >>> import andor
    >>> def takes(position):  # take one or two matches; whoever takes the last wins
    ...     matches, mine = position
    ...     return [((matches - n, not mine), 1) for n in (1, 2) if n <= matches]
    >>> game = andor.Problem((7, True), takes, {(0, False)}, kind=lambda p: "or" if p[1] else "and")
    >>> andor.proof_number(game).choices[7, True]
    (6, False)
    """
    return any_solution(Run("proof_number", problem, start, goal, options, measure), ProofNumbers)


def backtracking(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    measure: MeasureLike | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find any solution depth first, trying children in the order given.

    It remembers what is solved and what is lost, so no node is expanded twice, and going round a
    cycle proves nothing. ``optimal`` is False. Of ``h``, only infinity counts.

    >>> import andor
    >>> lunch = andor.AndOrGraph(start="lunch")
    >>> lunch.add_or("lunch", {"leftovers": 0, "pizza": 9, "soup": 4})
    >>> lunch.add_goal("pizza")
    >>> lunch.add_goal("soup")
    >>> andor.backtracking(lunch).choices
    {'lunch': 'pizza'}
    """
    return any_solution(Run("backtracking", problem, start, goal, options, measure), Backtracking)
