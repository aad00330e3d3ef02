"""Random small orders, a replay and a brute force that know nothing of the planner."""

import heapq
import math
import random
from collections import Counter

import andor


def random_order(seed):
    """Return rules as dicts of add_rule's arguments, labelled by their places; want; and stock."""
    rng = random.Random(seed)
    items = "abcde"[: rng.randint(3, 5)]

    def some(least, most, largest):
        return {i: rng.randint(1, largest) for i in rng.sample(items, rng.randint(least, most))}

    rules = []
    for _ in range(rng.randint(3, 7)):
        rule = {"problem": rng.choice(items), "parts": some(1, 2, 3), "makes": rng.randint(1, 4)}
        rule["cost"] = rng.choice([0, 1, 1, 2, 3])
        if rng.random() < 0.35:
            rule["also"] = some(1, 1, 3)
        if rng.random() < 0.25:
            rule["tools"] = list(some(1, 1, 1))
        rules.append(rule)
    for item in some(0, 3, 1):
        rules.append({"problem": item, "parts": {}, "makes": rng.choice([1, 1, 3])})
        rules[-1]["cost"] = rng.randint(3, 12)
    for label, rule in enumerate(rules):
        rule["label"] = label
        if rng.random() < 0.12:
            rule["min_runs"] = rng.randint(2, 3)
        if rng.random() < 0.12:
            rule["max_runs"] = rng.randint(3, 4)
    return rules, some(1, 2, 6), some(0, 2, 3)


def graph_of(rules):
    graph = andor.AndOrGraph()
    graph.add_nodes_from("abcde")
    for rule in rules:
        graph.add_rule(**rule)
    return graph


def after_a_run(rule, held):
    """Return what is held after one run, or None if something is not at hand."""
    held = Counter(held)
    held.subtract(rule["parts"])
    if min(held.values(), default=0) < 0 or any(held[t] < 1 for t in rule.get("tools", ())):
        return None
    return held + Counter({rule["problem"]: rule["makes"]}) + Counter(rule.get("also", {}))


def keeps_limits(rule, runs):
    return not runs or rule.get("min_runs", 0) <= runs <= rule.get("max_runs", math.inf)


def replay(rules, plan, want, stock):
    """Carry a plan out run by run, and check all that it says."""
    held, runs = Counter(stock), Counter()
    for step in plan.steps:
        rule = rules[step.label]
        assert step.runs == int(step.runs) > 0
        assert step.cost == rule["cost"] * step.runs
        assert step.takes == {item: n * step.runs for item, n in rule["parts"].items()}
        runs[step.label] += step.runs
        for _ in range(step.runs):
            held = after_a_run(rule, held)
            assert held is not None
    assert all(keeps_limits(rule, runs[rule["label"]]) for rule in rules)
    assert held >= Counter(want)
    assert plan.leftovers == held - Counter(want)
    assert plan.cost == sum(step.cost for step in plan.steps)
    return runs


def cheapest(rules, want, stock, most=14, within=None, patience=4000):
    """Return the least cost with at most ``most`` of each item, by Dijkstra over inventories.

    ``within`` caps each rule's runs, and asks for fewer in all. None means too many inventories.
    """
    first = (tuple(sorted(stock.items())), (0,) * len(rules))
    heap, seen = [(0, first)], set()
    while heap and len(seen) < patience:
        cost, state = heapq.heappop(heap)
        if state in seen:
            continue
        seen.add(state)
        held, runs = Counter(dict(state[0])), state[1]
        if held >= Counter(want) and all(map(keeps_limits, rules, runs)):
            if within is None or sum(runs) < within.total():
                return cost
        for at, rule in enumerate(rules):
            cap = rule.get("max_runs", math.inf) if within is None else within[at]
            if runs[at] < cap and (after := after_a_run(rule, held)) is not None:
                counted = runs[at] + (cap < math.inf or runs[at] < rule.get("min_runs", 0))
                kept = tuple(sorted((item, min(n, most)) for item, n in after.items()))
                heapq.heappush(
                    heap, (cost + rule["cost"], (kept, (*runs[:at], counted, *runs[at + 1 :])))
                )
    return None if heap else math.inf
