from itertools import pairwise
from xml.etree import ElementTree

import attrs
import pytest

import andor
from andor.domains import grid

FLOOR = grid.warehouse(2)


def points_of(text):
    return [tuple(map(float, pair.split(","))) for pair in text.split()]


def covers(polygon, x, y):
    crossings = [a[0] > x for a, b in pairwise([*polygon, polygon[0]]) if (a[1] > y) != (b[1] > y)]
    return sum(crossings) % 2 == 1


def seen(floor, result):
    """The rendered picture: its words, and the cells in each colour that its key names."""
    svg = ElementTree.fromstring(str(floor.draw(result)))
    rulings = [p for line in svg.findall(".//{*}polyline") for p in points_of(line.get("points"))]
    (left, top), (right, _) = min(rulings), max(rulings)
    size = (right - left) / floor.width
    layers = [(p.get("fill"), points_of(p.get("points"))) for p in svg.findall(".//{*}polygon")]
    names = ["expanded", "only generated", "wall"]
    cells = {
        name: {
            (x, y)
            for x in range(floor.width)
            for y in range(floor.height)
            for fill, polygon in layers
            if fill == colour and covers(polygon, left + size * (x + 0.5), top + size * (y + 0.5))
        }
        for name, (colour, _) in zip(names, layers[-3:], strict=False)
    }
    return [text.text for text in svg.findall(".//{*}text")], cells


@pytest.mark.parametrize(
    ("search", "options"),
    [
        ("astar", {}),
        ("astar", {"max_expansions": 5}),
        ("beam", {"width": 1}),
        ("bidirectional", {"trace": True}),
        ("bidirectional", {"trace": True, "max_expansions": 6}),
        ("breadth_first", {}),
        ("depth_first", {}),
        ("depth_first", {"repeats": "path", "trace": True}),
    ],
)
def test_the_picture_shows_the_cells_that_were_expanded(search, options):
    asked = {}

    def moves_from(cell):
        asked[cell] = FLOOR.successors(cell)
        return asked[cell]

    problem = attrs.evolve(FLOOR.problem(), successors=moves_from, predecessors=moves_from)
    result = getattr(andor, search)(problem, **options)
    expanded = set(asked)
    words, cells = seen(FLOOR, result)
    assert cells["expanded"] - {FLOOR.goal} == expanded - {FLOOR.goal}  # a goal may be closed
    assert cells["only generated"] <= {to for moves in asked.values() for to, *_ in moves}
    assert cells["wall"] == {(x, y) for x in range(7) for y in range(5)} - set(FLOOR.cells())
    outcome = f"cost {result.cost}" if result else "stopped"
    assert {"S", "T", f"{search}: {outcome}, {result.stats.expanded} expanded"} <= set(words)


@pytest.mark.parametrize("search", [andor.ida_star, andor.bidirectional])
def test_a_search_without_a_whole_record_says_how_to_get_one_whatever_its_name(search):
    result = search(FLOOR.problem())
    result.algorithm = "mine"
    words, _ = seen(FLOOR, result)
    assert any("trace=True" in word for word in words)


def test_water_looks_like_neither_land_nor_wall_nor_an_open_cell():
    lake = grid.Grid((b"\0\1\1\2",))
    result = andor.astar(lake.problem((1, 0), (2, 0)))
    words, cells = seen(lake, result)
    assert "water" in words
    assert all((3, 0) not in each for each in cells.values())
    assert lake.picture().source != grid.Grid((b"\0\1\1\1",)).picture().source


def test_a_result_from_another_grid_is_refused():
    with pytest.raises(andor.ProblemError, match="no free cell of this grid"):
        grid.maze("S.T").picture(andor.astar(FLOOR.problem()))


def test_a_long_path_on_a_large_grid_is_drawn(tmp_path):
    rows = ["." * 150, "#" * 149 + ".", "." * 150, "." + "#" * 149] * 30
    floor = grid.maze("/".join(rows))
    result = andor.astar(floor.problem((0, 0), (0, 119)))
    floor.draw(result, tmp_path / "long.png")
    assert (tmp_path / "long.png").read_bytes().startswith(b"\x89PNG")
    drawn = ElementTree.fromstring(str(floor.draw(result))).findall(".//{*}path")
    corners = max(len(set(points_of(p.get("d")[1:].replace("C", " ")))) for p in drawn)
    assert corners == len(result.path) > 9000
