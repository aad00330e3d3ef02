"""The user's words as lines of a picture: text, or with ``math=True`` a stand-in for LaTeX.

Graphviz cannot measure LaTeX. It lays out a stand-in about as wide as the formula will be, and the
TikZ writer puts the source back.
"""

import re

import attrs

from andor.drawing.text import LONGEST_NAME, lines_of, typed_lines
from andor.support.wording import printable

STAND_IN = re.compile("(\u2039[^\u2039\u203a]*\u203a)")

_UNSEEN = re.compile(
    r"\\(?:math|text|operator)[a-z]*|\\(?:[dt]?frac|left|right|displaystyle|emph)\b|[${}^_\u2039\u203a]"
)
_SPELT_OUT = re.compile(r"\\(?=(?:arc)?(?:sin|cos|tan|cot|sec|csc|log|ln|exp|lim|min|max))")
_ONE_SIGN = re.compile(r"\\[a-zA-Z]+")


def is_tall(source: str) -> bool:
    """Say whether a formula takes the room of two lines."""
    return re.search(r"\\(?:d?frac|binom|displaystyle)\b", source) is not None


@attrs.define
class Lettering:
    """``sources`` gives the LaTeX of each stand-in."""

    math: bool = False
    sources: dict[str, str] = attrs.Factory(dict)

    def lines(self, value: object, width: int = 24, most: int = LONGEST_NAME) -> list[str]:
        """Return a name, a label or a title as lines. LaTeX is neither wrapped nor cut."""
        if not self.math:
            return lines_of(value, width, most)
        lines = []
        for source in map(printable, typed_lines(value)):
            lines += [self._stand_in(source), *[""] * is_tall(source)]
        return lines

    def mixed(self, sentence: str) -> str:
        """Return a sentence of the picture's own, with stand-ins for the formulas that it names."""
        stand_ins = {source: key for key, source in self.sources.items() if "$" in source}
        if not stand_ins:
            return sentence
        formulas = "|".join(map(re.escape, sorted(stand_ins, key=len, reverse=True)))
        return re.sub(formulas, lambda found: stand_ins[found[0]], sentence)

    def _stand_in(self, source: str) -> str:
        seen = _ONE_SIGN.sub("W", _SPELT_OUT.sub("", _UNSEEN.sub("", source)))
        seen = re.sub(r"\\.| ", "\xa0", seen)[:LONGEST_NAME]
        while self.sources.setdefault(key := f"\u2039{seen}\u203a", source) != source:
            seen += "'"
        return key
