"""Time andor beside its peers: python benchmarks/run.py [JOB ...]

Install the peers with the `benchmark` extra, and run it while the machine is otherwise idle.
"""

import sys

import anytime_jobs
import cliffs
import costs_jobs
import expected_jobs
import path_jobs
import plan_jobs
import process_jobs
import reduction_jobs
import risk_jobs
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
        anytime_jobs.anytime_routes,
        anytime_jobs.anytime_overhead,
        expected_jobs.expected_cost,
        expected_jobs.expected_footprint,
        expected_jobs.next_best_policies,
        expected_jobs.lao_star,
        costs_jobs.forced_wins,
        costs_jobs.one_to_all,
        costs_jobs.every_node,
        costs_jobs.relaxed_table,
        costs_jobs.korf_boards,
        shared_cost.shared_cost,
        risk_jobs.fault_trees,
        plan_jobs.orders,
        plan_jobs.large_bills,
        shared_cost.set_cover,
        path_jobs.best_routes,
        path_jobs.ten_nodes,
        process_jobs.start_up,
        path_jobs.footprints,
        cliffs.cliffs,
        cliffs.questions_and_files,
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
