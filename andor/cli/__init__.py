"""The ``andor`` command."""

import errno
import io
import os
import sys
from collections.abc import Sequence

from andor.cli.terminal import BAD_INPUT, CLOSED_PIPE, CRASHED, STOPPED, complain
from andor.support.errors import ProblemError
from andor.support.wording import quote


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        from andor.cli.commands import run  # here, since an import can fail too

        return run(sys.argv[1:] if arguments is None else arguments)
    except (KeyboardInterrupt, TimeoutError) as error:  # a LimitError is a ProblemError too
        status, message = STOPPED, str(error) or "interrupted"
    except MemoryError:  # said below, once the traceback has let go of the search
        status, message = STOPPED, "out of memory"
    except ProblemError as error:
        status, message = BAD_INPUT, error.cause
        if error.advice is not None:
            name, value = error.advice
            values = map("=".join, value.items()) if isinstance(value, dict) else [value]
            message += "; pass" + "".join(f" --{name.replace('_', '-')} {quote(v)}" for v in values)
    except BrokenPipeError:
        # Else Python's own flush at exit would fail too, and say so.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE
    except OSError as error:
        status = STOPPED if error.errno == errno.ENOMEM else BAD_INPUT
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except Exception:  # Python would exit with 1, which means "unsolvable"
        sys.excepthook(*sys.exc_info())
        status, message = CRASHED, "this is a fault in andor or its installation, not an answer"
    complain(message)
    return status
