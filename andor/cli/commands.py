"""The commands, whose signatures declare their options."""

import argparse
import inspect
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import andor
from andor.cli import costs, pictures, planning, questions, risk, solving
from andor.cli.options import Asked
from andor.cli.terminal import BAD_INPUT, YES, say
from andor.support.errors import ProblemError
from andor.support.wording import quote, suggest

_COMMANDS: dict[str, Callable[..., int]] = {
    "solve": solving.solve,
    "plan": planning.plan,
    "check": questions.check,
    "draw": pictures.draw,
    "compare": solving.compare,
    "costs": costs.costs,
    "explain": questions.explain,
    "sets": questions.sets,
    "risk": risk.risk,
    "count": questions.count,
    "demo": pictures.demo,
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ProblemError(message)


def run(arguments: Sequence[str]) -> int:
    """Run the command that the first argument names."""
    if not arguments or arguments[0] in ("-h", "--help"):
        say(_overview())
        return YES if arguments else BAD_INPUT
    name, *rest = arguments
    if name == "--version":
        say(_version())
        return YES
    if name not in _COMMANDS:
        hint = suggest(name, _COMMANDS, "the commands")
        raise ProblemError(f"there is no command {quote(name)}{hint}")
    command = _COMMANDS[name]
    own = dict(inspect.signature(command).parameters)
    shared = dict(inspect.signature(Asked).parameters) if own.pop("asked", None) else {}
    parser = _Parser(f"andor {name}", description=command.__doc__, allow_abbrev=False)
    names = [flag for each in (shared | own).values() for flag in _declare(parser, each)]
    given, unknown = parser.parse_known_args(rest)
    if unknown:
        hint = suggest(unknown[0].partition("=")[0], names) if unknown[0].startswith("-") else ""
        raise ProblemError(f"{name} takes no {quote(unknown[0])}{hint}")
    values = vars(given)
    if shared:
        values["asked"] = Asked(**{key: values.pop(key) for key in shared})
    return command(**values)


def _declare(parser: argparse.ArgumentParser, parameter: inspect.Parameter) -> Sequence[str]:
    """Add an annotated parameter to the parser, and return its flags."""
    flags, settings = parameter.annotation.__metadata__[0]
    if flags is None:
        return parser.add_argument(parameter.name, **settings).option_strings
    flags = flags or ["--" + parameter.name.replace("_", "-")]
    more: dict[str, Any] = {"dest": parameter.name, "default": parameter.default}
    return parser.add_argument(*flags, **settings, **more).option_strings


def _overview() -> str:
    commands = "\n".join(f"  {name:<9}{each.__doc__}" for name, each in _COMMANDS.items())
    return (
        "usage: andor COMMAND [OPTIONS], or andor COMMAND --help, or andor --version\n\n"
        f"Solve, check and draw AND-OR graphs and state spaces.\n\n{commands}\n\n"
        "Exit status: 0 solved or holds, 1 unsolvable or violated, 2 bad input,\n"
        "3 stopped by a limit or out of memory, 4 crashed."
    )


def _version() -> str:
    from importlib.metadata import version

    return f"andor {version('andor-search')}, {'compiled' if andor.COMPILED else 'not compiled'}"
