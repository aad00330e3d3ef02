"""Bidirectional search: two uniform-cost searches that meet."""

from itertools import pairwise
from typing import Any, Unpack

from andor.kernel.best_first import BestFirst
from andor.kernel.index_view import IndexView
from andor.kernel.route import plus
from andor.model.attributes import Node
from andor.model.query import Goal, Options
from andor.model.views.callbacks import CallbackView
from andor.model.views.forms import AnyProblem
from andor.model.views.graph import GraphView
from andor.model.views.view import View
from andor.paths.best_first_run import conclude, new_search
from andor.paths.informed import BY_G_PLUS_H
from andor.paths.outcome import path_view
from andor.paths.recorder import recorder_for
from andor.results.result import Result
from andor.support.errors import ProblemError
from andor.support.limits import Stop
from andor.support.numbers import INF


def bidirectional(
    problem: AnyProblem, start: Node = None, goal: Goal = None, **options: Unpack[Options]
) -> Result:
    """Find a cheapest path by searching from the start and from the goals in turn.

    A :class:`Problem` needs ``predecessors``, and goals that are named rather than tested for. In
    a trace, the nodes of the backward search are occurrences with the index -1.
    """
    view = path_view(problem, start, goal, options, informed=False)
    goals = _goals(view)
    forward = new_search(view, BY_G_PLUS_H)
    backward = new_search(view, BY_G_PLUS_H, backward=True, pacer=forward.pacer)
    recorder = forward.observer = backward.observer = recorder_for("bidirectional", {}, options)
    found, reason = -1, None
    try:
        forward.add_start(view.start)
        if _has_tips(view):  # the backward search cannot know where their links lead
            found = forward.run()
        else:
            for each in goals:
                backward.add_start(each)
            found = forward.run_towards(backward)
            if found == -2:
                found = _join(forward, backward)
    except Stop as stop:
        reason = stop.reason
    finally:
        forward.release()
        backward.release()
    return conclude("bidirectional", forward, found, reason, True, recorder)


def _join(forward: BestFirst, backward: BestFirst) -> int:
    """Extend the forward tree along the cheapest path that both have seen; return its goal or -1.

    The first node closed by both proves that this path is cheapest, but need not lie on it.
    """
    least: Any = INF
    meeting = -1
    for node, twin in backward.shared_with(forward):
        total = plus(forward.g_of(twin), backward.estimate(node))
        if total < least:
            least, meeting = total, node
    if meeting < 0:
        if backward.reason is not None:
            raise Stop(backward.reason)
        return -1
    if forward.too_costly(least):
        raise Stop("max_cost")
    half = [meeting]
    while backward.parent_of(half[-1]) >= 0:
        half.append(backward.parent_of(half[-1]))
    for node, following in pairwise(half):
        forward.graft(backward.state(node), backward.state(following), backward.pointer_link(node))
    goal = forward.known(backward.state(half[-1]))
    if forward.observer is not None:
        forward.observer.select(forward.arrival(goal), True)
    return goal


def _goals(view: View) -> list[Node]:
    if isinstance(view, CallbackView) and view.problem.predecessors is not None:
        if view.goals is None and view.is_goal is not None:
            raise ProblemError("bidirectional needs the goals by name; pass goal=...")
    elif not view.listed:
        raise ProblemError("bidirectional needs a graph, or a Problem with predecessors")
    if view.goals is not None:
        return list(view.goals)
    if isinstance(view, IndexView):
        return [view.index.ids.nodes[goal] for goal in view.goal_ids()]
    return [node for node in view.nodes() if view.attributes(node)["goal"]]


def _has_tips(view: View) -> bool:
    if isinstance(view, GraphView):
        return any("unexpanded" in each for each in filter(None, view.graph._node.values()))
    return isinstance(view, IndexView) and view.index.has_tips
