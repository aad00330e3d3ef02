"""Python values in JSON, exactly. What JSON lacks is an object whose one key names the type."""

import json
import math
import numbers
from decimal import Decimal
from fractions import Fraction
from typing import Any

from andor.formats.files import MAX_NESTING, too_deep
from andor.model.rules import RuleNode
from andor.support.errors import ProblemError
from andor.support.wording import quote

MAX_EXPONENT = 100_000  # of a Decimal: an exact sum has that many digits
_FILE_LEVELS = 10  # of the nesting limit, what a file keeps for its own structure
_SCALARS = frozenset({str, int, float})
_LONG_INT = 10**600  # no setting of Python's limit on digits refuses a shorter one


def encode(value: Any, depth: int = _FILE_LEVELS) -> Any:
    """Return a value as JSON data, or refuse it. ``depth`` counts the brackets around it."""
    if value is None or isinstance(value, (str, bool)):
        return value
    if depth >= MAX_NESTING:
        raise too_deep()
    if type(value) is int and abs(value) < _LONG_INT:
        return value
    if isinstance(value, tuple):
        return [encode(each, depth + 1) for each in value]
    if isinstance(value, RuleNode):
        return {"rule": [encode(value.problem, depth + 2), value.index]}
    if isinstance(value, (int, numbers.Integral)):  # the second test is slow
        return int(value) if abs(int(value)) < _LONG_INT else {"int": hex(int(value))}
    if isinstance(value, numbers.Rational):
        return {"fraction": [encode(value.numerator), encode(value.denominator)]}
    if isinstance(value, numbers.Real):
        return float(value) if math.isfinite(value) else {"float": repr(float(value))}
    if isinstance(value, Decimal):
        return {"decimal": str(_within_limit(value))}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    if isinstance(value, list):
        return {"list": encode(tuple(value), depth + 1)}
    if isinstance(value, dict):
        return {"dict": encode(tuple(value.items()), depth + 1)}
    if isinstance(value, (set, frozenset)):
        members = sorted(encode(tuple(value), depth + 1), key=json.dumps)
        return {"set" if isinstance(value, set) else "frozenset": members}
    if type(value).__module__ == "numpy" and type(value).__name__ in ("bool", "bool_"):
        return bool(value)
    raise ProblemError(f"{quote(value)}, of type {type(value).__name__}, cannot be stored")


def _within_limit(number: Decimal) -> Decimal:
    if abs(number.adjusted()) > MAX_EXPONENT:
        raise ProblemError(f"the exponent of {quote(number)} is past the limit, {MAX_EXPONENT:,}")
    return number


_BUILDERS: dict[str, Any] = {
    "rule": lambda pair: RuleNode(pair[0], int(pair[1])),
    "int": lambda digits: int(digits, 16),
    "fraction": lambda pair: Fraction(pair[0], int(pair[1])),
    "float": float,
    "decimal": lambda text: _within_limit(Decimal(text)),
    "bytes": bytes.fromhex,
    "list": list,
    "dict": dict,
    "set": set,
    "frozenset": frozenset,
}


def decode(data: Any, depth: int = 0) -> Any:
    """Return the value that :func:`encode` gave ``data`` for."""
    kind = type(data)
    if kind is not list and kind is not dict:
        return data
    if depth > MAX_NESTING:
        raise too_deep()
    if kind is list:
        return tuple([v if type(v) in _SCALARS else decode(v, depth + 1) for v in data])
    try:
        ((name, content),) = data.items()
        return _BUILDERS[name](decode(content, depth))
    except ProblemError:
        raise
    except (ArithmeticError, LookupError, TypeError, ValueError):
        raise ProblemError(f"{quote(data)} is not a stored value") from None


def check_nesting(data: Any) -> None:
    """Refuse JSON data that is nested past the limit."""
    level = [data]
    for _ in range(MAX_NESTING):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if type(outer) is dict else outer)
            if type(inner) is dict or type(inner) is list
        ]
        if not level:
            return
    raise too_deep()


def parse_json(text: str | bytes) -> Any:
    """Parse JSON, refusing a key that is there twice, of which one would be lost."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise ProblemError(
            f"line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}"
        ) from None
    except ProblemError:
        raise
    except ValueError as error:
        raise ProblemError(f"not valid JSON: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise ProblemError(f"one object has the key {quote(key)} twice")
            seen.add(key)
    return found
