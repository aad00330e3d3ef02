"""Columns of numbers, and the other primitives that C does differently.

Compiled modules use the inline versions in buffers.pxd, where a column is a pointer into its
array. So: fetch a column again after resizing it, and write a new entry before reading it.
"""

from array import array
from math import inf, nan
from typing import Any, TypeAlias

Store: TypeAlias = "dict[str, array[Any]]"


def compiled() -> bool:
    """Say whether the calling module is compiled."""
    return False


def _column(store: Store, name: str, code: str, size: int) -> "array[Any]":
    column = store.setdefault(name, array(code))
    del column[size:]
    column.frombytes(bytes(column.itemsize * (size - len(column))))
    return column


def doubles(store: Store, name: str, size: int) -> "array[float]":
    """Make or resize a column of floats."""
    return _column(store, name, "d", size)


def ints(store: Store, name: str, size: int) -> "array[int]":
    """Make or resize a column of 32-bit integers."""
    return _column(store, name, "i", size)


def shorts(store: Store, name: str, size: int) -> "array[int]":
    """Make or resize a column of 16 flags."""
    return _column(store, name, "H", size)


def octets(store: Store, name: str, size: int) -> "array[int]":
    """Make or resize a column of bytes."""
    return _column(store, name, "B", size)


def plain(value: Any) -> float:
    """Return a float above -inf, or an int within 2**52, as a float; anything else as NaN."""
    if type(value) is float:
        return value if value > -inf else nan
    if type(value) is int and -4503599627370496 < value < 4503599627370496:
        return float(value)
    return nan


def typed(value: float, is_float: bool) -> Any:
    """Undo :func:`plain`: return a whole double as an int, unless a float went into it."""
    if is_float or not -(2**53) <= value <= 2**53 or value % 1:
        return value
    return int(value)


def scrambled_hash(value: Any) -> int:
    """Return 31 well-mixed bits of a value's hash."""
    return (hash(value) * 0x9E3779B97F4A7C15 >> 33) & 0x7FFFFFFF


def same(a: Any, b: Any) -> bool:
    """Compare two nodes as a dict would."""
    return a is b or bool(a == b)


def prefetch_links(children: "array[int]", weights: "array[float]", link: int) -> None:
    """Hint that a link will soon be read. Reading a large graph mostly waits for memory."""


def prefetch_entries(table: dict[Any, Any], position: int, many: int, depth: int) -> None:
    """Hint the same of some entries of a dict of dicts. Nothing but speed depends on it.

    Each ``depth`` is one pointer further: the entries' objects, their tables, the entries in those.
    """
