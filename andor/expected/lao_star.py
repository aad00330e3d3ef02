"""LAO*: heuristic search for the cheapest policy, which may loop (Hansen and Zilberstein, 2001)."""

from typing import Any, Literal, Unpack, cast

from andor.expected.explored import Policies
from andor.expected.steps import Steps
from andor.kernel.and_or.marked_policy import MarkedPolicy
from andor.kernel.and_or.top_down import TopDown
from andor.kernel.flags import TIP
from andor.kernel.graph.index_view import IndexView, growing
from andor.kernel.pacer import Pacer
from andor.model.attributes import Node
from andor.model.listings import Listing
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.model.views.view import View
from andor.results.bases import Base
from andor.results.result import Result
from andor.results.run import Options, Run
from andor.support.errors import ProblemError
from andor.support.numbers import INF
from andor.support.wording import quote

_VISITS_PER_EXPANSION = 400  # a longer pass expands below its tips too, or depth is quadratic
_IDLE_PASSES = 3  # over the whole graph, without a tip, that cost about one solution of it
_GROWTH = 4  # of the graph between its solutions, which alone see that a loop is hopeless


class Search(Policies):
    """One run. One that follows others on an index takes over their ``estimates``."""

    graph: TopDown

    def __init__(
        self, run: Run, view: IndexView, banned: set[int], estimates: dict[int, Any] | None = None
    ) -> None:
        graph = TopDown(view, Pacer(view.budget, True), None, estimates)
        super().__init__(run, graph, banned, graph.estimates)
        self.trace = run.begin_trace(self.explored) if run.is_observed else None

    def search(self) -> None:
        """Search until a limit, and then find the best solution in what was generated."""
        with self.run:
            try:
                self.graph.begin()
                marked = MarkedPolicy(self.graph, self.banned)
                if self.trace is not None:
                    self.graph.observe(Steps(self, marked, self.trace))
                self._grow(marked)
            finally:
                self.graph.pacer.report()
        if self.graph.state_of(self.graph.start):
            self.finish()

    def _grow(self, marked: MarkedPolicy) -> None:
        """Go on until the optimistic policy has no tip left to expand, or costs too much."""
        budget, start = self.run.budget, self.graph.start
        visits = solved_size = 0
        while True:
            tips = marked.walk()
            size = marked.size
            visits += marked.inner_size
            too_dear = not budget.affords(marked.guess_of(start))
            stalled = not tips
            if stalled and visits < _IDLE_PASSES * size and not too_dear and marked.revise():
                continue
            if stalled or too_dear or size >= _GROWTH * solved_size:
                # When the time is up, it may be too late to look for a solution.
                marked.follow(self.revise(budget.check, budget.deadline < INF).process)
                if self.estimate == INF or not budget.affords(self.estimate):
                    return
                tips = marked.walk()
                if self.estimate == -INF:  # a tip without an h may hide any gain
                    tips += [
                        t for t in self.tips() if t not in self.estimates and marked.is_open(t)
                    ]
                if not tips:
                    if self.passes_closed_tips or all(map(marked.is_open, self.tips())):
                        return
                    self.passes_closed_tips = True  # a dearer policy may do without them
                    solved_size = 0
                    continue
                solved_size = size
            if stalled:
                # Cheap loops hide the tips from the passes, so this solution must pay off.
                self.graph.pacer.report()
                marked.expand([start, *tips], len(tips) + budget.expanded // 4, INF)
            else:
                marked.expand(tips, max(len(tips), visits // _VISITS_PER_EXPANSION), 0.0)
            marked.revise()
            visits = 0

    def tips(self) -> list[int]:
        return self.graph.having(TIP)

    def explored(self) -> Listing:
        return self.graph.explored()


def lao_star(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    measure: Literal["expected"] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find the policy that reaches a goal with probability 1 at the least expected cost.

    An AND node is a chance, whose links have probabilities ``p``. The policy may loop. It is the
    cheapest if ``h`` never exceeds a node's true expected cost.

    >>> import andor
    >>> toss = andor.AndOrGraph(start="toss")
    >>> toss.add_and("toss", {"heads": {"p": 0.5}, "toss": {"p": 0.5}}, cost=1)
    >>> toss.add_goal("heads")
    >>> andor.lao_star(toss).cost
    2.0
    """
    if measure not in (None, "expected"):
        raise ProblemError(f"lao_star minimises expected cost, not {quote(measure)}; use ao_star")
    run = Run("lao_star", problem, start, goal, options, "expected")
    return run_lao_star(run, run.view)


def run_lao_star(run: Run, source: View) -> Result:
    """Run LAO* on a view whose measure is expected cost."""
    with run:
        view = growing(source)
    if run.reason is not None:
        return run.result()
    search = Search(run, view, set())
    search.search()
    result = search.result()
    if result.solved and result.reason is None:
        run.record_base(result.start, True, lambda: cast(Base, result.base))
    return result
