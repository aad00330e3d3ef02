"""Values that are built when first read."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Lazy: TypeAlias = Callable[[], T]


def _identity(value: T) -> T:
    return value


def given(value: T) -> Lazy[T]:
    """Wrap a value that is already there."""
    return partial(_identity, value)


def forced(lazy: Lazy[T]) -> Lazy[T]:
    """Build the value now, so that it can be pickled without whatever builds it."""
    return given(lazy())


def nothing() -> None:
    """Stand in for a value that a run does not have."""
