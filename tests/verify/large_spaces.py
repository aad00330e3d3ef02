"""Spaces of over 10^10 nodes, each with right heuristics and wrong ones.

Whether one is right follows from the argument beside it. The tests check each counterexample
against the space's own callbacks.
"""

import math
import random
from functools import cache
from itertools import combinations, pairwise

import andor

# The 15-puzzle, from Korf's first board: 16!/2 states.

KORF_1 = (14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3)
SOLVED = tuple(range(16))
APART = [[abs(a // 4 - b // 4) + abs(a % 4 - b % 4) for b in SOLVED] for a in SOLVED]
BESIDE = [[b for b in SOLVED if APART[a][b] == 1] for a in SOLVED]


def slides(board):
    blank = board.index(0)
    for place in BESIDE[blank]:
        after = list(board)
        after[blank], after[place] = after[place], 0
        yield tuple(after), 1


def manhattan(board):
    return sum(APART[place][tile] for place, tile in enumerate(board) if tile)


def at_home_in_lines(board):
    for line in range(4):
        yield tuple(tile for tile in board[4 * line : 4 * line + 4] if tile and tile // 4 == line)
        yield tuple(tile for tile in board[line::4] if tile and tile % 4 == line)


def reversed_pairs(tiles):
    return sum(a > b for a, b in combinations(tiles, 2))


@cache
def must_leave(tiles):
    kept = (c for size in range(5) for c in combinations(tiles, size) if not reversed_pairs(c))
    return len(tiles) - max(map(len, kept))


def linear_conflict(board):
    return manhattan(board) + 2 * sum(map(must_leave, at_home_in_lines(board)))


TILES = {
    "predecessors": andor.Problem(KORF_1, slides, {SOLVED}, predecessors=slides),
    "named": andor.Problem(KORF_1, slides, {SOLVED}),
    "predicate": andor.Problem(KORF_1, slides, lambda board: board == SOLVED),
}
TILES_RIGHT = {"manhattan": manhattan, "linear conflict": linear_conflict}
TILES_WRONG = {
    "counts the blank": lambda b: manhattan(b) + APART[b.index(0)][0],
    "times 1.2": lambda b: 1.2 * manhattan(b),
    "plus 1": lambda b: manhattan(b) + 1,
    "plus misplaced": lambda b: manhattan(b) + sum(0 != t != p for p, t in enumerate(b)),
    "conflicts by pairs": lambda b: (
        manhattan(b) + 2 * sum(map(reversed_pairs, at_home_in_lines(b)))
    ),
}

# Sixteen pancakes, each flip costing 1: 16! states. A flip closes at most one gap.

STACK = tuple(range(16))


def flips(stack):
    return [(stack[size - 1 :: -1] + stack[size:], 1) for size in range(2, 17)]


def gaps(stack):
    return sum(abs(a - b) > 1 for a, b in pairwise((*stack, 16)))


PANCAKES = andor.Problem(tuple(random.Random(1).sample(STACK, 16)), flips, {STACK})
PANCAKES_WRONG = {
    "a gap above the top": lambda s: gaps(s) + (s[0] != 0),
    "descents are gaps": lambda s: sum(b - a != 1 for a, b in pairwise((*s, 16))),
    "half the misplaced": lambda s: max(gaps(s), sum(p != n for p, n in enumerate(s)) // 2),
    "a tenth more, rounded down": lambda s: gaps(s) * 11 // 10,
    "one more if all are gaps": lambda s: gaps(s) + (gaps(s) == 16),
    "one more with 15 on 0 on top": lambda s: gaps(s) + (s[:2] == (15, 0)),
    "one wrong entry in 5,000": lambda s: gaps(s) + (hash(s) % 5_000 == 0),
    "a false dead end": lambda s: math.inf if s[:3] == (9, 3, 12) else gaps(s),
    "one wrong entry in all": lambda s: gaps(s) + 9 * (s == STACK[1::2] + STACK[::2]),
}

# A tour of 32 towns: 32 * 2^30 states, no move can be undone, and the goal is a predicate.
# Each town that is left, and home, must still be entered by some road.

TOWNS = range(32)
SPOTS = [divmod(spot, 100) for spot in random.Random(2).sample(range(10_000), 32)]
ROAD = [[math.ceil(math.dist(a, b)) for b in SPOTS] for a in SPOTS]
NEAREST = [sorted(row)[1:] for row in ROAD]


def drives(state):
    here, left = state
    if not left:
        return [((0, left), ROAD[here][0])]
    return [((town, left[:i] + left[i + 1 :]), ROAD[here][town]) for i, town in enumerate(left)]


def entries(state, nth=0):
    here, left = state
    return sum(NEAREST[town][nth] for town in (*left, 0)) if here or left else 0


def there_and_home(state):
    here, left = state
    return max((ROAD[here][town] + ROAD[town][0] for town in left), default=ROAD[here][0])


def nearest_neighbour(state):
    here, left, total = state[0], set(state[1]), 0
    while left:
        step, here = min((ROAD[here][town], town) for town in left)
        left.remove(here)
        total += step
    return total + ROAD[here][0]


TOUR = andor.Problem((0, tuple(TOWNS[1:])), drives, lambda state: state == (0, ()))
TOUR_WRONG = {
    "enters this town again": lambda s: entries(s) + NEAREST[s[0]][0] * (s != (0, ())),
    "second nearest roads": lambda s: entries(s, 1),
    "adds two bounds": lambda s: entries(s) + there_and_home(s),
    "a greedy tour of the last eight": lambda s: (
        nearest_neighbour(s) if len(s[1]) <= 8 else entries(s)
    ),
    "twice the farthest": lambda s: 2 * max((ROAD[s[0]][town] for town in s[1]), default=0),
    "forgets that it is home": lambda s: entries(s) or NEAREST[0][0],
    "doubled while 25 are left": lambda s: entries(s) * (1 + (len(s[1]) >= 25)),
}

# Telling 40 faults apart by tests with prices, as a Reduction on sets: over 10^10 of them.
# Under sum, n faults take n - 1 tests; under max, some fault takes log2(n).

FAULTS = 40
_rng = random.Random(3)
TESTS = [(_rng.getrandbits(FAULTS), _rng.randint(2, 4)) for _ in range(12)]
TESTS += [(1 << fault, 5) for fault in range(FAULTS)]


def splits(suspects):
    if suspects.bit_count() == 1:
        yield andor.Rule()
    for positive, price in TESTS:
        if 0 != suspects & positive != suspects:
            yield andor.Rule([suspects & positive, suspects & ~positive], price)


def needed(suspects):
    return suspects.bit_count() - 1


def depth(suspects):
    return needed(suspects).bit_length()


def cheapest_test(suspects):
    return min((price for hit, price in TESTS if 0 != suspects & hit != suspects), default=0)


DIAGNOSIS = andor.Reduction(2**FAULTS - 1, splits)
DIAGNOSIS_WRONG = {
    "a test for each fault": lambda s: 2 * s.bit_count(),
    "the average price": lambda s: 3 * needed(s),
    "n log n": lambda s: s.bit_count() * depth(s),
    "one more from six faults on": lambda s: 2 * needed(s) + (s.bit_count() >= 6),
}
WORST_CASE = andor.Reduction(2**FAULTS - 1, splits, measure="max")
WORST_CASE_WRONG = {
    "the bound for sum": lambda s: 2 * needed(s),
    "rounds a power of two up": lambda s: 2 * s.bit_count().bit_length() * (s.bit_count() > 1),
}

# Forty jobs, under expected cost and with loops: 2^40 sets. A try at a job may fail and change
# nothing. Two neighbours can be tried together, for the dearer one's price and 1 more.

PRICE = [_rng.randint(2, 9) for _ in range(40)]
LUCK = [_rng.choice([0.5, 0.75, 0.875]) for _ in range(40)]


def tries(node):
    if type(node) is int:
        jobs = [job for job in range(40) if node >> job & 1]
        pairs = [(a, b) for a, b in pairwise(jobs) if b == a + 1]
        return [((node, (job,)), PRICE[job]) for job in jobs] + [
            ((node, pair), 1 + max(PRICE[job] for job in pair)) for pair in pairs
        ]
    todo, jobs = node
    luck = min(LUCK[job] for job in jobs)
    rest = todo - sum(1 << job for job in jobs)
    return [andor.Link(rest, 0, p=luck), andor.Link(todo, 0, p=1 - luck)]


def over_jobs(estimate):
    """Make an h from a function of the jobs' expected prices. A try is given none."""

    def h(node):
        jobs = [job for job in range(40) if node >> job & 1] if type(node) is int else []
        return estimate([PRICE[job] / LUCK[job] for job in jobs]) if jobs else 0

    return h


JOBS = andor.Problem(
    2**40 - 1,
    tries,
    {0},
    kind=lambda node: "or" if type(node) is int else "and",
    measure="expected",
)
JOBS_WRONG = {
    "forgets the pairs": over_jobs(sum),
    "one failure too many": over_jobs(lambda prices: max(prices) + 1),
    "the dearest for each pair": over_jobs(lambda prices: max(prices) * (len(prices) // 2)),
    "the dearest and half the rest": over_jobs(lambda prices: (sum(prices) + max(prices)) / 2),
}

# Each space with its right heuristics and its wrong ones.
SPACES = {
    **{f"tiles, {way}": (tiles, TILES_RIGHT, TILES_WRONG) for way, tiles in TILES.items()},
    "pancakes": (PANCAKES, {"gaps": gaps}, PANCAKES_WRONG),
    "tour": (TOUR, {"entries": entries, "there and home": there_and_home}, TOUR_WRONG),
    "diagnosis": (
        DIAGNOSIS,
        {"n - 1": lambda s: cheapest_test(s) * needed(s)},
        DIAGNOSIS_WRONG,
    ),
    "worst case": (WORST_CASE, {"log n": lambda s: 2 * depth(s)}, WORST_CASE_WRONG),
    "jobs": (JOBS, {"half": over_jobs(lambda prices: sum(prices) / 2)}, JOBS_WRONG),
}
