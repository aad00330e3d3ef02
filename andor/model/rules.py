"""Rules: one way to solve a problem, and the AND node that stands for it."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import attrs

from andor.model.attributes import Attributes, Links, Node, read_link, refuse_lookalike
from andor.model.coupling import read_coupling
from andor.support.errors import ProblemError, check_hashable
from andor.support.naming import in_order
from andor.support.numbers import INF, Number, as_number, check_positive, divide, not_a_number
from andor.support.wording import link_name, quote

Children: TypeAlias = Iterable[Node] | Mapping[Node, Any]


class _Hashed:
    __slots__ = ("_hash",)
    _hash: int


@attrs.frozen(init=False, repr=False, getstate_setstate=False)
class RuleNode(_Hashed):
    """The AND node of a problem's rule number ``index``, counted from 0."""

    problem: Node
    index: int

    # A search makes one for each rule that it reads. These take half the time of attrs' own.
    def __init__(self, problem: Node, index: int) -> None:
        _set_problem(self, problem)
        _set_index(self, index)
        _set_hash(self, ~hash((problem, index)))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleNode, (self.problem, self.index)  # hashes differ from process to process

    def __repr__(self) -> str:
        return f"RuleNode({self.problem!r}, {self.index})"

    def __str__(self) -> str:
        return f"{self.problem}#{self.index}"


_set_problem, _set_index, _set_hash = (
    getattr(RuleNode, slot).__set__ for slot in ("problem", "index", "_hash")
)


@attrs.define
class Rule:
    """One way to solve a problem of a :class:`Reduction`: solve all its ``parts``.

    ``parts`` is a list, or a mapping from part to a count or to link attributes. A rule without
    parts solves the problem outright. ``makes`` divides the cost and the counts.

    The rest is for :func:`plan`. One run ``also`` gives by-products, and needs one of each of its
    ``tools`` at hand. A rule that is used runs from ``min_runs`` to ``max_runs`` times.
    """

    parts: Children = ()
    cost: Number = 0
    label: Any = None
    makes: Number = 1
    also: Children | None = None
    tools: Iterable[Node] | None = None
    min_runs: Number | None = None
    max_runs: Number | None = None

    def may_couple(self) -> bool:
        """Say whether any of the fields for :func:`plan` is given."""
        return not (self.also is self.tools is None and self.min_runs is self.max_runs is None)


def given_links(parent: Node, children: Children, number: str) -> list[tuple[Node, Attributes]]:
    """Read a builder's ``children``; a bare number is the link attribute named ``number``."""
    pairs: list[tuple[Node, Attributes]]
    if type(children) is list or type(children) is tuple:  # far quicker than the tests below
        pairs = [(child, {}) for child in children]
    elif type(children) is dict or isinstance(children, Mapping):
        pairs = [
            (
                child,
                dict(value)
                if type(value) is not int and isinstance(value, Mapping)
                else {number: value},
            )
            for child, value in children.items()
        ]
    elif isinstance(children, Iterable) and not isinstance(children, (str, bytes)):
        pairs = [(child, {}) for child in in_order(children)]
    else:
        raise ProblemError(
            f"node {quote(parent)}: its children must be a list or a mapping, not {quote(children)}"
        )
    for child, given in pairs:
        if child is None or type(child) not in (str, int):
            check_hashable(child, "a child")
        if given:
            refuse_lookalike(parent, child, given, "weight")
    return pairs


def or_link(node: Node, child: Node, given: Attributes) -> Attributes:
    """Return the link to one of a builder's alternatives."""
    refuse_lookalike(node, child, given, "count")
    if given.get("count", 1) != 1:
        raise count_under_or(node, child)
    return read_link(node, child, given, given.get("weight", 0), under_and=False)


def count_under_or(node: Node, child: Node) -> ProblemError:
    """Build the error for a count that nothing would multiply."""
    return ProblemError(
        f"{link_name(node, child)} has a count, but leaves an OR node; "
        "only the parts of a rule or an AND node have one"
    )


def and_links(node: Node, children: Children) -> tuple[tuple[Node, ...], Links]:
    """Return an AND node's children in order, and its links, on which repeats are counts."""
    links: Links = {}
    if type(children) is dict:  # the usual counts, which need none of the checks below
        for child, count in children.items():
            kind = type(count)
            if child is None or (kind is not int and kind is not float) or not 0 < count < INF:
                links = {}
                break
            links[child] = {"count": count, "weight": 0}
        else:
            return tuple(children), links
    pairs = given_links(node, children, "count")
    for child, given in pairs:
        if child in links:
            links[child]["count"] = links[child].get("count", 1) + 1
        elif given:
            links[child] = read_link(node, child, given, given.get("weight", 0), under_and=True)
        else:
            links[child] = {"weight": 0}
    return tuple([child for child, _ in pairs]), links


def rule_entry(problem: Node, rule: Rule) -> tuple[Attributes, Links]:
    """Return the attributes and the links of the AND node for one of a problem's rules."""
    cost = as_number(rule.cost)
    if cost is None:
        raise not_a_number(rule.cost, f"a rule for {quote(problem)}: cost")
    parts, links = and_links(problem, rule.parts)
    attributes: Attributes = {"kind": "and", "goal": not parts, "cost": cost, "parts": parts}
    if rule.label is not None:
        attributes["label"] = rule.label
    if rule.makes != 1:
        makes = rule.makes
        if type(makes) is not int or makes < 1:
            makes = check_positive(makes, f"{quote(problem)}: makes")
        attributes["makes"] = makes
        attributes["cost"] = divide(cost, makes)
        for part, link in links.items():
            count = link["count"] = divide(link.get("count", 1), makes)
            if not count:  # too small for a float
                check_positive(count, f"{link_name(problem, part)}: count")
    if rule.may_couple():
        attributes |= read_coupling(problem, attrs.asdict(rule, recurse=False))
        for tool in attributes.get("tools", ()):
            links.setdefault(tool, {"weight": 0, "label": "tool", "tool": True})
            attributes["goal"] = False
    return attributes, links
