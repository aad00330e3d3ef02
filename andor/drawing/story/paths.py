"""The story of a path search: a traversal tree grows."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import attrs

from andor.drawing.scene import Style, users_node
from andor.drawing.story.endings import ending
from andor.drawing.story.frames import MOST_NAMES, Frame, Link, ListChanges, Story, Table
from andor.drawing.subjects import chain
from andor.drawing.text import figure, plural, ranking_note
from andor.model.attributes import Attributes, Node
from andor.results.result import Result
from andor.results.trace import PathStep, Trace
from andor.results.trees import Arrival, Occurrence
from andor.support.numbers import INF
from andor.support.wording import some

_MOST_BETTER_PATHS = 3
_LONGEST_PATH = 80  # characters, in a sentence
_BOUNDS = {
    "f": ", within the bound {}",
    "cost": ", below the best cost {}",
    "depth": ", under the depth limit {}",
}
_CUTS = {
    "bound": "The bound then cuts off {}.",
    "best": "The best cost so far then cuts off {}.",
    "depth": "The depth limit then cuts off {}.",
    "max_cost": "Then max_cost cuts off {}.",
    "width": "Then the beam has no room for {}.",
    "unexpanded": "Then OPEN drops {}, which the problem leaves unexpanded.",
}


class PathStory(Story):
    """Each frame says how OPEN and CLOSED changed since the one before."""

    pointers = True

    def __init__(self, trace: Trace, style: Style) -> None:
        super().__init__(trace, style)
        restarts = any(step.root is not None for step in trace[1:])
        steps: list[PathStep] = list(_overlaid(trace)) if restarts else trace[:]
        arrivals = [a for step in steps for a in [step.root, *step.seeded, *step.generated] if a]
        outcome = trace.outcome
        self.start = arrivals[0].place if outcome is None or arrivals else outcome.start
        self.expansions = [step.selected.place for step in steps]
        # Reading the nodes again may call back, so it waits for an option that names an attribute.
        self._asked = [key for key in map(style.get, ("labels", "pos")) if isinstance(key, str)]
        self._given = trace.explored() if self._asked else {}
        self.entries = {}
        self._enter(self.start)
        for each in arrivals:
            self._enter(each.place, each.parent, {"weight": each.weight, "label": each.label})
        solution = self._solution(outcome) if outcome is not None and outcome.solved else []
        for place in [*solution[-1:], *(step.selected.place for step in steps if step.solved)]:
            self.entries[place][0]["goal"] = True
        self.marked = chain(solution or [self.start])
        self._name_all()
        self._informed = any(each.h != 0 or each.f != each.g for each in arrivals)
        self._ranks = _ranks(arrivals)
        self._arrivals: dict[Node, Arrival] = {}  # the latest at each place
        self._below: dict[Node, dict[Node, None]] = {}  # the nodes that point to each
        self._since = ListChanges()
        for step in steps:
            self._play(step)
        if outcome is not None:
            self._end(outcome, solution, steps[-1] if steps else None)

    def _enter(self, place: Node, parent: Node = None, link: Attributes | None = None) -> None:
        if place not in self.entries:
            given, _ = self._given.get(users_node(place), ({}, {}))
            asked = {key: given[key] for key in self._asked if key in given}
            self.entries[place] = (asked | {"kind": "or", "goal": False, "cost": 0}, {})
        if parent is not None:
            self.entries[parent][1][place] = link or {}

    def _solution(self, outcome: Result) -> list[Node]:
        """Return the places along the solution, adding those that no step put on OPEN."""
        places, listing = [self.start], outcome.findings.solution() or {}
        for parent, node in pairwise(outcome.path or ()):
            known = (each for each in self.entries[places[-1]][1] if users_node(each) == node)
            if (place := next(known, None)) is None:
                place = node
                self._enter(node, places[-1], listing[parent][1][node])
            places.append(place)
        return places

    def _play(self, step: PathStep) -> None:
        place = step.selected.place
        if step.root is not None:
            for piece in self._states:
                self._set(piece, look="hidden")
            self._states, self._arrivals, self._below = {}, {}, {}
            self._since = ListChanges(restarted=True)
        for arrival in filter(None, [step.root, *step.seeded]):
            self._arrive(arrival)
        sentence = " ".join([self._selection(step), *self._expansion(step)])
        frame = self._add_frame(sentence, place, True, place)
        if step.finished:
            self._since.closed.append(place)
            self._set(place, look="closed")
        for arrival in step.generated:
            self._arrive(arrival)
        for dropped in step.dropped:
            self._since.dropped.append(dropped)
            self._set(dropped, look="dead")
        frame.effects, frame.near = self._take_changes(), self._near(place)

    def _add_frame(self, sentence: str, centre: Node, selects: bool, marked_from: Node) -> Frame:
        frame = super()._add_frame(sentence, centre, selects, marked_from)
        frame.lists, self._since = self._since, ListChanges()
        return frame

    def _near(self, place: Node) -> list[Link]:
        def above(place: Node) -> Node:
            links: Any = self._state(place).leads_to
            return links[0].tail if links else None

        return self._surroundings(place, above, lambda place: self._below.get(place, ()))

    def _arrive(self, arrival: Arrival) -> None:
        self._arrivals[arrival.place] = arrival
        self._since.opened.append((arrival.place, self._ranks[id(arrival)], figure(arrival.f)))
        note = ranking_note(arrival.g, arrival.h, arrival.f, self._informed)
        self._set(arrival.place, look="open", note=note + " to goal" * arrival.backward)
        if arrival.parent is not None:
            self._point(arrival.place, arrival.parent)

    def _point(self, place: Node, parent: Node) -> None:
        old: Any
        for old in self._state(place).leads_to:
            self._set(old, look="old")
            del self._below[old.tail][place]
        self._below.setdefault(parent, {})[place] = None
        self._set(Link(parent, place), look="plain", leads_to=(parent,))
        self._set(place, leads_to=(Link(parent, place),))

    def _end(self, outcome: Result, solution: list[Node], last: PathStep | None) -> None:
        path = " → ".join(map(self.name, solution))
        if len(path) > _LONGEST_PATH:
            path = f"a path of {plural(len(solution) - 1, 'link')}"
        said = ending(self.trace, outcome, self.name(self.start), path)
        if last is not None and solution[-1:] == [last.selected.place] and _is_final(last, outcome):
            frame = self.frames[-1]
            frame.sentence += f" {said}"
        else:
            # A pass that was cut short may not have got here.
            for place in solution or [self.start]:
                if self._state(place).look == "hidden":
                    self._set(place, look="plain")
            for parent, place in pairwise(solution):
                self._point(place, parent)
            goal = solution[-1] if solution else None
            centre = goal if solution else self.start if last is None else last.selected.place
            frame = self._add_frame(said, centre, False, goal)
            frame.near = self._near(centre)
        if solution:
            rows = [[self.name(place)] for place in solution]
            frame.tables = [Table("solution", f"Solution, cost {figure(outcome.cost)}", rows)]

    def _selection(self, step: PathStep) -> str:
        settings = self.trace.settings
        rank = f"{'h' if settings.get('selects_by') == 'h' else 'f'} = {figure(step.f)}"
        if step.bound is not None and step.bound != INF:
            rank += _BOUNDS[settings["bounds"]].format(figure(step.bound))
        if step.solved and step.seeded and step.root is None:
            meeting = self.name(step.seeded[0].parent)
            return f"The cheapest path that the two searches know joins them at {meeting}."
        lead = "Start again. " if step.root is not None and step.index else ""
        if settings.get("two_way"):
            lead = "Backward search. " if step.selected.backward else "Forward search. "
        return f"{lead}Select {self.name(step.node)}, with {rank}."

    def _expansion(self, step: PathStep) -> Iterator[str]:
        known = self._arrivals
        arrivals = {each.place: each for each in step.generated}
        new = [each for each in arrivals if each not in known]
        better = [each for each in arrivals.values() if each.place in known]
        if step.solved:
            if not step.seeded or step.root is not None:
                yield "It is a goal."
        elif new:
            yield f"Expanding it puts {self._listed(new)} on OPEN."
        elif step.finished and not better:
            yield "It adds nothing to OPEN."
        yield from map(self._better_path, better[:_MOST_BETTER_PATHS])
        if rest := [each.place for each in better[_MOST_BETTER_PATHS:]]:
            yield f"It also gives a new path to {self._listed(rest)}."
        if not step.finished and self.trace.outcome is not None:
            yield f"The run stops before it is {'fully ' * bool(arrivals)}expanded."
        twin = step.node if step.selected.backward else Occurrence(step.node, -1)
        if step.finished and not step.solved and self._state(twin).look == "closed":
            yield "It is now CLOSED in both directions, which ends the search."
        cuts: dict[str, list[Arrival]] = {}
        for place in step.dropped:
            arrival = arrivals.get(place) or known[place]
            cuts.setdefault(step.cut_by.get(place, ""), []).append(arrival)
        for limit, cut in cuts.items():
            with_f = limit not in ("depth", "unexpanded")
            names = [self.name(a.place) + f" (f = {figure(a.f)})" * with_f for a in cut]
            yield _CUTS.get(limit, "Then OPEN drops {}.").format(some(names, MOST_NAMES, str))

    def _better_path(self, new: Arrival) -> str:
        old = self._arrivals[new.place]
        kind = "better" if new.g < old.g or new.f < old.f else "later"
        verb = "reopens" if self._state(new.place).look == "closed" else "reaches"
        pointer = f"moves from {self.name(old.parent)} to {self.name(new.parent)}"
        if old.parent == new.parent:
            pointer = f"stays at {self.name(new.parent)}"
        g = f"{'falls' if new.g < old.g else 'rises'} from {figure(old.g)} to {figure(new.g)}"
        if new.g == old.g:
            g = f"stays {figure(new.g)}"
        return f"A {kind} path {verb} {self.name(new.place)}: its pointer {pointer}, and g {g}."


def _is_final(step: PathStep, outcome: Result) -> bool:
    return step.solved and not step.dropped and outcome.reason is None


def _ranks(arrivals: list[Arrival]) -> dict[int, int]:
    """Number the arrivals by f, with one number for those that tie."""
    ranks, rank, last = {}, 0, None
    for each in sorted(arrivals, key=lambda each: each.f):
        rank += last is not None and bool(last.f < each.f)
        ranks[id(each)], last = rank, each
    return ranks


def _overlaid(trace: Trace) -> Iterator[PathStep]:
    """Give an occurrence the same place in each round of a deepening search."""
    places: dict[Node, Node] = {}
    same: dict[tuple[Node, Node], Node] = {}

    def moved(arrival: Arrival) -> Arrival:
        if not isinstance(arrival.place, Occurrence):
            return arrival
        parent = places.get(arrival.parent, arrival.parent)
        first = Occurrence(arrival.node, len(same))
        places[arrival.place] = same.setdefault((parent, arrival.node), first)
        return attrs.evolve(arrival, place=places[arrival.place], parent=parent)

    for step in trace:
        root, generated = step.root and moved(step.root), list(map(moved, step.generated))
        cut_by = {places.get(place, place): limit for place, limit in step.cut_by.items()}
        yield attrs.evolve(
            step,
            selected=moved(step.selected),
            root=root,
            generated=generated,
            dropped=list(cut_by),
            cut_by=cut_by,
        )
