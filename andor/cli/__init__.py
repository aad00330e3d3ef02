"""The ``andor`` command."""

import io
import os
import re
import sys
from collections.abc import Sequence

from andor.cli.commands import run
from andor.cli.terminal import BAD_INPUT, STOPPED, complain
from andor.support.errors import ProblemError

_CLOSED_PIPE = 141  # as a shell reports SIGPIPE
_ADVICE = re.compile(r"\b(pass|or) (weight|measure)=")  # worded for a caller in Python
_LACKING = re.compile(r"needs the option (\w+)$")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return run(sys.argv[1:] if arguments is None else arguments)
    except ProblemError as error:
        message = _ADVICE.sub(r"\1 --\2 ", str(error))
        complain(_LACKING.sub(r"needs --option \1=VALUE", message))
        return BAD_INPUT
    except (KeyboardInterrupt, TimeoutError) as error:
        complain(str(error) or "interrupted")
        return STOPPED
    except BrokenPipeError:
        # Else Python's own flush at exit would fail too, and say so.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _CLOSED_PIPE
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else error)
        return BAD_INPUT
