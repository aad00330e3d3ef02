"""The ``andor`` command."""

import io
import re
import sys
from collections.abc import Sequence

import typer

from andor.cli.commands import app
from andor.cli.terminal import BAD_INPUT, STOPPED, complain
from andor.model.errors import ProblemError

# Older releases of Typer take this class from Click, and newer ones have their own.
_UsageError = typer.BadParameter.__mro__[1]
_INTERRUPTED = 130  # what Typer makes of KeyboardInterrupt
_ADVICE = re.compile(r"\b(pass|or) (weight|measure)=")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        status = app(arguments or ["--help"], prog_name="andor", standalone_mode=False)
    except ProblemError as error:
        complain(_ADVICE.sub(r"\1 --\2 ", str(error)))
    except TimeoutError as error:
        complain(error)
        return STOPPED
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else error)
    except Exception as error:
        if not isinstance(error, _UsageError):
            raise
        complain(error.format_message())  # type: ignore[attr-defined]
    else:
        if status == _INTERRUPTED:
            complain("interrupted")
            return STOPPED
        return int(status) if arguments else BAD_INPUT
    return BAD_INPUT
