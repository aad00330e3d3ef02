"""A bill of materials: make or buy each part of a product, at the least cost.

>>> import andor
>>> from andor.domains import bill_of_materials
>>> andor.solve(bill_of_materials.cart()).shopping_list
{'plank': 12}
"""

from typing import Any

import andor


def cart(wheels: int = 4, wheel_price: Any = 6, plank_price: Any = 2) -> andor.AndOrGraph:
    """Return a cart, whose wheels may be bought, or carved from planks."""
    graph = andor.AndOrGraph(start="cart")
    graph.add_rule("cart", {"frame": 1, "wheel": wheels}, cost=2, label="assemble")
    graph.add_rule("frame", {"plank": 4}, cost=3)
    graph.add_rule("wheel", {"plank": 2}, cost=1, label="carve")
    graph.add_goal("wheel", cost=wheel_price)
    graph.add_goal("plank", cost=plank_price)
    return graph


def gearbox(mould_price: Any = 10, kit_price: Any = 15) -> andor.AndOrGraph:
    """Return a gearbox: a kit, or two gears cast in one mould.

    Under "sum" each gear pays for the mould, and the kit wins. Under "shared" it is paid once.
    """
    graph = andor.AndOrGraph(start="gearbox")
    graph.add_rule("gearbox", ["left gear", "right gear"], label="assemble")
    graph.add_rule("gearbox", ["kit"], label="unpack")
    graph.add_rule("left gear", ["mould"], cost=1, label="cast")
    graph.add_rule("right gear", ["mould"], cost=1, label="cast")
    graph.add_goal("mould", cost=mould_price)
    graph.add_goal("kit", cost=kit_price)
    return graph
