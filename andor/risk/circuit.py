"""What solves the start, as a circuit over the elements that can be supplied."""

from collections.abc import Collection, Iterable, Mapping
from functools import reduce
from typing import Any

import attrs

from andor.model.attributes import NEGATING, Attributes, Node
from andor.model.listings import Listing, is_available
from andor.support.errors import ProblemError
from andor.support.limits import Check
from andor.support.numbers import check_whole
from andor.support.walks import components
from andor.support.wording import quote

FALSE, TRUE = 0, 1


@attrs.frozen
class Cycle:
    """Members that depend on each other. Each is an AND or an OR of some *wires*.

    The wires are numbered: false, true, the members, and then the inputs of the cycle's gate.
    The last member is where the cycle was entered. With ``retries``, an AND is a chance that may
    be taken again.
    """

    is_and: list[bool]
    wires: list[list[int]]
    retries: bool


@attrs.define
class Circuit:
    """Gates without a cycle. A *literal* is twice a gate's number, plus 1 if it is negated.

    Gate 0 is false and gate e + 1 is element e. A gate of ``cycles`` stands for a whole cycle, and
    one of ``members`` reads a member out of it. Any other is the AND of its ``inputs``.
    """

    elements: list[Node]
    inputs: list[list[int]]
    cycles: dict[int, Cycle] = attrs.Factory(dict)
    members: dict[int, int] = attrs.Factory(dict)
    root: int = FALSE
    is_monotone: bool = True

    def add(self, inputs: list[int]) -> int:
        """Add a gate, and return its literal."""
        self.inputs.append(inputs)
        return 2 * len(self.inputs) - 2

    def is_plain(self, gate: int) -> bool:
        """Say whether a gate is an AND."""
        return gate > len(self.elements) and gate not in self.cycles and gate not in self.members


def circuit_of(
    listing: Listing,
    needs: Mapping[Node, Collection[Node]],
    elements: Mapping[Node, Node],
    ordered: Iterable[list[Node]],
    retries: bool,
    check: Check,
) -> Circuit:
    """Wire up the nodes below a start.

    ``needs`` gives the children of each; a child that is not among its keys is solved already.
    ``elements`` gives the element that solves a node outright. ``ordered`` lists the strongly
    connected components of ``needs``, children first, so that the start's is the last.
    """
    wiring = _Wiring(listing, needs, elements, check)
    for component in ordered:
        check()
        if len(component) > 1 or component[0] in needs[component[0]]:
            wiring.add_cycle(component, retries)
        else:
            wiring.add_node(component[0])
        wiring.circuit.root = wiring.literals[component[0]]
    return wiring.circuit


class _Wiring:
    def __init__(
        self,
        listing: Listing,
        needs: Mapping[Node, Collection[Node]],
        elements: Mapping[Node, Node],
        check: Check,
    ) -> None:
        self.listing, self.needs, self.elements, self.check = listing, needs, elements, check
        distinct = list(dict.fromkeys(elements.values()))
        self.circuit = Circuit(distinct, [[]] * (len(distinct) + 1))
        self.leaves = {element: 2 * gate for gate, element in enumerate(distinct, 1)}
        self.literals: dict[Node, int] = {}
        self._known: dict[frozenset[int], int] = {}

    def all_of(self, literals: Iterable[int]) -> int:
        inputs = dict.fromkeys(literals)
        inputs.pop(TRUE, None)
        if FALSE in inputs:
            return FALSE
        if len(inputs) < 2:
            return next(iter(inputs), TRUE)
        key = frozenset(inputs)
        if key not in self._known:
            self._known[key] = self.circuit.add(list(inputs))
        return self._known[key]

    def any_of(self, literals: Iterable[int]) -> int:
        return self.all_of([each ^ 1 for each in literals]) ^ 1

    def _differ(self, a: int, b: int) -> int:
        return self.any_of([self.all_of([a, b ^ 1]), self.all_of([a ^ 1, b])])

    def _is_and(self, node: Node) -> bool:
        return len(self.needs[node]) > 1 and self.listing[node][0]["kind"] == "and"

    def _outright(self, node: Node) -> list[int]:
        return [self.leaves[self.elements[node]]] if node in self.elements else []

    def add_node(self, node: Node) -> None:
        attributes, children = self.listing[node][0], self.needs[node]
        inputs = self._outright(node) + [self.literals.get(child, TRUE) for child in children]
        if children and attributes.get("connective") in NEGATING:
            literal = self._negating(node, attributes, dict(zip(children, inputs, strict=True)))
        elif self._is_and(node):
            literal = self.all_of(inputs)
        elif inputs:
            literal = self.any_of(inputs)
        else:
            literal = TRUE if attributes["goal"] and is_available(attributes) else FALSE
        self.literals[node] = literal

    def _negating(self, node: Node, attributes: Attributes, given: dict[Node, int]) -> int:
        self.circuit.is_monotone = False
        connective, inputs = attributes["connective"], list(given.values())
        stated: Any = attributes.get("inputs", tuple(given))
        if not isinstance(stated, (tuple, list)) or len(stated) != len(given):
            raise ProblemError(f"gate {quote(node)} must have one link for each of its inputs")
        if connective == "not" and len(inputs) > 1:
            raise ProblemError(f"gate {quote(node)} is a 'not' of several inputs; use 'nor'")
        if connective == "imply":
            if len(given) != 2 or list(stated) not in (list(given), list(given)[::-1]):
                raise ProblemError(f"gate {quote(node)} is an 'imply', and must name two inputs")
            return self.any_of([given[stated[0]] ^ 1, given[stated[1]]])
        if connective in ("xor", "iff"):
            flip = connective == "iff"
            return reduce(lambda a, b: self._differ(a, b) ^ flip, inputs)
        if connective != "cardinality":
            return (self.all_of if connective == "nand" else self.any_of)(inputs) ^ 1
        least, most = (
            min(
                check_whole(attributes.get(name), 0, f"gate {quote(node)}: {name}"), len(inputs) + 1
            )
            for name in ("at_least", "at_most")
        )
        reached = [TRUE] + [FALSE] * max(least, most + 1)  # that so many of the inputs hold
        for each in inputs:
            for count in range(len(reached) - 1, 0, -1):
                self.check()
                one_more = self.all_of([each, reached[count - 1]])
                reached[count] = self.any_of([one_more, reached[count]])
        return self.all_of([reached[least], reached[most + 1] ^ 1])

    def add_cycle(self, component: list[Node], retries: bool) -> None:
        groups = self._merged(component)
        inner = {node: wire for wire, group in enumerate(groups, 2) for node in group}
        outer = {FALSE: FALSE, TRUE: TRUE}

        def wire_of(literal: int) -> int:
            return outer.setdefault(literal, len(groups) + len(outer))

        wires: list[dict[int, None]] = [{} for _ in groups]
        for node in component:
            self.check()
            if self.listing[node][0].get("connective") in NEGATING:
                raise ProblemError(f"gate {quote(node)} negates, so it cannot be on a cycle")
            own = wires[inner[node] - 2]
            own.update(dict.fromkeys(map(wire_of, self._outright(node))))
            for child in self.needs[node]:
                own[inner.get(child) or wire_of(self.literals.get(child, TRUE))] = None
        circuit = self.circuit
        # Without inputs it would pass for an element.
        whole = circuit.add(list(outer)[2:] or [FALSE])
        is_and = [self._is_and(group[0]) for group in groups]
        circuit.cycles[whole >> 1] = Cycle(is_and, list(map(list, wires)), retries)
        for member, group in enumerate(groups):
            literal = circuit.add([whole])
            circuit.members[literal >> 1] = member
            self.literals.update(dict.fromkeys(group, literal))

    def _merged(self, component: list[Node]) -> list[list[Node]]:
        """Group the OR nodes that reach each other through OR nodes: they are solved alike."""
        ors = {node: None for node in component if not self._is_and(node)}
        groups = components(ors, lambda n: filter(ors.__contains__, self.needs[n]), self.check)
        # A group comes after those met through it, which saves rounds.
        by_first = {group[0]: group for group in groups}
        return [by_first.get(n, [n]) for n in reversed(component) if n in by_first or n not in ors]
