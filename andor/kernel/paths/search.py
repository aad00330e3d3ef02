"""What both loops of the path searches share: reading states, and what was given up."""

from collections.abc import Iterable
from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import AND, GOAL, TIP
from andor.kernel.graph.index_view import IndexView
from andor.kernel.graph.reader import Extra, Reader, Sink
from andor.kernel.pacer import Pacer
from andor.kernel.paths.route import Route
from andor.model.attributes import Attributes, Node
from andor.model.exploration import explored_listing
from andor.model.listings import Listing
from andor.results.bases import Base
from andor.results.recorder import Recorder
from andor.results.result import Findings
from andor.results.trees import TraversalTree
from andor.support.errors import NegativeCost, ProblemError
from andor.support.lazy import nothing
from andor.support.numbers import INF, Number
from andor.support.wording import link_name, quote

SMALL = 1_000  # nodes of a problem that is checked whole

_NOT_FOR_PATHS = "which a path search cannot take; use solve"
_MOST_DEAD_ENDS = 100_000  # a search in little memory must not hoard them


class PathSearch(Sink):
    """:meth:`read` leaves a state's facts in ``met_flags``, ``met_cost`` and ``met_h``.

    At a goal, h is the goal's own cost. In a backward search no node is a goal, and h is the
    node's own cost.
    """

    def __init__(self, reader: Reader, pacer: Pacer, observer: Recorder | None) -> None:
        self.reader = reader
        self.pacer = pacer
        self.observer = observer
        self.budget = pacer.budget
        self.is_capped = self.budget.max_cost is not None
        self.informed = reader.view.has_h()
        self.met_flags = 0
        self.met_cost: Any = 0
        self.met_h: Any = 0
        self.trusted_h: Any = None  # one h that was not 0; inf if any was
        self.lost: dict[str | None, Any] = {}  # the least g + h given up, by the limit at fault
        self.dead_ends: dict[Node, None] = {}
        self.may_hide_costs = True  # until all of them are checked
        self.winner: Route | None = None

    def refuse_negatives(self) -> None:
        """Look for a negative cost below the start, wherever that is affordable."""
        view = self.reader.view
        if self.reader.is_plainly_positive(SMALL):
            self.may_hide_costs = False
        elif isinstance(view, IndexView) and not view.index.negative:
            self.may_hide_costs = view.index.has_tips
        elif isinstance(view, IndexView) or (view.listed and view.has_at_most(SMALL)):
            self.may_hide_costs = NegativeCheck(self.reader, self.pacer).met_tip

    def read(self, state: Node) -> None:
        reader = self.reader
        reader.read(state)
        flags = reader.flags
        cost = self.met_h = self.met_cost = reader.cost
        number = buffers.plain(cost)
        if not number >= 0:
            refuse_cost(state, cost)
        self.met_flags = 0 if reader.backward else flags & (GOAL | TIP)
        if flags & GOAL or number == INF:
            self.met_flags &= GOAL
        elif flags & AND:
            raise and_node_error(state)
        elif not reader.backward:
            self.met_h = self.estimate_at(state, reader.attributes) if self.informed else 0

    def estimate_at(self, state: Node, attributes: Attributes) -> Any:
        h = self.reader.estimate(state, attributes, 0)
        number = buffers.plain(h)
        if number == INF or (number != 0 and self.trusted_h is None):
            self.trusted_h = h
        return h

    def refuse_link(self, parent: Node, child: Node, weight: Number) -> None:
        """Refuse a link if its weight is negative."""
        if self.reader.backward:
            parent, child = child, parent
        refuse_weight(parent, child, weight)

    def note_dead_end(self, state: Node) -> None:
        if len(self.dead_ends) < _MOST_DEAD_ENDS:
            self.dead_ends[state] = None

    def too_costly(self, total: Any) -> bool:
        """Give a path up if its g + h is past ``max_cost``."""
        if self.budget.affords(total):
            return False
        self.give_up(total, "max_cost")
        return True

    def give_up(self, total: Any, reason: str | None) -> bool:
        """Note a path that will not be followed, which bounds what the run can claim."""
        self.lost[reason] = min(total, self.lost.get(reason, INF))
        return False

    # What a result is made of.

    def findings(self, winner: Route | None) -> Findings:
        """End the search with this solution, or none. Return how to read the rest at leisure."""
        self.winner = winner
        return Findings(nothing, self.explored, self.tree, self.base, self.list_dead_ends)

    def explored(self) -> Listing:
        """Read the problem again. Keeping each link as the search ran would take far more room."""
        view, path = self.reader.view, {} if self.winner is None else self.winner.listing()
        expanded = {*self.expanded_states(), *list(path)[:-1]}
        # The user may have changed the graph since.
        listing = explored_listing(view, [view.start] if view.start in view else [], expanded)
        for node, (attributes, links) in path.items():
            listing[node] = (attributes, listing[node][1] | links if node in listing else links)
        return listing

    def base(self) -> Base | None:
        view, route = self.reader.view, self.open_route() if self.winner is None else None
        if route is None:
            return None
        tip, _, _, h, _, _ = route.steps[0]
        tips = {} if route.ends_at_goal else {tip: h}
        return Base(view.start, route.listing(), tips, view.measure.public, route.value)

    def list_dead_ends(self) -> list[Node]:
        return list(self.dead_ends)

    def least_open(self) -> Any:
        """Return the least g + h among the paths that are still to be followed."""
        raise NotImplementedError

    def has_open(self) -> bool:
        """Say whether any node is left that could have been expanded."""
        return True

    def cheapest_route(self) -> Route | None:
        """Return the cheapest path to a goal that was generated."""
        raise NotImplementedError

    def open_route(self) -> Route | None:
        """Return the path that would have been followed next."""
        raise NotImplementedError

    def expanded_states(self) -> Iterable[Node]:
        """Return the states that were expanded, as far as there is a record."""
        raise NotImplementedError

    def tree(self) -> TraversalTree | None:
        """Return the traversal tree, which ends at the winner's goal."""
        raise NotImplementedError


def and_node_error(node: Node) -> ProblemError:
    """Build the error for an AND node that a path search meets."""
    return ProblemError(
        f"node {quote(node)} is an AND node, so a solution is no path; use solve or ao_star"
    )


def refuse_cost(node: Node, cost: Number) -> None:
    if cost < 0:
        raise NegativeCost(f"node {quote(node)} has the negative cost {cost}, {_NOT_FOR_PATHS}")


def refuse_weight(parent: Node, child: Node, weight: Number) -> None:
    if weight < 0:
        name = link_name(parent, child)
        raise NegativeCost(f"{name} has the negative weight {weight}, {_NOT_FOR_PATHS}")


class NegativeCheck(Sink):
    """Refuses a negative weight or cost anywhere below the start, also where no search would go."""

    def __init__(self, reader: Reader, pacer: Pacer) -> None:
        self.pacer = pacer
        self.queue = [reader.view.start]
        self.seen = set(self.queue)
        self.met_tip = False  # beyond which one could lie
        self.walk(reader)

    def walk(self, reader: Reader) -> None:
        for node in self.queue:
            self.parent = node
            reader.read(node)
            number = buffers.plain(reader.cost)
            if not number >= 0:
                refuse_cost(node, reader.cost)
            self.met_tip = self.met_tip or reader.flags & (GOAL | TIP) == TIP
            if not reader.flags & (GOAL | TIP) and number != INF:
                reader.expand(node, reader.flags, reader.attributes, self)

    def link(self, child: Node, weight: Number, extra: Extra) -> None:
        self.pacer.tick()
        number = buffers.plain(weight)
        if not number >= 0:
            refuse_weight(self.parent, child, weight)
        if number != INF and child not in self.seen:
            self.seen.add(child)
            self.queue.append(child)
