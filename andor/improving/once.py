"""The anytime search in the form that the others have, for comparisons and the command line."""

from typing import Any, Unpack

from andor.improving import search
from andor.model.attributes import Node
from andor.model.measures import MeasureLike
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.results.result import Result
from andor.results.run import Options
from andor.support.errors import ProblemError


def anytime(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    measure: MeasureLike | None = None,
    max_depth: int | None = None,
    admissible: bool = False,
    on_solution: search.OnSolution = None,
    **options: Unpack[Options],
) -> Result:
    """Set the search up, and run it once."""
    rest: dict[str, Any] = dict(options)
    for name in ("trace", "on_step", "max_cost"):
        if (value := rest.pop(name, None)) is not None and value is not False:
            raise ProblemError(f"anytime takes no {name}; use ao_star")
    asked = {name: rest.pop(name) for name in ("h", "weight", "without") if name in rest}
    begun = search.anytime(
        problem, start, goal, measure=measure, max_depth=max_depth, admissible=admissible, **asked
    )
    return begun.run(on_solution=on_solution, **rest)
