"""Searches of state spaces, where a solution is a path."""
