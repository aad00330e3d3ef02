"""Gauss-Seidel sweeps over a Markov decision process held in flat arrays."""

from array import array
from collections.abc import Iterable, Mapping


class Sweeper:
    """States, each with actions: a cost and the probabilities of the next states."""

    def __init__(self) -> None:
        self.states = array("q")
        self.action_ends = array("q")
        self.outcome_ends = array("q")
        self.costs = array("d")
        self.targets = array("q")
        self.chances = array("d")

    def add(self, state: int, actions: Iterable[tuple[float, Mapping[int, float]]]) -> None:
        """Put a state next in the order of a sweep."""
        for cost, outcomes in actions:
            self.costs.append(cost)
            self.targets.extend(outcomes)
            self.chances.extend(outcomes.values())
            self.outcome_ends.append(len(self.targets))
        self.states.append(state)
        self.action_ends.append(len(self.costs))

    def sweep(self, values: "array[float]", tolerance: float) -> bool:
        """Give each state its cheapest action's value, and say whether any changed, relatively."""
        states, action_ends, outcome_ends = self.states, self.action_ends, self.outcome_ends
        costs, targets, chances = self.costs, self.targets, self.chances
        changed = False
        action = outcome = 0
        for place in range(len(states)):
            best = 1e308
            while action < action_ends[place]:
                value = costs[action]
                while outcome < outcome_ends[action]:
                    value += chances[outcome] * values[targets[outcome]]
                    outcome += 1
                best = min(best, value)
                action += 1
            if abs(best - values[states[place]]) > tolerance * abs(best):
                changed = True
            values[states[place]] = best
        return changed
