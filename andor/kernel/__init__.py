"""The few hot loops, on integer ids."""

COMPILED = False
