"""Which column of a table is which, by the caller's word, the headings and the cells."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import attrs

from andor.formats.names import known_keys, tidy
from andor.formats.tables.headings import COLUMNS, Heading, heading_of
from andor.support.errors import ProblemError
from andor.support.wording import quote, suggest

Columns: TypeAlias = Mapping[str, Any]  # our name -> the file's; under "ignore", one or several

_TOTALS = ("total", "totals", "subtotal", "grand total", "sum")
_OUTLINE = re.compile(r"\d+(\.\d+)*")
_CODE = re.compile(r" (number|no|nr|num|id|code)$")
_DETAIL = re.compile(rf".*: (part|item){_CODE.pattern}|item: material")
_NUMBERING = re.compile(r"(item|line|pos|position|find)?( ?(no|nr|num|number))?")


def is_total(text: str) -> bool:
    """Say whether a cell labels its row as a total."""
    return text.lower().rstrip(":") in _TOTALS


def _key(heading: object) -> str:
    return " ".join(tidy(str(heading)).casefold().split())


def renamings(columns: Columns | None) -> dict[str, str | None]:
    """Return our name for each heading that the caller names; None for one to ignore."""
    if columns is None:
        return {}
    if not isinstance(columns, Mapping) or not all(isinstance(name, str) for name in columns):
        raise ProblemError(f"columns must map our names to the table's, not {quote(columns)}")
    spelt = {heading_of(name).column or name: theirs for name, theirs in columns.items()}
    found: dict[str, str | None] = {}
    for ours, theirs in known_keys(spelt, (*COLUMNS, "ignore"), "columns").items():
        is_several = ours == "ignore" and isinstance(theirs, (list, tuple, set))
        for each in theirs if is_several else [theirs]:
            if _key(each) in found:
                raise ProblemError(f"columns names {quote(each)} twice")
            found[_key(each)] = None if ours == "ignore" else ours
    return found


def headings_of(cells: Sequence[Any], renamed: Mapping[str, str | None]) -> list[Heading]:
    """Read a header. A column that the caller names takes the place of any other of its kind."""
    headings = [heading_of("" if cell is None else str(cell)) for cell in cells]
    taken = set(filter(None, renamed.values()))
    for at, heading in enumerate(headings):
        if (key := _key(heading.text)) in renamed or heading.column in taken:
            headings[at] = attrs.evolve(
                heading, column=renamed.get(key), bears=False, is_decided=True
            )
    return headings


def check_renamings(headings: Sequence[Heading], renamed: Mapping[str, str | None]) -> None:
    """Refuse a name of the caller's that is no heading."""
    for key in renamed.keys() - {_key(heading.text) for heading in headings}:
        hint = suggest(key, [heading.text for heading in headings])
        raise ProblemError(f"the header has no column {quote(key)}{hint}")


class Roles:
    """Finds the stand-ins for the columns that no heading names outright.

    ``cells`` has each column's cells, None where they are blank.
    """

    def __init__(self, headings: Sequence[Heading], cells: Sequence[Sequence[Any]]) -> None:
        self.headings, self._cells = list(headings), cells
        self._assign("quantity", self._candidates("quantity"))
        item = self._place("item")
        if item is None or self._place("part") is None or self._numbers_rows(item):
            self._find_names()
        if self._place("item") is not None:  # parents say more than levels
            self._set(self._place("level"), None)
        elif self._place("price") is None and any(each.has_totals for each in self.headings):
            self._set(self._place("cost"), "price")

    def _place(self, column: str) -> int | None:
        return next((at for at, each in enumerate(self.headings) if each.column == column), None)

    def _set(self, at: int | None, column: str | None) -> None:
        if at is not None:
            self.headings[at] = attrs.evolve(self.headings[at], column=column, is_decided=False)

    def _candidates(self, column: str) -> list[int]:
        """Return the free columns that may stand in for one, the likeliest first."""
        ranks = [None if each.column else each.rank_as(column) for each in self.headings]
        return [at for _, at in sorted((r, at) for at, r in enumerate(ranks) if r is not None)]

    def _assign(self, column: str, candidates: Sequence[int]) -> None:
        if self._place(column) is None and candidates:
            self._set(candidates[0], column)

    def _texts(self, at: int) -> list[str]:
        texts = (str(cell) for cell in self._cells[at] if cell is not None)
        return [text for text in texts if not is_total(text)]

    def _numbers_rows(self, at: int) -> bool:
        """Say whether a column just counts the rows: 1, 2, 3, or as an outline does."""
        if self.headings[at].is_decided or not _NUMBERING.fullmatch(self.headings[at].words):
            return False
        texts = [text.removesuffix(".0") for text in self._texts(at)]
        if texts[:2] not in (["1", "2"], ["1", "1.1"], ["10", "20"]):
            return False
        parts = set(self._texts(part)) if (part := self._place("part")) is not None else set()
        steps = [(len(text), text) for text in texts if text.isdecimal()]
        is_counting = len(steps) == len(texts) and all(a < b for a, b in pairwise(steps))
        return parts.isdisjoint(texts) and (is_counting or _is_outline(texts))

    def _find_names(self) -> None:
        for at, heading in enumerate(self.headings):
            if heading.column in (None, "item") and self._numbers_rows(at):
                self.headings[at] = attrs.evolve(heading, column=None, is_decided=True)
                self._assign("level", [at] if _is_outline(self._texts(at)) else [])
        item = self._place("item")
        if item is None or not self.headings[item].is_decided:
            self._set(item, None)
            names = [at for at in self._candidates("item") if self._texts(at)]
            if not names and self._place("level") is None:  # as in Recipe, Ingredient, Quantity
                self._set(self._place("recipe"), "item")
            elif names and self._is_parent(names[0], names[1:]):
                self._set(names[0], "item")
        if self._place("quantity") is not None or self._named_parts():
            # "Item" is the part, if something else is the parent or nothing is.
            parts = self._candidates("part") + self._candidates("item")
            parts.sort(key=self._fit, reverse=True)
            if self._place("item") is not None or not any(map(self._may_be_parent, parts[:1])):
                self._assign("part", parts)

    def _may_be_parent(self, at: int) -> bool:
        """Say whether an "Item" has its parts in a column of which we do not know the heading."""
        if self.headings[at].rank_as("item") is None or self._place("level") is not None:
            return False
        own = self._texts(at)
        others = [n for n, each in enumerate(self.headings) if n != at and each.column is None]
        others = [n for n in others if not self.headings[n].has_totals and self._texts(n) != own]
        is_shared = any(not set(own).isdisjoint(self._texts(n)) for n in others)
        return is_shared or (bool(others) and any(a == b for a, b in pairwise(own)))

    def _named_parts(self) -> list[int]:
        """Return the columns whose headings say that they are parts."""
        if (part := self._place("part")) is not None:
            return [part]
        return [n for n in self._candidates("part") if self.headings[n].rank_as("part") in (0, 1)]

    def _is_parent(self, at: int, rivals: list[int]) -> bool:
        """Say whether a column names what the parts go into, and not the parts themselves."""
        words, own = self.headings[at].words, self._texts(at)
        if words.startswith("parent") or self._place("quantity") is None:
            return True
        parts = self._named_parts()
        parts += [n for n in rivals if self.headings[n].words.split()[0] != words.split()[0]]
        if any(not set(own).isdisjoint(self._texts(n)) for n in parts):
            return True
        if self._place("level") is not None:
            return False
        if words.startswith("assembly") or not parts:
            return words.startswith("assembly") and bool(parts or self._candidates("part"))
        # Item and Part number, each on one row only, are two names for one thing.
        are_details = all(_DETAIL.fullmatch(f"{words}: {self.headings[n].words}") for n in parts)
        return not (are_details and len(set(own)) == len(own) > 1)

    def _fit(self, at: int) -> tuple[Any, ...]:
        """Rank a column as the parts: best if they are parents too, and all there and distinct."""
        texts, parent = self._texts(at), self._place("item")
        is_weak = self.headings[at].rank_as("part") or 0
        if parent is None:
            has_words = not all(map(str.isdecimal, texts))
            is_name = not _CODE.search(self.headings[at].words)
            return len(texts), -is_weak, len(set(texts)), has_words, is_name
        return not set(texts).isdisjoint(self._texts(parent)), bool(texts), -is_weak, len(texts)


def _is_outline(texts: list[str]) -> bool:
    is_nested = any(below == f"{above}.1" for above, below in pairwise(texts))
    return is_nested and all(map(_OUTLINE.fullmatch, texts))
