"""A part of a problem that is too large to list, expanded in any order."""

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from andor.model.attributes import Node
from andor.model.views.callbacks import CallbackView
from andor.support.limits import Stop
from andor.support.numbers import to_float
from andor.verify.space import Space
from andor.verify.walks import reached

FAR = 1e300  # stands for infinity, from which nothing could be subtracted


class Way(NamedTuple):
    """One option of a node, with a rule looked through. Its numbers only steer the probes."""

    estimate: float  # the node's cost this way, if h were right at the parts
    parts: list[int]


class Sample(Space):
    """Nodes from wherever the probes went, to be judged like a listing that a limit ended.

    Every link comes from expanding its parent, so no verdict rests on ``predecessors``, on a move
    being undone, or on anything else that only suggests where to look. The start is node 0.
    """

    def __init__(self, listed: Space) -> None:
        super().__init__(listed.view, (), estimates=True)
        self.doubt = "sampled"
        self.guess: list[float] = []  # h as a float
        # No callback need be defined where no search would call it, so its errors have to wait.
        self.errors: dict[int | None, Exception] = {}  # by the node that was being expanded
        self.steps = 0  # that the probes took, also over known nodes
        self.has_predecessors = isinstance(self.view, CallbackView) and bool(
            self.view.problem.predecessors
        )
        self.listed: Container[Node] = listed.number  # the start is known to reach these
        self._opened: set[int] = set()
        self._ways: dict[int, list[Way]] = {}
        self._filled: list[Any] = []  # h, and a goal's cost in its place
        self._expansions_left = self.budget.max_expansions // 4

    @property
    def work(self) -> int:
        """A count that grows as the time spent does, and is the same in every process."""
        return len(self.child) + len(self.details) + self.steps

    def is_listed(self, node: int) -> bool:
        """Say whether a node is in the listing too."""
        return self.nodes[node] in self.listed

    def find(self, node: Node) -> int | None:
        """Return the number of a node, adding it if it is new; None if a callback refuses it."""
        if node not in self.number:
            with self._excusing():
                self._add_node(node)
        return self.number.get(node)

    def below(self, node: int) -> list[int]:
        """Expand a node, and return its children, with a rule's parts in the rule's place."""
        self.steps += 1
        self.budget.check()
        return [
            part
            for child in self._open(node)
            for part in (self._open(child) if self.is_rule(child) else (child,))
        ]

    def ways(self, node: int) -> list[Way]:
        """Expand a node, and return its options."""
        if node not in self._ways:
            self.below(node)
            self._ways[node] = [self._way(*option) for option in self._options_by_rules(node)]
        self.steps += 1 + len(self._ways[node]) // 2
        self.budget.check()
        return self._ways[node]

    def _options_by_rules(self, node: int) -> Iterator[tuple[int, Sequence[int]]]:
        for links in self.options(node):
            if len(links) == 1 and self.is_rule(rule := self.child[links[0]]):
                yield from ((rule, own) for own in self.options(rule))
            else:
                yield node, links

    def _way(self, node: int, links: Sequence[int]) -> Way:
        parts = self.ends(links)
        if self.costing.numeric and parts and node not in self.ands:  # the quick and usual case
            step = as_float(self.cost[node]) + as_float(self.weight[links[0]])
            return Way(step + self.guess[parts[0]], parts)
        return Way(as_float(self.value(node, links, self._filled)), parts)

    def possible_parents(self, node: int) -> dict[int, float]:
        """Return the nodes that may lead to this one, each with what that may cost.

        Without ``predecessors`` they are its own children, in case the moves can be undone.
        """
        name, attributes = self.nodes[node], self.attributes[node]
        if not self.has_predecessors and not attributes["goal"]:
            ways = self.ways(node)
            return {n: way.estimate - self.guess[n] for way in ways for n in way.parts}
        view, moves = self.view, {}
        self._spend(1)
        self.budget.count_expansion()
        with self._excusing():
            backward = self.has_predecessors
            moves = view.predecessors(name) if backward else view.all_links(name, attributes)
        self.steps += len(moves)
        found = ((self.find(other), link) for other, link in moves.items())
        return {other: as_float(link["weight"]) for other, link in found if other is not None}

    def take_stock(self) -> None:
        """Get ready to be judged. An error is raised once the start is known to reach its node."""
        self._forget()
        nodes = range(len(self.nodes))
        roots = filter(self.is_listed, nodes)
        self.unreached = set(nodes).difference(reached(roots, self.children, self.budget))
        for node, error in self.errors.items():
            if node is not None and node not in self.unreached:
                raise error

    def _add_node(self, node: Node) -> int:
        number = super()._add_node(node)
        self._filled += self.filled(self.h[-1:])
        self.guess.append(as_float(self._filled[-1]))
        if self.goals[-1:] == [number]:
            self._filled[-1] = self.value(number, (), ())
            self.guess[-1] = as_float(self._filled[-1])
        return number

    def _open(self, node: int) -> list[int]:
        if node not in self._opened:
            self._opened.add(node)
            self._spend(self.needs_h(node))
            with self._excusing(node):
                self._expand(node)
        return self.children(node)

    def _spend(self, expansions: int) -> None:
        self._expansions_left -= expansions
        if self._expansions_left < 0:
            raise Stop("max_expansions")

    @contextmanager
    def _excusing(self, expanding: int | None = None) -> Iterator[None]:
        try:
            yield
        except Stop:
            raise
        except Exception as error:
            self.errors.setdefault(expanding, error)


def as_float(value: Any) -> float:
    """Return a finite float that orders as the value does, if there is any to be had."""
    try:
        return max(-FAR, min(to_float(value), FAR))
    except (TypeError, ValueError):  # under a measure of the user's
        return as_float(value[0]) if isinstance(value, (tuple, list)) and value else 0.0
