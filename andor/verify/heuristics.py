"""The checks of a heuristic."""

from typing import Unpack

from andor.model.problems import Heuristic
from andor.model.views.forms import AnyProblem
from andor.results.verdicts import Verdict
from andor.verify.estimates import admissibility, consistency, dominance
from andor.verify.hunt import Hunt
from andor.verify.options import Options, open_view
from andor.verify.reports import within_limits


@within_limits
def admissible(
    problem: AnyProblem, h: Heuristic | None = None, **options: Unpack[Options]
) -> Verdict:
    """Check that h never exceeds the true cost h*, at goals too.

    The counterexample is the node where h is furthest too high, with its cheapest solution. In
    a space too large to list, it is the one with the smallest solution that costs less than h.

    >>> import andor
    >>> roads = andor.StateSpaceGraph(start="s")
    >>> roads.add_move("s", "t", 3)
    >>> roads.add_goal("t")
    >>> print(andor.verify.admissible(roads, {"s": 4}))
    h is not admissible: it overestimates at 1 of 2 nodes
      at 's', h = 4 but h* = 3
      path: 's' -> 't'
    """
    return Hunt(problem, options, h).verdict(admissibility)


@within_limits
def consistent(
    problem: AnyProblem, h: Heuristic | None = None, **options: Unpack[Options]
) -> Verdict:
    """Check that h(n) is at most n's own cost + weight + h(n') on every link out of a non-goal.

    At an AND node, h may be at most what the measure makes of its children's. A rule without an
    estimate is looked through, from its problem to its parts.
    """
    return Hunt(problem, options, h).verdict(lambda space, _: consistency(space))


@within_limits
def dominates(
    problem: AnyProblem,
    h2: Heuristic,
    h1: Heuristic,
    *,
    strict: bool = True,
    **options: Unpack[Options],
) -> Verdict:
    """Check that h2 > h1 at every node that is no goal; with ``strict=False``, that h2 >= h1.

    In the counterexample, ``h`` is h2 and ``true_cost`` is h1.
    """
    hunt, weaker = Hunt(problem, options, h2), open_view(problem, options, h1)
    return hunt.verdict(lambda space, _: dominance(space, weaker, strict))
