"""The user's text in a picture: kept as typed, cut to size, and never read as markup."""

import html
import math
import textwrap
from decimal import Context, Decimal
from fractions import Fraction
from unicodedata import east_asian_width

import graphviz

from andor.support.numbers import INF, number_text
from andor.support.wording import printable

TIMES = "\N{MULTIPLICATION SIGN}"

_MOST_LINES = 12
_LONGEST_NUMBER = 24
_SIX_DIGITS = Context(prec=6)


def shorten(text: str, most: int) -> str:
    """Cut out the middle of a long text: names often differ only at their end."""
    return text if len(text) <= most else f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"


def lines_of(value: object, width: int = 24, most: int = 66) -> list[str]:
    """Return a value as a few short lines. Its own line breaks stay, so a board looks like one."""
    typed = str(value).replace("\r\n", "\n").split("\n")
    if len(typed) > _MOST_LINES:
        typed[_MOST_LINES - 1 :] = ["…"]
    lines = []
    for each in typed:
        line = shorten(printable(shorten(each, most)), most)
        # A name a little too long reads better whole than with a stump on a second line.
        if len(line) <= width * (1.15 if " " in line else 2):
            lines.append(line)
        else:
            even = min(width, len(line) // math.ceil(len(line) / width) + 5)
            lines += textwrap.wrap(line, even, break_on_hyphens=False)
    return lines


def one_line(value: object, most: int = 40) -> str:
    """Return a value as one short line."""
    return shorten(printable(shorten(str(value), most).replace("\n", " / ")), most)


def figure(value: object) -> str:
    """Write a cost briefly: floats and very long exact numbers to six digits."""
    if isinstance(value, float):
        if value == INF:
            return "∞"
        return f"{value:.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:.6g}"
    text = number_text(value)
    if len(text) > _LONGEST_NUMBER and isinstance(value, (int, Fraction, Decimal)):
        return f"≈{_SIX_DIGITS.divide(*map(Decimal, value.as_integer_ratio())):g}"
    return shorten(text, _LONGEST_NUMBER)


def plural(count: int, noun: str) -> str:
    """Return "1 node" or "2,000 nodes"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def plain_label(lines: list[str]) -> str:
    """Return a Graphviz label that shows the lines as they are."""
    # An empty line among others can crash Graphviz 14.
    escaped = (graphviz.escape(line.replace("&", "&amp;") or " ") for line in lines)
    label: str = graphviz.nohtml(r"\n".join(escaped))
    return label


def markup(line: str) -> str:
    """Return a line for Graphviz's HTML-like labels, which allow no empty text."""
    return html.escape(line, quote=False).replace("\\", "\\\\") or " "


def extent(lines: list[str], font_size: float) -> complex:
    """Estimate the width and the height of sans-serif text, in points, erring on the large side."""
    widest = max((sum(map(_advance, line)) for line in lines), default=0)
    return complex(widest, 1.15 * len(lines)) * font_size


def _advance(letter: str) -> float:
    if letter in " ijlftrI.,:;'|!()[]/-":
        return 0.34
    if letter in "mwMW@%…∞" or east_asian_width(letter) in "WF":
        return 1.0
    return 0.74 if letter.isupper() else 0.58
