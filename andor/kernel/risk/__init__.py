"""Decision diagrams: Boolean functions, their chances, and their minimal sets."""
