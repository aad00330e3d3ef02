"""Numbers as people type them."""

import re
from fractions import Fraction
from typing import Any

from andor.support.errors import ProblemError
from andor.support.numbers import INF, Number
from andor.support.wording import quote

_SPACES = r" \u00a0\u202f\u2009'\u2019"  # what sets thousands apart, besides points and commas
_NUMERALS = {
    mark: re.compile(
        rf"[-+]?(?:[1-9]\d{{0,2}}(?:[{other}{_SPACES}]\d{{3}})+|\d*)(?:[{mark}]\d*)?(?:e[-+]?\d+)?",
        re.ASCII | re.IGNORECASE,
    )
    for mark, other in (".,", ",.")
}
_SEPARATORS = re.compile(rf"[.,{_SPACES}]")
_RATIO = re.compile(r"([-+]?\d+) */ *(\d+)")


def readings(text: str) -> dict[str, Number]:
    """Return the number that ``text`` stands for under each decimal mark that fits it."""
    text = text.strip().replace("\u2212", "-")
    found: dict[str, Number] = {}
    try:
        if text.isdecimal():
            return dict.fromkeys(".,", int(text))
        if text.lower() in ("inf", "+inf", "infinity"):
            return dict.fromkeys(".,", INF)
        if ratio := _RATIO.fullmatch(text):
            return dict.fromkeys(".,", Fraction(int(ratio[1]), int(ratio[2])))
        for mark, numeral in _NUMERALS.items():
            if numeral.fullmatch(text):
                whole, point, rest = text.partition(mark)
                plain = _SEPARATORS.sub("", whole) + (point and ".") + rest
                found[mark] = int(plain) if plain.lstrip("+-").isdecimal() else float(plain)
    except (ValueError, ZeroDivisionError):
        return {}
    return found


def number_in(value: Any, what: str, mark: str | None = ".") -> Any:
    """Return the number that a text stands for, and any other value as it is.

    ``mark`` is the decimal mark that the file is known to use. A text that may have the other
    one, such as "1,234", is refused.
    """
    if not isinstance(value, str):
        return value
    found = readings(value)
    if not found:
        raise ProblemError(f"{what} must be a number, not {quote(value)}")
    if len(set(found.values())) == 1:
        return next(iter(found.values()))
    if mark is None or mark not in value:
        low, high = sorted(found.values())
        raise ProblemError(
            f"{what} {quote(value)} may be {high} or {low}; write {high}, or {value.strip()}0"
        )
    return found[mark]
