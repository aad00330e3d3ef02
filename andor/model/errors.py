"""The error that bad input raises, and the wording that its messages share."""

from collections.abc import Iterable
from itertools import islice

_LONGEST_NAME = 120
_MOST_CANDIDATES = 20_000  # difflib is slow, and a hint is not worth a wait


class ProblemError(ValueError):
    """Bad input. The message names the node, link or line."""


class NegativeCost(ProblemError):
    """A path search met a negative weight or cost."""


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
    text = printable(repr(value))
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


def suggest(name: object, known: Iterable[object]) -> str:
    """Return "; did you mean ...?" to end a message with, or nothing."""
    match = nearest(name, known)
    return "" if match is None else f"; did you mean {quote(match)}?"


def check_hashable(node: object, place: str = "node") -> None:
    """Refuse a value that cannot be a node."""
    if node is None:
        raise ProblemError(f"{place} is None, which cannot be a node")
    try:
        hash(node)
    except TypeError:
        raise ProblemError(
            f"{place} {quote(node)} is not hashable; use a tuple or a frozenset"
        ) from None
