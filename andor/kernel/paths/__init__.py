"""The two loops of the path searches: best first and depth first."""
