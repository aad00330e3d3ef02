import random
from fractions import Fraction

import pytest

import andor
from andor.kernel.and_or.top_down import TopDown
from andor.reduction import history


def deep_graph(seed):
    """Mostly a tree, with close options, counts, wild estimates, and a few links across or back."""
    rng = random.Random(seed)
    number = rng.choice([int, lambda n: n / 8, lambda n: Fraction(n, 3)])
    graph, tips, made = andor.AndOrGraph(start=0), [0], 1
    while tips and made < 50:
        node = tips.pop(rng.choice([-1, -1, 0]))
        for dearness in [1, *rng.choices([1, 8, 40], k=rng.randrange(3))]:
            parts = {}
            for _ in range(rng.choice([1, 1, 2])):
                part = rng.randrange(made) if rng.random() < seed % 3 / 20 else made
                parts[part] = rng.choice([1, 1, 1, 2])
                if part == made:
                    tips.append(part)
                    made += 1
            graph.add_rule(node, parts, cost=number(rng.randrange(9 * dearness)))
    for tip in tips:
        if rng.random() < 0.9:
            graph.add_rule(tip, cost=number(rng.randrange(9)))
    return graph, {node: number(rng.randrange(1 + seed % 2 * 9)) for node in range(made)}


def story(result):
    steps = [(s.node, s.f, s.base.listing, [r.value for r in s.rivals[:1]]) for s in result.trace]
    return steps, result.status, result.cost, result.lower_bound, result.stats.expanded


@pytest.mark.parametrize("measure", ["sum", "max"])
def test_putting_a_revision_off_changes_no_step(monkeypatch, measure):
    limits = [{}, {"inflate": 2}, {"max_expansions": 9}, {"on_step": lambda step: step.index == 9}]
    for seed in range(60):
        graph, h = deep_graph(seed)
        stories = []
        for short in (0, 10**9):
            monkeypatch.setattr(history, "_SHORT_REVISION", short)
            result = andor.ao_star(graph, h=h, measure=measure, trace=True, **limits[seed // 2 % 4])
            stories.append(story(result))
        assert stories[0] == stories[1], seed


@pytest.mark.parametrize("price", [None, 10**6])
@pytest.mark.parametrize("parts", [[], ["screw"]])
def test_a_traced_chain_revises_in_proportion_to_its_length(monkeypatch, price, parts):
    revised = []

    class Counting(TopDown):
        def take_settled(self):
            revised.extend(settled := super().take_settled())
            return settled

    monkeypatch.setattr("andor.reduction.ao_star.run_ao_star.__defaults__", (Counting,))
    chain = andor.AndOrGraph(start=0)
    for node in range(1000):
        chain.add_rule(node, [node + 1, *parts], cost=1)
        if price:
            chain.add_rule(node, cost=price)
    chain.add_goal(1000)
    chain.add_rule("screw", cost=0)
    trace = andor.solve(chain, trace=True).trace
    assert [trace[at].f for at in (1, 500, 999)] == [1, 500, 999]
    assert 2000 < len(revised) < 20_000  # a million, with a revision at every step
