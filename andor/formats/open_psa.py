"""Fault trees in the Open-PSA Model Exchange Format.

Every gate is read as "at least k of these inputs", where k is 1 for ``or`` and all for ``and``.
"""

from graphlib import CycleError, TopologicalSorter
from typing import TypeAlias

import attrs

from andor.formats.files import Source
from andor.formats.markup import Element, parse_xml
from andor.formats.names import misspelt, tidy
from andor.model.graphs import AndOrGraph, graph_of
from andor.model.listings import Listing
from andor.model.rules import Rule, RuleNode, rule_entry
from andor.support.errors import ProblemError
from andor.support.wording import cycle_name, quote, suggest

MAX_VOTE_NODES = 500_000  # "k of n" takes k * (n - k + 1)

_REFERENCES = ("gate", "basic-event", "house-event", "event")
_CONNECTIVES = ("and", "or", "atleast")
_NEGATING = ("not", "xor", "nand", "nor", "iff", "imply", "cardinality")
_DEFINITIONS = ("define-gate", "define-basic-event", "define-house-event")
_CONTAINERS = ("define-fault-tree", "define-component", "model-data")
_PHASES = ("define-alignment", "define-mission", "define-phase")
_UNREAD = ("include", "define-substitution", "define-ccf-group", "set-house-event")
_REMARKS = ("label", "attributes")


Scope: TypeAlias = tuple[str, ...]  # the names of a fault tree and of the components within it


@attrs.define
class _Gate:
    least: int
    inputs: list[str]
    negating: str | None = None
    most: int = 0


def read(source: Source) -> tuple[AndOrGraph, bool]:
    """Build a graph whose goals are the basic events, at cost 1, under the shared measure."""
    tree = _FaultTree(parse_xml(source.content(), "opsa-mef"))
    used = {name for gate in tree.gates.values() for name in gate.inputs}
    tops = [name for name in tree.gates if name not in used and name not in tree.houses]
    tree.fold_constants()
    graph = graph_of(tree.listing(), measure="shared", notation="gates")
    if len(tops) == 1:
        graph.graph["start"] = tops[0]
    return graph, False


class _FaultTree:
    def __init__(self, model: Element) -> None:
        self.defined: dict[str, Element] = {}  # by node: a public name, or a private one's path
        self._scopes: dict[str, Scope] = {}
        self._by_path: dict[str, str] = {}
        self._collect(model, (), "public")
        self.gates: dict[str, _Gate] = {}
        self.events: dict[str, None] = {}  # the basic events that a gate refers to
        self.houses = {n for n, each in self.defined.items() if each.tag == "define-house-event"}
        self._defines_events = any(e.tag == "define-basic-event" for e in self.defined.values())
        for name, definition in self.defined.items():
            formulas = [each for each in definition.children if each.tag not in _REMARKS]
            if name in self.houses and not formulas:
                self.gates[name] = _Gate(1, [])  # false unless it says otherwise
            elif definition.tag != "define-basic-event":
                if len(formulas) != 1:
                    raise definition.refusal(f"{quote(name)} needs exactly one formula")
                self._add_gate(name, formulas[0], self._scopes[name])
        if self.gates.keys() <= self.houses:
            raise ProblemError("the file defines no gate")

    def _collect(self, container: Element, scope: Scope, inherited: str) -> None:
        for element in container.children:
            role = element.attributes.get("role", inherited).strip().lower()
            if role not in ("public", "private"):
                raise element.refusal(f"a role is public or private, not {quote(role)}")
            if element.tag in _CONTAINERS + _PHASES:
                name = tidy(element.attributes.get("name", ""))
                self._collect(element, (*scope, name) if name else scope, role)
            elif element.tag in _DEFINITIONS:
                name = tidy(element.require("name"))
                path = ".".join((*scope, name))
                node = name if role == "public" else path
                if first := self.defined.get(self._by_path.get(path, node)):
                    raise element.refusal(f"{quote(name)} is already defined on line {first.line}")
                self.defined[node], self._scopes[node], self._by_path[path] = element, scope, node
            elif element.tag in _UNREAD:
                raise element.refusal(f"<{element.tag}> would change the cut sets, and is not read")
            elif meant := misspelt(element.tag, _DEFINITIONS + _CONTAINERS):
                raise element.refusal(f"unknown <{element.tag}>; did you mean <{meant}>?")

    def _add_gate(self, name: str, formula: Element, scope: Scope) -> None:
        if formula.tag == "constant":
            value = formula.require("value").strip().lower()
            if value not in ("true", "false"):
                raise formula.refusal(f"a constant is true or false, not {quote(value)}")
            self.gates[name] = _Gate(0 if value == "true" else 1, [])
        elif formula.tag in _REFERENCES:
            self.gates[name] = _Gate(1, [self._referent(formula, scope)])
        elif formula.tag in _CONNECTIVES + _NEGATING:
            self.gates[name] = gate = _Gate(1, [])
            for number, argument in enumerate(formula.children, 1):
                if argument.tag in _REFERENCES:
                    gate.inputs.append(self._referent(argument, scope))
                else:
                    gate.inputs.append(self._unused(f"{name} / {argument.tag} {number}"))
                    self._add_gate(gate.inputs[-1], argument, scope)
            _set_threshold(name, gate, formula)
        else:
            hint = suggest(formula.tag, _CONNECTIVES + _REFERENCES)
            raise formula.refusal(f"gate {quote(name)} has an unknown {quote(formula.tag)}{hint}")

    def _unused(self, name: str) -> str:
        while name in self.defined or name in self.gates or name in self.events:
            name += "'"
        return name

    def _referent(self, reference: Element, scope: Scope) -> str:
        """Look in the container itself, among public names and full paths, and then further out."""
        name = tidy(reference.require("name"))
        kind = reference.attributes.get("type", reference.tag).strip().lower()
        depths = len(scope), 0, *range(len(scope) - 1, 0, -1)
        local, *others = (self._by_path.get(".".join((*scope[:n], name))) for n in depths)
        found = [
            node for node in (local, name, *others) if node is not None and node in self.defined
        ]
        # A basic event needs no definition, but a path leads to one.
        may_be_new = kind == "basic-event" or (kind == "event" and not self._defines_events)
        node = next((n for n in found if kind in ("event", self._kind(n))), None)
        if node is None and found:
            raise reference.refusal(f"{quote(name)} is a {self._kind(found[0])}, not {quote(kind)}")
        if node is None and ("." in name or not may_be_new):
            paths = [path for path in self._by_path if path.endswith(f".{name}")]
            hint = suggest(paths[0], paths) if paths else suggest(name, self.defined)
            raise reference.refusal(f"{kind} {quote(name)} is not defined{hint}")
        if node is None or self._kind(node) == "basic-event":
            self.events[node or name] = None
        return node or name

    def _kind(self, node: str) -> str:
        return self.defined[node].tag.removeprefix("define-")

    def fold_constants(self) -> None:
        """Drop inputs that are always or never true, which must not turn up in a cut set."""
        inputs = {name: gate.inputs for name, gate in self.gates.items()}
        try:
            order = list(TopologicalSorter(inputs).static_order())
        except CycleError as error:
            raise ProblemError(
                f"the gates {cycle_name(error.args[1][:0:-1])} form a cycle"
            ) from None
        constants: dict[str, bool] = {}
        for name in order:
            if (gate := self.gates.get(name)) and not gate.negating:
                gate.least -= sum(constants.get(each, False) for each in gate.inputs)
                gate.inputs = [each for each in gate.inputs if each not in constants]
                if not 0 < gate.least <= len(gate.inputs):
                    constants[name], gate.inputs = gate.least <= 0, []

    def listing(self) -> Listing:
        """List the gates and the basic events."""
        votes = [gate for gate in self.gates.values() if 1 < gate.least < len(gate.inputs)]
        if sum(g.least * (len(g.inputs) - g.least + 1) for g in votes) > MAX_VOTE_NODES:
            raise ProblemError(f"the atleast gates need over the limit of {MAX_VOTE_NODES:,} nodes")
        listing: Listing = {}
        switches = {each for gate in self.gates.values() for each in gate.inputs}
        for name, gate in self.gates.items():
            if name in self.houses and name not in switches:
                continue
            if gate.negating:
                symbol = {"kind": "and", "connective": gate.negating, "inputs": tuple(gate.inputs)}
                if gate.negating == "cardinality":
                    symbol |= {"at_least": gate.least, "at_most": gate.most}
                listing[name] = symbol, {each: {"weight": 0} for each in gate.inputs}
            elif gate.least <= 0:  # it holds with no event at all, so it belongs in no cut set
                listing[name] = {"goal": True, "cost": 0, "always_holds": True}, {}
            elif 1 < gate.least < len(gate.inputs):
                self._list_vote(listing, name, gate)
            else:
                kind = "or" if gate.least == 1 else "and"
                listing[name] = {"kind": kind}, {each: {"weight": 0} for each in gate.inputs}
        listing |= {name: ({"goal": True, "cost": 1}, {}) for name in self.events}
        for name in self.defined.keys() & listing.keys():
            for each in self.defined[name].children:
                if each.tag == "label":
                    listing[name][0]["label"] = " ".join(each.text.split())
                elif each.tag == "float":
                    listing[name][0]["probability"] = float(each.require("value"))
        return listing

    def _list_vote(self, listing: Listing, name: str, gate: _Gate) -> None:
        """List "k of the last n" as the first of them with k - 1 of the rest, or k of the rest."""

        def vote(k: int, n: int) -> str:
            if n == len(gate.inputs):
                return name
            return gate.inputs[-1] if n == 1 else self._unused(f"{name} / {k} of last {n}")

        for k in range(gate.least, 0, -1):
            for n in range(len(gate.inputs) - gate.least + k, max(k, 2) - 1, -1):
                node, first = vote(k, n), gate.inputs[-n]
                ways = [[first, vote(k - 1, n - 1)] if k > 1 else [first]]
                if n > k:
                    ways.append([vote(k, n - 1)])
                listing[node] = {"kind": "or", "auxiliary": True}, {}
                for parts in ways:
                    option: str | RuleNode = parts[0]
                    if len(parts) > 1:
                        option = RuleNode(node, 0)
                        listing[option] = rule_entry(node, Rule(parts))
                        listing[option][0]["auxiliary"] = True
                    listing[node][1][option] = {"weight": 0}
        symbol = {"connective": "atleast", "inputs": tuple(gate.inputs), "at_least": gate.least}
        listing[name] = {"kind": "or", **symbol}, listing[name][1]


def _set_threshold(name: str, gate: _Gate, formula: Element) -> None:
    given, gate.inputs = len(gate.inputs), list(dict.fromkeys(gate.inputs))
    if not given:
        raise formula.refusal(f"gate {quote(name)} has no inputs")
    if formula.tag in _NEGATING:
        gate.negating = formula.tag
        if formula.tag == "cardinality":
            gate.least, gate.most = int(formula.require("min")), int(formula.require("max"))
    elif formula.tag == "and":
        gate.least = len(gate.inputs)
    elif formula.tag == "atleast":
        least = formula.require("min").strip()
        if not (least.isdecimal() and len(least) < 10 and 1 <= int(least) <= given):
            raise formula.refusal(
                f"gate {quote(name)}: min must be from 1 to its {given} inputs, not {quote(least)}"
            )
        if len(gate.inputs) < given:
            raise formula.refusal(f"gate {quote(name)} would count one of its inputs twice")
        gate.least = int(least)
