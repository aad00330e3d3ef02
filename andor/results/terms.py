"""The solution of an e-graph as the term that it extracts."""

from collections import Counter

from andor.model.attributes import Node
from andor.model.listings import Listing, below_in
from andor.model.rules import RuleNode
from andor.support.walks import children_first
from andor.support.wording import printable

_WIDTH = 90
_WORTH_A_NAME = 24  # characters, of a subterm that occurs twice


def term_lines(start: Node, solution: Listing) -> list[str] | None:
    """Write each root as an s-expression; None if the solution is not made of operators.

    A long subterm gets a name, as a term written out in full can be exponentially large.
    """
    attributes, links = solution[start]
    roots = list(attributes.get("parts") or links) if attributes["kind"] == "and" else [start]
    enodes: dict[Node, tuple[str, tuple[Node, ...]]] = {}
    for node in children_first(start, below_in(solution)):
        if isinstance(node, RuleNode) or (node == start and roots != [start]):
            continue
        rule = next(iter(solution[node][1]), None)
        if not isinstance(rule, RuleNode):
            return None
        given, below = solution[rule]
        parts = tuple(given.get("parts", below))
        if not all(part in enodes for part in parts):
            return None
        enodes[node] = _atom(given.get("label", given.get("id", rule))), parts
    if not all(root in enodes for root in roots):
        return None

    uses = Counter([*roots, *(part for _, parts in enodes.values() for part in parts)])
    sigil = "$"
    while any(operator.startswith(sigil) for operator, _ in enodes.values()):
        sigil += "$"
    texts: dict[Node, str] = {}
    named: list[str] = []

    def name(node: Node) -> None:
        named.append(f"  {sigil}{len(named) + 1} = {texts[node]}")
        texts[node] = f"{sigil}{len(named)}"

    for node, (operator, parts) in enodes.items():
        width = len(operator) + sum(len(texts[part]) + 1 for part in parts)
        for part in sorted(dict.fromkeys(parts), key=lambda each: -len(texts[each])):
            if width > _WIDTH and len(texts[part]) > _WORTH_A_NAME:
                width -= len(texts[part])
                name(part)
        texts[node] = (
            f"({operator} {' '.join(map(texts.__getitem__, parts))})" if parts else operator
        )
        if uses[node] > 1 and len(texts[node]) > _WORTH_A_NAME:
            name(node)
    lines = [f"Term: {texts[roots[0]]}"]
    if len(roots) > 1:
        lines = ["Terms, one for each root:", *(f"  {texts[root]}" for root in roots)]
    return [*lines, "where", *reversed(named)] if named else lines


def _atom(operator: object) -> str:
    text = printable(operator)
    return text if text and " " not in text else f"|{text}|"
