"""Graphs, problems, measures, results and traces: what every other package speaks."""
