"""All the checks that a problem can be put to by itself."""

from typing import Unpack

from andor.model.attributes import Node
from andor.model.measures import MeasureLike
from andor.model.problems import Heuristic
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.results.verdicts import Verdict
from andor.verify.estimates import admissibility, consistency
from andor.verify.hunt import Hunt
from andor.verify.options import Options, Reading
from andor.verify.preconditions import monotonicity, positivity
from andor.verify.reports import undecided, within_limits


def check(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    h: Heuristic | None = None,
    measure: MeasureLike | None = None,
    **reading: Unpack[Reading],
) -> dict[str, Verdict]:
    """List a problem once, and return by name each verdict that applies to it.

    These are ``prop_g``, ``admissible``, ``consistent`` (not under shared cost) and, under a
    measure of your own, ``monotone``. With no h and a negative cost, searches use no estimate,
    so none is judged. A space too large to list is left as soon as h is shown to overestimate.

    >>> import andor
    >>> roads = andor.StateSpaceGraph(start="s")
    >>> roads.add_move("s", "t", 3)
    >>> {name: v.holds for name, v in andor.verify.check(roads, goal="t", h={"s": 4}).items()}
    {'prop_g': True, 'admissible': False, 'consistent': False}
    """
    options: Options = {"start": start, "goal": goal, "measure": measure, **reading}
    hunt = Hunt(problem, options, h)
    space, verdicts = hunt.space, {}
    if space.paused or space.has_estimates or not space.negative:
        verdicts["admissible"] = hunt.verdict(admissibility)
        if space.recursive:
            verdicts["consistent"] = hunt.verdict(
                lambda seen, _: consistency(seen) if seen.recursive else undecided(seen.doubt)
            )
    if not space.costing.numeric:
        verdicts["monotone"] = within_limits(monotonicity)(space)
    return {"prop_g": positivity(space), **verdicts}
