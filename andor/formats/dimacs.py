"""Shortest-path files of the 9th DIMACS Challenge."""

from typing import Any

from andor.formats.files import Source
from andor.formats.numerals import number_in
from andor.model.graphs import StateSpaceGraph
from andor.support.errors import ProblemError
from andor.support.wording import quote

MAX_ISOLATED_NODES = 1_000_000  # they take memory but no room in the file


def read(source: Source) -> tuple[StateSpaceGraph, bool]:
    """Build a state space on the nodes 1 to n. Of parallel arcs the cheapest stays."""
    graph = StateSpaceGraph()
    successors, predecessors = graph._succ, graph._pred
    lines = source.text().split("\n")
    promised, arcs = None, 0
    for number, line in enumerate(lines, 1):
        fields = line.split()
        try:
            if len(fields) == 4 and fields[0] in "aA" and promised is not None:
                weight: Any = fields[3]
                weight = int(weight) if weight.isdecimal() else number_in(weight, "the weight")
                tail, head = int(fields[1]), int(fields[2])
                links = successors[tail]
                if head not in links or weight < links[head]["weight"]:
                    links[head] = predecessors[head][tail] = {"weight": weight}
                arcs += 1
            elif not fields or fields[0][0] in "cC":
                continue
            elif len(fields) == 4 and fields[0] in "pP" and promised is None:
                promised = _declare(graph, fields, len(lines))
            else:
                raise ValueError
        except ProblemError as error:
            raise ProblemError(f"line {number}: {error}") from None
        except KeyError as error:
            raise ProblemError(
                f"line {number}: node {error} is not among the nodes 1 to {len(graph)}"
            ) from None
        except ValueError:
            form = "p sp NODES ARCS" if promised is None else "a FROM TO WEIGHT"
            raise ProblemError(f"line {number} must read {form!r}, not {quote(line)}") from None
    if promised is None:
        raise ProblemError("the file has no line 'p sp NODES ARCS'")
    if arcs != promised:
        raise ProblemError(f"the 'p' line promises {promised:,} arcs, but the file has {arcs:,}")
    return graph, False


def _declare(graph: StateSpaceGraph, fields: list[str], lines: int) -> int:
    """Add the nodes of a 'p' line, and return its number of arcs."""
    nodes, arcs = int(fields[2]), int(fields[3])
    if fields[1].lower() != "sp" or min(nodes, arcs) < 0:
        raise ValueError
    if nodes - 2 * min(arcs, lines) > MAX_ISOLATED_NODES:
        raise ProblemError(
            f"of its {nodes:,} nodes, more than the limit of {MAX_ISOLATED_NODES:,} have no arc"
        )
    names = list(range(1, nodes + 1))
    for table in graph._node, graph._succ, graph._pred:
        table.update({node: {} for node in names})
    return arcs
