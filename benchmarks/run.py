"""Time andor beside its peers: python benchmarks/run.py [JOB ...]

Install the peers with the `benchmark` extra, and run it while the machine is otherwise idle.
"""

import sys

import costs_jobs
import path_jobs
import process_jobs
import reduction_jobs
import shared_cost
import survey
from harness import DATA, print_table

import andor

JOBS = {
    job.__name__: job
    for job in (
        path_jobs.live_graph,
        path_jobs.callbacks,
        path_jobs.prepared,
        reduction_jobs.egraphs,
        reduction_jobs.ao_star,
        costs_jobs.forced_wins,
        costs_jobs.one_to_all,
        costs_jobs.every_node,
        costs_jobs.relaxed_table,
        costs_jobs.korf_boards,
        shared_cost.shared_cost,
        path_jobs.ten_nodes,
        process_jobs.uncompiled,
        process_jobs.start_up,
        path_jobs.footprints,
        survey.growth,
    )
}


def main(names):
    if not set(names) <= set(JOBS):
        sys.exit(f"the jobs are: {' '.join(JOBS)}")
    if not DATA.is_dir():
        sys.exit("the real inputs are absent; set ANDOR_DATA to their folder")
    if not andor.COMPILED:
        sys.exit("the kernel is not compiled")
    rows = []
    for name in names or JOBS:
        print(name, flush=True)
        rows += JOBS[name]()
    print_table(rows)


if __name__ == "__main__":
    main(sys.argv[1:])
