"""The best policies of an explored graph, and the result that they make."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any, cast

from andor.expected.best import Policy
from andor.expected.policies import expected_visits, improved_policy
from andor.kernel.and_or.values import Values
from andor.kernel.flags import NO_LINK, TIP
from andor.kernel.graph.index_view import Chosen
from andor.model.exploration import explored_listing
from andor.model.listings import Listing
from andor.results.bases import Base
from andor.results.result import Findings, Result
from andor.results.run import Found, Run
from andor.support.lazy import nothing
from andor.support.limits import Check, Stop
from andor.support.numbers import INF, dearer


class Policies:
    """The latest ``optimistic`` policy, with h at the tips, and the best one that is ``sure``.

    Neither takes a ``banned`` link. A tip that has none of the ``estimates`` counts as 0.
    """

    def __init__(
        self, run: Run, graph: Values, banned: set[int], estimates: Mapping[int, Any]
    ) -> None:
        self.run, self.graph, self.banned, self.estimates = run, graph, banned, estimates
        self.optimistic: Policy | None = None
        self.sure: Policy | None = None
        self.bound: Any = -INF  # on all policies
        self.estimate: Any = -INF  # on those that are still sought
        self.passes_closed_tips = False  # those that the problem itself leaves unexpanded

    def tips(self) -> list[int]:
        """Return the tips. Where nothing was left to expand, they are the problem's own."""
        return self.closed_tips()

    def closed_tips(self) -> list[int]:
        """Return the tips that cannot be expanded."""
        index = self.graph.index
        return index.having(TIP) if index.has_tips else []

    def revise(self, check: Check, wants_sure: bool = False) -> Policy:
        """Solve the explored graph, and return the optimistic policy."""
        graph, start = self.graph, self.graph.start
        passed = set(self.closed_tips() if self.passes_closed_tips else ())
        estimates = {tip: self.estimates.get(tip, 0) for tip in self.tips() if tip not in passed}
        tips = {tip: h for tip, h in estimates.items() if h != INF}
        may_round = graph.index.floats or float in map(type, tips.values())
        policy = Policy(graph, [start], tips, self.banned, check, may_round)
        cost = self.estimate = policy.value_of(start)
        if cost != INF or not self.passes_closed_tips:  # else the last base stays
            self.optimistic = policy
        if cost != INF and graph.view.floor():  # among negative costs, 0 is no bound
            guessed = policy.tips.keys() - self.estimates.keys()
            if guessed and not guessed.isdisjoint(policy.process.ends_within_reach()):
                self.estimate = -INF
        self.bound = self.bound if self.passes_closed_tips else self.estimate
        if cost != INF and self._is_solution(policy):
            self.sure = policy
        elif wants_sure:
            self.find_sure(check)
        return policy

    def find_sure(self, check: Check) -> None:
        """Look for the best policy that needs no tip."""
        graph = self.graph
        if self.sure is None or self.sure is not self.optimistic or self.run.reason:
            solved = partial(Policy, graph, [graph.start], {}, self.banned, check)
            policy = solved(graph.index.floats)
            if policy.value_of(graph.start) == INF:
                self.sure = None
            else:
                self.sure = policy if self._is_solution(policy) else solved(False)

    def _is_solution(self, policy: Policy) -> bool:
        """Say whether a policy needs no tip, and its cost is a float only if it has one."""
        graph = self.graph
        policy.nodes()
        is_rounded = type(policy.value_of(graph.start)) is float and not graph.base_has_floats
        return not (graph.base_has_tips or is_rounded)

    def departures(self) -> list[tuple[int, int, Any]]:
        """Return each choice of the sure policy that may have a rival, top down.

        With it goes the least that a policy adds to the cost by departing there first.
        """
        graph, sure = self.graph, cast(Policy, self.sure)
        nodes = sure.nodes()
        if sure is not self.optimistic or self.passes_closed_tips or self.estimate == -INF:
            return [(n, link, 0) for n in nodes if (link := graph.choice_of(n)) != NO_LINK]
        found = sure.process.departures(nodes)
        if type(self.estimate) is float:
            return found
        return [(node, link, Fraction(more) if more else 0) for node, link, more in found]

    def explored(self) -> Listing:
        """List all that the run generated."""
        return explored_listing(self.graph.view, [self.graph.view.start])

    def finish(self) -> None:
        """Find the best solution in the explored graph, as far as the limits allow."""
        run = self.run
        if run.reason is None and self.bound != INF and run.budget.affords(self.bound):
            with run:
                self.find_sure(run.budget.check)
        if run.reason is not None:
            with suppress(Stop):
                self.find_sure(run.overtime.check)
                self.revise(run.overtime.check)

    def result(self) -> Result:
        """Judge the run, which a limit may have ended."""
        graph, run, start = self.graph, self.run, self.graph.start
        optimistic, sure, found = self.optimistic, self.sure, None
        findings = Findings(explored=self.explored, dead_ends=graph.dead_ends)
        is_open = self.bound != INF and (sure is None or dearer(sure.value_of(start), self.bound))
        reason = None if not is_open else "unexpanded"
        if self.bound != INF and not run.budget.affords(self.bound):
            reason = "max_cost"
        if sure is not None:
            nodes, cost, names = sure.nodes(), sure.value_of(start), graph.index.ids.nodes
            solution = graph.lazy_listing(nodes)
            known = filter(self.estimates.__contains__, nodes if self.estimates else ())
            pairs = [(self.estimates[node], sure.value_of(node)) for node in known]
            found = Found(cost, solution, cost, pairs)
            findings.values = lambda: {names[node]: sure.value_of(node) for node in nodes}
            findings.quantities = lambda: expected_visits(solution())
        elif optimistic is not None and optimistic.value_of(start) != INF:
            findings.base = partial(self.base, optimistic.links)
        grounds = graph.view.grounds(self.estimates.values())
        grounds.unseen = grounds.unseen and bool(graph.having(TIP))
        grounds.rounded = optimistic is not None and not optimistic.is_proved
        return run.result(found, self.bound, grounds, findings, proved=True, reason=reason)

    def base(self, chosen: Chosen) -> Base:
        """Return the base, which may loop, of each node's ``chosen`` links."""
        view = self.graph.view
        base = view.base(chosen, lambda tip: self.estimates.get(tip, 0))
        listing, estimates = base.listing, base.estimates
        hopeful = {tip: h for tip, h in estimates.items() if h != INF}
        values, so_far = (
            improved_policy(listing, [view.start], tips, {}, nothing).values
            for tips in (hopeful, dict.fromkeys(estimates, 0))
        )
        base.value = values.get(view.start, INF)
        return base.valued(dict.fromkeys(listing, INF) | values, so_far.get(view.start, INF))
