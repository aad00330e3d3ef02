"""Ways to grow a sample towards the places where a heuristic is likely to be wrong.

A probe is a generator that yields after each step, so that several can take turns. None judges
anything: a poor choice here can miss a fault, but never invent one.
"""

import random
from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count, islice, takewhile
from math import log2
from typing import Any, TypeAlias

from andor.model.attributes import Node
from andor.support.numbers import INF, number_text
from andor.support.wording import quote
from andor.verify.estimates import inconsistent_nodes
from andor.verify.reports import counted
from andor.verify.sample import FAR, Sample, as_float
from andor.verify.walks import reached

Probe: TypeAlias = Iterator[Any]

_MOST_GOALS = 100  # of those that are named, to go back from
_NOISE = 4  # of a restless search
_TURNS = 4  # that each probe gets in a round, so that one can build on another


class Probes:
    """The probes of one sample, and what they tell each other."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.random = sample, random.Random(0)
        self.proved: dict[int, Any] = {}  # the costs of the solutions found
        self.bound: dict[int, float] = {}  # the same, and what other nodes seem to cost at most
        self.walked = 0

        self._parents: dict[int, dict[int, float]] = {}  # for each node that was gone back from
        self._dead_ends: set[int] = set()  # nodes that were wrongly thought to lead back
        self._ceiling = INF  # of the bounds worth going back from

        self._suspects: list[int] = []  # where h is inconsistent, the lowest last
        self._tried: set[int] = set()
        self._glaring: list[int] = []  # nodes that even a poor solution would convict
        self._met_solved: set[int] = set()  # roots from which a quick search met a solved node

        # These go on from one round to the next.
        self._greedy, self._restless = self._downhill(0, 0), self._downhill(0, _NOISE)
        self._dives, self._rescues = self._dive_from_start(), self._solve_glaring()
        self._walks = self._walk(5_000, set())

    def begin(self) -> None:
        """Put the start and the named goals in the sample."""
        view = self.sample.view
        for node in (view.start, *islice(view.goals or (), _MOST_GOALS)):
            self.sample.find(node)

    def learn(self, values: list[Any]) -> None:
        """Take note of the costs that the sample proves, and of where h contradicts itself."""
        sample, guess = self.sample, self.sample.guess
        for node, value in enumerate(values):
            if value is not INF and not sample.is_rule(node):
                self.bound[node] = as_float(value)
                self.proved[node] = value
        allowed = inconsistent_nodes(sample)
        beside = {node: as_float(limit) for node, limit in allowed.items()}
        for parent, child in zip(sample.parent, sample.child, strict=True):
            if 0 < 3 * guess[parent] < guess[child]:
                beside.setdefault(child, guess[parent])
        self._glaring = [node for node in beside if guess[node] > 3 * abs(beside[node])]
        self._glaring.sort(key=beside.__getitem__, reverse=True)
        suspects = allowed.keys() - self._tried
        self._suspects = sorted(suspects, key=lambda node: (guess[node], node))[::-1]

    def round(self, work: int) -> None:
        """Share out about so much work. Until a goal is known, the search for one gets most."""
        sample, turn = self.sample, work // (_TURNS * 12)
        for _ in range(_TURNS):
            for goal in sample.goals:
                if not sample.is_rule(goal):
                    self.bound[goal] = sample.guess[goal]
            self._run(self._back(self.bound, self.bound.__getitem__), turn)
            self._run(self._back(self.bound, self._slack), turn * 2)
            self._run(self._back(self.bound, self._tight_and_far), turn)
            self._run(self._climb(), turn * 4)
            self._seek(turn // 3, lambda: False)
            self._seek(turn * 6, lambda: bool(sample.goals))
            self._run(self._dives, turn)
            self._run(self._walks, turn)
            if sample.goals:
                self._run(self._follow_suspects(), turn * (4 if sample.ands else 2))
                self._run(self._rescues, turn * 3 * bool(self._glaring))

    def connect(self, proof: list[Node], work: int) -> None:
        """Look around a solution for a cheaper one, and for a way to it from the start."""
        nodes = [self.sample.number[node] for node in proof]
        self._run(reached(nodes, self.sample.below, self.sample.budget), work // 4)
        self._run(self._back(self.bound, self.bound.__getitem__), work // 8)
        if nodes[0] in self.sample.unreached:
            self._seek(work // 4, lambda: 0 in self._met_solved)

    def shorten(self, proof: list[Node], work: int) -> None:
        """Look for a fault well nearer to the goals than the first of these nodes is."""
        self._ceiling = 0.8 * self.bound.get(self.sample.number[proof[0]], INF)
        self._run(self._climb(), work)

    def returns_to_listing(self, work: int) -> bool:
        """Say whether walks, halfway along, still meet listed nodes now and then.

        They do in a space that is not many times larger than the listing.
        """
        met: set[int] = set()
        self._run(self._walk(200, met), work)
        return 100 * sum(map(self.sample.is_listed, met)) > len(met)

    def has_solved_listed(self) -> bool:
        """Say whether a solution was found for any listed node."""
        return any(map(self.sample.is_listed, self.proved))

    def account(self) -> str:
        """Say what was tried, on indented lines."""
        sample = self.sample
        found = "one" if 0 in self.proved else "none"
        lines = [
            f"nor was a fault found in a sample of {counted(len(sample.nodes), 'node')}, by",
            f"  quick searches for a solution of the start, which found {found}",
            f"  random walks of {counted(self.walked, 'move')} in all",
        ]
        if self.proved:
            means = "predecessors" if sample.has_predecessors else "moves that can be undone"
            dearest = number_text(max(self.proved.values()))
            lines.append(f"  going back from {counted(len(sample.goals), 'goal')} along {means}")
            lines.append(f"solutions are known for {len(self.proved):,}, at costs up to {dearest}")
        else:
            lines.append("no solution is known for any; it helps to name a goal")
        for error in islice(sample.errors.values(), 1):
            lines.append(f"where no search was shown to go, a callback raised {quote(error)}")
        return "".join(f"\n  {line}" for line in lines)

    def _run(self, probe: Probe, work: int) -> None:
        sample = self.sample
        end = sample.work + work
        for _ in probe:
            sample.steps += 1
            if sample.work >= end:
                break

    def _seek(self, work: int, done: Callable[[], bool]) -> None:
        """Search from the start. The restless search gets more: it serves the harder spaces."""
        for probe, share in ((self._greedy, 1), (self._restless, 3)):
            self._run(takewhile(lambda _: not done(), probe), work * share)

    def _slack(self, node: int) -> float:
        return self.bound[node] - self.sample.guess[node]

    def _tight_and_far(self, node: int) -> tuple[float, float]:
        return self._slack(node), -self.bound[node]

    # Forward.

    def _downhill(self, root: int, noise: float) -> Probe:
        """Expand the least h first: a quick search for a goal, and then of all that is near one.

        With ``noise``, so many usual changes of h, a node may jump the queue and leave a hollow.
        """
        sample, guess = self.sample, self.sample.guess
        waiting, seen, change = [(0.0, -root)], {root}, 0.0
        while waiting:
            node = -heappop(waiting)[1]  # of equals, the newest
            if node in self.proved:
                self._met_solved.add(root)
            children = sample.below(node)
            spread = noise / log2(max(len(children) - 1, 2))  # else the luckiest of many would lead
            for child in children:
                if child not in seen:
                    seen.add(child)
                    if (step := abs(guess[child] - guess[node])) < FAR / 2:
                        change += (step - change) / min(len(seen) - 1, 100)
                    lead = spread * change * self.random.expovariate(1)
                    heappush(waiting, (guess[child] - lead, -child))
            yield

    def _walk(self, longest: int, midway: set[int]) -> Probe:
        """Walk at random from the start, again and again, and note the middle half of each walk."""
        while True:
            path = {(node := 0): None}
            for _ in range(longest):
                yield
                if not (children := self.sample.below(node)):
                    break
                node = self.random.choice([n for n in children if n not in path] or children)
                path[node] = None
                self.walked += 1
            midway.update(islice(path, len(path) // 4, 3 * len(path) // 4))

    def _dive_from_start(self) -> Probe:
        for tries in count(1):
            noise = self.random.choice([0.02, 0.2, 1]) * (tries > 1)
            yield from islice(self._dive(0, INF, noise), 200 * (tries & -tries))

    def _follow_suspects(self) -> Probe:
        """Try to beat h where it is inconsistent, as it is at the last overestimate on a path."""
        suspects = self._suspects
        while suspects:
            lowest = self.random.random() < 0.7
            node = suspects.pop(-1 if lowest else self.random.randrange(len(suspects)))
            self._tried.add(node)
            yield from islice(self._dive(node, 0, 0), 30 + 10 * len(self._tried).bit_length())
            if not lowest:
                yield from islice(self._dive(node, INF, 0), 30)

    def _solve_glaring(self) -> Probe:
        """Search at length where h is far above its neighbours', as at a false dead end."""
        while True:
            if self._glaring and (node := self._glaring.pop()) not in self._met_solved:
                for _ in islice(self._downhill(node, _NOISE), 10_000):
                    yield
                    if node in self._met_solved:
                        break
            yield

    def _dive(self, root: int, room: float, noise: float) -> Probe:
        """Seek a solution depth first, best estimate first, that costs less than h + ``room``."""
        sample, chance = self.sample, self.random.random
        solved: dict[int, bool | None] = {}  # None while a node is being solved
        usable = (True, None) if sample.costing.loops else (True,)

        def solve(node: int, room: float) -> Iterator[tuple[int, float]]:
            solved[node] = None
            blind = chance() < noise
            ways = sorted(sample.ways(node), key=lambda w: (blind or w.estimate, chance()))
            for estimate, parts in ways:
                left = room + (sample.guess[node] - estimate)
                if left <= 0 or (parts and all(solved.get(n, True) is None for n in parts)):
                    continue
                for part in sorted(parts, key=sample.guess.__getitem__):
                    if part not in solved:
                        yield part, left
                    if solved[part] not in usable:
                        break
                else:
                    solved[node] = True
                    return
            solved[node] = False

        stack = [solve(root, room)]
        while stack:
            if (task := next(stack[-1], None)) is None:
                stack.pop()
            else:
                stack.append(solve(*task))
            yield

    # Backward.

    def _back(self, solved: Iterable[int], rank: Callable[[int], Any]) -> Probe:
        """Go back from solved nodes, the least rank first."""
        chance = self.random.random
        waiting: list[tuple[Any, float, int]] = []
        while True:
            for node in solved:
                if self.bound.get(node, INF) < self._ceiling and node not in self._parents:
                    heappush(waiting, (rank(node), chance(), node))
            if not waiting:
                return
            node, solved = heappop(waiting)[2], ()
            if node in self.bound and node not in self._parents:
                yield from self._step_back(node)
                solved = self._parents.get(node, ())

    def _climb(self) -> Probe:
        """From one place after another, go straight away from the goals while h stays tight."""
        places = [node for node in self.bound if node not in self._parents]
        places.sort(key=lambda node: (self._slack(node), self.bound[node]))
        while places:
            place = places.pop(int(len(places) ** self.random.random()) - 1)  # mostly early ones
            climb = self._back([place], self._tight_and_far)
            yield from islice(climb, self.random.choice([10, 10, 20, 20, 40, 200]))

    def _step_back(self, node: int) -> Probe:
        """Offer a node's bound to those above it. One that has no way to it is solved afresh."""
        sample, bound, parents = self.sample, self.bound, self._parents
        if node in self.proved or any(
            all(part in parents for part in way.parts) for way in sample.ways(node)
        ):
            parents[node] = sample.possible_parents(node)
            for other, step in parents[node].items():
                if other not in self._dead_ends and other not in parents:
                    bound[other] = min(bound.get(other, INF), bound[node] + step)
        else:
            del bound[node]
            self._dead_ends.add(node)
            yield from islice(self._dive(node, INF, 0), 40)
        yield
