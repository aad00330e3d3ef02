"""What the headings of a bill of materials mean."""

import re
from collections.abc import Sequence
from functools import lru_cache

import attrs

from andor.formats.names import misspelt
from andor.support.errors import ProblemError
from andor.support.wording import quote

MONEY = ("cost", "price")
LIMITS = ("min runs", "max runs")
NUMBERS = ("quantity", *MONEY, "makes", "pack", "min order", "scrap", "stock", *LIMITS)
_NAMES = ("item", "part", "recipe", "alternative", "unit", "currency")
COLUMNS = (*_NAMES, *NUMBERS, "level", "also", "tools")
_ALIASES = {
    alias: name
    for name, aliases in {
        "makes": ("yield", "batch size"),
        "price": ("unit price", "price each", "unit cost", "cost each", "each"),
        "pack": ("pack size", "pack qty", "pack quantity", "qty per pack"),
        "min order": ("moq", "minimum order", "min order qty", "minimum order quantity"),
        "stock": ("on hand", "in stock", "qty on hand", "quantity on hand"),
        "unit": ("units", "uom", "unit of measure"),
        "currency": ("currency code",),
        "level": ("lvl", "bom level"),
        "also": ("by product", "by products", "byproduct", "byproducts"),
        "tools": ("tool",),
    }.items()
    for alias in aliases
}
_ALIASES |= {f"{word} per unit": "price" for word in MONEY}
_NAMED = r"( (item|part|product|assembly))?( (name|number|no|nr|num|id|code))?"
# The headings that may stand in for a column, the likeliest first.
_STAND_INS = {
    "item": [f"parent{_NAMED}", f"(assembly|product|finished good){_NAMED}", f"item{_NAMED}"],
    "part": [
        f"(component|child|ingredient){_NAMED}|part (name|number|no|nr|num|id|code)",
        f"(raw )?material{_NAMED}",
        "name|(part |item )?description|mpn|sku|value|designators?|references?",
    ],
    "quantity": [
        r"(qty|qnty|quantity)( (per|required|needed|used)( (assembly|parent|unit|board|pcb))?)?",
        "(component|required|bom) (qty|quantity)|count|amount",
    ],
}
# Words that give a column away as one of ours under another name.
_SYNONYMS = dict.fromkeys(("qty", "count", "amount", "quantity"), "quantity")
_SYNONYMS |= {"cost": "price", "price": "price", "recipe": "recipe"}
# A column with such a word would change the answer, unless it only names or adds up something.
_BEARING = re.compile(
    r"\b(cost|price|fee|charge|surcharge|discount|tax|vat|duty|shipping|freight|labou?r|overhead"
    r"|setup|currency|qty|quantity|quantities|count|amount|factor|multiple|multiplier|yield"
    r"|(batch|lot|package) size|serving|portion|scrap|waste|wastage|loss|shrinkage|attrition|spare"
    r"|pack|moq|min(imum)? order|max(imum)? order|capacity|stock|inventory|on hand|available"
    r"|alt|alternat(e|ive)|substitute|option|optional|variant|dnp|do not \w+|(by|co) ?product"
    r"|tool|tooling|uom|(base|order|purchase) unit)s?\b|^(min|max)(imum)?$"
)
_TOTAL = re.compile(
    r"((sub)?total|ext|extended|line) (cost|price|amount|total)|((cost|price) |sub ?)?total"
)
_HARMLESS = re.compile(
    rf"{_TOTAL.pattern}|((sub)?total|ext|extended|line) (qty|quantity)"
    r"|(cost|price|stock|inventory|tax) (cent(er|re)|code|id|no|number|date|location|source)"
)
_MONTH = (
    "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    "|oct(ober)?|nov(ember)?|dec(ember)?)"
)
_DATE = re.compile(rf"\b(\d+([-./])\d\d?\2\d+|(\d\d? )?{_MONTH}( \d\d?,?)?( (19|20)\d\d)?)\b")
_ONE = ("unit", "item", "piece", "pc", "each", "ea", "part")


@attrs.frozen
class Heading:
    """A heading, such as "Cost (EUR)"."""

    text: str
    words: str
    note: str  # what is in its brackets
    column: str | None  # our name for it
    bears: bool  # whether, as a foreign column, it may change the answer
    is_decided: bool = False  # the caller has said what it is

    @property
    def has_totals(self) -> bool:
        """Whether its column is each row's price times its quantity."""
        return bool(_TOTAL.fullmatch(self.words))

    def rank_as(self, column: str) -> int | None:
        """Say how likely it is to stand in for a column: 0 most, and None not at all."""
        patterns = () if self.is_decided else _STAND_INS.get(column, ())
        return next((n for n, each in enumerate(patterns) if re.fullmatch(each, self.words)), None)

    def may_be(self, column: str) -> bool:
        """Say whether it is a column, or may stand in for it."""
        return self.column == column or self.rank_as(column) is not None


@lru_cache(maxsize=1024)
def heading_of(key: str) -> Heading:
    """Read a heading, whatever its case, its spaces and its line breaks."""
    text = " ".join(key.split())
    noted = re.fullmatch(r"([^(\[]*)[(\[]([^(\[]*)[)\]][ *:]*", text)
    name, note = noted.groups() if noted else (text, "")
    name = name.replace("#", " no")
    words = _words(name)
    if words not in COLUMNS and words not in _ALIASES:  # then it may be in camel case
        words = _words(re.sub("(?<=[a-z])(?=[A-Z])", " ", name))
    if words in MONEY and note.lower() == "total":
        words += " total"
    column = words if words in COLUMNS else _ALIASES.get(words)
    nameless = re.fullmatch(r"_\d+", text)  # what itertuples makes of "scrap %"
    bears = nameless or (_BEARING.search(words) and not _HARMLESS.fullmatch(words))
    return Heading(text, words, note.strip(), column, bool(bears))


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name)).lower()


def check_spelling(headings: Sequence[Heading]) -> None:
    """Refuse a heading that looks like a missing one."""
    present = {heading.column for heading in headings}
    absent = tuple(name for name in (*_NAMES, *NUMBERS) if name not in present)
    for heading in headings:
        if heading.column is None and not heading.is_decided and heading.words not in COLUMNS:
            words = () if _HARMLESS.fullmatch(heading.words) else heading.words.split()
            missing = {_SYNONYMS.get(word) for word in words} & {*absent}
            missing -= {"price"} if "cost" in present else set()
            if meant := misspelt(heading.words, absent) or min(filter(None, missing), default=""):
                raise ProblemError(
                    f"unknown column {quote(heading.text)}; did you mean {meant!r}? "
                    "Say so, or name it as 'ignore'",
                    advice=("columns", {meant: heading.text}),
                )


def check_notes(headings: Sequence[Heading]) -> None:
    """Refuse a heading whose note changes what its numbers mean."""
    present = {heading.column: heading for heading in headings}
    each = (*_ONE, present["quantity"].note.lower()) if "quantity" in present else _ONE
    for heading in headings:
        if heading.column in NUMBERS:
            note = _DATE.sub("", heading.note.lower()).strip()  # its digits scale nothing
            per = re.search(r"(?:\bper |/) *(.+)", note) if heading.column in MONEY else None
            is_for_packs = per and per[1] == "pack" and "pack" in present
            share = "%" in heading.text or "percent" in note
            scaled = re.search(r"\b\d\d|thousand|million", note) or (per and per[1] not in each)
            if (scaled and not is_for_packs) or (heading.column == "scrap" and note and not share):
                raise ProblemError(
                    f"the {quote(heading.note)} in {quote(heading.text)} is not applied; convert "
                    "the column and drop it, or give a price for several with the column 'pack'"
                )
            if share and heading.column != "scrap":
                raise ProblemError(
                    f"{quote(heading.text)} cannot be a percentage; "
                    "give the number itself, or a loss in the column 'scrap'"
                )
