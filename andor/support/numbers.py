"""Arithmetic that keeps integers, fractions and decimals exact, also when they are mixed."""

import decimal
import math
import numbers
import operator
import sys
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from andor.support.errors import ProblemError
from andor.support.wording import printable, quote

Number: TypeAlias = int | float | Fraction | Decimal

INF = math.inf
EPSILON = sys.float_info.epsilon

# The ambient context rounds to 28 digits. Sums and products in this one never round.
UNROUNDED = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)


def as_number(value: Any) -> Number | None:
    """Return ``value`` as one of the four number types, or None for NaN, -inf and non-numbers."""
    kind = type(value)
    if kind is int or kind is Fraction:
        return value  # type: ignore[no-any-return]
    if isinstance(value, float):  # numpy's too
        return float(value) if value > -INF else None
    if isinstance(value, Decimal):
        return value if value.is_finite() else None if value.is_nan() or value < 0 else INF
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, numbers.Real):
        return as_number(float(value))
    shape = getattr(value, "shape", None)  # of an array or a tensor, which may hold one number
    if isinstance(shape, Iterable) and all(length == 1 for length in shape):
        item = value.item() if hasattr(value, "item") else float(value)
        return None if hasattr(item, "shape") else as_number(item)
    return None


def not_a_number(value: object, what: str) -> ProblemError:
    """Build the error for a value that :func:`as_number` rejects."""
    return ProblemError(f"{what} must be a number above -inf, not {quote(value)}")


def check_number(value: object, what: str) -> Number:
    """Return ``value`` as a number, or refuse it as ``what``."""
    number = as_number(value)
    if number is None:
        raise not_a_number(value, what)
    return number


def check_positive(value: object, what: str) -> Number:
    """Return ``value`` as a finite number above zero, or refuse it as ``what``."""
    number = as_number(value)
    if number is None or not 0 < number < INF:
        raise ProblemError(f"{what} must be a finite number above 0, not {quote(value)}")
    return number


def check_at_least(value: object, least: int, what: str) -> Number:
    """Return ``value`` as a number of at least ``least``, or refuse it as ``what``."""
    number = as_number(value)
    if number is None or number < least:
        raise ProblemError(f"{what} must be a number of at least {least}, not {quote(value)}")
    return number


def check_whole(value: object, least: int, what: str) -> int:
    """Return ``value`` as an integer of at least ``least``, or refuse it as ``what``."""
    number = as_number(value)
    if number is None or not least <= number < INF or number != int(number):
        raise ProblemError(f"{what} must be a whole number of at least {least}, not {quote(value)}")
    return int(number)


def to_float(value: Any) -> float:
    """Return the nearest float; one too large to hold becomes an infinity."""
    try:
        return float(value)
    except OverflowError:
        return INF if value > 0 else -INF


def add(a: Any, b: Any) -> Any:
    """Return ``a + b``, exactly unless one of them is a float."""
    return _apply(operator.add, UNROUNDED.add, a, b)


def multiply(factor: Any, value: Any) -> Any:
    """Return ``factor * value`` for a finite ``factor`` above 0, exactly unless one is a float."""
    return _apply(operator.mul, UNROUNDED.multiply, factor, value)


def _apply(plainly: Callable[..., Any], on_decimals: Callable[..., Any], a: Any, b: Any) -> Any:
    try:
        if type(a) is not Decimal and type(b) is not Decimal:
            answer = plainly(a, b)
        elif type(a) is float or type(b) is float:
            answer = plainly(float(a), float(b))
        elif type(a) is Fraction or type(b) is Fraction:
            return _decimal_if_possible(plainly(Fraction(a), Fraction(b)))
        else:
            return on_decimals(a, b)
        if type(answer) is not float or -INF < answer < INF:
            return answer
    except OverflowError:
        pass
    # An answer beyond the range of floats must not read as "unavailable".
    return next((x for x in (a, b) if x in (INF, -INF)), None) or plainly(Fraction(a), Fraction(b))


def subtract(a: Any, b: Any) -> Any:
    """Return ``a - b``, exactly unless one of them is a float."""
    return add(a, b.copy_negate() if type(b) is Decimal else -b)


def divide(a: Number, b: Number) -> Number:
    """Return ``a / b``, exactly unless one of them is a float."""
    if b == 1 or a in (INF, -INF):
        return a
    if type(a) is int and type(b) is int:
        return Fraction(a, b) if a % b else a // b
    if type(a) is float and type(b) is int and 0 < b < 2**53:
        return a / b
    ratio = Fraction(a) / Fraction(b)
    if isinstance(a, float) or isinstance(b, float):
        return ratio if math.isinf(to_float(ratio)) else float(ratio)
    if isinstance(a, Decimal):
        return _decimal_if_possible(ratio)
    return ratio.numerator if ratio.denominator == 1 and isinstance(a, int) else ratio


def _decimal_if_possible(ratio: Fraction) -> Decimal | Fraction:
    places = ratio.denominator.bit_length()
    if pow(10, places, ratio.denominator):
        return ratio
    # The quotient ends, so this many digits hold it.
    digits = ratio.numerator.bit_length() + places + 1
    return decimal.Context(prec=digits).divide(Decimal(ratio.numerator), ratio.denominator)


def exceeds(a: Any, b: Any, tolerance: float = 1e-9) -> bool:
    """Say whether ``a > b``: exactly, or by more than a relative tolerance if one is a float."""
    if not b < a:
        return False
    if isinstance(a, float) or isinstance(b, float):
        x, y = to_float(a), to_float(b)
        return math.isinf(x) or not math.isclose(x, y, rel_tol=tolerance)
    return True


def dearer(a: Any, b: Any) -> bool:
    """Say whether one cost is above another by more than the order of a sum can explain."""
    return exceeds(a, b, 1e-12)


def snapped(value: Any) -> Any:
    """Return the short decimal that a float product misses by rounding alone: 7 for 100 * 0.07."""
    if type(value) is float and math.isclose(value, short := float(f"{value:.12g}"), rel_tol=4e-15):
        return short
    return value


def number_text(value: object) -> str:
    """Write a cost for people: floats to twelve digits, exact numbers in full."""
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, int):
        return str(Decimal(value))  # str(int) refuses more than 4,300 digits
    if isinstance(value, Fraction):
        whole = number_text(value.numerator)
        return whole if value.denominator == 1 else f"{whole}/{number_text(value.denominator)}"
    return printable(value)
