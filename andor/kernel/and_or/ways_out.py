"""The cheapest policy that is sure to end, in doubles. A loop that costs nothing is no way out."""

from andor.kernel import buffers
from andor.kernel.and_or.value_iteration import Sweeper, finite
from andor.kernel.flags import NO_LINK, NO_NODE
from andor.kernel.heap import Heap
from andor.support.limits import Check
from andor.support.numbers import INF

_SETTLED = 1e-14  # a relative change so small ends the sweeps
_ACCURACY = 5e-10  # of each of the two bounds
_EVALUATIONS = 4  # sweeps that keep the policy, after each that chooses afresh


class WaysOut(Sweeper):
    """The states without actions are the ends; those whose value is inf are dead ends.

    A state from which no policy is sure to end gets that value too, and so do the costs of the
    actions that risk it.
    """

    def __init__(self, states: int, actions: int, outcomes: int, check: Check) -> None:
        Sweeper.__init__(self, states, actions, outcomes, check)
        self.has_free = False  # some action costs nothing, or less
        self.heap = Heap()

    def iterate(self, sweeps: int) -> bool:
        """Choose a policy that is sure to end, and say whether so many sweeps settled it."""
        self.link_sources()
        self.search(False)
        if self.rule_out_lost():
            self.search(False)
        # From below, values crawl up round every cheap loop, and stay put on a free one.
        while sweeps > 0 and self.sweep(False, 1e-3):
            sweeps -= 1
        if self.has_free:
            self.lift()
        while sweeps > 0 and self.sweep(True, _SETTLED):
            sweeps -= 1 + _EVALUATIONS
            for _ in range(_EVALUATIONS):
                self.sweep(False, 0)
        if self.has_free:
            self.search(True)
        return sweeps > 0

    def is_proved(self, wanted: int, sweeps: int) -> bool:
        """Say whether bounds from both sides prove the values of the first states to 1e-9."""
        base, slack = self.least_value(), 0.4 * _ACCURACY
        for state in range(min(wanted, self.size)):
            if self.is_inner(state) and base < self.value[state]:
                share = abs(self.value[state]) / (self.value[state] - base)
                slack = min(slack, 0.4 * _ACCURACY * share)
        for turn in range(2):
            side = 2.0 * turn - 1
            if not self.is_bounded(side, slack, base, sweeps):
                return False
            for place in range(self.ordered):
                state = self.order[place]
                scale = abs(self.value[state]) - (0 if state < wanted else base)
                if not self.bound[state] - side * self.value[state] <= _ACCURACY * scale < 1e270:
                    return False
        return True

    def is_inner(self, state: int) -> bool:
        """Say whether a state has actions, and a way out."""
        return self.first_action[state] < self.first_action[state + 1] and self.value[state] < INF

    def least_value(self) -> float:
        least = 0.0
        for state in range(self.size):
            least = min(least, self.value[state])
        return least

    def lift(self) -> None:
        """Put rough values safely above the true ones."""
        base = self.least_value()
        for place in range(self.ordered):
            state = self.order[place]
            self.value[state] += self.value[state] - base

    def link_sources(self) -> int:
        """List, state by state, the actions that may lead there, each with that chance."""
        store, size = self.store, self.size
        self.owner = buffers.ints(store, "owner", self.action_count)
        self.mass = buffers.doubles(store, "mass", self.action_count)
        self.paid = buffers.doubles(store, "paid", self.action_count)
        self.key = buffers.doubles(store, "key", size)
        self.witness = buffers.ints(store, "witness", size)
        self.source = buffers.ints(store, "source", self.outcome_count)
        self.source_outcome = buffers.ints(store, "source_outcome", self.outcome_count)
        self.first_source = first = buffers.ints(store, "first_source", size + 1)
        for state in range(size + 1):
            first[state] = 0
        for outcome in range(self.outcome_count):
            first[self.target[outcome]] += 1
        for state in range(size):
            first[state + 1] += first[state]
        for state in range(size):
            if not state & 1023:
                self.check()
            for action in range(self.first_action[state], self.first_action[state + 1]):
                self.owner[action] = state
                for outcome in range(self.first_outcome[action], self.first_outcome[action + 1]):
                    first[self.target[outcome]] -= 1
                    self.source[first[self.target[outcome]]] = action
                    self.source_outcome[first[self.target[outcome]]] = outcome
        return 0

    def search(self, by_regret: bool) -> int:
        """Go back from the ends, giving each state an action that may lead to an earlier state.

        The cheapest goes first: by how much dearer it is than the state's value; or else by an
        estimate, which becomes that value, in which its other outcomes mean another try.
        """
        self.ordered = 0
        for state in range(self.size):
            first, last = self.first_action[state], self.first_action[state + 1]
            self.key[state] = INF
            self.choice[state] = NO_LINK
            for action in range(first, last):
                self.mass[action] = 0
                self.paid[action] = self.cost[action]
                if by_regret and self.cost[action] < INF:
                    self.paid[action] = finite(self.price(action) - self.value[state])
            if first == last and self.value[state] < INF:
                self.heap.push(-INF, 0, state)
            elif not by_regret:
                self.value[state] = INF
        return self.spread(by_regret)

    def spread(self, by_regret: bool) -> int:
        """Place the states in the heap, and all that may lead to them. Their keys become -inf."""
        while self.heap.size:
            state = self.heap.pop()
            if self.key[state] == -INF:
                continue
            if self.choice[state] != NO_LINK:
                if not self.ordered & 1023:
                    self.check()
                self.order[self.ordered] = state
                self.ordered += 1
                if not by_regret:
                    self.value[state] = self.key[state]
            self.key[state] = -INF
            for slot in range(self.first_source[state], self.first_source[state + 1]):
                action = self.source[slot]
                if self.key[self.owner[action]] == -INF or self.cost[action] == INF:
                    continue
                key = self.paid[action]
                if not by_regret:
                    chance = self.chance[self.source_outcome[slot]]
                    self.mass[action] += chance
                    self.paid[action] += chance * self.value[state]
                    key = finite(self.paid[action] / self.mass[action])
                self.offer(action, state, key)
        return 0

    def offer(self, action: int, witness: int, key: float) -> int:
        state = self.owner[action]
        if key < self.key[state]:
            self.key[state], self.choice[state], self.witness[state] = key, action, witness
            self.heap.push(key, 0, state)
        return 0

    def rule_out_lost(self) -> bool:
        """Drop the actions that risk a state which the search left out. Say if there was one.

        Only the states that leant on such an action are searched again, and may be lost in turn.
        """
        shaken = [state for state in range(self.size) if self.key[state] == INF]
        if not shaken:
            return False
        while shaken:
            lost = len(shaken)
            for at, state in enumerate(shaken):
                self.shake(state, at < lost, shaken)
            shaken = shaken[lost:]
            for state in shaken:
                for action in range(self.first_action[state], self.first_action[state + 1]):
                    witness = self.placed_outcome(action)
                    if witness != NO_NODE:
                        self.offer(action, witness, 0)
            self.ordered = 0
            self.spread(False)
            shaken = [state for state in shaken if self.key[state] == INF]
        return True

    def shake(self, state: int, is_lost: bool, shaken: list[int]) -> int:
        """Take back the places of the states that leant on one which is lost or in doubt."""
        self.check()
        for slot in range(self.first_source[state], self.first_source[state + 1]):
            action = self.source[slot]
            owner = self.owner[action]
            if is_lost:
                self.cost[action] = INF
            if self.key[owner] == -INF and self.choice[owner] == action:
                if is_lost or self.witness[owner] == state:
                    self.key[owner] = INF
                    shaken.append(owner)
        return 0

    def placed_outcome(self, action: int) -> int:
        if self.cost[action] < INF:
            for outcome in range(self.first_outcome[action], self.first_outcome[action + 1]):
                if self.key[self.target[outcome]] == -INF:
                    return self.target[outcome]
        return NO_NODE
