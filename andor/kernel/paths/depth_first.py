"""The depth-first loop, under a depth limit, a bound on f, or the best cost so far."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

from andor.kernel import buffers
from andor.kernel.flags import CLOSED, GOAL, TIP
from andor.kernel.graph.reader import NOTHING, Extra, Reader, attributes_of, detached
from andor.kernel.pacer import Pacer
from andor.kernel.paths.path_table import WHOLE_PATH
from andor.kernel.paths.route import Route, g_plus_h, plus
from andor.kernel.paths.search import PathSearch
from andor.model.attributes import Node
from andor.results.recorder import Recorder
from andor.results.trees import Arrival, Occurrence, TraversalTree, tree_of
from andor.support.errors import check_hashable
from andor.support.numbers import INF, Number, dearer

Repeats: TypeAlias = Literal["none", "parent", "path", "all"]


class Visit:
    """A node at the end of one path. It does not point to its parent's, so none is kept alive."""

    state: Node
    weight: Number
    extra: Extra
    parent_place: Node
    place: Node
    cost: Any
    g: Any
    h: Any
    f: Any
    depth: int
    flags: int
    looped: bool  # its path has some node twice


class DepthFirst(PathSearch):
    """Holds one path and its siblings, and with ``repeats="all"`` every node seen.

    With ``by_cost``, a cheaper path to a seen node is worth following. An ``improving`` search
    goes on after a solution, for a cheaper one.
    """

    def __init__(
        self,
        reader: Reader,
        pacer: Pacer,
        observer: Recorder | None,
        repeats: Repeats,
        by_cost: bool = False,
        improving: bool = False,
    ) -> None:
        PathSearch.__init__(self, reader, pacer, observer)
        self.skips_parent = repeats != "none"
        self.skips_path = repeats in ("path", "all")
        self.seen: dict[Node, Visit] | None = {} if repeats == "all" else None
        self.by_cost, self.improving = by_cost, improving
        self.selected: Route | None = None  # the best solution that was selected
        self.selected_cost: Any = INF
        self.generated: Route | None = None  # and that was generated
        self.serial = 0
        self.stack: list[Visit] = []
        self.path: list[Visit] = []
        self.next_bound: Any = INF  # the least f that the bound cut off
        self.cut_off = False  # the bound or the depth limit cut off a path without repeats

    def run(self, max_depth: int = WHOLE_PATH, bound: Any = None) -> bool:
        """Make a pass that cuts off each f above ``bound``, and say whether a solution ended it."""
        self.begin(max_depth, bound)
        try:
            while (visit := self.select()) is not None:
                if not visit.flags & GOAL:
                    self.expand(visit)
                    continue
                self.selected, self.selected_cost = self.route(visit), visit.f
                if not self.improving:
                    return True
                self.stack.pop()
            return False
        finally:
            self.pacer.report()

    def begin(self, max_depth: int, bound: Any) -> None:
        self.max_depth, self.bound = max_depth, bound
        if self.observer is not None:
            self.observer.begin_pass(max_depth, bound)
        self.stack, self.path = [], []
        self.on_path: dict[Node, int] = {}
        self.next_bound, self.cut_off = INF, False
        if self.seen is not None:
            self.seen = {}
        self.children: dict[Node, Visit] = {}
        self.link(self.reader.view.start, 0, None)
        self.stack = self.read_children()

    def select(self) -> Visit | None:
        """Return the deepest visit that is not cut off. It stays on the stack."""
        while self.stack:
            visit = self.stack[-1]
            if self.seen is None or self.seen[visit.state] is visit:
                self.back_up(visit.depth)
                limit = self.cut_by(visit)
                if limit is None:
                    if not visit.flags & GOAL:
                        self.pacer.allow_expansion()
                    if self.observer is not None:
                        self.observer.select(self.arrival(visit), visit.flags & GOAL != 0)
                    return visit
                if self.observer is not None:
                    self.observer.drop(visit.place, limit)
            self.stack.pop()
        return None

    def expand(self, visit: Visit) -> None:
        self.path.append(visit)
        self.on_path.setdefault(visit.state, visit.depth)
        self.pacer.expanded += 1
        self.children = {}
        if not self.reader.expand(visit.state, 0, NOTHING, self):
            self.note_dead_end(visit.state)
        children = self.read_children()
        self.stack.pop()  # only now, so that a run that is stopped midway still counts it as OPEN
        visit.flags |= CLOSED
        self.stack.extend(children)
        if self.observer is not None:
            self.observer.finish()

    def back_up(self, depth: int) -> None:
        while len(self.path) > depth:
            visit: Visit = self.path.pop()
            if not visit.looped or self.on_path[visit.state] == visit.depth:
                del self.on_path[visit.state]

    def cut_by(self, visit: Visit) -> str | None:
        """Name what cuts a visit off, if anything does."""
        f = visit.f
        if self.improving and not _above(self.selected_cost, f):
            return "best"
        if self.is_capped and self.too_costly(f):
            return "max_cost"
        if self.bound is not None and _above(f, self.bound):
            self.next_bound = min(self.next_bound, f)
        elif visit.flags & GOAL:
            return None
        elif visit.flags & TIP:
            self.give_up(f, "unexpanded")
            return "unexpanded"
        elif visit.depth != self.max_depth:
            return None
        self.cut_off = self.cut_off or not visit.looped
        return "depth" if self.bound is None else "bound"

    def link(self, child: Node, weight: Number, extra: Extra) -> None:
        self.pacer.tick()
        depth = len(self.path)
        parent: Any = self.path[-1] if depth else None
        if not 0 <= buffers.plain(weight) < INF:
            self.refuse_link(parent.state, child, weight)
            if weight == INF:
                return
        try:
            repeated = self.on_path.get(child, -1)
        except TypeError:
            check_hashable(child, "a successor")
            raise
        if child is None:
            check_hashable(child, "a successor")
        if repeated >= 0 and self.skips_path:
            return
        if repeated >= 0 and self.skips_parent:
            for ancestor in self.path[-2:]:
                if buffers.same(ancestor.state, child):
                    return
        visit: Visit = Visit.__new__(Visit)
        visit.state, visit.weight, visit.extra, visit.depth = child, weight, extra, depth
        visit.looped = repeated >= 0 or (depth > 0 and parent.looped)
        twin: Visit = self.children.setdefault(child, visit)
        if twin is not visit and weight < twin.weight:
            twin.weight, twin.extra = weight, extra

    def read_children(self) -> list[Visit]:
        """Return the children that are worth a visit, the one to visit first at the end."""
        parent: Any = self.path[-1] if self.path else None
        leaving = 0 if parent is None else plus(parent.g, parent.cost)
        kept = []
        for visit in self.children.values():
            visit.g = plus(leaving, visit.weight)
            if self.seen is not None and not self.is_news(visit, self.seen.get(visit.state)):
                continue
            self.pacer.tick()
            self.read(visit.state)
            visit.flags, visit.cost, visit.h = self.met_flags, self.met_cost, self.met_h
            if buffers.plain(visit.cost) == INF or buffers.plain(visit.h) == INF:
                continue
            visit.f = g_plus_h(visit.g, visit.h)
            visit.place = visit.state
            if self.seen is not None:
                self.seen[visit.state] = visit
            elif self.observer is not None:
                visit.place = Occurrence(visit.state, self.serial)
            visit.parent_place = None if parent is None else parent.place
            self.pacer.generated += 1
            self.serial += 1
            kept.append(visit)
            if visit.flags & GOAL and (self.generated is None or visit.f < self.generated.value):
                self.generated = self.route(visit)
            if self.observer is not None:
                self.observer.arrive(self.arrival(visit), parent is None)
        if self.improving:
            kept.sort(key=_promise)
        kept.reverse()
        return kept

    def is_news(self, visit: Visit, old: Visit | None) -> bool:
        """Say whether a path to a node is worth more than the one seen before, if any."""
        if old is None:
            return True
        if self.by_cost:
            return _above(old.g, visit.g)
        if self.max_depth != WHOLE_PATH:
            return visit.depth < old.depth
        return not old.flags & CLOSED

    def arrival(self, visit: Visit) -> Arrival:
        """Describe the path that a visit ends."""
        label = attributes_of(visit.extra).get("label")
        return Arrival(
            visit.place, visit.parent_place, visit.weight, label, visit.g, visit.h, visit.f
        )

    def route(self, last: Visit) -> Route:
        """Copy out the path to a visit whose parent is on the path."""
        route = Route(last.f, last.flags & GOAL != 0)
        path = [*self.path[: last.depth], last]
        depth = last.depth
        while depth >= 0:
            # A solution has no cycle, so go on from the node's first visit.
            visit = path[min(depth, self.on_path.get(path[depth].state, depth))]
            attributes, extra = self.reader.snapshot(visit.state), detached(visit.extra)
            route.steps.append((visit.state, attributes, visit.cost, visit.h, visit.weight, extra))
            depth = visit.depth - 1
        return route

    def least_open(self) -> Any:
        return min([visit.f for visit in self.stack] + [self.next_bound]) if self.serial else 0

    def cheapest_route(self) -> Route | None:
        return self.generated

    def open_route(self) -> Route | None:
        return self.route(self.stack[-1]) if self.stack else None

    def expanded_states(self) -> Iterable[Node]:
        visits = self.path if self.seen is None else self.seen.values()
        expanded = [visit.state for visit in visits if visit.flags & CLOSED]
        steps = () if self.observer is None else self.observer.trace
        return expanded + [step.node for step in steps if step.finished and not step.solved]

    def tree(self) -> TraversalTree | None:
        if self.seen is None:
            return None if self.observer is None else self.observer.tree()
        end = None if self.winner is None else self.winner.steps[0][0]
        return tree_of(
            [self.arrival(visit) for visit in self.seen.values()],
            {visit.state for visit in self.stack if self.seen[visit.state] is visit},
            {state for state, visit in self.seen.items() if visit.flags & CLOSED},
            end if end in self.seen else None,
        )


def _above(a: Any, b: Any) -> bool:
    return bool(a > b) and ((type(a) is int and type(b) is int) or dearer(a, b))


def _promise(visit: Visit) -> tuple[Any, Any]:
    return visit.f, visit.h
