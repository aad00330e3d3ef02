"""Choosing a notation and a layout for a thing, such that it can be read on a page."""

from collections import Counter
from collections.abc import Callable

import attrs
import graphviz

from andor.drawing import looks
from andor.drawing.arcs import plain_dot
from andor.drawing.dot import Figure
from andor.drawing.egraphs import EGraph
from andor.drawing.excerpts import Room
from andor.drawing.fault_trees import fault_tree
from andor.drawing.folding import compose
from andor.drawing.gates import gate_scene, with_words
from andor.drawing.hanging import page_scale
from andor.drawing.layout import laid_out
from andor.drawing.parts_lists import is_tree_like, parts_list
from andor.drawing.replay import Replay
from andor.drawing.scene import Scene, Style, rankdir
from andor.drawing.subjects import Subject
from andor.drawing.things import subject_of
from andor.results.trace import BaseStep, PathStep, Trace
from andor.support.errors import ProblemError
from andor.support.limits import Budget
from andor.support.numbers import INF

_GATE_ROOMS = (130, 90, 60, 40)
_LIST_ROOM = Room(nodes=220, links=300, around=120, tangle=INF)
_SMALLEST_SCALE = 0.5  # at which a page is still preferred to leaving more out
_LONG_ROW = 12
_TO_THE_RIGHT: Style = {"direction": "LR"}
_WIDEST = 850  # points


def plain_figure(thing: object, style: Style) -> graphviz.Digraph:
    """Return a thing as a graph that any Graphviz lays out by itself."""
    if (step := _scene_of_step(thing, style)) is not None:
        return plain_dot(step)
    subject = subject_of(thing, style)
    notation = _notation(subject, style)
    if notation == "egraph":
        return EGraph(subject, style).dot()
    if notation == "gates":
        return plain_dot(with_words(gate_scene(subject, style, _gate_rooms(style)[0])))
    scene = compose(subject, style)
    is_broad = _is_free(style) and _breadth(scene) > _WIDEST
    return plain_dot(attrs.evolve(scene, style=style | _TO_THE_RIGHT) if is_broad else scene)


def figure_of(thing: object, style: Style, budget: Budget) -> Figure:
    """Return a thing's picture."""
    if (step := _scene_of_step(thing, style)) is not None:
        return laid_out(step, budget)
    subject = subject_of(thing, style)
    notation = _notation(subject, style)
    if notation == "egraph":
        return _either_way(style, lambda chosen: EGraph(subject, chosen).laid_out(budget))
    if notation == "gates":
        return _gates(subject, style, budget)
    return _arcs_or_list(subject, style, budget)


def _scene_of_step(thing: object, style: Style) -> Scene | None:
    """Return the scene of a step, or of how a run ended. It is laid out with the whole run."""
    if isinstance(thing, Trace):
        replay = Replay(thing, style)
        return replay.still(len(replay.frames) - 1)
    # Seen from on_step, an AND-OR search has not yet listed what it explored.
    if isinstance(thing, PathStep) or (isinstance(thing, BaseStep) and thing.trace.explored()):
        return Replay(thing.trace, style).still(thing.index)
    return None


def _arcs_or_list(subject: Subject, style: Style, budget: Budget) -> Figure:
    scene = compose(subject, style)
    if not _is_free(style):
        return laid_out(scene, budget)
    listed = None if style.get("notation") else _as_list(subject, scene)
    if listed is not None and (scene.left_out or _breadth(scene) > 4 * _WIDEST):
        return listed
    best = _either_way(style, lambda chosen: laid_out(attrs.evolve(scene, style=chosen), budget))
    if listed is None:
        return best
    # Arcs show a strategy best, even rather small; counts and long rows of parts, a list.
    is_bill = any(b.count or len(way.branches) > _LONG_ROW for way, b in scene.branches())
    enough = _SMALLEST_SCALE * (1.4 if is_bill else 0.9)
    return listed if page_scale(best.size) < min(enough, page_scale(listed.size)) else best


def _either_way(style: Style, draw: Callable[[Style], Figure]) -> Figure:
    """Draw downwards; but to the right if that is too wide, and this fits a page far better."""
    down = draw(style)
    if down.size.real <= _WIDEST or not _is_free(style):
        return down
    right = draw(style | _TO_THE_RIGHT)
    return right if page_scale(right.size) > 1.2 * page_scale(down.size) else down


def _as_list(subject: Subject, scene: Scene) -> Figure | None:
    """Return a broad tree as an indented list, which has room for more of it."""
    if _breadth(scene) <= _WIDEST or not is_tree_like(scene):
        return None
    if scene.left_out and is_tree_like(more := compose(subject, scene.style, _LIST_ROOM)):
        scene = more
    return parts_list(scene)


def _notation(subject: Subject, style: Style) -> str:
    asked = style.get("notation")
    notation = asked or subject.presentation.get("notation", "arcs")
    if subject.pointers and notation != "arcs":
        if asked:
            raise ProblemError(f"a traversal tree has no notation={asked!r}; leave it out")
        return "arcs"
    if notation == "egraph" and style.get("pos") is not None:
        if asked:
            raise ProblemError("notation='egraph' places its classes itself; pos needs 'arcs'")
        return "arcs"
    return str(notation)


def _gates(subject: Subject, style: Style, budget: Budget) -> Figure:
    rooms = _gate_rooms(style)
    if style.get("pos") is not None or style.get("engine") or rankdir(style) != "TB":
        return laid_out(with_words(gate_scene(subject, style, rooms[0])), budget)
    for room in rooms:
        scene = gate_scene(subject, style, room)
        figure = fault_tree(scene)
        if page_scale(figure.size) >= _SMALLEST_SCALE * (1.2 if scene.left_out else 0.8):
            break
    return figure


def _gate_rooms(style: Style) -> tuple[float, ...]:
    return (style["max_nodes"] or INF,) if "max_nodes" in style else _GATE_ROOMS


def _is_free(style: Style) -> bool:
    """Say whether the user leaves the choice of a layout to us."""
    if "rankdir" in (style.get("graph_attr") or {}):
        return False
    return all(style.get(option) is None for option in ("direction", "engine", "pos"))


def _breadth(scene: Scene) -> float:
    """Estimate how wide a scene is from top to bottom, by its leaves or its widest level."""
    below = scene.ways_by_tail()
    levels = dict.fromkeys(scene.boxes, 0)
    for way, branch in scene.branches():
        levels[branch.head] = levels[branch.head] or levels[way.tail] + 1
    widths: Counter[int | None] = Counter()
    for box, level in levels.items():
        width = round(looks.text_size(box, box.notes).real) + 45
        widths.update({level: width, None: 0 if below[box] else width})
    return max(widths.values(), default=0)
