"""Bidirectional search: two uniform-cost searches that meet."""

from typing import Any, Unpack

from andor.kernel.flags import NO_NODE
from andor.kernel.graph.index_view import IndexView
from andor.kernel.paths.best_first import BestFirst
from andor.kernel.paths.ranking import Ranking
from andor.kernel.paths.route import plus
from andor.model.attributes import Node
from andor.model.query import Goal
from andor.model.views.callbacks import CallbackView
from andor.model.views.forms import AnyProblem
from andor.model.views.graph import GraphView
from andor.model.views.view import View
from andor.paths.best_first import select_goal
from andor.paths.path_run import begin_paths, best_first_loop, path_result
from andor.results.result import Result
from andor.results.run import Options, Run
from andor.support.errors import ProblemError
from andor.support.numbers import INF


def bidirectional(
    problem: AnyProblem, start: Node = None, goal: Goal = None, **options: Unpack[Options]
) -> Result:
    """Find a cheapest path by searching from the start and from the goals in turn.

    A :class:`Problem` needs ``predecessors``, and goals that are named rather than tested for. In
    a trace, the nodes of the backward search are occurrences with the index -1.
    """
    run = Run("bidirectional", problem, start, goal, options)
    view = run.view
    view.forget_h()
    goals, observer = _goals(view), begin_paths(run, {"two_way": True})
    forward = best_first_loop(run, observer, Ranking())
    if _has_tips(view):  # the backward search cannot know where their links lead
        return path_result(run, forward, select_goal(run, forward), True)
    backward = best_first_loop(run, observer, Ranking(), forward=forward)
    found = NO_NODE
    with run:
        forward.refuse_negatives()
        forward.add_start(view.start)
        for each in goals:
            backward.add_start(each)
        found = forward.run_towards(backward)
    if found == NO_NODE:
        run.budget.lift()
        found = _join(forward, backward)
        if run.reason is not None:
            found = NO_NODE  # that path is only the best so far
        elif found != NO_NODE and forward.observer is not None:
            forward.observer.select(forward.arrival(found), True)
    forward.release()
    backward.release()
    return path_result(run, forward, forward.route(found), True)


def _join(forward: BestFirst, backward: BestFirst) -> int:
    """Extend the forward tree along the cheapest path that both have seen, and return its goal.

    The first node closed by both proves that this path is cheapest, but need not lie on it.
    """
    least: Any = INF
    node = NO_NODE
    for each, twin in backward.shared_with(forward):
        total = plus(forward.g_of(twin), backward.estimate(each))
        if total < least:
            least, node = total, each
    if node == NO_NODE:
        for reason, total in backward.lost.items():
            forward.give_up(total, reason)
    if node == NO_NODE or forward.too_costly(least):
        return NO_NODE
    while (following := backward.parent_of(node)) != NO_NODE:
        link = backward.pointer_weight(node), backward.pointer_extra(node)
        forward.graft(backward.state(node), backward.state(following), *link)
        node = following
    return forward.known(backward.state(node))


def _goals(view: View) -> list[Node]:
    if isinstance(view, CallbackView) and view.problem.predecessors is not None:
        if view.goals is None:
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
