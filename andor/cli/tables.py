"""Reading a file that may be a table."""

from pathlib import Path
from typing import Any

from andor.cli.terminal import complain
from andor.formats import load
from andor.support.errors import ProblemError
from andor.support.wording import quote, some


def load_file(path: Path | list[Path], columns: list[str] | None, **options: Any) -> Any:
    """Load a file with the texts of ``--columns``, and name the columns that were not read."""
    named: dict[str, Any] = {}
    for text in columns or ():
        ours, equals, theirs = (each.strip() for each in text.partition("="))
        if not equals or (ours != "ignore" and ours in named):
            raise ProblemError(f"--columns takes OURS=HEADING, once for each, not {quote(text)}")
        named[ours] = [*named.get(ours, ()), theirs] if ours == "ignore" else theirs
    skipped: list[str] = []
    graph = load(path, columns=named, on_skip=skipped.append, **options)
    if skipped:
        complain(f"{path}: skipped the column{'s' * (len(skipped) > 1)} {some(skipped, 30, quote)}")
    return graph
