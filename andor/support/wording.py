"""How messages and printed results name things."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice
from operator import call
from typing import Any

_LONGEST_NAME = 120
_MOST_CANDIDATES = 20_000  # difflib is slow, and a hint is not worth a wait


def printable(text: object) -> str:
    """Return ``str(text)`` with control characters spelt out, so that a terminal shows them."""
    text = str(text)
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _INVISIBLE_TEXT else ascii(c)[1:-1] for c in text)


# No-break spaces and the joiners of Persian, Indic scripts and emoji are text, not controls.
_INVISIBLE_TEXT = "\u00a0\u202f\u3000\u200c\u200d"


def quote(value: object) -> str:
    """Return a short one-line ``repr`` for a message."""
    return short_name(repr(value))


def short_name(value: object) -> str:
    """Return ``str(value)`` as one short line."""
    text = printable(value)
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 3] + "..."


def link_name(parent: object, child: object) -> str:
    """Name a link in a message."""
    return f"link {quote(parent)} -> {quote(child)}"


def cycle_name(nodes: Iterable[object], most: int = 12) -> str:
    """Name a cycle in a message; ``nodes`` lists each of its nodes once."""
    names = [quote(node) for node in islice(nodes, most + 1)]
    if len(names) > most:
        names[most] = "..."
    return " -> ".join([*names, names[0]])


def nearest(name: object, known: Iterable[object], cutoff: float = 0.6) -> object | None:
    """Return the known name that ``name`` most likely misspells, if any."""
    from difflib import get_close_matches

    by_text = {str(each).casefold(): each for each in islice(known, _MOST_CANDIDATES)}
    matches = get_close_matches(str(name).strip().casefold(), by_text, n=1, cutoff=cutoff)
    return by_text[matches[0]] if matches else None


def suggest(name: object, known: Iterable[Any], listed_as: str = "") -> str:
    """Return "; did you mean ...?" to end a message with; else all the names, if ``listed_as``."""
    match = nearest(name, known)
    if match is not None:
        return f"; did you mean {quote(match)}?"
    return f"; {listed_as} are {', '.join(known)}" if listed_as else ""


def table(rows: Sequence[Sequence[str]], right: int = 0) -> str:
    """Lay cells out in columns, of which the last ``right`` are flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pads = [str.ljust] * (len(widths) - right) + [str.rjust] * right
    return "\n".join("  ".join(map(call, pads, row, widths)).rstrip() for row in rows)


def some(
    items: Collection[Any],
    most: int,
    name: Callable[[Any], str] = short_name,
    between: str = ", ",
    last: str = " and ",
) -> str:
    """List the first few items and count the rest: "a, b and 3 more"."""
    names = [name(item) for item in islice(items, most)]
    if len(items) > most:
        names.append(f"{len(items) - most:,} more")
        last = " and "
    return last.join(filter(None, [between.join(names[:-1]), *names[-1:]]))
