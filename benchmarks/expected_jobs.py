"""Expected cost beside value iteration on SciPy's sparse matrices, and scikit-decide's LAO*."""

import random
import resource
import subprocess
import sys
from collections import deque
from functools import partial
from importlib.util import find_spec

import numpy as np
from harness import at_least, at_most, race, ratio, timed

import andor

GOAL = "goal"


class World:
    """States whose ``moves`` each cost 1 and have chances of next states. It ends at GOAL."""

    def __init__(self, name, start, moves):
        self.name, self.start, self.moves = name, start, moves

    def rules(self, state):
        if state == GOAL:
            return [andor.Rule()]
        return [andor.Rule({s: {"p": p} for s, p in each.items()}, 1) for each in self.moves(state)]

    def reduction(self, h=None):
        return andor.Reduction(self.start, self.rules, h, measure="expected")

    def graph(self):
        return andor.explore(self.reduction(), max_nodes=None)

    def luckiest_steps(self):
        """Return the fewest steps from each state, with the best luck."""
        before, queue = {self.start: []}, [self.start]
        for state in queue:
            for after in {s: None for each in self.moves(state) for s in each}:
                if after not in before and after != GOAL:
                    queue.append(after)
                before.setdefault(after, []).append(state)
        steps, queue = {GOAL: 0}, deque([GOAL])
        while queue:
            state = queue.popleft()
            for parent in before[state]:
                if parent not in steps:
                    steps[parent] = steps[state] + 1
                    queue.append(parent)
        return steps


def slippery_grid(side):
    """A tenth of the cells are walls. A move goes as meant with 0.8, and to each side with 0.1."""
    rng = random.Random(side)
    cells = {
        (x, y) for x in range(side) for y in range(side) if rng.random() >= 0.1 or abs(x - y) < 2
    }

    def moves(cell):
        x, y = cell
        for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            chances = {}
            for a, b, p in ((dx, dy, 0.8), (dy, dx, 0.1), (-dy, -dx, 0.1)):
                after = (x + a, y + b) if (x + a, y + b) in cells else cell
                after = GOAL if after == (side - 1, side - 1) else after
                chances[after] = chances.get(after, 0) + p
            yield chances

    return World(f"grid of {len(cells):,}", (0, 0), moves)


def racetrack(length=40, width=8, top_speed=4):
    """A bend. Each of nine accelerations fails with 0.1, and a crash goes back to the start."""
    start = (0, 0, 0, 0)

    def drive(x, y, vx, vy):
        steps = max(abs(vx), abs(vy))
        for step in range(1, steps + 1):
            a, b = x + vx * step // steps, y + vy * step // steps
            if a >= length and length - width <= b < length:
                return GOAL
            if not (0 <= a < length and 0 <= b < length and (a < width or b >= length - width)):
                return start
        return x + vx, y + vy, vx, vy

    def moves(state):
        x, y, vx, vy = state
        coasting = drive(x, y, vx, vy)
        for ux in (vx - 1, vx, vx + 1):
            for uy in (vy - 1, vy, vy + 1):
                after = drive(x, y, ux, uy) if max(abs(ux), abs(uy)) <= top_speed else coasting
                yield {after: 1.0} if after == coasting else {after: 0.9, coasting: 0.1}

    return World("racetrack", start, moves)


def matrix_of(graph):
    """Return a row of chances for each rule, its cost, each state's first row, and the start."""
    from scipy.sparse import csr_array

    nodes, below = graph._node, graph._adj
    states = [node for node, attributes in nodes.items() if attributes["kind"] == "or"]
    number = {state: at for at, state in enumerate(states)}
    chances, targets, ends, costs, firsts = [], [], [0], [], []
    for state in states:
        firsts.append(len(costs))
        for rule in below[state]:
            costs.append(nodes[rule]["cost"])
            for after, link in below[rule].items():
                targets.append(number[after])
                chances.append(link["p"])
            ends.append(len(targets))
    matrix = csr_array((chances, targets, ends), shape=(len(costs), len(states)))
    return matrix, np.array(costs, dtype=float), np.array(firsts), number[graph.graph["start"]]


def value_iteration(matrix, costs, firsts, start):
    values = np.zeros(len(firsts))
    while True:
        values, old = np.minimum.reduceat(costs + matrix @ values, firsts), values
        if np.abs(values - old).max() < 1e-9:
            return [values[start]]


def cost_by(search, problem):
    return [search(problem).cost]


def expected_cost():
    live, ready = [], []
    for world in (slippery_grid(105), slippery_grid(236), racetrack()):
        graph = world.graph()
        matrix = matrix_of(graph)
        contenders = {
            "andor": partial(cost_by, andor.solve, graph),
            "SciPy": lambda graph=graph: value_iteration(*matrix_of(graph)),
            "prepared": partial(cost_by, andor.solve, andor.prepare(graph)),
            "SciPy's matrix": partial(value_iteration, *matrix),
        }
        times = race(f"{world.name}, {len(matrix[2]):,} states", contenders)
        live.append(times)
        ready.append({"andor": times["prepared"], "SciPy": times["SciPy's matrix"]})
    work = "Expected cost, prepared, beside value iteration on SciPy's sparse matrices"
    yield at_least(work, ratio(ready, "SciPy"), 2)
    yield at_least("... from the networkx graph, on both sides", ratio(live, "SciPy"), 2)


def expected_footprint():
    peak = float(subprocess.check_output([sys.executable, __file__]))
    yield at_most("... 250,000 states, peak memory of `prepare` and `solve`", peak, 500, " MB")


def next_best_policies():
    def seconds(side):
        graph = slippery_grid(side).graph()
        series = partial(andor.solutions, graph)
        return min(timed(lambda: list(zip(range(10), series(), strict=False)))[0] for _ in range(3))

    small, large = seconds(33), seconds(105)
    print(f"  ten solutions: {small:.3f} s on 1,000 states, {large:.3f} s on 10,000")
    yield at_most(
        "Ten `solutions` on the slippery grid, ten times the size", large / small, 15, "x"
    )


def their_lao_star(world, h):
    import skdecide
    from skdecide.hub.solver.ilaostar import ILAOstar

    moves = {}  # a domain is asked about one action at a time

    class Domain(skdecide.GoalMDPDomain):
        def _get_applicable_actions_from(self, state):
            moves[state] = list(world.moves(state))
            return Actions(range(len(moves[state])))

        def _get_next_state_distribution(self, state, action):
            return skdecide.DiscreteDistribution(list(moves[state][action].items()))

        def _get_transition_value(self, state, action, next_state=None):
            return step

        def _is_terminal(self, state):
            return state == GOAL

        def _get_goals_(self):
            return skdecide.ImplicitSpace(self._is_terminal)

        def _get_initial_state_(self):
            return world.start

        def _get_action_space_(self):
            return Actions(range(9))

        def _get_observation_space_(self):
            return skdecide.ImplicitSpace(h.__contains__)

    class Actions(skdecide.EnumerableSpace):
        def __init__(self, actions):
            self.actions = list(actions)

        def get_elements(self):
            return self.actions

    step = skdecide.Value(cost=1)
    with ILAOstar(Domain, lambda _, state: skdecide.Value(cost=h[state]), epsilon=1e-9) as solver:
        solver.solve()
        return [solver.get_utility(world.start).cost]


def lao_star():
    if find_spec("skdecide") is None:
        print("  skipped: pip install scikit-decide, which takes nearly a gigabyte")
        return
    races = []
    for world in (slippery_grid(105), racetrack()):
        h = world.luckiest_steps()
        contenders = {
            "andor": partial(cost_by, andor.lao_star, world.reduction(h)),
            "scikit-decide": partial(their_lao_star, world, h),
        }
        races.append(race(world.name, contenders))
    yield at_least("LAO* on callbacks, beside scikit-decide", ratio(races, "scikit-decide"), 2)


if __name__ == "__main__":  # for expected_footprint, which needs a process of its own
    problem = slippery_grid(528).reduction()
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    assert andor.solve(andor.prepare(problem)).optimal
    print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1000)
