"""Fault trees: the probability and the number of cut sets, beside SCRAM (Debian's ``scram``)."""

import csv
import gzip
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import DATA, ROUNDS, at_least, at_most, duration, ratio, timed

import andor

PATIENCE = 18  # CPU seconds, which stand for SCRAM's time where it takes longer
BUILT = "The algorithm finished"  # in its log


def ours(paths):
    tree = andor.load(paths)  # afresh, so that no diagram is left from the last round
    return andor.probability(tree), andor.minimal_sets(tree).count()


def scram(paths):
    """Return SCRAM's CPU time to build its diagram of cut sets, and whether it did.

    It would go on to count them one by one, and only then find the probability.
    """
    command = ["scram", "--bdd", "--probability", "1", "--ccf", "1", "--limit-order", "1000"]
    process = subprocess.Popen(
        [*command, "--verbosity", "4", "--output-path", os.devnull, *paths],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=partial(resource.setrlimit, resource.RLIMIT_CPU, (PATIENCE, PATIENCE)),
    )
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with process:
        is_built = any(BUILT in line for line in process.stderr)
        process.kill()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    if not is_built and process.returncode not in (-signal.SIGKILL, -signal.SIGXCPU):
        sys.exit(f"SCRAM failed on {paths[0]}")
    return seconds, is_built


def best(measure):
    """Return the quickest of a few rounds; of one, if it is long."""
    first = measure()
    return min([first, *(measure() for _ in range(ROUNDS - 1) if first[0] < 1)])


def unpacked(path, folder):
    if path.suffix != ".gz":
        return path
    plain = Path(folder, path.stem)
    plain.write_bytes(gzip.decompress(path.read_bytes()))
    return plain


def fault_trees():
    if not shutil.which("scram"):
        sys.exit("SCRAM is absent; on Debian: apt install scram")
    races = []
    with (DATA / "risk" / "expected.csv").open() as file, tempfile.TemporaryDirectory() as folder:
        for row in csv.DictReader(file):
            paths = [unpacked(DATA / name, folder) for name in row["files"].split()]
            seconds, (probability, count) = best(partial(timed, partial(ours, paths)))
            theirs, is_built = best(partial(scram, paths))
            expected = float(row["probability"]), int(row["minimal_cut_sets"])
            if (float(f"{probability:.6g}"), count) != expected:
                sys.exit(f"{paths[0].stem}: andor gives {probability} and {count}, not {expected}")
            over = "" if is_built else "over "
            print(f"  {paths[0].stem}: andor {duration(seconds)}, SCRAM {over}{duration(theirs)}")
            races.append({"andor": seconds, "SCRAM": theirs})
    hard = [race for race in races if race["SCRAM"] > 0.1]
    yield at_least(f"Fault trees, the {len(hard)} that take SCRAM 0.1 s", ratio(hard, "SCRAM"), 5)
    worst = min(race["SCRAM"] / race["andor"] for race in races)
    yield at_least(f"... the worst ratio of all {len(races)}", worst, 0.5)
    yield at_most("... the longest", max(race["andor"] for race in races), 60, " s")
