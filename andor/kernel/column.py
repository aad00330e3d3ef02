"""One value for each of many nodes, in a few bytes each."""

from array import array
from collections.abc import Iterator, Sequence
from math import nan
from typing import Any

from andor.kernel import buffers
from andor.kernel.and_or.values import Values
from andor.kernel.flags import NO_NODE
from andor.kernel.graph.ids import Ids
from andor.model.attributes import Node
from andor.support.numbers import INF


class Column:
    """Holds the nodes whose ids are in ``order``. ``doubles`` has NaN for all others.

    If there are ``exact`` values, they stand in for the finite doubles.
    """

    def __init__(
        self,
        ids: Ids,
        order: Sequence[int],
        doubles: "array[float]",
        floats: bool,
        exact: list[Any] | None = None,
    ) -> None:
        self.fields = (ids, order, doubles, floats, exact)
        self._ids, self._order, self._floats, self._exact = ids, order, floats, exact
        self._cells = buffers.doubles({"cells": doubles}, "cells", len(doubles))

    def _find(self, node: Node) -> Any:
        at = self._ids.find(node)
        if at == NO_NODE or self._cells[at] != self._cells[at]:
            return None
        if self._exact is not None and self._cells[at] < INF:
            return self._exact[at]
        return buffers.typed(self._cells[at], self._floats)

    def get(self, node: Node, default: Any = None) -> Any:
        """Return a node's value, or ``default`` if it has no entry."""
        value = self._find(node)
        return default if value is None else value

    def __getitem__(self, node: Node) -> Any:
        value = self._find(node)
        if value is None:
            raise KeyError(node)
        return value

    def __iter__(self) -> Iterator[Node]:
        return map(self._ids.nodes.__getitem__, self._order)

    def __len__(self) -> int:
        return len(self._order)


def column_of(values: Values, order: Sequence[int]) -> Column:
    """Copy out the values of some nodes."""
    index = values.index
    doubles = array("d", [nan]) * index.size
    cells = buffers.doubles({"cells": doubles}, "cells", index.size)
    for node in order:
        cells[node] = values.value[node]
    return Column(index.ids, order, doubles, index.floats, values.exact)
