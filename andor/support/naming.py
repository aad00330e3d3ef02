"""Nodes and exact numbers as a reader would write and list them."""

from collections.abc import Iterable
from decimal import Context, Decimal
from fractions import Fraction
from typing import TypeVar

from andor.support.numbers import number_text

T = TypeVar("T")

_DEEPEST = 20
_PLAIN_FRACTION = 12  # 2/3 and 11/12 need no decimal


def name_text(value: object, depth: int = 0) -> str:
    """Return ``str(value)``, but a set as {a, b}, in the same order in every process."""
    if depth < _DEEPEST and isinstance(value, (set, frozenset)):
        if type(value).__str__ is object.__str__:
            numbers = sorted(each for each in value if type(each) in (int, float))
            others = (each for each in value if type(each) not in (int, float))
            members = [*map(str, numbers), *sorted(name_text(each, depth + 1) for each in others)]
            return "{" + ", ".join(members) + "}"
    text = str(value)
    if depth < _DEEPEST and type(value) is tuple and "frozenset(" in text:
        return "(" + ", ".join(name_text(each, depth + 1) for each in value) + ")"
    return text


def in_order(things: Iterable[T]) -> Iterable[T]:
    """Sort a set, whose own order changes from process to process. Ties follow the order."""
    return sorted(things, key=repr) if isinstance(things, (set, frozenset)) else things


def decimal_for(value: object) -> str | None:
    """Round a fraction that is hard to read to two places, or to three digits if that is more."""
    if not isinstance(value, Fraction) or value.denominator == 1:
        return None
    if max(abs(value.numerator), value.denominator) <= _PLAIN_FRACTION:
        return None
    whole_digits = len(number_text(abs(int(value))))
    digits = whole_digits + 2 if whole_digits < 13 else 6
    return f"{Context(prec=digits).divide(Decimal(value.numerator), value.denominator):g}"


def amount_text(value: object) -> str:
    """Write a number in full, with a decimal beside a hard fraction: "8037/32 (about 251.16)"."""
    decimal = decimal_for(value)
    if decimal is None:
        return number_text(value)
    return f"{number_text(value)} ({'' if Decimal(decimal) == value else 'about '}{decimal})"
