"""The best policies of an explored graph, and the result that they make."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from andor.expected.policies import Policy, best_policy, expected_visits
from andor.kernel.graph.index import Index
from andor.kernel.graph.index_view import indexed
from andor.model.attributes import Node
from andor.results.bases import Base
from andor.results.frontier import Chosen, Frontier
from andor.results.result import Findings, Result
from andor.results.run import Found, Grounds
from andor.support.lazy import nothing
from andor.support.limits import Check, Stop
from andor.support.numbers import INF, dearer
from andor.support.walks import children_first


class Policies:
    """The latest ``optimistic`` policy, with h at the tips, and the best one that is ``sure``."""

    def __init__(self, graph: Frontier) -> None:
        self.graph = graph
        self.optimistic: Policy | None = None
        self.sure: Policy | None = None
        self.bound: Any = -INF  # on all policies
        self.estimate: Any = -INF  # on those that are still sought
        self.passes_closed_tips = False  # those that the problem itself leaves unexpanded

    def revise(self, check: Check, wants_sure: bool = False) -> Policy:
        """Solve the explored graph exactly, and return the optimistic policy."""
        graph, start = self.graph, self.graph.view.start
        live = [t for t in graph.tips if not (self.passes_closed_tips and t in graph.closed_off)]
        tips = {tip: h for tip in live if (h := graph.estimates.get(tip, 0)) != INF}
        policy = self.optimistic = best_policy(graph.listing, start, tips, check)
        guessed = any(tip in policy.values for tip in tips.keys() - graph.estimates.keys())
        self.estimate = -INF if guessed and self._floor() else policy.values.get(start, INF)
        self.bound = self.bound if self.passes_closed_tips else self.estimate
        if start in policy.values and not any(map(tips.__contains__, self._reach(policy))):
            self.sure = policy
        elif wants_sure:
            self.find_sure(check)
        return policy

    def find_sure(self, check: Check) -> None:
        """Look for the best policy that needs no tip."""
        if self.sure is None or self.sure is not self.optimistic or self.graph.run.reason:
            policy = best_policy(self.graph.listing, self.graph.view.start, {}, check)
            self.sure = policy if policy.values else None

    def _reach(self, policy: Policy) -> Iterable[Node]:
        return children_first(self.graph.view.start, lambda node: policy.children(node) or ())

    def _floor(self) -> Any:
        """Return what a tip without an h costs at least. Among negative costs, 0 is not safe."""
        view = self.graph.view
        return -INF if self._has_negative or (view.listed and self._whole.negative) else 0

    @property
    def _has_negative(self) -> bool:
        return any(
            attributes["cost"] < 0 or any(link["weight"] < 0 for link in links.values())
            for attributes, links in self.graph.listing.values()
        )

    @cached_property
    def _whole(self) -> Index:
        return indexed(self.graph.view).index

    def base(self, chosen: Chosen) -> Base:
        """Return a partial policy as a solution base, which may loop."""
        base = self.graph.base(chosen, self.graph.estimates, self.graph.view.measure)
        listing, start = base.listing, base.start
        values = best_policy(listing, start, base.estimates, nothing).values
        so_far = best_policy(listing, start, dict.fromkeys(base.tips, 0), nothing).values
        base.value = values.get(start, INF)
        return base.valued(dict.fromkeys(listing, INF) | values, so_far.get(start, INF))

    def result(self) -> Result:
        """Judge the run, which a limit may have ended."""
        graph, run, start = self.graph, self.graph.run, self.graph.view.start
        if run.reason is None and self.bound != INF and run.budget.affords(self.bound):
            with run:
                self.find_sure(run.budget.check)
        if run.reason is not None:
            with suppress(Stop):
                self.find_sure(run.overtime.check)
                self.revise(run.overtime.check)
        optimistic, sure, found = self.optimistic, self.sure, None
        findings = Findings(explored=graph.explored)
        is_open = self.bound != INF and (sure is None or dearer(sure.values[start], self.bound))
        reason = None if not is_open else "unexpanded"
        if self.bound != INF and not run.budget.affords(self.bound):
            reason = "max_cost"
        if sure is not None:
            solution = partial(graph.part, sure.children)
            known = (
                [n for n in self._reach(sure) if n in graph.estimates] if graph.estimates else []
            )
            cost = sure.values[start]
            found = Found(
                cost, solution, cost, [(graph.estimates[n], sure.values[n]) for n in known]
            )
            findings.values = lambda: {node: sure.values[node] for node in solution()}
            findings.quantities = lambda: expected_visits(solution())
            if run.reason is None and reason is None:
                graph.step(start, partial(self.base, sure.children), solved=True)
        elif optimistic is not None and start in optimistic.values:
            findings.base = partial(self.base, optimistic.children)
        unseen = bool(graph.tips) and not graph.estimates
        unseen = unseen and (
            bool(graph.closed_off) or not graph.view.listed or self._whole.has_tips
        )
        rounded = optimistic is not None and not optimistic.is_proved
        floor = self._floor() if unseen else -INF
        grounds = Grounds(floor, unseen, graph.estimates.values(), rounded)
        return run.result(found, self.bound, grounds, findings, proved=True, reason=reason)
