"""The loops that a good programmer would write instead of using a library. They check nothing."""

from heapq import heapify, heappop, heappush
from math import inf


def astar(start, goal, successors, h):
    """Return the cost of a cheapest path, and the path."""
    g, parent = {start: 0}, {start: None}
    heap, serial = [(h(start), 0, 0, 0, start)], 0
    while heap:
        _, _, _, cost, node = heappop(heap)
        if cost > g[node]:
            continue
        if node == goal:
            path = []
            while node is not None:
                path.append(node)
                node = parent[node]
            return cost, path[::-1]
        for child, weight in successors(node):
            new = cost + weight
            if new < g.get(child, inf):
                g[child], parent[child] = new, node
                rest = h(child)
                serial += 1
                heappush(heap, (new + rest, rest, serial, new, child))
    return inf, None


def knuth(graph):
    """Return the cheapest sum cost of an AND-OR graph's start, and the choice at each OR node."""
    nodes, succ, pred, start = graph._node, graph._succ, graph._pred, graph.graph["start"]
    heap, missing, value, choice, settled = [], {}, {}, {}, set()
    for node, attributes in nodes.items():
        if attributes.get("goal"):
            heap.append((attributes.get("cost", 0), len(heap), node))
        elif attributes.get("kind") == "and":
            missing[node] = [len(succ[node]), attributes.get("cost", 0)]
    serial = len(heap)
    heapify(heap)
    while heap:
        cost, _, node = heappop(heap)
        if node in settled:
            continue
        if node == start:
            return cost, choice
        settled.add(node)
        for parent, link in pred[node].items():
            through = cost + link.get("weight", 1)
            entry = missing.get(parent)
            if entry is not None:
                entry[0] -= 1
                entry[1] += link.get("count", 1) * through
                if entry[0]:
                    continue
                through = entry[1]
            else:
                through += nodes[parent].get("cost", 0)
                if through >= value.get(parent, inf):
                    continue
                value[parent], choice[parent] = through, node
            serial += 1
            heappush(heap, (through, serial, parent))
    return inf, choice


def solved(graph):
    """Return the nodes of an AND-OR graph that have a solution."""
    nodes, succ, pred = graph._node, graph._succ, graph._pred
    missing = {n: len(succ[n]) if own.get("kind") == "and" else 1 for n, own in nodes.items()}
    found = [node for node, own in nodes.items() if own.get("goal")]
    missing.update(dict.fromkeys(found, 0))
    for node in found:
        for parent in pred[node]:
            missing[parent] -= 1
            if not missing[parent]:
                found.append(parent)
    return found
