"""The bits that the kernel keeps for each node and link."""

# What a node is.
AND = 1
GOAL = 2
TIP = 4  # not expanded
RULE = 8
FLOAT = 16  # its cost, or a link's weight, is a float
EXACT = 32  # a double cannot hold that number, and the attributes have the true one
FLOAT_FACTOR = 64  # a link's count or p is a float

# Where a path search has put it.
OPEN = 8
CLOSED = 16
EXPANDED = 32  # unlike CLOSED, this outlasts reopening
LEAF = 64
FLOAT_G = 1  # a float was added on its path
FLOAT_COST = 128

# How far the bottom-up loop has come with it.
MET = 8
AWAITED = 16  # not settled yet, and its parents count on it
QUEUED = 32
SOLVED = 64
BARRED = 128  # unavailable
TERMINAL = GOAL | TIP | BARRED  # its links, if it has any, do not count

# Doubles hold the sum of two integers below this exactly.
DOUBLE_LIMIT = 2.0**52
