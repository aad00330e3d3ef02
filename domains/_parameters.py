"""The check that most of the domains' parameters need."""

from numbers import Integral
from typing import Any

from andor import ProblemError


def whole(value: Any, least: int, name: str) -> int:
    """Return ``value`` as an integer of at least ``least``, or refuse it by ``name``."""
    if not isinstance(value, Integral) or int(value) < least:
        raise ProblemError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)
