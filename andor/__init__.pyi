from . import domains as domains, horizon as horizon, testing as testing, verify as verify
from .comparison import compare as compare
from .drawing import draw as draw, to_graphviz as to_graphviz
from .expected.lao_star import lao_star as lao_star
from .formats import from_table as from_table, load as load, save as save
from .improving.search import Anytime as Anytime, anytime as anytime
from .kernel import COMPILED as COMPILED
from .model.batches import batched as batched
from .model.exploration import explore as explore
from .model.graphs import AndOrGraph as AndOrGraph, StateSpaceGraph as StateSpaceGraph
from .model.measures.custom import Measure as Measure
from .model.problems import Link as Link, Problem as Problem, Reduction as Reduction
from .model.rules import Rule as Rule, RuleNode as RuleNode
from .paths.best_first import (
    astar as astar,
    bf_star as bf_star,
    greedy as greedy,
    uniform_cost as uniform_cost,
)
from .paths.bidirectional import bidirectional as bidirectional
from .paths.blind import (
    breadth_first as breadth_first,
    depth_first as depth_first,
    iterative_deepening as iterative_deepening,
)
from .paths.cost_bounded import branch_and_bound as branch_and_bound, ida_star as ida_star
from .paths.near_optimal import beam as beam, dynamic_astar as dynamic_astar, focal as focal
from .planning.plan import plan as plan
from .prepared import Prepared as Prepared, prepare as prepare
from .questions.all_costs import costs as costs, distances as distances
from .questions.counting import count_solutions as count_solutions
from .questions.enumeration import solutions as solutions
from .questions.explain import explain as explain
from .questions.labels import solved_labeling as solved_labeling
from .reduction.ao_star import ao_star as ao_star
from .reduction.gbf_star import gbf_star as gbf_star
from .reduction.proof_number import backtracking as backtracking, proof_number as proof_number
from .reduction.solve import solve as solve
from .results.bases import Base as Base, Path as Path
from .results.plans import Plan as Plan, PlanStep as PlanStep
from .results.result import Result as Result
from .results.trace import Step as Step, Trace as Trace
from .results.trees import Occurrence as Occurrence, TraversalTree as TraversalTree
from .risk.minimal_sets import MinimalSets as MinimalSets, minimal_sets as minimal_sets
from .risk.probability import (
    Importance as Importance,
    importance as importance,
    probability as probability,
)
from .support.errors import LimitError as LimitError, ProblemError as ProblemError
from .support.limits import Stats as Stats
