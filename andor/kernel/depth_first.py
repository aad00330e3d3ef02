"""The depth-first loop, under a depth limit, a bound on f, or the best cost so far."""

from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import CLOSED, GOAL, TIP
from andor.kernel.pacer import Pacer
from andor.kernel.route import Route, g_plus_h, plus
from andor.kernel.spaces import Sink, Space
from andor.results.trees import Arrival, Occurrence
from andor.support.errors import check_hashable
from andor.support.numbers import INF, exceeds

_MOST_DEAD_ENDS = 1000


class Visit:
    """A node at the end of one path. It does not point to its parent's, so none is kept alive."""

    state: Any
    weight: Any
    extra: Any
    parent_place: Any
    place: Any
    cost: Any
    g: Any
    h: Any
    f: Any
    depth: int
    flags: int
    looped: bool  # its path has some node twice


class DepthFirst(Sink):
    """Holds one path and its siblings, and with ``repeats="all"`` every node seen."""

    def __init__(self, space: Space, pacer: Pacer, repeats: str, by_cost: bool) -> None:
        self.space = space
        self.pacer = pacer
        self.observer: Any = None
        self.max_cost = space.view.budget.max_cost
        self.skips_parent = repeats != "none"
        self.skips_path = repeats in ("path", "all")
        self.seen: Any = {} if repeats == "all" else None
        self.by_cost = by_cost  # a cheaper path to a seen node is worth following
        self.max_depth = -1
        self.bound: Any = None  # paths with a higher f are cut off
        self.improving = False  # go on after a solution, in search of a cheaper one
        self.best: Any = None
        self.best_cost: Any = INF
        self.stack: list[Visit] = []
        self.path: list[Visit] = []
        self.on_path: dict[Any, int] = {}
        self.children: dict[Any, Visit] = {}
        self.next_bound: Any = INF  # the least f that the bound cut off
        self.cut_off = False  # the bound or the depth limit cut off a path without repeats
        self.lost: Any = INF  # the least f of a path given up for another reason
        self.reason: Any = None
        self.dead_ends: dict[Any, None] = {}

    def run(self, start: Any) -> bool:
        """Search from the start, and say whether a solution ended the pass."""
        self.stack, self.path, self.on_path = [], [], {}
        self.next_bound, self.cut_off = INF, False
        if self.seen is not None:
            self.seen = {}
        self.children = {}
        self.link(start, 0, None)
        stack = self.stack = self.read_children()
        while stack:
            visit: Visit = stack[-1]
            if self.seen is not None and self.seen[visit.state] is not visit:
                stack.pop()
                continue
            self.back_up(visit.depth)
            if self.is_cut_off(visit):
                stack.pop()
                if self.observer is not None:
                    self.observer.drop(visit.place)
                continue
            if not visit.flags & GOAL:
                self.pacer.allow_expansion()
            if self.observer is not None:
                self.observer.select(self.arrival(visit), visit.flags & GOAL != 0)
            if visit.flags & GOAL:
                self.best, self.best_cost = self.route(visit), visit.f
                if not self.improving:
                    return True
                stack.pop()
                continue
            self.path.append(visit)
            self.on_path.setdefault(visit.state, visit.depth)
            self.pacer.expanded += 1
            self.children = {}
            if not self.space.expand(visit.state, self) and len(self.dead_ends) < _MOST_DEAD_ENDS:
                self.dead_ends[visit.state] = None
            children = self.read_children()
            stack.pop()  # only now, so that a run that is stopped midway still counts it as OPEN
            visit.flags |= CLOSED
            stack.extend(children)
        return False

    def back_up(self, depth: int) -> int:
        while len(self.path) > depth:
            visit: Visit = self.path.pop()
            if not visit.looped or self.on_path[visit.state] == visit.depth:
                del self.on_path[visit.state]
        return 0

    def is_cut_off(self, visit: Visit) -> bool:
        f = visit.f
        if self.improving and not _above(self.best_cost, f):
            return True
        if self.max_cost is not None and _above(f, self.max_cost):
            return self.give_up(visit, "max_cost")
        if self.bound is not None and _above(f, self.bound):
            self.next_bound = min(self.next_bound, f)
        elif visit.flags & GOAL:
            return False
        elif visit.flags & TIP:
            return self.give_up(visit, "unexpanded")
        elif visit.depth != self.max_depth:
            return False
        self.cut_off = self.cut_off or not visit.looped
        return True

    def give_up(self, visit: Visit, reason: str) -> bool:
        if visit.f < self.lost:
            self.lost, self.reason = visit.f, reason
        return True

    def link(self, child: Any, weight: Any, extra: Any) -> int:
        self.pacer.tick()
        depth = len(self.path)
        parent: Any = self.path[-1] if depth else None
        if not 0 <= buffers.plain(weight) < INF:
            weight = self.space.checked_weight(parent.state, child, weight)
            if weight == INF:
                return 0
        try:
            repeated = self.on_path.get(child, -1)
        except TypeError:
            check_hashable(child, "a successor")
            raise
        if child is None:
            check_hashable(child, "a successor")
        if repeated >= 0 and self.skips_path:
            return 0
        if repeated >= 0 and self.skips_parent:
            for ancestor in self.path[-2:]:
                if buffers.same(ancestor.state, child):
                    return 0
        visit: Visit = Visit.__new__(Visit)
        visit.state, visit.weight, visit.extra, visit.depth = child, weight, extra, depth
        visit.looped = repeated >= 0 or (depth > 0 and parent.looped)
        twin: Visit = self.children.setdefault(child, visit)
        if twin is not visit and weight < twin.weight:
            twin.weight, twin.extra = weight, extra
        return 0

    def read_children(self) -> list[Visit]:
        """Return the children that are worth a visit, the one to visit first at the end."""
        space = self.space
        parent: Any = self.path[-1] if self.path else None
        leaving = 0 if parent is None else plus(parent.g, parent.cost)
        kept = []
        for visit in self.children.values():
            visit.g = plus(leaving, visit.weight)
            if self.seen is not None and not self.is_news(visit):
                continue
            self.pacer.tick()
            space.read(visit.state)
            visit.flags, visit.cost, visit.h = space.flags, space.cost, space.h
            if buffers.plain(visit.cost) == INF or buffers.plain(visit.h) == INF:
                continue
            visit.f = g_plus_h(visit.g, visit.h)
            visit.place = visit.state
            if self.seen is not None:
                self.seen[visit.state] = visit
            elif self.observer is not None:
                visit.place = Occurrence(visit.state, self.pacer.generated)
            visit.parent_place = None if parent is None else parent.place
            self.pacer.generated += 1
            kept.append(visit)
            if self.observer is not None:
                self.observer.arrive(self.arrival(visit), parent is None)
        if self.improving:
            kept.sort(key=_promise)
        kept.reverse()
        return kept

    def is_news(self, visit: Visit) -> bool:
        """Say whether a path to a node is worth more than the one seen before, if any."""
        old: Any = self.seen.get(visit.state)
        if old is None:
            return True
        if self.by_cost:
            return _above(old.g, visit.g)
        if self.max_depth >= 0:
            return visit.depth < old.depth
        return not old.flags & CLOSED

    def arrival(self, visit: Visit) -> Any:
        """Describe the path that a visit ends."""
        label = self.space.link_snapshot(visit.extra).get("label") if visit.depth else None
        return Arrival(
            visit.place, visit.parent_place, visit.weight, label, visit.g, visit.h, visit.f
        )

    def route(self, last: Visit) -> Route:
        """Copy out the path to a visit on top of the stack."""
        space = self.space
        route = Route(space.link_snapshot)
        path = [*self.path[: last.depth], last]
        depth = last.depth
        while depth >= 0:
            # A solution has no cycle, so go on from the node's first visit.
            visit = path[min(depth, self.on_path.get(path[depth].state, depth))]
            attributes = space.node_snapshot(visit.state)
            extra = space.keep(visit.extra) if visit.depth else None
            route.steps.append((visit.state, attributes, visit.cost, visit.h, visit.weight, extra))
            depth = visit.depth - 1
        return route

    def least_open(self) -> Any:
        """Return the least f among the paths that are neither searched nor ruled out."""
        return min([visit.f for visit in self.stack] + [self.lost, self.next_bound])


def _above(a: Any, b: Any) -> bool:
    """Say whether ``a > b`` by more than rounding error."""
    if type(a) is int and type(b) is int:
        return a > b
    return a > b and exceeds(a, b, 1e-13)


def _promise(visit: Visit) -> tuple[Any, Any]:
    return visit.f, visit.h
