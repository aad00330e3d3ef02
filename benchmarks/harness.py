"""Timing, memory and tables, for every benchmark."""

import gc
import math
import os
import sys
import time
import tracemalloc
from pathlib import Path

DATA = Path(os.environ.get("ANDOR_DATA", Path(__file__).parents[2] / "shared" / "data"))
ROUNDS = 3


def timed(work):
    """Return the CPU seconds of one call, and its answer."""
    gc.collect()
    started = time.process_time()
    answer = work()
    return time.process_time() - started, answer


def race(name, contenders, per=1, read=list):
    """Run each contender in turn, a few times over; check that they agree; return the best times.

    ``read`` turns what a contender returns into a list of costs. ``per`` divides the times.
    """
    best = dict.fromkeys(contenders, math.inf)
    answers = {}
    for _ in range(ROUNDS):
        for who, work in contenders.items():
            seconds, answer = timed(work)
            answers[who] = read(answer)
            best[who] = min(best[who], seconds / per)
    ours = answers["andor"]
    for who, theirs in answers.items():
        if not all(math.isclose(a, b, rel_tol=1e-9) for a, b in zip(ours, theirs, strict=True)):
            sys.exit(f"{name}: andor gives {ours}, but {who} gives {theirs}")
    print(f"  {name}: " + ", ".join(f"{who} {duration(s)}" for who, s in best.items()), flush=True)
    return best


def ratio(races, *peers):
    """Return the geometric mean, over races, of the quickest named peer's time over andor's."""
    ratios = [min(r[peer] for peer in peers if peer in r) / r["andor"] for r in races]
    return math.prod(ratios) ** (1 / len(ratios))


def memory(work):
    """Return the bytes that a call's answer keeps, the most held at once, and the answer."""
    gc.collect()
    tracemalloc.start()
    answer = work()
    gc.collect()
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return kept, peak, answer


def duration(seconds):
    if seconds < 1e-3:
        return f"{seconds * 1e6:.1f} µs"
    return f"{seconds * 1e3:.2f} ms" if seconds < 1 else f"{seconds:.2f} s"


def at_least(work, measured, target):
    """Return a row of the table for a ratio."""
    return work, f"{measured:.2f}x", f"{target:g}x", measured >= target


def at_most(work, measured, target, unit):
    """Return a row of the table for a cost."""
    return work, f"{measured:.3g}{unit}", f"at most {target:g}{unit}", measured <= target


def print_table(rows):
    print("\n| Work | Measured | Target | Met |\n|---|---|---|---|")
    for work, measured, target, met in rows:
        print(f"| {work} | {measured} | {target} | {'yes' if met else '**no**'} |")
