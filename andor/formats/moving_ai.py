"""Moving AI maps and scenarios."""

import re
from collections.abc import Iterator, Mapping

import attrs

from andor.formats.files import PathLike, Source, at
from andor.support.errors import ProblemError

MAX_BYTES = 2**27  # a map of 11,000 cells a side

BLOCKED, LAND, WATER = range(3)
_TERRAIN = dict.fromkeys(".GS", LAND) | {"W": WATER} | dict.fromkeys("@OT", BLOCKED)


@attrs.frozen
class Scenario:
    """One query on the named ``map``, with its published ``length`` under eight moves."""

    bucket: int
    map: str
    width: int
    height: int
    start: tuple[int, int]
    goal: tuple[int, int]
    length: float


def read_terrain(path: PathLike, encoding: str | None = None) -> tuple[bytes, ...]:
    """Read the rows of a ``.map``, in which each cell is BLOCKED, LAND or WATER."""
    with at(path):
        lines = _lines(path, encoding)
        height, width = _size(lines)
        rows: list[bytes] = []
        for place, line in lines:
            if len(rows) == height:
                raise ProblemError(f"{place}: more rows than the height, {height}")
            rows.append(read_row(line, width, _TERRAIN, place))
        if len(rows) < height:
            raise ProblemError(f"the map ends after {len(rows)} of {height} rows")
    return tuple(rows)


def read_row(line: str, width: int, terrain: Mapping[str, int], place: str) -> bytes:
    """Return the ``terrain`` that each letter of a line stands for."""
    letters = "".join(terrain)
    if odd := re.search(f"[^{re.escape(letters)}]", line):
        raise ProblemError(
            f"{place}: {odd[0]!r} in column {odd.start() + 1} is none of {' '.join(letters)}"
        )
    if len(line) != width:
        raise ProblemError(f"{place}: the row has {len(line)} cells, not {width}")
    return line.encode().translate(bytes.maketrans(letters.encode(), bytes(terrain.values())))


def _size(lines: Iterator[tuple[str, str]]) -> tuple[int, int]:
    size: dict[str, int] = {}
    for place, line in lines:
        match line.lower().split():
            case ["map"]:
                break
            case ["type", "octile"]:
                pass
            case ["height" | "width" as side, number] if side not in size:
                size[side] = _whole_number(number, side, place)
            case _:
                raise ProblemError(
                    f"{place}: expected 'type octile', 'height N', 'width N' and then 'map', "
                    f"not {line[:40]!r}"
                )
    for side in ("height", "width"):
        if not size.get(side):
            raise ProblemError(f"the header needs a {side} of at least 1")
    return size["height"], size["width"]


def read_scenarios(path: PathLike, encoding: str | None = None) -> list[Scenario]:
    """Read the queries of a Moving AI ``.scen``, which may be gzipped."""
    with at(path):
        lines = _lines(path, encoding)
        place, line = next(lines, ("line 1", ""))
        if line.lower().split() not in (["version", "1"], ["version", "1.0"]):
            raise ProblemError(f"{place}: expected 'version 1', not {line[:40]!r}")
        return [_scenario(line, place) for place, line in lines]


def _scenario(line: str, place: str) -> Scenario:
    names = ("bucket", "width", "height", "start x", "start y", "goal x", "goal y")
    head, *tail = line.rsplit(None, 7)  # from both ends, as the map's name may hold spaces
    fields = [*head.split(None, 1), *tail]
    if len(fields) != 9:
        raise ProblemError(f"{place}: a query has 9 fields, not {len(fields)}")
    map_name, length = fields.pop(1), fields.pop()
    bucket, width, height, x, y, goal_x, goal_y = (
        _whole_number(field, name, place) for field, name in zip(fields, names, strict=True)
    )
    if max(x, goal_x) >= width or max(y, goal_y) >= height:
        raise ProblemError(f"{place}: the query leaves its map of {width} x {height} cells")
    if not re.fullmatch(r"\d+(\.\d*)?([eE][-+]?\d+)?", length):
        raise ProblemError(f"{place}: the length must be a number like 3.41, not {length[:40]!r}")
    return Scenario(bucket, map_name, width, height, (x, y), (goal_x, goal_y), float(length))


def _whole_number(text: str, name: str, place: str) -> int:
    if not text.isdecimal() or len(text) > 18:
        raise ProblemError(f"{place}: the {name} must be a whole number, not {text[:40]!r}")
    return int(text)


def _lines(path: PathLike, encoding: str | None) -> Iterator[tuple[str, str]]:
    """Read a file, and give each line that is not blank after the name of its place."""
    for number, line in enumerate(Source(path, encoding, MAX_BYTES).text().split("\n"), 1):
        if line := line.strip():
            yield f"line {number}", line
