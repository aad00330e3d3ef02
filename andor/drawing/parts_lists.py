"""A tree that is too broad for a page, as an indented list in columns."""

from collections import Counter

import attrs

from andor.drawing import looks
from andor.drawing.charts import Chart, unrolled
from andor.drawing.dot import Figure, users_box
from andor.drawing.hanging import Hanging, Item, hang
from andor.drawing.labels import is_cost
from andor.drawing.scene import Box, Branch, Scene
from andor.drawing.text import TIMES, Fact, extent, markup

_NAME_SIZE, _FOOT, _BETWEEN = 11, 10, 8
_MOST_REPEATS = 0.5  # for each box
_LEGEND = f"Bold: {{}}.  n {TIMES}: a quantity, for one of the item above it."


def is_tree_like(scene: Scene) -> bool:
    """Say whether a list would show a scene well: it has parts, and few of them are shared."""
    if not scene.fans() or any(box.board for box in scene.boxes):
        return False
    uses = Counter(branch.head for _, branch in scene.branches())
    below = scene.ways_by_tail()
    repeats = sum((times - 1) * (1 if below[box] else 0.4) for box, times in uses.items())
    return repeats <= _MOST_REPEATS * len(scene.boxes)


def parts_list(scene: Scene) -> Figure:
    """Return the finished picture."""
    listed, rules = _as_single_links(scene)
    items = unrolled(listed)
    inks = {item: _measure(item, rules.get(item.box, []), listed) for item in items[1:]}
    size = hang(items, Hanging(between_rows=3, listed=True))
    chart = Chart(listed, items)
    for item, ink in inks.items():
        chart.box(item, item.corner + item.size / 2, item.size, ink)
    return Figure(chart.dot, size, scene)


def _as_single_links(scene: Scene) -> tuple[Scene, dict[Box, list[str]]]:
    """Give each option with several parts a box, and say of each box what it needs below it."""
    listed = attrs.evolve(scene, boxes=list(scene.boxes), ways=[])
    listed.legend = _LEGEND.format(scene.marked_means)
    needs: dict[Box, list[str]] = {}
    for box, ways in scene.ways_by_tail().items():
        if len(ways) > 1:
            needs[box] = [Fact("one of:")]
        for way in ways:
            tail = box
            if len(ways) > 1 and way.is_fan:
                tail = listed.add_box(None, [], "price", way.marked)
                listed.add_way(box, [Branch(tail)], way.marked)
            branches = [attrs.evolve(branch) for branch in way.branches]
            if way.is_fan:
                needs[tail] = [*way.label, Fact("all of:")]
            elif len(ways) == 1 and branches[0].label:  # the label is about making this box
                needs[box], branches[0].label = [*branches[0].label, Fact("this:")], []
            for branch in branches:
                listed.add_way(tail, [branch], way.marked)
    return listed, needs


def _measure(item: Item, needs: list[str], scene: Scene) -> looks.Ink:
    """Word an item as a row, with a second line for what it needs."""
    box, given = item.box, users_box(scene.style, item.box)
    name = list(box.name) if len(" ".join(box.name)) > 44 else [" ".join(box.name)]
    notes, link = box.notes, item.label
    if item.count:
        name[0] = f"{item.count[1:]} {TIMES} {name[0]}"
        notes = [f"{note} each" if is_cost(note) else note for note in notes]
    if item.elsewhere:
        needs = [Fact("its parts are listed elsewhere")]
    if not box.name:
        name, needs = [_phrase(needs)], []
    size = looks.NOTE_SIZE if box.kind == "price" else float(given.get("fontsize", _NAME_SIZE))
    said = ", ".join(notes)
    seconds = [text for text in (link and f"via {_phrase(link)}", _phrase(needs)) if text]
    first, facts = extent(name, size), extent([said], looks.NOTE_SIZE)
    rest = extent(seconds, looks.NOTE_SIZE)
    width = max(first.real + (facts.real + _BETWEEN) * bool(said), rest.real)
    item.size = complex(width + 10, first.imag + rest.imag + 5)
    item.waist, item.foot = min(item.size.imag / 2, 9), _FOOT
    row = f"<TD>{markup(*name)}</TD>"
    if said:
        row += f'<TD WIDTH="{_BETWEEN}"></TD><TD>{looks.small(said)}</TD>'
    rows = [row, *(f'<TD COLSPAN="3">{looks.small(text)}</TD>' for text in seconds)]
    ink = looks.box_paint(attrs.evolve(box, marked=item.marked, goal=False))
    ink |= {"label": f"<{looks.table(rows)}>", "fontsize": size}
    ink["penwidth"] = min(ink.get("penwidth", 1), 1.5)
    return ink | ({"shape": "plaintext"} if box.kind == "gap" else {}) | given


def _phrase(lines: list[str]) -> str:
    """Join a rule's name, which may have been wrapped, its figures, and what it needs."""
    words = " ".join(line for line in lines if not isinstance(line, Fact))
    facts = [line for line in lines if isinstance(line, Fact)]
    needs = facts.pop() if facts and facts[-1].endswith(":") else ""
    figures = ", ".join(f"cost {fact}" if not fact[0].isalpha() else fact for fact in facts)
    how = f"{words} ({figures})" if words and figures else words or figures
    return f"{how} from {needs}" if how and needs else how or needs
