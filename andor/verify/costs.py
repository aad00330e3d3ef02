"""The true cost of every node, and a solution graph that attains it."""

from collections.abc import Collection, Iterable, Sequence
from heapq import heappop, heappush, nsmallest
from typing import Any

from andor.model.listings import Listing
from andor.support.numbers import INF
from andor.verify.attempts import Attempt
from andor.verify.brute_force import BruteForce
from andor.verify.policies import cheapest_policy
from andor.verify.space import Space
from andor.verify.tolerance import ROUNDING
from andor.verify.walks import find_cycle, in_time, reached

_PATIENCE = 64  # rounds for which the choices in a component may run in a circle
_COMPARED = 100  # solution graphs, for their size


class Costs:
    """h* for each node of a space. A node without a solution has the object ``INF`` itself.

    Each other value is the cost of a real solution. So where ``doubt`` names a limit, the values
    are still upper bounds. Brute force values only the ``wanted`` nodes.
    """

    def __init__(self, space: Space, wanted: Iterable[int] | None = None) -> None:
        self.space, self.doubt = space, space.doubt
        self.values: list[Any] = [INF] * len(space.nodes)
        self._choice = [-1] * len(space.nodes)  # the link that an OR node takes
        self._found: dict[int, Listing] = {}
        self.by_brute_force = False
        if space.recursive and self._parents_cost_more():
            self._settle_cheapest_first()
        elif not space.recursive or not self._settle_components():
            self.by_brute_force = True
            self._try_everything(range(len(space.nodes)) if wanted is None else wanted)

    def solution(self, root: int) -> Listing:
        """Return a solution graph for ``root`` at its value; under expected cost, a policy."""
        if self.by_brute_force:
            return self._found[root]
        nodes = reached([root], self._children, self.space.budget)
        return self.space.listing({node: self._links(node) for node in nodes})

    def briefest(self, roots: Sequence[int]) -> int:
        """Return the root whose solution graph has the fewest nodes, among the cheaper ones."""
        among = set(roots)
        lowest = [root for root in roots if among.isdisjoint(self._children(root))] or roots
        cheaper = nsmallest(_COMPARED, lowest, key=self.values.__getitem__)
        return min(cheaper, key=lambda root: len(self.solution(root)))

    def _links(self, node: int) -> Sequence[int]:
        if node in self.space.ands and self.values[node] is not INF:
            return self.space.links(node)
        return () if self._choice[node] < 0 else (self._choice[node],)

    def _children(self, node: int) -> list[int]:
        return self.space.ends(self._links(node))

    def _parents_cost_more(self) -> bool:
        space = self.space
        links = (space.details[link] for node in space.ands for link in space.links(node))
        adds_up = space.costing.numeric and not space.negative
        return adds_up and all(map(space.costing.covers, links))

    def _settle_cheapest_first(self) -> None:
        """Work up from the goals, as Dijkstra's and Knuth's algorithms do."""
        space, values, choice = self.space, self.values, self._choice
        parent, weight, cost, earlier_in = space.parent, space.weight, space.cost, space.earlier_in
        plus, check = space.adder(), space.budget.check
        missing = {node: len(space.links(node)) for node in space.ands}
        settled = bytearray(len(values))
        ties: dict[Any, list[int]] = {}
        for goal in space.goals:
            values[goal] = cost[goal]
            ties.setdefault(cost[goal], []).append(goal)
        levels = sorted(ties)
        while levels:
            for node in ties.pop(heappop(levels)):
                if settled[node]:
                    continue
                settled[node] = True
                check()
                value, next_link = values[node], space.last_in[node]
                while (link := next_link) >= 0:
                    next_link, user = earlier_in[link], parent[link]
                    if settled[user]:
                        continue
                    if user in missing:
                        missing[user] -= 1
                        if missing[user]:
                            continue
                        offer = space.value(user, space.links(user), values)
                    else:
                        offer = plus(cost[user], plus(weight[link], value))
                    if offer < values[user]:
                        values[user], choice[user] = offer, link
                        if offer not in ties:
                            heappush(levels, offer)
                        ties.setdefault(offer, []).append(user)

    def _settle_components(self) -> bool:
        """Value the components from the bottom up. Say whether that gave true solution graphs."""
        space = self.space
        for component, cyclic in space.components():
            if cyclic and space.costing.loops and not space.ands.isdisjoint(component):
                self._improve_policy(component)
                continue
            changed = {
                node: None
                for node in component
                for links in space.options(node)
                if self._offer(node, links, cyclic)
            }
            if cyclic and not self._iterate(component, self._head_start(component, changed)):
                return False
        return True

    def _offer(self, node: int, links: Sequence[int], cyclic: bool) -> bool:
        """Let a node take ``links`` if they are cheaper than what it has."""
        self.space.budget.check()
        offer, old = self.space.value(node, links, self.values), self.values[node]
        if offer is INF or not (old is INF or offer < old):
            return False
        if cyclic and not self.space.above(old, offer, ROUNDING):
            return False
        self.values[node] = offer
        self._choice[node] = links[0] if links else -1
        return True

    def _head_start(self, component: list[int], valued: Iterable[int]) -> list[int]:
        """Pass each value on once, cheapest first, which mostly leaves no more to lower."""
        space, values, left = self.space, self.values, set(component)
        missing = {n: len(left.intersection(space.children(n))) for n in left & space.ands}
        heap, passed = sorted((values[node], node) for node in valued), []
        while heap:
            if (node := heappop(heap)[1]) in left:
                left.remove(node)
                passed.append(node)
                for link in space.links_in(node):
                    user = space.parent[link]
                    missing[user] = missing.get(user, 1) - 1
                    if user in left and missing[user] <= 0 and space.weight[link] != INF:
                        for links in space.options(user) if user in space.ands else [(link,)]:
                            if self._offer(user, links, cyclic=True):
                                heappush(heap, (values[user], user))
        return passed

    def _iterate(self, component: list[int], changed: Iterable[int]) -> bool:
        """Lower the values from infinity to a fixpoint, below which no solution can lie.

        If the choices then run in no circle, they attain it. Else going round a cycle pays.
        """
        space, members = self.space, set(component)

        def circular() -> bool:
            inside = {node: members.intersection(self._children(node)) for node in component}
            return bool(find_cycle(component, inside.__getitem__, space.budget))

        for rounds in range(1, len(component) + _PATIENCE):
            offers: dict[tuple[int, int], None] = {}
            for node in changed:
                for link in space.links_in(node):
                    if (user := space.parent[link]) in members and space.weight[link] != INF:
                        offers[user, -1 if user in space.ands else link] = None
            if not offers:
                return not circular()
            changed = {
                user: None
                for user, link in offers
                for links in (space.options(user) if link < 0 else [(link,)])
                if self._offer(user, links, cyclic=True)
            }
            if rounds >= _PATIENCE and rounds.bit_count() == 1 and circular():
                break
        return False

    def _improve_policy(self, component: list[int]) -> None:
        """Run policy iteration, from a policy that leaves the component with probability 1."""
        space, values, choice = self.space, self.values, self._choice
        below = {child for node in component for child in space.children(node)}
        known = {child: values[child] for child in below if values[child] is not INF}
        usable = self._sure_to_leave(set(component), known)
        listing = {
            node: (space.attributes[node], {space.child[x]: space.link(x) for x in links})
            for node, links in in_time(usable.items(), space.budget)
        }
        costs, policy = cheapest_policy(listing, known, space.budget)
        for node, place in zip(usable, policy, strict=True):
            values[node], choice[node] = costs[node], usable[node][place]

    def _sure_to_leave(self, alive: set[int], known: Collection[int]) -> dict[int, list[int]]:
        """Return the nodes from which a policy surely gets to a known one.

        Each has its links that risk nothing, led by the one that this policy takes.
        """
        space = self.space
        while True:
            allowed, nodes = alive.union(known), in_time(sorted(alive), space.budget)
            options = (links for node in nodes for links in space.options(node))
            safe = set().union(*(o for o in options if allowed.issuperset(space.ends(o))))
            queue = [link for link in sorted(safe) if space.child[link] in known]
            sure: dict[int, list[int]] = {}
            for link in in_time(queue, space.budget):
                if link in safe and (node := space.parent[link]) not in sure:
                    sure[node] = [link, *(x for x in space.links(node) if x in safe and x != link)]
                    queue.extend(space.links_in(node))
            if len(sure) == len(alive):
                return sure
            alive = set(sure)

    def _try_everything(self, wanted: Iterable[int]) -> None:
        values = self.values = [INF] * len(self.values)
        with Attempt(self.doubt, self.space.budget) as attempt:
            brute_force = BruteForce(self.space)
            for node in wanted:
                for cost, listing in brute_force.solutions(node, improving=True):
                    if cost != INF and (values[node] is INF or cost < values[node]):
                        values[node], self._found[node] = cost, listing
        self.doubt = attempt.doubt
