"""The bits that the kernel keeps for each node and link, and its other constants."""

# What a node is. These fit a byte.
AND = 1 << 0
GOAL = 1 << 1
TIP = 1 << 2  # not expanded
RULE = 1 << 3
FLOAT = 1 << 4  # its cost, or a link's weight, is a float
EXACT = 1 << 5  # a double cannot hold that number
FLOAT_FACTOR = 1 << 6  # a link's count or p is a float

# Where a path search has put it.
OPEN = 1 << 7
CLOSED = 1 << 8
EXPANDED = 1 << 9  # unlike CLOSED, this outlasts reopening
FLOAT_G = 1 << 10  # a float was added on its path

# How far an AND-OR search has come with it.
MET = 1 << 11
AWAITED = 1 << 12  # not settled yet, and its parents count on it
QUEUED = 1 << 13
SOLVED = 1 << 14
BARRED = 1 << 15  # unavailable
TERMINAL = GOAL | TIP | BARRED  # its links, if it has any, do not count

NO_NODE = NO_LINK = -1

# Doubles hold the sum of two integers below this exactly.
DOUBLE_LIMIT = 2.0**52
