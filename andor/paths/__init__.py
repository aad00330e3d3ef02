"""Searches of state spaces, where a solution is a path."""

from andor.paths.blind import breadth_first, depth_first, iterative_deepening
from andor.paths.bounded import beam, dynamic_astar, focal
from andor.paths.informed import astar, bf_star, greedy, uniform_cost
from andor.paths.little_memory import branch_and_bound, ida_star
from andor.paths.two_way import bidirectional

__all__ = [
    "astar",
    "beam",
    "bf_star",
    "bidirectional",
    "branch_and_bound",
    "breadth_first",
    "depth_first",
    "dynamic_astar",
    "focal",
    "greedy",
    "ida_star",
    "iterative_deepening",
    "uniform_cost",
]
