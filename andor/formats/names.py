"""Finding the node or key that a typed name means."""

import unicodedata
from collections.abc import Collection, Mapping
from functools import cached_property, lru_cache
from typing import Any

import attrs

from andor.model.attributes import Node
from andor.support.errors import ProblemError
from andor.support.wording import nearest, quote, some, suggest


def tidy(name: str) -> str:
    """Drop a name's stray spaces, and spell its accents one way."""
    return unicodedata.normalize("NFC", name.strip())


def known_keys(table: Any, known: Collection[str], what: str) -> dict[str, Any]:
    """Return a table under the ``known`` spelling of its keys, and refuse any other key."""
    if not isinstance(table, Mapping):
        raise ProblemError(f"{what} must be a table of keys and values, not {quote(table)}")
    found = {}
    for key, value in table.items():
        name = key.strip().lower()
        if name not in known:
            hint = suggest(name, known, "the keys")
            raise ProblemError(f"{what} has an unknown key {quote(key)}{hint}")
        if name in found:
            raise ProblemError(f"{what} has the key {name!r} twice")
        found[name] = value
    return found


@lru_cache(maxsize=1024)
def misspelt(key: str, known: tuple[str, ...] | frozenset[str]) -> str | None:
    """Return the name that a foreign key is, but for its case or one slip of the finger."""
    word = key.strip().lower()
    for name in known:
        if sorted(word) == sorted(name) or nearest(word, [name], cutoff=0.85):
            return None if name == f"un{word}" else name  # an opposite is no slip
    return None


def as_node(value: Any) -> Node:
    """Turn JSON's lists back into the tuples that they were."""
    return tuple(map(as_node, value)) if type(value) is list else value


@attrs.define(slots=False)
class Names:
    """Finds a node by a name that may differ from it in spaces, accents, or 7 for "7"."""

    nodes: Collection[Node]

    @cached_property
    def _by_text(self) -> dict[str, list[Node]]:
        by_text: dict[str, list[Node]] = {}
        for node in self.nodes:
            by_text.setdefault(_text_of(node), []).append(node)
        return by_text

    def find(self, name: Any, role: str, may_be_new: bool = False) -> Node:
        """Return the node that ``name`` means, or refuse it as ``role``."""
        try:
            if name in self.nodes:
                return name
        except TypeError:
            raise ProblemError(f"{role} {quote(name)} cannot be a node") from None
        matches = self._by_text.get(_text_of(name), [])
        if len(matches) > 1:
            raise ProblemError(f"{role} {quote(name)} may be any of {some(matches, 5, quote)}")
        if not matches and not may_be_new:
            raise ProblemError(
                f"{role} {quote(name)} is not in the graph{suggest(name, self.nodes)}"
            )
        return matches[0] if matches else name


def _text_of(node: Node) -> str:
    return ",".join(map(_text_of, node)) if isinstance(node, tuple) else tidy(str(node))
