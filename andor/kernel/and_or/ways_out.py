"""The cheapest policy that is sure to end, in doubles. A loop that costs nothing is no way out."""

from andor.kernel import buffers
from andor.kernel.and_or.value_iteration import Sweeper, finite
from andor.kernel.buffers import Store
from andor.kernel.flags import NO_LINK, NO_NODE
from andor.kernel.heap import Heap
from andor.support.limits import Check
from andor.support.numbers import INF

_SETTLED = 1e-14  # a relative change so small ends the sweeps
_ACCURACY = 5e-10  # of each of the two bounds
_FIRST_BATCH = 400  # of sweeps, after which a loop is suspected
_PLACED = -INF  # as a state's key
_EVALUATIONS = 6  # sweeps that keep the policy, after each that chooses afresh


class WaysOut(Sweeper):
    """The states without actions are the ends; those whose value is inf are dead ends.

    A state from which no policy is sure to end becomes one too, and the actions that risk it go.
    """

    def __init__(self, states: int, actions: int, outcomes: int, check: Check) -> None:
        Sweeper.__init__(self, states, actions, outcomes, check)
        self.has_free = False  # some action that cannot end at once costs nothing, or less
        self.heap = Heap()
        self.scratch: Store = {}  # for the searches back from the ends

    def iterate(self, sweeps: int) -> bool:
        """Find a policy that is sure to end, and say whether so many sweeps settled its values."""
        self.link_sources()
        self.search(False)
        if self.rule_out_lost():
            self.search(False)
        self.scratch.clear()
        self.arrange()
        batch, regret, is_lifted = _FIRST_BATCH, 0.0, False
        while sweeps > 0:
            if regret:
                self.lift(regret, 1)
                is_lifted = True
            elif batch >= sweeps and batch > _FIRST_BATCH and not is_lifted:
                self.lift(0, 1e9)  # a last try: a way that hardly ever ends may still look cheap
            is_settled = self.settle(min(batch, sweeps))
            regret = self.keep_to_ways_out() if self.has_free or not is_settled else 0
            if is_settled and not regret:
                return True
            sweeps -= batch
            batch *= 2
        return False

    def settle(self, sweeps: int) -> bool:
        """Say whether the values settle within so many sweeps."""
        while sweeps > 0 and self.sweep(True, _SETTLED):
            sweeps -= 1 + _EVALUATIONS
            for _ in range(_EVALUATIONS):
                self.sweep(False, 0)
        return sweeps > 0

    def keep_to_ways_out(self) -> float:
        """Choose the best actions that are sure to end. Return the most that a loop would save."""
        self.link_sources()
        self.search(True)
        base, most = self.least_value(), 0.0
        for place in range(self.ordered):
            state = self.order[place]
            regret = self.tally[2 * self.choice[state]]
            if regret > 100 * _SETTLED * (abs(self.value[state]) - base):
                most = max(most, regret)
        self.scratch.clear()
        return most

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
        return self.first_action[state] < self.last_action[state]

    def least_value(self) -> float:
        least = 0.0
        for state in range(self.size):
            least = min(least, self.value[state])
        return least

    def lift(self, least: float, times: float) -> None:
        """Raise the values. From below they crawl on a cheap loop, and stay put on a free one."""
        base, rise = self.least_value(), least
        for place in range(self.ordered):
            rise = max(rise, self.value[self.order[place]] - base)
        for place in range(self.ordered):
            self.value[self.order[place]] = finite(self.value[self.order[place]] + times * rise)

    def link_sources(self) -> None:
        """List, state by state, each state and action that may lead there, and with what chance."""
        scratch, size = self.scratch, self.size
        self.tally = buffers.doubles(scratch, "tally", 2 * self.action_count)  # cost and chance
        self.key = buffers.doubles(scratch, "key", size)
        self.witness = buffers.ints(scratch, "witness", size)
        self.source = buffers.ints(scratch, "source", 2 * self.outcome_count)
        self.source_chance = buffers.doubles(scratch, "source_chance", self.outcome_count)
        self.first_source = first = buffers.ints(scratch, "first_source", size + 1)
        for state in range(size + 1):
            first[state] = 0
        for outcome in range(self.outcome_count):
            first[self.target[outcome]] += 1
        for state in range(size):
            first[state + 1] += first[state]
        for state in range(size):
            if not state & 1023:
                self.check()
            for action in range(self.first_action[state], self.last_action[state]):
                for outcome in range(self.first_outcome[action], self.first_outcome[action + 1]):
                    slot = first[self.target[outcome]] - 1
                    first[self.target[outcome]] = slot
                    self.source[2 * slot], self.source[2 * slot + 1] = state, action
                    self.source_chance[slot] = self.chance[outcome]

    def search(self, by_regret: bool) -> None:
        """Go back from the ends, giving each state an action that may lead to an earlier state.

        The cheapest goes first: by how much dearer it is than the state's best; or else by an
        estimate in which its other outcomes mean another try. That sets the values and the order.
        """
        for state in range(self.size):
            first, last = self.first_action[state], self.last_action[state]
            self.key[state] = INF
            self.choice[state] = NO_LINK
            least = INF
            for action in range(first, last):
                cost = finite(self.price(action)) if by_regret else self.cost[action]
                self.tally[2 * action], self.tally[2 * action + 1] = cost, 0
                least = min(least, cost)
            for action in range(first, last if by_regret else first):
                self.tally[2 * action] -= least
            if first == last and self.value[state] < INF:
                self.heap.push(-INF, 0, state)
            elif not by_regret:
                self.value[state] = INF
        placed = self.spread(by_regret)
        if not by_regret:
            self.ordered = placed

    def spread(self, by_regret: bool) -> int:
        """Place the states in the heap and all that may lead to them, and count the inner ones."""
        placed = 0
        while self.heap.size:
            state = self.heap.pop()
            if self.key[state] == _PLACED:
                continue
            if self.choice[state] != NO_LINK:
                if not placed & 1023:
                    self.check()
                if not by_regret:
                    self.order[placed] = state
                    self.value[state] = self.key[state]
                placed += 1
            self.key[state] = _PLACED
            for slot in range(self.first_source[state], self.first_source[state + 1]):
                owner, action = self.source[2 * slot], self.source[2 * slot + 1]
                if self.key[owner] == _PLACED or self.tally[2 * action] == INF:
                    continue
                key = self.tally[2 * action]
                if not by_regret:
                    self.tally[2 * action] += self.source_chance[slot] * self.value[state]
                    self.tally[2 * action + 1] += self.source_chance[slot]
                    key = finite(self.tally[2 * action] / self.tally[2 * action + 1])
                self.offer(owner, action, state, key)
        return placed

    def offer(self, state: int, action: int, witness: int, key: float) -> None:
        if key < self.key[state]:
            self.key[state], self.choice[state], self.witness[state] = key, action, witness
            self.heap.push(key, 0, state)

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
                for action in range(self.first_action[state], self.last_action[state]):
                    witness = self.placed_outcome(action)
                    if witness != NO_NODE:
                        self.offer(state, action, witness, 0)
            self.spread(False)
            shaken = [state for state in shaken if self.key[state] == INF]
        return True

    def shake(self, state: int, is_lost: bool, shaken: list[int]) -> None:
        """Take back the places of the states that leant on one which is lost or in doubt."""
        self.check()
        if is_lost:
            self.last_action[state] = self.first_action[state]
            self.value[state] = INF
        for slot in range(self.first_source[state], self.first_source[state + 1]):
            owner, action = self.source[2 * slot], self.source[2 * slot + 1]
            if is_lost:
                self.cost[action] = self.tally[2 * action] = INF
            if self.key[owner] == _PLACED and self.choice[owner] == action:
                if is_lost or self.witness[owner] == state:
                    self.key[owner] = INF
                    shaken.append(owner)

    def placed_outcome(self, action: int) -> int:
        if self.cost[action] < INF:
            for outcome in range(self.first_outcome[action], self.first_outcome[action + 1]):
                if self.key[self.target[outcome]] == _PLACED:
                    return self.target[outcome]
        return NO_NODE
