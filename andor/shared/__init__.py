"""Shared cost: the cheapest solution graph when each of its nodes and links is paid once."""
