"""Expected cost on graphs with cycles, where a solution is a policy that may loop."""
