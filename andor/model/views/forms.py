"""Any form of problem, with one call's arguments applied."""

from typing import TypeAlias

import networkx as nx

from andor.model.graphs import Graph
from andor.model.problems import Problem, Reduction
from andor.model.query import Query
from andor.model.views.callbacks import CallbackView, ReductionView
from andor.model.views.graph import GraphView
from andor.model.views.view import View
from andor.support.errors import ProblemError
from andor.support.limits import Budget
from andor.support.wording import quote


class Snapshot:
    """A problem in a form of its own, such as a prepared one."""

    def view(self, query: Query, budget: Budget) -> View:
        """Apply a query."""
        raise NotImplementedError


AnyProblem: TypeAlias = Graph | Problem | Reduction | Snapshot


def view_of(
    problem: AnyProblem,
    query: Query | None = None,
    budget: Budget | None = None,
    needs_start: bool = True,
    coupled: bool = False,
) -> View:
    """Apply a query to any form of problem. Only if ``coupled`` may it have what is for plan."""
    query = query or Query()
    budget = budget or Budget()
    view: View
    if isinstance(problem, Snapshot):
        view = problem.view(query, budget)
    elif isinstance(problem, nx.Graph):
        view = GraphView(problem, query, budget)
    elif isinstance(problem, Problem):
        view = CallbackView(problem, query, budget)
    elif isinstance(problem, Reduction):
        view = ReductionView(problem, query, budget)
    else:
        raise ProblemError(
            "a problem is a networkx graph, a Problem, a Reduction or what prepare returns, "
            f"not {quote(problem)}"
        )
    if needs_start and view.start is None:
        raise ProblemError("the problem has no start; pass start=..., or set graph.graph['start']")
    if not coupled:
        view.guard([view.start] if needs_start else view.nodes())
    return view
