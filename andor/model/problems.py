"""Problems too large to list, given by callbacks."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Set, ValuesView
from types import GeneratorType
from typing import Any, TypeAlias

import attrs

from andor.model.attributes import Node
from andor.model.rules import Rule
from andor.support.errors import ProblemError, check_function
from andor.support.numbers import Number
from andor.support.wording import quote

Heuristic: TypeAlias = Callable[[Node], Any] | Mapping[Node, Any] | str


@attrs.define
class Link:
    """A link to ``child``. ``count`` and ``p`` are for links out of an AND node."""

    child: Node
    weight: Number = 1
    label: Any = None
    count: Number = 1
    p: Number | None = None


Successor: TypeAlias = tuple[Node, Number] | tuple[Node, Number, Any] | Link


def listed_once(nodes: Any) -> Any:
    """Make a list of a collection that is no node: it can be read just once, or is not hashable."""
    if isinstance(nodes, Iterable) and not isinstance(nodes, Set) and not callable(nodes):
        if isinstance(nodes, (Iterator, ValuesView)) or not isinstance(nodes, Hashable):
            return list(nodes)
    return nodes


def _callback(_: object, field: "attrs.Attribute[Any]", value: object) -> None:
    check_function(value, field.name, "the node", required=field.default is not None)


@attrs.frozen(eq=False)
class Problem:
    """A state space or AND-OR graph, generated as a search asks for it.

    ``successors(node)`` yields ``(child, weight)``, ``(child, weight, label)`` or a
    :class:`Link`, the same ones whenever it is asked. ``is_goal`` is a predicate, or else a goal
    or a set of goals. ``kind(node)`` gives "and" or "or", and ``cost(node)`` the node's own
    cost. ``predecessors`` mirrors ``successors``, for :func:`bidirectional`. ``fixed_goal`` says
    that ``successors`` leaves out moves which cannot lead to these goals, so others are refused.

    >>> import andor
    >>> doubling = andor.Problem(1, lambda n: [(n + 1, 1), (2 * n, 1)], lambda n: n == 10)
    >>> andor.astar(doubling).path
    [1, 2, 4, 5, 10]
    """

    start: Node
    successors: Callable[[Node], Iterable[Successor]] = attrs.field(validator=_callback)
    is_goal: Callable[[Node], object] | Any = attrs.field(default=None, converter=listed_once)
    h: Heuristic | None = None
    kind: Callable[[Node], str] | None = attrs.field(default=None, validator=_callback)
    cost: Callable[[Node], Number] | None = attrs.field(default=None, validator=_callback)
    predecessors: Callable[[Node], Iterable[Successor]] | None = attrs.field(
        default=None, validator=_callback
    )
    measure: Any = attrs.field(default=None, kw_only=True)
    fixed_goal: bool = attrs.field(default=False, kw_only=True)


@attrs.frozen(eq=False)
class Reduction:
    """A problem that ``rules(problem)`` reduces to smaller ones, one :class:`Rule` at a time.

    ``is_goal``, as in a :class:`Problem`, marks those that are solved at no cost, without rules.

    >>> import andor
    >>> def rules(n):
    ...     yield andor.Rule([n // 2, n - n // 2], cost=n) if n > 1 else andor.Rule()
    >>> andor.solve(andor.Reduction(8, rules)).cost
    24
    """

    start: Node
    rules: Callable[[Node], Iterable[Rule]] = attrs.field(validator=_callback)
    h: Heuristic | None = None
    measure: Any = attrs.field(default=None, kw_only=True)
    is_goal: Callable[[Node], object] | Any = attrs.field(
        default=None, converter=listed_once, kw_only=True
    )


def unpack_successor(parent: Node, successor: Any) -> Link:
    """Read one of the things that ``successors(parent)`` yields."""
    if isinstance(successor, Link):
        return successor
    if isinstance(successor, (tuple, list)) and len(successor) in (2, 3):
        return Link(*successor)
    raise ProblemError(
        f"the successors of {quote(parent)} must be (child, weight), (child, weight, label) "
        f"or Link, not {quote(successor)}"
    )


def check_iterable(callback: str, node: Node, returned: Any) -> Iterable[Any]:
    """Refuse a callback's answer that is not a series of links or rules."""
    if type(returned) is list or type(returned) is GeneratorType:
        return returned
    if isinstance(returned, (str, bytes, Mapping)) or not isinstance(returned, Iterable):
        hint = "; for a mapping, return its items()" if isinstance(returned, Mapping) else ""
        raise ProblemError(
            f"{callback}({quote(node)}) must yield or return a list, not {quote(returned)}{hint}"
        )
    return returned
