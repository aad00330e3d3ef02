"""Driving between towns, guided by the straight-line distance. The default map is invented.

>>> import andor
>>> from andor.domains import route_map
>>> andor.astar(route_map.route("Ashby", "Larkfield")).path
['Ashby', 'Birchmoor', 'Eastwick', 'Hollin', 'Larkfield']
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import andor

TOWNS = {
    "Ashby": (0, 40),
    "Birchmoor": (18, 62),
    "Coldwell": (28, 38),
    "Dunmere": (14, 14),
    "Eastwick": (46, 70),
    "Fernhope": (56, 42),
    "Greyford": (44, 8),
    "Hollin": (76, 64),
    "Ivybank": (74, 12),
    "Kestrel": (98, 18),
    "Larkfield": (96, 44),
}
ROADS = (
    ("Ashby", "Birchmoor", 30),
    ("Ashby", "Coldwell", 29),
    ("Ashby", "Dunmere", 32),
    ("Birchmoor", "Coldwell", 28),
    ("Birchmoor", "Eastwick", 30),
    ("Coldwell", "Fernhope", 31),
    ("Dunmere", "Greyford", 33),
    ("Eastwick", "Hollin", 32),
    ("Fernhope", "Greyford", 39),
    ("Fernhope", "Hollin", 47),  # over a pass: the way that looks straightest is not the shortest
    ("Greyford", "Ivybank", 31),
    ("Hollin", "Larkfield", 29),
    ("Ivybank", "Kestrel", 26),
    ("Kestrel", "Larkfield", 27),
)


def route(
    start: Any = "Ashby",
    goal: Any = "Larkfield",
    towns: Mapping[Any, Sequence[float]] = TOWNS,
    roads: Iterable[tuple[Any, Any, Any]] = ROADS,
) -> andor.StateSpaceGraph:
    """Return a map with a consistent ``h``, from towns' coordinates and two-way roads' lengths.

    If a road is shorter than its straight line, as with travel times, h is scaled down to fit.
    Where all lengths are integers, it is rounded down.
    """

    def straight_line(a: Any, b: Any) -> float:
        for town in (a, b):
            if town not in towns:
                raise andor.ProblemError(f"{town!r} is not one of the towns")
        return math.dist(towns[a], towns[b])

    graph = andor.StateSpaceGraph(start=start)
    graph.add_nodes_from(towns)
    scale = 1.0
    for a, b, length in roads:
        graph.add_move(a, b, length)
        graph.add_move(b, a, length)
        if distance := straight_line(a, b):
            scale = min(scale, float(length) / distance)
    integral = all(isinstance(road["weight"], int) for _, _, road in graph.edges(data=True))
    for town in (start, *towns):
        estimate = scale * straight_line(town, goal)
        graph.add_node(town, h=math.floor(estimate) if integral else estimate)
    graph.add_goal(goal)
    return graph
