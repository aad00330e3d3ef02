"""What ``andor demo`` runs. :data:`DEMOS` maps each name to its demo; the first is the default."""

import re
from collections.abc import Callable
from fractions import Fraction
from itertools import islice, zip_longest
from typing import Any, TypeAlias

import attrs

import andor

from . import (
    bill_of_materials,
    bin_packing,
    counterfeit_coin,
    fault_tree,
    grid,
    hanoi,
    matrix_chain,
    missionaries,
    nim,
    route_map,
    sliding_tiles,
    tic_tac_toe,
    water_jugs,
)

Shown: TypeAlias = tuple[str, Any]  # a text, and a thing to draw


@attrs.frozen
class Demo:
    """A small worked problem. ``show()`` gives its text, and a thing to draw in ``style``.

    ``domain`` is its module, where that has another name than the demo.
    """

    summary: str
    show: Callable[[], Shown]
    style: dict[str, Any] = attrs.Factory(dict)
    domain: str | None = None


def _told(story: str, result: andor.Result, *afterwords: str) -> Shown:
    # A puzzle has nothing to buy, and its dead ends are no typos.
    plan, *_ = re.split("\n(?:Shopping list|Dead ends)", str(result))
    return "\n\n".join([story, plan, *afterwords]), result


def _cart() -> Shown:
    story = "A cart needs a frame and four wheels. A wheel may be bought for 6, or carved."
    result = andor.solve(bill_of_materials.cart())
    return f"{story}\n\n{result}", result


def _plan() -> Shown:
    story = (
        "Fill 9 hampers, with 10 milk in stock. Butter may be bought, or made in a churn, which\n"
        "leaves buttermilk for the scones. Yoghurt needs some yoghurt to start from."
    )
    plan = andor.plan(bill_of_materials.dairy(), {"hamper": 9}, stock={"milk": 10})
    return f"{story}\n\n{plan}", plan


def _hanoi() -> Shown:
    result = andor.solve(hanoi.towers(3))
    moves = ", ".join(f"{source} to {target}" for source, target in hanoi.moves(result))
    tall = andor.solve(hanoi.towers(64))
    ending = f"The moves: {moves}.\nWith 64 discs it takes {tall.cost:,} moves."
    return _told("Move 3 discs from peg A to peg C, never a larger onto a smaller.", result, ending)


def _route() -> Shown:
    roads = route_map.route("Ashby", "Larkfield")
    story = "Drive from Ashby to Larkfield. h is the distance in a straight line."
    return _told(story, andor.astar(roads), str(andor.compare(roads)))


def _grid() -> Shown:
    floor = grid.warehouse(2)
    problem = floor.problem()
    searches = ["astar", "uniform_cost", "greedy", "beam", "bidirectional", "ida_star"]
    table = andor.compare(problem, searches, width=1)
    story = "Cross a warehouse. The aisle nearest the goal is a dead end, and traps a beam of 1."
    text, result = _told(story, table["astar"], str(table))
    return text, floor.picture(result)


_EIGHT_PUZZLE = sliding_tiles.Tiles((1, 2, 3, 4, 5, 6, 7, 8, 0), width=3)


def _tiles() -> Shown:
    board = (4, 1, 3, 7, 2, 5, 0, 8, 6)
    story = f"Slide these tiles into order. A move is the blank's.\n{_EIGHT_PUZZLE.text(board)}"
    return _told(story, andor.astar(sliding_tiles.puzzle(board)))


def _jugs() -> Shown:
    story = "Jug A holds 4 litres and jug B holds 3. Get 2 litres into A."
    return _told(story, andor.breadth_first(water_jugs.jugs((4, 3), target=2)))


def _missionaries() -> Shown:
    story = (
        "Ferry 3 missionaries (M) and 3 cannibals (C) in a boat for 2, with M never outnumbered.\n"
        "A state is what the near bank holds."
    )
    return _told(story, andor.astar(missionaries.crossing(pairs=3, boat=2)))


def _packing() -> Shown:
    result = andor.astar(bin_packing.packing([2, 2, 2, 2, 3, 3], capacity=7))
    story = "Pack 2, 2, 2, 2, 3 and 3 into bins of 7. Opening a bin costs 1."
    return _told(story, result, f"The bins: {', '.join(map(str, bin_packing.bins(result)))}")


def _coin() -> Shown:
    story = (
        "One of 12 coins is too heavy or too light. Find which, with a balance.\n"
        "U is a coin of unknown weight, H may be heavy, L may be light, and G is genuine.\n"
        "An outcome is the pan that sinks. Those that settle the matter are left out."
    )
    return _told(story, andor.solve(counterfeit_coin.coins(12)))


def _matrix_chain() -> Shown:
    dimensions = [30, 35, 15, 5, 10, 20, 25]
    problem = matrix_chain.chain(dimensions)
    best = list(islice(andor.solutions(problem), 4))
    lines = [f"The best {len(best)} of {andor.count_solutions(problem)} bracketings:"]
    lines += [f"  {each.cost:,}  {matrix_chain.brackets(each)}" for each in best]
    return _told(
        f"Multiply six matrices with the dimensions {dimensions}.", best[0], "\n".join(lines)
    )


def _tic_tac_toe() -> Shown:
    position = "XO./.X./..O"
    opening = andor.proof_number(tic_tac_toe.game())
    ending = f"From the empty board, X {'can' if opening else 'cannot'} force a win."
    story = f"X is to move in {position}. Force a win. A move gives its row and column."
    return _told(story, andor.solve(tic_tac_toe.game(position)), ending)


def _rows(position: str) -> str:
    return "\n".join(map(" ".join, position.split("/")))


def _nim() -> Shown:
    story = "The heaps hold 2 and 3. Take any number from one heap; whoever takes the last wins."
    return _told(story, andor.solve(nim.game([2, 3])))


def _shared() -> Shown:
    gearbox = bill_of_materials.gearbox()
    results = [andor.solve(gearbox, measure=measure) for measure in ("sum", "shared")]
    left, right = (
        [f"measure={result.measure}: cost {result.cost}", *str(result).splitlines()[1:]]
        for result in results
    )
    width = max(map(len, left)) + 6
    rows = [(a.ljust(width) + b).rstrip() for a, b in zip_longest(left, right, fillvalue="")]
    story = (
        "A gearbox is a kit (15), or two gears (1 each) that need the same mould (10).\n"
        "Under sum each gear pays for the mould. Under shared it is paid once."
    )
    return "\n".join([story, "", *rows]), results[1]


def _explain() -> Shown:
    lamp = andor.AndOrGraph(start="lamp")
    lamp.add_rule("lamp", ["glass", "wick"], label="oil")
    lamp.add_rule("lamp", ["bulb", "cell"], label="electric")
    lamp.add_rule("glass", ["sand"])
    lamp.add_rule("bulb", ["glass", "wire"])
    lamp.add_rule("wire", ["scrap"])
    lamp.add_rule("scrap", ["wire"])
    lamp.add_goal("wick")
    lamp.add_goal("cell")
    why = andor.explain(lamp)
    return f"Make a lamp, with only a wick and a cell to hand.\n\n{why}", why


def _retry() -> Shown:
    half = Fraction(1, 2)
    pot = andor.AndOrGraph(start="need a pot", measure="expected")
    pot.add_or("need a pot", {"fire the kiln": 1, "buy one": 3})
    outcomes = {"need a pot": "it cracks", "a pot": "it holds"}
    pot.add_and("fire the kiln", {to: {"p": half, "label": how} for to, how in outcomes.items()})
    pot.add_goal("a pot")
    pot.add_goal("buy one")
    story = "Buy a pot for 3, or fire one for 1, and try again each time that it cracks."
    return _told(story, andor.solve(pot))


def _risk() -> Shown:
    tree = fault_tree.cooling()
    sets = andor.minimal_sets(tree).most_probable(3)
    event, worst = next(iter(andor.importance(tree).items()))
    lines = [
        "Cooling needs a tight loop and one of two pumps, which run on the grid or on a diesel.\n",
        f"It fails with probability {andor.probability(tree):.6g}. The minimal cut sets:",
        *(f"  {chance:<7.6g} {' and '.join(sorted(events))}" for events, chance in sets),
        f"\nIf the {event} never failed, the risk would be {worst.rrw:.1f} times smaller.",
    ]
    return "\n".join(lines), tree


_BOARDS = {"fontname": "Courier"}

DEMOS = {
    "cart": Demo(
        "A bill of materials: make or buy the parts of a cart", _cart, domain="bill_of_materials"
    ),
    "plan": Demo("An order in whole batches, with stock, a by-product and a tool", _plan),
    "hanoi": Demo("Towers of Hanoi, by problem reduction", _hanoi),
    "route": Demo("A* on a road map", _route, {"show": "tree"}, "route_map"),
    "grid": Demo("A path through a warehouse, with the searches compared", _grid),
    "tiles": Demo(
        "The 8-puzzle",
        _tiles,
        {"show": "tree", "direction": "LR", "labels": _EIGHT_PUZZLE.text, "node_attr": _BOARDS},
        "sliding_tiles",
    ),
    "jugs": Demo("Water jugs, breadth first", _jugs, {"show": "tree"}, "water_jugs"),
    "missionaries": Demo("Missionaries and cannibals", _missionaries, {"show": "tree"}),
    "packing": Demo("Bin packing", _packing, {"show": "tree"}, "bin_packing"),
    "coin": Demo(
        "The counterfeit coin: a strategy for the worst case",
        _coin,
        {"show": "solution"},
        "counterfeit_coin",
    ),
    "matrix-chain": Demo(
        "Bracketing a matrix product, and the next-best plans", _matrix_chain, {"show": "solution"}
    ),
    "tic-tac-toe": Demo(
        "A winning strategy at tic-tac-toe",
        _tic_tac_toe,
        {"show": "solution", "labels": _rows, "node_attr": _BOARDS},
    ),
    "nim": Demo("A winning strategy at Nim", _nim, {"show": "solution"}),
    "shared": Demo("Sum beside shared cost, where paying once changes the plan", _shared),
    "explain": Demo("Why there is no plan, and what would give one", _explain),
    "retry": Demo("Expected cost on a cycle", _retry),
    "risk": Demo(
        "A fault tree: its probability, cut sets and weak point", _risk, domain="fault_tree"
    ),
}
