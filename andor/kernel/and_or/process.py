"""An AND-OR graph under expected cost, as a Markov decision process."""

from collections.abc import Iterable

from andor.kernel import buffers
from andor.kernel.and_or.value_iteration import finite
from andor.kernel.and_or.values import Values
from andor.kernel.and_or.ways_out import WaysOut
from andor.kernel.buffers import Store
from andor.kernel.flags import AND, GOAL, NO_LINK, NO_NODE, RULE, TERMINAL, TIP
from andor.support.limits import Check
from andor.support.numbers import INF

_INLINED = -2  # as a node's state: it is only an action of its parent
_DONE = -2  # as a cursor
_LEAST_CHANCE = 1e-300  # stands in for one that is too small for a double


class Process(WaysOut):
    """What some roots reach in a graph, less its ``banned`` links. The roots are the first states.

    Each link out of an OR node is an action, whose outcomes are those of the chance that it leads
    to. An action that may stay put is repeated until it moves. Of the tips, only ``tips`` are ends.
    """

    def __init__(
        self,
        graph: Values,
        roots: Iterable[int],
        tips: dict[int, float],
        banned: set[int],
        check: Check,
    ) -> None:
        self.graph, self.index, self.banned = graph, graph.index, banned
        self.node_count = nodes = self.index.size
        links = self.index.link_count
        WaysOut.__init__(self, nodes, nodes + links, 2 * links, check)
        self.node = buffers.ints(self.store, "node", nodes)
        self.state_of = buffers.ints(self.store, "state_of", nodes)
        self.chances = 0  # the nodes that are only actions
        self.is_doubtful = False  # it has what sweeps do not see: a gain in place, or a lost chance
        for node in range(nodes):
            self.state_of[node] = NO_NODE
        for root in roots:
            self.state_for(root)
        self.read(tips)

    def read(self, tips: dict[int, float]) -> None:
        graph, index = self.graph, self.index
        state = 0
        while state < self.size:
            if not state & 1023:
                self.check()
            node = self.node[state]
            flags = graph.state[node]
            self.value[state], self.first_action[state] = INF, self.action_count
            if flags & GOAL:
                self.value[state] = index.cost[node]
            elif flags & TERMINAL:
                self.value[state] = tips.get(node, INF) if flags & TIP else INF
            elif flags & AND:
                self.add_chance(state, NO_LINK, 0, node)
            else:
                for link in range(index.first[node], index.last[node]):
                    if index.weight[link] < INF and not (self.banned and link in self.banned):
                        self.add_move(state, link, index.cost[node] + index.weight[link])
            self.last_action[state] = self.action_count
            state += 1

    def state_for(self, node: int) -> int:
        if self.state_of[node] < 0:
            if not self.graph.state[node]:
                self.graph.meet(node)
            self.state_of[node] = self.size
            self.node[self.size] = node
            self.size += 1
        return self.state_of[node]

    def add_move(self, state: int, link: int, cost: float) -> None:
        child = self.index.child[link]
        flags = self.graph.state[child] or self.graph.meet(child)
        if flags & (AND | TERMINAL) == AND and self.state_of[child] == NO_NODE:
            self.state_of[child] = _INLINED  # once only, or a shared chance would multiply
            self.chances += 1
            self.add_chance(state, link, cost, child)
        elif child == self.node[state]:
            self.add_action(link, cost, 0)
        else:
            self.add_outcome(self.state_for(child), 1)
            self.add_action(link, cost, 1)

    def add_chance(self, state: int, link: int, cost: float, node: int) -> None:
        index = self.index
        cost += index.cost[node]
        moves = 0.0
        for outcome in range(index.first[node], index.last[node]):
            chance = index.factor[outcome]
            if chance < _LEAST_CHANCE:
                chance, self.is_doubtful = _LEAST_CHANCE, True
            cost += chance * index.weight[outcome]
            target = self.state_for(index.child[outcome])
            if target != state:
                self.add_outcome(target, chance)
                moves += chance
        self.add_action(link, cost, moves)

    def add_action(self, link: int, cost: float, moves: float) -> None:
        """End an action whose latest outcomes have that chance in all, unless it leads nowhere."""
        first = self.first_outcome[self.action_count]
        if moves == 0 or cost == INF:
            self.is_doubtful |= cost < 0
            self.outcome_count = first
            return
        if moves != 1:
            cost = finite(cost / moves)
            for outcome in range(first, self.outcome_count):
                self.chance[outcome] /= moves
        if cost <= 0 and not self.graph.state[self.node[self.target[first]]] & TERMINAL:
            self.has_free = True
        self.end_action(link, cost)

    def has(self, node: int) -> bool:
        """Say whether the roots reach a node."""
        return node < self.node_count and self.state_of[node] != NO_NODE

    def nodes(self) -> list[int]:
        """Return the nodes that the roots reach."""
        return [node for node in range(self.node_count) if self.has(node)]

    def value_of(self, node: int) -> float:
        """Return the value of a node that the roots reach."""
        if self.state_of[node] >= 0:
            return self.value[self.state_of[node]]
        index = self.index
        value = index.cost[node] if index.first[node] < index.last[node] else INF
        for link in range(index.first[node], index.last[node]):
            below = index.weight[link] + self.value[self.state_of[index.child[link]]]
            if below == INF:
                return INF
            value += index.factor[link] * below
        return value

    def link_of(self, node: int) -> int:
        """Return the link that is chosen at a node, or NO_LINK."""
        state = self.state_of[node]
        return self.link[self.choice[state]] if state >= 0 and self.is_inner(state) else NO_LINK

    def adopt(self, node: int, value: float, child: int) -> None:
        """Take over what another method found for a node, and the child that it chose."""
        state = self.state_of[node]
        if state >= 0:
            self.value[state] = finite(value)
            for action in range(self.first_action[state], self.last_action[state]):
                if self.link[action] != NO_LINK and self.index.child[self.link[action]] == child:
                    self.choice[state] = action

    def mark(self) -> None:
        """Make the policy the graph's choices."""
        for state in range(self.size):
            self.graph.choice[self.node[state]] = self.link_of(self.node[state])

    def ends_within_reach(self) -> list[int]:
        """Return the ends to which some policy that is sure to end may lead from the first root."""
        states, seen = [0], {0}
        for state in states:
            self.check()
            for action in range(self.first_action[state], self.last_action[state]):
                for outcome in range(self.first_outcome[action], self.first_outcome[action + 1]):
                    if self.target[outcome] not in seen:
                        seen.add(self.target[outcome])
                        states.append(self.target[outcome])
        return [self.node[state] for state in states if not self.is_inner(state)]

    def inner_count(self) -> int:
        """Return how many of the states are problems whose links were read."""
        count = 0
        for state in range(self.size):
            node = self.node[state]
            count += not (self.graph.state[node] & TERMINAL or self.index.flags[node] & RULE)
        return count

    def departures(self, nodes: list[int]) -> list[tuple[int, int, float]]:
        """Return each choice of a policy that has a rival, and the least that the rival adds.

        ``nodes`` are the policy's, top down. The sum holds for the policies that keep the earlier
        choices: they come to the node at least as often as the ways through earlier nodes do.
        """
        index, graph = self.index, self.graph
        scratch: Store = {}
        flow = buffers.doubles(scratch, "flow", self.node_count)
        for node in nodes:
            flow[node] = 0
        flow[nodes[0]] = 1
        base, found = self.least_value(), []
        self.mark()
        for node in nodes:
            arriving = min(flow[node], 1)
            for link in range(graph.first_chosen(node), graph.last_chosen(node)):
                chance = index.factor[link] if graph.state[node] & AND else 1
                flow[index.child[link]] += arriving * chance
            if graph.choice[node] != NO_LINK and not graph.state[node] & AND:
                regret = self.regret(self.state_of[node], base)
                if regret < INF:
                    found.append((node, graph.choice[node], arriving * regret))
        return found

    def regret(self, state: int, base: float) -> float:
        """Return how much dearer a state's second-best action surely is, or inf if it has none."""
        second = INF
        for action in range(self.first_action[state], self.last_action[state]):
            if action != self.choice[state]:
                second = min(second, finite(self.price(action)))
        if second == INF:
            return INF
        doubt = 4e-9 * (abs(second) + abs(self.value[state]) - base)
        is_rough = self.is_doubtful or (self.index.exact and self.index.negative)
        return 0 if is_rough else max(second - self.value[state] - doubt, 0)


def has_cycle(graph: Values) -> bool:
    """Say whether the start reaches a cycle."""
    index = graph.index
    scratch: Store = {}
    path = buffers.ints(scratch, "path", index.size)
    cursor = buffers.ints(scratch, "cursor", index.size)  # a node's next link, once it is met
    for node in range(index.size):
        cursor[node] = NO_LINK
    depth, child = 0, graph.start
    while True:
        graph.pacer.tick()
        if cursor[child] == NO_LINK:
            is_leaf = (graph.state[child] or graph.meet(child)) & TERMINAL
            cursor[child] = index.last[child] if is_leaf else index.first[child]
            path[depth] = child
            depth += 1
        elif cursor[child] != _DONE:
            return True
        while depth and cursor[path[depth - 1]] == index.last[path[depth - 1]]:
            depth -= 1
            cursor[path[depth]] = _DONE
        if not depth:
            return False
        child = index.child[cursor[path[depth - 1]]]
        cursor[path[depth - 1]] += 1
