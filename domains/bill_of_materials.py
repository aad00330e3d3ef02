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


def dairy() -> andor.AndOrGraph:
    """Return a dairy for :func:`andor.plan`, with batches, packs, a by-product, a tool and a loop.

    Yoghurt is made from a little yoghurt, so the first must be bought.
    """
    graph = andor.AndOrGraph(start="hamper")
    graph.add_rule("hamper", {"butter": 1, "scone": 4, "yoghurt": 2}, cost=1, label="pack")
    graph.add_rule("butter", {"milk": 5}, 1, "beat", 2, also={"buttermilk": 3}, tools=["churn"])
    graph.add_rule("scone", {"flour": 1, "buttermilk": 2}, cost=2, label="bake", makes=12)
    graph.add_rule("yoghurt", {"yoghurt": 1, "milk": 2}, label="culture", makes=6)
    graph.add_rule("flour", cost=6, label="sack", makes=5)
    prices = {"milk": 1, "butter": 7, "buttermilk": 2, "yoghurt": 2, "churn": 12, "flour": 4}
    for item, price in prices.items():
        graph.add_goal(item, price)
    return graph
