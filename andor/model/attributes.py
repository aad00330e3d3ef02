"""What the attributes of a node or link mean, and which near misses are refused."""

from collections.abc import Hashable, Mapping
from typing import Any, TypeAlias

from andor.support.errors import ProblemError
from andor.support.numbers import as_number, check_positive, not_a_number
from andor.support.wording import link_name, quote, suggest

Node: TypeAlias = Any  # any hashable value but None
Attributes: TypeAlias = dict[str, Any]
Links: TypeAlias = dict[Node, Attributes]  # child -> the attributes of the link to it

# Keys under which other tools, or a slip of the finger, put "and".
KIND_LOOKALIKES = frozenset({"type", "Type", "node_type", "nodetype", "Kind", "KIND", "gate"})
NEGATING = ("not", "xor", "nand", "nor", "iff", "imply", "cardinality")  # of a node's connective

_LOOKALIKES = {
    "count": {"count", "counts", "quantity", "qty", "amount"},
    "weight": {"weight", "weights", "wieght", "weigth", "cost", "price"},
}
_FLAG_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def read_kind(node: Node, kind: object) -> str:
    """Return "and" or "or"."""
    if kind is None:
        return "or"
    word = kind.strip().lower() if isinstance(kind, str) else None
    if word != "and" and word != "or":
        raise ProblemError(
            f"node {quote(node)}: kind must be 'and' or 'or', not {quote(kind)}"
            + suggest(kind, ("and", "or"))
        )
    return word


def read_flag(node: Node, name: str, value: Any) -> bool:
    """Read ``goal`` or ``unexpanded``, where mere truthiness would count NaN and "false"."""
    if value is None:
        return False
    if isinstance(value, str):
        flag = _FLAG_WORDS.get(value.strip().lower() or "no")
        if flag is not None:
            return flag
    elif isinstance(value, Hashable) and value in {0, 1}:
        return bool(value)
    raise ProblemError(f"node {quote(node)}: {name} must be true or false, not {quote(value)}")


def read_node(node: Node, given: Mapping[str, Any], takes_negation: bool = False) -> Attributes:
    """Return a checked copy of a node's attributes that always has kind, goal and cost."""
    found = dict(given)
    if "connective" in found and found["connective"] in NEGATING and not takes_negation:
        raise ProblemError(
            f"gate {quote(node)} uses {found['connective']!r}, a negation, which only "
            "probability, importance, minimal_sets and draw take"
        )
    kind = found.get("kind")
    if kind is None:
        for key in KIND_LOOKALIKES.intersection(found):
            if isinstance(found[key], str) and found[key].strip().lower() == "and":
                raise ProblemError(
                    f"node {quote(node)} has {key}={found[key]!r} and no kind; "
                    "an AND node needs kind='and'"
                )
    found["kind"] = read_kind(node, kind)
    found["goal"] = read_flag(node, "goal", found.get("goal"))
    if "unexpanded" in found:
        found["unexpanded"] = read_flag(node, "unexpanded", found["unexpanded"])
    cost = as_number(found.get("cost", 0))
    if cost is None:
        raise not_a_number(found["cost"], f"node {quote(node)}: cost")
    found["cost"] = cost
    return found


def read_link(
    parent: Node, child: Node, given: Mapping[str, Any], weight: object, under_and: bool
) -> Attributes:
    """Return a checked copy of a link's attributes that always has its weight."""
    found = dict(given)
    found["weight"] = as_number(weight)
    if found["weight"] is None:
        raise not_a_number(weight, f"{link_name(parent, child)}: weight")
    if under_and:
        refuse_lookalike(parent, child, given, "count")
        count = found.get("count", 1)
        if type(count) is not int or count < 1:
            found["count"] = check_positive(count, f"{link_name(parent, child)}: count")
        if "p" in found:
            p = as_number(found["p"])
            if p is None or not 0 <= p <= 1:
                raise ProblemError(
                    f"{link_name(parent, child)}: p must be a probability from 0 to 1, "
                    f"not {quote(found['p'])}"
                )
            found["p"] = p
    return found


def check_parts(node: Node, parts: object, children: Any) -> None:
    """Refuse a rule that has fewer links than parts, as after one was removed from the graph."""
    if not isinstance(parts, (tuple, list)) or len(parts) <= len(children):
        return
    # Counting, not naming, lets a relabelled graph pass.
    distinct = dict.fromkeys(part for part in parts if isinstance(part, Hashable))
    if len(distinct) > len(children):
        lost = next(part for part in distinct if part not in children)
        raise ProblemError(
            f"rule {quote(node)} has lost its part {quote(lost)}, which would make it free; "
            "remove the rule too, or pass without=[...]"
        )


def refuse_lookalike(parent: Node, child: Node, given: Mapping[str, Any], name: str) -> None:
    """Refuse a link that lacks the attribute ``name``, and has a number under a word for it."""
    if name not in given:
        for key, value in given.items():
            if str(key).lower() in _LOOKALIKES[name] and as_number(value) is not None:
                raise ProblemError(
                    f"{link_name(parent, child)} has {quote(key)}, which would be ignored; "
                    f"call it {name!r}, or give that as well"
                )
