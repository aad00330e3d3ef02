"""The options that commands share, and what their texts mean."""

import inspect
import sys
from argparse import ArgumentTypeError
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import attrs

from andor.formats.numerals import readings
from andor.model.measures import MEASURES
from andor.results.run import Options
from andor.support.errors import ProblemError
from andor.support.limits import Budget
from andor.support.numbers import check_at_least
from andor.support.wording import quote, suggest

Declaration: TypeAlias = tuple[tuple[str, ...] | None, dict[str, Any]]  # for add_argument
Texts: TypeAlias = list[str] | None


def argument(metavar: str, help: str, **settings: Any) -> Declaration:
    """Declare a positional argument."""
    return None, {"metavar": metavar, "help": help, **settings}


def option(metavar: str, help: str, *flags: str, **settings: Any) -> Declaration:
    """Declare an option with a value. Without ``flags``, it is named after its parameter."""
    return flags, {"metavar": metavar, "help": help, **settings}


def repeatable(metavar: str, help: str, *flags: str) -> Declaration:
    """Declare an option whose values make a list."""
    return option(metavar, f"{help} Repeatable.", *flags, action="append")


def switch(help: str, *flags: str) -> Declaration:
    """Declare an option without a value."""
    return flags, {"action": "store_true", "help": help}


def positive(text: str) -> int:
    """Read a whole number from 1."""
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"must be a whole number from 1, not {quote(text)}")
    return min(int(text), sys.maxsize)


def output_path(text: str) -> Path:
    """Read the name of a file to write."""
    if not Path(text).parent.is_dir():
        raise ArgumentTypeError(f"{text}: there is no such folder")
    return Path(text)


@attrs.frozen
class Asked:
    """A file and the question put to it, as every command that reads one takes them."""

    file: Annotated[Path, argument("FILE", "The problem.", type=Path)]
    start: Annotated[str | None, option("NODE", "Start here, not at the file's start.")] = None
    goal: Annotated[Texts, repeatable("NODE", "A goal in place of the file's own.")] = None
    without: Annotated[Texts, repeatable("NODE", "An unavailable node.")] = None
    measure: Annotated[str | None, option("NAME", f"One of: {', '.join(MEASURES)}.")] = None
    weight: Annotated[
        str, option("NAME", "The link attribute that is the weight; none for 1 each.")
    ] = "weight"
    time_limit: Annotated[
        float | None, option("SECONDS", "Stop the search after this long.", type=float)
    ] = attrs.field(default=None)
    encoding: Annotated[str | None, option("NAME", "The file's encoding, if not UTF-8.")] = None
    columns: Annotated[
        Texts, repeatable("OURS=HEADING", "What a table's column is, or ignore.")
    ] = None
    sheet: Annotated[str | None, option("NAME", "The sheet of a workbook.")] = None
    moves: Annotated[int | None, option("4|8", "On a grid, the moves from a cell.", type=int)] = (
        None
    )
    query: Annotated[int | None, option("N", "Of a .scen, query N alone.", type=positive)] = None
    map: Annotated[Path | None, option("FILE", "The map of a .scen.", type=Path)] = None

    @time_limit.validator
    def _check_time_limit(self, _: object, seconds: float | None) -> None:
        check_at_least(seconds or 0, 0, "--time-limit")

    @cached_property
    def _clock(self) -> Budget:
        return Budget(self.time_limit)

    def time_left(self) -> float | None:
        """Return what remains of the time limit, which runs from the first call of this."""
        return None if self.time_limit is None else self._clock.remaining()

    def refuse(self, names: str, why: str) -> None:
        """Refuse any of these options, which would have no effect."""
        for name in names.split():
            if getattr(self, name) != getattr(attrs.fields(Asked), name).default:
                raise ProblemError(f"--{name} {why}")


Json = Annotated[bool, switch("Print one JSON object.", "--json")]
Heuristic = Annotated[str | None, option("NAME", "The node attribute that is h.")]
MaxExpansions = Annotated[int | None, option("N", "Stop after N expansions.", type=int)]
MaxSize = Annotated[int | None, option("N", "Only sets of at most N goals.", type=positive)]
SearchOptions = Annotated[
    Texts, repeatable("NAME=VALUE", "An option of the search, such as width=3.", "--option", "-o")
]

_WORDS = {"true": True, "false": False}
_LIMITS = ("max_cost", "max_memory", "max_expansions")
_NOT_TYPED = {"f", "f1", "f2", "on_solution", "measure", *Options.__annotations__}


def search_options(texts: Texts, searches: Iterable[Any]) -> dict[str, Any]:
    """Read ``NAME=VALUE`` texts, which must be what the ``searches`` take and need."""
    own = [
        parameter
        for search in searches
        for name, parameter in inspect.signature(search).parameters.items()
        if parameter.kind is parameter.KEYWORD_ONLY and name not in _NOT_TYPED
    ]
    known = [*dict.fromkeys(each.name for each in own), *_LIMITS]
    options = {}
    for text in texts or ():
        name, equals, value = (each.strip() for each in text.partition("="))
        name = name.lower().replace("-", "_")
        if not equals:
            raise ProblemError(f"--option takes NAME=VALUE, not {quote(text)}")
        if name not in known:
            hint = suggest(name, known, "its options")
            raise ProblemError(f"the search has no option {quote(name)}{hint}")
        if name in ("delayed", "discard", "admissible") and value.lower() not in _WORDS:
            raise ProblemError(f"{name} must be true or false, not {quote(value)}")
        number = None if "," in value else readings(value).get(".")
        options[name] = _WORDS.get(value.lower(), value) if number is None else number
    for each in own:
        if each.default is each.empty and each.name not in options:
            raise ProblemError(f"the search needs --option {each.name}=VALUE")
    return options
