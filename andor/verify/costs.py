"""The true cost of every node, and a solution graph that attains it."""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from typing import Any

from andor.model.graphs import Listing
from andor.support.limits import Stop
from andor.support.numbers import INF, exceeds
from andor.verify.brute_force import BruteForce
from andor.verify.prices import policy_costs
from andor.verify.space import Space, part_of_the_time
from andor.verify.walks import components, find_cycle

_ROUNDING = 1e-12  # a smaller gain around a cycle of floats is no gain
_PATIENCE = 64  # rounds for which the choices in a component may run in a circle


class Costs:
    """h* for each node of a space. A node without a solution has the object ``INF`` itself.

    Each other value is the cost of a real solution. So where ``doubt`` names a limit, the values
    are still upper bounds. Brute force values only the ``wanted`` nodes.
    """

    def __init__(self, space: Space, wanted: Iterable[int] | None = None) -> None:
        self.space = space
        self.doubt = space.doubt
        self.values: list[Any] = [INF] * len(space.nodes)
        self._choice = [-1] * len(space.nodes)  # the link that an OR node takes
        self._found: dict[int, Listing] = {}
        self.by_brute_force = space.measure == "shared" and bool(space.ands)
        if not self.by_brute_force:
            if self._parents_cost_more():
                self._settle_cheapest_first()
            else:
                self.by_brute_force = not self._settle_components()
        if self.by_brute_force:
            self._try_everything(range(len(space.nodes)) if wanted is None else wanted)

    def solution(self, root: int) -> Listing:
        """Return a solution graph for ``root`` at its value; under expected cost, a policy."""
        if self.by_brute_force:
            return self._found[root]
        chosen, queue = {}, [root]
        for node in queue:
            self.space.budget.check()
            if node not in chosen:
                chosen[node] = self._links(node)
                queue.extend(self._children(node))
        return self.space.listing(chosen)

    def _links(self, node: int) -> Sequence[int]:
        if node in self.space.ands and self.values[node] is not INF:
            return self.space.links(node)
        return () if self._choice[node] < 0 else (self._choice[node],)

    def _children(self, node: int) -> list[int]:
        return [self.space.child[link] for link in self._links(node)]

    def _parents_cost_more(self) -> bool:
        space = self.space
        if not space.built_in or space.negative:
            return False
        if space.measure == "max" or not space.ands:
            return True
        counts = (space.details[x].get("count", 1) for n in space.ands for x in space.links(n))
        return space.measure == "sum" and all(count >= 1 for count in counts)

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
                        if offer in ties:
                            ties[offer].append(user)
                        else:
                            ties[offer] = [user]
                            heappush(levels, offer)

    def _settle_components(self) -> bool:
        """Value the components from the bottom up. Say whether that gave true solution graphs."""
        space = self.space
        for component, cyclic in components(space):
            if cyclic and space.measure == "expected" and not space.ands.isdisjoint(component):
                self._improve_policy(component)
                continue
            changed = {
                node: None
                for node in component
                for links in space.options(node)
                if self._offer(node, links, cyclic)
            }
            if cyclic and not self._iterate(component, changed):
                return False
        return True

    def _offer(self, node: int, links: Sequence[int], cyclic: bool) -> bool:
        """Let a node take ``links`` if they are cheaper than what it has."""
        self.space.budget.check()
        offer, old = self.space.value(node, links, self.values), self.values[node]
        if offer is INF or not (old is INF or exceeds(old, offer, _ROUNDING if cyclic else 0)):
            return False
        self.values[node] = offer
        self._choice[node] = links[0] if links else -1
        return True

    def _iterate(self, component: list[int], changed: Iterable[int]) -> bool:
        """Lower the values from infinity to a fixpoint, below which no solution can lie.

        If the choices then run in no circle, they attain it. Else going round a cycle pays.
        """
        space, members = self.space, set(component)

        def chosen_inside(node: int) -> Iterable[int]:
            return filter(members.__contains__, self._children(node))

        def circular() -> bool:
            return bool(find_cycle(component, chosen_inside, space.budget))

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
        space, values = self.space, self.values
        members = set(component)
        alive = self._sure_to_leave(members)
        known = {
            space.nodes[child]: values[child]
            for node in alive
            for child in space.children(node)
            if child not in members
        }
        improved = True
        while improved:
            chosen = {n: space.links(n) if n in space.ands else (self._choice[n],) for n in alive}
            costs = policy_costs(space.listing(chosen), known, space.budget)
            for node, cost in zip(alive, costs.values(), strict=True):
                values[node] = cost
            improved = False
            for node in alive:
                for links in [] if node in space.ands else space.options(node):
                    improved |= self._offer(node, links, cyclic=True)

    def _sure_to_leave(self, members: set[int]) -> list[int]:
        """Return the nodes from which a policy surely gets to a solved one, and make it theirs."""
        space, alive = self.space, members

        def solved(node: int) -> bool:
            return self.values[node] is not INF

        while True:
            safe = set()
            for node in alive:
                space.budget.check()
                outcomes = space.children(node) if node in space.ands else ()
                if space.options(node) and all(each in alive or solved(each) for each in outcomes):
                    safe.add(node)
            queue = [x for n in sorted(safe) for x in space.links(n) if solved(space.child[x])]
            reached: dict[int, None] = {}
            for link in queue:
                space.budget.check()
                node = space.parent[link]
                if node in safe and node not in reached and space.weight[link] != INF:
                    reached[node], self._choice[node] = None, link
                    queue.extend(space.links_in(node))
            if len(reached) == len(alive):
                return list(reached)
            alive = set(reached)

    def _try_everything(self, wanted: Iterable[int]) -> None:
        values = self.values = [INF] * len(self.values)
        try:
            with part_of_the_time(self.space.budget):
                brute_force = BruteForce(self.space)
                for node in wanted:
                    for cost, listing in brute_force.solutions(node, improving=True):
                        if cost != INF and (values[node] is INF or cost < values[node]):
                            values[node], self._found[node] = cost, listing
        except Stop as stop:
            self.doubt = stop.reason
