"""A problem whose dear callbacks are asked once about each node."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import attrs

from andor.model.attributes import Node
from andor.model.batches import Answers
from andor.model.problems import Heuristic, Problem, Reduction
from andor.model.rules import Rule, RuleNode
from andor.model.views.forms import AnyProblem
from andor.support.limits import Budget

_PLAUSIBLE = 10_000  # items of one answer, which was paid for, so is read whatever the clock says


class Remembered:
    """``problem`` and ``h`` are as given, but they answer from memory."""

    def __init__(self, problem: AnyProblem, h: Heuristic | None) -> None:
        self.links: Answers | None = None
        self.estimates: Answers | None = None
        if isinstance(problem, Reduction):
            self.links = Answers(problem.rules)
            problem = attrs.evolve(problem, rules=self.links.__getitem__)
        elif isinstance(problem, Problem):
            self.links = Answers(problem.successors)
            problem = attrs.evolve(problem, successors=self.links.__getitem__)
        if callable(h):
            self.estimates = Answers(h)
            h = self.estimates.__getitem__
        elif h is None and isinstance(problem, (Problem, Reduction)) and callable(problem.h):
            self.estimates = Answers(problem.h)
            problem = attrs.evolve(problem, h=self.estimates.__getitem__)
        self.problem, self.h = problem, h

    @property
    def size(self) -> int:
        """How many nodes can be expanded in one call."""
        return 1 if self.links is None else self.links.size

    def fetch_links(self, nodes: list[Node], budget: Budget) -> None:
        """Ask for the rules or successors of some nodes."""
        if self.links is not None:
            self.links.fetch(nodes, partial(_lasting, budget))

    def fetch_estimates(self, nodes: list[Node]) -> None:
        """Ask for the h of some nodes, if it takes several at once."""
        if self.estimates is not None and self.estimates.size > 1:
            self.estimates.fetch([node for node in nodes if type(node) is not RuleNode])


def _lasting(budget: Budget, answer: Any) -> Any:
    """Return an answer in a form that can be read again. One that never ends meets a limit."""
    if type(answer) is not list and isinstance(answer, Iterator):
        answer, rest = list(islice(answer, _PLAUSIBLE)), answer
        if len(answer) == _PLAUSIBLE:
            answer += budget.paced(rest)
    if type(answer) is not list and type(answer) is not tuple:
        return answer
    return [
        attrs.evolve(each, parts=_lasting(budget, each.parts))
        if type(each) is Rule and hasattr(each.parts, "__next__")
        else each
        for each in answer
    ]
