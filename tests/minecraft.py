"""Minecraft's crafting recipes as AND-OR graphs, one for each column of the expected answers.

An item is an OR node named as in the game, and a recipe is a rule with one part per filled slot.
The graphs have no start.
"""

import csv
import gzip
import json
import math

import andor

COLUMNS = ("sum_cost", "min_depth", "sum_cost_buy100")


def recipes(data):
    """Each item's recipes, as lists of parts. The yield is ignored."""
    folder = data / "minecraft"
    names = {item["id"]: item["name"] for item in json.loads((folder / "items.json").read_bytes())}
    found = {name: [] for name in names.values()}
    for item, ways in json.loads(
        gzip.decompress((folder / "recipes.json.gz").read_bytes())
    ).items():
        for way in ways:
            rows = way.get("inShape") or [way["ingredients"]]
            parts = [names[slot] for row in rows for slot in row if slot is not None]
            found[names[int(item)]].append(parts)
    return found


def graph(data, column="sum_cost"):
    """The graph in which each item's optimal cost is its figure in ``column``."""
    depth = column == "min_depth"
    crafting = andor.AndOrGraph(measure="max" if depth else "sum")
    for item, ways in recipes(data).items():
        for parts in ways:
            crafting.add_rule(item, parts, cost=1)
        if not ways:
            crafting.add_goal(item, cost=0 if depth else 1)
        elif column == "sum_cost_buy100":
            crafting.add_goal(item, cost=100)
    return crafting


def expected(data, column="sum_cost"):
    """Each item's figure in ``column``: infinite where every way to make it is circular."""
    with (data / "minecraft" / "expected.csv").open(newline="") as file:
        return {
            row["name"]: math.inf if row[column] == "inf" else int(row[column])
            for row in csv.DictReader(file)
        }
