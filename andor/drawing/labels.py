"""Costs, counts and estimates in words, such that no figure can be read as part of a name."""

from collections.abc import Collection, Mapping
from typing import Any

from andor.drawing.lettering import Lettering
from andor.drawing.reading import PARALLEL, TYPED
from andor.drawing.subjects import Subject
from andor.drawing.text import Fact, count_text, figure, one_line
from andor.model.attributes import Attributes, Node
from andor.model.rules import RuleNode
from andor.support.numbers import INF, add, as_number

_LABEL_WIDTH = 18


class Labels:
    """The wording of one figure. A cost on a link is a bare number only if no link says more."""

    def __init__(
        self, subject: Subject, kept: Mapping[Node, Collection[Node]], lettering: Lettering
    ) -> None:
        self._subject, self._lettering = subject, lettering
        self.valued: set[Node] = set()  # the problems whose box states their value
        entries = subject.entries
        links = [entries[node][1][child] for node in kept for child in kept[node]]
        links += [other for link in links for other in link.get(PARALLEL, ())]
        rules = [entries[node] for node in kept if isinstance(node, RuleNode) and kept[node]]
        self.has_and = any(entries[node][0]["kind"] == "and" for node in kept)
        self._weighted = {link["weight"] for link in links} not in ({0}, {1})
        self._bare = not any(
            each.get("label") is not None or "p" in each or TYPED in each or self._count(each)
            for each in [*links, *(rule for rule, _ in rules)]
        ) and not any(part["weight"] for _, parts in rules for part in parts.values())

    def of_problem(self, node: Node, attributes: Attributes) -> list[str]:
        """Return a node's own cost, its h, and its cost or estimate in the search."""
        subject, own, is_goal = self._subject, attributes["cost"], attributes["goal"]
        if subject.pointers:
            return []
        if own == INF:
            return ["unavailable"]
        notes: list[str] = [_cost("cost" if is_goal else "own cost", own)] if own else []
        if subject.growing:
            return notes
        h = subject.h.get(node, attributes.get("h") if subject.own_h else None)
        estimate = [] if is_goal or as_number(h) is None else [f"h = {figure(h)}"]
        name, value = subject.value_name, subject.values.get(node)
        if name == "g":
            so_far = value is not None and (self._weighted or self.has_and or estimate)
            return [f"g = {figure(value)}"] * bool(so_far) + estimate + notes
        if node not in subject.marked:
            name, value = "estimate", subject.revised.get(node)
        if value is None or is_goal or attributes.get("unexpanded") or not (value or estimate):
            return notes + estimate
        self.valued.add(node)
        return [*estimate, _cost(name, value), *notes]

    def of_rule(self, rule: Attributes, into: Attributes) -> list[str]:
        """Return the label of a rule, which the link ``into`` leads to."""
        return self.of_price(rule, into, "" if self._bare else "cost")

    def of_price(self, rule: Attributes, into: Attributes, word: str | None) -> list[str]:
        """Return a rule's name, and its cost after ``word``, unless that is None."""
        lines = self._words(into) + self._words(rule)
        cost = add(rule["cost"], into["weight"])
        if cost == INF:
            return [*lines, Fact("unavailable")]
        return [*lines, _cost(word, cost)] if cost and word is not None else lines

    def of_link(self, link: Attributes) -> list[str]:
        """Return the label of a link."""
        lines = self._words(link) + [Fact(one_line(typed)) for typed in link.get(TYPED, ())]
        is_plain_path = self._bare and not self.has_and  # where a missing number would puzzle
        if self._weighted and (link["weight"] or is_plain_path) and TYPED not in link:
            lines.append(_cost("" if self._bare else "cost", link["weight"]))
        return lines

    def of_part(self, link: Attributes) -> tuple[list[str], str]:
        """Return the label and the count of a link out of an AND node."""
        chance = [Fact(f"p = {figure(link['p'])}")] if "p" in link else []
        return self.of_link(link) + chance, self._count(link)

    @staticmethod
    def joined(rule: list[str], part: list[str]) -> list[str]:
        """Return one label for a rule and its only link, each of which may have a cost."""
        if not any(isinstance(line, Fact) for line in rule):
            return rule + part
        return rule + [Fact(f"link {line}") if is_cost(line) else line for line in part]

    def _words(self, attributes: Attributes) -> list[str]:
        label = attributes.get("label")
        return [] if label is None else self._lettering.lines(label, _LABEL_WIDTH)

    def _count(self, link: Attributes) -> str:
        return count_text(link.get("count", 1)) if self._subject.counts else ""


def is_cost(line: str) -> bool:
    """Say whether a line states a cost, and is not the user's words to that effect."""
    return isinstance(line, Fact) and line.startswith("cost ")


def _cost(word: str, cost: Any) -> Fact:
    return Fact(f"{word} {figure(cost)}".lstrip())
