"""Text as LaTeX that prints it as it is, in any engine and any font encoding."""

import re
import unicodedata

# pdfLaTeX stops at a character that it does not know. This prints its code instead, in small.
CHARACTER_MACRO = r"""\def\andorchar#1#2{\ifdefined\Umathchar#1\else
  \ifcsname u8:\detokenize{#1}\endcsname#1\else\underline{\tiny#2}\fi\fi}"""

_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER ([A-Z]+)")
_GREEK_AS_LATIN = dict(
    zip(
        ["Alpha", "Beta", "Epsilon", "Zeta", "Eta", "Iota", "Kappa", "Mu", "Nu", "Omicron", "Rho",
         "Tau", "Chi", "omicron"],
        "ABEZHIKMNOPTXo",
        strict=True,
    )
)  # fmt: skip
_SIGNS = {
    "\N{MULTIPLICATION SIGN}": r"\times", "\N{MINUS SIGN}": "-", "\N{UNION}": r"\cup",
    "\N{LOGICAL OR}": r"\vee", "\N{PRIME}": "'", "\N{GREEK SMALL LETTER FINAL SIGMA}": r"\varsigma",
    "∞": r"\infty", "≈": r"\approx", "≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "±": r"\pm",
    "→": r"\rightarrow", "←": r"\leftarrow", "↔": r"\leftrightarrow", "⇒": r"\Rightarrow",
    "↑": r"\uparrow", "↓": r"\downarrow", "∫": r"\int", "∑": r"\sum", "∏": r"\prod", "√": r"\surd",
    "∂": r"\partial", "∧": r"\wedge", "¬": r"\neg", "∈": r"\in", "∩": r"\cap", "⊂": r"\subset",
    "⊆": r"\subseteq", "∅": r"\emptyset", "∀": r"\forall", "∃": r"\exists", "·": r"\cdot",
    "÷": r"\div", "°": r"^\circ", "≡": r"\equiv", "⊢": r"\vdash", "⊥": r"\bot",
}  # fmt: skip
_ONLY_IN_T1 = "ĄąĘęĮįŲųǪǫÐðÞþŊŋĐđ«»\u2039\u203a„\u201a\u02db"
_ASCII = {letter: "\\" + letter for letter in "#%&"} | {
    # The typewriter font has all of these, in every encoding. Braces keep ligatures from forming.
    **{letter: rf"{{\ttfamily\char{ord(letter)}}}" for letter in '\\{}_^~"`$'},
    **{letter: f"{{{letter}}}" for letter in "[]"},
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "\xa0": "~",
    "…": r"\dots{}",
}
_LIGATURE = re.compile(r"([-',])(?=\1)")
_NEEDS_MATH = re.compile(r"(?<!\\)[_^]|\\(?:frac|int|sqrt|sum)(?![a-z])")


def as_text(text: str) -> str:
    """Return LaTeX that prints ``text``, and does nothing else."""
    written = _LIGATURE.sub(r"\1{}", "".join(map(_character, unicodedata.normalize("NFC", text))))
    return re.sub(r"(?<= ) |^ | $", r"\\ ", written)


def as_given(source: str) -> str:
    """Return the user's LaTeX; in math mode if it could work in no other, and opens none itself."""
    opens_math = any(mark in source for mark in ("$", r"\(", r"\ensuremath"))
    return f"${source}$" if not opens_math and _NEEDS_MATH.search(source) else source


def _character(letter: str) -> str:
    if letter in _ASCII or (letter.isascii() and letter.isprintable()):
        return _ASCII.get(letter, letter)
    if letter in _SIGNS:
        return rf"\ensuremath{{{_SIGNS[letter]}}}"
    greek = _GREEK.fullmatch(unicodedata.name(letter, ""))
    if greek and "\u0391" <= letter <= "\u03c9":
        name = greek[2].lower().replace("lamda", "lambda")
        name = name.capitalize() if greek[1] == "CAPITAL" else name
        return _GREEK_AS_LATIN.get(name) or rf"\ensuremath{{\{name}}}"
    kind, _, code = unicodedata.decomposition(letter).partition(" ")
    if kind in ("<super>", "<sub>") and " " not in code:
        return rf"\text{kind[1:-1]}script{{{_character(chr(int(code, 16)))}}}"
    if letter in _ONLY_IN_T1:
        return rf"{{\ifdefined\Umathchar\else\fontencoding{{T1}}\selectfont\fi {letter}}}"
    if not letter.isprintable():
        return f"{{[}}U+{ord(letter):04X}{{]}}"
    return rf"\andorchar{{{letter}}}{{{ord(letter):04X}}}"
