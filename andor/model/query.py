"""What one call asks of a problem, and the options that all searches share."""

import pickle
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias, TypedDict

import attrs

from andor.model.attributes import Attributes, Node
from andor.model.measures import Measure, MeasureLike
from andor.model.problems import Heuristic
from andor.support.errors import ProblemError
from andor.support.limits import Budget, Stats
from andor.support.wording import quote, suggest

if TYPE_CHECKING:
    from andor.results.trace import Step

Weight: TypeAlias = str | Callable[[Node, Node, Attributes], Any] | None
Goal: TypeAlias = Any  # a node, a set or list of nodes, or a predicate


class Options(TypedDict, total=False):
    """The keyword arguments that every search takes."""

    h: Heuristic | None
    weight: Weight
    without: Iterable[Node]
    time_limit: float | None
    max_expansions: int | None
    max_cost: Any
    max_memory: int | None
    trace: bool
    on_step: "Callable[[Step], object] | None"
    progress: bool | Callable[[Stats], object]


_OPTION_NAMES = frozenset(Options.__annotations__)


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
    measure: MeasureLike | None = None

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


def read_options(
    start: Node, goal: Goal, options: Options, measure: MeasureLike | None = None
) -> tuple[Query, Budget]:
    """Split a search's arguments into the question and the limits."""
    if not options:
        return Query(start, goal, None, "weight", (), measure), Budget()
    if not _OPTION_NAMES.issuperset(options):
        name = min(options.keys() - _OPTION_NAMES)
        hint = "; did you mean 'h'?" if name == "heuristic" else suggest(name, _OPTION_NAMES)
        raise TypeError(f"this search has no option {name!r}{hint}")
    get: Any = options.get
    if get("on_step") is not None and not callable(get("on_step")):
        raise ProblemError(f"on_step must be a function of the step, not {quote(get('on_step'))}")
    query = Query(start, goal, get("h"), get("weight", "weight"), get("without", ()), measure)
    budget = Budget(
        get("time_limit"),
        get("max_expansions"),
        get("max_cost"),
        get("max_memory"),
        get("progress", False),
    )
    return query, budget


def is_observed(options: Options) -> bool:
    """Say whether a search has to record its steps."""
    return bool(options.get("trace")) or options.get("on_step") is not None
