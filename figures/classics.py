"""Problems from the textbooks, for the gallery."""

from typing import Any

import andor


def connectors() -> Any:
    """Nilsson's example for AO*. A connector costs as much as it has parts."""
    options = {0: ["1", "54"], 1: ["3", "2"], 2: ["3", "54"], 3: ["56"], 4: ["5", "8"]}
    options |= {5: ["6", "78"], 6: ["78"]}
    graph = andor.AndOrGraph(start="n0")
    for node, ways in options.items():
        for parts in ways:
            graph.add_rule(f"n{node}", [f"n{part}" for part in parts], len(parts))
    for node, h in enumerate([0, 2, 4, 4, 1, 1, 2]):
        graph.nodes[f"n{node}"]["h"] = h
    graph.add_goal("n7")
    graph.add_goal("n8")
    return graph


def vacuum() -> Any:
    """The erratic vacuum world: sucking may clean both squares, or soil a clean one."""

    def name(at: int, dirt: tuple[bool, ...]) -> str:
        squares = ["dirty" if each else "clean" for each in dirt]
        squares[at] = f"[{squares[at]}]"
        return " ".join(squares)

    graph = andor.AndOrGraph(start=name(0, (True, True)), measure="max")
    for dirt in [(True, True), (False, True), (True, False), (False, False)]:
        for at in (0, 1):
            if not any(dirt):
                graph.add_goal(name(at, dirt))
                continue
            changed = tuple(not each if square == at else each for square, each in enumerate(dirt))
            outcomes = [changed, (False, False) if dirt[at] else dirt]
            graph.add_rule(name(at, dirt), {name(at, each): 1 for each in outcomes}, 1, "Suck")
            graph.add_rule(name(at, dirt), [name(1 - at, dirt)], 1, ("Right", "Left")[at])
    return graph


def integral() -> Any:
    """Symbolic integration, by substitutions and by splitting a sum."""
    start, trig = "∫ x⁴ / (1 - x²)^(5/2) dx", "∫ sin⁴y / cos⁴y dy"
    divided = "∫ (z² - 1 + 1 / (1 + z²)) dz"
    rules = [
        (start, [trig], 1, "x = sin y"),
        (trig, ["∫ cot⁻⁴y dy"], 1, "identity"),
        (trig, ["∫ tan⁴y dy"], 1, "identity"),
        (trig, ["∫ 32 z⁴ / ((1 + z²)(1 - z²)⁴) dz"], 3, "z = tan(y/2)"),
        ("∫ tan⁴y dy", ["∫ z⁴ / (1 + z²) dz"], 1, "z = tan y"),
        ("∫ z⁴ / (1 + z²) dz", [divided], 1, "divide"),
        (divided, ["∫ z² dz", "∫ -1 dz", "∫ dz / (1 + z²)"], 1, "split"),
        ("∫ dz / (1 + z²)", ["∫ dw"], 1, "z = tan w"),
    ]
    graph = andor.AndOrGraph(start=start)
    for rule in rules:
        graph.add_rule(*rule)
    for goal in ("∫ z² dz", "∫ -1 dz", "∫ dw"):
        graph.add_goal(goal)
    for tip, h in {"∫ cot⁻⁴y dy": 7, "∫ 32 z⁴ / ((1 + z²)(1 - z²)⁴) dz": 9}.items():
        graph.nodes[tip].update(unexpanded=True, h=h)
    return graph
