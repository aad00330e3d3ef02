"""Searches of AND-OR graphs, where a solution is a solution graph."""
