"""Files as bytes and text: their format by name, gzip, and the limits."""

import gzip
import os
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

import attrs

from andor.support.errors import ProblemError
from andor.support.numbers import Number
from andor.support.wording import printable, quote, suggest
from andor.support.writing import replace_file

PathLike: TypeAlias = str | os.PathLike[str]

MAX_BYTES = 512 * 2**20  # of a file, and of what it unpacks to
MAX_NESTING = 100


class MissingFileError(ProblemError, FileNotFoundError):
    """There is no such file."""


@attrs.frozen
class Source:
    """A file to read, with the options of ``load`` that a reader must know."""

    path: PathLike
    encoding: str | None = None
    max_bytes: int = MAX_BYTES
    weight: str | None = "weight"
    mission_time: Number | None = None
    # For a table:
    renamed: Mapping[str, str | None] = attrs.Factory(dict)
    sheet: str | None = None
    on_skip: Callable[[str], object] | None = None

    def data(self) -> bytes:
        """Return the content, unpacked if the name ends in ``.gz``."""
        try:
            data = _read(Path(self.path), self.max_bytes)
        except FileNotFoundError:
            raise MissingFileError("there is no such file") from None
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ProblemError(f"the file cannot be unpacked: {error}") from None
        except OSError as error:
            raise ProblemError(f"the file cannot be read: {error.strerror}") from None
        if not data or data.isspace():
            raise ProblemError("the file is empty")
        return data

    def text(self) -> str:
        """Return the content as text, with one kind of line ending."""
        try:
            text = self.data().decode(self.encoding or "utf-8")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise ProblemError(
                f"line {line} is not {self.encoding or 'UTF-8'} text; save the file as UTF-8, "
                "or name its encoding, such as cp1252 or utf-16, in the encoding option"
            ) from None
        except LookupError:
            raise ProblemError(f"there is no text encoding {quote(self.encoding)}") from None
        return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    def content(self) -> str | bytes:
        """Return the content for a parser that can tell the encoding by itself."""
        return self.data() if self.encoding is None else self.text()


def _read(path: Path, max_bytes: int) -> bytes:
    limit = f"the limit of {max_bytes:,} bytes (max_bytes)"
    size = path.stat().st_size
    if not path.is_file():
        raise ProblemError("this is not a regular file")
    if size > max_bytes:
        raise ProblemError(f"the file is larger than {limit}")
    if not _is_packed(path):
        return path.read_bytes()
    with gzip.open(path) as unpacked:
        # Seeking keeps nothing, so a file that unpacks without end takes no memory.
        if unpacked.seek(max_bytes + 1) > max_bytes:
            raise ProblemError(f"the file unpacks to more than {limit}")
        unpacked.rewind()
        return unpacked.read()


def check_path(path: object, way_out: str) -> None:
    """Refuse what is not the name of a file."""
    name = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(name, str) or "\0" in name:
        raise ProblemError(f"the path must be a file's name, not {quote(path)}; {way_out}")


def too_deep() -> ProblemError:
    """Build the error for nesting past the limit."""
    return ProblemError(f"nesting is deeper than the limit of {MAX_NESTING} levels")


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put ``place``, unless it is None, before the message of any refusal."""
    try:
        yield
    except ProblemError as error:
        if place is not None:
            error.args = (f"{printable(place)}: {error.cause}",)
        raise


def extension_of(path: PathLike) -> str:
    """Return the extension in lower case, looking past ``.gz``."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def stem_of(path: PathLike) -> str:
    """Return a file's name without its extension and ``.gz``."""
    return Path(Path(path).stem if _is_packed(path) else path).stem


def check_extension(path: PathLike, known: Collection[str]) -> str:
    """Return the extension, or refuse one that is not ``known``."""
    extension = extension_of(path)
    if extension not in known:
        raise ProblemError(
            f"the extension must be one of {', '.join(known)}, with or without .gz, "
            f"not {quote(extension)}{suggest(extension, known)}"
        )
    return extension


def _is_packed(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".gz"


def write_bytes(path: PathLike, data: bytes) -> None:
    """Replace a file's content all at once, packed if its name ends in ``.gz``."""
    if _is_packed(path):
        data = gzip.compress(data, compresslevel=6, mtime=0)
    replace_file(path, data)
