"""AND-OR graphs and problem reduction: model a problem, solve it, check it, draw it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from andor.model.bases import Base, Path
from andor.model.errors import ProblemError
from andor.model.exploration import explore
from andor.model.graphs import AndOrGraph, StateSpaceGraph
from andor.model.labeling import solved_labeling
from andor.model.limits import Stats
from andor.model.measures import Measure
from andor.model.problems import Link, Problem, Reduction
from andor.model.results import Result
from andor.model.rules import Rule, RuleNode
from andor.model.trace import Step, Trace
from andor.model.trees import Occurrence, TraversalTree

if TYPE_CHECKING:
    from andor import domains, horizon, testing, verify
    from andor.comparison import compare
    from andor.drawing import draw, to_graphviz
    from andor.formats import from_table, load, save
    from andor.kernel import COMPILED
    from andor.paths import (
        astar,
        beam,
        bf_star,
        bidirectional,
        branch_and_bound,
        breadth_first,
        depth_first,
        dynamic_astar,
        focal,
        greedy,
        ida_star,
        iterative_deepening,
        uniform_cost,
    )
    from andor.prepared import Prepared, prepare
    from andor.reduction.ao_star import ao_star
    from andor.reduction.counting import count_solutions
    from andor.reduction.cut_sets import minimal_sets
    from andor.reduction.enumeration import solutions
    from andor.reduction.explanation import explain
    from andor.reduction.gbf_star import gbf_star
    from andor.reduction.lao_star import lao_star
    from andor.reduction.proof_number import proof_number
    from andor.solving import solve

__all__ = [
    "COMPILED",
    "AndOrGraph",
    "Base",
    "Link",
    "Measure",
    "Occurrence",
    "Path",
    "Prepared",
    "Problem",
    "ProblemError",
    "Reduction",
    "Result",
    "Rule",
    "RuleNode",
    "StateSpaceGraph",
    "Stats",
    "Step",
    "Trace",
    "TraversalTree",
    "ao_star",
    "astar",
    "beam",
    "bf_star",
    "bidirectional",
    "branch_and_bound",
    "breadth_first",
    "compare",
    "count_solutions",
    "depth_first",
    "domains",
    "draw",
    "dynamic_astar",
    "explain",
    "explore",
    "focal",
    "from_table",
    "gbf_star",
    "greedy",
    "horizon",
    "ida_star",
    "iterative_deepening",
    "lao_star",
    "load",
    "minimal_sets",
    "prepare",
    "proof_number",
    "save",
    "solutions",
    "solve",
    "solved_labeling",
    "testing",
    "to_graphviz",
    "uniform_cost",
    "verify",
]

# Everything beyond the model is imported on first use, which keeps `import andor` quick.
_SUBMODULES = ("domains", "horizon", "testing", "verify")
_HOMES = {
    "comparison": "compare",
    "drawing": "draw to_graphviz",
    "formats": "from_table load save",
    "kernel": "COMPILED",
    "paths": "astar beam bf_star bidirectional branch_and_bound breadth_first depth_first "
    "dynamic_astar focal greedy ida_star iterative_deepening uniform_cost",
    "prepared": "Prepared prepare",
    "reduction.ao_star": "ao_star",
    "reduction.counting": "count_solutions",
    "reduction.cut_sets": "minimal_sets",
    "reduction.enumeration": "solutions",
    "reduction.explanation": "explain",
    "reduction.gbf_star": "gbf_star",
    "reduction.lao_star": "lao_star",
    "reduction.proof_number": "proof_number",
    "solving": "solve",
}

if not TYPE_CHECKING:  # a type checker should still catch a misspelt name

    def __getattr__(name: str) -> Any:
        if name in _SUBMODULES:
            return import_module(f"andor.{name}")
        for home, names in _HOMES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"andor.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'andor' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
