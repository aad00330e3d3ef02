"""Several searches on one problem, side by side."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from importlib import import_module
from typing import Any, TypeAlias

import attrs

from andor.model.attributes import Node
from andor.model.problems import Problem, Reduction
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem, view_of
from andor.results.result import Result
from andor.results.run import Options
from andor.support.errors import ProblemError
from andor.support.numbers import number_text
from andor.support.wording import printable, quote, suggest, table

Search: TypeAlias = Callable[..., Result]

SEARCHES = (
    *("solve", "ao_star", "gbf_star", "lao_star", "proof_number", "backtracking"),
    *("astar", "bf_star", "uniform_cost", "greedy", "beam", "focal", "dynamic_astar"),
    *("breadth_first", "depth_first", "iterative_deepening", "bidirectional"),
    *("ida_star", "branch_and_bound", "anytime"),
)
_ADAPTED = {"anytime": "andor.improving.once"}  # the public call returns no Result
_ALIASES = {"bfs": "breadth_first", "dfs": "depth_first", "dijkstra": "uniform_cost"}
# The defaults need no options, and do not take exponential time where there are many paths.
_FOR_PATHS = ("astar", "uniform_cost", "greedy", "breadth_first", "depth_first")
_FOR_REDUCTIONS = ("solve", "ao_star", "proof_number")


@attrs.frozen(eq=False, repr=False)
class Comparison(Mapping[str, Result]):
    """Each search's result, by its name. It prints as a table."""

    results: dict[str, Result]

    def __getitem__(self, name: str) -> Result:
        return self.results[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __repr__(self) -> str:
        rows = [("algorithm", "outcome", "cost", "expanded", "time")]
        rows += [
            (
                printable(name),
                _outcome(result),
                number_text(result.cost) if result else "-",
                f"{result.stats.expanded:,}",
                f"{1000 * result.stats.seconds:,.2f} ms",
            )
            for name, result in self.items()
        ]
        return table(rows, right=3)


def _outcome(result: Result) -> str:
    word: str = "optimal" if result.optimal else result.status
    if result.optimal or result.status == "unsolvable":
        word += result.proviso
    return word if result.reason is None else f"{word} ({result.reason})"


def search_named(name: str) -> Search:
    """Return the search of that name, however it is spelt: "ida_star", "IDA*" or "ida-star"."""
    key = ({_letters(each): each for each in SEARCHES} | _ALIASES).get(_letters(name))
    if key is None:
        hint = suggest(name, SEARCHES, "the searches")
        raise ProblemError(f"there is no search {quote(name)}{hint}")
    search: Search = getattr(import_module(_ADAPTED.get(key, "andor")), key)
    return search


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower().replace("*", "star")))


def compare(
    problem: AnyProblem,
    algorithms: Iterable[str | Search] | Mapping[str, str | Search] | None = None,
    start: Node = None,
    goal: Goal = None,
    **options: Any,
) -> Comparison:
    """Run several searches on one problem, for a table of cost, nodes expanded and time.

    ``algorithms`` holds names or functions, or maps the titles of the rows to them. Every search
    gets the common options, so each has the whole ``time_limit``. An option such as ``width``
    goes to the searches that take it.

    >>> import andor
    >>> doubling = andor.Problem(1, lambda n: [(n + 1, 1), (2 * n, 3)], 10)
    >>> table = andor.compare(doubling, ["uniform_cost", "breadth_first"])
    >>> {name: result.cost for name, result in table.items()}
    {'uniform_cost': 7, 'breadth_first': 8}
    """
    if algorithms is None:
        algorithms = _FOR_REDUCTIONS if has_and_nodes(problem) else _FOR_PATHS
    searches = _titled(algorithms)
    if isinstance(options.get("without"), Iterator):
        options["without"] = list(options["without"])
    common = {key: options.pop(key) for key in Options.__annotations__ if key in options}
    common |= {key: node for key, node in (("start", start), ("goal", goal)) if node is not None}
    own = {title: _own_options(title, search, options) for title, search in searches.items()}
    if unused := [key for key in options if not any(key in each for each in own.values())]:
        hint = suggest(unused[0], Options.__annotations__)
        raise TypeError(f"none of these searches has the option {unused[0]!r}{hint}")
    results = {}
    for title, search in searches.items():
        result = results[title] = search(problem, **common, **own[title])
        if not isinstance(result, Result):
            raise ProblemError(f"the search {title} must return a Result, not {quote(result)}")
    return Comparison(results)


def has_and_nodes(problem: AnyProblem) -> bool:
    """Say whether a problem has AND nodes or, if it is given by callbacks, may have."""
    if isinstance(problem, (Problem, Reduction)):
        return isinstance(problem, Reduction) or problem.kind is not None
    view = view_of(problem, needs_start=False)
    return any(view.attributes(node)["kind"] == "and" for node in view.nodes())


def _titled(algorithms: Any) -> dict[str, Search]:
    if isinstance(algorithms, str):
        algorithms = algorithms.split(",")
    elif not isinstance(algorithms, Iterable):
        algorithms = [algorithms]
    searches: dict[str, Search] = {}
    for item in algorithms:
        given = algorithms[item] if isinstance(algorithms, Mapping) else item
        search = search_named(given) if isinstance(given, str) else given
        if not callable(search):
            raise ProblemError(f"an algorithm is a name or a function, not {quote(given)}")
        title = str(item) if isinstance(algorithms, Mapping) else _title(search)
        searches[f"{title} #{len(searches) + 1}" if title in searches else title] = search
    if not searches:
        raise ProblemError("there are no algorithms to compare")
    return searches


def _title(search: Search) -> str:
    if isinstance(search, partial):
        given = (f"{key}={getattr(v, '__name__', v)}" for key, v in search.keywords.items())
        return f"{_title(search.func)}({', '.join(given)})"
    return getattr(search, "__name__", type(search).__name__)


def _own_options(title: str, search: Search, options: dict[str, Any]) -> dict[str, Any]:
    """Pick the options that a search names. One that a partial has fixed stays as it is."""
    parameters = inspect.signature(search).parameters
    for name, parameter in parameters.items():
        required = parameter.kind is parameter.KEYWORD_ONLY and parameter.default is parameter.empty
        if required and name not in options:
            raise ProblemError(f"the search {title} needs the option {name}")
    fixed = search.keywords if isinstance(search, partial) else {}
    return {key: value for key, value in options.items() if key in parameters and key not in fixed}
