"""Fitting a tree on a page: children hang from a bar, side by side or stacked in columns.

Points are complex numbers, and here y grows downwards.
"""

from collections.abc import Iterator

import attrs

from andor.drawing.scene import Box

_PAGE = complex(480, 700)  # what is printed on, in points
_LEGIBLE = 0.66  # the scale that leaves notes at between 6 and 7 points
_STILL_LEGIBLE = 0.5
_BETWEEN_COLUMNS, _TO_BAR, _FROM_BAR, _INDENT = 12, 10, 12, 12


@attrs.define(eq=False)
class Item:
    """One appearance of a box, with the symbol under it if it has one.

    A line enters at the middle of its top, or ``waist`` down its left side; the line to its
    children leaves ``foot`` along its bottom.
    """

    box: Box
    parent: "Item | None" = None
    label: list[str] = attrs.Factory(list)  # of the link from its parent
    count: str = ""
    marked: bool = False  # that link is; or for a top, its box
    elsewhere: bool = False  # its children hang from another appearance
    children: "list[Item]" = attrs.Factory(list)
    size: complex = 0j
    inset: float = 0  # of its box from its left side
    waist: float = 0
    foot: float = 0
    corner: complex = 0j  # top left, once it is placed
    route: list[complex] = attrs.Factory(list)  # of the line from its parent


@attrs.frozen
class Hanging:
    """How children may hang. In a ``listed`` tree, even one alone is entered from the side."""

    between_rows: float
    listed: bool = False


@attrs.define
class _Block:
    """An item with all below it. ``hung`` has each child's offset, and its line's x, or None."""

    size: complex
    head: float = 0  # where the item's own left side is
    hung: list[tuple[Item, complex, float | None]] = attrs.Factory(list)


def page_scale(size: complex) -> float:
    """Return how far a picture shrinks to fit a page, which may be turned at some loss."""
    width, height = max(size.real, 1), max(size.imag, 1)
    upright = min(_PAGE.real / width, _PAGE.imag / height)
    return max(upright, 0.85 * min(_PAGE.imag / width, _PAGE.real / height))


def hang(items: list[Item], how: Hanging) -> complex:
    """Place the items of a tree, listed parents first, and return its size.

    It stacks no more than the page asks for, and leaves before whole subtrees.
    """
    best: dict[Item, _Block] = {}
    best_scale = side_by_side = 0.0
    for tallest, leaves_only in _stackings(how):
        if not (leaves_only or how.listed) and side_by_side >= _STILL_LEGIBLE:
            break  # readers expect subtrees side by side, which is worth some loss of size
        blocks: dict[Item, _Block] = {}
        for item in reversed(items):
            columns = _columns(item, blocks, how, tallest, leaves_only)
            blocks[item] = _block(item, columns, blocks, how)
        size = blocks[items[0]].size
        if page_scale(size) > 1.04 * best_scale:
            best, best_scale = blocks, page_scale(size)
        side_by_side = best_scale if leaves_only else side_by_side
        if best_scale >= _LEGIBLE:
            break
    origins = {items[0]: 0j}
    for item in items:
        block, origin = best[item], origins[item]
        item.corner = origin + block.head
        foot = item.corner + complex(item.foot, item.size.imag)
        bar = foot.imag + _TO_BAR
        for child, offset, spine in block.hung:
            origins[child] = origin + offset
            corner = origins[child] + best[child].head
            end = corner + (
                child.size.real / 2 if spine is None else complex(child.inset, child.waist)
            )
            x = end.real if spine is None else origin.real + spine
            turns = [complex(foot.real, bar), complex(x, bar)] if abs(x - foot.real) > 0.01 else []
            child.route = [foot, *turns, complex(x, end.imag), end]
    return best[items[0]].size


def _stackings(how: Hanging) -> Iterator[tuple[float, bool]]:
    heights = [150 * 1.12**step for step in range(36)]
    if how.listed:
        yield from ((height, False) for height in reversed(heights))
    else:
        yield from ((height, True) for height in [0, *heights[:12]])
        yield from ((height, False) for height in heights)


def _columns(
    item: Item, blocks: dict[Item, _Block], how: Hanging, tallest: float, leaves_only: bool
) -> list[list[Item]]:
    children = item.children
    if tallest and not how.listed:  # the order of a gate's inputs means nothing
        children = sorted(children, key=lambda child: not child.children)
    columns: list[list[Item]] = []
    height = 0.0
    for child in children:
        own = blocks[child].size.imag + how.between_rows
        may_join = columns and not (leaves_only and columns[-1][-1].children)
        if may_join and height + own <= tallest:
            columns[-1].append(child)
            height += own
        else:
            columns.append([child])
            height = own
    return columns


def _block(
    item: Item, columns: list[list[Item]], blocks: dict[Item, _Block], how: Hanging
) -> _Block:
    if not columns:
        return _Block(item.size)
    is_list = how.listed and len(columns) == 1
    top = item.size.imag + (how.between_rows if is_list else _TO_BAR + _FROM_BAR)
    hung: list[tuple[Item, complex, float | None]] = []
    drops, x, bottom = [], 0.0, top
    for column in columns:
        spine = x if how.listed or len(column) > 1 else None
        left, y = x + _INDENT * (spine is not None), top
        first = column[0]
        drops.append(x + (blocks[first].head + first.size.real / 2 if spine is None else 0))
        for child in column:
            hung.append((child, complex(left, y), spine))
            y += blocks[child].size.imag + how.between_rows
        bottom = max(bottom, y - how.between_rows)
        x = left + max(blocks[child].size.real for child in column) + _BETWEEN_COLUMNS
    middle = (drops[0] + drops[-1]) / 2
    nearest = min(drops, key=lambda drop: abs(drop - middle))  # a small jog looks like a slip
    foot = drops[0] if how.listed else nearest if abs(nearest - middle) < 20 else middle
    head = foot - item.foot
    shift = max(-head, 0)
    hung = [
        (child, at + shift, None if spine is None else spine + shift) for child, at, spine in hung
    ]
    width = max(x - _BETWEEN_COLUMNS, head + item.size.real) + shift
    return _Block(complex(width, bottom), head + shift, hung)
