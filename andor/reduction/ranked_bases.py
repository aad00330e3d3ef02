"""All the solution bases of an explored graph, for an f1 that can only rank them one by one."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush, nsmallest
from itertools import count
from typing import Any, TypeAlias

from andor.model.attributes import Links, Node
from andor.model.exploration import Exploration
from andor.model.listings import Listing, below_in, is_available, part_of, usable_children
from andor.reduction.bottom_up import MayLoop
from andor.reduction.history import MOST_RIVALS
from andor.results.bases import Base
from andor.results.run import Run
from andor.support.errors import ProblemError
from andor.support.lazy import Lazy, given
from andor.support.numbers import INF, subtract
from andor.support.walks import is_acyclic
from andor.support.wording import quote

_Ranked: TypeAlias = tuple[Any, Any, int, Base]  # f1, h, the order of generation, the base


class RankedBases(Exploration):
    """The explored graph of a run, and every solution base of it in the order of ``f1``."""

    def __init__(self, run: Run, f1: Callable[[Base], Any]) -> None:
        super().__init__(run.view, [run.view.start], run.view.has_h())
        run.budget.generated += 1
        self.too_costly = self.left_open = False  # why some were given up
        self._run, self._f1 = run, f1
        self._ranked: list[_Ranked] = []
        self._serials = count()
        self._replaced: set[int] = set()
        self._holders: dict[Node, list[_Ranked]] = {}  # the bases that have each tip
        self._solutions: list[_Ranked] = []

    def best(self, delayed: bool) -> Base | None:
        if self._solutions and not delayed:
            return min(self._solutions)[-1]
        while self._ranked and self._ranked[0][2] in self._replaced:
            heappop(self._ranked)
        return self._ranked[0][-1] if self._ranked else None

    def grow(self, base: Base, tip: Node) -> None:
        """Expand a tip of the best base, as a step of the run."""
        budget, size = self._run.budget, len(self.listing)
        budget.allow_expansion()
        expanded = self._run.record_base(tip, False, given(base), self.rivals(base))
        budget.expanded += 1
        for node, (attributes, _) in self.expand(tip).items():
            if not (attributes["goal"] or "unexpanded" in attributes):
                expanded.append(node)
        budget.generated += len(self.listing) - size

    def explored(self) -> Listing:
        """Return a copy of all that was generated."""
        return part_of(self.listing, self.view.start, below_in(self.listing))

    def rivals(self, base: Base) -> Lazy[list[Base]]:
        if not self._run.is_observed:
            return list
        others = (e for e in self._ranked if e[2] not in self._replaced and e[-1] is not base)
        return given([entry[-1] for entry in nsmallest(MOST_RIVALS, others)])

    def drop_holders(self, tip: Node) -> None:
        """Give up each base that has a tip which the problem itself leaves unexpanded."""
        self.left_open = True
        self._replaced.update(serial for _, _, serial, _ in self._holders.pop(tip))

    def replace_holders(self, tip: Node) -> None:
        """Replace each base that has a tip, which was just expanded, by its extensions."""
        for *_, serial, base in self._holders.pop(tip):
            if serial not in self._replaced:
                self._replaced.add(serial)
                self.extend({node: links for node, (_, links) in base.listing.items() if links})

    def extend(self, chosen: dict[Node, Links]) -> None:
        """Rank every base that keeps the ``chosen`` links."""
        view, measure = self.view, self.view.measure
        for listing in self._extensions(chosen):
            tips = {n: self.estimates.get(n, measure.unknown) for n in listing if n in self.tips}
            base = Base(view.start, listing, tips, measure.public)
            if view.budget.max_cost is not None and not view.budget.affords(base.estimate):
                self.too_costly = True
                continue
            value = base.value = self._f1(base)
            if value is None or value != value:
                raise ProblemError(f"f1 gave {value} for the base with tips {quote(base.tips)}")
            h = subtract(base.estimate, base.cost) if measure.is_numeric and tips else 0
            entry = (value, h, next(self._serials), base)
            heappush(self._ranked, entry)
            for tip in tips:
                self._holders.setdefault(tip, []).append(entry)
            if not tips:
                self._solutions.append(entry)

    def _extensions(self, chosen: dict[Node, Links]) -> Iterator[Listing]:
        view = self.view
        unfinished: list[tuple[Listing, list[Node]]] = [({}, [view.start])]
        while unfinished:
            view.budget.check()
            listing, todo = unfinished.pop()
            while todo:
                node = todo.pop()
                if node in listing:
                    continue
                options = [chosen[node]] if node in chosen else self._options(node)
                if not options:
                    break
                attributes = self.listing[node][0]
                for links in reversed(options[1:]):
                    unfinished.append((listing | {node: (attributes, links)}, [*todo, *links]))
                listing[node] = (attributes, options[0])
                todo.extend(reversed(options[0]))
            else:
                if is_acyclic(view.start, below_in(listing)):
                    yield listing
                elif view.measure.may_loop:
                    raise MayLoop

    def _options(self, node: Node) -> list[Links]:
        """Return each set of links that a node can have in a base."""
        attributes, links = self.listing[node]
        if node in self.tips:
            return [] if self.estimates.get(node) == INF else [{}]
        if attributes["goal"] and is_available(attributes):
            return [{}]
        children = usable_children(attributes, links)
        if attributes["kind"] == "or":
            return [{child: links[child]} for child in children]
        return [links] if children else []
