"""Worked problems, built on the public API alone."""
