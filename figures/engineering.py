"""Invented fault trees, e-graphs and a bill of materials, for the gallery."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import andor


def _loaded(name: str, text: str) -> Any:
    with TemporaryDirectory() as folder:
        Path(folder, name).write_text(text, "utf-8")
        return andor.load(Path(folder, name))


def fault_tree(gates: dict[str, tuple[str, str, str]], events: dict[str, tuple[str, float]]) -> Any:
    """Load gates, each (description, connective, inputs), and events as an Open-PSA model."""
    model = ""
    for name, (label, connective, inputs) in gates.items():
        references = "".join(f'<event name="{each}"/>' for each in inputs.split())
        formula = f"<{connective}>{references}</{connective.split()[0]}>"
        model += f'<define-gate name="{name}"><label>{label}</label>{formula}</define-gate>'
    for name, (label, chance) in events.items():
        facts = f'<label>{label}</label><float value="{chance}"/>'
        model += f'<define-basic-event name="{name}">{facts}</define-basic-event>'
    tree = f'<define-fault-tree name="tree">{model}</define-fault-tree>'
    return _loaded("tree.xml", f"<opsa-mef>{tree}</opsa-mef>")


def cooling() -> Any:
    """A vote, and a gate that two others share."""
    gates = {
        "TOP": ("The tank overheats", "or", "FLOW ALARM"),
        "FLOW": ("No coolant flows", "and", "A B"),
        "A": ("Line A is dry", "or", "PA POWER"),
        "B": ("Line B is dry", "or", "PB POWER"),
        "POWER": ("The pumps have no power", "and", "GRID GEN"),
        "ALARM": ("The heat goes unnoticed", 'atleast min="2"', "S1 S2 S3"),
    }
    events = {f"S{n}": (f"Sensor {n} sticks", 0.004) for n in (1, 2, 3)}
    events |= {f"P{line}": (f"Pump {line} seizes", 0.01) for line in "AB"}
    events |= {"GRID": ("The mains fail", 0.05), "GEN": ("The generator does not start", 0.02)}
    return fault_tree(gates, events)


def halving() -> Any:
    """The e-graph of (a * 2) / 2, once rewriting has shown that it is a."""
    enodes = {
        "a": ("a", "A", [], 1),
        "one": ("1", "One", [], 1),
        "two": ("2", "Two", [], 1),
        "double": ("*", "Double", ["a", "two"], 4),
        "shift": ("<<", "Double", ["a", "one"], 1),
        "halve": ("/", "A", ["double", "two"], 8),
        "ratio": ("/", "One", ["two", "two"], 8),
        "scale": ("*", "A", ["a", "one"], 4),
        "sum": ("+", "Sum", ["double", "halve"], 1),
    }
    nodes = {
        name: dict(zip(("op", "eclass", "children", "cost"), enode, strict=True))
        for name, enode in enodes.items()
    }
    return _loaded("egraph.json", json.dumps({"nodes": nodes, "root_eclasses": ["Sum"]}))


# Each assembly with the cost of making it, and its parts: a count, a name, and a price if bought.
_BICYCLE = """
bicycle 30: frame set, front wheel, rear wheel, drivetrain, 2 brake, cockpit, seating, lighting
frame set 12: frame, fork, headset, seat clamp 3
frame 60: top tube 9, down tube 11, seat tube 9, head tube 6, 2 chain stay 5, 2 seat stay 4
fork 18: steerer 7, crown 6, 2 fork blade 5, 2 dropout 2
headset 2: 2 headset cup 3, 2 headset bearing 4, top cap 1, 3 spacer 0.5
front wheel 14: front hub, rim 19, 32 spoke 0.4, 32 nipple 0.1, tyre set
rear wheel 16: rear hub, rim 19, 36 spoke 0.4, 36 nipple 0.1, tyre set
front hub 4: front shell 8, front axle 3, 2 hub bearing 2.5, skewer 4
rear hub 6: rear shell 11, rear axle 4, 2 hub bearing 2.5, freehub 14, skewer 4
tyre set 1: tyre 17, inner tube 4, rim tape 1
drivetrain 10: crankset, bottom bracket 15, chain 12, cassette, derailleur, 2 pedal
crankset 3: left crank 9, right crank 12, 2 chainring 8, 5 ring bolt 0.3
cassette 2: 9 sprocket 2, 8 shim 0.2, lockring 1.5
derailleur 7: cage 5, 2 jockey wheel 2, linkage 9, return spring 1, 2 limit screw 0.1
pedal 2: pedal body 4, spindle 3, 2 reflector 0.4
brake 4: caliper, lever 7, inner cable 1.5, housing 2
caliper 3: 2 brake arm 4, 2 brake pad 2, pivot bolt 0.6, brake spring 0.5
cockpit 5: handlebar 16, stem, 2 grip 3, 2 shifter 13, bell 3
stem 1: stem body 9, face plate 2, 6 stem bolt 0.2
seating 2: saddle, seat post 11
saddle 6: saddle shell 5, foam 2, cover 4, 2 rail 2
lighting 4: head lamp 18, tail lamp 9, dynamo 24, 2 wire 1
"""


def bicycle() -> Any:
    """Nearly a hundred parts, of which three assemblies can also be bought."""
    graph = andor.AndOrGraph(start="bicycle")
    for line in _BICYCLE.strip().splitlines():
        head, listed = line.split(": ")
        assembly, cost = head.rsplit(" ", 1)
        parts = {}
        for words in map(str.split, listed.split(", ")):
            count = int(words.pop(0)) if words[0].isdigit() else 1
            price = float(words.pop()) if words[-1][0].isdigit() else None
            parts[" ".join(words)] = count
            if price is not None:
                graph.add_goal(" ".join(words), price)
        graph.add_rule(assembly, parts, int(cost), "assemble")
    for assembly, price in {"fork": 52, "saddle": 18, "cassette": 21}.items():
        graph.add_goal(assembly, price)
    return graph
