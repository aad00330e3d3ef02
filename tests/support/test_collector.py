"""Runs hold off full collections, which ignore time limits, and leave the collector as it was."""

import gc
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import networkx as nx
import pytest

import andor

QUESTIONS = [
    andor.astar,
    andor.ida_star,
    andor.ao_star,
    andor.lao_star,
    andor.proof_number,
    andor.backtracking,
    andor.explain,
    andor.minimal_sets,
    partial(andor.solve, measure="shared"),
]


@pytest.fixture
def eager_collector():
    """The generations that were collected, by a collector that is keen on full collections."""
    usual, collected = gc.get_threshold(), []

    def note(phase, info):
        if phase == "start":
            collected.append(info["generation"])

    gc.freeze()  # a full collection waits for a share of all older objects
    gc.collect()
    gc.set_threshold(50, 1, 1)
    gc.callbacks.append(note)
    yield collected
    gc.callbacks.remove(note)
    gc.set_threshold(*usual)
    gc.unfreeze()


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="its collector may have no full passes")
@pytest.mark.parametrize("question", QUESTIONS)
def test_only_full_collections_are_held_off_and_only_during_the_run(question, eager_collector):
    def generations_collected():
        eager_collector.clear()
        kept = [[] for _ in range(20_000)]
        return set(eager_collector[: len(kept)])

    during = []

    def successors(_):
        during.append(generations_collected())
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        question(andor.Problem(0, successors, -1, kind=lambda _: "or"), time_limit=60)
    assert during == [{0, 1}]
    assert 2 in generations_collected()


def test_threads_leave_the_collector_as_it_was():
    graph = nx.path_graph(3, nx.DiGraph)
    before, interval = (gc.isenabled(), gc.get_threshold()), sys.getswitchinterval()

    def work(_):
        for _ in range(400):
            assert len(andor.ao_star(graph, 0, 2).solution) == 3
            assert andor.solved_labeling(graph, goal=2)[0] == "solved"

    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(work, range(6)))
    finally:
        sys.setswitchinterval(interval)
    assert (gc.isenabled(), gc.get_threshold()) == before
