"""Filling an order: whole runs, stock, by-products and tools."""
