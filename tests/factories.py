"""Minecraft's orders and Factorio's steady states, as rules for add_rule."""

import csv
import gzip
import json
from collections import Counter

import andor


def graph_of(rules):
    graph = andor.AndOrGraph()
    for rule in rules:
        graph.add_rule(**rule)
    return graph


def minecraft(data):
    """Return the rules with their real yields, each labelled by its place, and the orders."""
    folder = data / "minecraft"
    names = {item["id"]: item["name"] for item in json.loads((folder / "items.json").read_bytes())}
    recipes = json.loads(gzip.decompress((folder / "recipes.json.gz").read_bytes()))
    rules = []
    for number, item in names.items():
        ways = recipes.get(str(number), [])
        for way in ways:
            rows = way.get("inShape") or [way["ingredients"]]
            parts = Counter(names[slot] for row in rows for slot in row if slot is not None)
            if makes := way["result"]["count"]:
                rules.append({"problem": item, "parts": dict(parts), "cost": 1, "makes": makes})
        rules.append({"problem": item, "parts": {}, "cost": 100 if ways else 1, "makes": 1})
    labelled = [rule | {"label": label} for label, rule in enumerate(rules)]
    return labelled, json.loads((folder / "orders.json").read_bytes())


def factorio(data):
    """Return the rules, and what one of each item costs in a steady state."""
    folder = data / "factorio"
    given = json.loads((folder / "recipes.json").read_bytes())
    rules = [{"problem": item, "cost": price} for item, price in given["prices"].items()]
    for recipe in given["recipes"]:
        (item, makes), *others = recipe["gives"].items()
        rules.append({"problem": item, "parts": recipe["takes"], "makes": makes})
        rules[-1] |= {"also": dict(others), "label": recipe["name"]}
    with (folder / "expected.csv").open(newline="") as file:
        return rules, {row["item"]: float(row["steady_cost"]) for row in csv.DictReader(file)}
