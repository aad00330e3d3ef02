"""The options that commands share, and what their texts mean."""

import functools
import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import attrs
from typer import Argument, Option

from andor.formats.spelling import readings
from andor.model.errors import ProblemError, quote, suggest
from andor.model.query import Options


def option(metavar: str | None, help: str, *names: str, **settings: Any) -> Any:
    """Declare an option."""
    return Option(*names, metavar=metavar, help=help, show_default=False, **settings)


@attrs.frozen
class Asked:
    """A file and the question put to it, as every command that reads one takes them."""

    file: Annotated[Path, Argument(metavar="FILE", help="The problem.", show_default=False)]
    start: Annotated[str | None, option("NODE", "Start here, not at the file's start.")] = None
    goal: Annotated[
        list[str] | None, option("NODE", "A goal in place of the file's own. Repeatable.")
    ] = None
    without: Annotated[list[str] | None, option("NODE", "An unavailable node. Repeatable.")] = None
    measure: Annotated[str | None, option("NAME", "sum, max, expected or shared.")] = None
    weight: Annotated[
        str, option("NAME", "The link attribute that is the weight; none for 1 each.")
    ] = "weight"
    time_limit: Annotated[
        float | None, option("SECONDS", "Stop the search after this long.", min=0)
    ] = None
    encoding: Annotated[str | None, option("NAME", "The file's encoding, if not UTF-8.")] = None
    moves: Annotated[int | None, option("4|8", "On a grid, the moves from a cell.")] = None
    query: Annotated[int | None, option("N", "Of a .scen, query N alone.", min=1)] = None
    map: Annotated[Path | None, option("FILE", "The map of a .scen.")] = None


def takes_asked(command: Callable[..., int]) -> Callable[..., int]:
    """Show Typer the fields of :class:`Asked` in place of a command's first parameter."""
    keyword = inspect.Parameter.KEYWORD_ONLY
    file, *shared = inspect.signature(Asked).parameters.values()
    _, *own = inspect.signature(command).parameters.values()
    parameters = [each.replace(kind=keyword) for each in (file, *own, *shared)]

    @functools.wraps(command)
    def wrapper(**given: Any) -> int:
        asked = Asked(**{each.name: given.pop(each.name) for each in (file, *shared)})
        return command(asked, **given)

    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
    return wrapper


Json = Annotated[bool, option(None, "Print one JSON object.", "--json")]
Heuristic = Annotated[str | None, option("NAME", "The node attribute that is h.", "--h")]
MaxExpansions = Annotated[int | None, option("N", "Stop after N expansions.", min=0)]
SearchOptions = Annotated[
    list[str] | None,
    option("NAME=VALUE", "An option of the search, such as width=3. Repeatable.", "--option", "-o"),
]

_WORDS = {"true": True, "false": False}
_LIMITS = ("max_cost", "max_memory", "max_expansions")
_NOT_TYPED = {"f", "f1", "f2", "measure", *Options.__annotations__}


def search_options(texts: list[str] | None, searches: Iterable[Any]) -> dict[str, Any]:
    """Read ``NAME=VALUE`` texts, each of which one of the ``searches`` must take."""
    known = [
        name
        for search in searches
        for name, parameter in inspect.signature(search).parameters.items()
        if parameter.kind is parameter.KEYWORD_ONLY and name not in _NOT_TYPED
    ]
    known = [*dict.fromkeys(known), *_LIMITS]
    options = {}
    for text in texts or ():
        name, equals, value = (each.strip() for each in text.partition("="))
        name = name.lower().replace("-", "_")
        if not equals:
            raise ProblemError(f"--option takes NAME=VALUE, not {quote(text)}")
        if name not in known:
            hint = suggest(name, known) or f"; its options are {', '.join(known)}"
            raise ProblemError(f"the search has no option {quote(name)}{hint}")
        if name in ("delayed", "discard") and value.lower() not in _WORDS:
            raise ProblemError(f"{name} must be true or false, not {quote(value)}")
        number = None if "," in value else readings(value).get(".")
        options[name] = _WORDS.get(value.lower(), value) if number is None else number
    return options
