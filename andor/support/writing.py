"""Writes that cannot half fail."""

import errno
import os
import stat
from contextlib import suppress
from pathlib import Path


def replace_file(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace a file's content all at once. If that fails, the old file stays whole.

    A read-only file is refused. A pipe, a device or the standard output is written into.
    """
    try:
        old = os.stat(path) if os.path.exists(path) else None
        stream = None if old is None else _standard_stream(old)
        if stream or (old and not stat.S_ISREG(old.st_mode)):
            with open(stream or path, "wb", closefd=not stream) as file:
                file.write(data)
        # Renaming asks only the folder's permission, and access() allows root everything.
        elif old and not (old.st_mode & 0o222 and os.access(path, os.W_OK)):
            raise PermissionError(errno.EACCES, "the file is read-only")
        else:
            _swap(Path(os.path.realpath(path)), data, old)  # a symbolic link stays one
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from error


def _standard_stream(file: os.stat_result) -> int | None:
    """Return stdout's or stderr's descriptor if it leads to the file, as after ``>> log``."""
    for descriptor in 1, 2:
        with suppress(OSError):
            if os.path.samestat(file, os.fstat(descriptor)):
                return descriptor
    return None


def _swap(target: Path, data: bytes, old: os.stat_result | None) -> None:
    draft = target.with_name(f".andor-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if old:
                draft.chmod(old.st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
