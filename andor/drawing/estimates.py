"""The numbers that a search went by: its h, and what it made of the options that it passed over."""

from collections.abc import Container, Set
from typing import Any

from andor.model.attributes import Attributes, Links, Node
from andor.model.listings import Listing, below_in, is_tip, usable_children
from andor.model.measures import measure_of
from andor.model.measures.base import CostMeasure
from andor.model.query import no_estimate
from andor.results.result import Result
from andor.support.lazy import nothing
from andor.support.numbers import INF
from andor.support.walks import children_first, components

_MOST_GENERATED = 5000  # a picture shows few of them, and listing more would keep it waiting
_MOST_SWEEPS = 50


def uses_own_h(result: Result) -> bool:
    """Say whether the ``h`` in the nodes' attributes belongs to the question that was asked."""
    query = result.query
    same_costs = query.goal is None and query.measure is None and query.weight == "weight"
    return same_costs and (query.h is None or query.h is no_estimate)


def estimates_of(result: Result) -> dict[Node, Any]:
    """Return the h that a run used at each node. One that is 0 throughout says nothing."""
    if result.query.h is no_estimate or result.stats.generated > _MOST_GENERATED:
        return {}
    if result.tree is not None:
        used = {each["node"]: each["h"] for each in result.tree.nodes.values()}
    else:
        listing = result.findings.explored()
        if all(attributes["kind"] == "or" for attributes, _ in listing.values()):
            if result.query.h is not None:  # a path search lists the graph's h, not its own
                return {}
        used = {node: each["h"] for node, (each, _) in listing.items() if "h" in each}
    if uses_own_h(result):  # there, a 0 may only stand in for an h that the node lacks
        return {node: h for node, h in used.items() if h}
    return used if any(used.values()) else {}


def revised_estimates(result: Result) -> dict[Node, Any]:
    """Return the least cost of each node in what a top-down run explored, with h at the tips."""
    measure = measure_of(result.measure)
    if result.query.h is no_estimate or result.stats.generated > _MOST_GENERATED:
        return {}
    if not (measure.is_numeric and measure.is_recursive):
        return {}
    listing = result.findings.explored()
    if not any(is_tip(attributes) or "h" in attributes for attributes, _ in listing.values()):
        return {}
    tips = {node: each.get("h", 0) for node, (each, _) in listing.items() if is_tip(each)}
    values = dict.fromkeys(listing, INF) | tips
    for component in components(listing, below_in(listing), nothing):
        if measure.may_loop and (len(component) > 1 or component[0] in listing[component[0]][1]):
            return {}  # a policy that loops cannot be added up from its leaves
        for _ in range(_MOST_SWEEPS):
            before = [values[node] for node in component]
            for node in reversed(component):
                if node not in tips:
                    values[node] = _least(*listing[node], values, measure)
            if before == [values[node] for node in component]:
                break
        else:
            return {}
    return {node: value for node, value in values.items() if node not in tips}


def acyclic_estimates(
    listing: Listing, start: Node, expanded: Container[Node], lost: Set[Node], measure: CostMeasure
) -> dict[Node, Any]:
    """Return the least cost of each node that reaches no cycle, when only some were expanded."""
    values = dict.fromkeys(lost, INF)
    for node in children_first(start, lambda node: listing[node][1] if node in expanded else ()):
        attributes, links = listing[node]
        if node in lost:
            continue
        if node not in expanded and not attributes["goal"]:
            values[node] = attributes.get("h", 0)
        elif all(child in values for child in usable_children(attributes, links)):
            values[node] = _least(attributes, links, values, measure)
    return values


def _least(
    attributes: Attributes, links: Links, values: dict[Node, Any], measure: CostMeasure
) -> Any:
    """Return what a goal or an expanded node costs by its best option."""
    if attributes["goal"]:
        return measure.value(attributes, [])
    children = [(links[child], values[child]) for child in usable_children(attributes, links)]
    options = [children] if attributes["kind"] == "and" else [[child] for child in children]
    return min((measure.value(attributes, option) for option in options if option), default=INF)
