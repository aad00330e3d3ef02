"""How likely the start is to be solvable, which goals matter, and which sets of them suffice."""
