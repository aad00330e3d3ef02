"""Shared cost: the cheapest solution graph when each of its nodes and links is paid once."""

from andor.shared.run import shared_solutions, solve_shared

__all__ = ["shared_solutions", "solve_shared"]
