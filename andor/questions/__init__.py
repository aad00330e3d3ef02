"""Questions beyond the cheapest solution: the next best, how many, why none, which goals."""
