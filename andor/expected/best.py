"""The best policy of a graph: by sweeps where bounds prove them, and else by policy iteration."""

from collections.abc import Mapping, Sequence
from typing import Any

from andor.expected.policies import improved_policy
from andor.kernel import COMPILED
from andor.kernel.and_or.process import Process
from andor.kernel.and_or.value_iteration import finite
from andor.kernel.and_or.values import Values
from andor.kernel.flags import AND, NO_LINK, NO_NODE, TERMINAL, TIP
from andor.model.attributes import Node
from andor.model.listings import Listing
from andor.support.limits import Check
from andor.support.numbers import INF, to_float

_SMALL = 40  # states; for so few, policy iteration is quick, and right to the last digit
_SWEEPS = 20_000 if COMPILED else 1_000  # take about as long as policy iteration
_FEW_SWEEPS = 50  # give it a start


class Policy:
    """The best way on from all that some roots reach. ``tips`` values the tips that may be used.

    With ``may_round``, floats will do for the answer.
    """

    def __init__(
        self,
        graph: Values,
        roots: Sequence[int],
        tips: Mapping[int, Any],
        banned: set[int],
        check: Check,
        may_round: bool,
    ) -> None:
        self.graph = graph
        self.is_proved = True  # else floats were too coarse to rule out a cheaper one
        self._values: dict[Node, Any] | None = None
        rough = {tip: finite(to_float(h)) for tip, h in tips.items()}
        self.process = process = Process(graph, roots, rough, banned, check)
        self.tips = {t: h for t, h in tips.items() if process.has(t) and graph.state_of(t) & TIP}
        is_large = process.size > _SMALL
        sweeps = _SWEEPS if is_large else _FEW_SWEEPS
        is_settled = process.iterate(sweeps) and not process.is_doubtful
        may_round = may_round and is_large
        if not (is_settled and may_round and process.is_proved(len(roots), sweeps // 10)):
            self._improve(roots, banned, check)

    def value_of(self, node: int) -> Any:
        """Return a node's expected cost, which is inf if no policy is sure to end from there."""
        graph = self.graph
        if self._values is not None:
            return self._values.get(graph.index.ids.nodes[node], INF)
        value = self.process.value_of(node)
        if value < INF and graph.state_of(node) & TERMINAL:
            return self.tips[node] if node in self.tips else graph.index.node_cost(node)
        return value

    def links(self, node: int) -> Sequence[int] | None:
        """Return the links that the policy may take from a node, or None at a tip."""
        state = self.graph.state_of(node)
        if node in self.tips or state & TERMINAL:
            return None if node in self.tips else ()
        return self.graph.index.links_of(node) if state & AND else [self.process.link_of(node)]

    def nodes(self) -> list[int]:
        """Make these the graph's choices, and return what they reach from its start, top down."""
        self.process.mark()
        return self.graph.base_nodes(self.graph.start)

    def _improve(self, roots: Sequence[int], banned: set[int], check: Check) -> None:
        graph, process = self.graph, self.process
        index, names = graph.index, graph.index.ids.nodes
        process.keep_to_ways_out()
        nodes = process.nodes()
        listing: Listing = {}
        choices = {}
        for node in nodes:
            check()
            state = graph.state_of(node)
            links = () if state & TERMINAL else index.links_of(node)
            usable = [at for at in links if at not in banned and process.has(index.child_of(at))]
            listing[names[node]] = (graph.attributes(node, state), index.named_links(usable))
            if (link := process.link_of(node)) != NO_LINK:
                choices[names[node]] = names[index.child_of(link)]
        tips = {names[tip]: h for tip, h in self.tips.items()}
        best = improved_policy(listing, [names[root] for root in roots], tips, choices, check)
        self._values, self.is_proved = best.values, best.is_proved
        for node in nodes:
            if (name := names[node]) in best.values:
                child = index.ids.find(best.choices[name]) if name in choices else NO_NODE
                process.adopt(node, to_float(best.values[name]), child)
