"""What ``andor demo`` runs."""

from collections.abc import Callable
from os import PathLike
from typing import Any, TypeAlias

import attrs

import andor

from . import bill_of_materials, grid, hanoi

Shown: TypeAlias = tuple[str, Any]  # the text, and a thing that andor.draw takes


@attrs.frozen
class Demo:
    """A small worked problem. ``show()`` solves it, and gives a text and a thing to draw."""

    summary: str
    show: Callable[[], Shown]

    def run(self, path: str | PathLike[str] | None = None) -> str:
        """Return the text to print, and write the picture to ``path`` if one is given."""
        text, thing = self.show()
        if path is not None:
            andor.draw(thing, path)
        return text


def _cart() -> Shown:
    result = andor.solve(bill_of_materials.cart())
    return str(result), result


def _hanoi() -> Shown:
    result = andor.solve(hanoi.towers(3))
    return str(result), result


def _grid() -> Shown:
    floor = grid.warehouse(2)
    result = andor.astar(floor.problem())
    return str(result), floor.picture(result)


DEMOS = {
    "cart": Demo("A bill of materials: make or buy the parts of a cart", _cart),
    "hanoi": Demo("Towers of Hanoi, by problem reduction", _hanoi),
    "grid": Demo("A path through a warehouse, and the searches compared", _grid),
}
