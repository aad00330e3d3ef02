"""What the headings of a bill of materials mean."""

import re
from collections.abc import Sequence

import attrs

from andor.formats.names import misspelt
from andor.support.errors import ProblemError
from andor.support.wording import quote

REQUIRED = ("item", "part", "quantity")
MONEY = ("cost", "price")
NUMBERS = ("quantity", *MONEY, "makes", "pack", "min order", "scrap", "stock")
_COLUMNS = ("item", "part", "recipe", "alternative", "unit", "currency", *NUMBERS)
_ALIASES = {
    alias: name
    for name, aliases in {
        "makes": ("yield", "batch size"),
        "price": ("unit price", "price each", "unit cost"),
        "pack": ("pack size",),
        "min order": ("moq", "minimum order"),
        "unit": ("units", "uom", "unit of measure"),
        "currency": ("currency code",),
    }.items()
    for alias in aliases
}
# Words that give a column away as one of ours under another name.
_SYNONYMS = dict.fromkeys(("qty", "count", "amount", "quantity"), "quantity")
_SYNONYMS |= dict.fromkeys(("component", "child", "ingredient", "material"), "part")
_SYNONYMS |= {"cost": "cost", "price": "cost", "recipe": "recipe"}
# A column with such a word would change the answer, unless it only names or adds up something.
_BEARING = re.compile(
    r"\b(cost|price|fee|charge|surcharge|discount|tax|vat|duty|shipping|freight|labou?r|overhead"
    r"|setup|currency|qty|quantity|quantities|count|amount|factor|multiple|multiplier|yield"
    r"|(batch|lot|package) size|serving|portion|scrap|waste|wastage|loss|shrinkage|attrition|spare"
    r"|pack|moq|min(imum)? order|max(imum)? order|capacity|stock|inventory|on hand|available"
    r"|alt|alternat(e|ive)|substitute|option|optional|variant|dnp|do not \w+|(by|co) ?product"
    r"|tool|tooling|uom|(base|order|purchase) unit)s?\b|^(min|max)(imum)?$"
)
_HARMLESS = re.compile(
    r"((sub)?total|ext|extended|line) (cost|price|amount|qty|quantity)|(cost|price) total"
    r"|(cost|price|stock|inventory|tax) (cent(er|re)|code|id|no|number|date|location|source)"
)
_ONE = ("unit", "item", "piece", "pc", "each", "ea", "part")


@attrs.frozen
class Heading:
    """A heading, such as "Cost (EUR)"."""

    text: str
    words: str
    note: str  # what is in its brackets
    column: str | None  # our name for it
    bears: bool  # whether, as a foreign column, it may change the answer


def heading_of(key: object) -> Heading:
    """Read a heading, whatever its case, its spaces and its line breaks."""
    text = " ".join(str(key).split())
    noted = re.fullmatch(r"([^(\[]*)[(\[]([^(\[]*)[)\]][ *:]*", text)
    name, note = noted.groups() if noted else (text, "")
    words = " ".join(re.findall(r"[^\W_]+", name)).lower()
    if words not in _COLUMNS and words not in _ALIASES:
        words = " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).lower()
    column = words if words in _COLUMNS else _ALIASES.get(words)
    nameless = re.fullmatch(r"_\d+", text)  # what itertuples makes of "scrap %"
    bears = nameless or (_BEARING.search(words) and not _HARMLESS.fullmatch(words))
    return Heading(text, words, note.strip(), column, bool(bears))


def check_headings(headings: Sequence[Heading]) -> None:
    """Refuse a heading that looks like a missing one, or whose note changes what it means."""
    present = {heading.column: heading for heading in headings}
    absent = tuple(name for name in _COLUMNS if name not in present)
    each = (*_ONE, present["quantity"].note.lower()) if "quantity" in present else _ONE
    for heading in headings:
        if heading.column is None:
            missing = {_SYNONYMS.get(word) for word in heading.words.split()} & {*absent}
            missing -= {"cost"} if "price" in present else set()
            if meant := misspelt(heading.words, absent) or min(filter(None, missing), default=""):
                raise ProblemError(f"unknown column {quote(heading.text)}; did you mean {meant!r}?")
        elif heading.column in NUMBERS:
            note = heading.note.lower()
            per = re.search(r"(?:\bper |/) *(.+)", note) if heading.column in MONEY else None
            share = "%" in heading.text or "percent" in note
            scaled = re.search(r"\b\d\d|thousand|million", note) or (per and per[1] not in each)
            if scaled or (heading.column == "scrap" and note and not share):
                raise ProblemError(
                    f"the {quote(heading.note)} in {quote(heading.text)} is not applied; convert "
                    "the column and drop it, or give a price for several with the column 'pack'"
                )
            if share and heading.column != "scrap":
                raise ProblemError(
                    f"{quote(heading.text)} cannot be a percentage; "
                    "give the number itself, or a loss in the column 'scrap'"
                )
