"""Graphs, problems, rules and measures: what a problem means, and what is refused."""
