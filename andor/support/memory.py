"""How much memory a run may take, so that a search of an infinite space ends in time."""

from pathlib import Path

import psutil

from andor.support.numbers import Number

DEFAULT_MAX_MEMORY = 2 * 2**30
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class MemoryWatch:
    """Compares the growth of the process with an allowance."""

    def __init__(self, allowance: Number | None) -> None:
        self._process = psutil.Process()
        self._baseline = self._process.memory_info().rss
        # A third: a table that doubles holds its old and new copy at once.
        self._allowance = (
            min(DEFAULT_MAX_MEMORY, self._room() // 3) if allowance is None else allowance
        )

    def _room(self) -> int:
        rooms = [psutil.virtual_memory().available]
        if hasattr(psutil, "RLIMIT_AS"):
            address_space, _ = self._process.rlimit(psutil.RLIMIT_AS)
            if address_space != psutil.RLIM_INFINITY:
                rooms.append(address_space - self._process.memory_info().vms)
        for path in map(Path, _CONTAINER_LIMITS):
            if path.is_file() and (limit := path.read_text().strip()).isdigit():
                rooms.append(int(limit) - self._baseline)
        return int(min(rooms))

    def exhausted(self) -> bool:
        """Say whether the process has grown past its allowance."""
        return bool(self._process.memory_info().rss - self._baseline > self._allowance)
