"""The user's text in a picture: kept as typed, cut to size, and never read as markup."""

import html
import math
import re
from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any
from unicodedata import east_asian_width

import graphviz

from andor.support.naming import decimal_for, name_text
from andor.support.numbers import INF, number_text
from andor.support.wording import printable

TIMES = "\N{MULTIPLICATION SIGN}"
LONGEST_NAME = 130

_MOST_LINES = 12
_LONGEST_NUMBER = 24
_SIX_DIGITS = Context(prec=6)
_FORMULA = re.compile(r" [-+*/=] .*[()]|[()].* [-+*/=] ")  # it reads best unbroken
_JOINT = re.compile(r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[_/,;])(?=\w)")
_ADVANCES = (
    (" \xa0ijlIJ.,:;'|/\\", 0.31),
    ("ftr!()[]-", 0.39),
    ("cszkxvy", 0.56),
    (f"wM+=<>~^#&≈≤≥→{TIMES}", 0.84),
    ("mW@%…∞", 1.0),
)


class Fact(str):
    """A line of a label that gives a figure. It is set apart from the user's words."""

    __slots__ = ()


def shorten(text: str, most: int) -> str:
    """Cut out the middle of a long text: names often differ only at their end."""
    return text if len(text) <= most else f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"


def lines_of(value: object, width: int = 24, most: int = LONGEST_NAME) -> list[str]:
    """Return a value as a few short lines. Its own line breaks stay, so a board looks like one."""
    typed = typed_lines(value)
    lines = []
    for each in typed:
        line = shorten(printable(shorten(each, most)), most)
        # A name a little too long reads better whole than with a stump on a second line.
        is_prose = " " in line and not _FORMULA.search(line) and not is_board(value)
        if len(line) <= width * (1.15 if is_prose else 1.7 if " " in line else 1.3):
            lines.append(line)
        else:
            lines += _wrapped(line, width)
    return lines


def _wrapped(line: str, width: int) -> list[str]:
    """Break a line into even parts: at spaces, and in a long word where its own parts meet."""
    even = min(width, len(line) // math.ceil(len(line) / width) + 5)
    lines = [""]
    for word in re.findall(r" *[^ ]+", line):
        for piece in _JOINT.split(word) if len(word) > width * 1.3 else [word]:
            for part in re.findall(f".{{1,{2 * width}}}", piece):
                if lines[-1] and len(lines[-1]) + len(part) > even:
                    lines.append(part.lstrip(" "))
                else:
                    lines[-1] += part
    return lines


def typed_lines(value: object) -> list[str]:
    """Return the first few lines of a value, as they were typed."""
    typed = name_text(value).replace("\r\n", "\n").split("\n")
    return typed if len(typed) <= _MOST_LINES else [*typed[: _MOST_LINES - 1], "…"]


def is_board(value: object) -> bool:
    """Say whether a name was typed as rows of one length, whose columns should line up."""
    typed = typed_lines(value)
    return len(typed) > 1 and len(set(map(len, typed))) == 1


def one_line(value: object, most: int = 40) -> str:
    """Return a value as one short line."""
    return shorten(printable(shorten(name_text(value), most).replace("\n", " / ")), most)


def figure(value: object) -> str:
    """Write a cost briefly: floats and very long exact numbers to six digits, 100/3 as ≈33.33."""
    if isinstance(value, float):
        if value == INF:
            return "∞"
        return f"{value:.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:.6g}"
    if (decimal := decimal_for(value)) is not None:
        return decimal if Decimal(decimal) == value else f"≈{decimal}"
    text = number_text(value)
    if len(text) > _LONGEST_NUMBER and isinstance(value, (int, Fraction, Decimal)):
        return f"≈{_SIX_DIGITS.divide(*map(Decimal, value.as_integer_ratio())):g}"
    return shorten(text, _LONGEST_NUMBER)


def exact_figure(value: object) -> str:
    """Write the cost that a picture is about: a fraction in full, beside its decimal."""
    brief, full = figure(value), number_text(value)
    if decimal_for(value) is None or len(full) > _LONGEST_NUMBER:
        return brief
    return f"{full} ≈ {brief[1:]}" if brief[0] == "≈" else f"{full} = {brief}"


def count_text(count: object) -> str:
    """Write how many of a part are needed; nothing for one."""
    return "" if count == 1 else TIMES + figure(count)


def ranking_note(g: Any, h: Any, f: Any, informed: bool) -> str:
    """Say how a path search ranks a node."""
    parts = [("g", g), ("h", h), ("f", f)] if informed else [("g", g)]
    rounded = [(name, round(v, 2) if isinstance(v, float) and v > 1 else v) for name, v in parts]
    return "  ".join(f"{name}={figure(value)}" for name, value in rounded)


def plural(count: int, noun: str) -> str:
    """Return "1 node" or "2,000 nodes"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def plain_label(lines: list[str]) -> str:
    """Return a Graphviz label that shows the lines as they are."""
    # An empty line among others can crash Graphviz 14.
    escaped = (graphviz.escape(line.replace("&", "&amp;") or " ") for line in lines)
    label: str = graphviz.nohtml(r"\n".join(escaped))
    return label


def markup(*lines: str) -> str:
    """Return lines for Graphviz's HTML-like labels, which allow no empty text."""
    escaped = (html.escape(line, quote=False).replace("\\", "\\\\") or " " for line in lines)
    return "<BR/>".join(escaped)


def extent(lines: Sequence[str], font_size: float) -> complex:
    """Estimate the width and the height of text, in points.

    The widths are those of DejaVu Sans, a wide font that often stands in for Helvetica.
    """
    widest = max((sum(map(_advance, line)) for line in lines), default=0)
    return complex(widest, 1.2 * len(lines)) * font_size


def stacked(upper: complex, lower: complex) -> complex:
    """Return the size of one text above another."""
    return complex(max(upper.real, lower.real), upper.imag + lower.imag)


def _advance(letter: str) -> float:
    for letters, width in _ADVANCES:
        if letter in letters:
            return width
    if east_asian_width(letter) in "WF":
        return 1.0
    return 0.73 if letter.isupper() else 0.635
