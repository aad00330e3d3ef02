"""A result as text: its verdict, its plan, path, cut set or term, and the dead ends."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from andor.model.attributes import Attributes, Node
from andor.model.listings import Listing
from andor.model.measures import measure_of
from andor.model.measures.base import CostMeasure
from andor.model.measures.custom import LOWEST
from andor.model.rules import RuleNode
from andor.results.terms import term_lines
from andor.support.naming import amount_text, name_text
from andor.support.numbers import INF, number_text
from andor.support.wording import printable, quote, short_name, some

if TYPE_CHECKING:
    from andor.results.result import Result

_DEEPEST_INDENT = 20
_MOST_NAMES = 10
_REASONS = {
    "max_memory": "the search outgrew its memory (max_memory); the space may be infinite",
    "unexpanded": "an unexpanded node of the graph could matter",
    "on_step": "on_step ended the search",
    "progress": "the search was interrupted",
    "width": "the beam dropped nodes (width)",
}


def describe(result: "Result", solution: Listing) -> str:
    """Return all that a printed result says."""
    measure = measure_of(result.measure)
    lines = [_verdict(result, f"measure {measure.name}{measure.remark}")]
    if result.solved:
        if len(solution) > 1 and (unused := result.findings.unused_weights()) is not None:
            names = some(unused, _MOST_NAMES, quote)
            hint = f" They have {names}, which can be named as the weight." if unused else ""
            lines.append(f"No link has a weight, so each was counted as 1.{hint}")
        lines.extend(_solution_lines(result, solution, measure))
    if dead_ends := result.dead_ends:
        names = some(dead_ends, _MOST_NAMES, lambda node: short_name(name_text(node)))
        lines.append(f"Dead ends (neither goals nor reducible): {names}")
    return "\n".join(lines)


def _solution_lines(result: "Result", solution: Listing, measure: CostMeasure) -> Iterator[str]:
    notation = result.presentation.get("notation")
    if notation == "gates":
        yield from _cut_set_lines(result, solution)
    elif notation == "egraph" and (term := term_lines(result.start, solution)):
        yield from term
    elif all(attributes["kind"] == "or" for attributes, _ in solution.values()) and result.path:
        yield from _path_lines(result.path, solution)
    else:
        yield from _outline(result.start, solution, result.values, measure)
        if measure.has_shopping_list:
            yield "Shopping list:"
            for item, quantity in result.shopping_list.items():
                yield f"  {amount_text(quantity)} x {_name(item)}"


def _cut_set_lines(result: "Result", solution: Listing) -> Iterator[str]:
    events, top = result.shopping_list, _name(result.start)
    if not events:
        yield f"The cut set is empty: {top} holds without any event."
        return
    yield f"Cut set of {top}, with {len(events):,} event{'s' * (len(events) > 1)}:"
    for event in sorted(events, key=str):
        label = solution[event][0].get("label")
        yield f"  {_name(event)}" + (f": {printable(label)}" if label else "")


def _name(node: Node) -> str:
    return printable(name_text(node))


def _verdict(result: "Result", measure: str) -> str:
    if result.status == "unsolvable":
        return f"Unsolvable: {_name(result.start)} has no solution{result.proviso} ({measure})"
    notes = []
    if result.solved:
        proof = f"optimal{result.proviso}" if result.optimal else "not proved optimal"
        notes.append(f"Solved: cost {amount_text(result.cost)}, {proof} ({measure})")
    else:
        notes.append(f"Stopped without a solution ({measure})")
    if result.reason is not None:
        notes.append(_REASONS.get(result.reason, f"{result.reason} was reached"))
    if not result.optimal and result.lower_bound not in (-INF, LOWEST, 0, result.cost):
        notes.append(f"lower bound {amount_text(result.lower_bound)}{result.proviso}")
    return "; ".join(notes)


def _path_lines(path: list[Node], solution: Listing) -> Iterator[str]:
    link: Attributes = {}
    for node in path:
        attributes, links = solution[node]
        notes = [printable(link["label"])] if link.get("label") is not None else []
        if link:
            notes.append(f"+{number_text(link['weight'])}")
        if attributes["cost"]:
            notes.append(f"own cost {number_text(attributes['cost'])}")
        yield ("-> " if link else "") + _name(node) + _bracketed(notes)
        link = next(iter(links.values()), {})


def _outline(
    start: Node, solution: Listing, values: dict[Node, Any], measure: CostMeasure
) -> Iterator[str]:
    shown = set()
    stack: list[tuple[Node, Attributes, int]] = [(start, {}, 0)]
    while stack:
        node, link, depth = stack.pop()
        attributes, links = solution[node]
        line = "  " * min(depth, _DEEPEST_INDENT)
        if depth > _DEEPEST_INDENT:
            line += f"[{depth}] "
        if link.get("count", 1) != 1:
            line += f"{number_text(link['count'])} x "
        line += _name(node)
        if node in values:
            line += f": {amount_text(values[node])}"
            line += " each" if link.get("count", 1) != 1 else ""
        notes = _link_notes(link)
        if node in shown and links:
            yield line + _bracketed([*notes, "as above"])
            continue
        shown.add(node)
        own = [attributes]
        only = next(iter(links)) if len(links) == 1 else None
        if isinstance(only, RuleNode) and attributes["kind"] == "or":
            # The rule is bookkeeping: its label and parts go to its problem.
            notes += _link_notes(links[only])
            attributes, links = solution[only]
            own.append(attributes)
            if attributes.get("label") is not None:
                notes.append(printable(attributes["label"]))
        if links or node not in values:
            notes += [
                f"own cost {number_text(cost)}" for cost in map(measure.own_cost, own) if cost
            ]
        yield line + _bracketed(notes)
        for child, below in reversed(links.items()):
            if attributes["kind"] == "or":
                below = {key: below[key] for key in ("weight", "label") if key in below}
            stack.append((child, below, depth + 1))


def _link_notes(link: Attributes) -> list[str]:
    notes = [] if link.get("label") is None else [printable(link["label"])]
    if "p" in link:
        notes.append(f"p = {number_text(link['p'])}")
    if link.get("weight"):
        notes.append(f"+{number_text(link['weight'])}")
    return notes


def _bracketed(notes: list[str]) -> str:
    return f" ({', '.join(notes)})" if notes else ""
