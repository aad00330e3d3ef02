"""A model's formulas as gates, with house events and constants folded in."""

from collections import Counter

import attrs

from andor.formats.markup import Element
from andor.formats.names import tidy
from andor.formats.open_psa.definitions import Definitions, Scope
from andor.model.attributes import NEGATING
from andor.support.errors import ProblemError
from andor.support.lazy import nothing
from andor.support.walks import components, shortest_cycle
from andor.support.wording import cycle_name, quote, suggest

_REFERENCES = ("gate", "basic-event", "house-event", "event")
_CONNECTIVES = ("and", "or", "atleast", *NEGATING)
_ARITIES = {"not": 1, "imply": 2}
_UNCOUNTED = ("xor", "iff", "imply")


@attrs.define
class Gate:
    """True if from ``least`` to ``most`` inputs are, unless it is an xor, an iff or an imply."""

    connective: str
    inputs: list[str]
    least: int = 0
    most: int = 0

    @property
    def negates(self) -> bool:
        """Whether an input that comes true can make it false."""
        return self.connective in _UNCOUNTED or self.most < len(self.inputs)


def _constant(value: bool) -> Gate:
    return Gate("or", [], 0 if value else 1, 0)


def truth(element: Element) -> bool:
    """Read a Boolean constant."""
    value = element.require("value").strip().lower()
    if value not in ("true", "false", "1", "0"):
        raise element.refusal(f"a constant is true or false, not {quote(value)}")
    return value in ("true", "1")


class Gates:
    """The ``gates``, those ``tops`` of them that none reads, and the basic ``events`` read."""

    def __init__(self, definitions: Definitions) -> None:
        self._defined = defined = definitions.events
        self.gates: dict[str, Gate] = {}
        self.events: dict[str, None] = {}
        self._made: set[str] = set()
        self._defines_events = any(e.element.tag == "define-basic-event" for e in defined.values())
        houses = [name for name, each in defined.items() if each.kind == "house-event"]
        for name, each in defined.items():
            if each.kind != "basic-event":
                formulas = each.body
                if each.kind == "house-event" and not formulas:
                    self.gates[name] = _constant(False)
                elif len(formulas) != 1:
                    raise each.element.refusal(f"{quote(name)} needs exactly one formula")
                else:
                    self._add(name, formulas[0], each.scope)
        if len(self.gates) == len(houses):
            raise ProblemError("the file defines no gate")
        read = {name for gate in self.gates.values() for name in gate.inputs}.union(houses)
        self.tops = [name for name in self.gates if name not in read]
        self._fold_constants()
        for name in houses:
            if self.gates.pop(name).inputs:
                raise defined[name].element.refusal(f"house event {quote(name)} is no constant")

    def unused(self, name: str) -> str:
        """Return a name like this for a node of our own making."""
        while name in self._defined or name in self._made or name in self.events:
            name += "'"
        self._made.add(name)
        return name

    def _add(self, name: str, formula: Element, scope: Scope) -> None:
        if formula.tag == "constant":
            self.gates[name] = _constant(truth(formula))
        elif formula.tag in _REFERENCES:
            self.gates[name] = Gate("or", [self._referent(formula, scope)], 1, 1)
        elif formula.tag in _CONNECTIVES:
            self.gates[name] = gate = Gate(formula.tag, [])
            for number, argument in enumerate(formula.children, 1):
                if argument.tag in _REFERENCES:
                    gate.inputs.append(self._referent(argument, scope))
                else:
                    gate.inputs.append(self.unused(f"{name} / {argument.tag} {number}"))
                    self._add(gate.inputs[-1], argument, scope)
            _set_bounds(name, gate, formula)
        else:
            hint = suggest(formula.tag, _CONNECTIVES + _REFERENCES)
            raise formula.refusal(f"gate {quote(name)} has an unknown {quote(formula.tag)}{hint}")

    def _referent(self, reference: Element, scope: Scope) -> str:
        name = tidy(reference.require("name"))
        kind = reference.attributes.get("type", reference.tag).strip().lower()
        other = None
        for each in self._defined.meanings(name, scope):
            if kind in ("event", each.kind):
                if each.kind == "basic-event":
                    self.events[each.name] = None
                return each.name
            other = other or each
        if other is not None:
            raise reference.refusal(f"{quote(name)} is a {other.kind}, not {quote(kind)}")
        # A basic event needs no definition, but a path leads to one.
        may_be_new = kind == "basic-event" or (kind == "event" and not self._defines_events)
        if "." in name or not may_be_new or name in self._made:
            raise self._defined.undefined(reference, kind, name)
        self.events[name] = None
        return name

    def _fold_constants(self) -> None:
        """Drop inputs that are always or never true, which must not turn up in a cut set."""
        gates = self.gates

        def below(name: str) -> list[str]:
            return [each for each in gates[name].inputs if each in gates]

        constants: dict[str, bool] = {}
        for name, *others in components(list(gates), below, nothing):
            gate = gates[name]
            if others or name in gate.inputs:
                cycle = cycle_name(shortest_cycle(name, below, nothing))
                raise ProblemError(f"the gates {cycle} form a cycle")
            if gate.connective == "imply":
                gate = _folded_implication(gate, constants)
            elif gate.connective in _UNCOUNTED:
                gate = self._folded_parity(name, gate, constants)
            if gate.connective not in _UNCOUNTED:
                gate = _folded_count(gate, constants)
            gates[name] = gate
            if not gate.inputs:
                constants[name] = gate.least == 0

    def _folded_parity(self, name: str, gate: Gate, constants: dict[str, bool]) -> Gate:
        # An iff holds if an even number of its inputs do not.
        odd = gate.connective == "xor" or len(gate.inputs) % 2 == 1
        odd ^= sum(constants.get(each, False) for each in gate.inputs) % 2 == 1
        inputs = [e for e, n in Counter(gate.inputs).items() if n % 2 and e not in constants]
        if inputs == gate.inputs and len(inputs) > 1:
            return gate
        if len(inputs) > 1:
            inner = self.unused(f"{name} / xor")
            self.gates[inner], inputs = Gate("xor", inputs), [inner]
        return Gate("or", inputs, 1, 1) if odd else Gate("not", inputs)


def _folded_implication(gate: Gate, constants: dict[str, bool]) -> Gate:
    condition, consequence = gate.inputs
    if condition == consequence:
        return _constant(True)
    if condition in constants:
        return Gate("or", [consequence], int(constants[condition]), 1)
    if consequence in constants:
        return _constant(True) if constants[consequence] else Gate("not", [condition])
    return gate


def _folded_count(gate: Gate, constants: dict[str, bool]) -> Gate:
    if constants:
        holding = sum(constants.get(each, False) for each in gate.inputs)
        inputs = [each for each in gate.inputs if each not in constants]
        gate = Gate(gate.connective, inputs, max(gate.least - holding, 0), gate.most - holding)
    if gate.least > min(gate.most, len(gate.inputs)):
        return _constant(False)
    return gate if gate.least or gate.negates else _constant(True)


def _set_bounds(name: str, gate: Gate, formula: Element) -> None:
    given, tag = len(gate.inputs), formula.tag
    if not given:
        raise formula.refusal(f"gate {quote(name)} has no inputs")
    if given != _ARITIES.get(tag, given):
        raise formula.refusal(
            f"gate {quote(name)}: {tag} takes {_ARITIES[tag]}, not {given} inputs"
        )
    if tag in _UNCOUNTED:
        return
    gate.inputs = list(dict.fromkeys(gate.inputs))
    size = len(gate.inputs)

    def bound(attribute: str, least: int, most: float) -> int:
        text = formula.require(attribute).strip()
        if not (text.isdecimal() and len(text) < 10 and least <= int(text) <= most):
            end = f"to its {given} inputs" if most == given else "up"
            raise formula.refusal(
                f"gate {quote(name)}: {attribute} must be from {least} {end}, not {quote(text)}"
            )
        if size < given:
            raise formula.refusal(f"gate {quote(name)} would count one of its inputs twice")
        return int(text)

    if tag == "cardinality":
        gate.least = bound("min", 0, given)
        gate.most = bound("max", gate.least, float("inf"))
    elif tag in NEGATING:
        gate.most = size - 1 if tag == "nand" else 0
    else:
        gate.least = bound("min", 1, given) if tag == "atleast" else size if tag == "and" else 1
        gate.most = size
