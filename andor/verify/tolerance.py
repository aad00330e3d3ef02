"""Comparisons that rounding cannot sway."""

from collections.abc import Iterable
from typing import Any

from andor.model.measures.custom import LOWEST
from andor.support.numbers import INF, exceeds, subtract, to_float

ROUNDING = 1e-12  # a smaller gain around a cycle of floats is no gain


def dust_of(numbers: Iterable[Any]) -> float:
    """Return what counts as nothing beside these: far less than each, or left where they cancel."""
    sizes = set(numbers) - {0, -INF} | {1e-3}
    return max(1e-9 * to_float(min(map(abs, sizes))), -1e-13 * to_float(min(sizes)))


def above(a: Any, b: Any, dust: float = 0, tolerance: float = 1e-9) -> bool:
    """Say whether ``a > b``, with a tolerance for floats, also inside tuples. INF tops all."""
    if a is INF or b is INF:
        return a is INF and bool(b != INF)
    if isinstance(a, tuple) and isinstance(b, tuple):
        for x, y in zip(a, b, strict=False):
            if above(x, y, 0, tolerance) or above(y, x, 0, tolerance):
                return above(x, y, 0, tolerance)
        return len(a) > len(b)
    if a is LOWEST or b is LOWEST:
        return a is not LOWEST
    rounded = dust and float in (type(a), type(b))
    return exceeds(a, b, tolerance) and not (rounded and subtract(a, b) < dust)


def differ(a: Any, b: Any, dust: float = 0) -> bool:
    """Say whether two values are further apart than rounding explains."""
    return bool(a != b) and (above(a, b, dust) or above(b, a, dust))


def excess(value: Any, limit: Any) -> Any:
    """Rank a violation: by how much ``value`` is too high, then by the smaller ``limit``."""
    try:
        return (INF if value == INF else subtract(value, limit), -to_float(limit))
    except (TypeError, ValueError):  # a measure of the user's need not have differences
        return (0, 0)
