"""The solutions of a partly explored graph, past the point where an open tip could be cheaper."""

from collections.abc import Callable, Iterator

from andor.model.attributes import Node
from andor.model.listings import is_tip
from andor.results.result import Result
from andor.results.run import Run
from andor.support.numbers import dearer


def past_open_tips(
    run: Run, series: Iterator[Result], without: Callable[[list[Node]], Iterator[Result]]
) -> Iterator[Result]:
    """Go on with a series that open tips have ended, by the same series ``without`` those nodes."""
    ties: list[Result] = []  # the dearest so far
    for end in series:
        if not end and end.reason == "unexpanded":
            break
        if ties and end and dearer(end.cost, ties[0].cost):
            ties.clear()
        ties.append(end)
        yield end
    else:
        return
    claims = ties[0] if ties else end  # the bound of a later end is only on the rest
    view, known = run.view, {frozenset(each.choices.items()) for each in ties}
    for result in without([node for node in view.nodes() if is_tip(view.attributes(node))]):
        result.optimal, result.query = False, end.query
        result.lower_bound, result.assumes = claims.lower_bound, claims.assumes
        if not result:
            end = result
        elif not (ties and dearer(ties[0].cost, result.cost)):
            if frozenset(result.choices.items()) not in known:
                result.reason = "unexpanded"
                yield result
    yield end
