"""When to list a problem, and when to look further out for a counterexample to its h."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TypeAlias

import attrs

from andor.model.problems import Heuristic
from andor.model.views.forms import AnyProblem
from andor.results.verdicts import Verdict
from andor.verify.attempts import Attempt
from andor.verify.costs import Costs
from andor.verify.options import Options, open_view
from andor.verify.probes import Probes
from andor.verify.reports import within_limits
from andor.verify.sample import Sample
from andor.verify.space import Space, whole_space

Claim: TypeAlias = Callable[[Space, Costs | None], Verdict]

SMALL = 10_000  # nodes that are listed before anything else is tried
_TINY = 1_000  # nodes of a problem in which only those that the start reaches ever count

# Amounts of work are counted in links and steps, so that every process gives the same verdict.
_WALKS = 6_000  # that tell whether a listing may come to an end
_MODEST, _LARGE = 100_000, 500_000  # of such a listing: before any round, and before a verdict
_ROUNDS = (3_000, 9_000, 20_000, 30_000, 45_000, 120_000, 240_000)  # of probing
_LATE = 100_000  # such a round waits for the listing
_POLISH = 20_000  # for each try at a better counterexample
_MOST_TRIES = 4
_PATIENCE = 70_000  # past this, a long counterexample will do
_BRIEF = 20  # nodes of a counterexample that is short enough


class Hunt:
    """A problem's listing, and a sample from beyond it once that turns out to be long."""

    def __init__(self, problem: AnyProblem, options: Options, h: Heuristic | None) -> None:
        view = open_view(problem, options, h)
        self._most, self._budget = view.budget.max_nodes, view.budget
        self._may_probe = not view.listed and view.has_h()
        self.space = whole_space(view, estimates=True, pause=_is_long if self._may_probe else None)
        self._has_probed = False
        self._costs: Costs | None = None  # of the sample, if there was time for them
        self._stopped: str | None = None  # the limit that ended the probes

    @cached_property
    def _probes(self) -> Probes:
        return Probes(Sample(self.space))

    def verdict(self, claim: Claim) -> Verdict:
        """Judge a claim. The first one steers the hunt, and later ones get what that has seen."""
        claim = within_limits(claim)
        if self._has_probed:
            verdict = self._by_sample(claim, claim(self.space, None))
        elif self._may_probe and self._has_more():
            self._has_probed = True
            verdict = self._pursue(claim)
        else:
            return claim(self.space, None)
        if verdict.holds is None and self.space.doubt:
            return attrs.evolve(verdict, message=verdict.message + self._probes.account())
        return verdict

    def _has_more(self) -> bool:
        return bool(self.space.nodes) and self.space.doubt not in (None, "max_memory")

    def _pursue(self, claim: Claim) -> Verdict:
        """Take turns at listing and probing, so that neither has to wait long for the other."""
        space, probes, may_end = self.space, self._probes, False
        with Attempt(budget=self._budget):
            probes.begin()
            if space.paused and len(space.nodes) > SMALL:
                may_end = probes.returns_to_listing(_WALKS)
        if may_end:
            space.list_on(lambda _: _effort(space) >= _MODEST)
            may_end = 2 * space.expanded > len(space.nodes)  # unless each layer still doubles
        verdict = claim(space, None)
        for work in _ROUNDS:
            # Until there is a goal, a longer listing would bound no cost.
            if work >= _LATE and space.paused and (probes.sample.goals or work == _ROUNDS[-1]):
                space.list_on()
                verdict = claim(space, None)
            if verdict.holds is None or may_end:
                verdict = self._round(claim, work, verdict)
            # A whole listing is worth a short wait: it has the worst fault, and no unreached one.
            in_vain = verdict.holds is None and work > _ROUNDS[0]
            if may_end and space.paused and (in_vain or probes.has_solved_listed()):
                space.list_on(lambda _: _effort(space) >= _LARGE)
                may_end = False
                if not space.paused and (verdict.holds is None or not space.doubt):
                    whole = claim(space, None)
                    verdict = verdict if whole.holds is None and verdict.holds is False else whole
            if verdict.holds is not None:
                break
        return verdict

    def _round(self, claim: Claim, work: int, verdict: Verdict) -> Verdict:
        """Probe some more, and return a refutation if there is one now, or else ``verdict``."""
        if self._stopped or not self._has_more():
            return verdict
        probes = self._probes
        work = min(work, self._most, self._budget.max_expansions)  # so that each probe has a turn
        self._grow(partial(probes.round, work))
        found = self._by_sample(claim, verdict)
        for tries in range(_MOST_TRIES):
            example = found.counterexample
            if found is verdict or example is None or self._stopped:
                break
            proof = [example.node, *(example.graph or ())]
            if tries and (len(proof) <= _BRIEF or probes.sample.work > _PATIENCE):
                break
            self._grow(partial(probes.shorten if tries else probes.connect, proof, _POLISH))
            better = self._by_sample(claim, verdict)
            found = found if better is verdict else better
        return found

    def _grow(self, probe: Callable[[], None]) -> None:
        probes, self._costs = self._probes, None
        with Attempt(budget=self._budget) as probing:
            probe()
        with Attempt(probing.doubt, self._budget) as valuing:
            probes.sample.take_stock()
            self._costs = Costs(probes.sample, wanted=())  # brute force would not end
            probes.learn(self._costs.values)
        self._stopped = valuing.doubt

    def _by_sample(self, claim: Claim, verdict: Verdict) -> Verdict:
        """Let a refutation in the sample take the place of a verdict that a limit left open."""
        if self._costs is None or verdict.holds is not None or not self.space.doubt:
            return verdict
        sample = self._probes.sample
        found = claim(sample, self._costs)
        if _is_unreached(found, sample) and (whole := self._tiny_whole) is not None:
            sample.listed = whole.number
            with Attempt():
                sample.take_stock()
                found = claim(sample, self._costs)
            if _is_unreached(found, sample):  # it is known not to be reached
                return verdict
        return found if found.holds is False else verdict

    @cached_property
    def _tiny_whole(self) -> Space | None:
        """All that the start reaches, where that is little and only ``max_nodes`` hid it."""
        if self._most >= _TINY:
            return None
        view, self._budget.max_nodes = self.space.view, _TINY
        whole = Space(view, [view.start])
        return None if whole.doubt else whole


def _is_unreached(verdict: Verdict, sample: Sample) -> bool:
    example = verdict.counterexample
    return example is not None and sample.number[example.node] in sample.unreached


def _effort(space: Space) -> int:
    """Return how much was listed, in plain moves. A link that the view must check takes longer."""
    return len(space.child) + 7 * len(space.details)


def _is_long(space: Space) -> bool:
    return len(space.nodes) > SMALL or 2 * space.budget.expanded >= space.budget.max_expansions
