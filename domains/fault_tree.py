"""A fault tree: how a cooling loop can fail, and how likely that is.

>>> import andor
>>> from andor.domains import fault_tree
>>> andor.minimal_sets(fault_tree.cooling()).by_size()
{1: 1, 2: 2}
"""

from typing import Any

import andor


def cooling(
    pump: Any = 0.02, grid: Any = 0.05, diesel: Any = 0.1, leak: Any = 0.001
) -> andor.AndOrGraph:
    """Return a loop with two pumps on one power supply. The arguments are chances of failure.

    The supply is under both pumps, so multiplying their chances would flatter the design.
    """
    tree = andor.AndOrGraph(start="no cooling", notation="gates")
    tree.add_or("no cooling", ["leak", "no flow"])
    tree.add_and("no flow", ["A stands", "B stands"])
    tree.add_or("A stands", ["pump A", "no power"])
    tree.add_or("B stands", ["no power", "pump B"])
    tree.add_and("no power", ["grid", "diesel"])
    events = {"leak": leak, "pump A": pump, "pump B": pump, "grid": grid, "diesel": diesel}
    for event, probability in events.items():
        tree.add_node(event, goal=True, probability=probability)
    return tree
