"""What there is to see in each thing that can be drawn."""

from itertools import pairwise
from typing import Any

import networkx as nx

from andor.drawing.estimates import estimates_of, revised_estimates, uses_own_h
from andor.drawing.reading import Derived, Entries, entries_of
from andor.drawing.scene import Look, Style
from andor.drawing.subjects import Subject, chain
from andor.drawing.text import exact_figure, figure, one_line, plural, ranking_note
from andor.model.attributes import Attributes, Links, Node
from andor.model.exploration import explore
from andor.model.labeling import label_listing
from andor.model.listings import Listing
from andor.model.measures import MEASURES, measure_of
from andor.model.measures.base import CostMeasure
from andor.model.measures.built_in import UNSTATED
from andor.model.measures.custom import LOWEST
from andor.model.notation import presentation_of
from andor.model.problems import Problem, Reduction
from andor.model.rules import RuleNode
from andor.model.views.forms import Snapshot
from andor.results.bases import Base
from andor.results.explanations import Explanation
from andor.results.result import Result
from andor.results.trace import BaseStep
from andor.results.trees import TraversalTree
from andor.results.verdicts import Verdict
from andor.support.errors import ProblemError
from andor.support.numbers import add
from andor.support.walks import children_first
from andor.support.wording import quote

_MOST_LISTED = 1000
_MOST_EXPLORED = 100_000  # past this, listing the surroundings would take many seconds
_MOST_CAUSES = 5
_TREE_LOOKS: dict[str, Look] = {"open": "open", "closed": "closed", "dropped": "dead"}


def subject_of(thing: object, style: Style) -> Subject:
    """Decide what to show of a graph, problem, result, base, tree, explanation or verdict."""
    status = style.get("status")
    if isinstance(thing, BaseStep):  # of a run that is not over
        thing = thing.base
    if isinstance(thing, Result):
        subject = _result(thing, style)
        status = thing.status == "unsolvable" and not subject.pointers if status is None else status
    elif isinstance(thing, Base):
        subject = _base(thing, style)
    elif isinstance(thing, TraversalTree):
        subject = _tree(thing)
    elif isinstance(thing, Explanation):
        subject = _explanation(thing)
    elif isinstance(thing, Verdict):
        subject = _verdict(thing, style)
    elif isinstance(thing, (nx.Graph, Problem, Reduction, Snapshot)):
        subject = _graph(thing, style)
    else:
        raise ProblemError(
            "can draw a graph, problem, result, solution base, traversal tree, trace, step, "
            f"explanation or verdict, not {quote(thing)}"
        )
    if status:
        stated = thing.graph.get("measure") if isinstance(thing, nx.Graph) else None
        measure = MEASURES.get(str(getattr(thing, "measure", stated)).lower(), UNSTATED)
        # An explanation leaves out only what is solved, which cannot change a label.
        _add_status(subject, measure, not subject.partial or isinstance(thing, Explanation))
    return subject


def _graph(problem: Any, style: Style) -> Subject:
    cut_short = False
    if not isinstance(problem, nx.Graph):
        # A problem given by callbacks may be infinite. Rule nodes count here, so list a few more.
        most = style.get("max_nodes", 0)
        problem = explore(problem) if most is None else explore(problem, 2 * most + _MOST_LISTED)
        cut_short = any(tip for _, tip in problem.nodes(data="unexpanded"))
    start = problem.graph.get("start")
    return Subject(
        entries_of(problem),
        start if start in problem else None,
        [] if problem else ["An empty graph"],
        directed=problem.is_directed(),
        cut_short=cut_short,
        presentation=presentation_of(problem.graph),
    )


def _marking(part: Entries, start: Node, style: Style, around: Entries | None = None) -> Subject:
    """Mark ``part`` within the user's graph, or within ``around``, or show it alone."""
    subject = Subject(around or {}, partial=not around)
    if style.get("within") is not None and style.get("show") != "solution":
        subject = _graph(style["within"], style)
    subject.entries = _overlay(part, subject.entries) if subject.entries else part
    subject.start = start
    subject.marked = {node: links for node, (_, links) in part.items()}
    return subject


def _overlay(part: Entries, whole: Entries) -> Entries:
    """Lay a solution over its graph, which may have changed since, or be known only in part."""

    def entry(node: Node) -> tuple[Attributes, Links]:
        if node not in part or node not in whole:
            return part[node] if node in part else whole[node]
        attributes, links = whole[node]
        return attributes | {"unexpanded": False} | part[node][0], links | part[node][1]

    return Derived(dict.fromkeys([*part, *whole]), entry)


def _result(result: Result, style: Style) -> Subject:
    show = style.get("show")
    as_tree = show == "tree" or (show is None and not result.solved and result.tree)
    subject = _result_as_tree(result, style) if as_tree else _result_as_graph(result, style)
    notation = style.get("notation") or result.presentation.get("notation")
    subject.caption.insert(0, _headline(result, notation))
    return subject


def _result_as_tree(result: Result, style: Style) -> Subject:
    if result.tree is None:
        result.pointer_path(result.start)  # raises the error that says which runs have a tree
    subject = _tree(result.tree)
    if isinstance(style.get("labels"), str) or isinstance(style.get("pos"), str):
        subject.entries = _with_attributes(subject.entries, result.findings.explored())
    subject.end = result.tree.graph.get("end") if result.tree and result.solved else None
    return subject


def _result_as_graph(result: Result, style: Style) -> Subject:
    show, explored = style.get("show"), result.findings.explored
    alone = show == "solution" or style.get("within") is not None
    generated = result.stats.generated
    if result.solved and show is None and not alone and generated > _MOST_EXPLORED:
        subject = _solution(result, style, None)
        subject.caption = [f"Shown without the rest of the {generated:,} nodes generated"]
    elif result.solved:
        subject = _solution(result, style, None if alone else explored())
    elif result.status == "stopped" and result.base is not None:
        subject = _base(result.base, style, None if alone else explored())
    else:
        listing = explored()
        subject = Subject(listing, result.start if result.start in listing else None)
    subject.counts = measure_of(result.measure).quantity is not None
    subject.presentation = result.presentation
    if show == "solution" and result.solved:
        subject.own_h = False
    else:
        subject.own_h, subject.h = uses_own_h(result), estimates_of(result)
        if subject.marked and subject.value_name != "g":
            subject.revised = revised_estimates(result)
    return subject


def _solution(result: Result, style: Style, around: Listing | None) -> Subject:
    solution, measure = result.findings.solution() or {}, measure_of(result.measure)
    subject = _marking(solution, result.start, style, around)
    kinds = {attributes["kind"] for attributes, _ in (around or solution).values()}
    if kinds == {"or"} and measure.is_numeric and measure.is_recursive and result.path:
        subject.values, subject.value_name = _costs_so_far(result.path, solution), "g"
        subject.marked_means = "on the path"
    else:
        subject.values = result.values
    return subject


def _with_attributes(tree: Entries, problem: Listing) -> Entries:
    """Give the nodes of a traversal tree the user's attributes too."""

    def entry(place: Node) -> tuple[Attributes, Links]:
        attributes, links = tree[place]
        given = problem.get(attributes["node"], ({}, {}))[0]
        return given | attributes | {"unexpanded": False}, links

    return Derived(tree, entry)


def _costs_so_far(path: list[Node], solution: Listing) -> dict[Node, Any]:
    g = {path[0]: 0}
    for node, child in pairwise(path):
        attributes, links = solution[node]
        g[child] = add(add(g[node], attributes["cost"]), links[child]["weight"])
    return g


def _headline(result: Result, notation: str | None) -> str:
    noun = {"gates": "cut set", "egraph": "term"}.get(notation or "", "solution")
    if result.status == "unsolvable":
        return f"{one_line(result.start)} has no {noun}{result.proviso}"
    if not result.solved:
        return f"Stopped without a {noun} ({result.reason})"
    cost = measure_of(result.measure).caption.format(exact_figure(result.cost))
    if notation == "gates":
        events = len(result.shopping_list)
        cost = plural(events, "event") + ("" if events == result.cost else f", {cost}")
    return f"Optimal {noun}{result.proviso}: {cost}" if result.optimal else f"A {noun}: {cost}"


def _base(base: Base, style: Style, around: Entries | None = None) -> Subject:
    subject = _marking(entries_of(base.graph), base.start, style, around)
    subject.values = {node: value for node, value in base.values.items() if value is not LOWEST}
    subject.caption = [f"Solution base: cost {figure(base.cost)}"]
    subject.marked_means = "in the base"
    if base.tips:
        subject.value_name = "estimate"
        subject.caption[0] += f" so far, estimate {figure(base.estimate)}"
    return subject


def _tree(tree: Any) -> Subject:
    nodes, end = tree._node, tree.graph.get("end")
    path = list(children_first(end, tree.predecessors)) if end in tree else []
    informed = any(each["h"] != 0 or each["f"] != each["g"] for each in nodes.values())

    def notes(place: Node) -> list[str]:
        each = nodes[place]
        return [ranking_note(each["g"], each["h"], each["f"], informed)]

    return Subject(
        entries_of(tree),
        tree.graph.get("start") if tree.graph.get("start") in tree else None,
        ["Arrows are back-pointers. Dashed nodes are OPEN, shaded ones CLOSED."],
        chain(path),
        notes=Derived(nodes, notes),
        looks=Derived(nodes, lambda place: _TREE_LOOKS[nodes[place]["status"]]),
        marked_means="on the pointer-path",
        pointers=True,
        partial=True,
    )


def _verdict(verdict: Verdict, style: Style) -> Subject:
    caption = verdict.message.splitlines()[:1]
    fault = verdict.counterexample
    if fault is None or fault.node is None:
        return Subject({}, caption=caption)
    graph: Any = fault.graph
    if graph is None:
        graph = nx.DiGraph()
        nx.add_path(graph, [fault.node] if fault.child is None else [fault.node, fault.child])
    start = graph.graph.get("start", fault.node)
    subject = _marking(entries_of(graph), start if start in graph else None, style)
    if fault.graph is None and not subject.partial:  # then only the user's graph knows the nodes
        subject.entries = _overlay(_graph(style["within"], style).entries, subject.entries)
    facts = [("h", fault.h), ("cost", fault.cost)]
    notes = [f"{name} = {figure(value)}" for name, value in facts if value is not None]
    if fault.true_cost is not None:
        words = fault.true_cost_words or ("best =" if fault.h is None else "true cost =")
        notes.append(f"{words} {figure(fault.true_cost)}")
    subject.caption = caption
    # The h under test need not be the one that the user's graph holds.
    h = graph.nodes[fault.child].get("h") if fault.child in graph else None
    known = {} if h is None else {fault.child: [f"h = {figure(h)}"]}
    subject.notes, subject.own_h = known | {fault.node: notes}, False
    subject.looks = {fault.node: "focus"}
    subject.marked_means = "in the counterexample"
    return subject


def _explanation(explanation: Explanation) -> Subject:
    entries, start = entries_of(explanation.graph), explanation.start
    notes = {node: ["circular"] for cycle in explanation.cycles for node in cycle}
    notes |= {node: ["missing"] for node in explanation.dead_ends}
    notes |= {node: ["unavailable"] for node in explanation.unavailable}
    looks: dict[Node, Look] = dict.fromkeys(notes, "focus")
    caption = str(explanation).splitlines()[:1]
    if entries:
        advice, *choices = map(str.strip, explanation.fix_lines())
        caption[0] += " Solved parts are not shown."
        caption.append(f"{advice} {'; '.join(choices)}" if choices else advice)
    subject = Subject(entries, start if entries else None, caption, partial=True)
    subject.notes, subject.looks, subject.bold = notes, looks, False
    # The chains down to the first few causes are what a large picture must keep.
    walks = [explanation.chain(node) for node in explanation.dead_ends[:_MOST_CAUSES]]
    walks += [explanation.chain(c[0]) + c[1:] + c[:1] for c in explanation.cycles[:_MOST_CAUSES]]
    marked: dict[Node, dict[Node, None]] = {walk[-1]: {} for walk in walks}
    for problem, part in (link for walk in walks for link in pairwise(walk)):
        options = entries[problem][1]
        rules = (n for n in options if isinstance(n, RuleNode) and part in entries[n][1])
        way = [problem, part] if part in options else [problem, next(rules), part]
        for parent, child in pairwise(way):
            marked.setdefault(parent, {})[child] = None
    subject.marked = marked
    return subject


def _add_status(subject: Subject, measure: CostMeasure, has_all_options: bool) -> None:
    if any(each.get("connective") not in (None, "atleast") for each, _ in subject.entries.values()):
        raise ProblemError("status=True cannot label a model with negation; leave it out")
    labels = label_listing(dict(subject.entries), measure.may_loop)
    if not has_all_options:  # one that is not shown may solve the node
        labels = {node: label for node, label in labels.items() if label != "unsolvable"}
    notes = {node: [*subject.notes.get(node, ()), label] for node, label in labels.items()}
    lost: dict[Node, Look] = {node: "dead" for node in labels if labels[node] == "unsolvable"}
    subject.notes, subject.looks = {**subject.notes, **notes}, {**lost, **subject.looks}
