"""What one call asks of a problem."""

import pickle
from collections.abc import Callable, Iterable
from typing import Any, NoReturn, TypeAlias

import attrs

from andor.model.attributes import Attributes, Node
from andor.model.measures import MeasureLike
from andor.model.measures.base import CostMeasure
from andor.model.measures.custom import Measure
from andor.model.problems import Heuristic
from andor.support.errors import ProblemError

Weight: TypeAlias = str | Callable[[Node, Node, Attributes], Any] | None
Goal: TypeAlias = Any  # a node, a set or list of nodes, or a predicate


def no_estimate(_: Node) -> int:
    """Stand in for h in a search that uses none."""
    return 0


@attrs.define(eq=False)
class Query:
    """The arguments that make a problem into one question. None leaves it to the problem."""

    start: Node = None
    goal: Goal = None
    h: Heuristic | None = None
    weight: Weight = "weight"
    without: Iterable[Node] = ()
    measure: MeasureLike | CostMeasure | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        # A result must pickle even if its h was a lambda.
        return Query, tuple(map(picklable, attrs.astuple(self, recurse=False)))


def picklable(argument: Any) -> Any:
    """Return ``argument``, or for a function that cannot be pickled, one that says so."""
    if isinstance(argument, Measure):
        return Measure(picklable(argument.combine))
    if callable(argument):
        try:
            pickle.dumps(argument)
        except (pickle.PicklingError, AttributeError, TypeError):
            return _left_behind
    return argument


def _left_behind(*_: object) -> NoReturn:
    raise ProblemError(
        "this result was pickled without one of its functions, such as a lambda; "
        "define that function at the top level of a module"
    )
