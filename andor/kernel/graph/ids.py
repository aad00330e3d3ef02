"""Numbers for nodes, in the order in which they are met."""

from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import NO_NODE
from andor.support.errors import check_hashable


class Ids:
    """An open-addressed table, in a third of a dict's memory. Uncompiled, a dict stands in."""

    def __init__(self, expected: int = 0) -> None:
        self.nodes: list[Any] = []
        self.size = 0
        self.store: dict[str, Any] = {}
        self.lookup: dict[Any, int] | None = None if buffers.compiled() else {}
        self.mask = 31
        while 2 * self.mask < 3 * expected:
            self.mask = 2 * self.mask + 1
        if self.lookup is None:
            self._rebuild()

    def find(self, node: Any) -> int:
        """Return a node's id, or NO_NODE."""
        if self.lookup is not None:
            return self.lookup.get(node, NO_NODE)
        slot = self._slot(node, buffers.scrambled_hash(node))
        found = self.slots[slot]
        return found & self.mask if found >= 0 else NO_NODE

    def add(self, node: Any) -> int:
        """Return a node's id, giving it the next one if it is new."""
        try:
            if self.lookup is not None:
                found = self.lookup.setdefault(node, self.size)
                return found if found < self.size else self.append(node)
            code = buffers.scrambled_hash(node)
        except TypeError:
            check_hashable(node)
            raise
        slot = self._slot(node, code)
        found = self.slots[slot]
        if found >= 0:
            return found & self.mask
        found = self.append(node)
        self.slots[slot] = (code & ~self.mask) | found
        self.codes[found] = code
        if self.size == self.room:
            self.mask = 2 * self.mask + 1
            self._rebuild()
        return found

    def append(self, node: Any) -> int:
        """Give a node the next id without looking it up. A table is used so always, or never."""
        if node is None:
            check_hashable(node, "a successor")
        self.nodes.append(node)
        self.size += 1
        return self.size - 1

    def _slot(self, node: Any, code: int) -> int:
        slot = code & self.mask
        while True:
            found = self.slots[slot]
            if found < 0:
                return slot
            # The bits of a slot that the id does not need hold the same bits of the hash.
            if (found ^ code) <= self.mask and buffers.same(self.nodes[found & self.mask], node):
                return slot
            slot = (slot + 1) & self.mask

    def _rebuild(self) -> None:
        self.room = self.mask // 3 * 2 + 2
        self.codes = buffers.ints(self.store, "codes", self.room)
        self.slots = slots = buffers.ints(self.store, "slots", self.mask + 1)
        for slot in range(self.mask + 1):
            slots[slot] = -1
        for found in range(self.size):
            slot = self.codes[found] & self.mask
            while slots[slot] >= 0:
                slot = (slot + 1) & self.mask
            slots[slot] = (self.codes[found] & ~self.mask) | found

    def freeze(self) -> None:
        """Free what only adding needs. No node may be added from now on."""
        self.store.pop("codes", None)

    def __reduce__(self) -> tuple[Any, ...]:
        return _numbered, (self.nodes,)  # hashes differ from process to process


def _numbered(nodes: list[Any]) -> Ids:
    ids = Ids(len(nodes))
    for node in nodes:
        ids.add(node)
    ids.freeze()
    return ids
