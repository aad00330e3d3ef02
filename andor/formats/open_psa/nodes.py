"""Gates as the nodes of a graph."""

from andor.formats.open_psa.gates import Gate, Gates
from andor.model.attributes import Attributes
from andor.model.listings import Listing
from andor.model.rules import Rule, RuleNode, rule_entry
from andor.support.errors import ProblemError

MAX_VOTE_NODES = 500_000  # "k of n" takes k * (n - k + 1)


def listing_of_gates(tree: Gates) -> Listing:
    """List the gates. One that negates is an AND node, of which ``connective`` tells the truth."""
    votes = {name: gate for name, gate in tree.gates.items() if _is_vote(gate)}
    if sum(g.least * (len(g.inputs) - g.least + 1) for g in votes.values()) > MAX_VOTE_NODES:
        raise ProblemError(f"the atleast gates need over the limit of {MAX_VOTE_NODES:,} nodes")
    listing: Listing = {}
    for name, gate in tree.gates.items():
        attributes: Attributes = {"kind": "or" if gate.least == 1 else "and"}
        if name in votes:
            listing |= _vote(tree, name, gate)
            continue
        if gate.negates:
            attributes = {"kind": "and", "connective": gate.connective, "inputs": (*gate.inputs,)}
            if gate.connective == "cardinality":
                attributes |= {"at_least": gate.least, "at_most": gate.most}
        elif gate.least == 0:  # it holds with no event at all, so it belongs in no cut set
            attributes = {"goal": True, "cost": 0, "always_holds": True}
        listing[name] = attributes, {each: {"weight": 0} for each in gate.inputs}
    return listing


def _is_vote(gate: Gate) -> bool:
    return 1 < gate.least < len(gate.inputs) and not gate.negates


def _vote(tree: Gates, name: str, gate: Gate) -> Listing:
    """List "k of the last n" as the first of them with k - 1 of the rest, or k of the rest."""
    names = {(gate.least, len(gate.inputs)): name, (1, 1): gate.inputs[-1]}

    def vote(k: int, n: int) -> str:
        if (k, n) not in names:
            names[k, n] = tree.unused(f"{name} / {k} of last {n}")
        return names[k, n]

    listing: Listing = {}
    for k in range(gate.least, 0, -1):
        for n in range(len(gate.inputs) - gate.least + k, max(k, 2) - 1, -1):
            node, first = vote(k, n), gate.inputs[-n]
            options: list[str | RuleNode] = [first if k == 1 else RuleNode(node, 0)]
            options += [vote(k, n - 1)] if n > k else []
            listing[node] = {"kind": "or", "auxiliary": True}, {o: {"weight": 0} for o in options}
            if k > 1:
                attributes, links = rule_entry(node, Rule([first, vote(k - 1, n - 1)]))
                listing[options[0]] = attributes | {"auxiliary": True}, links
    symbol = {"connective": "atleast", "inputs": (*gate.inputs,), "at_least": gate.least}
    return listing | {name: ({"kind": "or", **symbol}, listing[name][1])}
